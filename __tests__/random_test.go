package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

func TestTheServerAcceptsEveryValidApp(t *testing.T) {
	t.Parallel()
	for seed := range uint64(60) {
		outdir, err := trySynth(t, newRandomApp(seed).declare)
		if err != nil {
			t.Errorf("seed %d: %v", seed, err)
			continue
		}
		objects := synthesizedObjects(t, outdir, "main")
		if len(objects) < 5 {
			t.Fatalf("seed %d: only %d objects", seed, len(objects))
		}
		shared.create(t, objects[0]) // A dry run needs the namespace.
		for _, object := range objects[1:] {
			if err := shared.dryRun(t, object); err != nil {
				t.Errorf("seed %d: %v", seed, err)
			}
		}
	}
}

// plantedFault spoils an app, and gives the construct at fault and words that the message must hold.
type plantedFault func(a *randomApp) (subject, words string)

// badWord is no name, label or key.
func (a *randomApp) badWord() string {
	word := a.word(20, "-")
	return oneOf(a, "-"+word, word+"-", word+" x", word+"é", word+"/a/b", strings.Repeat("x", 254))
}

// badPeer hides a peer among sound ones, at either end of the rule.
func (a *randomApp) badPeer(peer kube.Peer, words string) (string, string) {
	*oneOf(a, &a.rule.From, &a.rule.To) = kube.AnyOf(a.peer(1), peer, a.peer(0))
	return "main/rule", words
}

func (a *randomApp) badPort(port kube.Port, words string) (string, string) {
	a.rule.Ports = append(a.rule.Ports, port)
	return "main/rule", words
}

// badText puts a bad word in a prop.
func (a *randomApp) badText(subject string, prop *string) (string, string) {
	*prop = a.badWord()
	return subject, *prop
}

var plantedFaults = []plantedFault{
	func(a *randomApp) (string, string) { return a.badPeer(nil, "is missing") },
	func(a *randomApp) (string, string) {
		return a.badPeer(oneOf[kube.Peer](a, (*kube.Namespace)(nil), (*kube.Deployment)(nil), (*kube.Service)(nil), (*kube.IngressClass)(nil)), "is missing")
	},
	func(a *randomApp) (string, string) {
		return a.badPeer(oneOf[kube.Peer](a, &kube.Namespace{}, &kube.Deployment{}, &kube.Service{}, &kube.IngressClass{}), "is an empty")
	},
	func(a *randomApp) (string, string) { return a.badPeer(kube.AnyOf(), "has no peers") },
	func(a *randomApp) (string, string) {
		return a.badPeer(oneOf(a, kube.Pods("a", kube.Labels{}), kube.Select(a.selector(), nil), kube.Addresses(), kube.CIDRList(nil)), "empty")
	},
	func(a *randomApp) (string, string) {
		word := a.badWord()
		return a.badPeer(oneOf(a, kube.InNamespace(word), kube.Pods("a", kube.Labels{word: "a"}), kube.Pods("a", kube.Labels{"a": word}),
			kube.Select(kube.In("a", word), a.selector()), kube.CIDR(word), kube.Addresses(word)), word)
	},
	func(a *randomApp) (string, string) {
		outer, inner := a.block()
		return a.badPeer(kube.CIDR(inner.String(), oneOf(a, outer, inner).String()), "not strictly inside "+inner.String())
	},
	func(a *randomApp) (string, string) {
		outer, _ := a.block()
		cidr := fmt.Sprint(outer.Addr().Next(), "/", outer.Bits())
		return a.badPeer(kube.CIDR(cidr), cidr+`" has host bits set`)
	},
	func(a *randomApp) (string, string) {
		port := oneOf(a, 0, 65536, -1-a.random.IntN(70000), 65536+a.random.IntN(1<<30))
		return a.badPort(oneOf(a, kube.TCP, kube.UDP, kube.SCTP)(port), fmt.Sprintf("port %d is outside", port))
	},
	func(a *randomApp) (string, string) {
		first := 2 + a.random.IntN(65000)
		return a.badPort(kube.UDPRange(first, first-1), fmt.Sprintf("%d-%d ends before", first, first-1))
	},
	func(a *randomApp) (string, string) {
		word := a.badWord()
		return a.badPort(oneOf(a, kube.NamedPort(word, ""), kube.AllPorts(kube.Protocol(word))), word)
	},
	func(a *randomApp) (string, string) {
		a.rule.Ports = []kube.Port{}
		return "main/rule", "list of ports is empty"
	},
	func(a *randomApp) (string, string) {
		a.rule.To, a.rule.Ports = a.peer(0), nil
		return "main/rule", "declares no ports"
	},
	func(a *randomApp) (string, string) {
		a.rule.From, a.rule.To = kube.AllPods(), kube.Internet()
		return "main/rule", "can write neither side"
	},
	func(a *randomApp) (string, string) {
		a.ruleID = oneOf(a, "workload", "list", "policy", "class")
		return "main/" + a.ruleID, "is used twice"
	},
	func(a *randomApp) (string, string) { return a.badText("main/rule", &a.rule.Name) },
	func(a *randomApp) (string, string) { return a.badText("main/workload", &a.workload.Name) },
	func(a *randomApp) (string, string) { return a.badText("main/class", &a.class.Name) },
	func(a *randomApp) (string, string) { return a.badText("main", (*string)(&a.namespace.Isolation)) },
	func(a *randomApp) (string, string) {
		a.class.Controller = oneOf(a, a.word(20, "-"), "example.com/"+strings.Repeat("x", 239))
		return "main/class", a.class.Controller
	},
	func(a *randomApp) (string, string) {
		word := a.badWord()
		oneOf(a, a.namespace.Labels, a.namespace.Annotations)[word] = "a"
		return "main", word
	},
	func(a *randomApp) (string, string) {
		a.namespace.Quota = map[string]string{"pods": oneOf(a, "-1", "1.5", "few")}
		return "main", "pods"
	},
	func(a *randomApp) (string, string) {
		a.workload.Labels = nil
		return "main/workload", "Labels is empty"
	},
	func(a *randomApp) (string, string) {
		a.rule.Description = strings.Repeat("x", 256<<10)
		return "main/", "annotations take more than"
	},
	func(a *randomApp) (string, string) {
		a.policy.Spec.Egress = append(a.policy.Spec.Egress, networkingv1.NetworkPolicyEgressRule{To: []networkingv1.NetworkPolicyPeer{a.policyPeer(), {}}})
		return "main/policy", fmt.Sprintf("egress[%d].to[1]: the peer is empty", len(a.policy.Spec.Egress)-1)
	},
}

func TestSynthNamesEveryPlantedFault(t *testing.T) {
	t.Parallel()
	for seed := range uint64(4 * len(plantedFaults)) {
		a := newRandomApp(seed)
		subject, words := plantedFaults[seed%uint64(len(plantedFaults))](a)
		_, err := trySynth(t, a.declare)
		named := regexp.MustCompile(`^random_app_test.go:\d+: ` + subject + `.*` + regexp.QuoteMeta(words) + `.*$`)
		if err == nil || !named.MatchString(err.Error()) {
			t.Errorf("seed %d: want one problem, of %s and with %q, got: %v", seed, subject, words, err)
		}
	}
}
