package kube

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/constructs/kube/internal/builder"
	"github.com/paddock-cdk/paddock/internal/record"
)

// stack is what Paddock keeps for one Terraform stack, the user's own or a NamespaceStack. As an element
// of that stack it is called when synth begins, and contributes the blocks that belong to no construct.
type stack struct {
	cdktf.TerraformElement
	project   *project
	terraform cdktf.TerraformStack
	node      constructs.Node
	path      string
	// stray marks the stand-in within a construct that is outside any stack.
	stray bool

	// providerKeys names the Kubernetes providers. The user's own are added when synth begins.
	providerKeys []string
	providers    []*Provider
	namespaces   []*Namespace
	resources    []*resource
	addresses    map[string]*resource
	guarded      []guarded
	imports      []importBlock
	forgotten    []string
	record       record.Record
	sources      map[string]record.Source

	// prepareAgain is set when a late resource may refer to another stack.
	prepareAgain bool
	fragment     map[string]any
}

func newStack(p *project, terraform cdktf.TerraformStack, path string) *stack {
	s := &stack{
		project: p, terraform: terraform, node: terraform.Node(), path: path,
		addresses: map[string]*resource{}, sources: map[string]record.Source{},
	}
	cdktf.NewTerraformElement_Override(s, terraform, jsii.String(internalID), nil)
	cdktf.Aspects_Of(s).Add(&finisher{p})
	return s
}

// ToTerraform is called by app.Synth before it writes any stack, and again to write this one.
func (s *stack) ToTerraform() any {
	if s.project.finish() {
		s.project.backup = backUp(s.project.app)
		// CDKTF has listed the elements that it prepares, and finish has just added more.
		for _, other := range s.project.stacks {
			if other.prepareAgain && len(s.project.problems) == 0 {
				other.terraform.PrepareStack()
			}
		}
	}
	return s.fragment
}

// ToHclTerraform is called instead of ToTerraform for HCL output, which finish refuses.
func (s *stack) ToHclTerraform() any { return map[string]any{} }

// finisher is an aspect, for cdktf.Testing, which runs aspects and prepares no stack.
type finisher struct{ project *project }

// Visit is called by CDKTF.
func (f *finisher) Visit(constructs.IConstruct) { f.project.finish() }

var notInAddress = regexp.MustCompile(`[^A-Za-z0-9-]`)

// logicalID depends on namespace and name alone. Users' state holds it, so it must never change.
func logicalID(namespace, name string) string {
	id := notInAddress.ReplaceAllString(strings.TrimPrefix(namespace+"_"+name, "_"), "_")
	if id == "" || id[0] <= '9' {
		id = "_" + id
	}
	return id
}

// add takes in a new resource, gives it its provider, and places it after its namespace.
func (s *stack) add(r *resource, name string, namespace *Namespace) {
	free := r.owner.claim(r.kind, r.object.GetNamespace(), name)
	if other := s.addresses[r.address()]; free && other != nil {
		r.owner.errorf("the Terraform address %s is also that of %s (%s); give one another Name, or another stack",
			r.address(), other.owner.path, other.owner.at)
	}
	s.addresses[r.address()] = r
	s.resources = append(s.resources, r)
	if namespace == nil {
		return
	}
	if r.provider = namespace.provider; r.provider != nil {
		r.binding().SetProvider(r.provider)
	}
	if r.object.GetNamespace() != "" && namespace.resource != nil {
		r.needs = append(r.needs, namespace.resource)
	}
}

// clusterOf gives the cluster behind a provider's binding, or behind the default provider for nil.
func (s *stack) clusterOf(binding cdktf.TerraformProvider) *Cluster {
	key := providerKey(binding)
	for _, p := range s.providers {
		if p.key == key {
			return &p.location
		}
	}
	return &Cluster{}
}

// finish writes what depends on the stack as a whole.
func (s *stack) finish() {
	for _, r := range s.resources {
		if r.handedOut {
			r.logicalID = *r.binding().FriendlyUniqueId()
		}
	}
	s.checkProviders()
	s.checkAddresses()
	s.fragment = map[string]any{}
	if len(s.project.problems) > 0 {
		return
	}
	order := map[builder.Handle][]string{}
	for _, r := range s.resources {
		for _, need := range r.needs {
			if !slices.Contains(order[r.handle], need.address()) {
				order[r.handle] = append(order[r.handle], need.address())
			}
		}
		if !r.ofRules {
			s.sources[r.address()] = r.owner.source()
		}
	}
	builder.Order(order)
	data := map[string]any{}
	s.fragment["resource"] = map[string]any{"terraform_data": data}
	data[record.BarrierName] = s.barrier()
	data[record.GuardName] = s.guard()
	data[record.RecordName] = s.recordResource()
	s.adoptions()
	builder.AddOverride(s.terraform, "//."+record.SourcesKey, record.Sources{Version: record.Version, Constructs: s.sources})
}

// checkAddresses finds the user's own resources that CDKTF would merge with one of ours.
func (s *stack) checkAddresses() {
	if len(s.resources) == 0 {
		return
	}
	others := builder.Others(s.terraform)
	for _, address := range sortedKeys(others) {
		if r := s.addresses[address]; r != nil && r.address() == address {
			r.owner.errorf("the Terraform address %s is also that of %s; give that resource another id", address, others[address])
		}
	}
}
