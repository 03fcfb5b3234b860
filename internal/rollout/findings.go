package rollout

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/paddock-cdk/paddock/internal/diag"
)

// example is one connection at risk.
type example struct {
	pair, ports string
	weight      int
}

func (e example) compare(other example) int {
	return cmp.Or(cmp.Compare(e.weight, other.weight), cmp.Compare(e.pair, other.pair), cmp.Compare(e.ports, other.ports))
}

// findings keeps the best example of each cause, and whether there are others.
type findings map[cause]finding

type finding struct {
	example
	more bool
}

func (all *findings) note(c cause, e example) {
	if *all == nil {
		*all = findings{}
	}
	f, seen := (*all)[c]
	f.more = f.more || seen && e.pair != f.pair
	if !seen || e.compare(f.example) < 0 {
		f.example = e
	}
	(*all)[c] = f
}

func (all findings) warnings() (warnings diag.List) {
	for c, f := range all {
		at := f.pair + " " + f.ports
		if f.more {
			at += " and others"
		}
		warnings = append(warnings, warning(c.input, c.subject, fmt.Sprintf(c.summary, at), c.fix))
	}
	slices.SortFunc(warnings, func(a, b diag.Diagnostic) int { return cmp.Compare(a.Error(), b.Error()) })
	return warnings
}
