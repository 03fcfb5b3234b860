package builder

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"embed"
	"errors"
	"sync"

	"github.com/aws/jsii-runtime-go/runtime"

	bindings "github.com/paddock-cdk/paddock/generated/kubernetes/jsii"
)

const packageName = "paddock-builder"

//go:embed package/index.js package/package.json package/.jsii
var files embed.FS

// tarball is the files as an npm package, which is the form that jsii loads.
var tarball = sync.OnceValue(func() []byte {
	var packed bytes.Buffer
	compressed := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressed)
	var err error
	for _, name := range []string{"package/index.js", "package/package.json", "package/.jsii"} {
		content, readErr := files.ReadFile(name)
		headerErr := archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(content))})
		_, writeErr := archive.Write(content)
		err = errors.Join(err, readErr, headerErr, writeErr)
	}
	if err = errors.Join(err, archive.Close(), compressed.Close()); err != nil {
		panic(err) // All of it is in memory.
	}
	return packed.Bytes()
})

// load is cheap once done. It is called each time because jsii.Close starts a new Node.
func load() {
	bindings.Initialize()
	runtime.Load(packageName, "0.0.0", tarball())
}
