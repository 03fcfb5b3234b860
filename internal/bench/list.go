package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"go.yaml.in/yaml/v3"
)

func benchList(dir string) error {
	paddock, small, large := filepath.Join(dir, "paddock"), filepath.Join(dir, "1000.yaml"), filepath.Join(dir, "10000.yaml")
	if _, err := once(exec.Command("go", "build", "-o", paddock, "./cmd/paddock")); err != nil {
		return err
	}
	open := filepath.Join(dir, "open.yaml")
	if err := errors.Join(
		os.WriteFile(small, newFleet(1000, 5).manifests(), 0o600), os.WriteFile(large, newFleet(10000, 5).manifests(), 0o600),
		os.WriteFile(open, newFleet(2000, 0).manifests(), 0o600),
	); err != nil {
		return err
	}
	list := func(file string) work { return func() *exec.Cmd { return exec.Command(paddock, "list", file) } }
	costs, err := measure(5, list(small), child("decode", small, 0, 0), list(large))
	if err != nil {
		return err
	}
	compare("list 1,000 workloads, 10,050 policies / decoding the YAML", costs[0], costs[1], 2)
	memory("  its memory", costs[0], 300)
	compare("list 10,000 workloads / 1,000", costs[2], costs[0], 12)
	wide, err := once(list(open)())
	memory("list 2,000 wide-open workloads, 4 million pairs", wide, 300)
	return err
}

func decodeYAML(path string, _ fleet) error {
	content, err := os.ReadFile(path)
	for decoder := yaml.NewDecoder(bytes.NewReader(content)); err == nil; {
		err = decoder.Decode(new(yaml.Node))
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// manifests gives the fleet as Kubernetes YAML, with one policy for each side of a rule. With no rules
// it is left wide open.
func (f fleet) manifests() []byte {
	var out bytes.Buffer
	document := func(version, kind, namespace, name, spec string, args ...any) {
		fmt.Fprintf(&out, "---\napiVersion: %s\nkind: %s\nmetadata: {\"name\": %q, \"namespace\": %q}\nspec: %s\n", version, kind, name, namespace, fmt.Sprintf(spec, args...))
	}
	const networking = "networking.k8s.io/v1"
	for i, w := range f.Workloads {
		if i%perNamespace == 0 && len(f.Rules) > 0 {
			document(networking, "NetworkPolicy", w.Namespace, "default-deny", `{"podSelector": {}, "policyTypes": ["Ingress", "Egress"]}`)
		}
		document("apps/v1", "Deployment", w.Namespace, w.Name, `{"selector": {"matchLabels": {"app": %[1]q}}, "template": `+
			`{"metadata": {"labels": {"app": %[1]q}}, "spec": {"containers": [{"name": "app", "image": %[2]q}]}}}`, w.Name, image)
	}
	const side = `{"podSelector": {"matchLabels": {"app": %q}}, "policyTypes": [%q], %q: [{%q: [{"namespaceSelector": {"matchLabels": ` +
		`{"kubernetes.io/metadata.name": %q}}, "podSelector": {"matchLabels": {"app": %q}}}], "ports": [{"protocol": "TCP", "port": %d}]}]}`
	for _, r := range f.Rules {
		from, to := f.Workloads[r.From], f.Workloads[r.To]
		document(networking, "NetworkPolicy", from.Namespace, f.ruleName(r)+"-out", side, from.Name, "Egress", "egress", "to", to.Namespace, to.Name, r.Port)
		document(networking, "NetworkPolicy", to.Namespace, f.ruleName(r)+"-in", side, to.Name, "Ingress", "ingress", "from", from.Namespace, from.Name, r.Port)
	}
	return out.Bytes()
}
