// Package addresses reads the ways in which people write IP addresses.
package addresses

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"

	"go4.org/netipx"

	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/tftext"
)

// Parse reads one address, a CIDR, or a range such as 192.0.2.5-192.0.2.9, in either family.
func Parse(text string) (netipx.IPRange, error) {
	text = strings.TrimSpace(text)
	if tftext.HasToken(text) {
		return netipx.IPRange{}, errors.New("the address holds a token; it must be literal")
	}
	if strings.Contains(text, "/") {
		var problems apicheck.Problems
		prefix, ok := problems.CIDR(text)
		if !ok {
			return netipx.IPRange{}, errors.New(strings.Join(problems, ", "))
		}
		return netipx.RangeOfPrefix(prefix), nil
	}
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		to = from
	}
	first, last := address(from), address(to)
	switch {
	case !first.IsValid() || !last.IsValid():
		return netipx.IPRange{}, fmt.Errorf("%q is not an address, a CIDR or a range; write it as 192.0.2.5, 192.0.2.0/24 or "+
			"192.0.2.5-192.0.2.9 (a policy cannot hold a host name)", text)
	case first.Is4() != last.Is4():
		return netipx.IPRange{}, fmt.Errorf("the range %q mixes IPv4 and IPv6; give each family its own", text)
	case last.Less(first):
		return netipx.IPRange{}, fmt.Errorf("the range %q is reversed; write %s-%s", text, last, first)
	}
	return netipx.IPRangeFrom(first, last), nil
}

// address gives the zero Addr for text that is no plain address.
func address(text string) netip.Addr {
	parsed, err := netip.ParseAddr(strings.TrimSpace(text))
	if err != nil || parsed.Zone() != "" || parsed.Is4In6() {
		return netip.Addr{}
	}
	return parsed
}
