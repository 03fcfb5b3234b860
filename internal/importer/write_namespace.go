package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/internal/gocode"
)

const podSecurityEnforce = "pod-security.kubernetes.io/enforce"

var podSecurityLevels = map[string]string{
	"privileged": "kube.PodSecurityPrivileged", "baseline": "kube.PodSecurityBaseline", "restricted": "kube.PodSecurityRestricted",
}

// namespaceWriter writes one namespace and all that is declared in it.
type namespaceWriter struct {
	*source
	plan *plan
	n    *namespace
	// scope is the namespace's variable.
	scope       string
	identifiers names
	// variables maps an expression to the variable that holds it.
	variables map[string]string
}

func (p *plan) newNamespaceWriter(s *source, n *namespace) *namespaceWriter {
	w := &namespaceWriter{source: s, plan: p, n: n, identifiers: names{}, variables: map[string]string{}}
	// It is on nearly every line, so it is short.
	if w.scope = w.identifiers.identifier(n.name, "Namespace"); len(w.scope) > 12 {
		w.scope = w.identifiers.identifier("ns", "Namespace")
	}
	return w
}

// props gives the fields of the namespace's NamespaceProps.
func (w *namespaceWriter) props() (props fields) {
	n := w.n
	var labels, annotations map[string]string
	if n.object != nil {
		labels, annotations = n.object.Value.GetLabels(), annotationsOf(n.object.Value)
	}
	level := podSecurityLevels[labels[podSecurityEnforce]]
	notAdopted, closed := n.whyNotAdopted(), n.closed[ingress] || n.closed[egress]
	props.add("Labels", mapLiteral("kube.Labels", without(labels, func(key, _ string) bool {
		return key == corev1.LabelMetadataName || key == podSecurityEnforce && notAdopted == ""
	})))
	if notAdopted == "" {
		props.add("Annotations", mapLiteral("map[string]string", annotations))
		// Left out, it would become restricted once Adopt is deleted.
		level = cmp.Or(level, "kube.PodSecurityNone")
	}
	props.add("PodSecurity", level)
	props.explain(n.isolationNote(), "Isolation", "kube.Isolation"+isolation(n.closed[ingress], n.closed[egress]))
	if notAdopted == "" || closed {
		props.add("DNS", w.dns())
	}
	switch {
	case notAdopted == "":
		props.add("Adopt", "true")
	case closed:
		props.explain("The Namespace object is left alone: "+notAdopted+".", "Unmanaged", "true")
	default:
		props.explain("The Namespace object is left alone: "+notAdopted+".", "Existing", "true")
	}
	if replaced := n.replaced(); replaced != nil {
		props.explain("The first apply deletes these, once their successors exist.", "Replaces", wrap("[]string{", quoteAll(replaced), "}"))
	}
	return props
}

func isolation(closesIngress, closesEgress bool) string {
	switch {
	case closesIngress && closesEgress:
		return "Full"
	case closesIngress:
		return "Ingress"
	case closesEgress:
		return "Egress"
	}
	return "None"
}

func (n *namespace) isolationNote() string {
	var notes []string
	if n.egressLeftOpen {
		notes = append(notes, "Egress stays open: each policy that closed it also allowed all of it.")
	}
	var byPolicies []string
	for _, d := range directions {
		if !n.closed[d] && slices.ContainsFunc(n.kept, func(k *keptPolicy) bool { return slices.Contains(k.spec.PolicyTypes, d) }) {
			byPolicies = append(byPolicies, lower(d))
		}
	}
	if byPolicies != nil {
		notes = append(notes, "The policies below close "+strings.Join(byPolicies, " and ")+
			" for the pods that they select. A rule writes a side here only in a direction that Isolation closes.")
	}
	return strings.Join(notes, " ")
}

func (w *namespaceWriter) dns() string {
	lookups, usual := w.n.dns, defaultDNS()
	switch {
	case lookups == nil && !w.n.closed[egress] && !w.plan.writes(usual.to[0], ingress):
		// The default would write nothing, at either side.
		return ""
	case lookups == nil:
		return "kube.NoDNS()"
	case !samePorts(lookups.ports, usual.ports):
		return "kube.DNSAt(" + lookups.to[0].code + ", " + gocode.Port(lookups.ports[0]) + ")"
	case lookups.to[0].code != usual.to[0].code:
		return "kube.DNSAt(" + lookups.to[0].code + ")"
	}
	return ""
}

// write puts out the namespace's declaration and its contents. used says that more will follow.
func (w *namespaceWriter) write(declared string, used bool) {
	n := w.n
	if used || len(n.workloads)+len(n.rules)+len(n.kept) > 0 {
		declared = w.scope + " := " + declared
	}
	w.linef("%s\n", declared)
	w.variables[podsOf(n.name, everything).code] = w.scope
	w.writeWorkloads()
	w.writeVariables()
	for _, r := range n.rules {
		w.writeRule(r)
	}
	for _, kept := range n.kept {
		w.writeKept(kept)
	}
	w.trim()
}

func (w *namespaceWriter) writeWorkloads() {
	named := map[*workload]bool{}
	for _, r := range w.n.rules {
		if r.keepsOpen == "" {
			named[r.target], named[w.n.workloadFor(r.from[0])] = true, true
		}
	}
	for _, one := range w.n.workloads {
		props := nameUnless(one.id, one.name)
		var caution string
		if other := w.n.lookalike(one, one.peer.pods.MatchLabels); other != nil {
			caution = "The pods of " + other.name + " have these too."
		}
		if len(one.differing) > 0 {
			caution += " Its pods differ in " + list(one.differing) + ", so these match only some of them."
		}
		props.explain(caution, "Labels", mapLiteral("kube.Labels", one.peer.pods.MatchLabels))
		var ports []string
		for i, port := range one.policyPorts() {
			code := gocode.Port(port)
			if name := one.ports[i].Name; name != "" {
				code += ".Named(" + strconv.Quote(name) + ")"
			}
			ports = append(ports, code)
		}
		if ports != nil {
			props.add("Ports", wrap("[]kube.Port{", ports, "}"))
		}
		if named[one] {
			w.variables[one.peer.code] = w.identifiers.identifier(one.name, "Pods")
			w.WriteString(w.variables[one.peer.code] + " := ")
		}
		w.linef("%s", declaration("ExistingWorkload", w.scope, one.id, props))
	}
	w.blank()
}

// writeVariables names the peers, labels and annotations that several rules share.
func (w *namespaceWriter) writeVariables() {
	labels, uses := w.plan.labelsIn(w.n), map[string]int{}
	share := func(code, words, suffix string) {
		if code == "" || w.variables[code] != "" {
			return
		}
		if uses[code]++; uses[code] == 2 {
			w.variables[code] = w.identifiers.identifier(words, suffix)
			w.linef("%s := %s", w.variables[code], code)
		}
	}
	for _, r := range w.n.rules {
		for _, end := range []peer{r.from[0], r.to[0]} {
			if r.keepsOpen == "" && end.kind != anywhere && labels[end.code] != "all-pods" && w.n.workloadFor(end) == nil {
				share(peerCode(end), labels[end.code], map[bool]string{true: "Pods", false: "Addresses"}[end.isPods()])
			}
		}
	}
	w.blank()
	carried := map[string]int{}
	for _, r := range w.n.rules {
		carried[r.labelsCode()]++
		carried[r.annotationsCode()]++
	}
	for _, r := range w.n.rules {
		for _, what := range [][2]string{{r.labelsCode(), "labels"}, {r.annotationsCode(), "annotations"}} {
			owner := r.origin
			if carried[what[0]] > len(w.n.rules)/2 {
				owner = "policy"
			}
			share(what[0], owner+"-"+what[1], "Map")
		}
	}
	w.blank()
}

func (r *rule) labelsCode() string      { return mapLiteral("kube.Labels", r.labels) }
func (r *rule) annotationsCode() string { return mapLiteral("map[string]string", r.annotations) }

func (w *namespaceWriter) short(code string) string { return cmp.Or(w.variables[code], code) }

func (w *namespaceWriter) peers(peers []peer) string {
	codes := make([]string, len(peers))
	for i, one := range peers {
		if codes[i] = peerCode(one); len(peers) == 1 {
			codes[i] = cmp.Or(w.variables[one.code], w.short(codes[i]))
		}
	}
	return anyOf(codes)
}

func (w *namespaceWriter) writeRule(r *rule) {
	var props fields
	props.add("Description", stringLiteral(r.description))
	props.add("From", w.peers(r.from))
	if r.target == nil && w.n.workloadFor(r.to[0]) != nil {
		// By its labels: given the workload, the rule would write a named port as a number.
		props.add("To", peerCode(r.to[0]))
	} else {
		props.add("To", w.peers(r.to))
	}
	if !r.inferred {
		ports := []string{"kube.AllPorts()"}
		if r.ports != nil {
			ports = nil
		}
		for _, port := range r.ports {
			ports = append(ports, gocode.Port(port))
		}
		props.add("Ports", wrap("[]kube.Port{", ports, "}"))
	}
	if r.only != "" {
		far := map[direction]string{ingress: "source's egress", egress: "destination's ingress"}[r.only]
		props.explain(fmt.Sprintf("No entry of the %s allowed all of this.", far), "Only", "kube.Side"+string(r.only))
	}
	props.add("Labels", w.short(r.labelsCode()))
	props.add("Annotations", w.short(r.annotationsCode()))
	if r.keepsOpen != "" {
		w.blank()
		w.comment(fmt.Sprintf("No policy closed these pods' %s, so this rule keeps it open. It overrides any other policy for them, "+
			"such as one that a chart installs later. Delete it once they have rules of their own.", lower(r.keepsOpen)))
	}
	w.linef("%s", declaration("PolicyRule", w.scope, r.name, props))
}
