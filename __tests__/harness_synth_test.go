package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

// jsiiMutex guards every call into CDKTF, for jsii is not safe for goroutines.
var jsiiMutex sync.Mutex

// withApp calls use with a new app, and returns the app's output folder. Constructs
// and tokens may be touched only inside use, which must not call withApp or synth.
func withApp(t testing.TB, use func(app cdktf.App)) (outdir string) {
	t.Helper()
	outdir = filepath.Join(t.TempDir(), "cdktf.out")
	jsiiMutex.Lock()
	defer jsiiMutex.Unlock()
	use(cdktf.NewApp(&cdktf.AppConfig{Outdir: &outdir}))
	return outdir
}

// trySynth builds an app in this process, and synthesizes it into outdir.
func trySynth(t testing.TB, build func(app cdktf.App)) (outdir string, err error) {
	t.Helper()
	outdir = withApp(t, func(app cdktf.App) {
		build(app)
		err = kube.Synth(app)
	})
	return outdir, err
}

// synth is trySynth for an app that must be valid.
func synth(t testing.TB, build func(app cdktf.App)) (outdir string) {
	t.Helper()
	outdir, err := trySynth(t, build)
	if err != nil {
		t.Fatalf("synth: %v", err)
	}
	return outdir
}

// stackJSON returns a synthesized stack's cdk.tf.json.
func stackJSON(t testing.TB, outdir, stack string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(outdir, "stacks", stack, "cdk.tf.json"))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// decodeJSON parses JSON that must be a T.
func decodeJSON[T any](t testing.TB, content []byte) T {
	t.Helper()
	var value T
	if err := json.Unmarshal(content, &value); err != nil {
		t.Fatalf("decoding %T: %v\n%s", value, err, content)
	}
	return value
}

// encodeJSON returns a value as JSON.
func encodeJSON(t testing.TB, value any) []byte {
	t.Helper()
	content, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// objectAt returns the object at a path in decoded JSON, or nil.
func objectAt(object map[string]any, path ...string) map[string]any {
	for _, key := range path {
		object, _ = object[key].(map[string]any)
	}
	return object
}
