// Package apicheck finds what the API server's static validation would refuse, before there is a
// server to ask. Values that hold a token are left for the server to judge.
package apicheck

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/tftext"
)

// Problems gathers messages. Each names the faulty value, and says what it should be.
type Problems []string

// Addf adds a message.
func (p *Problems) Addf(format string, args ...any) {
	*p = append(*p, fmt.Sprintf(format, args...))
}

// Within adds the messages of check, each behind a prefix that says where to look.
func (p *Problems) Within(place string, check func()) {
	from := len(*p)
	check()
	for i := from; i < len(*p); i++ {
		(*p)[i] = place + ": " + (*p)[i]
	}
}

// OneOf checks that a value is empty or among those allowed.
func OneOf[T ~string](p *Problems, what string, value T, allowed ...T) {
	if value == "" || slices.Contains(allowed, value) || tftext.HasToken(string(value)) {
		return
	}
	names := make([]string, len(allowed))
	for i, name := range allowed {
		names[i] = string(name)
	}
	message := fmt.Sprintf("%s %q is not one of %s", what, value, strings.Join(names, ", "))
	if hint := diag.DidYouMean(string(value), names); hint != "" {
		message += "; " + hint
	}
	*p = append(*p, message)
}

// Required checks that a value is given.
func (p *Problems) Required(what, value string) {
	if value == "" {
		p.Addf("%s is missing", what)
	}
}

// AtLeast checks a number's lower bound. A nil number passes.
func AtLeast[T int | int32 | int64](p *Problems, what string, value *T, least T) {
	if value != nil && *value < least {
		p.Addf("%s is %d; it must be at least %d", what, *value, least)
	}
}

// text runs one of apimachinery's validators on a literal value.
func (p *Problems) text(what, value, rule string, validate func(string) []string) {
	if !tftext.HasToken(value) && len(validate(value)) > 0 {
		p.Addf("%s %q is not valid; %s", what, value, rule)
	}
}

// unique checks that a value is not in seen, and adds it.
func (p *Problems) unique(seen map[string]bool, what, value string) {
	if seen[value] {
		p.Addf("%s %q is used twice", what, value)
	}
	seen[value] = true
}

func sortedKeys[K ~string, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }
