package kube_test

import (
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

func TestIngressClassFields(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) {
		edge := closedStack(app, "edge")
		kube.NewIngressClass(edge, "public", kube.IngressClassProps{
			Controller: "example.com/edge", Default: true, Labels: kube.Labels{"a": "b"}, Annotations: map[string]string{"c": "d"},
			Parameters: &kube.IngressClassParameters{Kind: "Params", Name: "public", APIGroup: "example.com"},
		})
		kube.NewIngressClass(edge, "private", kube.IngressClassProps{
			Controller: "example.com/edge", Parameters: &kube.IngressClassParameters{Kind: "ConfigMap", Name: "private", Namespace: "edge"},
		})
	})
	public, private := object[networkingv1.IngressClass](out, "public"), object[networkingv1.IngressClass](out, "private")
	expectEqual(t, "labels", map[string]string{"a": "b"}, public.Labels)
	expectEqual(t, "annotations", map[string]string{"c": "d", "ingressclass.kubernetes.io/is-default-class": "true"}, public.Annotations)
	expectEqual(t, "annotations", nil, private.Annotations)
	expectEqual(t, "spec", networkingv1.IngressClassSpec{Controller: "example.com/edge", Parameters: &networkingv1.IngressClassParametersReference{
		Kind: "Params", Name: "public", APIGroup: new("example.com"), Scope: new("Cluster"),
	}}, public.Spec)
	expectEqual(t, "parameters", &networkingv1.IngressClassParametersReference{
		Kind: "ConfigMap", Name: "private", Scope: new("Namespace"), Namespace: new("edge"),
	}, private.Spec.Parameters)
}

func TestAnExistingClassIsOnlyAPeer(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) {
		shop, edge := stackWith(app, "shop", kube.IsolationIngress), stackWith(app, "edge", kube.IsolationEgress)
		class := kube.NewIngressClass(shop, "nginx", kube.IngressClassProps{Existing: true, Pods: podsCalled(edge, "proxy")})
		podsCalled(shop, "web", kube.TCP(8080)).AllowFrom(class)
		if class.Resource() != nil {
			t.Error("an existing class has a binding")
		}
	})
	expectEqual(t, "classes", nil, objects[networkingv1.IngressClass](out))
	expectEqual(t, "recorded class", "nginx", out.record("shop").IngressClasses[0].Name)
	expectEqual(t, "policies", map[string]string{
		"shop/edge-nginx-to-web-ingress":     "pods(app=web) from namespace(edge) pods(app=proxy) on 8080/TCP",
		"edge/shop.edge-nginx-to-web-egress": "pods(app=proxy) to namespace(shop) pods(app=web) on 8080/TCP",
	}, out.rules())
}

func TestAClusterHasOneDefaultClass(t *testing.T) {
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		props := kube.IngressClassProps{Controller: "example.com/edge", Default: true}
		a, b := closedStack(app, "a"), closedStack(app, "b")
		first := nextLine()
		kube.NewIngressClass(a, "one", props)
		kube.NewIngressClass(kube.NewNamespaceStack(app, "c", kube.NamespaceStackProps{Cluster: kube.Cluster{Name: "other"}}), "one", props)
		kube.NewIngressClass(b, "one", kube.IngressClassProps{Existing: true, Default: true})
		want("b/two: a/one (" + first + ") is already the cluster's default class; keep Default on one")
		kube.NewIngressClass(b, "two", props)
		props.Default, props.Annotations = false, map[string]string{"ingressclass.kubernetes.io/is-default-class": "true"}
		want("b/three: a/one (" + first + ") is already the cluster's default class; keep Default on one")
		kube.NewIngressClass(b, "three", props)
	})
}

func TestFaultyIngressClasses(t *testing.T) {
	with := func(parameters kube.IngressClassParameters) kube.IngressClassProps {
		return kube.IngressClassProps{Controller: "example.com/edge", Parameters: &parameters}
	}
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		shop, id := closedStack(app, "shop"), "c"
		for message, props := range map[string]kube.IngressClassProps{
			"the controller is missing; give one such as traefik.io/ingress-controller":                                        {},
			`controller "nginx" is not valid; use a domain and a path of at most 250 characters, such as k8s.io/ingress-nginx`: {Controller: "nginx"},
			"Labels has no effect with Existing, which creates nothing; leave one of them out":                                 {Existing: true, Labels: kube.Labels{"a": "b"}},
			"parameters: the kind is missing":                                                            with(kube.IngressClassParameters{Name: "n"}),
			"parameters: scope Namespace needs a namespace":                                              with(kube.IngressClassParameters{Kind: "K", Name: "n", Scope: kube.ScopeNamespace}),
			"parameters: scope Cluster takes no namespace":                                               with(kube.IngressClassParameters{Kind: "K", Name: "n", Scope: kube.ScopeCluster, Namespace: "a"}),
			`parameters: API group "example.com/v1" is not valid; give the group alone, with no version`: with(kube.IngressClassParameters{Kind: "K", Name: "n", APIGroup: "example.com/v1"}),
		} {
			id += "c"
			want("shop/" + id + ": " + message)
			kube.NewIngressClass(shop, id, props)
		}
		podless := kube.NewIngressClass(shop, "podless", kube.IngressClassProps{Existing: true})
		want(`shop/r: From: the class podless does not say where its controller runs; set its Pods, as in kube.Pods("traefik", labels)`)
		kube.NewPolicyRule(shop, "r", kube.PolicyRuleProps{From: podless, To: shop, Ports: portList(kube.TCP(80))})
	})
}
