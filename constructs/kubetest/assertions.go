package kubetest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/internal/bridge"
	"github.com/paddock-cdk/paddock/internal/guardrail"
	"github.com/paddock-cdk/paddock/internal/record"
)

// Allows asserts that all of from may open connections to all of to, on all the ports given. With none,
// they are those that the destination declares, as in a rule. An end outside the app's namespaces is
// taken to let the traffic through.
func (n *Network) Allows(t T, from, to kube.Peer, ports ...kube.Port) {
	t.Helper()
	if err := n.allows(from, to, ports); err != nil {
		t.Errorf("Allows: %v", err)
	}
}

// Denies asserts that nothing of from may open a connection to anything of to, on any of the ports
// given. With none, on any port at all. It asks what a kube.Guardrail does.
func (n *Network) Denies(t T, from, to kube.Peer, ports ...kube.Port) {
	t.Helper()
	if err := n.denies(bridge.Question{From: from, To: to, Ports: ports}, nil); err != nil {
		t.Errorf("Denies: %v", err)
	}
}

// OnlyFrom asserts that each of the sources reaches to on some port, and that nothing else does on any:
// no workload, no address, and no pod that the app does not hold.
func (n *Network) OnlyFrom(t T, to kube.Peer, sources ...kube.Peer) {
	t.Helper()
	if err := n.onlyFrom(to, sources); err != nil {
		t.Errorf("OnlyFrom: %v", err)
	}
}

var errOutside = errors.New("neither end lies in a namespace of the app, so the app decides nothing about it")

func (n *Network) allows(from, to kube.Peer, ports []kube.Port) error {
	traffic, clusters, err := n.resolve(bridge.Question{From: from, To: to, Ports: ports, Infer: true})
	if err != nil {
		return err
	}
	var reasons []string
	judged := false
	for _, c := range clusters {
		failures, applies := c.judge.Require(traffic.Connections)
		judged = judged || applies
		for _, f := range failures {
			reasons = append(reasons, n.within(c)+f.String())
		}
	}
	if !judged {
		return errOutside
	}
	return failure(reasons)
}

func (n *Network) denies(q bridge.Question, except []record.Connection) error {
	results, err := n.check(q, except)
	if err != nil {
		return err
	}
	var reasons []string
	for _, r := range results {
		for _, b := range r.Breaches {
			reason := r.prefix + b.Subject + " " + b.Effect
			if b.Unknown {
				reason += ", but " + strings.Join(b.Doubts, ", and ")
			}
			if !b.Explanation.Ports.IsEmpty() {
				reason += "\n\n" + b.Explanation.String()
			}
			reasons = append(reasons, reason)
		}
	}
	return failure(reasons)
}

// result is the verdict in one cluster.
type result struct {
	guardrail.Result
	prefix string
}

// check gives at least one result, or an error.
func (n *Network) check(q bridge.Question, except []record.Connection) (results []result, err error) {
	traffic, clusters, err := n.resolve(q)
	if err != nil {
		return nil, err
	}
	for _, c := range clusters {
		g := guardrail.Guardrail{Guardrail: record.Guardrail{Forbid: traffic.Connections, Except: except}}
		if r := c.judge.Check(g); r.Status != guardrail.NotApplicable {
			results = append(results, result{r, n.within(c)})
		}
	}
	if len(results) == 0 {
		return nil, errOutside
	}
	return results, nil
}

func (n *Network) onlyFrom(to kube.Peer, sources []kube.Peer) error {
	if len(sources) == 0 {
		return errors.New("there are no sources; to assert that nothing reaches a peer, use Denies with kube.Anywhere()")
	}
	var except []record.Connection
	var reasons []string
	for i, source := range sources {
		q := bridge.Question{From: source, To: to}
		traffic, _, err := n.resolve(q)
		if err != nil {
			return err
		}
		except = append(except, traffic.Connections...)
		results, err := n.check(q, nil)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(results, func(r result) bool { return r.Status == guardrail.Broken }) {
			reasons = append(reasons, fmt.Sprintf("source %d is not known to reach the destination on any port\n\n%v", i+1, n.whyNot(source, to)))
		}
	}
	return errors.Join(n.denies(bridge.Question{From: kube.Anywhere(), To: to}, except), failure(reasons))
}

// whyNot explains a denial on the destination's own ports, if it declares any.
func (n *Network) whyNot(from, to kube.Peer) error {
	if _, _, err := n.resolve(bridge.Question{From: from, To: to, Infer: true}); err == nil {
		return n.allows(from, to, nil)
	}
	return n.allows(from, to, []kube.Port{kube.AllPorts()})
}

func (n *Network) within(c cluster) string {
	if len(n.clusters) == 1 {
		return ""
	}
	return fmt.Sprintf("in cluster %q: ", c.name)
}

// failure gives the first few reasons as an error, or nil for none.
func failure(reasons []string) error {
	const shown = 3
	if len(reasons) == 0 {
		return nil
	}
	if len(reasons) > shown {
		reasons = append(reasons[:shown], fmt.Sprintf("and %d more", len(reasons)-shown))
	}
	return errors.New(strings.Join(reasons, "\n\n"))
}
