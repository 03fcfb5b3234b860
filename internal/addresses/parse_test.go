package addresses_test

import (
	"testing"

	"github.com/paddock-cdk/paddock/internal/addresses"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"192.0.2.5":             "192.0.2.5-192.0.2.5",
		"192.0.2.5 - 192.0.2.9": "192.0.2.5-192.0.2.9",
		"192.0.2.0/24":          "192.0.2.0-192.0.2.255",
		"2001:DB8::/126":        "2001:db8::-2001:db8::3",
	} {
		if got, err := addresses.Parse(text); err != nil || got.String() != want {
			t.Errorf("%q: got %v, %v, want %s", text, got, err, want)
		}
	}
	for _, text := range []string{
		"", "-", "example.com", "192.0.2.5-", "192.0.2.5-9", "192.0.2.05", "192.0.2.9-192.0.2.5", "192.0.2.5-::1",
		"192.0.2.5/24", "192.0.2.0/33", "fe80::1%eth0", "::ffff:192.0.2.5", "${TfToken[TOKEN.1]}/24",
	} {
		if got, err := addresses.Parse(text); err == nil || err.Error() == "" {
			t.Errorf("%q: got %v, %v, want an error with a message", text, got, err)
		}
	}
}
