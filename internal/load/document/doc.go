// Package document turns the bytes of a YAML or JSON file into nodes that know their lines, and
// nodes straight into Go structs, within limits that keep any file from exhausting the machine.
package document

import "fmt"

// The limits. docs/inputs.md states them.
const (
	// MaxBytes is the size of one file.
	MaxBytes = 256 << 20
	// MaxDepth is how deep mappings and lists may nest.
	MaxDepth = 200
	// MaxAliasNodes is how many values the aliases of one file may add to it.
	MaxAliasNodes = 1_000_000
)

// Error is a problem at a line. It never quotes a value, which may be a secret.
type Error struct {
	Line    int
	Summary string
	Fix     string
}

// Error gives "line N: summary".
func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Summary) }

func tooDeep(line int) *Error {
	return &Error{line, fmt.Sprintf("values nest more than %d deep", MaxDepth), "no manifest needs that, so check what wrote the file"}
}
