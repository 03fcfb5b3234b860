package onprem_test

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/constructs/onprem"
)

func readTestdata(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestFilesAreReadHoweverTheyWereSaved(t *testing.T) {
	want := onprem.Description{
		ProjectID: "example-fleet", AdminClusterName: "plant-admin", OnPremVersion: "1.30.100-gke.96", Region: "us-west1", ClusterName: "plant",
		ControlPlaneVIP: "10.0.0.50", IngressVIP: "10.0.0.51", AdminUserEmails: []string{"ops@example.com"},
		ControlPlaneNodeCPUs: 4, ControlPlaneNodeMemory: 8192, ControlPlaneNodeReplicas: 3,
		LBAddressPools: []kube.AddressPool{
			{Name: "office", Addresses: []string{"10.0.0.51-10.0.0.70"}}, {Name: "machines", Addresses: []string{"10.0.8.0/29", "10.0.8.20/32"}},
		},
	}
	native, inJSON := readTestdata(t, "plant.tfvars"), readTestdata(t, "plant.tfvars.json")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(native)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"plain.tfvars": native, "plain.tfvars.json": inJSON, "misnamed.tfvars": inJSON,
		"windows.tfvars": "\ufeff" + strings.ReplaceAll(native, "\n", "\r\n"), "windows.tfvars.json": "\ufeff" + inJSON, "utf16.tfvars": wide,
		"latin1.tfvars":    "# Z\xfcrich\n" + native,
		"others.tfvars":    native + "password = file(\"secret\")\nnodes = { a = [1, var.b] }\ncontrol_plane_ip = 7",
		"converted.tfvars": native + "region = null\ncontrol_plane_node_cpus = \"4\"\ncontrol_plane_node_memory = 8 * 1024",
		"extras.tfvars":    strings.Replace(native, `name = "office",`, `"name": "office", avoid_buggy_ips = true,`, 1),
	} {
		app := newApp()
		got := onprem.NewCluster(app, "cluster", fromText(name, text)).Description()
		expectProblems(t, app)
		expectEqual(t, name, want, got)
	}
}

func TestAFilesProblemsComeAtOnceWithTheirLines(t *testing.T) {
	app := newApp()
	plant := onprem.NewCluster(app, "cluster", fromText("a.tfvars", `project_id = " "
admin_cluster_nme = "admin"
control_plane_vip = "10.0.0.55"
ingress_vip       = "10.0.0.051"
control_plane_node_cpus     = 0
control_plane_node_memory   = "8GB"
control_plane_node_replicas = 2
admin_user_emails = [
  "ops@example.com",
  "ops.example.com",
  ["a@example.com"],
]
lb_address_pools = [
  { name = "office", addresses = ["10.0.0.51-10.0.0.70"] },
  {
    name = "office"
    addresses = [
      "10.0.0.64/28",
      "10.0.1.9-10.0.1.1",
      "10.0.2.1",
      "10.0.3.1/24",
      "10.0.4.1-9",
    ]
  },
  { name = "dmz", adresses = ["10.0.5.0/24"] },
  "10.0.6.0/24",
]`))
	// What is built on a faulty description adds nothing to the list.
	stack, web := stackOn(app, "shop", plant.Cluster())
	web.AllowTo(kube.AnyOf(plant.Ingress(), plant.APIServer(), plant.Pool("dmz")), kube.TCP(443))
	web.Expose(kube.ServiceProps{Type: kube.ServiceTypeLoadBalancer, From: kube.Anywhere(), Pool: plant.Pool("dmz"), LoadBalancerAddress: "10.0.5.9"})
	plant.BindAdministrators(stack)
	expectProblems(t, app,
		`a.tfvars: on_prem_version: it is not set; it is required`,
		`a.tfvars:1: project_id: it is empty; give it a value`,
		`a.tfvars:2: admin_cluster_name: it is not set; "admin_cluster_nme" is set: did you mean "admin_cluster_name"?`,
		`a.tfvars:3: control_plane_vip: 10.0.0.55 is in the pool office (10.0.0.51-10.0.0.70), so MetalLB could give it to a Service; take it out of the pool`,
		`a.tfvars:4: ingress_vip: "10.0.0.051" is not an IPv4 address; write one address, such as 192.0.2.5`,
		`a.tfvars:5: control_plane_node_cpus: it is 0; give a positive number`,
		`a.tfvars:6: control_plane_node_memory: it is a string; give a number, with no unit or separators`,
		`a.tfvars:7: control_plane_node_replicas: a control plane cannot have 2 nodes; give 1 or 3`,
		`a.tfvars:10: admin_user_emails[1]: "ops.example.com" is not an e-mail address; write one to an entry, as name@example.com`,
		`a.tfvars:11: admin_user_emails[2]: it is a list; give a string, in double quotes`,
		`a.tfvars:16: lb_address_pools[1].name: an earlier pool is also named "office"; rename one, or join their addresses`,
		`a.tfvars:18: lb_address_pools[1].addresses[0]: 10.0.0.64/28 overlaps 10.0.0.51-10.0.0.70 of the pool office; list each address once`,
		`a.tfvars:19: lb_address_pools[1].addresses[1]: the range "10.0.1.9-10.0.1.1" is reversed; write 10.0.1.1-10.0.1.9`,
		`a.tfvars:20: lb_address_pools[1].addresses[2]: "10.0.2.1" is a bare address, which MetalLB refuses; write 10.0.2.1/32`,
		`a.tfvars:21: lb_address_pools[1].addresses[3]: "10.0.3.1/24" has host bits set; write 10.0.3.0/24 for the network or 10.0.3.1/32 for the address`,
		`a.tfvars:22: lb_address_pools[1].addresses[4]: "10.0.4.1-9" is not a CIDR or a range; write it as 192.0.2.0/24 or 192.0.2.5-192.0.2.9`,
		`a.tfvars:25: lb_address_pools[2].addresses: it is not set; "adresses" is set: did you mean "addresses"?`,
		`a.tfvars:26: lb_address_pools[3]: it is a string; give an object, in braces`,
	)
}

func TestProblemsInJSONHaveTheirLines(t *testing.T) {
	app := newApp()
	text := strings.NewReplacer(`"10.0.0.51",`, `"10.0.0.71",`, `10.0.8.20/32`, `10.0.8.7/32`).Replace(readTestdata(t, "plant.tfvars.json"))
	onprem.NewCluster(app, "cluster", fromText("a.tfvars.json", text))
	expectProblems(t, app,
		`a.tfvars.json:7: ingress_vip: 10.0.0.71 is in no pool, so MetalLB cannot give it to the ingress controller; add 10.0.0.71/32 to a pool`,
		`a.tfvars.json:10: lb_address_pools[1].addresses[1]: 10.0.8.7/32 overlaps 10.0.8.0/29 of the pool machines; list each address once`,
	)
}

func TestAFileThatCannotBeReadIsOneProblem(t *testing.T) {
	app := newApp()
	plant := onprem.NewCluster(app, "cluster", onprem.ClusterProps{File: "testdata/none.tfvars"})
	stack, web := stackOn(app, "shop", plant.Cluster())
	web.AllowTo(kube.AnyOf(plant.Ingress(), plant.APIServer(), plant.Pool("any")), kube.TCP(443))
	plant.BindAdministrators(stack)
	expectProblems(t, app, "GO: cluster: cannot read testdata/none.tfvars: no such file or directory; check File, which is relative to FS or else to the working folder")
}
