package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestShopGivesOneAnswerFromEveryInput(t *testing.T) {
	t.Parallel()
	shop := deployedShop(t)
	synthesized := paddock(t, "list", "--format", "json", shop.Outdir)
	for _, want := range []string{
		`{"from": "shop/api[Deployment]", "to": "data/db[StatefulSet]", "ports": {"TCP": ["5432"]}, "verdict": "allowed"}`,
		`{"from": "data/backup[CronJob]", "to": "data/db[StatefulSet]", "ports": {"TCP": ["5432"]}, "verdict": "allowed"}`,
		`{"from": "shop/web[Deployment]", "to": "203.0.113.0-203.0.113.15", "ports": {"TCP": ["443"]}, "verdict": "allowed"}`,
		`{"from": "traefik/{app.kubernetes.io/name=traefik}", "to": "shop/web[Deployment]", "ports": {"TCP": ["8080"]}`,
	} {
		if !strings.Contains(synthesized.Stdout, want) {
			t.Errorf("the list lacks %s:\n%s%s", want, synthesized.Stdout, synthesized.Stderr)
		}
	}
	if strings.Contains(synthesized.Stdout, "unknown") {
		t.Errorf("no verdict of the shop hangs on the apply:\n%s", synthesized.Stdout)
	}
	for name, input := range map[string]string{"plan": shop.Plan, "state": shop.State, "raw state": shop.RawState, "kubectl get": shop.Live} {
		if diff := cmp.Diff(synthesized, paddock(t, "list", "--format", "json", input)); diff != "" {
			t.Errorf("list (-cdktf.out +%s):\n%s", name, diff)
		}
		if diff := cmp.Diff(result{Stdout: "No connection changes.\n"}, paddock(t, "diff", input, shop.Outdir)); diff != "" {
			t.Errorf("diff of %s and cdktf.out (-want +got):\n%s", name, diff)
		}
		if r := paddock(t, "explain", "--from", "api", "--to", "db", "--port", "postgres", input); r.ExitCode != 0 ||
			strings.Count(r.Stdout, "rule shop/api-to-db: The catalogue and the orders\n") != 2 {
			t.Errorf("explain should name the rule on both sides from %s: %+v", name, r)
		}
	}
}

func TestShopExplainsDownToTheGoLine(t *testing.T) {
	t.Parallel()
	r := paddock(t, "explain", "--from", "shop/api", "--to", "data/db", "--port", "5432", deployedShop(t).Outdir)
	if lines := regexp.MustCompile(`construct shop/api-to-db at \S*shop\.go:\d+\n`).FindAllString(r.Stdout, -1); r.ExitCode != 0 || len(lines) != 2 {
		t.Errorf("both sides should name the construct and its line: %+v", r)
	}
}

func TestShopsFirstPlanOpensAllThatItLists(t *testing.T) {
	t.Parallel()
	type rows struct {
		Connections, Exposure []struct {
			From, To string
			Ports    map[string][]string
		}
	}
	shop := deployedShop(t)
	changes := paddock(t, "diff", "--format", "json", shop.Plan)
	if changes.ExitCode != 1 || strings.Contains(changes.Stdout, `"closed"`) {
		t.Errorf("a first plan only opens: %+v", changes)
	}
	listed := paddock(t, "list", "--format", "json", shop.State)
	if diff := cmp.Diff(decodeJSON[rows](t, []byte(listed.Stdout)), decodeJSON[rows](t, []byte(changes.Stdout))); diff != "" {
		t.Errorf("rows (-list +diff):\n%s", diff)
	}
}
