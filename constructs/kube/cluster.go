package kube

import (
	"reflect"

	"github.com/paddock-cdk/paddock/internal/apicheck"
)

// Cluster says which cluster a namespace is in, how to connect to it, and where its own parts are.
// With no connection field set, the provider reads its environment variables, such as KUBE_CONFIG_PATH.
type Cluster struct {
	// Name tells clusters apart: peers resolve within one cluster. All unnamed clusters are one.
	Name string
	// Details describe the cluster to people, in paddock graph: its region, its version.
	Details map[string]string

	// Kubeconfig is the path of a kubeconfig file; "~" is expanded. It cannot be combined with Host.
	Kubeconfig string
	// Context is the context to use from the kubeconfig. Left out, its current context.
	Context string

	// Host is the API server's URL.
	Host string
	// CACertificate is the PEM of the authority that signed the API server's certificate. Left out, the
	// system's authorities.
	CACertificate string
	// Token is a bearer token. Pass a sensitive variable: a literal is written to cdk.tf.json. A
	// NamespaceStack comes before its variables, so there call Provider().Resource().SetToken instead.
	Token string
	// Exec fetches credentials by running a command. It cannot be combined with Token.
	Exec *ExecCredentials

	// ProviderVersion is the version constraint on hashicorp/kubernetes. Left out, "~> 2.37.1".
	ProviderVersion string
	// NoWait stops an apply from waiting for rollouts, jobs and load balancers, for a cluster that has
	// no nodes. Left out, it waits.
	NoWait bool

	// APIServerAddresses are the API server's endpoints as pods reach them after address translation
	// (kubectl get endpointslice kubernetes), in any form that Addresses takes. APIServer needs them.
	APIServerAddresses []string
	// APIServerPorts are those endpoints' TCP ports. Left out, 443 and 6443.
	APIServerPorts []int
	// NodeAddresses are the nodes' addresses, in any form that Addresses takes. Nodes needs them.
	NodeAddresses []string
}

// ExecCredentials is a credential plugin, such as aws eks get-token or gke-gcloud-auth-plugin.
type ExecCredentials struct {
	// Command is the program to run. It is required.
	Command string
	// Args are its arguments.
	Args []string
	// Env is added to its environment.
	Env map[string]string
	// APIVersion is the version of its output. Left out, client.authentication.k8s.io/v1beta1.
	APIVersion string
}

// APIServer is the cluster's API server, on its ports.
func (c Cluster) APIServer() Peer {
	if len(c.APIServerAddresses) == 0 {
		return badPeer("the cluster's APIServerAddresses are not set; copy them from kubectl get endpointslice kubernetes")
	}
	ports := []Port{TCP(443), TCP(6443)}
	if len(c.APIServerPorts) > 0 {
		ports = nil
		for _, port := range c.APIServerPorts {
			ports = append(ports, TCP(port))
		}
	}
	return named("api-server", WithPorts(Addresses(c.APIServerAddresses...), ports...))
}

// Nodes is the cluster's nodes, which is also how pods on the host network are seen.
func (c Cluster) Nodes() Peer {
	if len(c.NodeAddresses) == 0 {
		return badPeer("the cluster's NodeAddresses are not set; give the nodes' subnet")
	}
	return named("nodes", Addresses(c.NodeAddresses...))
}

func (c Cluster) isZero() bool { return reflect.ValueOf(c).IsZero() }

func (c Cluster) check(p *apicheck.Problems) {
	p.Within("Cluster", func() {
		literal(p, "Name", c.Name)
		if c.Host != "" && (c.Kubeconfig != "" || c.Context != "") {
			p.Addf("Host is set along with Kubeconfig or Context; connect one way or the other")
		}
		if c.Token != "" && c.Exec != nil {
			p.Addf("Token and Exec are both set; keep one")
		}
		if c.Exec != nil {
			p.Required("Exec.Command", c.Exec.Command)
		}
		if len(c.APIServerAddresses) > 0 {
			resolve(p, "APIServerAddresses", c.APIServer())
		}
		if len(c.NodeAddresses) > 0 {
			resolve(p, "NodeAddresses", c.Nodes())
		}
	})
}
