// Package kubetest asserts who can reach whom in a Paddock app, with no cluster and no Terraform.
//
// [Synth] builds and synthesizes the app. The assertions then judge the Terraform JSON that came out, so
// overrides, raw bindings and open namespaces count as rules do. One that fails prints why.
//
// No assertion passes for want of something to judge: it fails if a peer names nothing that the app
// knows of, and if its verdict hangs on a value known only at apply.
package kubetest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/internal/bridge"
	"github.com/paddock-cdk/paddock/internal/guardrail"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
)

// T is the part of testing.T that the package uses.
type T interface {
	Helper()
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// Network is what a synthesized app allows. Parallel tests may share one.
type Network struct {
	app      cdktf.App
	clusters []cluster
}

type cluster struct {
	name  string
	judge *guardrail.Judge
}

// node guards CDKTF's Node process, which serves one goroutine at a time.
var node sync.Mutex

// Synth calls build with a new app, and synthesizes that into a temporary folder, which it removes. It
// ends the test if synth fails.
//
// CDKTF is not safe for goroutines, so calls of Synth take turns. A parallel test may therefore call
// CDKTF, and Paddock's constructors, only within build.
func Synth(t T, build func(app cdktf.App)) *Network {
	t.Helper()
	n, err := synth(build)
	if err != nil {
		t.Fatalf("synth failed:\n%v", err)
	}
	return n
}

func synth(build func(app cdktf.App)) (*Network, error) {
	if build == nil {
		return nil, errors.New("build is nil; pass a function that declares the app's stacks")
	}
	outdir, err := os.MkdirTemp("", "kubetest-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(outdir) }()
	node.Lock()
	defer node.Unlock()
	n := &Network{app: cdktf.NewApp(&cdktf.AppConfig{Outdir: &outdir})}
	build(n.app)
	if err := kube.Synth(n.app); err != nil {
		return nil, err
	}
	if stacks, _ := os.ReadDir(filepath.Join(outdir, "stacks")); len(stacks) == 0 {
		return nil, errors.New("the app has no stacks; declare them in the app that build is given")
	}
	model, err := load.Paths([]string{outdir}, load.Options{})
	if err != nil {
		return nil, err
	}
	for _, c := range model.Clusters {
		n.clusters = append(n.clusters, cluster{c.Name, guardrail.NewJudge(reach.New(c))})
	}
	return n, nil
}

// resolve gives what some peers stand for, and the clusters that know of them all.
func (n *Network) resolve(q bridge.Question) (traffic bridge.Traffic, clusters []cluster, err error) {
	if n == nil || n.app == nil {
		return traffic, nil, errors.New("there is no app; get the Network from kubetest.Synth")
	}
	node.Lock()
	defer node.Unlock()
	q.App = n.app
	if traffic, err = bridge.Resolve(q); err != nil {
		return traffic, nil, err
	}
	err = errors.New("the peers' cluster has nothing in it")
	for _, c := range n.clusters {
		if traffic.Cluster != nil && *traffic.Cluster != c.name && len(n.clusters) > 1 {
			continue
		}
		if problems := c.judge.Unmatched(traffic.Connections, false); len(problems) > 0 {
			err = fmt.Errorf("a peer matches nothing: %s", strings.Join(problems, "\n"))
		} else {
			clusters = append(clusters, c)
		}
	}
	if len(clusters) > 0 {
		err = nil
	}
	return traffic, clusters, err
}
