package kube

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/record"
	"github.com/paddock-cdk/paddock/internal/tftext"
)

// object is what all of Paddock's constructs share.
type object struct {
	place
	at   diag.Position
	name string
	// standIns maps the amounts that stand for tokens to those tokens.
	standIns map[string]string
	// tokens counts the strings with tokens that escape has seen.
	tokens int
}

// Name gives the Name prop, or what stands in when that is left out. A construct that has no such prop
// gives its id.
func (o *object) Name() string { return o.name }

func (o *object) base() *object { return o }

// enter adds self to the tree. It goes in under another id when its own is unusable, so that the
// caller still has a construct to work with and the app's other problems are found too.
func (o *object) enter(self, scope constructs.Construct, id string, create func(scope constructs.Construct, id *string)) {
	defer alone()()
	parent := locate(scope)
	o.place, o.at = parent.child(self, id), callSite()
	if o.project.finished {
		o.errorf("it was declared after synth began; declare every construct first, and none from an aspect")
	}
	if id == "" || tftext.HasToken(id) {
		o.errorf("the id is empty or holds a token; give a literal id")
	} else if err := attempt(func() { create(parent.self, parent.treeID(id)) }); err == nil {
		return
	} else if strings.Contains(err.Error(), "already a Construct") {
		o.errorf("the id %q is used twice in %s; give each construct its own", id, cmp.Or(parent.path, "the app"))
	} else {
		o.errorf("%s", firstLine(err))
	}
	create(parent.self, o.project.spareID())
}

// treeID keeps clear of "backend", a natural name for a workload, which CDKTF gives to each stack's backend.
func (p place) treeID(id string) *string {
	if id == "backend" && p.stack != nil && p.path == p.stack.path {
		id = "@backend"
	}
	return &id
}

// spareID is an id for a construct that has just been reported.
func (p *project) spareID() *string { return jsii.String("invalid-" + strconv.Itoa(len(p.problems))) }

// declare adds self to the tree as a plain construct, which must be within a stack.
func (o *object) declare(self, scope constructs.Construct, id string) (inStack bool) {
	o.enter(self, scope, id, func(scope constructs.Construct, id *string) { constructs.NewConstruct_Override(self, scope, id) })
	if o.stack != nil {
		return true
	}
	o.errorf("it is outside any stack; pass a NamespaceStack as the scope, not the app")
	o.stack = o.project.stackOf(cdktf.NewTerraformStack(self, o.project.spareID()), o.path)
	o.self, o.stack.providerKeys, o.stack.stray = o.stack.terraform, []string{defaultProviderKey}, true
	return false
}

// declareInNamespace is declare for a construct that must be within a namespace.
func (o *object) declareInNamespace(self, scope constructs.Construct, id string) {
	inStack := o.declare(self, scope, id)
	if o.namespace != nil {
		return
	}
	if inStack {
		o.errorf("it is outside any namespace; pass a NamespaceStack or a Namespace as the scope, or a construct within one")
	}
	o.namespace = strayNamespace(o.place)
}

// nameAs sets the Kubernetes name, from the prop or else from the path.
func (o *object) nameAs(kind, given string) {
	o.name = cmp.Or(given, shorten(o.below, apicheck.NameLimit(kind)))
	var found apicheck.Problems
	found.Name(kind, o.name)
	for _, problem := range found {
		if given == "" {
			problem += " (the name comes from the construct's path: " + pathAdvice(kind, o.name) + ", or set Name)"
		}
		o.errorf("%s", problem)
	}
}

// pathAdvice says how to mend a name that ids made. Other CDK libraries teach ids such as "WebToDB".
func pathAdvice(kind, name string) string {
	var found apicheck.Problems
	if found.Name(kind, hyphenate(name)); len(found) > 0 {
		return "change the id"
	}
	return fmt.Sprintf("write ids so that it reads %q", hyphenate(name))
}

// shorten cuts a name that is too long, and ends it with a hash of the whole.
func shorten(name string, limit int) string {
	if len(name) <= limit {
		return name
	}
	hash := hashOf(name)
	return strings.TrimRight(name[:limit-len(hash)], "-.") + hash
}

// hashOf is "-" and eight hexadecimal digits.
func hashOf(text string) string { return fmt.Sprintf("-%x", sha256.Sum256([]byte(text)))[:9] }

// metadata checks and copies the user's labels and annotations.
func (o *object) metadata(labels Labels, annotations map[string]string) metav1.ObjectMeta {
	o.check(func(p *apicheck.Problems) {
		p.Labels(labels)
		p.Annotations(annotations)
	})
	return metav1.ObjectMeta{Name: o.name, Labels: maps.Clone(labels), Annotations: maps.Clone(annotations)}
}

// namespacedMetadata is metadata for an object in the construct's namespace.
func (o *object) namespacedMetadata(labels Labels, annotations map[string]string) metav1.ObjectMeta {
	meta := o.metadata(labels, annotations)
	meta.Namespace = o.namespace.name
	return meta
}

// claim reserves a Kubernetes name within the cluster, and reports whether it was free.
func (o *object) claim(kind, namespace, name string) bool {
	if namespace != "" && o.namespace != nil && o.namespace.stray {
		return false // It has been reported, and has no namespace to collide in.
	}
	key := objectKey{o.cluster().Name, kind, namespace, name}
	other, taken := o.project.names[key]
	switch {
	case !taken:
		o.project.names[key] = o
	case other != o && kind != "Namespace" && o.isNamespace() && other.isNamespace():
		// The baseline of a namespace that is declared twice, which has been reported.
	case other == o || other.path != o.path:
		fix := "give one of them another id or Name"
		if kind == "Namespace" {
			fix = "set Existing on one of them, or give their clusters different names"
		}
		o.errorf("%s %q is also declared by %s (%s); %s", kind, name, other.path, other.at, fix)
	}
	return !taken
}

// isNamespace reports whether the construct is a namespace that writes a baseline.
func (o *object) isNamespace() bool {
	return o.namespace != nil && o == &o.namespace.object && !o.namespace.existing
}

// cluster gives the cluster of the nearest namespace, or else of the stack's own Provider.
func (o *object) cluster() *Cluster {
	if o.namespace != nil {
		return &o.namespace.location
	}
	return o.stack.clusterOf(nil)
}

func (o *object) errorf(format string, args ...any) {
	summary, fix, _ := strings.Cut(tftext.Redact(fmt.Sprintf(format, args...)), "; ")
	o.project.problems = append(o.project.problems, diag.Diagnostic{
		Position: o.at, Subject: tftext.Redact(o.path), Summary: summary, Fix: fix,
	})
}

// check reports what a function finds, and whether it found nothing.
func (o *object) check(find func(*apicheck.Problems)) bool {
	var found apicheck.Problems
	find(&found)
	for _, problem := range found {
		o.errorf("%s", problem)
	}
	return len(found) == 0
}

// refuseWithExisting reports props that cannot take effect on an object that someone else manages.
func (o *object) refuseWithExisting(set map[string]bool) {
	for _, prop := range sortedKeys(set) {
		if set[prop] {
			o.errorf("%s has no effect with Existing, which creates nothing; leave one of them out", prop)
		}
	}
}

func (o *object) source() record.Source { return record.Source{Path: o.path, At: o.at.String()} }
