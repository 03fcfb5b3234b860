package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"go4.org/netipx"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/paddock-cdk/paddock/internal/addresses"
	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/escape"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
)

// endpointName is a value of --from or --to: addresses, pods by namespace and labels, or a workload.
type endpointName struct {
	text      string
	addresses netipx.IPRange
	// namespace is set for "namespace/*" and "namespace/{labels}", and labels only for the second.
	namespace string
	labels    map[string]string
}

func parseEndpoint(flag, text string) (name endpointName, err error) {
	name.text = text
	namespace, rest, _ := strings.Cut(text, "/")
	switch {
	case text == "":
		err = errors.New("it is empty; give a workload such as shop/web, or an address")
	case looksLikeAddress(text):
		name.addresses, err = addresses.Parse(text)
	case namespace != "" && rest == "*":
		name.namespace = namespace
	case namespace != "" && strings.HasPrefix(rest, "{"):
		pairs, closed := strings.CutSuffix(rest[1:], "}")
		if name.labels, err = labels.ConvertSelectorToLabelsMap(pairs); err != nil || !closed {
			err = fmt.Errorf("%q does not give a pod's labels; write it as kube-system/{k8s-app=kube-dns,tier=dns}", text)
		}
		name.namespace = namespace
	}
	if err != nil {
		return name, fmt.Errorf("--%s: %w", flag, err)
	}
	return name, nil
}

// looksLikeAddress also holds for a mistyped one. No namespace has a dot or a colon.
func looksLikeAddress(text string) bool {
	first, _, _ := strings.Cut(text, "/")
	return strings.Contains(first, ":") || strings.Contains(first, ".") && strings.Trim(first, "0123456789.- ") == ""
}

func (n endpointName) isWorkload() bool { return !n.addresses.IsValid() && n.namespace == "" }

// notFound says that no engine has the workload or namespace, and what may have been meant.
func (n endpointName) notFound(flag string, engines []*reach.Engine) error {
	var namespaces, names []string
	for _, e := range engines {
		for _, namespace := range e.Namespaces() {
			namespaces = append(namespaces, load.Readable(namespace.Name))
		}
		for _, w := range e.Workloads() {
			name := w.Name
			if strings.Contains(n.text, "[") {
				name += "[" + w.Kind + "]"
			}
			if strings.Contains(n.text, "/") {
				name = load.Readable(w.Namespace) + "/" + name
			}
			names = append(names, name)
		}
	}
	if !n.isWorkload() {
		return fmt.Errorf("--%s: the input has no namespace %q; %s", flag, n.namespace, cmp.Or(diag.DidYouMean(n.namespace, namespaces), "paddock list shows what it has"))
	}
	hint := diag.DidYouMean(n.text, names)
	bare, _, _ := strings.Cut(n.text[strings.Index(n.text, "/")+1:], "[")
	for _, e := range engines {
		if found := e.Find(bare); len(found) > 0 {
			hint = fmt.Sprintf("did you mean %q?", found[0])
		}
	}
	if hint == "" && strings.Contains(n.text, ".") && !strings.Contains(n.text, "/") {
		hint = "a policy cannot hold a host name, so give its address"
	}
	if slices.Contains(namespaces, n.text) {
		hint = fmt.Sprintf("it is a namespace, so write %s/NAME", n.text)
	}
	return fmt.Errorf("--%s: the input has no workload %q; %s", flag, n.text,
		cmp.Or(hint, "paddock list shows those that it has, and NAMESPACE/{LABEL=VALUE} stands for any other pod"))
}

// completeWorkloads offers the workloads of the inputs that the command line names so far.
func (in *inputFlags) completeWorkloads(cmd *cobra.Command, paths []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(paths) == 0 || slices.Contains(paths, "-") {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	if model, err := in.read(cmd, paths); err == nil {
		for _, e := range enginesOf(model) {
			for _, w := range e.Workloads() {
				names = append(names, escape.Terminal(load.Readable(w.Namespace)+"/"+w.Name))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), cobra.ShellCompDirectiveNoFileComp
}
