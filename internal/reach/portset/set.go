// Package portset holds sets of TCP, UDP and SCTP ports as immutable values.
package portset

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Max is the highest port. The lowest is 1.
const Max = 65535

// Protocols are those that network policies know, in the order in which a Set gives them.
var Protocols = [...]corev1.Protocol{corev1.ProtocolTCP, corev1.ProtocolUDP, corev1.ProtocolSCTP}

// Set is a set of ports. The zero value is empty.
type Set struct {
	// spans are sorted, and neither overlap nor touch.
	spans []span
}

// span is an inclusive range on a line that holds the protocols one after another. Port 0 is in no set,
// so a span never runs from one protocol into the next.
type span struct{ first, last int32 }

const stride = Max + 1

var all = Set{[]span{{1, Max}, {stride + 1, stride + Max}, {2*stride + 1, 2*stride + Max}}}

// All is every port of every protocol.
func All() Set { return all }

// One is a single port. An empty protocol is TCP.
func One(protocol corev1.Protocol, port int32) Set { return Of(protocol, port, port) }

// Of is the ports from first to last, as far as they exist. An empty protocol is TCP.
func Of(protocol corev1.Protocol, first, last int32) Set {
	index := int32(slices.Index(Protocols[:], protocol))
	if protocol == "" {
		index = 0
	}
	first, last = max(first, 1), min(last, Max)
	if index < 0 || first > last {
		return Set{}
	}
	return Set{[]span{{index*stride + first, index*stride + last}}}
}

// IsEmpty reports whether the set holds no port.
func (s Set) IsEmpty() bool { return len(s.spans) == 0 }

// IsAll reports whether the set holds every port of every protocol.
func (s Set) IsAll() bool { return s.Equal(all) }

// Equal reports whether two sets hold the same ports.
func (s Set) Equal(other Set) bool { return slices.Equal(s.spans, other.spans) }

// Covers reports whether s holds every port of other.
func (s Set) Covers(other Set) bool {
	rest := s.spans
	for _, o := range other.spans {
		for len(rest) > 0 && rest[0].last < o.first {
			rest = rest[1:]
		}
		if len(rest) == 0 || rest[0].first > o.first || rest[0].last < o.last {
			return false
		}
	}
	return true
}

// Overlaps reports whether two sets share a port.
func (s Set) Overlaps(other Set) bool { return !s.Intersect(other).IsEmpty() }

// Union is the ports of either set.
func (s Set) Union(other Set) Set {
	switch {
	case s.Covers(other):
		return s
	case other.Covers(s):
		return other
	}
	a, b := s.spans, other.spans
	merged := make([]span, 0, len(a)+len(b))
	for len(a)+len(b) > 0 {
		if len(a) == 0 || len(b) > 0 && b[0].first < a[0].first {
			a, b = b, a
		}
		if n := len(merged) - 1; n >= 0 && a[0].first <= merged[n].last+1 {
			merged[n].last = max(merged[n].last, a[0].last)
		} else {
			merged = append(merged, a[0])
		}
		a = a[1:]
	}
	return Set{merged}
}

// Intersect is the ports of both sets.
func (s Set) Intersect(other Set) Set {
	switch {
	case s.Covers(other):
		return other
	case other.Covers(s):
		return s
	}
	var common []span
	for a, b := s.spans, other.spans; len(a) > 0 && len(b) > 0; a = a[1:] {
		if b[0].last < a[0].last {
			a, b = b, a
		}
		if first := max(a[0].first, b[0].first); first <= a[0].last {
			common = append(common, span{first, a[0].last})
		}
	}
	return Set{common}
}

// Subtract is the ports of s that other lacks.
func (s Set) Subtract(other Set) Set {
	if other.IsEmpty() {
		return s
	}
	var left []span
	holes := other.spans
	for _, rest := range s.spans {
		for len(holes) > 0 && holes[0].last < rest.first {
			holes = holes[1:]
		}
		for _, hole := range holes {
			if hole.first > rest.last {
				break
			}
			if hole.first > rest.first {
				left = append(left, span{rest.first, hole.first - 1})
			}
			rest.first = hole.last + 1
		}
		if rest.first <= rest.last {
			left = append(left, rest)
		}
	}
	return Set{left}
}

// Range is an inclusive range of one protocol's ports.
type Range struct {
	Protocol    corev1.Protocol
	First, Last int32
}

// Ranges gives the fewest ranges that make up the set, by protocol and then by port.
func (s Set) Ranges() []Range {
	ranges := make([]Range, len(s.spans))
	for i, one := range s.spans {
		ranges[i] = Range{Protocols[one.first/stride], one.first % stride, one.last % stride}
	}
	return ranges
}
