package addrset

import (
	"math/rand/v2"
	"net/netip"
	"testing"

	"go4.org/netipx"
)

// The last IPv4 addresses and the first IPv6 ones are neighbours in order, and must not join.
var line = [2][]string{
	{"255.255.255.252", "255.255.255.253", "255.255.255.254", "255.255.255.255"},
	{"::", "::1", "::2", "::3"},
}

func randomSet(r *rand.Rand) (set Set, plain map[string]bool) {
	plain = map[string]bool{}
	for range r.IntN(4) {
		family := line[r.IntN(2)][r.IntN(4):]
		family = family[:1+r.IntN(len(family))]
		set = set.Union(Of(netipx.MustParseIPRange(family[0] + "-" + family[len(family)-1])))
		for _, address := range family {
			plain[address] = true
		}
	}
	return set, plain
}

func TestOperationsAgreeWithAMap(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		a, inA := randomSet(r)
		b, inB := randomSet(r)
		covers, overlaps := true, false
		for _, text := range append(line[0][:4:4], line[1]...) {
			address, x, y := netip.MustParseAddr(text), inA[text], inB[text]
			if a.Union(b).Contains(address) != (x || y) || a.Intersect(b).Contains(address) != (x && y) || a.Subtract(b).Contains(address) != (x && !y) {
				t.Fatalf("%s and %s are wrong at %s", a, b, address)
			}
			covers, overlaps = covers && (x || !y), overlaps || x && y
		}
		if a.Covers(b) != covers || a.Overlaps(b) != overlaps || !a.Union(All().Subtract(a)).IsAll() {
			t.Fatalf("%s and %s compare wrongly", a, b)
		}
	}
}

func TestStringIsShortest(t *testing.T) {
	set := Of(netipx.MustParseIPRange("10.0.0.1-10.0.0.1"), netipx.MustParseIPRange("10.0.0.5-10.0.0.9"), netipx.IPRange{}).
		Union(OfPrefix(netip.MustParsePrefix("2001:db8::1/32")))
	if got, want := set.String(), "10.0.0.1, 10.0.0.5-10.0.0.9, 2001:db8::/32"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
