package lint

// Check is one kind of finding. Users' files hold its name, which therefore never changes.
type Check struct {
	Name string
	// Severity is the usual one. A finding has a lower one when the input leaves room for doubt.
	Severity Severity
	// Summary says what the check finds, and Help what to do about it.
	Summary, Help string
}

// Checks holds every check, in the order of the manual.
var Checks []*Check

func define(name string, severity Severity, summary, help string) *Check {
	check := &Check{name, severity, summary, help}
	Checks = append(Checks, check)
	return check
}

var (
	invalidPolicy = define("invalid-policy", Error,
		"A policy that the API server refuses, or that network plugins read in different ways",
		"Mend the value that the finding names")
	duplicateName = define("duplicate-name", Error,
		"Two different policies with one name, of which only one can exist",
		"Give each its own name")
	ignoredRules = define("ignored-rules", Error,
		"Rules in a direction that policyTypes leaves out",
		"List the direction in policyTypes")
	implicitTypes = define("implicit-types", Warning,
		"Egress rules with no policyTypes, which closes ingress too",
		"State policyTypes")
	emptyRule = define("empty-rule", Warning,
		"An empty rule, which allows everything",
		"To deny, have no rule; to allow, name peers or ports")
	splitPeer = define("split-peer", Warning,
		"A namespace selector and a pod selector as two peers, which admits the whole namespace",
		"Put both selectors in one peer")
	namespaceLabel = define("namespace-label", Error,
		"A namespace chosen by a label such as name, which Kubernetes does not set",
		"Use kubernetes.io/metadata.name")
	missingNamespace = define("missing-namespace", Error,
		"Pods of another namespace, such as an ingress controller's, chosen by their labels alone",
		"Add a namespaceSelector to the peer")
	unmatchedSelector = define("unmatched-selector", Warning,
		"A selector that matches nothing",
		"Mend the labels, or add the pods to the input")
	servicePort = define("service-port", Error,
		"A Service's port where the pod's is needed",
		"Allow the Service's targetPort")
	wrongProtocol = define("wrong-protocol", Error,
		"A port allowed on one protocol and served on another",
		"State the protocol that the pod declares")
	unusedPort = define("unused-port", Warning,
		"A port that nobody listens on",
		"Allow a port that the pod declares, or declare this one")
	oneSided = define("one-sided", Error,
		"A connection that one end allows and the other blocks",
		"Allow it at both ends, or at neither")
	dnsBlocked = define("dns-blocked", Error,
		"Egress closed, with no way to the resolver",
		"Allow UDP and TCP 53 to the resolver")
	ingressBlocked = define("ingress-blocked", Error,
		"An Ingress backend that its controller cannot reach",
		"Allow the controller's pods, or its nodes, to the backend's port")
	clientAddress = define("client-address", Warning,
		"Clients' addresses allowed behind a Service that replaces them with a node's",
		"Set externalTrafficPolicy to Local")
	podAddress = define("pod-address", Warning,
		"Pods or Services chosen by address",
		"Use selectors")
	redundantRule = define("redundant-rule", Warning,
		"A rule that allows nothing beyond what another does",
		"Remove it, or narrow the other")
	openWorkload = define("open-workload", Warning,
		"A workload that no policy closes for ingress; a note if only egress is open",
		"Close the namespace, and allow what the workload needs")
	permissiveNamespace = define("permissive-namespace", Warning,
		"A namespace that is still Permissive, so that its rules enforce nothing",
		"Move to IsolationFull once the rules are complete")
	leftSide = define("left-side", Note,
		"The side of a rule that falls to another team; an error if the input shows that they block it",
		"Send them the rule that the finding prints")
	brokenGuardrail = define("guardrail", Error,
		"A connection that a guardrail forbids",
		"Remove or narrow the rule, or give the guardrail an exception")
	undecidedGuardrail = define("guardrail-unknown", Warning,
		"A guardrail that hangs on a value that the input does not give",
		"Check the plan, or the state")
)
