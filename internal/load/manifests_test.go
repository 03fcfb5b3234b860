package load_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/load"
)

const (
	cleanSpec = "{podSelector:{matchLabels:{app:web}},ingress:[{ports:[{port:80},{port:http}],from:[{podSelector:{matchLabels:{app:web}}}]}]}"
	cleanYAML = `# Café
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: p, namespace: shop}
spec:
  podSelector: {matchLabels: {app: web}}
  ingress:
    - from: [{podSelector: {matchLabels: {app: web}}}]
      ports: [{port: 80}, {port: http}]
`
	cleanFields = `"metadata": {"name": "p", "namespace": "shop", "annotations": {"a": "\ud83d\ude00\/"}},
	"spec": {"podSelector": {"matchLabels": {"app": "web"}}, "egress": null,
		"ingress": [{"from": [{"podSelector": {"matchLabels": {"app": "web"}}}], "ports": [{"port": 80.0}, {"port": "http"}]}]}`
	cleanJSON = `{"apiVersion": "networking.k8s.io/v1", "kind": "NetworkPolicy", ` + cleanFields + `}`
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	plainJSON := strings.Replace(cleanJSON, `\ud83d\ude00\/`, "", 1)
	forms := map[string]string{
		"clean":           cleanYAML,
		"empty documents": "---\n---\n# Source: chart/templates/none.yaml\n---\n" + cleanYAML + "---\nnull\n...\n",
		"directive":       "%YAML 1.2\n---\n" + cleanYAML,
		"other kinds":     "apiVersion: cert-manager.io/v1\nkind: Certificate\nmetadata: {name: c}\nspec: [odd]\n---\n" + cleanYAML,
		"joined with cat": "\ufeff# One\n\ufeff---\n" + cleanYAML + "\x1a",
		"anchors": policyYAML(`  podSelector: &web {matchLabels: {<<: [{app: web}, {app: other}]}}
  ingress:
    - <<: {from: [{podSelector: *web}], ports: []}
      ports: [{port: 0x50}, {port: http}]`),
		"list":           "apiVersion: v1\nkind: List\nitems:\n- " + plainJSON,
		"JSON":           cleanJSON,
		"JSON array":     "[" + cleanJSON + "]",
		"JSON lines":     cleanJSON + "\n" + cleanJSON,
		"JSON documents": plainJSON + "\n---\n" + plainJSON,
		"typed list":     `{"apiVersion": "networking.k8s.io/v1", "kind": "NetworkPolicyList", "items": [{` + cleanFields + `}]}`,
	}
	savings := map[string]encoding.Encoding{
		"UTF-8": encoding.Nop, "BOM": unicode.UTF8BOM, "Windows-1252": charmap.Windows1252,
		"UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		"bare UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "UTF-32LE": utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
	}
	for form, text := range forms {
		for saving, as := range savings {
			if form == "joined with cat" && saving != "UTF-8" {
				continue
			}
			for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
				t.Run(fmt.Sprintf("%s %s %q", form, saving, lineEnd), func(t *testing.T) {
					saved, err := as.NewEncoder().String(strings.ReplaceAll(text, "\n", lineEnd))
					if err != nil {
						t.Fatal(err)
					}
					model := mustLoad(t, saved)
					expect(t, "objects", contents(model), []string{"NetworkPolicy shop/p"})
					expect(t, "spec", policySpec(model.Clusters[0].Objects[0]), cleanSpec)
					expect(t, "warnings", model.Warnings.Error(), "")
				})
			}
		}
	}
}

func TestMessages(t *testing.T) {
	const (
		helm = "this is a template that has not been rendered; pipe the output of helm template into paddock, with - as the input"
		plan = "give Paddock the plan: terraform plan -out=plan && terraform show -json plan > plan.json"
	)
	for name, c := range map[string]struct{ input, want string }{
		"misspelt field": {policyYAML("  podSelector: {}\n  ingress:\n    - form: []"), `a:7: NetworkPolicy shop/p: unknown field spec.ingress[0].form; did you mean "from"?`},
		"misspelt field in JSON": {strings.Replace(cleanJSON, `"ports"`, `"port"`, 1),
			`a:3: NetworkPolicy shop/p: unknown field spec.ingress[0].port; did you mean "ports"?`},
		"misplaced field": {policyYAML("  matchLabels: {}"),
			"a:5: NetworkPolicy shop/p: unknown field spec.matchLabels; check its indentation; the fields here are egress, ingress, podSelector, policyTypes"},
		"missing dash":   {policyYAML("  ingress:\n    from: []"), `a:6: NetworkPolicy shop/p: spec.ingress must be a list; start each item with "- "`},
		"repeated field": {policyYAML("  ingress:\n  - from: []\n    from: []"), `a:7: NetworkPolicy shop/p: spec.ingress[0].from is given twice; remove one, or start a new item with "- "`},
		"huge port":      {policyYAML("  ingress: [{ports: [{port: 4294967376}]}]"), "a:5: NetworkPolicy shop/p: spec.ingress[0].ports[0].port must be a name or a whole number of at most 32 bits"},
		"no separator":   {namespaceYAML("a") + namespaceYAML("b"), `a:5: the document has a second kind; put a line "---" between objects`},
		"misspelt kind":  {"apiVersion: networking.k8s.io/v1\nkind: NetworkPolicies\nmetadata: {}", `a:1: there is no kind "NetworkPolicies"; did you mean "NetworkPolicy"?`},
		"full-width":     {"apiVersion: v1\nkind: Ｐｏｄ\nmetadata: {}", `a:1: there is no kind "Ｐｏｄ"; a kind is one word of ASCII letters and digits`},
		"no kind":        {"apiVersion: v1\nKind: Pod\nmetadata: {name: a}", `a:1: the object has no kind; add "kind:" beside "metadata:"`},
		"no name":        {"apiVersion: v1\nkind: Pod", "a:1: the Pod has no name; set metadata.name"},
		"Helm action":    {"{{- if .Values.enabled }}\n" + cleanYAML + "{{- end }}", "a:1: " + helm},
		"Helm value":     {policyYAML("  podSelector:\n    matchLabels:\n      app: {{ .Values.app }}"), "a:7: " + helm},
		"Helm in quotes": {policyYAML("  podSelector: {matchLabels: {app: \"{{ .Values.app }}\"}}"), "a:5: " + helm},
		"Helm in a name": {"apiVersion: v1\nkind: Pod\nmetadata:\n  name: web-{{ .Release.Name }}", "a:4: " + helm},
		"not Helm": {"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata:\n  rules: |\n    a:\n      b: {{ $labels.pod }}\n---\n" + policyYAML("  ingres: []"),
			`a:13: NetworkPolicy shop/p: unknown field spec.ingres; did you mean "ingress"?`},
		"Helm count": {"apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: d}\nspec:\n  replicas: {{ .Values.n }}", "a:5: " + helm},
		"a rendered chart's own templates": {"kind: Alert\napiVersion: a.b/v1\ntext: Pod {{ .Labels.pod }} is down\n---\n" + policyYAML("  ingres: []"),
			`a:9: NetworkPolicy shop/p: unknown field spec.ingres; did you mean "ingress"?`},
		"HCL":            {"# Ours\nresource \"kubernetes_namespace\" \"n\" {\n}", "a:2: Terraform's native syntax is not read; " + plan},
		"saved plan":     {"PK\x03\x04", "a: this is a zip archive, such as a saved plan; convert a plan with terraform show -json a > plan.json"},
		"plan as text":   {"\nTerraform will perform the following actions:\n", "a:2: this is a plan as people read it; " + plan},
		"plan log":       {`{"@level":"info"}` + "\n" + `{"@level":"info"}`, "a:1: this is Terraform's log in JSON, which does not hold the resources; " + plan},
		"failed plan":    {`{"planned_values": {}, "errored": true}`, "a:1: the plan failed, so it is incomplete; mend what terraform plan reports, and plan again"},
		"later format":   {`{"format_version": "2.0", "values": {}}`, "a:1: the format_version is later than the 1.x that Paddock reads; upgrade paddock"},
		"old state":      {`{"version": 3, "lineage": "x"}`, "a:1: Paddock reads only version 4 of the state file; give it the output of terraform show -json"},
		"kustomization":  {"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization", "a:1: a kustomization cannot be read until it is built; pipe the output of kubectl kustomize into paddock, with - as the input"},
		"table":          {"NAME  POD-SELECTOR\nweb   app=web", "a:1: this is not Kubernetes manifests, Terraform JSON, a plan or a state; a manifest has apiVersion and kind; for kubectl get, add -o yaml"},
		"empty":          {"# nothing\n", "a: the input is empty; check the command that wrote it"},
		"binary":         {"\x7fELF\x02\x00\x01", "a: this is not a text file; give Paddock YAML or JSON"},
		"tab":            {policyYAML("\tingress: []"), "a:5: invalid YAML: found character that cannot start any token; indent with spaces, not tabs"},
		"fence":          {"```yaml\n" + cleanYAML, "a:1: invalid YAML: found character that cannot start any token; remove the Markdown fences"},
		"no-break space": {"apiVersion:\u00a0v1\nkind: Pod", "a:1: invalid YAML: mapping values are not allowed in this context; replace the no-break space with a plain one"},
		"star":           {"kind: Secret\nstringData:\n  password: *hunter2", "a:3: invalid YAML: an alias has no anchor; define the anchor first, or quote a value that starts with *"},
		"JSON comment":   {"// Ours\n" + cleanJSON, "a:1: invalid JSON: invalid character '/' looking for beginning of value; JSON allows no comments, no trailing commas and only double quotes"},
		"trailing comma": {"{\"resource\": {},\n}", "a:2: invalid JSON: invalid character '}' looking for beginning of object key string; JSON allows no comments, no trailing commas and only double quotes"},
		"cut short":      {"{\"resource\":\n{", "a:2: invalid JSON: the file ends too soon; write it again"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := load.Bytes(files(c.input), load.Options{})
			expect(t, "error", fmt.Sprint(err), c.want)
		})
	}
}

func TestWhatIsNotEvaluatedGetsAWarning(t *testing.T) {
	model := mustLoad(t, `{apiVersion: cilium.io/v2, kind: CiliumNetworkPolicy, metadata: {name: c, namespace: shop}}
---
{apiVersion: projectcalico.org/v3, kind: NetworkPolicy, metadata: {name: c}, spec: {selector: all()}}
---
{apiVersion: policy.networking.k8s.io/v1alpha1, kind: AdminNetworkPolicy, metadata: {name: c}}
---
{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: c}}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: c}}
---
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent}, spec: {template: {metadata: {lables: {}}, spec: {hostNetwork: yes, fromTheFuture: 1}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: agent-x, ownerReferences: [{kind: DaemonSet, name: agent, controller: true}]}, spec: {hostNetwork: true}}
---
{apiVersion: v1, kind: Pod, metadata: {name: etcd}, spec: {hostNetwork: true}}
---
`+policyYAML(`  ingress: [{ports: [{port: "80"}]}]`))
	const unevaluated = ": this kind of policy is not evaluated, so the cluster may allow or deny more than Paddock says"
	expect(t, "warnings", strings.Split(model.Warnings.Error(), "\n"), []string{
		"a:1: CiliumNetworkPolicy.cilium.io shop/c" + unevaluated,
		"a:3: NetworkPolicy.projectcalico.org c" + unevaluated,
		"a:5: AdminNetworkPolicy.policy.networking.k8s.io c" + unevaluated,
		"a:11: DaemonSet default/agent: it uses the host network, where most plugins ignore policies and others see a node's address; Paddock treats it as any other pod, and likewise Pod default/etcd",
		`a:11: DaemonSet default/agent: unknown field spec.template.metadata.lables is ignored; did you mean "labels"?`,
		"a:21: NetworkPolicy shop/p: spec.ingress[0].ports[0].port is a number in quotes, which the API server refuses; remove the quotes",
	})
	expect(t, "uninterpreted", fmt.Sprint(model.Uninterpreted), "[{AdminNetworkPolicy.policy.networking.k8s.io false 1} "+
		"{CiliumNetworkPolicy.cilium.io false 1} {NetworkPolicy.projectcalico.org false 1} {PersistentVolume false 1} {Service.serving.knative.dev false 1}]")
}

func TestLimits(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	tower := "a0: &a0 []\n"
	for i := 1; i < 300; i++ {
		tower += fmt.Sprintf("a%d: &a%d [*a%d]\n", i, i, i-1)
	}
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for name, c := range map[string]struct{ input, want string }{
		"alias bomb":     {bomb, "a:6: aliases expand to more than 1000000 values"},
		"alias cycle":    {"a: &a {<<: *a}", "a:1: an alias lies within its own anchor"},
		"alias tower":    {tower, "a:200: values nest more than 200 deep"},
		"deep YAML":      {"a: " + nested(201), "a:1: values nest more than 200 deep"},
		"very deep YAML": {"a: " + nested(20_000), "a:1: values nest more than 200 deep"},
		"deep JSON":      {`{"a": ` + nested(201) + "}", "a:1: values nest more than 200 deep"},
		"very deep JSON": {`{"a": ` + nested(20_000) + "}", "a:1: values nest more than 200 deep"},
		"exponent": {"{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {cpu: 1e-999999999}}}",
			"a:1: ResourceQuota default/q: spec.hard[cpu] must be a quantity"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := load.Bytes(files(c.input), load.Options{})
			summary, _, _ := strings.Cut(fmt.Sprint(err), ";")
			expect(t, "error", summary, c.want)
		})
	}
	mustLoad(t, namespaceYAML("a")+"extra: "+nested(190))
}

func TestManyProblemsAreCutShort(t *testing.T) {
	_, err := load.Text(string(bytes.ReplaceAll(manyPolicies(80), []byte("from:"), []byte("form:"))))
	lines := strings.Split(err.Error(), "\n")
	expect(t, "the end", lines[50:], []string{"and 30 more problems"})
}

func TestNamespaceOptionPlacesOnlyManifests(t *testing.T) {
	model, err := load.Bytes(files(
		"{apiVersion: v1, kind: Pod, metadata: {name: a}}\n---\n{apiVersion: v1, kind: Pod, metadata: {name: b, namespace: own}}\n---\n"+namespaceYAML("c"),
		`{"resource": {"kubernetes_pod": {"d": {"metadata": {"name": "d"}}}}}`), load.Options{Namespace: "chosen"})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "objects", contents(model), []string{"Pod chosen/a", "Pod own/b", "Namespace c", "Pod default/d"})
	expect(t, "omitted", find(t, model, "Pod chosen/a").NamespaceOmitted, true)
	expect(t, "omitted", find(t, model, "Pod own/b").NamespaceOmitted, false)
	expect(t, "position", find(t, model, "Namespace c").Position.String(), "a:5")
}

func TestOldVersionsTakeTheCurrentTypes(t *testing.T) {
	model := mustLoad(t, `
{apiVersion: extensions/v1beta1, kind: Deployment, metadata: {name: d}, spec: {replicas: 2}}
---
{apiVersion: extensions/v1beta1, kind: Ingress, metadata: {name: i}, spec: {backend: {serviceName: a, servicePort: 80},
  rules: [{host: h, http: {paths: [{path: /, backend: {serviceName: b, servicePort: http}}]}}]}}`,
		`{"resource": {"kubernetes_horizontal_pod_autoscaler_v1": {"h": {"metadata": {"name": "h"},
			"spec": {"max_replicas": 3, "scale_target_ref": {"kind": "Deployment", "name": "d"}}}}}}`)
	expect(t, "replicas", *find(t, model, "Deployment default/d").Value.(*appsv1.Deployment).Spec.Replicas, 2)
	expect(t, "ingress", compact(find(t, model, "Ingress default/i").Value.(*networkingv1.Ingress).Spec),
		"{defaultBackend:{service:{name:a,port:{number:80}}},rules:[{host:h,http:{paths:[{path:/,pathType:null,backend:{service:{name:b,port:{name:http}}}}]}}]}")
	if got := compact(find(t, model, "HorizontalPodAutoscaler default/h").Value); !strings.Contains(got, "autoscaling/v2") || !strings.Contains(got, "{scaleTargetRef:{kind:Deployment,name:d},maxReplicas:3}") {
		t.Errorf("autoscaler = %s", got)
	}
}

func TestNoSecretIsKept(t *testing.T) {
	const manifest = `{"apiVersion": "v1", "kind": "Secret", "stringData": {"k": "hunter2"}, "data": {"k": "hunter2"},
		"metadata": {"name": "m", "annotations": {"kubectl.kubernetes.io/last-applied-configuration": "hunter2"}}}`
	for name, input := range map[string]string{
		"manifest": manifest,
		"configuration": `{"variable": {"v": {"default": "hunter2", "sensitive": true}},
			"provider": {"kubernetes": {"host": "https://me:hunter2@k8s.example?t=hunter2", "token": "hunter2", "config_context": "${var.v}"}},
			"resource": {"kubernetes_manifest": {"m": {"manifest": ` + manifest + `}},
				"kubernetes_secret": {"s": {"metadata": {"name": "s", "labels": {"a": "x${var.v}"}}, "data": {"k": "hunter2"}}},
				"kubernetes_pod": {"p": {"metadata": {"name": "p", "labels": {"a": "${kubernetes_secret.s.data.k}", "b": "${sensitive(\"hunter2\")}"}}}}}}`,
		"state": `{"format_version": "1.0", "values": {"root_module": {"resources": [{"type": "kubernetes_secret", "name": "s",
			"values": {"data": {"k": "hunter2"}, "metadata": [{"name": "s", "labels": {"a": "hunter2"}}]}, "sensitive_values": {"metadata": [{"labels": {"a": true}}]}}]}}}`,
		"raw state": `{"version": 4, "lineage": "x", "resources": [{"type": "kubernetes_pod", "name": "p", "instances": [{"attributes": {"metadata": [{"name": "p", "labels": {"a": "hunter2"}}]},
			"sensitive_attributes": [[{"type": "get_attr", "value": "metadata"}, {"type": "index", "value": {"value": 0, "type": "number"}},
				{"type": "get_attr", "value": "labels"}, {"type": "index", "value": {"value": "a", "type": "string"}}]]}]}]}`,
	} {
		t.Run(name, func(t *testing.T) {
			model := mustLoad(t, input)
			if all := compact(model); len(contents(model)) == 0 || strings.Contains(all, "hunter2") {
				t.Errorf("the model is %s", all)
			}
		})
	}
}

func TestObjectsAreCopied(t *testing.T) {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "p"}}
	model := load.Objects(pod, &corev1.Node{})
	expect(t, "objects", contents(model), []string{"Pod default/p"})
	expect(t, "the caller's namespace", pod.Namespace, "")
	expect(t, "uninterpreted", model.Uninterpreted, []load.Uninterpreted{{Name: "Node", Count: 1}})
}

func TestTheSameObjectCountsOnce(t *testing.T) {
	asStored := strings.Replace(cleanYAML, "{port: 80}", "{port: 80, protocol: TCP}", 1) + "  policyTypes: [Ingress]\n"
	model := mustLoad(t, cleanYAML, asStored)
	expect(t, "objects", contents(model), []string{"NetworkPolicy shop/p"})
	expect(t, "warnings", model.Warnings.Error(), "")

	model = mustLoad(t, cleanYAML, policyYAML("  podSelector: {}"))
	o := find(t, model, "NetworkPolicy shop/p")
	expect(t, "spec", policySpec(o), "{podSelector:{}}")
	expect(t, "replaced", policySpec(o.Replaced[0]), cleanSpec)
	expect(t, "warnings", model.Warnings.Error(), "b:1: NetworkPolicy shop/p: it is also at a:2, and differs there; this later one counts")

	model = mustLoad(t, namespaceJSON("n", ""), namespaceYAML("n"))
	expect(t, "address", find(t, model, "Namespace n").Resource.Address, "kubernetes_namespace_v1.n")
}

func TestAPodKeepsItsPhaseAndAddresses(t *testing.T) {
	model := mustLoad(t, "{apiVersion: v1, kind: Pod, metadata: {name: p}, status: {phase: Failed, podIP: 10.0.0.1, hostIP: 10.0.0.2, conditions: odd}}")
	expect(t, "status", compact(find(t, model, "Pod default/p").Value.(*corev1.Pod).Status), "{phase:Failed,hostIP:10.0.0.2,podIP:10.0.0.1}")
}
