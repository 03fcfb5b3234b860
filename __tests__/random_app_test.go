package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

// randomApp is the props of a valid app, which a test may spoil before it declares them.
type randomApp struct {
	random    *rand.Rand
	namespace kube.NamespaceProps
	workload  kube.ExistingWorkloadProps
	// rule has the workload as its source, unless From is set. Its id is ruleID.
	rule    kube.PolicyRuleProps
	ruleID  string
	inbound kube.PolicyRuleProps
	policy  kube.NetworkPolicyProps
	class   kube.IngressClassProps
}

func newRandomApp(seed uint64) *randomApp {
	a := &randomApp{random: rand.New(rand.NewPCG(seed, 2)), ruleID: "rule"}
	a.namespace = kube.NamespaceProps{
		Name: uniqueName(a.word(40, "-")), Labels: a.labels(0), Annotations: a.labels(0),
		Isolation:        oneOf(a, "", kube.IsolationFull, kube.IsolationPermissive),
		Layout:           oneOf(a, "", kube.LayoutPerWorkload),
		PodSecurity:      oneOf(a, "", kube.PodSecurityBaseline, kube.PodSecurityPrivileged),
		DNS:              oneOf(a, kube.DNS{}, kube.NoDNS(), kube.OpenShiftDNS(), kube.NodeLocalDNS(), kube.DNSAt(a.peer(1))),
		Quota:            oneOf(a, nil, map[string]string{"pods": "1k", "limits.cpu": "0.25"}, map[string]string{"count/jobs.batch": "0", "memory": "1.5Gi"}),
		DefaultResources: oneOf(a, kube.Resources{}, kube.Resources{CPU: "1e-2"}, kube.Resources{Memory: "1M", MemoryLimit: "1Mi", CPULimit: "2"}),
	}
	a.workload = kube.ExistingWorkloadProps{Name: a.name(), Labels: a.labels(1), Ports: several(a, 1, a.numberedPort)}
	a.rule = kube.PolicyRuleProps{Name: a.name(), To: a.peer(2), Ports: several(a, 1, a.port), Labels: a.labels(0), Description: a.word(300, " ${}\"\n")}
	a.inbound = kube.PolicyRuleProps{From: a.peer(2), Only: oneOf(a, "", kube.SideIngress)}
	a.policy = kube.NetworkPolicyProps{GenerateName: oneOf(a, "", a.name(), a.word(80, "-")+"-"), Spec: networkingv1.NetworkPolicySpec{
		PodSelector: *a.labelSelector(), PolicyTypes: []networkingv1.PolicyType{"Ingress", "Egress"},
		Ingress: several(a, 0, func() networkingv1.NetworkPolicyIngressRule {
			return networkingv1.NetworkPolicyIngressRule{From: several(a, 0, a.policyPeer), Ports: several(a, 0, a.policyPort)}
		}),
		Egress: several(a, 0, func() networkingv1.NetworkPolicyEgressRule {
			return networkingv1.NetworkPolicyEgressRule{To: several(a, 0, a.policyPeer), Ports: several(a, 0, a.policyPort)}
		}),
	}}
	a.class = kube.IngressClassProps{
		Name: a.name(), Controller: a.word(20, "-") + ".example/" + a.word(220, "/._"), Default: oneOf(a, false, true), Labels: a.labels(0),
		Parameters: oneOf(a, nil, &kube.IngressClassParameters{Kind: "K", Name: a.name(), APIGroup: oneOf(a, "", a.name()), Namespace: oneOf(a, "", a.word(63, "-"))}),
	}
	return a
}

func (a *randomApp) declare(app cdktf.App) {
	n := kube.NewNamespaceStack(app, "main", kube.NamespaceStackProps{Namespace: a.namespace})
	workload := kube.NewExistingWorkload(n, "workload", a.workload)
	rule, inbound := a.rule, a.inbound
	if rule.From == nil {
		rule.From = workload
	}
	inbound.To = workload
	kube.NewPolicyRules(n, "list", kube.PolicyRulesProps{Rules: []kube.PolicyRuleProps{inbound}})
	kube.NewPolicyRule(n, a.ruleID, rule)
	kube.NewNetworkPolicy(n, "policy", a.policy)
	kube.NewIngressClass(n, "class", a.class)
}

func oneOf[T any](a *randomApp, choices ...T) T { return choices[a.random.IntN(len(choices))] }

// several gives least to three values, and nil for none.
func several[T any](a *randomApp, least int, one func() T) (values []T) {
	for range least + a.random.IntN(4-least) {
		values = append(values, one())
	}
	return values
}

// word is letters and digits with single marks among them, and often as long as it may be.
func (a *randomApp) word(limit int, marks string) string {
	const plain = "abcxyz019"
	word := make([]byte, oneOf(a, 3, 3+a.random.IntN(limit-2), limit))
	for i := range word {
		word[i] = plain[a.random.IntN(len(plain))]
		if i%2 == 1 && i < len(word)-1 && a.random.IntN(3) == 0 {
			word[i] = marks[a.random.IntN(len(marks))]
		}
	}
	return string(word)
}

func (a *randomApp) name() string  { return a.word(253, "-.") }
func (a *randomApp) value() string { return oneOf(a, "", a.word(63, "-_.A")) }
func (a *randomApp) key() string   { return oneOf(a, "", a.name()+"/") + a.word(63, "-_.A") }

func (a *randomApp) labels(least int) kube.Labels {
	labels := kube.Labels{}
	for _, key := range several(a, least, a.key) {
		labels[key] = a.value()
	}
	return labels
}

func (a *randomApp) selector() kube.Selector {
	return kube.AllOf(several(a, 1, func() kube.Selector {
		return oneOf[kube.Selector](a, a.labels(1), kube.Everything(), kube.Exists(a.key()), kube.DoesNotExist(a.key()),
			kube.In(a.key(), several(a, 1, a.value)...), kube.NotIn(a.key(), several(a, 1, a.value)...))
	})...)
}

// block gives a CIDR of either family, and one strictly inside it.
func (a *randomApp) block() (outer, inner netip.Prefix) {
	raw := make([]byte, oneOf(a, 4, 16))
	for i := range raw {
		raw[i] = byte(1 + a.random.IntN(255))
	}
	address, _ := netip.AddrFromSlice(raw)
	bits := a.random.IntN(address.BitLen())
	return netip.PrefixFrom(address, bits).Masked(), netip.PrefixFrom(address, bits+1+a.random.IntN(address.BitLen()-bits)).Masked()
}

func (a *randomApp) peer(depth int) kube.Peer {
	if depth > 0 && a.random.IntN(2) == 0 {
		return kube.AnyOf(several(a, 1, func() kube.Peer { return a.peer(depth - 1) })...)
	}
	outer, inner := a.block()
	return oneOf(a, kube.Anywhere(), kube.AllPods(), kube.Internet(), kube.InNamespace(a.namespaceName()), kube.Pods(a.namespaceName(), a.labels(1)),
		kube.PodsMatching(a.namespaceName(), a.selector()), kube.Select(a.selector(), a.selector()),
		kube.CIDR(outer.String(), inner.String()), kube.Addresses(fmt.Sprint(outer.Addr(), "-", inner.Addr()), inner.String()))
}

// namespaceName is the app's own namespace, once that has a name, or one outside it.
func (a *randomApp) namespaceName() string {
	if a.namespace.Name != "" && a.random.IntN(2) == 0 {
		return a.namespace.Name
	}
	return a.word(63, "-")
}

func (a *randomApp) span() (first, last int) {
	first = oneOf(a, 1, 65535, 1+a.random.IntN(65535))
	return first, oneOf(a, first, 65535, first+a.random.IntN(65536-first))
}

func (a *randomApp) numberedPort() kube.Port {
	return oneOf(a, kube.TCPRange, kube.UDPRange, kube.SCTPRange)(a.span())
}

func (a *randomApp) protocol() kube.Protocol {
	return oneOf(a, kube.ProtocolTCP, kube.ProtocolUDP, kube.ProtocolSCTP)
}

func (a *randomApp) port() kube.Port {
	return oneOf(a, a.numberedPort(), kube.ParsePort(strings.ToUpper(a.numberedPort().String())), kube.AllPorts(several(a, 0, a.protocol)...))
}

func (a *randomApp) labelSelector() *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: a.labels(0), MatchExpressions: several(a, 0, func() metav1.LabelSelectorRequirement {
		return oneOf(a, metav1.LabelSelectorRequirement{Key: a.key(), Operator: "Exists"},
			metav1.LabelSelectorRequirement{Key: a.key(), Operator: "NotIn", Values: []string{a.word(63, "-")}})
	})}
}

func (a *randomApp) policyPeer() networkingv1.NetworkPolicyPeer {
	outer, inner := a.block()
	return oneOf(a, networkingv1.NetworkPolicyPeer{IPBlock: &networkingv1.IPBlock{CIDR: outer.String(), Except: []string{inner.String()}}},
		networkingv1.NetworkPolicyPeer{PodSelector: a.labelSelector(), NamespaceSelector: oneOf(a, nil, a.labelSelector())})
}

func (a *randomApp) policyPort() networkingv1.NetworkPolicyPort {
	first, last := a.span()
	port := oneOf(a, networkingv1.NetworkPolicyPort{}, networkingv1.NetworkPolicyPort{Port: new(intstr.FromString("p" + a.word(14, "-")))},
		networkingv1.NetworkPolicyPort{Port: new(intstr.FromInt32(int32(first))), EndPort: oneOf(a, nil, new(int32(last)))})
	port.Protocol = oneOf[*corev1.Protocol](a, nil, new(a.protocol()))
	return port
}
