package kube

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
)

// backup is the output folder as it was before a synth. CDKTF writes one stack before it validates the
// next, and guardrails judge what was written, so a failure has to be undone.
type backup struct {
	// files holds each file's content, or nil for one that did not exist.
	files map[string][]byte
}

func backUp(app cdktf.App) *backup {
	b := &backup{files: map[string][]byte{}}
	outdir := *app.Outdir()
	paths := []string{filepath.Join(outdir, "manifest.json")}
	for _, s := range allStacks(app) {
		paths = append(paths, filepath.Join(outdir, "stacks", *s.Node().Id(), "cdk.tf.json"))
	}
	for _, path := range paths {
		if content, err := os.ReadFile(path); err == nil || errors.Is(err, fs.ErrNotExist) {
			b.files[path] = content
		}
	}
	return b
}

func (b *backup) restore() error {
	if b == nil {
		return nil
	}
	for path, content := range b.files {
		var err error
		if content != nil {
			err = os.WriteFile(path, content, 0o600)
		} else if err = os.Remove(path); err == nil && filepath.Base(path) == "cdk.tf.json" {
			// The folder stays if it holds anything else, such as state.
			_ = os.Remove(filepath.Dir(path))
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("the output of the failed synth could not be taken back, so do not deploy it: %w", err)
		}
	}
	return nil
}
