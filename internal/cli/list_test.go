package cli

import (
	"encoding/json"
	"fmt"
	"go/parser"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/paddock-cdk/paddock/internal/load"
)

// pairsOf gives "cluster from > to" for each row of list's or diff's JSON.
func pairsOf(t *testing.T, r result) (pairs []string) {
	t.Helper()
	var lists struct {
		Connections, Exposure []struct{ Cluster, Change, From, To string }
	}
	if err := json.Unmarshal([]byte(r.stdout), &lists); err != nil {
		t.Fatalf("%v in %+v", err, r)
	}
	for _, row := range append(lists.Connections, lists.Exposure...) {
		pairs = append(pairs, strings.Join(strings.Fields(fmt.Sprintln(row.Cluster, row.Change, row.From, ">", row.To)), " "))
	}
	return pairs
}

func TestListFilters(t *testing.T) {
	const (
		web, db = "shop/web[Deployment]", "shop/db[StatefulSet]"
		dns     = web + " > kube-system/{k8s-app=kube-dns}"
	)
	for flags, want := range map[string][]string{
		"--to db":                             {web + " > " + db},
		"--from db":                           nil,
		"--to shop/{app=db}":                  {web + " > " + db},
		"--from shop/* --to shop/*":           {web + " > " + db},
		"--from 2001:db8::1":                  {"2001:db8::1-2001:db8::1 > " + web},
		"--to 0.0.0.0/0":                      {web + " > 192.0.2.0-192.0.2.255"},
		"--to kube-system/{k8s-app=kube-dns}": {dns},
		"--to kube-system/{k8s-app=other}":    nil,
		"--port 53/udp --port 8092/udp":       {web + " > 192.0.2.0-192.0.2.255", dns},
		"--port 1/sctp":                       nil,
		"--port 9":                            {dns}, // Its port called dns-tcp may be 9.
	} {
		if diff := cmp.Diff(want, pairsOf(t, run(t, "", words("list --format json SHOP "+flags)...))); diff != "" {
			t.Errorf("list %s (-want +got):\n%s", flags, diff)
		}
	}
}

func barePod(name string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: Pod, metadata: {name: %q}}\n", name)
}

func TestListReadsStandardInputIntoANamespace(t *testing.T) {
	got := pairsOf(t, run(t, barePod("a"), words("list --format json -n tools --from a --to 10.0.0.1 - SHOP")...))
	if diff := cmp.Diff([]string{"tools/a[Pod] > 10.0.0.1-10.0.0.1"}, got); diff != "" {
		t.Errorf("rows (-want +got):\n%s", diff)
	}
}

func TestListWarnsOnStandardError(t *testing.T) {
	r := run(t, "{apiVersion: cilium.io/v2, kind: CiliumNetworkPolicy, metadata: {name: a}}", "list", "--format", "json", "-")
	if pairsOf(t, r) != nil || strings.Count(r.stderr, "warning: ") != 2 || !strings.Contains(r.stderr, "no workloads") {
		t.Errorf("want no rows, and warnings of Cilium and of no workloads: %+v", r)
	}
}

func TestListStreamsMoreRowsThanItMeasures(t *testing.T) {
	const n = 70
	var pods string
	for i := range n {
		pods += barePod(fmt.Sprint("p", i))
	}
	r := run(t, pods, "list", "-")
	if rows := strings.Count(r.stdout, " all\n"); rows != n*(n-1)+6*n || rows <= heldRows || strings.Count(r.stdout, "FROM") != 2 {
		t.Errorf("got %d rows under %d headers", rows, strings.Count(r.stdout, "FROM"))
	}
}

func TestNamesStayText(t *testing.T) {
	const name = "a\x1b[2J\n|`<b>\"\\"
	input := saved(t, "in.yaml", barePod(name)+barePod("b"))
	for _, args := range [][]string{
		{"list", input}, {"list", "--format", "markdown", input}, {"diff", adminYAML, input}, {"diff", "--format", "markdown", adminYAML, input},
		{"explain", "--from", name, "--to", "b", input}, {"list", "--to", "default", "--from", "other/" + name, input},
	} {
		r := run(t, "", args...)
		if all := r.stdout + r.stderr; strings.Contains(all, "\x1b") || !strings.Contains(all, `a\x1b[2J\n`) {
			t.Errorf("paddock %q: %q", args, all)
		}
	}
	r := run(t, "", "list", "--format", "markdown", "--from", "b", "--to", name, input)
	want := "### Connections\n\n| From | To | Ports |\n|---|---|---|\n| `default/b[Pod]` | `` default/a\\x1b[2J\\n\\|`<b>\"\\[Pod] `` | `all` |\n\n" +
		"2 workloads, 1 connection, 0 exposures.\n"
	if diff := cmp.Diff(want, r.stdout); diff != "" {
		t.Errorf("Markdown (-want +got):\n%s", diff)
	}
	var x struct{ From string }
	var list struct{ Connections []struct{ From string } }
	explainErr := json.Unmarshal([]byte(run(t, "", "explain", "--format", "json", "--from", name, "--to", "b", input).stdout), &x)
	listErr := json.Unmarshal([]byte(run(t, "", "list", "--format", "json", input).stdout), &list)
	if want := "default/" + name + "[Pod]"; explainErr != nil || listErr != nil || x.From != want || list.Connections[0].From != want {
		t.Errorf("JSON gives %q and %q: %v, %v", x, list, explainErr, listErr)
	}
}

// inCluster is Terraform JSON with some pods, for the cluster of a kubeconfig context.
func inCluster(t *testing.T, context string, pods ...string) string {
	resources := map[string]any{}
	for _, pod := range pods {
		resources[pod] = map[string]any{"metadata": map[string]string{"name": pod}}
	}
	body, _ := json.Marshal(resources)
	return saved(t, "main.tf.json", fmt.Sprintf(`{"provider": {"kubernetes": {"config_context": %q}}, "resource": {"kubernetes_pod_v1": %s}}`, context, body))
}

func TestClustersAreApart(t *testing.T) {
	east, west := inCluster(t, "east", "a", "b", "c"), inCluster(t, "west", "a", "b", "d")
	for flags, want := range map[string][]string{
		"":               {"east default/a[Pod] > default/b[Pod]", "west default/a[Pod] > default/b[Pod]"},
		"--cluster west": {"west default/a[Pod] > default/b[Pod]"},
	} {
		if diff := cmp.Diff(want, pairsOf(t, run(t, "", append(words("list --format json --from a --to b "+flags), east, west)...))); diff != "" {
			t.Errorf("list %s (-want +got):\n%s", flags, diff)
		}
	}
	for line, want := range map[string]string{
		"list":                                   "Connections, in cluster west\n",
		"list --cluster wets":                    `error: the input has no cluster "wets"; did you mean "west"?`,
		"explain --from a --to b":                "error: several clusters have both ends; add --cluster with one of east, west\n",
		"explain --from c --to d":                "error: c and d are in different clusters",
		"explain --from a --to d":                "allowed: ",
		"explain --from a --to b --cluster east": "allowed: ",
	} {
		if r := run(t, "", append(words(line), east, west)...); !strings.Contains(r.stdout+r.stderr, want) {
			t.Errorf("paddock %s: want %q in %+v", line, want, r)
		}
	}
}

func FuzzQuestion(f *testing.F) {
	f.Add("shop/web[Deployment]", "kube-system/{a=b,c=}", "http/udp")
	f.Add("10.0.0.0/8", "db", "1-9,*/sctp")
	f.Add("web", "::1-::9", "")
	model, err := load.Paths([]string{shopYAML, officeJSON}, load.Options{})
	if err != nil {
		f.Fatal(err)
	}
	engines := enginesOf(model)
	f.Fuzz(func(t *testing.T, from, to, port string) {
		q, err := parseQuestion(from, to, port)
		if err != nil {
			return
		}
		_, x, err := q.answer(engines)
		if err != nil {
			return
		}
		if x.Ports.IsEmpty() || strings.Contains(x.String(), "\x1b") {
			t.Errorf("a bad answer: %q", x)
		}
		if _, err := parser.ParseExpr(x.Suggestion()); err != nil && x.Suggestion() != "" {
			t.Errorf("the suggestion is not Go: %v\n%s", err, x)
		}
	})
}
