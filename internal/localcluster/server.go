package localcluster

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
)

var errPortTaken = errors.New("a port was taken")

// server is one process of the control plane.
type server struct {
	name string
	log  string
	cmd  *exec.Cmd
	done chan struct{}
}

func startServer(name string, args []string, logPath string) (*server, error) {
	log, err := os.Create(logPath)
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }() // The child has its own descriptor.

	s := &server{name: name, log: logPath, cmd: exec.Command(name, args...), done: make(chan struct{})}
	s.cmd.Stdout, s.cmd.Stderr = log, log
	s.cmd.SysProcAttr = tiedToParent()
	// The user's settings for etcd or Kubernetes are meant for another cluster.
	s.cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "ETCD_") || strings.HasPrefix(variable, "KUBE")
	})

	started := make(chan error)
	go func() {
		// The kernel kills the child when the thread that started it ends, not the process.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(s.done)
		err := s.cmd.Start()
		started <- err
		if err == nil {
			_ = s.cmd.Wait() // failure reports the exit status.
		}
	}()
	return s, <-started
}

// kill skips the graceful shutdown: it takes seconds, and the data is thrown away.
func (s *server) kill() {
	_ = s.cmd.Process.Kill() // It fails only when the process is gone.
	<-s.done
}

// failure returns nil while the server runs, and afterwards the end of its log.
func (s *server) failure() error {
	select {
	case <-s.done:
	default:
		return nil
	}
	log, err := os.ReadFile(s.log)
	if err != nil {
		return fmt.Errorf("%s ended with %s: %w", s.name, s.cmd.ProcessState, err)
	}
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	tail := strings.Join(lines[max(0, len(lines)-10):], "\n")
	if strings.Contains(tail, "address already in use") {
		return fmt.Errorf("%s: %w:\n%s", s.name, errPortTaken, tail)
	}
	return fmt.Errorf("%s ended with %s; %s ends:\n%s", s.name, s.cmd.ProcessState, s.log, tail)
}
