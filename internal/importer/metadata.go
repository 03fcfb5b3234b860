package importer

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/record"
	"github.com/paddock-cdk/paddock/internal/tftext"
)

const managedBy = "app.kubernetes.io/managed-by"

// ownerMarks start the keys by which a tool knows an object for its own.
var ownerMarks = []struct{ prefix, tool string }{
	{"meta.helm.sh/", "Helm"},
	{"argocd.argoproj.io/", "Argo CD"},
	{"kustomize.toolkit.fluxcd.io/", "Flux"},
	{"helm.toolkit.fluxcd.io/", "Flux"},
	{"applyset.kubernetes.io/", "kubectl apply --prune"},
}

func toolOf(key string) string {
	for _, mark := range ownerMarks {
		if strings.HasPrefix(key, mark.prefix) {
			return mark.tool
		}
	}
	return ""
}

// ownerOf names what else manages an object, or gives "".
func ownerOf(o metav1.Object) string {
	if owners := o.GetOwnerReferences(); len(owners) > 0 {
		return "the " + owners[0].Kind + " " + owners[0].Name
	}
	if o.GetLabels()[managedBy] == "Helm" {
		return "Helm"
	}
	for _, key := range slices.Concat(sortedKeys(o.GetAnnotations()), sortedKeys(o.GetLabels())) {
		if tool := toolOf(key); tool != "" {
			return tool
		}
	}
	return ""
}

// warnOfOwner speaks of policies alone: other objects that have an owner are left to it.
func (p *plan) warnOfOwner(o *load.Object) {
	if owner := ownerOf(o.Value); owner != "" && o.Kind == "NetworkPolicy" {
		p.warn(o, owner+" manages it, and would put it back", "turn it off there once the stack is applied")
	}
}

// annotationsOf leaves out kubectl's copy of the object, which the provider never touches.
func annotationsOf(o metav1.Object) map[string]string {
	return without(o.GetAnnotations(), func(key, _ string) bool { return key == corev1.LastAppliedConfigAnnotation })
}

// inheritable gives the labels or annotations that a policy hands down to the new ones that replace it.
// A tool that found its mark on those would prune them.
func inheritable(entries map[string]string) map[string]string {
	return without(entries, func(key, value string) bool {
		return toolOf(key) != "" || key == managedBy && value == "Helm" || strings.HasPrefix(key, "helm.sh/") ||
			key == corev1.LastAppliedConfigAnnotation || strings.HasPrefix(key, record.Prefix)
	})
}

func checkMetadata(found *apicheck.Problems, o metav1.Object) {
	annotations := annotationsOf(o)
	found.Labels(o.GetLabels())
	found.Annotations(annotations)
	for _, entries := range []map[string]string{o.GetLabels(), annotations} {
		for _, key := range sortedKeys(entries) {
			if tftext.HasToken(key) || tftext.HasToken(entries[key]) {
				found.Addf("%q holds text that CDKTF would take for one of its tokens; remove it from the input", key)
			}
		}
	}
}

func without(entries map[string]string, drop func(key, value string) bool) map[string]string {
	entries = maps.Clone(entries)
	maps.DeleteFunc(entries, drop)
	return entries
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
