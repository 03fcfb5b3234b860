package reach

import (
	"strconv"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/paddock-cdk/paddock/internal/gocode"
	"github.com/paddock-cdk/paddock/internal/reach/addrset"
)

// Suggestion gives the Go of a PolicyRule that would allow a denied connection. It is empty for any other
// verdict, and where no rule could name an end and nothing else, such as a pod with no labels.
func (x Explanation) Suggestion() string {
	if x.Verdict != Denied {
		return ""
	}
	fromName, from := x.From.asPeer()
	toName, to := x.To.asPeer()
	if from == "" || to == "" {
		return ""
	}
	return gocode.Rule{Scope: "scope", ID: fromName + "-to-" + toName, From: from, To: to, Ports: gocode.Ports(x.Ports.PolicyPorts())}.String()
}

// asPeer gives a word for the endpoint in a rule's name, and the endpoint as a kube.Peer.
func (e Endpoint) asPeer() (word, expression string) {
	w := e.Workload
	if w == nil {
		if prefix, ok := e.Addresses.Prefix(); ok && !prefix.IsSingleIP() {
			return "addresses", "kube.CIDR(" + strconv.Quote(prefix.String()) + ")"
		}
		return "addresses", "kube.Addresses(" + strconv.Quote(addrset.Describe(e.Addresses)) + ")"
	}
	selector := w.Selector()
	if w.Namespace == unknownText || NewSelector(&selector).IsEverything() {
		return "", ""
	}
	if word = w.Name; len(validation.IsDNS1123Subdomain(word)) > 0 {
		word = "pods"
	}
	return word, gocode.Pods(w.Namespace, selector)
}
