package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

// mapBrowser is a tab of headless Chromium. When its test ends, it fails for any console message, and for
// any request but that for the page.
type mapBrowser struct {
	t   testing.TB
	ctx context.Context

	mutex    sync.Mutex
	url      string
	problems []string
}

func newMapBrowser(t testing.TB) *mapBrowser {
	t.Helper()
	// chromedp adds --no-sandbox for root, and for nobody else.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.WindowSize(1440, 1040),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	ctx, stop := context.WithTimeout(context.Background(), 10*time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stop)

	b := &mapBrowser{t: t}
	b.ctx, stop = chromedp.NewContext(ctx, chromedp.WithListener(func(event any) {
		if request, ok := event.(*network.EventRequestWillBeSent); ok {
			b.mutex.Lock()
			defer b.mutex.Unlock()
			if url := request.Request.URL; url != b.url && !strings.HasPrefix(url, "data:") {
				b.problems = append(b.problems, "a request for "+url)
			}
		}
	}))
	b.do()
	messages, drained := chromedp.Console(b.ctx), make(chan struct{})
	go func() {
		defer close(drained)
		for message, err := range messages {
			if err != nil {
				return
			}
			b.mutex.Lock()
			b.problems = append(b.problems, "on the console, "+message.String())
			b.mutex.Unlock()
		}
	}()
	t.Cleanup(func() {
		stop()
		<-drained
		for _, problem := range b.takeProblems() {
			t.Error(problem)
		}
	})
	return b
}

func (b *mapBrowser) takeProblems() (problems []string) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	problems, b.problems = b.problems, nil
	return problems
}

func (b *mapBrowser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func (b *mapBrowser) open(path string) {
	b.t.Helper()
	b.mutex.Lock()
	b.url = "file://" + path
	b.mutex.Unlock()
	b.do(chromedp.Navigate("file://" + path))
}

// drawMap runs paddock graph, and gives the path of what it wrote.
func drawMap(t testing.TB, name string, args ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	mustRun(t, paddockCommand(t, append([]string{"graph", "--out", path}, args...)...))
	return path
}

func evaluateIn[T any](b *mapBrowser, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		b.t.Fatalf("%.200s: %v", expression, err)
	}
	return value
}

// texts gives the text of each element that a selector finds and that takes up room.
func (b *mapBrowser) texts(selector string) []string {
	b.t.Helper()
	return evaluateIn[[]string](b, fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.getClientRects().length)
	  .map(e => (e.innerText ?? e.textContent).trim().replaceAll("\n", " | "))`, selector))
}

func (b *mapBrowser) expect(selector string, want ...string) {
	b.t.Helper()
	expectSame(b.t, selector, append([]string{}, want...), b.texts(selector))
}

// middleOf finds an element by a selector and the start of its text.
func (b *mapBrowser) middleOf(selector, text string) (x, y float64) {
	b.t.Helper()
	place := evaluateIn[[]float64](b, fmt.Sprintf(`{
	  const found = [...document.querySelectorAll(%q)].find(e => e.textContent.startsWith(%q) && e.getClientRects().length);
	  if (found instanceof HTMLElement) found.scrollIntoView({block: "nearest"});
	  const box = found.getBoundingClientRect();
	  [box.x + box.width / 2, box.y + box.height / 2] }`, selector, text))
	return place[0], place[1]
}

func (b *mapBrowser) pointAt(selector, text string) {
	b.t.Helper()
	x, y := b.middleOf(selector, text)
	b.do(chromedp.MouseEvent("mouseMoved", x, y))
}

func (b *mapBrowser) click(selector, text string) {
	b.t.Helper()
	b.pointAt(selector, text)
	b.do(chromedp.MouseClickXY(b.middleOf(selector, text)))
}

func (b *mapBrowser) press(keys ...string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(strings.Join(keys, "")))
}

// search presses the slash as a keyboard does, in one event that the page can cancel, and then types.
func (b *mapBrowser) search(keys ...string) {
	b.t.Helper()
	if _, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "/", Text: "/"}); err != nil {
		b.t.Fatal(err)
	}
	b.press(keys...)
}

// photograph saves a screenshot for a person to look at, if PADDOCK_SCREENSHOTS names a folder.
func (b *mapBrowser) photograph(name string) {
	b.t.Helper()
	if dir := os.Getenv("PADDOCK_SCREENSHOTS"); dir != "" {
		image, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		if err != nil {
			b.t.Fatal(err)
		}
		writeFile(b.t, filepath.Join(dir, name+".png"), image)
	}
}

// fleetManifests has twenty workloads to a closed namespace, and five rules from each, one of them into another
// namespace. Each side of a rule is a policy.
func fleetManifests(workloads int) []byte {
	var text strings.Builder
	namespace := func(i int) string { return "team-" + strconv.Itoa(i/20) }
	emit := func(kind, name string, i int, spec string) {
		version := map[string]string{"Deployment": "apps/v1", "NetworkPolicy": "networking.k8s.io/v1"}[kind]
		fmt.Fprintf(&text, "---\napiVersion: %s\nkind: %s\nmetadata: {name: %s, namespace: %s}\nspec: {%s}\n", version, kind, name, namespace(i), spec)
	}
	side := func(own, far, port int, direction, list string) {
		emit("NetworkPolicy", fmt.Sprintf("w%d-%s-w%d", own, list, far), own, fmt.Sprintf(
			"podSelector: {matchLabels: {app: w%d}}, policyTypes: [%s], %s: [{ports: [{port: %d}], %s: [{podSelector: {matchLabels: {app: w%d}},"+
				" namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}}]}]", own, direction, strings.ToLower(direction), port, list, far, namespace(far)))
	}
	for i := range workloads {
		if i%20 == 0 {
			emit("NetworkPolicy", "default-deny", i, "podSelector: {}, policyTypes: [Ingress, Egress]")
		}
		emit("Deployment", fmt.Sprint("w", i), i, fmt.Sprintf("template: {metadata: {labels: {app: w%d}}, spec: {containers: [{name: app, image: app}]}}", i))
		near := func(step int) int { return i - i%20 + (i+step)%20 }
		for rule, j := range []int{near(1), near(3), near(7), near(12), (i + 20*(1+i%20%(workloads/20-1))) % workloads} {
			side(i, j, 2000+5*i+rule, "Egress", "to")
			side(j, i, 2000+5*i+rule, "Ingress", "from")
		}
	}
	return []byte(text.String())
}
