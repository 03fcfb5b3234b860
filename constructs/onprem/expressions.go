package onprem

import (
	"fmt"
	"strings"
)

// Terraform has no type for addresses, and a validation cannot use a local that depends on its variable.
// So the functions here write out expressions that treat addresses as numbers, which Terraform keeps
// exactly at 128 bits. Each argument is an expression too.

const ipv4Form = `^((25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])([.]|$)){4}$`

func isIPv4(text string) string {
	return fmt.Sprintf(`(can(regex("%s", %s)) && !endswith(%[2]s, "."))`, ipv4Form, text)
}

// canonical gives an address in its one spelling.
func canonical(address string) string {
	return fmt.Sprintf(`cidrhost(format("%%s/%%d", %s, %s), 0)`, address, bitsOf(address))
}

func bitsOf(text string) string { return fmt.Sprintf(`(strcontains(%s, ":") ? 128 : 32)`, text) }

func isAddress(text string) string {
	return fmt.Sprintf(`(%s || try(strcontains(%s, ":"), false))`, isIPv4(text), canonical(text))
}

// isSpan is true for a CIDR with no host bits, and for two addresses of one family around a hyphen.
func isSpan(text string) string {
	cidr := fmt.Sprintf(`[for part in regex("^([^/]+)/(?:0|[1-9][0-9]*)$", trimspace(%s)) : %s && cidrhost(trimspace(%[1]s), 0) == %[3]s][0]`,
		text, isAddress("part"), canonical("part"))
	span := fmt.Sprintf(`alltrue([for end in regex("^\\s*([^\\s-]+)\\s*-\\s*([^\\s-]+)\\s*$", %s) : %s && %s == %s])`,
		text, isAddress("end"), bitsOf("end"), bitsOf(text))
	return fmt.Sprintf(`try(%s, %s, false)`, cidr, span)
}

func ipv4Number(address string) string {
	return fmt.Sprintf(`parseint(join("", formatlist("%%02x", split(".", %s))), 16)`, address)
}

// number adds the groups after any "::" to those before it, which are padded to the full 32 digits.
func number(address string) string {
	digits := func(half string) string { return `join("", formatlist("%04s", compact(split(":", ` + half + `))))` }
	ipv6 := fmt.Sprintf(`[for half in [split("::", format("%%s::", %s))] : parseint(substr(format("%%s%s", %s), 0, 32), 16) + parseint(format("0%%s", %s), 16)][0]`,
		canonical(address), strings.Repeat("0", 32), digits("half[0]"), digits("half[1]"))
	return fmt.Sprintf(`(strcontains(%s, ":") ? %s : %s)`, address, ipv6, ipv4Number(address))
}

// withSpans evaluates body with spans bound to every entry of every pool, in order, each as
// {pool, text, bits, first, last}. It fails if an entry is malformed.
func withSpans(body string) string {
	ends := `strcontains(text, "/") ? [cidrhost(trimspace(text), 0), cidrhost(trimspace(text), -1)] : [for end in split("-", text) : trimspace(end)]`
	spans := fmt.Sprintf(`flatten([for pool in var.%s : [for text in pool.addresses : [for ends in [[for end in (%s) : %s]] : `+
		`{pool = pool.name, text = text, bits = %s, first = ends[0], last = ends[1]}]]])`, addressPools, ends, number("end"), bitsOf("text"))
	return fmt.Sprintf(`[for spans in [%s] : %s][0]`, spans, body)
}

// holds is true if the span s holds an address, given as a number.
func holds(s, bits, address string) string {
	return fmt.Sprintf(`%[1]s.bits == %[2]s && %[1]s.first <= %[3]s && %[3]s <= %[1]s.last`, s, bits, address)
}

// poolCIDRsExpression maps each pool's name to the fewest CIDRs that cover each of its entries. Those are
// the aligned blocks that fit a span while the block twice their size does not, and of each size only the
// first and the last that fit can be such.
func poolCIDRsExpression() string {
	fits := func(start, size string) string {
		return fmt.Sprintf(`(s.first <= %s && %[1]s + %s - 1 <= s.last)`, start, size)
	}
	// The zero is a literal, which has more digits than pow's result, and lends them to every sum.
	blocks := fmt.Sprintf(`[for prefix in range(s.bits + 1) : [for size in [0 + pow(2, s.bits - prefix)] : `+
		`[for start in [ceil(s.first / size) * size, floor((s.last + 1) / size) * size - size] : `+
		`format("%%s/%%d", cidrhost(s.bits == 32 ? "0.0.0.0/0" : "::/0", start), prefix) if %s && !%s]]]`,
		fits("(0 + start)", "size"), fits("(0 + floor(start / size / 2) * size * 2)", "size * 2"))
	return withSpans(fmt.Sprintf(`{for pool in var.%s : pool.name => distinct(flatten([for s in spans : %s if s.pool == pool.name]))}`, addressPools, blocks))
}
