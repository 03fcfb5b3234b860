package kube

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
)

func TestASecondGoroutineIsStoppedBeforeItReachesNode(t *testing.T) {
	app := cdktf.NewApp(&cdktf.AppConfig{Outdir: new(t.TempDir())})
	done := alone() // As if a first goroutine were waiting for Node.
	stopped := make(chan any)
	go func() {
		defer func() { stopped <- recover() }()
		NewNamespaceStack(app, "shop", NamespaceStackProps{})
	}()
	message := fmt.Sprint(<-stopped)
	done()
	if !strings.HasPrefix(message, "one_goroutine_test.go:17: constructs are being declared from several goroutines at once") {
		t.Errorf("got %s", message)
	}
	if NewNamespaceStack(app, "shop", NamespaceStackProps{}); Synth(app) != nil {
		t.Error("the app did not survive")
	}
}
