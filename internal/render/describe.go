package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/inventory"
	"github.com/paddock-cdk/paddock/internal/inventory/link"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// details gathers lines for the page's panel, leaving out empty ones and repeats.
type details []detail

func (d *details) add(label, text string) { d.addFact(label, text, inventory.Resolved) }

func (d *details) addFact(label, text string, state inventory.State) {
	line := detail{Label: label, Text: strings.ReplaceAll(text, tfblock.UnknownText, load.Readable(tfblock.UnknownText))}
	if state != inventory.Resolved {
		line.State = string(state)
	}
	if text != "" && !slices.Contains(*d, line) {
		*d = append(*d, line)
	}
}

func (d *details) addLabels(labels reach.Labels) {
	for _, key := range slices.Sorted(maps.Keys(labels.Values)) {
		d.add("Labels", key+"="+labels.Values[key])
	}
}

func (d *details) addSource(source inventory.Source) {
	d.add("Construct", source.Construct)
	d.add("Declared at", cmp.Or(source.At, diag.Position{File: source.File, Line: source.Line}.String()))
	d.add("Resource", source.Address)
}

func clusterGroup(cluster *inventory.Cluster) *item {
	var lines details
	words := []string{"cluster"}
	for _, name := range slices.Sorted(maps.Keys(cluster.Details)) {
		lines.add(name, cluster.Details[name])
		words = append(words, name+" "+cluster.Details[name])
	}
	for _, instance := range cluster.Instances {
		for _, fact := range instance.Facts {
			if fact.Relation == inventory.Runtime {
				lines.add("Reached by", fact.Value)
			}
		}
	}
	return &item{Kind: kindCluster, Name: cmp.Or(cluster.Name, "(unnamed)"), Note: strings.Join(words, " · "), Details: lines}
}

func namespaceGroup(cluster *inventory.Cluster, name string) *item {
	engine := cluster.Network.Engine
	group := &item{Kind: kindNamespace, Name: load.Readable(name), Note: "namespace"}
	var lines details
	for _, declared := range engine.Cluster.Record.Namespaces {
		if declared.Name != name {
			continue
		}
		if lines.add("Isolation", declared.Isolation); declared.Existing {
			group.Note = "existing namespace"
		}
	}
	lines.addLabels(engine.Namespace(name).Labels)
	if instance := cluster.Find("namespace/" + name); instance != nil {
		lines.addSource(instance.Source)
	}
	group.Details = lines
	return group
}

// usersOf gives, by the ID of an instance, those that select it, scale it or route to it.
func usersOf(cluster *inventory.Cluster) map[string][]*inventory.Instance {
	users := map[string][]*inventory.Instance{}
	for _, instance := range cluster.Instances {
		for _, fact := range instance.Facts {
			uses := fact.Relation == inventory.Selects || fact.Relation == inventory.Scales || fact.Relation == inventory.RoutesTo
			if uses && fact.State == inventory.Resolved {
				users[fact.Target] = append(users[fact.Target], instance)
			}
		}
	}
	return users
}

var icons = map[string]string{"StatefulSet": "stateful", "DaemonSet": "daemon", "Job": "job", "CronJob": "job"}

var conceptLabels = map[string]string{
	"service-account": "Runs as", "persistent-volume-claim": "Claims", "config-map": "ConfigMaps", "secret": "Secrets", "service": "Services",
	"ingress": "Ingresses", "horizontal-pod-autoscaler": "Autoscaler", "pod-disruption-budget": "Budget", "network-policy": "Policies",
	"ingress-class": "Class",
}

func (d *details) addTargets(instance *inventory.Instance, relations ...inventory.Relation) {
	start := len(*d)
	for _, fact := range instance.Facts {
		if !slices.Contains(relations, fact.Relation) || fact.State == inventory.Absent {
			continue
		}
		concept, _, _ := strings.Cut(fact.Target, "/")
		name := fact.Target[strings.LastIndexByte(fact.Target, '/')+1:]
		d.addFact(cmp.Or(conceptLabels[concept], "Unknown"), cmp.Or(name, fact.Attribute+": "+fact.Reason), fact.State)
	}
	slices.SortStableFunc((*d)[start:], func(a, b detail) int { return strings.Compare(a.Label, b.Label) })
}

func workloadNode(cluster *inventory.Cluster, w *reach.Workload, users map[string][]*inventory.Instance) *item {
	instance := cluster.Of(w)
	node := &item{Kind: kindWorkload, Name: w.Name, Note: w.Kind, Icon: icons[w.Kind]}
	node.resolves = w.Labels().Values["k8s-app"] == "kube-dns"
	var lines details
	if instance.Doubt != "" {
		node.Unknown, node.Tags = true, []tag{{"may not exist", toneUnknown}}
		lines.addFact("Existence", instance.Doubt, inventory.Indeterminate)
	}
	node.Unknown = node.Unknown || instance.Namespace == "" || w.Labels().Partial
	if w.Object != nil {
		pod, _ := inventory.PodOf(w.Object)
		for _, container := range pod.Containers {
			lines.add("Images", container.Image)
		}
		if pod.HostNetwork {
			node.Tags = append(node.Tags, tag{"host network", toneOpen})
		}
	}
	for _, port := range w.Ports() {
		if port.Port != 0 {
			lines.add("Listens on", strings.TrimSpace(strings.Join(spellPorts(port.Access().Possible), ", ")+" "+port.Name))
		}
	}
	lines.addTargets(instance, inventory.RunsAs)
	lines.addTargets(instance, inventory.Mounts)
	all := users[instance.ID]
	for _, user := range users[instance.ID] {
		all = slices.Concat(all, users[user.ID])
	}
	for _, concept := range []string{"service", "ingress", "horizontal-pod-autoscaler", "pod-disruption-budget", "network-policy"} {
		for _, user := range all {
			if user.Concept == concept {
				lines.add(conceptLabels[concept], cmp.Or(user.Name, user.ID))
			}
		}
	}
	lines.addLabels(w.Labels())
	lines.addSource(instance.Source)
	node.Details = lines
	return node
}

func ruleOf(cause link.Cause) rule {
	r := rule{Side: "Ingress, at the destination"}
	if cause.Direction == reach.Egress {
		r.Side = "Egress, at the source"
	}
	entry := cause.Entry
	if entry == nil {
		r.Title = "No policy closes this side"
		return r
	}
	policy := entry.Policy
	var lines details
	r.Title = "Policy " + policy.String()
	if declared, ok := entry.Rule(); ok {
		r.Title = "Rule " + load.Readable(declared.Namespace) + "/" + load.Readable(declared.Name)
		lines.add("Why", declared.Description)
		lines.add("Policy", policy.String())
	}
	source := inventory.Source{File: policy.Position.File, Line: policy.Position.Line, Construct: entry.Source().Path, At: entry.Source().At}
	if policy.Assumed != "" {
		r.Title = "The baseline that the namespace's owner is said to keep"
		lines.add("Isolation", policy.Assumed)
	} else {
		lines.add("Entry", fmt.Sprintf("%s[%d]", entry.Direction, entry.Index))
	}
	lines.addSource(source)
	r.Details = lines
	return r
}
