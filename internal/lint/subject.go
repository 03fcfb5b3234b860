package lint

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// subject is what a finding is about.
type subject struct {
	name, namespace, construct string
	position                   diag.Position
	// object may be nil.
	object *load.Object
	// field starts the finding's summary, for a part of a policy.
	field string
}

func objectSubject(object *load.Object) subject {
	s := subject{name: object.String(), namespace: object.Value.GetNamespace(), object: object}
	if object.Resource != nil && strings.Contains(s.name, load.Readable(tfblock.UnknownText)) {
		s.name += " (" + object.Resource.Address + ")"
	}
	s.position, s.construct = reach.PlaceOf(object)
	return s
}

// entrySubject is the rule that wrote an entry, so that its two sides give one finding, or else the policy.
func entrySubject(entry *reach.Entry) subject {
	s := subject{name: entry.Subject(), namespace: entry.Policy.Namespace, object: entry.Policy.Object}
	if s.position, s.construct = entry.Place(); !byRule(entry) {
		s.field = fieldOf(entry)
	}
	return s
}

func fieldOf(entry *reach.Entry) string {
	return entry.Direction.String() + "[" + strconv.Itoa(entry.Index) + "]"
}

// contentOf says what an entry allows, whatever its place in its list and the order of its peers.
func contentOf(entry *reach.Entry) string {
	var parts []string
	for _, peer := range entry.Peers {
		parts = append(parts, describePeer(peer))
	}
	slices.Sort(parts)
	return entry.Direction.String() + " " + strings.Join(parts, " ") + " " + describePorts(entry.Ports)
}

func workloadSubject(w *reach.Workload) subject {
	s := subject{name: w.Subject(), namespace: w.Namespace, object: w.Object}
	s.position, s.construct = w.Place()
	return s
}

func (l *linter) namespaceSubject(name string) subject {
	s := subject{name: "Namespace " + load.Readable(name), namespace: name}
	s.position, s.construct = l.engine.PlaceOfNamespace(name)
	return s
}

// report adds a finding, which the caller may go on to change. Key tells it from the subject's other
// findings of the check. The message is a summary, "; " and a fix.
func (l *linter) report(check *Check, s subject, key, format string, arguments ...any) *Finding {
	// The format says where the fix starts, whatever the arguments hold.
	const separator = "\x00fix\x00"
	summary, fix, _ := strings.Cut(fmt.Sprintf(strings.Replace(format, "; ", separator, 1), arguments...), separator)
	if s.field != "" {
		summary = s.field + " " + summary
	}
	f := &Finding{
		ID: newID(check, l.engine.Cluster.Name, s.name, key), Check: check, Severity: check.Severity, Cluster: l.engine.Cluster.Name,
		Position: s.position, Subject: s.name, Summary: plain.Replace(summary), Fix: plain.Replace(fix), Construct: s.construct,
	}
	if f.Position.File == "" {
		f.Position.File = l.recordFile()
	}
	for _, object := range []*load.Object{s.object, l.engine.Namespace(s.namespace).Object} {
		if object != nil && annotated(object.Value.GetAnnotations(), f) {
			f.Silenced = ByAnnotation
		}
	}
	l.findings = append(l.findings, f)
	return f
}

var plain = strings.NewReplacer(tfblock.UnknownText, load.Readable(tfblock.UnknownText))

// recordFile is the place of what only a stack's record declares, in a plan or a state.
func (l *linter) recordFile() string {
	for _, input := range l.model.Inputs {
		if input.Format != load.FormatManifests {
			return input.File
		}
	}
	return ""
}

func describePeer(peer reach.Peer) string {
	switch {
	case peer.Anywhere:
		return "anywhere"
	case peer.Pods != nil:
		return peer.Pods.String()
	}
	return peer.PossibleAddresses.String()
}

func describePorts(ports reach.Ports) string {
	var parts []string
	for _, named := range ports.Named {
		parts = append(parts, named.String())
	}
	slices.Sort(parts)
	switch {
	case ports.Possible.IsAll():
		return "all ports"
	case !ports.Possible.IsEmpty():
		parts = slices.Insert(parts, 0, ports.Possible.String())
	}
	return strings.Join(parts, ", ")
}

// list joins the first few of some things, and counts the rest.
func list[T any](items []T) string {
	const shown = 3
	var parts []string
	for _, item := range items[:min(len(items), shown)] {
		parts = append(parts, fmt.Sprint(item))
	}
	if len(items) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(parts, ", "), len(items)-shown)
	}
	return strings.Join(parts, ", ")
}
