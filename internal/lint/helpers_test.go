package lint_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/paddock-cdk/paddock/internal/lint"
	"github.com/paddock-cdk/paddock/internal/load"
)

// manifest writes one document. The name is "namespace/name", or a bare name for what has no namespace.
func manifest(apiVersion, kind, name, rest string) string {
	metadata := "name: " + name
	if namespace, own, ok := strings.Cut(name, "/"); ok {
		metadata = "namespace: " + namespace + ", name: " + own
	}
	return fmt.Sprintf("---\napiVersion: %s\nkind: %s\nmetadata: {%s}\n%s\n", apiVersion, kind, metadata, rest)
}

func namespace(name, labels string) string {
	return manifest("v1", "Namespace", name+", labels: {"+labels+"}", "")
}

// app is a Deployment whose pods have the label app with its name.
func app(name, ports string) string { return appWith(name, "ports: ["+ports+"]", "") }

func appWith(name, container, pod string) string {
	_, own, _ := strings.Cut(name, "/")
	return manifest("apps/v1", "Deployment", name, fmt.Sprintf(
		"spec: {selector: {matchLabels: {app: %s}}, template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: c, image: i, %s}], %s}}}",
		own, container, pod))
}

func policy(name, spec string) string {
	return manifest("networking.k8s.io/v1", "NetworkPolicy", name, "spec: {"+spec+"}")
}

func service(name, spec string) string { return manifest("v1", "Service", name, "spec: {"+spec+"}") }

func selects(app string) string { return "podSelector: {matchLabels: {app: " + app + "}}" }

func in(namespace string) string {
	return "namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: " + namespace + "}}"
}

// admit and send are the two sides of a rule.
func admit(name, to, from, ports string) string {
	return policy(name, selects(to)+", policyTypes: [Ingress], ingress: [{from: [{"+from+"}], ports: ["+ports+"]}]")
}

func send(name, from, to, ports string) string {
	return policy(name, selects(from)+", policyTypes: [Egress], egress: [{to: [{"+to+"}], ports: ["+ports+"]}]")
}

func deny(namespace string) string {
	return policy(namespace+"/deny", "podSelector: {}, policyTypes: [Ingress, Egress]")
}

func dnsTo(namespace, peer, ports string) string {
	return policy(namespace+"/dns", "podSelector: {}, policyTypes: [Egress], egress: [{to: [{"+peer+"}], ports: ["+ports+"]}]")
}

const both53 = "{port: 53, protocol: UDP}, {port: 53}"

var kubeDNS = in("kube-system") + ", podSelector: {matchLabels: {k8s-app: kube-dns}}"

// closed is a namespace's baseline, as it should be.
func closed(namespace string) string { return deny(namespace) + dnsTo(namespace, kubeDNS, both53) }

// shop has no findings. Most cases add one mistake to it.
var shop = namespace("shop", "") + closed("shop") +
	app("shop/web", "{name: http, containerPort: 8080}") + app("shop/db", "{containerPort: 5432}")

func check(t testing.TB, input string, options lint.Options) *lint.Report {
	t.Helper()
	model, err := load.Text(input)
	if err != nil {
		t.Fatal(err)
	}
	return lint.Run(model, options)
}

// headlines gives "severity check subject" for each finding that is not silenced.
func headlines(report *lint.Report) (lines []string) {
	for _, f := range report.Findings {
		if f.Silenced == "" {
			lines = append(lines, fmt.Sprintf("%s %s %s", f.Severity, f.Check.Name, f.Subject))
		}
	}
	return lines
}
