package onprem

import (
	"cmp"
	"slices"
	"strings"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/internal/bridge"
	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/tftext"
)

const httpPort, httpsPort = 80, 443

// APIServer is the control-plane address on TCP 443, and the control-plane nodes on their ports: most
// network plugins see a connection only after its address has been translated to a node's.
func (c *Cluster) APIServer() kube.Peer {
	c.apiServerUsed = true
	virtual := kube.Cluster{APIServerAddresses: []string{c.description.ControlPlaneVIP}, APIServerPorts: []int{httpsPort}}.APIServer()
	if c.nodes == nil {
		return virtual
	}
	return kube.AnyOf(virtual, c.nodes)
}

// Ingress is the ingress address on TCP 80 and 443, and the controller's pods on the ports behind those:
// most network plugins see a connection only after its address has been translated to a pod's. From
// another cluster, use kube.Addresses with the description's IngressVIP.
func (c *Cluster) Ingress() kube.Peer { return c.ingress }

func (c *Cluster) ingressPeer(props ClusterProps) kube.Peer {
	pods := props.IngressPods
	if pods == nil || !c.host.CheckPeer("IngressPods", pods) {
		pods = kube.Pods("gke-system", kube.Labels{"istio": "ingress-gke-system"})
	}
	target := func(prop string, given, dialed int) int {
		if given < 0 || given > 65535 {
			c.host.Errorf("%s: port %d is outside 1-65535", prop, given)
			return dialed
		}
		return cmp.Or(given, dialed)
	}
	address := kube.WithPorts(kube.Addresses(c.description.IngressVIP), kube.TCP(httpPort), kube.TCP(httpsPort))
	return bridge.Proxied("ingress", address, pods, map[int]int{
		httpPort:  target("IngressHTTPPort", props.IngressHTTPPort, httpPort),
		httpsPort: target("IngressHTTPSPort", props.IngressHTTPSPort, httpsPort),
	}).(kube.Peer)
}

// Pool gives one of MetalLB's pools, for a LoadBalancer Service or as a peer. A name that the description
// lacks is an error at synth, or with Variables at plan.
func (c *Cluster) Pool(name string) kube.AddressPool {
	var names []string
	for _, pool := range c.description.LBAddressPools {
		names = append(names, pool.Name)
	}
	for _, pool := range slices.Concat(c.description.LBAddressPools, c.asked) {
		if pool.Name == name {
			return kube.AddressPool{Name: name, Addresses: slices.Clone(pool.Addresses)}
		}
	}
	switch {
	case name == "" || tftext.HasToken(name):
		c.host.CallErrorf("the pool's name is empty or holds a token; give a literal name")
		name = "pool"
	case c.poolsKnown:
		c.host.CallErrorf("there is no pool %q; %s", name, cmp.Or(diag.DidYouMean(name, names), "there are "+strings.Join(names, ", ")))
	case c.variables != nil:
		c.asked = append(c.asked, kube.AddressPool{Name: name, Addresses: c.variables.poolCIDRs(name)})
		return c.Pool(name)
	}
	return kube.AddressPool{Name: name, Addresses: []string{placeholder()}}
}
