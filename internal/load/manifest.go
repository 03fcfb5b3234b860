package load

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"
	networkingv1beta1 "k8s.io/api/networking/v1beta1"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load/document"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// unread holds the top-level fields that are never decoded, so that no Secret's data is ever kept.
var unread = []string{"status", "data", "stringData", "binaryData"}

var kindName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9-]*$`)

// manifest reads one object, from a file or, with a resource, from a kubernetes_manifest.
func (u *unit) manifest(node *yaml.Node, apiVersion, name string, where diag.Position, resource *Resource) *Object {
	k := findKind(apiVersion, name)
	if k == nil {
		u.otherKind(node, groupOf(apiVersion), name, where)
		return nil
	}
	value := k.new()
	if k.Kind == "Ingress" && strings.HasSuffix(apiVersion, "/v1beta1") {
		value = &networkingv1beta1.Ingress{}
	}
	result := u.loader.decoder.Decode(node, value)
	if pod, ok := value.(*corev1.Pod); ok {
		// Of all statuses, only this much matters: whether a pod still runs, and where.
		status := document.Child(node, "status")
		pod.Status = corev1.PodStatus{
			Phase: corev1.PodPhase(document.Scalar(status, "phase")), PodIP: document.Scalar(status, "podIP"), HostIP: document.Scalar(status, "hostIP"),
		}
	}
	for i, gap := range result.Gaps {
		result.Gaps[i].Attribute = "manifest." + gap.Field
	}
	o := u.add(value, result.Gaps, where, resource)
	in := func(line int) diag.Position { return at(where.File, line) }
	if result.Templates != nil && resource == nil {
		u.problems = append(u.problems, templateProblem(in(result.Templates[0].Line)))
		return o
	}
	for _, err := range result.Errors {
		u.fail(in(err.Line), o.String(), err.Summary, err.Fix)
	}
	u.strays(o, result.Strays)
	if value.GetName() == "" && value.GetGenerateName() == "" && result.Errors == nil && result.Strays == nil && o.Gaps == nil {
		u.fail(where, "", "the "+k.Kind+" has no name", "set metadata.name")
	}
	if k.Kind == "NetworkPolicy" {
		for _, repeat := range result.Repeats {
			u.fail(in(repeat.Line), o.String(), repeat.Field+" is given twice", `remove one, or start a new item with "- "`)
		}
		for _, port := range result.QuotedPorts {
			u.warn(in(port.Line), o.String(), port.Field+" is a number in quotes, which the API server refuses", "remove the quotes")
		}
	}
	return o
}

// strays objects to unknown fields in a policy, where one that is ignored can open everything. Other
// kinds gain fields with every release, so there only a near miss is worth a warning.
func (u *unit) strays(o *Object, strays []document.Stray) {
	for _, stray := range strays {
		where, summary := at(o.Position.File, stray.Line), "unknown field "+stray.Field
		suggestion := diag.DidYouMean(stray.Key, stray.Known)
		switch _, _, hasPods := podTemplate(o.Value); {
		case o.Kind == "NetworkPolicy":
			u.fail(where, o.String(), summary, cmp.Or(suggestion, "check its indentation; the fields here are "+strings.Join(stray.Known, ", ")))
		case suggestion != "" && (hasPods || o.Kind == "Namespace" || o.Kind == "Service"):
			u.warn(where, o.String(), summary+" is ignored", suggestion)
		}
	}
}

// otherKind counts a kind that is not interpreted, and speaks up if that may change the answer.
func (u *unit) otherKind(node *yaml.Node, group, name string, where diag.Position) {
	qualified := strings.TrimSuffix(name+"."+group, ".")
	u.uninterpreted[Uninterpreted{Name: qualified}]++
	var siblings []string
	for _, k := range kinds {
		// Short names are too near one another: Node, Pod, Role.
		if k.Group == group && (len(k.Kind) > len("Service") || strings.EqualFold(k.Kind, name)) {
			siblings = append(siblings, k.Kind)
		}
	}
	if suggestion := diag.DidYouMean(name, siblings); suggestion != "" || !kindName.MatchString(name) {
		u.fail(where, "", fmt.Sprintf("there is no kind %q", name), cmp.Or(suggestion, "a kind is one word of ASCII letters and digits"))
		return
	}
	subject := strings.Trim(document.Scalar(node, "metadata", "namespace")+"/"+document.Scalar(node, "metadata", "name"), "/")
	switch subject = strings.TrimSpace(qualified + " " + subject); {
	case isOtherPolicy(group, name):
		u.warn(where, subject, "this kind of policy is not evaluated, so the cluster may allow or deny more than Paddock says", "")
	case hasPodTemplate(node):
		u.warn(where, subject, "this kind of workload is not read", "to see its pods, add them to the input: kubectl get pods -o yaml")
	}
}

// hasPodTemplate knows a workload of another kind, such as Argo's Rollout, by its shape.
func hasPodTemplate(node *yaml.Node) bool {
	for _, key := range []string{"spec", "template", "spec", "containers"} {
		if node = document.Child(node, key); node == nil {
			return false
		}
	}
	return true
}

// terraformManifest reads the value of a kubernetes_manifest.
func (u *unit) terraformManifest(manifest any, where diag.Position, resource *Resource) *Object {
	fields, _ := manifest.(map[string]any)
	node := document.FromValue(manifest, where.Line)
	apiVersion, kind := document.Scalar(node, "apiVersion"), document.Scalar(node, "kind")
	for _, value := range []any{manifest, fields["kind"], fields["apiVersion"]} {
		if unknown, ok := value.(tfblock.Unknown); ok && (kind == "" || kinds[kind] != nil) {
			u.opaque = append(u.opaque, Opaque{
				Namespace: document.Scalar(node, "metadata", "namespace"), Reason: unknown.Reason, Position: where, Input: u.input, Resource: resource,
			})
			return nil
		}
	}
	if kind == "" {
		u.fail(where, resource.Address, "the manifest has no kind", "set manifest.kind")
		return nil
	}
	return u.manifest(node, apiVersion, kind, where, resource)
}
