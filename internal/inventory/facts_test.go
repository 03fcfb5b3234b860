package inventory

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	later = "(the value is taken from var.later, which has no default)"
	hush  = "(the value is sensitive)"
)

// object is a resource in namespace shop, named as its Terraform name.
func object(address, rest string) string {
	_, name, _ := strings.Cut(address, ".")
	return fmt.Sprintf("%s: {metadata: {name: %s, namespace: shop}, %s}", address, name, rest)
}

func deployment(name, label, pod string) string {
	return object("deployment_v1."+name, fmt.Sprintf("spec: {template: {metadata: {labels: {app: %s}}, spec: {%s}}}", label, pod))
}

func inNamespace(namespace string) string {
	return "config_map_v1.it: {metadata: {name: it, namespace: " + namespace + "}}"
}

func policy(rest string) string {
	return object("network_policy_v1.p", "spec: {pod_selector: {match_labels: {app: it}}, policy_types: [Ingress, Egress], "+rest+"}")
}

func routeTo(service string) string {
	return object("ingress_v1.it", "spec: {rule: [{http: {path: [{backend: {service: {name: "+service+"}}}]}}]}")
}

func ofClass(class string) string {
	return object("ingress_v1.it", "spec: {ingress_class_name: "+class+"}")
}

func scaling(kind, name string) string {
	return object("horizontal_pod_autoscaler_v2.it", "spec: {scale_target_ref: {kind: "+kind+", name: "+name+"}}")
}

func claiming(name string) string {
	return deployment("it", "it", "volume: [{name: v, persistent_volume_claim: {claim_name: "+name+"}}]")
}

// computed is any number of a block.
func computed(block string) string { return "dynamic: {" + block + ": {for_each: LATER, content: {}}}" }

type factCase struct {
	name      string
	resources []string
	want      []string
}

func of(resources ...string) []string { return resources }

var (
	shop = "namespace_v1.shop: {metadata: {name: shop}}"
	web  = deployment("web", "web", "")
	it   = deployment("it", "it", "")
)

const (
	namespaceAt = " @metadata.namespace"
	accountAt   = " @spec.template.spec.service_account_name"
	backendAt   = " @spec.rule[0].http.path[0].backend.service.name"
	classAt     = " @spec.ingress_class_name"
	scaledAt    = " @spec.scale_target_ref.name"
	claimAt     = " @spec.template.spec.volume[0].persistent_volume_claim.claim_name"
	labelsAt    = " @spec.template.metadata.labels"
	viaEgress   = labelsAt + " via network-policy/shop/p@spec.egress[0]"
	viaIngress  = labelsAt + " via network-policy/shop/p@spec.ingress[0]"
)

var factCases = map[Relation][]factCase{
	Ownership: {
		{"by name", of(shop, inNamespace("shop")), of("resolved namespace/shop" + namespaceAt)},
		{"by reference", of(shop, inNamespace(`"${kubernetes_namespace_v1.shop.metadata[0].name}"`)), of("resolved namespace/shop" + namespaceAt)},
		{"by reference to an unknown name", of("namespace_v1.n: {metadata: {name: LATER}}", inNamespace(`"${kubernetes_namespace_v1.n.metadata[0].name}"`)),
			of("resolved namespace/(kubernetes_namespace_v1.n)" + namespaceAt)},
		{"a name made from a reference", of(shop, inNamespace(`"${kubernetes_namespace_v1.shop.metadata[0].name}-2"`)), of("external namespace/shop-2" + namespaceAt)},
		{"a name made from a reference and an unknown", of(shop, inNamespace(`"${kubernetes_namespace_v1.shop.metadata[0].name}-${var.later}"`)),
			of("indeterminate" + namespaceAt + " " + later)},
		{"not in the input", of(shop, inNamespace("Shop")), of("external namespace/Shop" + namespaceAt)},
		{"null", of(shop, inNamespace("null")), of("absent" + namespaceAt)},
		{"empty", of("namespace_v1.d: {metadata: {name: default}}", inNamespace(`""`)), of("absent" + namespaceAt)},
		{"unknown", of(shop, inNamespace("LATER")), of("indeterminate" + namespaceAt + " " + later)},
		{"sensitive", of(shop, inNamespace("HUSH")), of("indeterminate" + namespaceAt + " " + hush)},
		{"perhaps a nameless one", of("namespace_v1.n: {metadata: {name: LATER}}", inNamespace("shop")),
			of("indeterminate namespace/shop" + namespaceAt + " (it may be namespace/(kubernetes_namespace_v1.n), which is not wholly known)")},
		{"a manifest", of(shop, "manifest.it: {manifest: {apiVersion: v1, kind: ConfigMap, metadata: {name: it, namespace: shop}}}"),
			of("resolved namespace/shop @manifest.metadata.namespace")},
		{"a kind with no namespace", of("cluster_role_v1.it: {metadata: {name: it}}"), nil},
	},
	RunsAs: {
		{"own namespace", of(object("service_account.a", ""), deployment("it", "it", "service_account_name: a")), of("resolved service-account/shop/a" + accountAt)},
		{"another namespace's", of("service_account_v1.a: {metadata: {name: a, namespace: other}}", deployment("it", "it", "service_account_name: a")),
			of("external service-account/shop/a" + accountAt)},
		{"left out", of(it), of("absent" + accountAt)},
		{"empty", of(deployment("it", "it", `service_account_name: ""`)), of("absent" + accountAt)},
		{"unknown", of(deployment("it", "it", "service_account_name: LATER")), of("indeterminate" + accountAt + " " + later)},
		{"sensitive", of(deployment("it", "it", "service_account_name: HUSH")), of("indeterminate" + accountAt + " " + hush)},
		{"an unknown pod", of(object("deployment_v1.it", "spec: {"+computed("template")+"}")), of("indeterminate" + accountAt + " " + later)},
		{"an unknown namespace", of("pod_v1.it: {metadata: {name: it, namespace: LATER}, spec: {service_account_name: a}}"),
			of("indeterminate @spec.service_account_name (the instance's own namespace is unknown)")},
		{"a cron job", of(object("cron_job_v1.it", "spec: {job_template: {spec: {template: {spec: {service_account_name: a}}}}}")),
			of("external service-account/shop/a @spec.job_template.spec.template.spec.service_account_name")},
	},
	Selects: {
		{"service", of(web, deployment("db", "db", ""), object("service_v1.it", "spec: {selector: {app: web}}")), of("resolved deployment/shop/web @spec.selector")},
		{"service, no match", of(web, object("service_v1.it", "spec: {selector: {app: db}}")), of("external shop/{app=db} @spec.selector")},
		{"service, no selector", of(web, object("service_v1.it", "spec: {selector: {}}")), of("absent @spec.selector")},
		{"service, unknown", of(web, object("service_v1.it", "spec: {selector: LATER}")), of("indeterminate @spec.selector " + later)},
		{"service, sensitive", of(web, object("service_v1.it", "spec: {selector: {app: HUSH}}")), of("indeterminate @spec.selector[app] " + hush)},
		{"service, unknown labels", of(deployment("web", "LATER", ""), object("service_v1.it", "spec: {selector: {app: web}}")),
			of("indeterminate deployment/shop/web @spec.selector (the namespace or the labels of the target's pods are not all known)")},
		{"policy, empty is all", of(web, deployment("db", "db", ""), object("network_policy.it", "spec: {pod_selector: {}, policy_types: [Ingress]}")),
			of("resolved deployment/shop/db @spec.pod_selector", "resolved deployment/shop/web @spec.pod_selector")},
		{"policy, no match", of(web, object("network_policy_v1.it", "spec: {pod_selector: {match_labels: {app: db}}, policy_types: [Ingress]}")),
			of("external shop/{app=db} @spec.pod_selector")},
		{"policy, unknown", of(web, object("network_policy_v1.it", "spec: {pod_selector: {match_labels: LATER}, policy_types: [Ingress]}")),
			of("indeterminate @spec.pod_selector.match_labels " + later)},
		{"budget", of(web, object("pod_disruption_budget_v1.it", "spec: {selector: {match_labels: {app: web}}}")), of("resolved deployment/shop/web @spec.selector")},
		{"budget, no match", of(object("pod_disruption_budget_v1.it", "spec: {selector: {match_labels: {app: web}}}")), of("external shop/{app=web} @spec.selector")},
		{"budget, no selector", of(web, object("pod_disruption_budget_v1.it", "spec: {}")), of("absent @spec.selector")},
		{"budget, unknown", of(web, object("pod_disruption_budget_v1.it", computed("spec"))), of("indeterminate @spec " + later)},
	},
	RoutesTo: {
		{"held", of(object("service.web", ""), routeTo("web")), of("resolved service/shop/web" + backendAt)},
		{"not held", of(routeTo("web")), of("external service/shop/web" + backendAt)},
		{"no backend", of(ofClass("c")), of("absent @spec.rule")},
		{"unknown", of(routeTo("LATER")), of("indeterminate" + backendAt + " " + later)},
		{"unknown rules", of(object("ingress_v1.it", "spec: {"+computed("rule")+"}")), of("indeterminate @spec.rule " + later)},
		{"an unknown host is no matter", of(object("ingress_v1.it", "spec: {rule: [{host: LATER}]}")), of("absent @spec.rule")},
		{"a service that may not exist", of(object("service_v1.web", "count: LATER"), routeTo("web")),
			of("indeterminate service/shop/web" + backendAt + " (the target may not exist: its count is taken from var.later, which has no default)")},
		{"the old type", of(object("ingress.it", "spec: {backend: {service_name: web}}")), of("external service/shop/web @spec.backend.service_name")},
		{"the old type, unknown", of(object("ingress.it", "spec: {backend: {service_name: LATER}}")), of("indeterminate @spec.backend.service_name " + later)},
	},
	Class: {
		{"held", of("ingress_class_v1.c: {metadata: {name: c}}", ofClass("c")), of("resolved ingress-class/c" + classAt)},
		{"not held", of(ofClass("c")), of("external ingress-class/c" + classAt)},
		{"null", of(ofClass("null")), of("absent" + classAt)},
		{"unknown", of(ofClass("LATER")), of("indeterminate" + classAt + " " + later)},
		{"by annotation", of("ingress_v1.it: {metadata: {name: it, annotations: {kubernetes.io/ingress.class: c}}}"),
			of("external ingress-class/c @metadata.annotations[kubernetes.io/ingress.class]")},
	},
	Scales: {
		{"held", of(web, scaling("Deployment", "web")), of("resolved deployment/shop/web" + scaledAt)},
		{"another kind", of(web, scaling("StatefulSet", "web")), of("external stateful-set/shop/web" + scaledAt)},
		{"empty", of(web, scaling("Deployment", `""`)), of("absent" + scaledAt)},
		{"unknown", of(web, scaling("Deployment", "LATER")), of("indeterminate" + scaledAt + " " + later)},
		{"unknown kind", of(web, scaling("LATER", "web")), of("indeterminate @spec.scale_target_ref.kind " + later)},
	},
	Mounts: {
		{"held", of(object("persistent_volume_claim.c", ""), claiming("c")), of("resolved persistent-volume-claim/shop/c" + claimAt)},
		{"not held", of(claiming("c")), of("external persistent-volume-claim/shop/c" + claimAt)},
		{"scratch space only", of(deployment("it", "it", "volume: [{name: v, empty_dir: {}}]")), of("absent @spec.template.spec.volume")},
		{"unknown", of(claiming("LATER")), of("indeterminate" + claimAt + " " + later)},
		{"unknown volumes", of(deployment("it", "it", computed("volume"))), of("indeterminate @spec.template.spec.volume " + later)},
		{"a sensitive variable is no matter", of(deployment("it", "it", "container: [{env: [{name: A, value: HUSH}]}]")), of("absent @spec.template.spec.volume")},
		{"every other way", of(object("secret_v1.s", ""), deployment("it", "it", `
  volume: [{config_map: {name: a}}, {secret: {secret_name: s}}, {projected: {sources: [{secret: {name: b}}]}}],
  init_container: [{env_from: [{config_map_ref: {name: c}}]}], container: [{env: [{name: A, value_from: {secret_key_ref: {name: s}}}]}]`)), of(
			"external config-map/shop/a @spec.template.spec.volume[0].config_map.name",
			"resolved secret/shop/s @spec.template.spec.volume[1].secret.secret_name",
			"external secret/shop/b @spec.template.spec.volume[2].projected.sources[0].secret.name",
			"external config-map/shop/c @spec.template.spec.init_container[0].env_from[0].config_map_ref.name",
			"resolved secret/shop/s @spec.template.spec.container[0].env[0].value_from.secret_key_ref.name")},
		{"a claim template", of(object("stateful_set_v1.it", "spec: {volume_claim_template: [{metadata: {name: data}}]}")),
			of("external persistent-volume-claim/shop/data-it-* @spec.volume_claim_template[0].metadata.name")},
	},
	Reaches: {
		{"a workload", of(it, web, policy("egress: [{to: [{pod_selector: {match_labels: {app: web}}}], ports: [{port: 80}]}]")),
			of("resolved deployment/shop/web 80/tcp" + viaEgress)},
		{"addresses", of(it, policy("egress: [{to: [{ip_block: {cidr: 192.0.2.0/24}}], ports: [{port: 53, protocol: UDP}]}]")),
			of("external 192.0.2.0-192.0.2.255 53/udp" + viaEgress)},
		{"pods that are not held", of(it, policy("egress: [{to: [{pod_selector: {match_labels: {app: web}}}], ports: [{port: http}]}]")),
			of("external shop/{app=web} http/tcp" + viaEgress)},
		{"known addresses beside unknown ones", of(it, policy("egress: [{to: [{ip_block: {cidr: 192.0.2.0/24}}, {ip_block: {cidr: HUSH}}]}]")), of(
			"indeterminate 0.0.0.0-255.255.255.255 ::-ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff all"+viaEgress+
				" (spec.egress[0].to[1].ipBlock.cidr of NetworkPolicy shop/p is sensitive)",
			"external 192.0.2.0-192.0.2.255 all"+viaEgress)},
		{"open", of(it, web), of("external anywhere all" + labelsAt)},
		{"closed", of(it, web, policy("")), of("absent" + labelsAt)},
		{"an unknown port", of(it, web, policy("egress: [{to: [{pod_selector: {match_labels: {app: web}}}], ports: [{port: LATER}]}]")),
			of("indeterminate deployment/shop/web */tcp" + viaEgress + " (spec.egress[0].ports[0].port of NetworkPolicy shop/p is taken from var.later, which has no default)")},
	},
	ReachedBy: {
		{"addresses", of(it, policy("ingress: [{from: [{ip_block: {cidr: 192.0.2.0/24}}]}]")), of("external 192.0.2.0-192.0.2.255 all" + viaIngress)},
		{"any pod", of(it, web, policy("ingress: [{from: [{namespace_selector: {}}], ports: [{port: 80}]}]")), of("external */* 80/tcp" + viaIngress)},
		{"a workload", of(it, web, policy("ingress: [{from: [{pod_selector: {match_labels: {app: web}}}]}]")), of("resolved deployment/shop/web all" + viaIngress)},
		{"closed", of(it, web, policy("")), of("absent" + labelsAt)},
		{"unknown pods", of(it, policy("ingress: [{from: [{pod_selector: {match_labels: {app: HUSH}}}]}]")),
			of("indeterminate shop/{app=(unknown)} all" + viaIngress + " (spec.ingress[0].from[0].podSelector.matchLabels[app] of NetworkPolicy shop/p is sensitive)")},
	},
}

func TestEveryFactInEveryState(t *testing.T) {
	for relation, cases := range factCases {
		seen := map[string]bool{}
		for _, c := range cases {
			for _, want := range c.want {
				seen[strings.Fields(want)[0]] = true
			}
			t.Run(string(relation)+"/"+c.name, func(t *testing.T) {
				got := factsAbout(t, inventoryOf(t, configuration(t, "[{}]", c.resources...)), relation)
				if diff := cmp.Diff(c.want, got); diff != "" {
					t.Errorf("(-want +got):\n%s", diff)
				}
			})
		}
		if len(seen) != 4 {
			t.Errorf("the cases of %s have only the states %v", relation, seen)
		}
	}
}

func TestRuntime(t *testing.T) {
	const neither = "indeterminate @provider.kubernetes.host (the provider sets neither host nor config_context)"
	for _, c := range []struct{ providers, provider, want string }{
		{"[{host: 'https://me:pw@east.example.com'}]", "kubernetes", "resolved https://east.example.com @provider.kubernetes.host"},
		{"[{config_context: east}]", "kubernetes", "resolved east @provider.kubernetes.config_context"},
		{"[{config_context: east}, {alias: b, config_context: west}]", "kubernetes.b", "resolved west @provider.kubernetes.b.config_context"},
		{"[{}]", "kubernetes", neither},
		{"[{host: '', config_context: null}]", "kubernetes", neither},
		{"[{host: LATER, config_context: east}]", "kubernetes", "indeterminate @provider.kubernetes.host " + later},
		{"[{config_context: HUSH}]", "kubernetes", "indeterminate @provider.kubernetes.config_context " + hush},
	} {
		got := factsAbout(t, inventoryOf(t, configuration(t, c.providers, object("secret_v1.it", "provider: "+c.provider))), Runtime)
		if diff := cmp.Diff(of(c.want), got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.providers, diff)
		}
	}
	for input, want := range map[string]string{
		"{apiVersion: v1, kind: Secret, metadata: {name: it}}": "indeterminate @provider (no provider manages it)",
		`{"version": 4, "terraform_version": "1.15.5", "resources": [{"mode": "managed", "type": "kubernetes_secret_v1", "name": "it",
		  "provider": "provider[\"registry.terraform.io/hashicorp/kubernetes\"]", "instances": [{"attributes": {"metadata": [{"name": "it"}]}}]}]}`: "indeterminate @provider.kubernetes.host (the input holds no provider configuration)",
	} {
		if diff := cmp.Diff(of(want), factsAbout(t, inventoryOf(t, input), Runtime)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", input, diff)
		}
	}
}
