package lint

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"

	"github.com/paddock-cdk/paddock/internal/diag"
)

// Severity says how much a finding matters.
type Severity int

// The severities, least first.
const (
	// Note is worth knowing, and may well be meant.
	Note Severity = iota
	// Warning is most likely a mistake.
	Warning
	// Error is refused by the API server, blocks what was meant to pass, or breaks a guardrail.
	Error
)

// String gives "note", "warning" or "error", which are SARIF's words too.
func (s Severity) String() string { return [...]string{"note", "warning", "error"}[s] }

// Finding is one thing that a check found.
type Finding struct {
	// ID is "check:hash". It is made from names and content, never from files, lines or positions in
	// a list, so it is the same in every form of the input and survives edits to anything else.
	ID       string
	Check    *Check
	Severity Severity
	Cluster  string
	// Position is the Go line when the input knows it, and else the input's own.
	Position diag.Position
	// Subject, Summary and Fix are as in a diag.Diagnostic.
	Subject, Summary, Fix string
	// Construct is the path of the construct that declared the subject, if any.
	Construct string
	// Related holds further places that have a part in it.
	Related []Related
	// Snippet is code to paste.
	Snippet string
	// Silenced says what silenced the finding, if anything did.
	Silenced Silencer
}

// Related is a further place of a finding.
type Related struct {
	Position diag.Position
	Summary  string
}

// newID hashes the parts that tell a finding from the others of its check. Users store ids, so neither
// this nor the parts that a check passes may change.
func newID(check *Check, parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		hash.Write([]byte(strconv.Itoa(len(part)) + ":" + part))
	}
	return check.Name + ":" + hex.EncodeToString(hash.Sum(nil)[:idBytes])
}

const idBytes = 5

// tidy puts findings in reading order, and keeps the first of each id.
func tidy(findings []Finding) []Finding {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Cluster, b.Cluster), cmp.Compare(a.Position.File, b.Position.File),
			cmp.Compare(a.Position.Line, b.Position.Line), cmp.Compare(a.Subject, b.Subject),
			cmp.Compare(b.Severity, a.Severity), cmp.Compare(a.ID, b.ID))
	})
	seen := make(map[string]bool, len(findings))
	return slices.DeleteFunc(findings, func(f Finding) bool {
		repeat := seen[f.ID]
		seen[f.ID] = true
		return repeat
	})
}
