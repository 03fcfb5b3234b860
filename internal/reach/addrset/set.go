// Package addrset holds sets of IPv4 and IPv6 addresses as immutable values.
package addrset

import (
	"net/netip"
	"slices"
	"strings"

	"go4.org/netipx"
)

// Set is a set of addresses. The zero value is empty.
type Set struct {
	// ranges are sorted, and neither overlap nor touch.
	ranges []netipx.IPRange
}

var all = Set{[]netipx.IPRange{
	netipx.RangeOfPrefix(netip.PrefixFrom(netip.IPv4Unspecified(), 0)),
	netipx.RangeOfPrefix(netip.PrefixFrom(netip.IPv6Unspecified(), 0)),
}}

// All is every address of both families.
func All() Set { return all }

// Of is the addresses of some ranges. An invalid range adds none.
func Of(ranges ...netipx.IPRange) Set { return Set{}.Union(Set{ranges}) }

// OfPrefix is the addresses of a CIDR.
func OfPrefix(prefix netip.Prefix) Set { return Of(netipx.RangeOfPrefix(prefix.Masked())) }

// IsEmpty reports whether the set holds no address.
func (s Set) IsEmpty() bool { return len(s.ranges) == 0 }

// IsAll reports whether the set holds every address of both families.
func (s Set) IsAll() bool { return s.Equal(all) }

// Equal reports whether two sets hold the same addresses.
func (s Set) Equal(other Set) bool { return slices.Equal(s.ranges, other.ranges) }

// Contains reports whether the set holds an address.
func (s Set) Contains(address netip.Addr) bool {
	i, _ := slices.BinarySearchFunc(s.ranges, address, func(r netipx.IPRange, a netip.Addr) int { return r.To().Compare(a) })
	return i < len(s.ranges) && s.ranges[i].Contains(address)
}

// Covers reports whether s holds every address of other.
func (s Set) Covers(other Set) bool { return other.Subtract(s).IsEmpty() }

// Overlaps reports whether two sets share an address.
func (s Set) Overlaps(other Set) bool { return !s.Intersect(other).IsEmpty() }

// Union is the addresses of either set.
func (s Set) Union(other Set) Set { return build(slices.Concat(s.ranges, other.ranges), nil) }

// Subtract is the addresses of s that other lacks.
func (s Set) Subtract(other Set) Set {
	if s.IsEmpty() || other.IsEmpty() {
		return s
	}
	return build(s.ranges, other.ranges)
}

// Intersect is the addresses of both sets.
func (s Set) Intersect(other Set) Set { return s.Subtract(s.Subtract(other)) }

func build(add, remove []netipx.IPRange) Set {
	var builder netipx.IPSetBuilder
	for _, r := range add {
		builder.AddRange(r)
	}
	for _, r := range remove {
		builder.RemoveRange(r)
	}
	set, _ := builder.IPSet() // The error only reports the invalid ranges that it left out.
	return Set{set.Ranges()}
}

// Ranges gives the fewest ranges that make up the set, in order, IPv4 first.
func (s Set) Ranges() []netipx.IPRange { return slices.Clone(s.ranges) }

// String gives the ranges as Describe does, separated by commas.
func (s Set) String() string {
	parts := make([]string, len(s.ranges))
	for i, r := range s.ranges {
		parts[i] = Describe(r)
	}
	return strings.Join(parts, ", ")
}

// Describe gives a range in its shortest form: an address, a CIDR, or first-last.
func Describe(r netipx.IPRange) string {
	if r.From() == r.To() {
		return r.From().String()
	}
	if prefix, ok := r.Prefix(); ok {
		return prefix.String()
	}
	return r.String()
}
