package apicheck

import (
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/paddock-cdk/paddock/internal/tftext"
)

const (
	labelRule     = "use at most 63 lower-case letters, digits and '-', with a letter or digit at each end"
	subdomainRule = "use at most 253 lower-case letters, digits, '-' and '.', with a letter or digit at each end"
	keyRule       = "use an optional domain and '/', then at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end"
	valueRule     = "use at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end"
)

// NameLimit gives the longest name that an object of a kind may have.
func NameLimit(kind string) int {
	switch kind {
	case "CronJob", "StatefulSet":
		// Their controllers add 11 characters, and the result must fit a label.
		return 52
	case "Namespace", "Service", "Deployment", "DaemonSet", "Job":
		// A workload's name is the value of its selector's label.
		return 63
	}
	return validation.DNS1123SubdomainMaxLength
}

// Name checks the name of an object of a kind.
func (p *Problems) Name(kind, name string) {
	switch {
	case tftext.HasToken(name):
		p.Addf("the name holds a token; a name must be literal, since Terraform addresses and policies are made from it")
	case len(name) > NameLimit(kind):
		p.Addf("name %q has %d characters; a %s may have %d", name, len(name), kind, NameLimit(kind))
	case kind == "Namespace" || kind == "StatefulSet":
		p.DNSLabel("name", name)
	case kind == "Service":
		p.text("name", name, labelRule+", starting with a letter", validation.IsDNS1035Label)
	case strings.Contains(kind, "Role"):
		p.text("name", name, "leave out '/' and '%'", content.IsPathSegmentName)
	default:
		p.Subdomain("name", name)
	}
}

// DNSLabel checks a name that may hold no dot.
func (p *Problems) DNSLabel(what, value string) {
	p.text(what, value, labelRule, validation.IsDNS1123Label)
}

// Subdomain checks a name that may hold dots.
func (p *Problems) Subdomain(what, value string) {
	p.text(what, value, subdomainRule, validation.IsDNS1123Subdomain)
}

// LabelKey checks the key of a label or a taint.
func (p *Problems) LabelKey(what, key string) {
	p.text(what, key, keyRule, content.IsLabelKey)
}

// Labels checks labels' keys and values.
func (p *Problems) Labels(labels map[string]string) {
	for _, key := range sortedKeys(labels) {
		p.LabelKey("label key", key)
		p.text("label value", labels[key], valueRule, content.IsLabelValue)
	}
}

// Annotations checks annotations' keys and their size.
func (p *Problems) Annotations(annotations map[string]string) {
	for _, key := range sortedKeys(annotations) {
		p.text("annotation key", key, keyRule, func(key string) []string { return content.IsLabelKey(strings.ToLower(key)) })
	}
	p.AnnotationsSize(annotations)
}

// AnnotationsSize checks that annotations fit an object.
func (p *Problems) AnnotationsSize(annotations map[string]string) {
	if apivalidation.ValidateAnnotationsSize(annotations) != nil {
		p.Addf("the annotations take more than %d KiB", apivalidation.TotalAnnotationSizeLimitB/1024)
	}
}

// Selector checks a label selector, which must also be literal.
func (p *Problems) Selector(selector *metav1.LabelSelector) {
	if selector == nil {
		return
	}
	literal := func(values ...string) {
		for _, value := range values {
			if tftext.HasToken(value) {
				p.Addf("a selector holds a token; labels that select pods must be literal")
			}
		}
	}
	p.Labels(selector.MatchLabels)
	for key, value := range selector.MatchLabels {
		literal(key, value)
	}
	for _, e := range selector.MatchExpressions {
		literal(e.Key)
		literal(e.Values...)
		p.LabelKey("label key", e.Key)
		for _, value := range e.Values {
			p.text("label value", value, valueRule, content.IsLabelValue)
		}
		p.operator(e.Key, string(e.Operator), len(e.Values))
	}
}

func (p *Problems) operator(key, operator string, values int) {
	p.Required("the operator on "+key, operator)
	OneOf(p, "operator", operator, "In", "NotIn", "Exists", "DoesNotExist")
	switch takesValues := strings.HasSuffix(operator, "In"); {
	case takesValues && values == 0:
		p.Addf("%s on %q has no values", operator, key)
	case !takesValues && values > 0 && operator != "":
		p.Addf("%s on %q takes no values", operator, key)
	}
}
