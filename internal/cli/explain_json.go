package cli

import (
	"encoding/json"
	"io"

	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

type explanationJSON struct {
	Version    int           `json:"version"`
	Cluster    string        `json:"cluster,omitempty"`
	From       string        `json:"from"`
	To         string        `json:"to"`
	Ports      portset.Set   `json:"ports"`
	Verdict    reach.Verdict `json:"verdict"`
	Egress     *sideJSON     `json:"egress,omitempty"`
	Ingress    *sideJSON     `json:"ingress,omitempty"`
	Suggestion string        `json:"suggestion,omitempty"`
}

type sideJSON struct {
	Verdict reach.Verdict `json:"verdict"`
	// Policies is never null: an empty list says that the side is open.
	Policies []string    `json:"policies"`
	Entries  []entryJSON `json:"entries"`
	Unknowns []string    `json:"unknowns,omitempty"`
}

type entryJSON struct {
	Policy       string       `json:"policy"`
	Index        int          `json:"index"`
	Ports        portset.Set  `json:"ports"`
	UnknownPorts *portset.Set `json:"unknownPorts,omitempty"`
	Position     string       `json:"position,omitempty"`
	Rule         string       `json:"rule,omitempty"`
	Description  string       `json:"description,omitempty"`
	Construct    string       `json:"construct,omitempty"`
	At           string       `json:"at,omitempty"`
}

func writeExplanationJSON(out io.Writer, e *reach.Engine, x reach.Explanation) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(explanationJSON{
		Version: jsonVersion, Cluster: e.Cluster.Name, From: x.From.String(), To: x.To.String(), Ports: x.Ports, Verdict: x.Verdict,
		Egress: sideAsJSON(x.Egress), Ingress: sideAsJSON(x.Ingress), Suggestion: x.Suggestion(),
	})
}

func sideAsJSON(side reach.Side) *sideJSON {
	if side.Workload == nil {
		return nil
	}
	result := &sideJSON{Verdict: side.Verdict, Policies: []string{}, Entries: []entryJSON{}, Unknowns: side.Doubts}
	for _, p := range side.Policies {
		result.Policies = append(result.Policies, p.String())
	}
	for _, g := range side.Grants {
		source := g.Entry.Source()
		entry := entryJSON{
			Policy: g.Entry.Policy.String(), Index: g.Entry.Index, Ports: g.Access.Sure, Position: g.Entry.Policy.Position.String(),
			Construct: source.Path, At: source.At,
		}
		if unknown := g.Access.Unknown(); !unknown.IsEmpty() {
			entry.UnknownPorts = &unknown
		}
		if rule, ok := g.Entry.Rule(); ok {
			entry.Rule, entry.Description = rule.String(), rule.Description
		}
		result.Entries = append(result.Entries, entry)
	}
	return result
}
