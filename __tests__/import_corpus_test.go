package e2e

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paddock-cdk/paddock/internal/importer/equivalence"
	"github.com/paddock-cdk/paddock/internal/importer/randompolicy"
)

// expectImportsAlike imports each source both ways, and holds what the real constructs synthesize
// against it: by paddock diff, and for any pod. It gives the code of the form with rules.
func expectImportsAlike(t *testing.T, sources []string) (withRules []string) {
	t.Helper()
	var files []string
	for _, source := range sources {
		withRules = append(withRules, importCode(t, source))
		files = append(files, withRules[len(withRules)-1], importCode(t, source, "--keep"))
	}
	for i, outdir := range synthImported(t, files) {
		source, form := sources[i/2], []string{"rules", "--keep"}[i%2]
		if diff := paddock(t, "diff", source, outdir); diff.ExitCode != 0 {
			t.Errorf("%s, with %s: paddock diff gives status %d:\n%s%s", source, form, diff.ExitCode, diff.Stdout, diff.Stderr)
		}
		if difference, err := equivalence.Compare(importedPolicies(t, source), importedPolicies(t, outdir)); difference != nil || err != nil {
			t.Errorf("%s, with %s: the synthesized stack %v (%v):\n%s", source, form, difference, err, files[i])
		}
	}
	return withRules
}

func TestImportOfTheCorpus(t *testing.T) {
	t.Parallel()
	corpus := importCorpus(t)
	var sources []string
	for _, pattern := range []string{"online-boutique", "projects/*.yaml", "recipes/*.yaml", "connectivity/*/input"} {
		found, err := filepath.Glob(filepath.Join(corpus, pattern))
		if err != nil || len(found) == 0 {
			t.Fatalf("the corpus has no %s (%v)", pattern, err)
		}
		sources = append(sources, found...)
	}
	var policies, raw, rules int
	for i, code := range expectImportsAlike(t, sources) {
		name, _ := filepath.Rel(corpus, sources[i])
		all, kept := len(importedPolicies(t, sources[i])), strings.Count(code, "kube.NewNetworkPolicy(")
		made := strings.Count(code, "kube.NewPolicyRule(")
		t.Logf("%s: %d of %d policies became %d rules", name, all-kept, all, made)
		if name == "online-boutique" && (kept > 0 || made == 0) {
			t.Errorf("Online Boutique has %d raw policies and %d rules", kept, made)
		}
		policies, raw, rules = policies+all, raw+kept, rules+made
	}
	t.Logf("%d sets: %d of %d policies (%.0f%%) became %d rules", len(sources), policies-raw, policies, 100*float64(policies-raw)/float64(policies), rules)
}

// awkwardImport has what a generator of Go and of names could trip over.
const awkwardImport = `
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Namespace, metadata: {name: kube, annotations: {note: "${x} %{y} \" \n */ \u202e"}, labels: {pod-security.kubernetes.io/enforce: baseline}}}
- {apiVersion: v1, kind: Pod, metadata: {name: func, namespace: kube, labels: {app: func}}, spec: {containers: [{name: a, ports: [{name: http, containerPort: 80}]}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: 1st.pod, namespace: kube, labels: {app: "1"}}}
- {apiVersion: v1, kind: Pod, metadata: {name: new, namespace: kube, labels: {app: new}}}
- {apiVersion: v1, kind: Pod, metadata: {name: backend, namespace: kube, labels: {app: backend}}}
- {apiVersion: v1, kind: Pod, metadata: {name: idle, namespace: 7up, labels: {app: idle}}}
- {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: idle, namespace: 7up}, spec: {template: {metadata: {labels: {app: idle, on: nodes}}}}}
- {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: kube}, spec: {controller: example.com/edge, parameters: {kind: Config, name: main}}}
- apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: {name: func, namespace: kube, labels: {team: a}, annotations: {note: "${x} \" \n"}}
  spec:
    podSelector: {matchLabels: {app: func}}
    ingress:
    - from: [{podSelector: {matchLabels: {app: "1"}}}, {podSelector: {matchLabels: {app: new}}}, {podSelector: {matchLabels: {app: ""}}}]
      ports: [{port: http}]
    - from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: Not_A_Name}}}, {ipBlock: {cidr: "::/0"}}]
- {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: new-to-func-ingress, namespace: kube}, spec: {podSelector: {matchLabels: {app: new}}}}
`

func TestImportOfRandomAndAwkwardPolicies(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	sources := []string{filepath.Join(dir, "awkward.yaml")}
	writeFile(t, sources[0], []byte(awkwardImport))
	r := rand.New(rand.NewPCG(13, 21))
	for i := range 25 {
		sources = append(sources, filepath.Join(dir, fmt.Sprintf("random%d.json", i)))
		writeFile(t, sources[i+1], encodeJSON(t, map[string]any{"apiVersion": "v1", "kind": "List", "items": randompolicy.Set(r, 8)}))
	}
	all := strings.Join(expectImportsAlike(t, sources), "")
	for _, feature := range []string{"kube.SideIngress", "kube.SideEgress", "kube.NewNetworkPolicy(", "other-pods"} {
		if !strings.Contains(all, feature) {
			t.Errorf("no case has %s", feature)
		}
	}
}
