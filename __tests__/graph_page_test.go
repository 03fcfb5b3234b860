package e2e

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/apps"
)

const (
	mapWorkloads = "#map .workload .name"
	mapReaches   = `#panel [aria-label="Reaches"] .row`
	mapReachedBy = `#panel [aria-label="Reached by"] .row`
)

func shopStackFolder(t *testing.T) string {
	t.Helper()
	return filepath.Join(synth(t, func(app cdktf.App) { apps.Shop(app, apps.Settings{Cluster: exampleCluster}) }), "stacks", "shop")
}

func (b *mapBrowser) expectWorkloads(want ...string) {
	b.t.Helper()
	expectSame(b.t, "the workloads", want, slices.Sorted(slices.Values(b.texts(mapWorkloads))))
}

func (b *mapBrowser) expectInPanel(want ...string) {
	b.t.Helper()
	panel := b.texts("#panel")[0]
	for _, text := range want {
		if !strings.Contains(panel, text) {
			b.t.Errorf("the panel lacks %q: %s", text, panel)
		}
	}
}

func TestTheMapOfTheShop(t *testing.T) {
	t.Parallel()
	page := drawMap(t, "map.html", shopStackFolder(t))
	b := newMapBrowser(t)
	all := []string{"api", "backup", "db", "migrate", "prober", "prometheus", "web"}
	step := func(name string, test func()) {
		t.Run(name, func(inner *testing.T) {
			b.t = inner
			defer func() { b.t = t }()
			b.open(page)
			test()
			b.photograph("shop-" + name)
		})
	}

	step("workload", func() {
		b.expectWorkloads(all...)
		b.click(mapWorkloads, "api")
		b.expect("#panel h2", "api")
		b.expect(mapReaches, "db | data | 5432", "kube-dns | pods in kube-system | 53, 53/udp")
		b.expect(mapReachedBy, "web | 3000")
		b.expectInPanel("Runs as | api", "Secrets | db-login", "Services | api", "shop.go:")
		expectSame(b.t, "lit", []string{"api", "db", "web"}, slices.Sorted(slices.Values(b.texts("#map .lit .name"))))
	})
	step("arrow", func() {
		b.click("#map .label", "443")
		b.expect("#panel h2", "web → 203.0.113.0/28")
		b.expectInPanel("Rule shop/web-to-rates", "Why | Exchange rates", "Construct | shop/web-to-rates", "shop.go:")
		b.click("#map .label", "5432")
		b.expect("#panel h2", "3 connections")
		b.click("#panel .row", "api → db")
		b.expect("#panel .rule > small", "Egress, at the source", "Ingress, at the destination")
	})
	step("search", func() {
		b.search("pro")
		b.expect("#map .workload.match .name", "prometheus", "prober")
		b.photograph("shop-searching")
		b.press("b", kb.Enter)
		b.expect("#panel h2", "prober")
		b.search("no such thing")
		b.expect("#results", "Nothing matches.")
		b.press(kb.Escape)
		b.search("postgrest")
		b.expect("#map .match .name", "api")
		b.press(kb.Escape)
		b.search("kube-dns")
		b.click("#results li", "kube-dns")
		b.expect("#map .selected .name", "kube-dns")
	})
	step("filter", func() {
		b.do(chromedp.Focus("#namespace"))
		b.press("d")
		b.expectWorkloads("api", "backup", "db", "migrate")
		b.click("#fit", "")
		b.press(kb.Escape)
		b.expectWorkloads(all...)
	})
	step("fold", func() {
		b.click(`#map [aria-label="Fold data"]`, "")
		b.expectWorkloads("api", "prober", "prometheus", "web")
		b.expect("#map .folded .note", "3 workloads")
		b.click("#map .folded", "data")
		b.click("#panel button", "Unfold")
		b.expectWorkloads(all...)
	})
	step("keyboard", func() {
		reached := map[string]bool{}
		for range 45 {
			b.press(kb.Tab)
			reached[evaluateIn[string](b, `document.activeElement.ariaLabel ?? ""`)] = true
		}
		for _, name := range []string{"db, StatefulSet", "api to db: 5432", "backup to db: 5432", "Fold shop", "Zoom in"} {
			if !reached[name] {
				b.t.Errorf("Tab never reached %q, only %v", name, reached)
			}
		}
		b.do(chromedp.Focus("#map"))
		b.search("backup", kb.Enter, kb.Escape, kb.Enter)
		b.expect("#panel h2", "backup")
		b.press(kb.ArrowDown)
		b.expect("#panel h2", "db")
	})
	step("zoom", func() {
		width := func() float64 {
			return evaluateIn[float64](b, `document.querySelector(".picture").getBoundingClientRect().width`)
		}
		whole := width()
		if b.press("+"); width() <= whole {
			b.t.Error("+ did not zoom in")
		}
		if b.press("0"); width() != whole {
			b.t.Error("0 did not fit")
		}
		x, y := b.middleOf(mapWorkloads, "web")
		b.do(chromedp.MouseEvent("mousePressed", x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)), chromedp.MouseEvent("mouseMoved", x+50, y, chromedp.ButtonLeft),
			chromedp.MouseEvent("mouseReleased", x+50, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
		if moved, _ := b.middleOf(mapWorkloads, "web"); moved < x+49 {
			b.t.Errorf("a drag of 50 moved the map by %v", moved-x)
		}
		b.expect("#map .selected")
	})
	step("dark", func() {
		const paper = "getComputedStyle(document.body).backgroundColor"
		light := evaluateIn[string](b, paper)
		if b.click("#theme", ""); evaluateIn[string](b, paper) == light {
			b.t.Errorf("the paper stays %s", light)
		}
		b.click(mapWorkloads, "web")
	})
}

func TestTheMapOfALargeChange(t *testing.T) {
	t.Parallel()
	before, after := filepath.Join(t.TempDir(), "before.yaml"), filepath.Join(t.TempDir(), "after.yaml")
	writeFile(t, before, fleetManifests(240))
	writeFile(t, after, []byte(strings.ReplaceAll(string(fleetManifests(240)), "port: 2000}", "port: 80}")))

	b := newMapBrowser(t)
	b.open(drawMap(t, "map.html", before))
	b.expect(mapWorkloads)
	b.expect("#map .label")
	b.pointAt("#map .folded", "team-3")
	expectSame(t, "the arrows of one namespace", 22, len(b.texts("#map .label")))
	b.photograph("fleet-folded")
	b.click("#map .folded", "team-3")
	b.click("#map .folded", "team-3")
	expectSame(t, "the workloads of one namespace", 20, len(b.texts(mapWorkloads)))
	b.search("w205", kb.Enter)
	b.expect("#map .selected .name", "w205")
	expectSame(t, "what w205 reaches", 5, len(b.texts(mapReaches)))
	b.photograph("fleet-unfolded")

	b.open(drawMap(t, "map.html", "--before", before, after))
	b.expectWorkloads("w0", "w1")
	b.expect("#map .label.opened", "+ 80")
	b.click("#map .label.closed", "− 2000")
	b.expectInPanel("This change closes it.", "before.yaml:")
	b.photograph("fleet-change")
	b.click("#changes", "")
	b.expect("#map .folded .tag", "1 opened", "1 closed")
}

func TestTheMapTellsConnectionsThatNoPolicyNames(t *testing.T) {
	t.Parallel()
	input := filepath.Join(t.TempDir(), "open.yaml")
	writeFile(t, input, []byte(`---
{apiVersion: v1, kind: Pod, metadata: {name: a, labels: {app: a}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: b, labels: {app: b}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: c, namespace: other}}
---
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: p},
 spec: {podSelector: {matchLabels: {app: b}}, ingress: [{from: [{podSelector: {}}], ports: [{port: 7}, {port: 8, endPort: 9, protocol: UDP}]}]}}
`))
	b := newMapBrowser(t)
	b.open(drawMap(t, "map.html", input))
	b.click(mapWorkloads, "a")
	b.expect(mapReaches, "Anywhere | any pod or address | all ports", "b | neither end names the other | 7, 8-9/udp", "c | other · neither end names the other | all ports")
	b.click(mapWorkloads, "b")
	b.expect(mapReachedBy, "Any pod | in default | 7, 8-9/udp", "a | neither end names the other | 7, 8-9/udp")
	b.click("#quiet", "")
	b.expect("#map .wide .name", "Any pod", "Anywhere", "Anywhere")
	b.photograph("open")
}

func TestTheBrowserNoticesErrorsAndRequests(t *testing.T) {
	t.Parallel()
	page := filepath.Join(t.TempDir(), "faulty.html")
	writeFile(t, page, []byte(`<link rel="icon" href="data:,"><script src="other.js"></script><script>broken()</script>`))
	writeFile(t, filepath.Join(filepath.Dir(page), "other.js"), nil)
	b := newMapBrowser(t)
	b.open(page)
	var problems []string
	for len(problems) < 2 && b.ctx.Err() == nil {
		time.Sleep(10 * time.Millisecond)
		problems = append(problems, b.takeProblems()...)
	}
	if text := fmt.Sprint(problems); !strings.Contains(text, "other.js") || !strings.Contains(text, "broken") {
		t.Errorf("noticed only %s", text)
	}
}

// BenchmarkMapIsUsable times the way from manifests to a page that has been painted and has answered a click.
// PADDOCK_MAP_INPUT names a file to use in place of a made-up fleet of 1,000 workloads.
func BenchmarkMapIsUsable(b *testing.B) {
	input := filepath.Join(b.TempDir(), "fleet.yaml")
	writeFile(b, input, fleetManifests(1000))
	input = cmp.Or(os.Getenv("PADDOCK_MAP_INPUT"), input)
	browser := newMapBrowser(b)
	paddock(b, "version")
	var writing, opening time.Duration
	for b.Loop() {
		start := time.Now()
		page := drawMap(b, "map.html", input)
		written := time.Now()
		browser.open(page)
		browser.click("#map .node", "")
		evaluateIn[bool](browser, "new Promise(done => requestAnimationFrame(() => setTimeout(done, 0, true)))")
		if len(browser.texts("#map .selected")) != 1 {
			b.Fatal("the click selected nothing")
		}
		writing, opening = writing+written.Sub(start), opening+time.Since(written)
	}
	b.ReportMetric(writing.Seconds()/float64(b.N), "s-to-write/op")
	b.ReportMetric(opening.Seconds()/float64(b.N), "s-to-open/op")
}
