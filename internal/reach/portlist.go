package reach

import (
	"cmp"
	"slices"

	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

// portList is ports towards pods that are not at hand, so that names stay names.
type portList struct {
	numbers portset.Set
	// names are sorted, once the list comes from union.
	names []NamedPort
}

func (l portList) isEmpty() bool { return l.numbers.IsEmpty() && len(l.names) == 0 }

// hasWholeProtocol reports whether the numbers hold whatever a name may stand for.
func (l portList) hasWholeProtocol(named NamedPort) bool {
	return l.numbers.Covers(named.Possible())
}

func (l portList) has(named NamedPort) bool {
	return slices.Contains(l.names, named) || l.hasWholeProtocol(named)
}

func (l portList) union(other portList) portList {
	both := portList{l.numbers.Union(other.numbers), slices.Concat(l.names, other.names)}
	slices.SortFunc(both.names, func(a, b NamedPort) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Protocol, b.Protocol))
	})
	both.names = slices.DeleteFunc(slices.Compact(both.names), both.hasWholeProtocol)
	return both
}

func (l portList) subtract(other portList) portList {
	return portList{l.numbers.Subtract(other.numbers), slices.DeleteFunc(slices.Clone(l.names), other.has)}
}
