package portset

import (
	"encoding/json"
	"math/rand/v2"
	"testing"
)

// edges are the ports at which random sets start and end. Those at the ends of a protocol must not join.
var edges = []int32{1, 2, 3, 4, 5, 6, 7, 65533, 65534, 65535}

type plainSet [len(Protocols)][10]bool

func randomSet(r *rand.Rand) (set Set, plain plainSet) {
	for range r.IntN(6) {
		p, first := r.IntN(len(Protocols)), r.IntN(len(edges))
		last := min(first+r.IntN(5), len(edges)-1)
		set = set.Union(Of(Protocols[p], edges[first], edges[last]))
		for i := first; i <= last; i++ {
			plain[p][i] = true
		}
	}
	return set, plain
}

func TestOperationsAgreeWithAnArray(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		a, plainA := randomSet(r)
		b, plainB := randomSet(r)
		before := a.String() + b.String()
		union, common, rest := a.Union(b), a.Intersect(b), a.Subtract(b)
		for p, protocol := range Protocols {
			for i, port := range edges {
				one, inA, inB := One(protocol, port), plainA[p][i], plainB[p][i]
				if union.Covers(one) != (inA || inB) || common.Covers(one) != (inA && inB) || rest.Covers(one) != (inA && !inB) {
					t.Fatalf("%s and %s at %s: union %s, intersection %s, difference %s", a, b, one, union, common, rest)
				}
			}
		}
		if !rest.Union(common).Equal(a) || a.Covers(b) != b.Subtract(a).IsEmpty() || a.Overlaps(b) == common.IsEmpty() {
			t.Fatalf("%s and %s: the operations disagree with each other", a, b)
		}
		if a.String()+b.String() != before {
			t.Fatalf("an operation changed %s", before)
		}
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"443":                  "443/tcp",
		"53/UDP, 53":           "53/tcp, 53/udp",
		"80,81,82-90":          "80-90/tcp",
		"65535,1/udp":          "65535/tcp, 1/udp",
		"1-65535/sctp":         "*/sctp",
		"*/tcp,*/udp,*/sctp":   "all",
		"0":                    "port 0 is outside 1-65535",
		"80-70000":             "port 80-70000 is outside 1-65535",
		"99999999999999999999": "port 99999999999999999999 is outside 1-65535",
		"90-80":                "the range 90-80 is reversed; write 80-90",
		"80/icmp":              `"80/icmp" has no known protocol; end it with /tcp, /udp or /sctp`,
		"+80":                  `"+80" is not a port; write it as 443, 53/udp, 8090-8092/udp, */udp or all`,
		"80-":                  `"80-" is not a port; write it as 443, 53/udp, 8090-8092/udp, */udp or all`,
		"80,":                  `"" is not a port; write it as 443, 53/udp, 8090-8092/udp, */udp or all`,
	} {
		set, err := Parse(text)
		got := set.String()
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("Parse(%q) gives %q, want %q", text, got, want)
		}
	}
}

func TestJSON(t *testing.T) {
	set := Of("TCP", 80, 80).Union(Of("TCP", 90, 92)).Union(Of("SCTP", 0, 70000))
	if got, want := string(set.AppendJSON(nil)), `{"TCP": ["80", "90-92"], "SCTP": ["1-65535"]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"443", "53/udp,1-5", "*/sctp", "all", "9-1", "http"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		set, err := Parse(text)
		if err != nil {
			return
		}
		if again, err := Parse(set.String()); err != nil || !again.Equal(set) || !json.Valid(set.AppendJSON(nil)) {
			t.Errorf("%q is %s, which reads back as %s, %v", text, set, again, err)
		}
	})
}
