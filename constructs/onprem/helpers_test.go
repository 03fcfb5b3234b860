package onprem_test

// These tests run CDKTF in one Node process, which serves one call at a time: none may call t.Parallel.

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/aws/jsii-runtime-go"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/constructs/onprem"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/record"
)

func TestMain(m *testing.M) {
	defer jsii.Close()
	m.Run()
}

// plant is a sound description. Its pool "small" has one address besides the ingress address.
func plant() onprem.Description {
	return onprem.Description{
		ProjectID: "fleet", AdminClusterName: "admin", OnPremVersion: "1.30.0", ClusterName: "plant",
		ControlPlaneVIP: "10.0.0.50", IngressVIP: "10.0.0.51", AdminUserEmails: []string{"ops@example.com"},
		LBAddressPools: []kube.AddressPool{
			{Name: "small", Addresses: []string{"10.0.0.51-10.0.0.52"}},
			{Name: "machines", Addresses: []string{"10.0.8.20/32", "10.0.8.0/30"}},
		},
	}
}

// fromText gives props for a variables file in memory.
func fromText(name, text string) onprem.ClusterProps {
	return onprem.ClusterProps{File: name, FS: fstest.MapFS{name: {Data: []byte(text)}}}
}

// newApp is cdktf.NewApp(nil), writing to a folder that synthesize removes.
func newApp() cdktf.App {
	dir, err := os.MkdirTemp("", "paddock-onprem-")
	if err != nil {
		panic(err)
	}
	return cdktf.NewApp(&cdktf.AppConfig{Outdir: &dir})
}

// output is what a synth wrote: each stack's JSON, and the same as the command line reads it.
type output struct {
	stacks map[string]string
	*load.Model
}

func synthesize(app cdktf.App) (out output, err error) {
	dir := *app.Outdir()
	defer func() { _ = os.RemoveAll(dir) }()
	if err := kube.Synth(app); err != nil {
		return out, err
	}
	out.stacks = map[string]string{}
	files, _ := filepath.Glob(filepath.Join(dir, "stacks", "*", "cdk.tf.json"))
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			return out, err
		}
		out.stacks[filepath.Base(filepath.Dir(file))] = string(content)
	}
	if len(files) > 0 {
		out.Model, err = load.Paths([]string{dir}, load.Options{})
	}
	return out, err
}

func mustSynthesize(t *testing.T, app cdktf.App) output {
	t.Helper()
	out, err := synthesize(app)
	if err != nil {
		t.Fatalf("synth failed:\n%v", err)
	}
	return out
}

var goLine = regexp.MustCompile(`\w+_test\.go:\d+`)

// expectProblems pins the lines of kube.Synth's error, with "GO" for each place in a Go file.
func expectProblems(t *testing.T, app cdktf.App, want ...string) {
	t.Helper()
	var got []string
	if _, err := synthesize(app); err != nil {
		got = strings.Split(goLine.ReplaceAllString(err.Error(), "GO"), "\n")
	}
	expectEqual(t, "problems", want, got)
}

// nextLine gives the place of the line after its call.
func nextLine() string {
	_, file, line, _ := runtime.Caller(1)
	return fmt.Sprintf("%s:%d", filepath.Base(file), line+1)
}

func expectEqual[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func objects[T any](out output) (found []*T) {
	for _, cluster := range out.Clusters {
		for _, object := range cluster.Objects {
			if value, ok := any(object.Value).(*T); ok {
				found = append(found, value)
			}
		}
	}
	return found
}

// egress gives a line for each entry of the rules' egress policies.
func egress(out output) (lines []string) {
	for _, policy := range objects[networkingv1.NetworkPolicy](out) {
		for _, entry := range policy.Spec.Egress {
			var peers, ports []string
			for _, peer := range entry.To {
				if peer.IPBlock != nil {
					peers = append(peers, load.Readable(peer.IPBlock.CIDR))
				} else {
					peers = append(peers, peer.NamespaceSelector.MatchLabels["kubernetes.io/metadata.name"]+"/"+metav1.FormatLabelSelector(peer.PodSelector))
				}
			}
			for _, port := range entry.Ports {
				ports = append(ports, port.Port.String())
			}
			if policy.Annotations[record.BaselineAnnotation] == "" {
				lines = append(lines, fmt.Sprintf("%s: %s on %s", policy.Name, strings.Join(peers, " "), strings.Join(ports, " ")))
			}
		}
	}
	return lines
}

// stackOn declares a stack of a cluster, and pods in it.
func stackOn(app cdktf.App, id string, cluster kube.Cluster) (*kube.NamespaceStack, *kube.ExistingWorkload) {
	stack := kube.NewNamespaceStack(app, id, kube.NamespaceStackProps{Cluster: cluster})
	return stack, kube.NewExistingWorkload(stack, "web", kube.ExistingWorkloadProps{Labels: kube.Labels{"app": "web"}, Ports: []kube.Port{kube.TCP(80)}})
}
