package lint

import (
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/gocode"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/record"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

func (l *linter) checkLeftSides() {
	for _, left := range l.engine.Cluster.Record.LeftSides {
		direction := strings.ToLower(string(left.Direction))
		verdict := l.judgeLeftSide(left)
		if verdict == reach.Allowed {
			continue
		}
		home, name, _ := strings.Cut(left.Rule, "/")
		source := l.engine.Cluster.Sources[record.RuleKey(left.Rule)]
		s := subject{name: "PolicyRule " + left.Rule, namespace: home, position: diag.ParsePosition(source.At), construct: source.Path}
		if entries := l.ruleEntries[left.Rule]; len(entries) > 0 {
			s = entrySubject(entries[0])
		}
		rule := gocode.Rule{
			Scope: "scope", ID: home + "-" + name, Only: left.Direction,
			From: goPeers(left.Connection.From), To: goPeers(left.Connection.To), Ports: gocode.Ports(left.Connection.Ports),
		}
		// One rule leaves several sides to a namespace when it names several of its workloads.
		key := []string{left.Namespace, direction, podsOf(left.Connection.From), podsOf(left.Connection.To)}
		var f *Finding
		if verdict == reach.Denied {
			f = l.report(leftSide, s, strings.Join(key, " "), "leaves its %s side to namespace %s, whose policies block it; ask its owner to add this rule",
				direction, left.Namespace)
			f.Severity = Error
		} else {
			f = l.report(leftSide, s, strings.Join(key, " "), "leaves its %s side to the owner of namespace %s; if that is closed for %[1]s, ask them to add this rule",
				direction, left.Namespace)
		}
		f.Snippet = rule.String()
	}
}

// judgeLeftSide gives Unknown unless the input holds the namespace.
func (l *linter) judgeLeftSide(left record.LeftSide) reach.Verdict {
	n := l.in(left.Namespace)
	if len(n.policies)+len(n.workloads) == 0 && l.engine.Namespace(left.Namespace).Object == nil {
		return reach.Unknown
	}
	verdict := reach.Allowed
	failures, _ := l.judge().Require([]record.Connection{left.Connection})
	for _, failure := range failures {
		side := failure.Explanation.Ingress
		if left.Direction == networkingv1.PolicyTypeEgress {
			side = failure.Explanation.Egress
		}
		// Pods that the input does not hold may have labels, and their owner policies, that would admit it.
		if failure.Problem != "" || side.Verdict == reach.Denied && (n.ownedElsewhere() || !isKnown(left.Connection) || l.mayNeedLabels(side, failure.Explanation)) {
			side.Verdict = reach.Unknown
		}
		verdict = min(verdict, side.Verdict)
	}
	return verdict
}

// mayNeedLabels reports whether a side might allow a pair, if an end that the input does not hold had
// more labels.
func (l *linter) mayNeedLabels(side reach.Side, x reach.Explanation) bool {
	far := x.To.Workload
	if side.Direction == reach.Ingress {
		far = x.From.Workload
	}
	groupOf := func(w *reach.Workload) group {
		if w.Object != nil || w.Kind == reach.KindExisting {
			return group{workloads: []*reach.Workload{w}}
		}
		return group{namespace: w.Namespace, pods: normal(reach.NewSelector(new(w.Selector())))}
	}
	own := groupOf(side.Workload)
	if far == nil || len(own.workloads) > 0 && len(groupOf(far).workloads) > 0 {
		return false
	}
	return slices.ContainsFunc(l.in(side.Workload.Namespace).policies, func(p *reach.Policy) bool {
		return l.mayHold(p.Selects, own) && slices.ContainsFunc(p.Entries[side.Direction], func(entry *reach.Entry) bool {
			return mayShare(entry.Ports, reach.Ports{Access: reach.Access{Possible: x.Ports}}) &&
				slices.ContainsFunc(entry.Peers, func(peer reach.Peer) bool { return l.mayHold(peer.Pods, groupOf(far)) })
		})
	})
}

func isKnown(c record.Connection) bool {
	return !strings.Contains(goPeers(c.From)+goPeers(c.To), load.Readable(tfblock.UnknownText))
}

func goPeers(peers record.Peers) string {
	if peers.Anywhere {
		return gocode.Peers("", nil)
	}
	list := slices.Clone(peers.Peers)
	for _, cidr := range slices.Concat(peers.CIDRLists...) {
		list = append(list, networkingv1.NetworkPolicyPeer{IPBlock: &networkingv1.IPBlock{CIDR: cidr}})
	}
	for i, peer := range list {
		if peer.IPBlock != nil {
			list[i].IPBlock = &networkingv1.IPBlock{CIDR: load.Readable(peer.IPBlock.CIDR)}
			for _, except := range peer.IPBlock.Except {
				list[i].IPBlock.Except = append(list[i].IPBlock.Except, load.Readable(except))
			}
		}
	}
	return gocode.Peers("", list)
}

// podsOf leaves out addresses, which a plan may know and its configuration not.
func podsOf(peers record.Peers) string {
	return gocode.Peers("", slices.DeleteFunc(slices.Clone(peers.Peers), func(peer networkingv1.NetworkPolicyPeer) bool { return peer.IPBlock != nil }))
}
