package tfconfig

import (
	"cmp"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/paddock-cdk/paddock/internal/load/document"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// doubt is what is known of dynamic blocks whose for_each is unknown.
type doubt struct {
	reason string
	// anyContent is false when each is an ip_block with a cidr and nothing else.
	anyContent bool
	// nonEmpty says that a precondition stops the plan unless there is at least one.
	nonEmpty bool
}

func (d doubt) join(other doubt) doubt {
	return doubt{cmp.Or(other.reason, d.reason), d.anyContent || other.anyContent, d.nonEmpty || other.nonEmpty}
}

// settle adds one block that stands for them all. But where there may be no block at all, the list is
// unknown as a whole: in a policy, no peers and no ports mean all of them.
func (d doubt) settle(known []any) any {
	missing := tfblock.Unknown{Reason: d.reason}
	switch {
	case len(known) == 0 && !d.nonEmpty:
		return missing
	case d.anyContent:
		return append(known, missing)
	}
	return append(known, UnknownAddresses(d.reason))
}

// UnknownAddresses is a peer that stands for any number of ip_blocks.
func UnknownAddresses(why string) map[string]any {
	return map[string]any{"ip_block": []any{map[string]any{"cidr": tfblock.Unknown{Reason: why}}}}
}

// dynamic calls add for each element of a dynamic block, or reports false.
func (s scope) dynamic(name string, declaration document.JSON, add func(scope, string, document.JSON)) (doubt, bool) {
	source, content := declaration.Get("for_each"), only(declaration.Get("content"))
	marked := s.evaluate(source)
	collection, marks := marked.Unmark()
	if !collection.IsKnown() || collection.Type().IsSetType() && !collection.IsWhollyKnown() {
		ipBlock := only(content.Get("ip_block"))
		return doubt{
			reason:     reasonOf(marked, ReasonApply),
			anyContent: len(content.Fields()) != 1 || len(ipBlock.Fields()) != 1 || !ipBlock.Get("cidr").Exists(),
			nonEmpty:   s.requiresElements(source.Text()),
		}, false
	}
	if collection.IsNull() || !collection.CanIterateElements() {
		s.fail(declaration, "the for_each of the dynamic block "+name+" must be a list, a set or a map", "")
		return doubt{}, true
	}
	iterator := cmp.Or(declaration.Get("iterator").Text(), name)
	for key, value := range collection.Elements() {
		add(s.with(iterator, map[string]cty.Value{"key": key, "value": value.WithMarks(marks)}), name, content)
	}
	return doubt{}, true
}

// requiresElements looks for the precondition length(collection) > 0.
func (s scope) requiresElements(collection string) bool {
	squeeze := func(text string) string { return strings.ReplaceAll(text, " ", "") }
	want := squeeze("${length(" + bare(collection) + ")>0}")
	for precondition := range bodies(only(s.body.Get("lifecycle")).Get("precondition")) {
		if squeeze(precondition.Get("condition").Text()) == want {
			return true
		}
	}
	return false
}
