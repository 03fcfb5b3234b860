package localcluster

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Clusters that do start are tested in __tests__, which has the real servers.

func TestStartNamesAMissingServer(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := Start(t.Context(), t.TempDir())
	if err == nil || !strings.Contains(err.Error(), `"etcd": executable file not found`) {
		t.Errorf("Start() = %v, want an error that names etcd", err)
	}
}

func TestStartRetriesOnlyATakenPort(t *testing.T) {
	for message, wantStarts := range map[string]int{
		"disk is full":                 1,
		"bind: address already in use": startAttempts,
	} {
		t.Run(message, func(t *testing.T) {
			bin, dir := t.TempDir(), t.TempDir()
			script := "#!/bin/sh\necho >>\"$0.starts\"\necho '" + message + "'\nexit 1\n"
			if err := os.WriteFile(filepath.Join(bin, "etcd"), []byte(script), 0o700); err != nil {
				t.Fatal(err)
			}
			t.Setenv("PATH", bin)

			if _, err := Start(t.Context(), dir); err == nil || !strings.Contains(err.Error(), message) {
				t.Errorf("Start() = %v, want an error that quotes the log", err)
			}
			if starts, err := os.ReadFile(filepath.Join(bin, "etcd.starts")); len(starts) != wantStarts {
				t.Errorf("etcd started %d times (%v), want %d", len(starts), err, wantStarts)
			}
			if _, err := os.Stat(KubeconfigPath(dir)); !os.IsNotExist(err) {
				t.Errorf("a failed start left its kubeconfig: %v", err)
			}
		})
	}
}
