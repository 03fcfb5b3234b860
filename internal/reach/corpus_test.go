package reach_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go4.org/netipx"

	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/reach/addrset"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

func TestCorpusAgrees(t *testing.T) {
	corpus := os.Getenv("PADDOCK_CORPUS")
	if corpus == "" {
		t.Skip("PADDOCK_CORPUS is unset")
	}
	cases, err := filepath.Glob(filepath.Join(corpus, "connectivity", "*", "expected.txt"))
	if err != nil || len(cases) < 28 {
		t.Fatalf("found %d cases, want at least 28: %v", len(cases), err)
	}
	for _, expected := range cases {
		folder := filepath.Dir(expected)
		t.Run(filepath.Base(folder), func(t *testing.T) {
			model, err := load.Paths([]string{filepath.Join(folder, "input")}, load.Options{})
			if err != nil {
				t.Fatal(err)
			}
			got := connectionSet{}
			for c := range reach.New(model.Clusters[0]).Connections() {
				if c.Verdict != reach.Allowed {
					t.Errorf("%s, in an input with no unknown value", c)
				}
				// The corpus speaks of IPv4 only.
				if !c.From.Addresses.From().Is6() && !c.To.Addresses.From().Is6() {
					got.add(c.From.String(), c.To.String(), c.Ports)
				}
			}
			if diff := cmp.Diff(readExpected(t, expected), got); diff != "" {
				t.Errorf("connections (-want +got):\n%s", diff)
			}
		})
	}
}

// connectionSet holds connections so that it does not matter where ranges of addresses are cut.
type connectionSet map[string]addrset.Set

func (s connectionSet) add(from, to string, ports portset.Set) {
	var addresses addrset.Set
	for _, end := range []*string{&from, &to} {
		if r, err := netipx.ParseIPRange(strings.TrimSuffix(*end, "[External]")); err == nil {
			*end, addresses = "addresses", addrset.Of(r)
		}
	}
	key := from + " -> " + to + " " + ports.String()
	s[key] = s[key].Union(addresses)
}

var expectedLine = regexp.MustCompile(`^(\S+) => (\S+) : (.+)$`)

func readExpected(t *testing.T, path string) connectionSet {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	want := connectionSet{}
	for line := range strings.Lines(string(data)) {
		match := expectedLine.FindStringSubmatch(strings.TrimSpace(line))
		if match == nil {
			t.Fatalf("cannot read %q", line)
		}
		items, protocol := strings.Split(match[3], ","), ""
		for i, item := range items {
			if before, after, ok := strings.Cut(item, " "); ok {
				protocol, item = before, after
			}
			items[i] = item + "/" + protocol
		}
		if match[3] == "All Connections" {
			items = []string{"all"}
		}
		want.add(match[1], match[2], ports(t, strings.Join(items, ",")))
	}
	return want
}
