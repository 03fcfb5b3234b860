//go:build unix

package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/paddock-cdk/paddock/internal/localcluster"
)

// readyPrefix starts the line by which a serving process says that its cluster is up.
const readyPrefix = "The API server is ready at "

// up starts `localcluster serve` in a session of its own, unless one runs already.
func up(ctx context.Context, dir string) error {
	pid, err := owner(dir)
	if err != nil {
		return err
	}
	if pid != 0 {
		fmt.Println("The cluster is already up.")
	} else if err := detach(ctx, dir); err != nil {
		return err
	}
	kubeconfig := localcluster.KubeconfigPath(dir)
	fmt.Printf("To point kubectl and Terraform at it:\n  export KUBECONFIG=%[1]q KUBE_CONFIG_PATH=%[1]q\n", kubeconfig)
	return nil
}

func detach(ctx context.Context, dir string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, "serve", dir)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		return err
	}
	// An interrupt before the cluster is ready must not leave half of one behind.
	defer context.AfterFunc(ctx, func() { _ = cmd.Process.Signal(syscall.SIGTERM) })()

	output := bufio.NewReader(pipe)
	line, _ := output.ReadString('\n')
	if strings.HasPrefix(line, readyPrefix) {
		fmt.Print(line)
		return nil
	}
	rest, _ := io.ReadAll(output)
	return errors.Join(errors.New(strings.TrimSpace(line+string(rest))), cmd.Wait())
}

// down stops the process that serves dir, and waits until its servers are gone.
func down(dir string) error {
	pid, err := owner(dir)
	if err != nil {
		return err
	}
	if pid == 0 {
		fmt.Println("No cluster is running.")
		return nil
	}
	if err := syscall.Kill(pid, syscall.SIGTERM); err != nil {
		return err
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		current, err := owner(dir)
		if err != nil {
			return err
		}
		if current != pid {
			fmt.Println("The cluster is stopped.")
			return nil
		}
	}
	return fmt.Errorf("process %d has not stopped after a minute", pid)
}
