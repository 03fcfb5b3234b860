package inventory

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func idsOf(cluster *Cluster) (ids []string) {
	for _, instance := range cluster.Instances {
		ids = append(ids, instance.ID)
	}
	return ids
}

func TestConceptsOfTypesAndTheirKin(t *testing.T) {
	for concept, types := range map[string][]string{
		"deployment": {"deployment", "deployment_v1"}, "stateful-set": {"stateful_set", "stateful_set_v1"}, "daemon-set": {"daemonset", "daemon_set_v1"},
		"job": {"job", "job_v1"}, "cron-job": {"cron_job", "cron_job_v1"}, "service": {"service", "service_v1"},
		"service-account": {"service_account", "service_account_v1"}, "ingress": {"ingress", "ingress_v1"},
		"network-policy": {"network_policy", "network_policy_v1"}, "persistent-volume-claim": {"persistent_volume_claim", "persistent_volume_claim_v1"},
		"horizontal-pod-autoscaler": {"horizontal_pod_autoscaler", "horizontal_pod_autoscaler_v1", "horizontal_pod_autoscaler_v2"},
		"pod-disruption-budget":     {"pod_disruption_budget_v1"}, "config-map": {"config_map_v1"}, "secret": {"secret_v1"}, "role": {"role_v1"},
		"role-binding": {"role_binding_v1"}, "resource-quota": {"resource_quota_v1"}, "limit-range": {"limit_range_v1"},
		"namespace": {"namespace", "namespace_v1"}, "ingress-class": {"ingress_class", "ingress_class_v1"},
		"cluster-role": {"cluster_role_v1"}, "cluster-role-binding": {"cluster_role_binding_v1"},
	} {
		for _, name := range types {
			instance := inventoryOf(t, configuration(t, "[{}]", name+".it: {metadata: {name: it}}")).Clusters[0].Instances[0]
			if instance.Concept != concept || instance.Source.Address != "kubernetes_"+name+".it" {
				t.Errorf("%s gives %+v, want concept %s", name, instance, concept)
			}
		}
	}
}

func TestNothingIsHidden(t *testing.T) {
	inventory := inventoryOf(t, configuration(t, "[{}]", "aws_vpc.a: {}", "aws_vpc.b: {}", "manifest.m: {manifest: LATER}",
		"manifest.c: {manifest: {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: c}}}",
		"job_v1.j: {metadata: {generate_name: j-}}"))
	if diff := cmp.Diff([]Uninterpreted{{Kind: "Certificate.cert-manager.io", Count: 1}, {Type: "aws_vpc", Count: 2}}, inventory.Uninterpreted); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if diff := cmp.Diff(of("job/default/(kubernetes_job_v1.j)", "unknown/(unknown)/(kubernetes_manifest.m)"), idsOf(inventory.Clusters[0])); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestNamespacesOfOneNameStayApart(t *testing.T) {
	const providers = "[{config_context: east}, {alias: b, config_context: west}]"
	inWest := object("secret_v1.it", "provider: kubernetes.b")

	inventory := inventoryOf(t, configuration(t, providers, shop, "namespace_v1.b: {provider: kubernetes.b, metadata: {name: shop}}", inWest))
	got := map[string][]string{}
	for _, cluster := range inventory.Clusters {
		got[cluster.Name] = idsOf(cluster)
	}
	if diff := cmp.Diff(map[string][]string{"east": {"namespace/shop"}, "west": {"namespace/shop", "secret/shop/it"}}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}

	for providers, want := range map[string]string{
		providers: "external namespace/shop" + namespaceAt,
		"[{config_context: east}, {alias: b, config_context: east}]": "resolved namespace/shop" + namespaceAt,
		"[{host: 'https://a', config_context: c}, {alias: b, host: 'https://a'}]": "external namespace/shop" + namespaceAt +
			" (the input's namespace of this name belongs to another provider configuration)",
	} {
		if diff := cmp.Diff(of(want), factsAbout(t, inventoryOf(t, configuration(t, providers, shop, inWest)), Ownership)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", providers, diff)
		}
	}
}
