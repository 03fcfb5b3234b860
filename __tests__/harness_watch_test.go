package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// event is one change to an object.
type event[T any] struct {
	// Type is "ADDED", "MODIFIED" or "DELETED".
	Type   string
	Object T
}

// watch records what happens to the objects of one type in a namespace, which need
// not exist yet. It returns the objects that are there now, and a function that ends
// the watch and returns every change since, in the order the API server made them.
func watch[T any](t testing.TB, c *cluster, namespace string) (before []T, stop func() []event[T]) {
	t.Helper()
	before, version := listWithVersion[T](t, c, namespace)
	w := &watcher[T]{cluster: c, path: collectionPath(t, new(T), namespace), version: version}

	ctx, cancel := context.WithCancel(t.Context())
	t.Cleanup(cancel)
	ended := make(chan error, 1)
	go func() { ended <- w.follow(ctx, "") }()

	return before, func() []event[T] {
		t.Helper()
		cancel()
		if err := <-ended; err != nil && !errors.Is(err, context.Canceled) {
			t.Fatalf("watching %s: %v", w.path, err)
		}
		// Changes may still have been on their way, so ask again from the last one seen.
		if err := w.follow(t.Context(), "&timeoutSeconds=1"); err != nil {
			t.Fatalf("watching %s: %v", w.path, err)
		}
		return w.events
	}
}

type watcher[T any] struct {
	cluster *cluster
	path    string
	version string
	events  []event[T]
}

// follow records the changes after w.version until the context or the server ends the request.
func (w *watcher[T]) follow(ctx context.Context, query string) error {
	url := w.path + "?watch=true&allowWatchBookmarks=true&resourceVersion=" + w.version + query
	stream, err := w.cluster.open(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	defer stream.Close()
	for decoder := json.NewDecoder(stream); ; {
		var raw event[json.RawMessage]
		if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if raw.Type == "ERROR" {
			return fmt.Errorf("the API server says %s", raw.Object)
		}
		change := event[T]{Type: raw.Type}
		if err := json.Unmarshal(raw.Object, &change.Object); err != nil {
			return err
		}
		w.version = any(&change.Object).(metav1.Object).GetResourceVersion()
		if change.Type != "BOOKMARK" {
			w.events = append(w.events, change)
		}
	}
}
