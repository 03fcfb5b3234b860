package kube

import (
	"errors"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/bridge"
	"github.com/paddock-cdk/paddock/internal/record"
	"github.com/paddock-cdk/paddock/internal/tftext"
)

// traffic resolves the peers of a rule, a guardrail or an assertion, which must share an app and a cluster.
type traffic struct {
	project *project
	// cluster is nil until the scope or a peer settles it.
	cluster *string
}

func (t *traffic) resolve(p *apicheck.Problems, prop string, peer Peer) []endpoint {
	ends := resolve(p, prop, peer)
	for _, e := range ends {
		switch by := e.declaredBy; {
		case by == nil:
		case by.project != t.project:
			p.Addf("%s: %s belongs to another app; name its pods with kube.Pods", prop, by.path)
		case e.kind == addressBlocks:
		case t.cluster == nil:
			t.cluster = &by.cluster().Name
		case by.cluster().Name != *t.cluster:
			p.Addf("%s: %s is in cluster %q, and this is in %q; labels select nothing across clusters, so give its addresses",
				prop, by.path, by.cluster().Name, *t.cluster)
		}
	}
	return ends
}

// defaultPorts says what leaving out the ports means.
type defaultPorts int

const (
	everyPortIfNone defaultPorts = iota
	ownPortsIfAny
	ownPorts
)

// connections gives a connection for each destination, since each may see the ports differently.
func connections(p *apicheck.Problems, from, to []endpoint, ports []Port, leftOut defaultPorts) (all []record.Connection) {
	if ports != nil && len(ports) == 0 && leftOut == everyPortIfNone {
		p.Addf("the list of ports is empty; leave it out for every port")
		return nil
	}
	checkPorts(p, ports)
	for i := 0; i < len(to) && len(*p) == 0; i++ {
		c := record.Connection{From: recordPeers(from), To: recordPeers(to[i : i+1])}
		if ports != nil || leftOut == ownPorts || leftOut == ownPortsIfAny && len(to[i].ports) > 0 {
			c.Ports = policyPorts(to[i].open(p, ports))
		}
		all = append(all, c)
	}
	return all
}

func entryIndex(list string, index int) string { return list + "[" + strconv.Itoa(index) + "]" }

func init() {
	bridge.Resolve = func(q bridge.Question) (bridge.Traffic, error) {
		var p apicheck.Problems
		t := traffic{project: projectOf(q.App.(cdktf.App))}
		from, _ := q.From.(Peer)
		to, _ := q.To.(Peer)
		ports, _ := q.Ports.([]Port)
		leftOut := everyPortIfNone
		if q.Infer {
			leftOut = ownPorts
		}
		all := connections(&p, t.resolve(&p, "the source", from), t.resolve(&p, "the destination", to), ports, leftOut)
		if tftext.HasToken(toJSON(all)) {
			p.Addf("a peer holds a token, whose value is known only at apply; name the addresses that you expect")
		}
		if len(p) > 0 {
			return bridge.Traffic{}, errors.New(tftext.Redact(strings.Join(p, "\n")))
		}
		return bridge.Traffic{Connections: all, Cluster: t.cluster}, nil
	}
}
