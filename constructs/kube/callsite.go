package kube

import (
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/paddock-cdk/paddock/internal/diag"
)

const libraryPrefix = "github.com/paddock-cdk/paddock/constructs/"

// callSite is the line of the user's code that called into the library.
func callSite() diag.Position {
	var callers [24]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers[:])])
	for {
		frame, more := frames.Next()
		ours := strings.HasPrefix(frame.Function, libraryPrefix) && !strings.HasSuffix(frame.File, "_test.go")
		if !ours || !more {
			return diag.Position{File: portablePath(frame.File), Line: frame.Line}
		}
	}
}

// roots holds what a file's path may start with: the working folder, or under -trimpath the module.
var roots = sync.OnceValue(func() []string {
	var roots []string
	if dir, err := os.Getwd(); err == nil {
		roots = append(roots, filepath.ToSlash(dir))
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Path != "" {
		roots = append(roots, info.Main.Path)
	}
	return roots
})

// portablePath keeps the build machine's folders out of the output, which is then the same everywhere.
func portablePath(file string) string {
	for _, root := range roots() {
		if relative, ok := strings.CutPrefix(file, root+"/"); ok {
			return relative
		}
	}
	return filepath.Base(filepath.Dir(file)) + "/" + filepath.Base(file)
}
