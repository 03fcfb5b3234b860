package onprem

import (
	"fmt"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/internal/bridge"
	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/tftext"
)

// ClusterProps configures a Cluster. Exactly one of Description, File and Variables is required.
type ClusterProps struct {
	// Description describes the cluster in Go.
	Description Description
	// File is the path of a .tfvars or .tfvars.json file that describes it. Its other variables are left alone.
	File string
	// FS holds File, as an embed.FS may. Left out, File is on disk, relative to the working folder.
	FS fs.FS
	// Variables leaves the description to deploy time. Each stack that uses it declares the Terraform
	// variables, with their defaults and validations, which need Terraform or OpenTofu 1.9.
	Variables bool

	// Cluster says how to connect, and what the description does not. Its APIServerAddresses and
	// APIServerPorts are the control-plane nodes'. Left out, its Name is the description's, or with
	// Variables the construct's id.
	Cluster kube.Cluster
	// IngressPods is the controller behind the ingress address. Left out, the one that Anthos bundles: the
	// pods labelled istio=ingress-gke-system in gke-system.
	IngressPods kube.Peer
	// IngressHTTPPort and IngressHTTPSPort are those pods' ports behind 80 and 443. Left out, 80 and 443.
	IngressHTTPPort, IngressHTTPSPort int
}

// Cluster is an on-premises cluster that exists already. Each stack that goes to it gets the outputs
// <id>_name, <id>_project, <id>_region, <id>_version and <id>_control_plane.
type Cluster struct {
	constructs.Construct
	host        bridge.Host
	id          string
	description Description
	// variables is nil unless the description is left to deploy time.
	variables *variables
	// poolsKnown is false when the description's pools are not to be had at synth, or are faulty.
	poolsKnown bool
	// asked holds the pools that were handed out while they were not known.
	asked []kube.AddressPool

	location kube.Cluster
	// nodes is the control-plane nodes, or nil.
	nodes   kube.Peer
	ingress kube.Peer
	// apiServerUsed is set once APIServer has been called.
	apiServerUsed bool
}

// NewCluster takes in a cluster's description, whose problems kube.Synth returns with the app's others.
// Its scope is mostly the app, since stacks are declared with its [Cluster.Cluster].
func NewCluster(scope constructs.Construct, id string, props ClusterProps) *Cluster {
	c := &Cluster{id: id}
	c.host = bridge.Enter(c, scope, id)
	c.describe(props)
	c.locate(props.Cluster)
	c.ingress = c.ingressPeer(props)
	c.host.Describe(bridge.LoadBalancer{
		Cluster: c.location.Name, IngressAddress: c.description.IngressVIP,
		Pools: func() any { return slices.Concat(c.description.LBAddressPools, c.asked) },
		Complete: c.poolsKnown && !slices.ContainsFunc(c.description.LBAddressPools, func(pool kube.AddressPool) bool {
			return slices.ContainsFunc(pool.Addresses, tftext.HasToken)
		}),
	}, c.finish)
	return c
}

// describe settles the description. What is faulty becomes a token, which passes every later check, so
// that one mistake is reported once.
func (c *Cluster) describe(props ClusterProps) {
	var problems findings
	d, readable := &c.description, false
	switch inGo, inFile := !reflect.ValueOf(props.Description).IsZero(), props.File != ""; {
	case props.FS != nil && !inFile:
		c.host.Errorf("FS is set and File is not; give the path of the variables file within it")
	case inGo && inFile || props.Variables == (inGo || inFile):
		c.host.Errorf("it needs exactly one description; set Description, File or Variables")
	case props.Variables:
		c.variables = newVariables(c.host)
		*d = c.variables.description()
		return
	case inGo:
		*d = props.Description.clone()
		d.setDefaults()
		problems, readable = d.check(), true
		inGo := strings.NewReplacer(fieldNames()...)
		for _, problem := range problems {
			problem.Subject = "Description." + inGo.Replace(problem.Subject)
			c.host.Errorf("%v", problem)
		}
	default:
		if data, err := readFile(props.FS, props.File); err != nil {
			c.host.Errorf("cannot read %s: %v; check File, which is relative to FS or else to the working folder", props.File, err)
		} else {
			*d, problems, readable = decode(props.File, data)
			c.host.Report(diag.List(problems))
		}
	}

	faulty := func(name string) bool { return !readable || problems.about(name) }
	for _, v := range d.texts() {
		if faulty(v.name) {
			*v.value = placeholder()
		}
	}
	if faulty(adminEmails) {
		d.AdminUserEmails = []string{placeholder()}
	}
	if c.poolsKnown = !faulty(addressPools); !c.poolsKnown {
		d.LBAddressPools = nil
	}
}

// placeholder stands for a value that has been reported, and so is never written.
func placeholder() string { return *cdktf.Token_AsString(cdktf.Token_AsAny([]any{"faulty"}), nil) }

// locate adds the description to the user's kube.Cluster.
func (c *Cluster) locate(given kube.Cluster) {
	d := &c.description
	c.location = given
	if given.Name == "" {
		if c.location.Name = d.ClusterName; tftext.HasToken(d.ClusterName) {
			c.location.Name = c.id
		}
	}
	size := c.size()
	c.location.Details = map[string]string{
		"project": d.ProjectID, "region": d.Region, "version": d.OnPremVersion,
		"control plane": fmt.Sprintf("%v x %v CPUs, %v MB", size[replicas], size[cpus], size[memory]),
	}
	if c.location.Name != d.ClusterName {
		c.location.Details["name"] = d.ClusterName
	}
	maps.Copy(c.location.Details, given.Details)

	c.location.APIServerAddresses, c.location.APIServerPorts = []string{d.ControlPlaneVIP}, []int{httpsPort}
	switch {
	case len(given.APIServerAddresses) == 0 && len(given.APIServerPorts) > 0:
		c.host.Errorf("Cluster.APIServerPorts is set and its APIServerAddresses are not; give the control-plane nodes' addresses")
	case len(given.APIServerAddresses) > 0 && c.host.CheckPeer("the control-plane nodes", given.APIServer()):
		given.APIServerAddresses, given.APIServerPorts = slices.Clone(given.APIServerAddresses), slices.Clone(given.APIServerPorts)
		c.nodes = given.APIServer()
		c.location.APIServerAddresses = append(c.location.APIServerAddresses, given.APIServerAddresses...)
		if c.location.APIServerPorts = given.APIServerPorts; len(given.APIServerPorts) > 0 && !slices.Contains(given.APIServerPorts, httpsPort) {
			c.location.APIServerPorts = slices.Concat([]int{httpsPort}, given.APIServerPorts)
		}
	}
}

// size gives the control plane's numbers, or their tokens, by variable.
func (c *Cluster) size() map[string]any {
	size := map[string]any{}
	for _, v := range c.description.numbers() {
		if size[v.name] = *v.value; c.variables != nil {
			size[v.name] = c.variables.text(v.name)
		}
	}
	return size
}

// Cluster gives the cluster for a stack, a provider or a namespace. Its Details identify it in paddock graph.
func (c *Cluster) Cluster() kube.Cluster {
	location := c.location
	location.Details = maps.Clone(location.Details)
	location.APIServerAddresses, location.APIServerPorts = slices.Clone(location.APIServerAddresses), slices.Clone(location.APIServerPorts)
	return location
}

// Description gives the description with its defaults. With Variables its strings and AdminUserEmails
// are tokens, and its numbers and pools are left out.
func (c *Cluster) Description() Description { return c.description.clone() }

// finish runs at synth, when the cluster's stacks and Services are known.
func (c *Cluster) finish(stacks []any, requests []bridge.AddressRequest) {
	if c.variables != nil {
		c.variables.demands = demands(c.asked, requests)
	}
	for _, each := range stacks {
		stack := each.(cdktf.TerraformStack)
		if c.variables != nil {
			c.variables.declareIn(stack)
		}
		c.addOutputs(stack)
	}
	if c.apiServerUsed && c.nodes == nil {
		c.host.Notef(c.location.Name, "the API server of %s is only its virtual address, and most network plugins see a control-plane node's; "+
			"set Cluster.APIServerAddresses and APIServerPorts from kubectl get endpointslice kubernetes", c.id)
	}
}
