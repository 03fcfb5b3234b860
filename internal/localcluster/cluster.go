// Package localcluster runs a throwaway Kubernetes control plane on loopback:
// etcd, kube-apiserver and kube-controller-manager, all found on PATH.
//
// There is no kubelet and no scheduler, so pods are admitted and stay Pending.
package localcluster

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

const (
	loopback     = "127.0.0.1"
	startTimeout = 3 * time.Minute
	// A port is free when it is chosen, but another process may take it first.
	startAttempts = 3
)

// Cluster is a running control plane. Its servers die with the process that
// started them, on Linux even when that is killed.
type Cluster struct {
	// Host is the API server's URL.
	Host string
	// Token is a bearer token with every permission.
	Token string
	// CACertificate is the PEM certificate that the API server is trusted by.
	CACertificate string
	// Kubeconfig is the absolute path of a kubeconfig whose one context is [Context].
	Kubeconfig string
	// Client sends requests that trust the API server and carry Token.
	Client *http.Client

	dir     string
	servers []*server
}

// Start starts an empty cluster, and returns when its controllers are at work.
// Data, credentials and logs go in dir, and replace those of an earlier cluster.
// The context limits only the start.
func Start(ctx context.Context, dir string) (*Cluster, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()

	for attempt := 1; ; attempt++ {
		c := &Cluster{dir: dir, Kubeconfig: KubeconfigPath(dir)}
		err := c.start(ctx)
		if err == nil {
			return c, nil
		}
		c.Stop()
		if !errors.Is(err, errPortTaken) || attempt == startAttempts {
			return nil, fmt.Errorf("starting a local cluster: %w", err)
		}
	}
}

// Stop kills the servers and waits for them. The logs stay. It may be called twice.
func (c *Cluster) Stop() {
	for _, s := range slices.Backward(c.servers) {
		s.kill()
	}
	c.servers = nil
	// Leftovers do no harm: the next Start replaces both.
	_ = os.RemoveAll(c.path("etcd"))
	_ = os.Remove(c.Kubeconfig)
}

func (c *Cluster) start(ctx context.Context) error {
	if err := errors.Join(os.RemoveAll(c.path("etcd")), os.MkdirAll(c.dir, 0o700)); err != nil {
		return err
	}
	ports, err := freePorts(3)
	if err != nil {
		return err
	}
	c.Host = "https://" + net.JoinHostPort(loopback, ports[0])
	etcd := "http://" + net.JoinHostPort(loopback, ports[1])
	peer := "http://" + net.JoinHostPort(loopback, ports[2])
	if err := c.writeCredentials(); err != nil {
		return err
	}

	err = c.run("etcd",
		"--data-dir="+c.path("etcd"),
		"--listen-client-urls="+etcd,
		"--advertise-client-urls="+etcd,
		"--listen-peer-urls="+peer,
		"--initial-advertise-peer-urls="+peer,
		"--initial-cluster=default="+peer,
		"--unsafe-no-fsync",
		// The only member would wait out a whole election before it serves.
		"--heartbeat-interval=20",
		"--election-timeout=100",
	)
	if err != nil {
		return err
	}
	if err := c.await(ctx, http.DefaultClient, etcd+"/health"); err != nil {
		return err
	}

	err = c.run("kube-apiserver",
		"--etcd-servers="+etcd,
		"--bind-address="+loopback,
		"--advertise-address="+loopback,
		"--secure-port="+ports[0],
		// The reconciler refuses a loopback address.
		"--endpoint-reconciler-type=none",
		"--tls-cert-file="+c.path(certFile),
		"--tls-private-key-file="+c.path(keyFile),
		"--token-auth-file="+c.path(tokenFile),
		"--authorization-mode=RBAC",
		"--service-account-issuer="+c.Host,
		"--service-account-key-file="+c.path(keyFile),
		"--service-account-signing-key-file="+c.path(keyFile),
		"--service-cluster-ip-range=10.96.0.0/16,fd00:10:96::/112",
		"--allow-privileged",
		"--enable-priority-and-fairness=false",
		"--profiling=false",
	)
	if err != nil {
		return err
	}
	if err := c.await(ctx, c.Client, c.Host+"/readyz"); err != nil {
		return err
	}

	err = c.run("kube-controller-manager",
		"--kubeconfig="+c.Kubeconfig,
		"--root-ca-file="+c.path(certFile),
		"--service-account-private-key-file="+c.path(keyFile),
		"--secure-port=0",
		"--leader-elect=false",
		// Deleting one namespace takes two requests for every kind of object.
		"--kube-api-qps=1000",
		"--kube-api-burst=2000",
		"--concurrent-namespace-syncs=32",
	)
	if err != nil {
		return err
	}
	// A controller creates this account, and no pod is admitted without one.
	return c.await(ctx, c.Client, c.Host+"/api/v1/namespaces/default/serviceaccounts/default")
}

func (c *Cluster) path(name string) string {
	return filepath.Join(c.dir, name)
}

func (c *Cluster) run(name string, args ...string) error {
	s, err := startServer(name, args, c.path(name+".log"))
	if err == nil {
		c.servers = append(c.servers, s)
	}
	return err
}

// await polls url until it answers 200, or a server exits.
func (c *Cluster) await(ctx context.Context, client *http.Client, url string) error {
	for !answers(ctx, client, url) {
		for _, s := range c.servers {
			if err := s.failure(); err != nil {
				return err
			}
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("waiting for %s (logs are in %s): %w", url, c.dir, ctx.Err())
		case <-time.After(50 * time.Millisecond):
		}
	}
	return nil
}

func answers(ctx context.Context, client *http.Client, url string) bool {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return false
	}
	response, err := client.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}

func freePorts(n int) ([]string, error) {
	var ports []string
	for range n {
		listener, err := net.Listen("tcp", net.JoinHostPort(loopback, "0"))
		if err != nil {
			return nil, err
		}
		// Held until all are chosen, so that they differ.
		defer func() { _ = listener.Close() }()
		ports = append(ports, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports, nil
}
