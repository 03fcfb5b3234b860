package lint

import (
	"encoding/json"
	"io"
)

// jsonVersion is the version of the JSON report. Within a version, fields are only added.
const jsonVersion = 1

type jsonReport struct {
	Version    int             `json:"version"`
	Findings   []jsonFinding   `json:"findings"`
	Silenced   []jsonFinding   `json:"silenced"`
	Guardrails []jsonGuardrail `json:"guardrails"`
}

type jsonFinding struct {
	ID       string `json:"id"`
	Check    string `json:"check"`
	Severity string `json:"severity"`
	Cluster  string `json:"cluster,omitempty"`
	jsonPlace
	Subject    string        `json:"subject"`
	Construct  string        `json:"construct,omitempty"`
	Message    string        `json:"message"`
	Fix        string        `json:"fix"`
	Snippet    string        `json:"snippet,omitempty"`
	Related    []jsonRelated `json:"related,omitempty"`
	SilencedBy Silencer      `json:"silencedBy,omitempty"`
}

type jsonPlace struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

type jsonRelated struct {
	jsonPlace
	Message string `json:"message"`
}

type jsonGuardrail struct {
	Name    string `json:"name"`
	Cluster string `json:"cluster,omitempty"`
	Status  string `json:"status"`
}

// WriteJSON writes the report as JSON.
func (r *Report) WriteJSON(w io.Writer) error {
	out := jsonReport{jsonVersion, []jsonFinding{}, []jsonFinding{}, []jsonGuardrail{}}
	for _, f := range r.Findings {
		one := jsonFinding{
			ID: f.ID, Check: f.Check.Name, Severity: f.Severity.String(), Cluster: f.Cluster, jsonPlace: jsonPlace(f.Position),
			Subject: f.Subject, Construct: f.Construct, Message: f.Summary, Fix: f.Fix, Snippet: f.Snippet, SilencedBy: f.Silenced,
		}
		for _, related := range f.Related {
			one.Related = append(one.Related, jsonRelated{jsonPlace(related.Position), related.Summary})
		}
		if f.Silenced == "" {
			out.Findings = append(out.Findings, one)
		} else {
			out.Silenced = append(out.Silenced, one)
		}
	}
	for _, g := range r.Guardrails {
		out.Guardrails = append(out.Guardrails, jsonGuardrail{g.Name, g.Cluster, string(g.Status)})
	}
	return writeIndented(w, out)
}

func writeIndented(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
