package tfconfig

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/paddock-cdk/paddock/internal/load/document"
)

// The limits on one module. docs/inputs.md states them.
const (
	// MaxInstances is how many instances one count or for_each may make.
	MaxInstances = 10_000
	// MaxValues is how many values expressions and loops may make. 64 bytes of text count as one.
	MaxValues = 1_000_000
	// MaxReads is how many values functions and operators may read through, counted likewise.
	MaxReads = 1_000_000
	// MaxChain is how many references may lead from one to the next.
	MaxChain = 1000
	// maxOperators bounds the recursion of HCL's parser, which has no limit of its own.
	maxOperators = 10_000
)

var (
	errBudget = errors.New("too many values")
	wideVerb  = regexp.MustCompile(`%[-+#0 ]*[0-9]*\.?[0-9]{6}`)
)

// budget keeps a module from taking unbounded time or memory.
type budget struct {
	values, reads, depth int
	exceeded             bool
}

func (u *budget) exceed(at *block, format string, limit int) {
	if !u.exceeded {
		u.exceeded = true
		at.fail(at.body, fmt.Sprintf(format, limit), "give Paddock the plan instead")
	}
}

// spend reports whether there is room for n more values.
func (u *budget) spend(at *block, n int) bool {
	if u.values += n; u.values > MaxValues {
		u.exceed(at, "expressions make more than %d values", MaxValues)
	}
	return !u.exceeded
}

// scan reports whether there is time to read n more values.
func (u *budget) scan(at *block, n int) bool {
	if u.reads += n; u.reads > MaxReads {
		u.exceed(at, "expressions read more than %d values", MaxReads)
	}
	return !u.exceeded
}

// charge spends for a value and all within it.
func (u *budget) charge(at *block, value cty.Value) bool { return weigh(at, value, u.spend) }

// setCost is what an element of a set weighs in reads: cty sorts a set each time that it walks one.
const setCost = 4

// read scans some values and all within them.
func (u *budget) read(at *block, values ...cty.Value) bool {
	for _, value := range values {
		if value.Type().IsSetType() {
			u.scan(at, setCost*elements(value))
		}
		if u.exceeded || !weigh(at, value, u.scan) {
			return false
		}
	}
	return true
}

// weigh pays for a value and all within it, until a payment is refused.
func weigh(at *block, value cty.Value, pay func(*block, int) bool) bool {
	switch value, _ = value.Unmark(); {
	case !value.IsKnown() || value.IsNull():
	case value.Type() == cty.String:
		return pay(at, 1+len(value.AsString())/64)
	case value.CanIterateElements():
		for _, element := range value.Elements() {
			if !weigh(at, element, pay) {
				return false
			}
		}
	}
	return pay(at, 1)
}

// elements gives the length of a collection, and 0 for anything else.
func elements(value cty.Value) int {
	if value, _ = value.Unmark(); value.IsKnown() && !value.IsNull() && value.CanIterateElements() {
		return value.LengthInt()
	}
	return 0
}

// comparisons gives what a call costs beyond reading its arguments. distinct compares every pair of
// elements, and finding one type for a tuple or an object compares every pair of types, far faster.
func comparisons(name string, args []cty.Value) int {
	if len(args) == 0 {
		return 0
	}
	n := min(elements(args[0]), 20_000)
	switch mixed := args[0].Type().IsTupleType() || args[0].Type().IsObjectType(); {
	case name == "distinct":
		return n * n / 8
	case mixed && (name == branch || name == "tolist" || name == "tomap" || name == "toset"):
		return n * n / 256
	}
	return 0
}

// nestsTooDeep reports whether a template could overflow the parser's stack.
func nestsTooDeep(template string) bool {
	if len(template) <= document.MaxDepth {
		return false
	}
	tokens, _ := hclsyntax.LexTemplate([]byte(template), "", hcl.InitialPos)
	depth, operators := 0, 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOParen, hclsyntax.TokenOBrack, hclsyntax.TokenOBrace, hclsyntax.TokenTemplateInterp:
			depth++
		case hclsyntax.TokenCParen, hclsyntax.TokenCBrack, hclsyntax.TokenCBrace:
			depth = max(0, depth-1)
		case hclsyntax.TokenTemplateSeqEnd:
			depth = max(0, depth-1)
		case hclsyntax.TokenTemplateControl:
			depth++
			operators++
		case hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenQuestion, hclsyntax.TokenStar:
			operators++
		}
		if depth > document.MaxDepth || operators > maxOperators {
			return true
		}
	}
	return false
}

// hugeNumber reports whether a number would take too long to write out.
func hugeNumber(value cty.Value) bool {
	if !value.IsKnown() || value.IsNull() || value.Type() != cty.Number {
		return false
	}
	value, _ = value.Unmark()
	exponent := value.AsBigFloat().MantExp(nil)
	return value.AsBigFloat().IsInf() || exponent > 1024 || exponent < -1024
}

// growth estimates how many values a call makes, for the functions whose result can dwarf their arguments.
func growth(name string, args []cty.Value) int {
	size := func(value cty.Value) float64 {
		switch value, _ = value.Unmark(); {
		case !value.IsKnown() || value.IsNull():
		case value.Type() == cty.String:
			return float64(len(value.AsString()))
		case value.Type() == cty.Number:
			number, _ := value.AsBigFloat().Float64()
			return max(number, 1)
		case value.CanIterateElements():
			return float64(value.LengthInt())
		}
		return 1
	}
	estimate := 1.0
	switch {
	case len(args) < 2:
	case name == "setproduct":
		for _, arg := range args {
			estimate *= size(arg)
		}
	case name == "replace", name == "join", name == "indent":
		estimate = size(args[0]) * size(args[len(args)-1]) / 64
	case strings.HasPrefix(name, "format"):
		if pattern, _ := args[0].Unmark(); pattern.IsKnown() && !pattern.IsNull() && pattern.Type() == cty.String && wideVerb.MatchString(pattern.AsString()) {
			estimate = MaxValues + 1
		}
	}
	return int(min(estimate, MaxValues+1))
}
