package equivalence

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/paddock-cdk/paddock/internal/importer/randompolicy"
	"github.com/paddock-cdk/paddock/internal/load"
)

// parse reads specs in YAML's flow style as the policies of the namespace a.
func parse(t *testing.T, specs string) (policies []*networkingv1.NetworkPolicy) {
	t.Helper()
	for i, spec := range strings.Split(specs, "\n") {
		model, err := load.Text(fmt.Sprintf("apiVersion: networking.k8s.io/v1\nkind: NetworkPolicy\nmetadata: {name: p%d, namespace: a}\nspec: {%s}", i, spec))
		if err != nil {
			t.Fatal(err)
		}
		policies = append(policies, model.Clusters[0].Objects[0].Value.(*networkingv1.NetworkPolicy))
	}
	return policies
}

func TestCompare(t *testing.T) {
	const all, db = "podSelector: {}, ", "podSelector: {matchLabels: {app: db}}, "
	for name, c := range map[string]struct{ before, after, want string }{
		"a default deny closes pods that do not exist yet": {
			db, all, "closes ingress of a pod {} in a from a pod {} in other on all ports",
		},
		"unless a policy opens them again": {
			db, all + "\npodSelector: {matchExpressions: [{key: app, operator: NotIn, values: [db]}]}, ingress: [{}]", "",
		},
		"two selectors as two peers": {
			all + "ingress: [{from: [{podSelector: {matchLabels: {app: web}}, namespaceSelector: {matchLabels: {team: x}}}]}]",
			all + "ingress: [{from: [{podSelector: {matchLabels: {app: web}}, namespaceSelector: {}}]}]",
			"opens ingress of a pod {} in a from a pod {app=web} in other on all ports",
		},
		"a namespace's name is not its label": {
			all + "ingress: [{from: [{namespaceSelector: {matchLabels: {name: b}}}]}]",
			all + "ingress: [{from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: b}}}]}]",
			"closes ingress of a pod {} in a from a pod {} in other {name=b} on all ports",
		},
		"one address": {
			all + "egress: [{to: [{ipBlock: {cidr: '::/0'}}]}]",
			all + "egress: [{to: [{ipBlock: {cidr: '::/0', except: ['2001:db8::7/128']}}]}]",
			"closes egress of a pod {} in a to 2001:db8::7 on all ports",
		},
		"a block in halves": {
			all + "egress: [{to: [{ipBlock: {cidr: 192.0.2.0/24}}]}]",
			all + "egress: [{to: [{ipBlock: {cidr: 192.0.2.0/25}}]}, {to: [{ipBlock: {cidr: 192.0.2.128/25}}]}]", "",
		},
		"a name is not the number that it has today": {
			db + "ingress: [{ports: [{port: sql}]}]", db + "ingress: [{ports: [{port: 1, endPort: 65534}]}]",
			"closes ingress of a pod {app=db} in a from a pod {} in other on 65535/tcp, if that port is named sql",
		},
		"a name within a whole protocol": {
			db + "ingress: [{ports: [{port: sql}, {protocol: TCP}]}]", db + "ingress: [{ports: [{port: 1, endPort: 65535}]}]", "",
		},
	} {
		difference, err := Compare(parse(t, c.before), parse(t, c.after))
		var got string
		if difference != nil {
			got = difference.String()
		}
		if err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}

func matches(selector *metav1.LabelSelector, with map[string]string) bool {
	for _, e := range selector.MatchExpressions {
		value, has := with[e.Key]
		listed := has && slices.Contains(e.Values, value)
		if e.Operator == "In" && !listed || e.Operator == "NotIn" && listed || e.Operator == "Exists" && !has || e.Operator == "DoesNotExist" && has {
			return false
		}
	}
	for key, value := range selector.MatchLabels {
		if with[key] != value {
			return false
		}
	}
	return true
}

func admits(namespace string, listed networkingv1.NetworkPolicyPeer, peer Peer) bool {
	if block := listed.IPBlock; block != nil || peer.Address.IsValid() {
		inside := func(cidr string) bool { return netip.MustParsePrefix(cidr).Contains(peer.Address) }
		return block != nil && inside(block.CIDR) && !slices.ContainsFunc(block.Except, inside)
	}
	return (listed.PodSelector == nil || matches(listed.PodSelector, peer.Labels)) &&
		(listed.NamespaceSelector == nil && peer.Namespace == namespace ||
			listed.NamespaceSelector != nil && matches(listed.NamespaceSelector, peer.NamespaceLabels))
}

// allowed is the obvious reading of one side. Its bits are TCP 80, 81 and 82, UDP 53 and 54, SCTP, and
// TCP 80 to 82 again for when that port is named http.
func allowed(policies []*networkingv1.NetworkPolicy, egress bool, pod Pod, peer Peer) (bits int) {
	const tcp, named, everything = 0b111000111, 0b111000000, 0b111111111
	closed := false
	grant := func(peers []networkingv1.NetworkPolicyPeer, ports []networkingv1.NetworkPolicyPort) {
		if len(peers) > 0 && !slices.ContainsFunc(peers, func(p networkingv1.NetworkPolicyPeer) bool { return admits(pod.Namespace, p, peer) }) {
			return
		}
		if len(ports) == 0 {
			bits = everything
		}
		for _, port := range ports {
			switch {
			case port.Protocol != nil && port.Port == nil:
				bits |= 0b11000
			case port.Protocol != nil:
				bits |= 0b01000
			case port.Port == nil:
				bits |= tcp
			case port.Port.Type == intstr.String && egress && peer.Address.IsValid():
			case port.Port.Type == intstr.String:
				bits |= named
			case port.EndPort != nil:
				bits |= 0b011000011
			default:
				bits |= 0b001000001
			}
		}
	}
	for _, policy := range policies {
		spec := policy.Spec
		governs := slices.Contains(spec.PolicyTypes, "Ingress") || spec.PolicyTypes == nil
		if egress {
			governs = slices.Contains(spec.PolicyTypes, "Egress") || spec.PolicyTypes == nil && spec.Egress != nil
		}
		if !governs || policy.Namespace != pod.Namespace || !matches(&spec.PodSelector, pod.Labels) {
			continue
		}
		closed = true
		for i := 0; egress && i < len(spec.Egress); i++ {
			grant(spec.Egress[i].To, spec.Egress[i].Ports)
		}
		for i := 0; !egress && i < len(spec.Ingress); i++ {
			grant(spec.Ingress[i].From, spec.Ingress[i].Ports)
		}
	}
	if !closed {
		return everything
	}
	return bits
}

func everyLabelling(keys ...string) []map[string]string {
	all := []map[string]string{{}}
	for _, key := range keys {
		for _, base := range all {
			for _, value := range []string{"x", "y", "z"} {
				all = append(all, labels.Merge(base, labels.Set{key: value}))
			}
		}
	}
	return all
}

func differByTryingAll(before, after []*networkingv1.NetworkPolicy, peers []Peer) bool {
	for _, podLabels := range everyLabelling("app", "tier") {
		for _, namespace := range []string{"a", "kube-system"} {
			pod := Pod{Namespace: namespace, Labels: podLabels}
			for _, peer := range peers {
				if allowed(before, true, pod, peer) != allowed(after, true, pod, peer) || allowed(before, false, pod, peer) != allowed(after, false, pod, peer) {
					return true
				}
			}
		}
	}
	return false
}

func TestCompareAgreesWithTryingEveryPod(t *testing.T) {
	var peers []Peer
	for _, address := range []string{"192.0.2.1", "192.0.2.129", "198.51.100.1", "2001:db8::1"} {
		peers = append(peers, Peer{Address: netip.MustParseAddr(address)})
	}
	for _, namespace := range []string{"a", "kube-system", "c", "d"} {
		for _, team := range everyLabelling("team") {
			for _, podLabels := range everyLabelling("app", "tier") {
				peers = append(peers, Peer{Pod: Pod{namespace, podLabels, labels.Merge(team, labels.Set{corev1.LabelMetadataName: namespace})}})
			}
		}
	}
	r := rand.New(rand.NewPCG(1, 2))
	outcomes := map[bool]int{}
	for i := range 600 {
		// One policy more, in a crowd, is often no change and otherwise a small one.
		before := randompolicy.Set(r, 12)
		after := append(slices.Clone(before), randompolicy.Policy(r, "extra"))
		if i%2 == 0 {
			before, after = after, before
		}
		got, err := Compare(before, after)
		want := differByTryingAll(before, after, peers)
		if outcomes[want]++; err != nil || (got != nil) != want {
			t.Fatalf("case %d: got %v, %v; want a difference: %t\n%v\n%v", i, got, err, want, before, after)
		}
	}
	if outcomes[true] < 100 || outcomes[false] < 100 {
		t.Errorf("the cases are lopsided: %v", outcomes)
	}
}
