package render

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/paddock-cdk/paddock/internal/load"
)

type box struct {
	id, class                string
	left, top, right, bottom float64
}

func (b box) overlaps(other box) bool {
	const rounding = 0.2
	return min(b.right, other.right)-max(b.left, other.left) > rounding && min(b.bottom, other.bottom)-max(b.top, other.top) > rounding
}

func (b box) holds(other box) bool {
	return b.left < other.left && b.top+30 < other.top && b.right > other.right && b.bottom > other.bottom
}

// boxesIn finds the groups, nodes and labels of a drawing.
func boxesIn(t *testing.T, shape map[string]any) (boxes []box) {
	attributes := shape["attributes"].(map[string]any)
	for _, value := range attributes {
		if text := value.(string); strings.Contains(text, "NaN") || strings.Contains(text, "undefined") {
			t.Fatalf("a shape has %v", attributes)
		}
	}
	for _, child := range shape["children"].([]any) {
		child, ok := child.(map[string]any)
		if !ok {
			continue
		}
		if id, _ := attributes["data-id"].(string); id != "" && child["tag"] == "rect" {
			b := box{id: id, class: strings.Fields(attributes["class"].(string))[0]}
			if _, err := fmt.Sscanf(attributes["transform"].(string), "translate(%f %f)", &b.left, &b.top); err != nil {
				t.Fatal(err)
			}
			size := func(name string) float64 {
				n, _ := strconv.ParseFloat(child["attributes"].(map[string]any)[name].(string), 64)
				return n
			}
			b.right, b.bottom = b.left+size("width"), b.top+size("height")
			boxes = append(boxes, b)
		}
		boxes = append(boxes, boxesIn(t, child)...)
	}
	return boxes
}

// expectTidy checks that groups hold their own below their headers, and that nothing else overlaps.
func expectTidy(t *testing.T, p *Picture) {
	t.Helper()
	var drawing map[string]any
	if err := p.call("stillDrawing", &drawing); err != nil {
		t.Fatal(err)
	}
	parents := map[string]string{}
	for _, i := range slices.Concat(p.Groups, p.Nodes) {
		parents[i.ID] = i.Parent
	}
	boxes := boxesIn(t, drawing)
	for _, a := range boxes {
		for _, b := range boxes {
			inside := func(inner, outer box) bool {
				return parents[inner.id] == outer.id || parents[parents[inner.id]] == outer.id
			}
			sameLabel := a.class == "label" && b.class == "label" && a.left == b.left && a.top == b.top
			labelOnGroup := a.class+b.class == "labelgroup" || a.class+b.class == "grouplabel"
			switch {
			case a.id == b.id || inside(a, b) || sameLabel || labelOnGroup:
			case inside(b, a):
				if !a.holds(b) {
					t.Fatalf("%v does not hold %v", a, b)
				}
			case a.overlaps(b):
				t.Fatalf("%v overlaps %v", a, b)
			}
		}
	}
}

func TestRandomPicturesAreTidy(t *testing.T) {
	for seed := range uint64(25) {
		r := rand.New(rand.NewPCG(seed, 0))
		manifests := []string{closed("a"), closed("b"), closed("a-namespace-with-a-long-name")}
		var pods []string
		for i := range 2 + r.IntN(7) {
			namespace, name := []string{"a", "b", "open", "a-namespace-with-a-long-name"}[r.IntN(4)], fmt.Sprint(strings.Repeat("w", 1+r.IntN(20)), i)
			manifests, pods = append(manifests, pod(namespace, name)), append(pods, namespace+"/"+name)
		}
		for range r.IntN(10) {
			if rule := allow(pods[r.IntN(len(pods))], pods[r.IntN(len(pods))], 1+999*r.IntN(3)); !slices.Contains(manifests, rule) {
				manifests = append(manifests, rule)
			}
		}
		model := modelOf(t, manifests...)
		model.Clusters[0].Name = []string{"", "east"}[seed%2]
		t.Run(fmt.Sprint(seed), func(t *testing.T) { expectTidy(t, New("", model, nil)) })
	}
}

func TestTheCorpusIsDrawn(t *testing.T) {
	corpus := os.Getenv("PADDOCK_CORPUS")
	if corpus == "" {
		t.Skip("PADDOCK_CORPUS is unset")
	}
	inputs := []string{filepath.Join(corpus, "online-boutique")}
	for _, pattern := range []string{"projects/*.yaml", "recipes/*.yaml", "connectivity/*topolog*_*/input", "connectivity/ipblockstest/input"} {
		found, _ := filepath.Glob(filepath.Join(corpus, pattern))
		if len(found) == 0 {
			t.Fatalf("the corpus has no %s", pattern)
		}
		inputs = append(inputs, found...)
	}
	for _, input := range inputs {
		t.Run(strings.TrimPrefix(input, corpus), func(t *testing.T) {
			model, err := load.Paths([]string{input}, load.Options{})
			if err != nil {
				t.Fatal(err)
			}
			p := New("", model, nil)
			expectTidy(t, p)
			if err := p.WriteHTML(io.Discard); err != nil {
				t.Fatal(err)
			}
		})
	}
}
