//go:build unix

// Localcluster runs a throwaway Kubernetes control plane for `make demo`,
// `make cluster-up` and `make cluster-down`.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/paddock-cdk/paddock/internal/localcluster"
)

const usage = `usage: localcluster up DIR              start a cluster in the background
       localcluster down DIR            stop it
       localcluster serve DIR           run one until interrupted
       localcluster run DIR COMMAND...  run one for as long as COMMAND`

func main() {
	if err := dispatch(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func dispatch(args []string) error {
	if len(args) < 2 {
		return errors.New(usage)
	}
	dir, err := filepath.Abs(args[1])
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()

	switch verb, command := args[0], args[2:]; {
	case verb == "up" && len(command) == 0:
		return up(ctx, dir)
	case verb == "down" && len(command) == 0:
		return down(dir)
	case verb == "serve" && len(command) == 0:
		return withCluster(ctx, dir, func(*localcluster.Cluster) error {
			<-ctx.Done()
			return nil
		})
	case verb == "run" && len(command) > 0:
		return withCluster(ctx, dir, func(c *localcluster.Cluster) error { return run(ctx, c, command) })
	default:
		return errors.New(usage)
	}
}

// withCluster claims dir, and keeps a cluster there while use runs.
func withCluster(ctx context.Context, dir string, use func(*localcluster.Cluster) error) error {
	release, err := claim(dir)
	if err != nil {
		return err
	}
	defer release()
	c, err := localcluster.Start(ctx, dir)
	if err != nil {
		return err
	}
	defer c.Stop()
	fmt.Println(readyPrefix + c.Host)
	return use(c)
}

// run runs a command with kubectl and the Terraform provider pointed at the cluster.
func run(ctx context.Context, c *localcluster.Cluster, command []string) error {
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	// On an interrupt a shell waits for its child, so Terraform gets to finish up.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 30 * time.Second
	cmd.Env = append(os.Environ(), "KUBECONFIG="+c.Kubeconfig, "KUBE_CONFIG_PATH="+c.Kubeconfig)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", command[0], err)
	}
	return nil
}
