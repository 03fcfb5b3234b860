package lint

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/record"
)

// IgnoreAnnotation lists ids and names of checks, separated by commas. It silences those findings on
// the object that has it, or throughout a namespace that has it.
const IgnoreAnnotation = record.Prefix + "ignore"

// Silencer is what silenced a finding.
type Silencer string

// The silencers.
const (
	ByAnnotation Silencer = "annotation"
	// ByOption is the command line, or a file that it names.
	ByOption Silencer = "option"
)

// Ignore is a set of ids and names of checks. The zero value is empty.
type Ignore struct{ entries map[string]bool }

var idHash = regexp.MustCompile(fmt.Sprintf(`^[0-9a-f]{%d}$`, 2*idBytes))

// Add adds a finding's id, or the name of a check.
func (ignore *Ignore) Add(entry string) error {
	entry = strings.TrimSpace(entry)
	name, hash, isID := strings.Cut(entry, ":")
	names := make([]string, len(Checks))
	for i, check := range Checks {
		names[i] = check.Name
	}
	switch {
	case !slices.Contains(names, name):
		hint := diag.DidYouMean(name, names)
		if hint == "" {
			hint = "give a finding's id, or the part of it before the colon"
		}
		return fmt.Errorf("there is no check called %q; %s", name, hint)
	case isID && !idHash.MatchString(hash):
		return fmt.Errorf("%q is not a finding's id; copy the whole id, which ends in %d hexadecimal digits", entry, 2*idBytes)
	case !isID && isGuardrail(name):
		return errors.New("guardrails cannot be silenced all at once; give one finding's id, or give the guardrail an exception")
	}
	if ignore.entries == nil {
		ignore.entries = map[string]bool{}
	}
	ignore.entries[entry] = true
	return nil
}

// AddFile adds the entries of a file: one to a line, with comments after "#".
func (ignore *Ignore) AddFile(name, text string) error {
	var problems diag.List
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	for i, line := range lines {
		if entry, _, _ := strings.Cut(line, "#"); strings.TrimSpace(entry) != "" {
			if err := ignore.Add(entry); err != nil {
				problems = append(problems, diag.Diagnostic{Position: diag.Position{File: name, Line: i + 1}, Summary: err.Error()})
			}
		}
	}
	return problems.Err()
}

func (ignore Ignore) has(f *Finding) bool {
	return ignore.entries[f.ID] || ignore.entries[f.Check.Name]
}

// annotated reports whether an object's annotations silence a finding. They never silence a guardrail,
// which is there to bind whoever writes the object.
func annotated(annotations map[string]string, f *Finding) bool {
	entries := strings.Fields(strings.ReplaceAll(annotations[IgnoreAnnotation], ",", " "))
	return !isGuardrail(f.Check.Name) && (slices.Contains(entries, f.ID) || slices.Contains(entries, f.Check.Name))
}

func isGuardrail(check string) bool {
	return check == brokenGuardrail.Name || check == undecidedGuardrail.Name
}
