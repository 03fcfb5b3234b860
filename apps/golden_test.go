package apps_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/apps"
	"github.com/paddock-cdk/paddock/constructs/kube"
)

var update = flag.Bool("update", false, "rewrite the golden files; a changed line means that users' objects get replaced")

// identities lists all that Terraform state depends on: each address, with its name and its selector.
func identities(t *testing.T, file string) string {
	t.Helper()
	var config struct {
		Resource map[string]map[string]struct {
			Metadata struct{ Namespace, Name string }
			Spec     struct{ Selector map[string]any }
			ForEach  map[string]any `json:"for_each"`
		}
	}
	content, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(content, &config)
	}
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for resourceType, resources := range config.Resource {
		for name, r := range resources {
			address := resourceType + "." + name
			line := address + " " + strings.Trim(r.Metadata.Namespace+"/"+r.Metadata.Name, "/")
			if labels := r.Spec.Selector["match_labels"]; labels != nil {
				line += " " + strings.TrimPrefix(fmt.Sprint(labels), "map")
			}
			lines = append(lines, strings.TrimSpace(line)+"\n")
			for key := range r.ForEach {
				lines = append(lines, fmt.Sprintf("%s[%q]\n", address, key))
			}
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

func TestAddressesNamesAndSelectorsStayAsReleased(t *testing.T) {
	app := cdktf.NewApp(&cdktf.AppConfig{Outdir: new(t.TempDir())})
	settings := apps.Settings{Cluster: kube.Cluster{APIServerAddresses: []string{"10.0.0.2"}}}
	stacks := []*kube.NamespaceStack{apps.Shop(app, settings), apps.Boutique(app, settings), apps.OnPrem(app, settings)}
	if err := kube.Synth(app); err != nil {
		t.Fatal(err)
	}
	for _, stack := range stacks {
		name := *stack.Node().Id()
		got, golden := identities(t, filepath.Join(*app.Outdir(), "stacks", name, "cdk.tf.json")), filepath.Join("testdata", name+".golden")
		if *update {
			if err := os.WriteFile(golden, []byte(got), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(golden)
		if diff := cmp.Diff(string(want), got); err != nil || diff != "" {
			t.Errorf("%s (-released +now): %v\n%s", golden, err, diff)
		}
	}
}
