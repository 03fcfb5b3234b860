package load

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/paddock-cdk/paddock/internal/load/document"
	"github.com/paddock-cdk/paddock/internal/load/tfconfig"
)

// shownState reads the output of terraform show -json for a state.
func (l *loader) shownState(name string, fields map[string]document.JSON) {
	u := l.newUnit(name, FormatState)
	u.checkFormat(fields["format_version"])
	var deposed []shownInstance
	for instance := range shownInstances(fields["values"].Get("root_module")) {
		if isKubernetes(instance.Type) {
			instance.Provider = u.untoldProvider()
		}
		if instance.fields["deposed_key"].Exists() {
			deposed = append(deposed, instance)
			continue
		}
		u.input.Resources = append(u.input.Resources, instance.Resource)
		u.shown(instance)
	}
	for _, instance := range deposed {
		if isKubernetes(instance.Type) {
			u.shown(instance)
		}
	}
}

// checkFormat refuses a later major version, in which anything may have changed.
func (u *unit) checkFormat(version document.JSON) {
	if major, _, _ := strings.Cut(version.Text(), "."); major != "" && major != "0" && major != "1" {
		u.fail(at(u.input.File, version.Line()), "", "the format_version is later than the 1.x that Paddock reads", "upgrade paddock")
	}
}

// shownInstance is a managed resource instance in a tree of modules.
type shownInstance struct {
	*Resource
	fields map[string]document.JSON
	line   int
}

func shownInstances(root document.JSON) iter.Seq[shownInstance] {
	return func(yield func(shownInstance) bool) {
		for modules := []document.JSON{root}; len(modules) > 0; modules = modules[1:] {
			module := modules[0].Fields()
			for resource := range module["resources"].Elements() {
				fields := resource.Fields()
				if fields["mode"].Text() == "data" {
					continue
				}
				r := newResource(module["address"].Text(), fields, fields["index"])
				r.DependsOn = fields["depends_on"].Texts()
				if !yield(shownInstance{r, fields, resource.Line()}) {
					return
				}
			}
			modules = slices.AppendSeq(modules, module["child_modules"].Elements())
		}
	}
}

func (u *unit) shown(instance shownInstance) *Object {
	var body any
	if instance.isRead() {
		body = mask(instance.fields["values"].Value(), instance.fields["sensitive_values"], ReasonSensitive)
	}
	return u.instance(instance.Resource, bodyOf(body), at(u.input.File, instance.line))
}

func newResource(module string, fields map[string]document.JSON, index document.JSON) *Resource {
	r := &Resource{Module: module, Type: fields["type"].Text(), Name: fields["name"].Text()}
	if index.IsString() {
		r.Key = tfconfig.Key(index.Text())
	} else if index.Exists() {
		r.Key = "[" + index.Text() + "]"
	}
	r.Address = inModule(module, r.Type+"."+r.Name+r.Key)
	return r
}

func inModule(module, address string) string { return strings.TrimPrefix(module+"."+address, ".") }

// providerAddress matches module.NAME.provider["SOURCE"].ALIAS, and provider.kubernetes.ALIAS from before 0.13.
var providerAddress = regexp.MustCompile(`^(?:(.*)\.)?provider(?:\["[^"]*"\]|\.[\w-]+)(\.[\w-]+)?(\[.*\])?$`)

// rawState reads a state file, or the output of terraform state pull.
func (l *loader) rawState(name string, fields map[string]document.JSON) {
	if fields["encrypted_data"].Exists() {
		l.fail(at(name, 1), "the state is encrypted", "give Paddock the output of tofu state pull")
		return
	}
	if version := fields["version"]; version.Text() != "4" {
		l.fail(at(name, version.Line()), "Paddock reads only version 4 of the state file", "give it the output of terraform show -json")
		return
	}
	u := l.newUnit(name, FormatState)
	for resource := range fields["resources"].Elements() {
		common := resource.Fields()
		if common["mode"].Text() == "data" {
			continue
		}
		var deposed []func()
		for instance := range common["instances"].Elements() {
			own := instance.Fields()
			r := newResource(common["module"].Text(), common, own["index_key"])
			r.DependsOn = own["dependencies"].Texts()
			if isKubernetes(r.Type) {
				// OpenTofu's providers with for_each are named on the instance.
				r.Provider = u.provider(providerKey(own["provider"].Text()+common["provider"].Text()), nil)
			}
			read := func() { u.instance(r, rawBody(r, own), at(name, instance.Line())) }
			if !own["deposed"].Exists() {
				u.input.Resources = append(u.input.Resources, r)
				read()
			} else if isKubernetes(r.Type) {
				deposed = append(deposed, read)
			}
		}
		for _, read := range deposed {
			read()
		}
	}
}

func providerKey(address string) string {
	match := providerAddress.FindStringSubmatch(address)
	if match == nil {
		return "kubernetes"
	}
	return strings.TrimPrefix(match[1]+":kubernetes"+match[2]+match[3], ":")
}

func rawBody(r *Resource, instance map[string]document.JSON) map[string]any {
	if !r.isRead() {
		return nil
	}
	value := instance["attributes"].Value()
	body, _ := value.(map[string]any)
	// An attribute of no fixed type is stored with its type.
	for _, name := range []string{"manifest", "object", "input"} {
		if wrapper, ok := body[name].(map[string]any); ok && len(wrapper) == 2 && wrapper["type"] != nil {
			body[name] = wrapper["value"]
		}
	}
	for path := range instance["sensitive_attributes"].Elements() {
		value = maskPath(value, slices.Collect(path.Elements()))
	}
	return bodyOf(value)
}
