package load

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/paddock-cdk/paddock/internal/load/document"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

const keyPattern = `\[(?:"(?:[^"\\]|\\.)*"|\d+)\]`

var (
	instanceKeys = regexp.MustCompile(keyPattern)
	lastModule   = regexp.MustCompile(`(?:^|\.)module\.([^.\[]+)(?:` + keyPattern + `)?$`)
	// reference splits into kind, name, key and the rest.
	reference = regexp.MustCompile(`^([^.\[]+)\.([^.\[]+)(` + keyPattern + `)?(.*)$`)
)

// planConfig is a plan's summary of its configuration. Of an expression it holds only the value, if
// that is constant, or else what it refers to; it leaves out locals and dynamic blocks.
type planConfig struct {
	providers map[string]document.JSON
	variables document.JSON
	modules   map[string]*planModule
}

// planModule is an instance of a module.
type planModule struct {
	config  *planConfig
	address string
	parent  *planModule
	// arguments are the expressions of its call.
	arguments document.JSON
	fields    map[string]document.JSON
	// resources is keyed by TYPE.NAME.
	resources map[string]map[string]document.JSON
}

func newPlanConfig(configuration, variables document.JSON) *planConfig {
	fields := configuration.Fields()
	c := &planConfig{providers: map[string]document.JSON{}, variables: variables, modules: map[string]*planModule{}}
	for key, provider := range fields["provider_config"].Members() {
		if provider.Get("name").Text() == "kubernetes" || strings.HasSuffix(provider.Get("full_name").Text(), "/kubernetes") {
			c.providers[key] = provider
		}
	}
	c.add("", nil, document.JSON{}, fields["root_module"])
	return c
}

func (c *planConfig) add(address string, parent *planModule, arguments, body document.JSON) *planModule {
	m := &planModule{config: c, address: address, parent: parent, arguments: arguments, fields: body.Fields(), resources: map[string]map[string]document.JSON{}}
	for resource := range m.fields["resources"].Elements() {
		fields := resource.Fields()
		m.resources[fields["address"].Text()] = fields
	}
	c.modules[address] = m
	return m
}

// module gives an empty module for one that the configuration no longer has.
func (c *planConfig) module(address string) *planModule {
	if m := c.modules[address]; m != nil {
		return m
	}
	match := lastModule.FindStringSubmatch(address)
	if match == nil || strings.Count(address, "module.") > document.MaxDepth {
		return c.add(address, nil, document.JSON{}, document.JSON{})
	}
	parent := c.module(strings.TrimSuffix(address, match[0]))
	call := parent.fields["module_calls"].Get(match[1])
	return c.add(address, parent, call.Get("expressions"), call.Get("module"))
}

// source is something that an expression refers to.
type source struct {
	// address is that of a managed resource, or else the reference as written.
	address, attribute string
	resource           bool
}

// maxHops bounds the way through module variables and outputs.
const maxHops = 8

// follow gives what an expression refers to, through the variables and outputs of modules.
func (m *planModule) follow(expression document.JSON, hops int) (sources []source) {
	previous := ""
	for _, text := range expression.Get("references").Texts() {
		// Each reference is followed by its own prefixes.
		if within(previous, text) {
			continue
		}
		previous = text
		match := reference.FindStringSubmatch(text)
		switch {
		case match == nil || hops > maxHops || len(sources) > 100:
			sources = append(sources, source{address: text})
		case match[1] == "var" && m.parent != nil:
			sources = append(sources, m.parent.follow(m.arguments.Get(match[2]), hops+1)...)
		case match[1] == "module" && reference.MatchString("output"+match[4]):
			child := m.config.module(inModule(m.address, "module."+match[2]+match[3]))
			output := reference.FindStringSubmatch("output" + match[4])[2]
			sources = append(sources, child.follow(child.fields["outputs"].Get(output, "expression"), hops+1)...)
		case m.resources[match[1]+"."+match[2]] != nil:
			sources = append(sources, source{inModule(m.address, match[1]+"."+match[2]+match[3]), match[4], true})
		default:
			sources = append(sources, source{address: inModule(m.address, text)})
		}
	}
	return sources
}

// walk reports each reference to a managed resource within a block's expressions.
func (m *planModule) walk(expressions document.JSON, path []any, report func(path []any, target string)) {
	for name, member := range expressions.Members() {
		index := 0
		for nested := range member.Elements() {
			m.walk(nested, slices.Concat(path, []any{name, index}), report)
			index++
		}
		var reported []string
		for _, s := range m.follow(member, 0) {
			if s.resource && !slices.Contains(reported, s.address) {
				reported = append(reported, s.address)
				report(slices.Concat(path, []any{name}), s.address)
			}
		}
	}
}

// providerKey gives the provider configuration of a resource, from its provider_config_key. One that
// has left the configuration has none, which matters only when there are several.
func (c *planConfig) providerKey(key string) (_ string, known bool) {
	if key == "" {
		for only := range c.providers {
			key = only
		}
		return cmp.Or(key, "kubernetes"), len(c.providers) <= 1
	}
	// Terraform before 1.2 names an inherited provider after the module that inherits it.
	if !c.providers[key].Exists() {
		key = key[strings.LastIndexByte(key, ':')+1:]
	}
	return key, true
}

func (c *planConfig) providerArguments(key string) argumentReader {
	provider := c.providers[key]
	return func(name string) (any, string) {
		return c.module(provider.Get("module_address").Text()).value(provider.Get("expressions", name))
	}
}

// value gives a constant, or the value of the one variable that an expression refers to.
func (m *planModule) value(expression document.JSON) (value any, references string) {
	if constant := expression.Get("constant_value"); constant.Exists() || !expression.Exists() || len(expression.Fields()) == 1 && !expression.Get("references").Exists() {
		return constant.Value(), ""
	}
	texts := expression.Get("references").Texts()
	if len(texts) == 0 {
		return tfblock.Unknown{Reason: "computed by an expression that a plan does not show"}, ""
	}
	name, isVariable := strings.CutPrefix(texts[0], "var.")
	switch declared := m.fields["variables"].Get(name); {
	case len(texts) > 1 || !isVariable:
	case declared.Get("sensitive").IsTrue():
		return tfblock.Unknown{Reason: ReasonSensitive}, texts[0]
	case m.parent == nil && m.config.variables.Get(name).Exists():
		return m.config.variables.Get(name, "value").Value(), ""
	case m.parent != nil && m.arguments.Get(name).Exists():
		return m.parent.value(m.arguments.Get(name))
	case m.parent != nil:
		return declared.Get("default").Value(), ""
	}
	from := inModule(m.address, texts[0])
	return tfblock.Unknown{Reason: "taken from " + from + ", which a plan does not show for a provider"}, from
}
