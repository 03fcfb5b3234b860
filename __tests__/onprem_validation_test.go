package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"go4.org/netipx"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/constructs/onprem"
)

// onPremVariables gives a stack that has the variables and, to start quickly, no provider. Being in no
// cluster, it gets them by referring to one.
func onPremVariables(t *testing.T, binary string, use func(app cdktf.App, plant *onprem.Cluster) any) *terraform {
	tf := newTerraform(t, "variables")
	tf.Binary, tf.Cluster = binary, nil
	return tf.load(synth(t, func(app cdktf.App) {
		plant := onprem.NewCluster(app, "plant", onprem.ClusterProps{Variables: true})
		cdktf.NewTerraformOutput(cdktf.NewTerraformStack(app, new("variables")), new("value"), &cdktf.TerraformOutputConfig{Value: use(app, plant)})
	}))
}

// expectRefusals plans with the example's values and some others, and wants one error for each message.
func expectRefusals(t *testing.T, tf *terraform, vars []string, messages ...string) {
	t.Helper()
	args := []string{"plan", "-var-file=" + onPremTfvars()}
	for _, assignment := range vars {
		args = append(args, "-var", assignment)
	}
	output, err := tf.try(args...)
	missing := slices.ContainsFunc(messages, func(message string) bool { return !strings.Contains(output, message) })
	if missing || strings.Count(output, "Error:") != len(messages) || (err == nil) != (len(messages) == 0) {
		t.Errorf("with %q, want the errors %q, and got %v:\n%s", vars, messages, err, output)
	}
}

func onPremPools(pools ...string) []string {
	for i, pool := range pools {
		name, addresses, _ := strings.Cut(pool, "=")
		pools[i] = fmt.Sprintf(`{name = %q, addresses = ["%s"]}`, name, strings.ReplaceAll(addresses, ",", `", "`))
	}
	return []string{"lb_address_pools=[" + strings.Join(pools, ", ") + "]"}
}

func TestOnPremVariablesAreValidated(t *testing.T) {
	t.Parallel()
	for _, binary := range []string{"terraform", "tofu"} {
		tf := onPremVariables(t, binary, func(_ cdktf.App, plant *onprem.Cluster) any { return plant.Description().Region })
		expectRefusals(t, tf, onPremPools("a=10.0.0.51/32,10.0.0.52 - 10.0.0.52,2001:DB8::-2001:db8::ff,::a00:32/128", "b=2001:db8::100/120"))
		expectRefusals(t, tf, []string{
			"project_id= ", "control_plane_vip=10.0.0.050", "ingress_vip=10.0.0.51.", "control_plane_node_cpus=0", "control_plane_node_memory=0.5",
			"control_plane_node_replicas=2", `admin_user_emails=["o'neil+k8s@example.com", "ops@example", "a@example.com, b@example.com"]`,
		}, `project_id is " ";`, `control_plane_vip is "10.0.0.050", which is not`, `ingress_vip is "10.0.0.51.", which is not`,
			"control_plane_node_cpus is 0;", "control_plane_node_memory is 0.5;", "control_plane_node_replicas is 2; give 1 or 3",
			`admin_user_emails holds "ops@example", "a@example.com, b@example.com";`)
		expectRefusals(t, tf, []string{"control_plane_vip=10.0.8.7", "ingress_vip=10.0.0.71", "admin_user_emails=[]"},
			`control_plane_vip is in the pool "machines"`, `ingress_vip is "10.0.0.71", which is in no pool`, "admin_user_emails is empty")
		malformed := []string{"10.0.1.1", "10.0.2.1/24", "10.0.3.0/33", "10.0.4.1-9", "10.0.5.1-::1", "10.0.06.0/24", "::ffff:10.0.7.0/120", "a-b", ""}
		expectRefusals(t, tf, onPremPools("a=10.0.0.51/32,"+strings.Join(malformed, ",")), `lb_address_pools holds "`+strings.Join(malformed, `", "`)+`";`)
		if binary == "tofu" {
			continue // It shows only one problem of each variable.
		}
		expectRefusals(t, tf, onPremPools("a=10.0.0.51-10.0.0.60,10.0.1.9-10.0.1.1,2001:db8::/64", "a=10.0.0.60/30,2001:db8::ffff:0:0:1/128"),
			`lb_address_pools has more than one pool named "a"`, `lb_address_pools holds the reversed range "10.0.1.9-10.0.1.1"`,
			`lb_address_pools holds addresses that overlap, "10.0.0.51-10.0.0.60 and 10.0.0.60/30", "2001:db8::/64 and 2001:db8::ffff:0:0:1/128";`)
		expectRefusals(t, tf, []string{`lb_address_pools=[{name = "a", addresses = ["10.0.0.51/32", null]}, {name = "b", addresses = []}]`},
			"lb_address_pools holds null;", "give every pool a name")
	}
}

func TestOnPremVariablesAreCheckedAgainstTheServices(t *testing.T) {
	t.Parallel()
	tf := onPremVariables(t, "terraform", func(app cdktf.App, plant *onprem.Cluster) any {
		shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{Cluster: plant.Cluster()})
		web := kube.NewExistingWorkload(shop, "web", kube.ExistingWorkloadProps{Labels: kube.Labels{"app": "web"}, Ports: []kube.Port{kube.TCP(80)}})
		for name, address := range map[string]string{"a": "10.0.0.54", "b": "", "c": ""} {
			web.Expose(kube.ServiceProps{Name: name, Type: kube.ServiceTypeLoadBalancer, From: kube.Anywhere(), Pool: plant.Pool("office"), LoadBalancerAddress: address})
		}
		return plant.Description().Region
	})
	const fixed = `"10.0.0.54 of shop/web/Service-a"`
	expectRefusals(t, tf, onPremPools("office=10.0.0.51-10.0.0.54"))
	expectRefusals(t, tf, onPremPools("office=10.0.0.51-10.0.0.53", "other=10.0.0.54-10.0.0.60"), "lb_address_pools does not have the address "+fixed)
	expectRefusals(t, tf, onPremPools("office=10.0.0.53-10.0.0.60,10.0.0.51/32"), "lb_address_pools has the address "+fixed+" so near its pool's start")
	expectRefusals(t, tf, onPremPools("office=10.0.0.51-10.0.0.52,10.0.0.54/32"), `fewer addresses than Services in "office"`, "so near its pool's start")
	expectRefusals(t, tf, append(onPremPools("office=10.0.0.51-10.0.0.60"), "ingress_vip=10.0.0.54"), "ingress_vip is the address "+fixed)
	expectRefusals(t, tf, onPremPools("ofice=10.0.0.51-10.0.0.60"), `lb_address_pools has no pool named "office"`)
}

func TestOnPremTerraformFindsTheFewestCIDRs(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(7, 7))
	spans := []string{"0.0.0.0-0.0.0.2", "10.0.0.51/32", "255.255.255.253-255.255.255.255", "::-::2", "ffff::/16"}
	for i := range 24 {
		size := []int{4, 4, 16}[i%3]
		end := func() netip.Addr {
			bytes := make([]byte, size)
			for j := range bytes {
				bytes[j] = []byte{0, 0, 255, byte(random.Uint32())}[random.IntN(4)]
			}
			bytes[0] = byte(100 + i)
			address, _ := netip.AddrFromSlice(bytes)
			return address
		}
		ends := slices.SortedFunc(slices.Values([]netip.Addr{end(), end()}), netip.Addr.Compare)
		spans = append(spans, fmt.Sprintf("%s-%s", ends[0], ends[1]))
	}
	var want []string
	for _, text := range spans {
		if span, err := netipx.ParseIPRange(text); err != nil {
			want = append(want, text)
		} else {
			for _, prefix := range span.Prefixes() {
				want = append(want, prefix.String())
			}
		}
	}

	tf := onPremVariables(t, "terraform", func(_ cdktf.App, plant *onprem.Cluster) any { return plant.Pool("random").Addresses })
	tf.apply("-var-file="+onPremTfvars(), "-var", onPremPools("random=" + strings.Join(spans, ","))[0])
	got := decodeJSON[[]string](t, []byte(tf.run("output", "-json", "value")))
	expectOnPrem(t, "CIDRs", slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got)))
}
