package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// result is what one run of the command line gave.
type result struct {
	stdout, stderr string
	status         int
}

// run runs the command line in this process.
func run(t *testing.T, stdin string, args ...string) result {
	t.Helper()
	var stdout, stderr strings.Builder
	status := Run(args, strings.NewReader(stdin), &stdout, &stderr)
	return result{stdout.String(), stderr.String(), status}
}

// saved writes text to a file that goes with the test, and gives its path.
func saved(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
