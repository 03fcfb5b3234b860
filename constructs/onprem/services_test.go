package onprem_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/constructs/onprem"
)

// balanced declares LoadBalancer Services a, b, c..., in the stacks one and two by turns.
func balanced(app cdktf.App, cluster kube.Cluster, all ...kube.ServiceProps) (services []*kube.Service) {
	one, first := stackOn(app, "one", cluster)
	two, second := stackOn(app, "two", cluster)
	for i, props := range all {
		stack, pods := one, first
		if i%2 == 1 {
			stack, pods = two, second
		}
		props.Type, props.From, props.Workload = kube.ServiceTypeLoadBalancer, kube.Anywhere(), pods
		services = append(services, kube.NewService(stack, string(rune('a'+i)), props))
	}
	return services
}

func in(pool, address string) kube.ServiceProps {
	return kube.ServiceProps{Pool: kube.AddressPool{Name: pool}, LoadBalancerAddress: address}
}

func annotated(pairs ...string) kube.ServiceProps {
	props := kube.ServiceProps{Annotations: map[string]string{}}
	for i := 0; i < len(pairs); i += 2 {
		props.Annotations[pairs[i]] = pairs[i+1]
	}
	return props
}

func sharing(port int) kube.ServiceProps {
	props := annotated("metallb.universe.tf/allow-shared-ip", "key")
	props.LoadBalancerAddress, props.Ports = "10.0.0.52", []kube.ServicePort{{Port: port}}
	return props
}

func TestServicesOfADescribedCluster(t *testing.T) {
	type services = []kube.ServiceProps
	floating, anywhere := in("machines", ""), kube.ServiceProps{}
	for name, test := range map[string]struct {
		services services
		want     string
	}{
		"every address used":       {services{in("small", ""), floating, floating, floating, floating, in("machines", "10.0.8.3")}, ""},
		"fixed, and none floating": {services{in("machines", "10.0.8.20"), in("", "10.0.8.0"), in("small", "")}, ""},
		"shared on other ports":    {services{sharing(80), sharing(81)}, ""},
		"another load balancer":    {services{{LoadBalancerClass: "example.com/f5", LoadBalancerAddress: "192.0.2.1"}}, ""},
		"outside its pool": {services{in("machines", "10.0.8.4")},
			"one/a: the address 10.0.8.4 is outside the pool machines; choose one of 10.0.8.20, 10.0.8.0-10.0.8.3"},
		"in another pool": {services{in("small", "10.0.8.1")},
			"one/a: the address 10.0.8.1 is outside the pool small; choose one of 10.0.0.51-10.0.0.52, or the pool machines, which holds it"},
		"in no pool": {services{in("", "10.0.0.50")},
			"one/a: the address 10.0.0.50 is in none of the cluster's pools; choose one of 10.0.0.51-10.0.0.52, 10.0.8.20, 10.0.8.0-10.0.8.3"},
		"the ingress address": {services{in("small", "10.0.0.51")},
			"one/a: 10.0.0.51 is the cluster's ingress address; give the Service another, or reach it through an Ingress"},
		"spelt as IPv6": {services{in("machines", "10.0.8.1"), in("", "::ffff:10.0.8.1")},
			"two/b: the address 10.0.8.1 is also taken by one/a (GO); give one of them another"},
		"spelt as an annotation": {services{in("machines", "10.0.8.1"), annotated("metallb.io/loadBalancerIPs", " 10.0.8.1")},
			"two/b: the address 10.0.8.1 is also taken by one/a (GO); give one of them another"},
		"shared on one port": {services{sharing(80), sharing(80)},
			"two/b: the address 10.0.0.52 is also taken by one/a (GO); give one of them another"},
		"too many": {services{in("small", ""), annotated("metallb.universe.tf/address-pool", "small")},
			"two/b: the pool small has no address left: 10.0.0.51-10.0.0.52 is taken by the cluster's ingress, one/a; use another pool, or widen this one"},
		"too many, one fixed": {services{in("small", ""), in("", "10.0.0.52")},
			"one/a: the pool small has no address left: 10.0.0.51-10.0.0.52 is taken by the cluster's ingress, two/b; use another pool, or widen this one"},
		"too many in all": {services{anywhere, anywhere, anywhere, anywhere, anywhere, anywhere, anywhere},
			"one/g: none of the cluster's pools has an address left, counting its ingress address; widen one of small, machines"},
		"first in the pool's order": {services{in("machines", "10.0.8.20"), floating},
			"one/a: MetalLB hands out the pool machines from its start, and could first give 10.0.8.20 to two/b; " +
				"fix an address nearer the pool's end, or give every Service one"},
		"just within reach": {services{in("machines", "10.0.8.0"), floating, anywhere},
			"one/a: MetalLB hands out the pool machines from its start, and could first give 10.0.8.0 to two/b, one/c; " +
				"fix an address nearer the pool's end, or give every Service one"},
		"just out of reach": {services{in("machines", "10.0.8.1"), floating, anywhere}, ""},
		"starved": {services{in("small", ""), anywhere},
			"two/b: it names no pool, so it could take the last address of the pool small from one/a; give it a Pool"},
		"misspelt": {services{in("machine", "")}, `one/a: the cluster has no pool "machine"; did you mean "machines"?`},
		"other addresses": {services{{Pool: kube.AddressPool{Name: "small", Addresses: []string{"10.0.0.48/28"}}}},
			"one/a: its pool small is 10.0.0.48-10.0.0.63, but cluster (GO) says 10.0.0.51-10.0.0.52; make them agree"},
	} {
		t.Run(name, func(t *testing.T) {
			app := newApp()
			balanced(app, onprem.NewCluster(app, "cluster", onprem.ClusterProps{Description: plant()}).Cluster(), test.services...)
			if test.want == "" {
				expectProblems(t, app)
			} else {
				expectProblems(t, app, "GO: "+test.want)
			}
		})
	}
}

func TestServicesWithPoolsOfTheirOwn(t *testing.T) {
	app := newApp()
	v6 := kube.AddressPool{Name: "v6", Addresses: []string{"2001:db8::/64"}}
	one := kube.AddressPool{Name: "one", Addresses: []string{"192.0.2.1"}}
	conflicting := annotated("metallb.io/address-pool", "other", "metallb.io/loadBalancerIPs", "192.0.2.7")
	conflicting.Pool, conflicting.LoadBalancerAddress = one, "192.0.2.1"
	balanced(app, kube.Cluster{},
		kube.ServiceProps{Pool: v6, LoadBalancerAddress: "2001:db8::a"}, kube.ServiceProps{LoadBalancerAddress: "2001:DB8:0:0::000A"},
		kube.ServiceProps{Pool: one}, kube.ServiceProps{Pool: one},
		kube.ServiceProps{Pool: kube.AddressPool{Name: "wide", Addresses: []string{"192.0.2.0/24"}}},
		kube.ServiceProps{Pool: kube.AddressPool{Addresses: []string{"192.0.2.9-192.0.2.8"}}, LoadBalancerAddress: "192.0.2.8/32"},
		conflicting, kube.ServiceProps{}, in("unlisted", ""),
	)
	expectProblems(t, app,
		`GO: two/f: LoadBalancerAddress: "192.0.2.8/32" is not an IP address; write one address, such as 192.0.2.5`,
		`GO: two/f: Pool.Name is missing`,
		`GO: two/f: Pool: the range "192.0.2.9-192.0.2.8" is reversed; write 192.0.2.8-192.0.2.9`,
		`GO: one/g: LoadBalancerAddress and the annotation loadBalancerIPs are both set, which MetalLB refuses; keep one`,
		`GO: one/g: Pool is "one" and the annotation address-pool says "other"; keep one`,
		`GO: two/b: the address 2001:db8::a is also taken by one/a (GO); give one of them another`,
		`GO: one/e: its pool wide overlaps the pool one of one/c (GO); MetalLB takes an address in one pool only`,
		`GO: two/d: the pool one has no address left: 192.0.2.1 is taken by one/c; use another pool, or widen this one`,
	)
}

func TestClustersKeepTheirAddressesApart(t *testing.T) {
	app := newApp()
	for _, name := range []string{"east", "west"} {
		c := onprem.NewCluster(app, name+"-cluster", onprem.ClusterProps{Description: plant(), Cluster: kube.Cluster{Name: name}})
		_, web := stackOn(app, name, c.Cluster())
		web.Expose(kube.ServiceProps{Type: kube.ServiceTypeLoadBalancer, From: kube.Anywhere(), Pool: c.Pool("small"), LoadBalancerAddress: "10.0.0.52"})
	}
	expectProblems(t, app)
}

func TestWhatAServiceAsksOfMetalLB(t *testing.T) {
	app := newApp()
	v6 := kube.AddressPool{Name: "v6", Addresses: []string{"2001:db8::/64"}}
	services := balanced(app, kube.Cluster{}, kube.ServiceProps{Pool: v6, LoadBalancerAddress: "2001:DB8::000A"})
	services[0].Resource().SetLifecycle(&cdktf.TerraformResourceLifecycle{IgnoreChanges: []string{"metadata[0].labels"}})
	out := mustSynthesize(t, app)
	service := objects[corev1.Service](out)[0]
	expectEqual(t, "annotations", map[string]string{"metallb.universe.tf/address-pool": "v6"}, service.Annotations)
	expectEqual(t, "address", "2001:db8::a", service.Spec.LoadBalancerIP)
	expectEqual(t, "families", []corev1.IPFamily{corev1.IPv6Protocol}, service.Spec.IPFamilies)
	for _, ignored := range []string{"metadata[0].labels", "metallb.io/ip-allocated-from-pool"} {
		if !strings.Contains(out.stacks["one"], ignored) {
			t.Errorf("changes to %s are not ignored", ignored)
		}
	}
}
