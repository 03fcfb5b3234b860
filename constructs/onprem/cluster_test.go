package onprem_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/constructs/onprem"
	"github.com/paddock-cdk/paddock/internal/record"
)

// section gives the blocks of one kind in a stack's JSON, by name.
func section(t *testing.T, out output, stack, kind string) (blocks map[string]map[string]any) {
	t.Helper()
	var config map[string]json.RawMessage
	err := json.Unmarshal([]byte(out.stacks[stack]), &config)
	if err == nil && config[kind] != nil {
		err = json.Unmarshal(config[kind], &blocks)
	}
	if err != nil {
		t.Fatal(err)
	}
	return blocks
}

func TestProblemsInGoHaveTheGoLine(t *testing.T) {
	app, d := newApp(), plant()
	d.ProjectID, d.ClusterName, d.ControlPlaneVIP, d.ControlPlaneNodeReplicas = "", "plant ", "2001:db8::1", -3
	d.AdminUserEmails = []string{"Ops <ops@example.com>"}
	d.LBAddressPools[1] = kube.AddressPool{Addresses: []string{"10.0.0.52/31"}}
	at := nextLine()
	onprem.NewCluster(app, "cluster", onprem.ClusterProps{Description: d, IngressHTTPSPort: 70000})
	_, err := synthesize(app)
	if err == nil {
		t.Fatal("synth succeeded")
	}
	expectEqual(t, "problems", []string{
		at + `: cluster: Description.ProjectID: it is empty; give it a value`,
		at + `: cluster: Description.ClusterName: "plant " has spaces around it; write "plant"`,
		at + `: cluster: Description.ControlPlaneNodeReplicas: a control plane cannot have -3 nodes; give 1 or 3`,
		at + `: cluster: Description.AdminUserEmails[0]: "Ops <ops@example.com>" is not an e-mail address; write one to an entry, as name@example.com`,
		at + `: cluster: Description.LBAddressPools[1].Name: it is empty; give it a value`,
		at + `: cluster: Description.LBAddressPools[1].Addresses[0]: 10.0.0.52/31 overlaps 10.0.0.51-10.0.0.52 of the pool small; list each address once`,
		at + `: cluster: Description.ControlPlaneVIP: "2001:db8::1" is not an IPv4 address; write one address, such as 192.0.2.5`,
		at + `: cluster: IngressHTTPSPort: port 70000 is outside 1-65535`,
	}, strings.Split(err.Error(), "\n"))
}

func TestAnUnknownPoolIsReportedWhereItIsAskedFor(t *testing.T) {
	app := newApp()
	c := onprem.NewCluster(app, "cluster", onprem.ClusterProps{Description: plant()})
	at := nextLine()
	c.Pool("dmz")
	if _, err := synthesize(app); err == nil || err.Error() != at+`: cluster: there is no pool "dmz"; there are small, machines` {
		t.Errorf("got %v", err)
	}
}

func TestMisuse(t *testing.T) {
	app := newApp()
	c := onprem.NewCluster(app, "a", onprem.ClusterProps{Description: plant()})
	onprem.NewCluster(app, "twin", onprem.ClusterProps{Description: plant()})
	onprem.NewCluster(app, "none", onprem.ClusterProps{})
	onprem.NewCluster(app, "both", onprem.ClusterProps{Description: plant(), Variables: true})
	onprem.NewCluster(app, "fs", onprem.ClusterProps{FS: fstest.MapFS{}})
	onprem.NewCluster(app, "ports", onprem.ClusterProps{Variables: true, Cluster: kube.Cluster{APIServerPorts: []int{6443}}})
	elsewhere, web := stackOn(app, "elsewhere", kube.Cluster{})
	c.BindAdministrators(elsewhere)
	web.Expose(kube.ServiceProps{Type: kube.ServiceTypeLoadBalancer, From: kube.Anywhere(), Pool: c.Pool("small")})
	here, _ := stackOn(app, "here", c.Cluster())
	cdktf.NewTerraformOutput(here, new("a_region"), &cdktf.TerraformOutputConfig{Value: "mine"})
	expectProblems(t, app,
		`GO: a: its output a_region has the id of here/a_region; give one of them another id`,
		`GO: twin: the cluster "plant" is also described by a (GO); share one description, or give one of them a Cluster.Name`,
		`GO: none: it needs exactly one description; set Description, File or Variables`,
		`GO: both: it needs exactly one description; set Description, File or Variables`,
		`GO: fs: FS is set and File is not; give the path of the variables file within it`,
		`GO: ports: Cluster.APIServerPorts is set and its APIServerAddresses are not; give the control-plane nodes' addresses`,
		`GO: a: its administrators would be bound in cluster "", and it is "plant"; pass a stack or a namespace that was given its Cluster()`,
		`GO: elsewhere/web/Service: the pool small is in cluster "plant", and this is in ""; give its stack the Cluster() of a`,
	)
}

func TestTheClustersStacksIdentifyIt(t *testing.T) {
	app, d := newApp(), plant()
	d.ProjectID = "${fleet}"
	c := onprem.NewCluster(app, "dc.1", onprem.ClusterProps{Description: d, Cluster: kube.Cluster{Context: "plant", Details: map[string]string{"hall": "B"}}})
	stackOn(app, "shop", c.Cluster())
	stackOn(app, "cloud", kube.Cluster{Name: "cloud"})
	out := mustSynthesize(t, app)

	values := map[string]any{}
	for name, block := range section(t, out, "shop", "output") {
		values[name] = block["value"]
	}
	expectEqual(t, "outputs", map[string]any{
		"dc_1_name": "plant", "dc_1_project": "$${fleet}", "dc_1_region": "us-west1", "dc_1_version": "1.30.0",
		"dc_1_control_plane": map[string]any{"replicas": 3.0, "cpus": 4.0, "memory": 8192.0},
	}, values)
	expectEqual(t, "another cluster's outputs", nil, section(t, out, "cloud", "output"))
	expectEqual(t, "record", []record.Cluster{{Name: "plant", Provider: "kubernetes", Details: map[string]string{
		"project": "${fleet}", "region": "us-west1", "version": "1.30.0", "control plane": "3 x 4 CPUs, 8192 MB", "hall": "B",
	}}}, out.Clusters[1].Record.Clusters)
	expectEqual(t, "bindings that nobody asked for", nil, objects[rbacv1.ClusterRoleBinding](out))
	expectEqual(t, "context", "plant", c.Cluster().Context)
}

func TestPeersOpenWhatPluginsSeeAfterTranslation(t *testing.T) {
	app := newApp()
	c := onprem.NewCluster(app, "cluster", onprem.ClusterProps{
		Description: plant(), Cluster: kube.Cluster{APIServerAddresses: []string{"10.0.0.2"}, APIServerPorts: []int{6444}},
		IngressPods: kube.Pods("edge", kube.Labels{"app": "web"}), IngressHTTPPort: 8000, IngressHTTPSPort: 8443,
	})
	stack, web := stackOn(app, "shop", c.Cluster())
	stackOn(app, "edge", c.Cluster())
	web.AllowTo(c.Ingress())
	web.AllowTo(c.Ingress(), kube.TCP(443))
	web.AllowTo(stack.Cluster().APIServer())
	out := mustSynthesize(t, app)
	expectEqual(t, "egress", []string{
		"web-to-api-server-egress: 10.0.0.50/32 10.0.0.2/32 on 443 6444",
		"web-to-edge-ingress-443-tcp-egress: 10.0.0.51/32 on 443",
		"web-to-edge-ingress-443-tcp-egress: edge/app=web on 8443",
		"web-to-edge-ingress-egress: 10.0.0.51/32 on 80 443",
		"web-to-edge-ingress-egress: edge/app=web on 8000 8443",
	}, egress(out))
	if !strings.Contains(out.stacks["edge"], `"shop.web-to-edge-ingress-ingress"`) {
		t.Errorf("the controller's namespace has no side of the rule:\n%s", out.stacks["edge"])
	}
}

func TestEachStackThatUsesTheVariablesDeclaresThem(t *testing.T) {
	build := func() output {
		app := newApp()
		c := onprem.NewCluster(app, "plant", onprem.ClusterProps{Variables: true})
		stackOn(app, "shop", c.Cluster())
		_, client := stackOn(app, "client", kube.Cluster{Name: "cloud"})
		client.AllowTo(c.Pool("office"), kube.TCP(443))
		stackOn(app, "bystander", kube.Cluster{Name: "cloud"})
		return mustSynthesize(t, app)
	}
	out := build()
	types, defaults := map[string]any{}, map[string]any{}
	for name, block := range section(t, out, "shop", "variable") {
		if types[name] = block["type"]; block["default"] != nil {
			defaults[name] = block["default"]
		}
		for _, check := range block["validation"].([]any) {
			if message := check.(map[string]any)["error_message"].(string); !strings.HasPrefix(message, name+" ") {
				t.Errorf("a message of %s does not name it: %s", name, message)
			}
		}
	}
	expectEqual(t, "types", map[string]any{
		"project_id": "string", "admin_cluster_name": "string", "on_prem_version": "string", "region": "string", "cluster_name": "string",
		"control_plane_vip": "string", "ingress_vip": "string",
		"control_plane_node_cpus": "number", "control_plane_node_memory": "number", "control_plane_node_replicas": "number",
		"admin_user_emails": "list(string)", "lb_address_pools": "list(object({ name = string, addresses = list(string) }))",
	}, types)
	expectEqual(t, "defaults", map[string]any{
		"region": "us-west1", "cluster_name": "vmware-metallb-user-cluster",
		"control_plane_node_cpus": 4.0, "control_plane_node_memory": 8192.0, "control_plane_node_replicas": 3.0,
	}, defaults)
	expectEqual(t, "the client's variables", slices.Sorted(maps.Keys(types)), slices.Sorted(maps.Keys(section(t, out, "client", "variable"))))
	expectEqual(t, "the bystander's variables", nil, section(t, out, "bystander", "variable"))
	for stack, again := range build().stacks {
		expectEqual(t, "a second synth of "+stack, out.stacks[stack], again)
	}
}

func TestVariablesDoNotMergeWithOthers(t *testing.T) {
	app := newApp()
	stack, _ := stackOn(app, "shop", onprem.NewCluster(app, "a", onprem.ClusterProps{Variables: true}).Cluster())
	cdktf.NewTerraformVariable(stack, new("region"), &cdktf.TerraformVariableConfig{})
	expectProblems(t, app, "GO: a: the stack shop declares the variable region too; remove that one, and take its value from Description()")

	app = newApp()
	a, b := onprem.NewCluster(app, "a", onprem.ClusterProps{Variables: true}), onprem.NewCluster(app, "b", onprem.ClusterProps{Variables: true})
	_, web := stackOn(app, "shop", a.Cluster())
	web.AllowTo(b.Pool("office"), kube.TCP(443))
	expectProblems(t, app, "GO: b: the stack shop has the variables of another cluster; give each its own stack, or describe one with File")
}

func TestAnAPIServerWithoutItsNodesGetsANote(t *testing.T) {
	for nodes, want := range map[string]bool{"": true, "10.0.0.2": false} {
		app := newApp()
		c := onprem.NewCluster(app, "cluster", onprem.ClusterProps{Description: plant(), Cluster: kube.Cluster{APIServerAddresses: strings.Fields(nodes)}})
		stack, web := stackOn(app, "shop", c.Cluster())
		web.AllowTo(c.APIServer())
		mustSynthesize(t, app)
		expectEqual(t, "a note, with the nodes "+nodes, want, slices.ContainsFunc(*stack.Node().Metadata(), func(entry *constructs.MetadataEntry) bool {
			note, _ := entry.Data.(string)
			return strings.Contains(note, "is only its virtual address")
		}))
	}
}
