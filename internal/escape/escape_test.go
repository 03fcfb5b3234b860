package escape

import "testing"

func TestTerminal(t *testing.T) {
	for text, want := range map[string]string{
		`café 東京 "a\b"`:   `café 東京 "a\b"`,
		"a\nb\tc":         `a\nb\tc`,
		"\x1b[2J\x7f":     `\x1b[2J\x7f`,
		"\u009b\u202eabc": `\u009b\u202eabc`,
		"\x9b":            `\ufffd`,
	} {
		if got := Terminal(text); got != want {
			t.Errorf("Terminal(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestMarkdownCell(t *testing.T) {
	for text, want := range map[string]string{
		"<b>*x*</b> @team": "`<b>*x*</b> @team`",
		"a|b\nc":           "`a\\|b\\nc`",
		"`a``":             "``` `a`` ```",
	} {
		if got := MarkdownCell(text); got != want {
			t.Errorf("MarkdownCell(%q) = %s, want %s", text, got, want)
		}
	}
}
