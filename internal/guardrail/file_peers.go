package guardrail

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"github.com/paddock-cdk/paddock/internal/addresses"
	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load/document"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
	"github.com/paddock-cdk/paddock/internal/record"
)

var peerWords = []string{"anywhere", "all-pods", "internet"}

// peers reads one peer or a list. Left out, as it may be in an exception, it is anywhere.
func (p *parser) peers(node *yaml.Node, what string) record.Peers {
	peers := record.Peers{Anywhere: node == nil}
	if node != nil && (document.IsNull(node) || node.Kind != yaml.ScalarNode && len(node.Content) == 0) {
		p.errorf(node, `%s is empty; give a peer, or "anywhere" if you mean everything`, what)
		return peers
	}
	for _, item := range p.items(node, what) {
		if item.Kind == yaml.MappingNode {
			peers.Peers = append(peers.Peers, p.pods(item)...)
			continue
		}
		switch word, ok := p.text(item, "a peer"); {
		case !ok:
		case word == "anywhere":
			peers.Anywhere = true
		case word == "all-pods":
			peers.Peers = append(peers.Peers, networkingv1.NetworkPolicyPeer{NamespaceSelector: &metav1.LabelSelector{}})
		case word == "internet":
			for _, block := range addresses.Internet() {
				peers.Peers = append(peers.Peers, networkingv1.NetworkPolicyPeer{IPBlock: &block})
			}
		default:
			peers.Peers = append(peers.Peers, p.addresses(item, word)...)
		}
	}
	return peers
}

func (p *parser) addresses(node *yaml.Node, text string) (peers []networkingv1.NetworkPolicyPeer) {
	span, err := addresses.Parse(text)
	switch {
	case err != nil && !strings.ContainsAny(text, ".:"):
		p.errorf(node, "%q is not a peer; %s", text, cmp.Or(diag.DidYouMean(text, peerWords),
			`write {namespace: NAME}, an address, "internet", "all-pods" or "anywhere"`))
	case err != nil:
		p.errorf(node, "%v", err)
	}
	for _, prefix := range span.Prefixes() {
		peers = append(peers, networkingv1.NetworkPolicyPeer{IPBlock: &networkingv1.IPBlock{CIDR: prefix.String()}})
	}
	return peers
}

func (p *parser) pods(node *yaml.Node) (peers []networkingv1.NetworkPolicyPeer) {
	before := len(p.problems)
	fields := p.fields(node, "a peer", "namespace", "namespaceLabels", "podLabels")
	pods := p.selector(fields["podLabels"], "podLabels")
	switch byName, byLabels := fields["namespace"] != nil, fields["namespaceLabels"] != nil; {
	case byName && byLabels:
		p.errorf(node, "the peer has both namespace and namespaceLabels; keep one, or make them two peers")
	case byLabels:
		peers = append(peers, networkingv1.NetworkPolicyPeer{NamespaceSelector: p.selector(fields["namespaceLabels"], "namespaceLabels"), PodSelector: pods})
	case !byName && len(p.problems) == before:
		p.errorf(node, `the peer names no namespace; add namespace or namespaceLabels, or namespace: "*" for all`)
	}
	for _, item := range p.items(fields["namespace"], "namespace") {
		namespaces := &metav1.LabelSelector{}
		if name, ok := p.text(item, "namespace"); ok && name != "*" {
			var found apicheck.Problems
			found.Name("Namespace", name)
			p.report(item, found)
			namespaces.MatchLabels = map[string]string{corev1.LabelMetadataName: name}
		}
		peers = append(peers, networkingv1.NetworkPolicyPeer{NamespaceSelector: namespaces, PodSelector: pods})
	}
	return peers
}

var operators = map[selection.Operator]metav1.LabelSelectorOperator{
	selection.Equals: metav1.LabelSelectorOpIn, selection.DoubleEquals: metav1.LabelSelectorOpIn, selection.In: metav1.LabelSelectorOpIn,
	selection.NotEquals: metav1.LabelSelectorOpNotIn, selection.NotIn: metav1.LabelSelectorOpNotIn,
	selection.Exists: metav1.LabelSelectorOpExists, selection.DoesNotExist: metav1.LabelSelectorOpDoesNotExist,
}

// selector reads a mapping of labels, or a selector as kubectl's -l takes it.
func (p *parser) selector(node *yaml.Node, what string) *metav1.LabelSelector {
	if node == nil {
		return nil
	}
	selector := &metav1.LabelSelector{}
	const forms = `write it as {app: web} or as "app in (web, api), tier != test"`
	if node.Kind == yaml.MappingNode && len(node.Content) > 0 {
		selector.MatchLabels = map[string]string{}
		fields := p.fields(node, what)
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			if value := fields[key]; value.Kind != yaml.ScalarNode || document.IsNull(value) {
				p.errorf(value, "%s: the label %q needs a single value; %s", what, key, forms)
			} else {
				selector.MatchLabels[key] = value.Value
			}
		}
	} else if node.Kind != yaml.ScalarNode {
		p.errorf(node, "%s is empty or a list; %s", what, forms)
	} else if text, ok := p.text(node, what); ok {
		requirements, err := labels.ParseToRequirements(text)
		if err != nil || slices.ContainsFunc(requirements, func(r labels.Requirement) bool { return operators[r.Operator()] == "" }) {
			p.errorf(node, "%s: %q is not a label selector; %s", what, text, forms)
			return selector
		}
		for _, r := range requirements {
			selector.MatchExpressions = append(selector.MatchExpressions,
				metav1.LabelSelectorRequirement{Key: r.Key(), Operator: operators[r.Operator()], Values: r.Values().List()})
		}
	}
	var found apicheck.Problems
	found.Selector(selector)
	p.report(node, found)
	return selector
}

func (p *parser) ports(node *yaml.Node) []networkingv1.NetworkPolicyPort {
	var all portset.Set
	for _, item := range p.items(node, "ports") {
		if text, ok := p.text(item, "a port"); ok {
			ports, err := portset.Parse(text)
			if err != nil {
				p.errorf(item, "%v", err)
			}
			all = all.Union(ports)
		}
	}
	return all.PolicyPorts()
}
