package document_test

import (
	"bytes"
	"encoding/json"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/paddock-cdk/paddock/internal/load/document"
)

// FuzzJSON holds the lazy reader to encoding/json.
func FuzzJSON(f *testing.F) {
	for _, seed := range []string{`{"a": [1, -2.5e3, true, null, {"\"}": "\u00e9\\"}], "b": {}}`, "[]\n{}", ` "x" `, `{"a": 1,}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		values, err := document.ParseJSON(text)
		for _, value := range values {
			value.Node()
		}
		// Value drops a ".0", and leaves bytes that are not UTF-8 alone.
		if !json.Valid(text) || !utf8.Valid(text) || bytes.Contains(text, []byte(".0")) || len(text) > document.MaxDepth {
			return
		}
		if err != nil || len(values) != 1 {
			t.Fatalf("got %d values and %v", len(values), err)
		}
		var want any
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		if err := decoder.Decode(&want); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, values[0].Value()); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

// FuzzText requires text to read the same in UTF-16 as in UTF-8.
func FuzzText(f *testing.F) {
	f.Add("kind: Pod\r\n# é 😀\n")
	f.Fuzz(func(t *testing.T, text string) {
		document.Text([]byte(text))
		if text = "#\n" + text; !utf8.ValidString(text) || bytes.ContainsRune([]byte(text), 0) {
			return
		}
		want, _ := document.Text([]byte(text))
		for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
			saved, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
			if got, ok := document.Text(saved); !ok || !bytes.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	})
}
