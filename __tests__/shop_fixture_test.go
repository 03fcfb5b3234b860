package e2e

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/apps"
	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/internal/localcluster"
)

// exampleCluster is the cluster that main.go describes, with no waits.
var exampleCluster = kube.Cluster{NoWait: true, APIServerAddresses: []string{"10.0.0.2"}, APIServerPorts: []int{6443}}

// shopFiles holds the paths of all the forms in which the deployed shop can be read.
type shopFiles struct {
	// Outdir is a cdktf.out with the one stack "shop".
	Outdir string
	// Plan is the JSON of the plan that created everything.
	Plan string
	// State is what `terraform show -json` printed, and RawState the state file.
	State, RawState string
	// Live is `kubectl get -o yaml` of the shop's namespaces and all that they hold, pods too.
	Live string
}

var (
	shopOnce sync.Once
	shopDone *shopFiles
)

// deployedShop deploys apps.Shop once, to a cluster of its own, since its names are fixed.
func deployedShop(t *testing.T) shopFiles {
	t.Helper()
	shopOnce.Do(func() { shopDone = deployShop(t) })
	if shopDone == nil {
		t.Fatal("the shop could not be deployed; see the first test that asked for it")
	}
	return *shopDone
}

func deployShop(t *testing.T) *shopFiles {
	dir := filepath.Join(scratch, "shop")
	files := &shopFiles{
		Outdir: filepath.Join(dir, "cdktf.out"), Plan: filepath.Join(dir, "plan.json"), Live: filepath.Join(dir, "live.yaml"),
		State: filepath.Join(dir, "state.json"), RawState: filepath.Join(dir, "terraform.tfstate"),
	}
	own, err := localcluster.Start(context.Background(), filepath.Join(dir, "cluster"))
	if err != nil {
		t.Fatal(err)
	}
	defer own.Stop()
	if err := os.CopyFS(files.Outdir, os.DirFS(synth(t, func(app cdktf.App) { apps.Shop(app, apps.Settings{Cluster: exampleCluster}) }))); err != nil {
		t.Fatal(err)
	}
	tf := newTerraform(t, "shop")
	tf.Cluster, tf.StatePath = &cluster{own}, files.RawState
	writeFile(t, files.Plan, tf.load(files.Outdir).plan().JSON)
	tf.run("apply", "plan")
	writeFile(t, files.State, tf.state())

	live := tf.Cluster.kubectl(t, "get", "--output=yaml", "namespace/shop", "namespace/data", "namespace/monitoring", "ingressclass/traefik")
	for _, namespace := range []string{"shop", "data", "monitoring"} {
		live += "---\n" + tf.Cluster.kubectl(t, "get", "--output=yaml", "--namespace", namespace,
			"all,networkpolicy,ingress,configmap,secret,serviceaccount,pvc,pdb,role,rolebinding,quota,limitrange")
	}
	writeFile(t, files.Live, []byte(live))
	return files
}
