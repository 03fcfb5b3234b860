package kube_test

import (
	"encoding/json"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

// webPods declares pods labelled app=web, with three ports.
func webPods(shop *kube.NamespaceStack) *kube.Deployment {
	return kube.NewDeployment(shop, "web", kube.DeploymentProps{Selector: kube.Labels{"app": "web"}, Pod: kube.Pod{
		Image: anImage, Ports: []kube.Port{kube.TCP(8080).Named("http"), kube.UDP(9000), kube.TCP(9090).Named("metrics")},
	}})
}

var ingressOnly = kube.NamespaceProps{Isolation: kube.IsolationIngress}

func TestARuleToAServiceOpensItsPodsPorts(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) {
		shop := shopIn(app, ingressOnly)
		web := webPods(shop)
		service := web.Expose(kube.ServiceProps{Ports: []kube.ServicePort{
			{Port: 80, Name: "www", Target: kube.NamedPort("http", kube.ProtocolTCP)}, {Port: 9000},
		}})
		expectEqual(t, "addresses", []string{"web.shop.svc", "web.shop.svc:80", "web:80"}, []string{service.Host(), service.Address(), service.LocalAddress()})
		web.AllowFrom(kube.InNamespace("all"))
		service.AllowFrom(kube.InNamespace("served"))
		service.AllowFrom(kube.InNamespace("dialed"), kube.TCP(80))
		service.AllowFrom(kube.InNamespace("named"), kube.NamedPort("www", kube.ProtocolTCP))
		service.AllowFrom(kube.InNamespace("direct"), kube.TCP(8080))
	})
	expectEqual(t, "rules", map[string]string{
		"shop/all-to-web-ingress":             "pods(app=web) from namespace(all) on 8080/TCP, 9000/UDP, 9090/TCP",
		"shop/served-to-web-ingress":          "pods(app=web) from namespace(served) on 8080/TCP, 9000/UDP",
		"shop/dialed-to-web-80-tcp-ingress":   "pods(app=web) from namespace(dialed) on 8080/TCP",
		"shop/named-to-web-www-tcp-ingress":   "pods(app=web) from namespace(named) on 8080/TCP",
		"shop/direct-to-web-8080-tcp-ingress": "pods(app=web) from namespace(direct) on 8080/TCP",
	}, out.rules())
}

func TestWhoMayComeInThroughALoadBalancer(t *testing.T) {
	type outcome struct {
		Rule   string
		Policy corev1.ServiceExternalTrafficPolicy
		Ranges []string
	}
	office := kube.CIDR("192.0.2.0/24", "192.0.2.0/25")
	for name, c := range map[string]struct {
		isolation kube.Isolation
		props     kube.ServiceProps
		want      outcome
	}{
		"anyone":    {kube.IsolationIngress, kube.ServiceProps{From: kube.Anywhere()}, outcome{"pods(app=web) from anywhere on 8080/TCP", "Cluster", nil}},
		"addresses": {kube.IsolationIngress, kube.ServiceProps{From: office}, outcome{"pods(app=web) from 192.0.2.0/24 except 192.0.2.0/25 on 8080/TCP", "Local", []string{"192.0.2.0/24"}}},
		"no policy": {kube.IsolationNone, kube.ServiceProps{From: office}, outcome{"", "Local", []string{"192.0.2.128/25"}}},
		"by way of any node": {
			kube.IsolationIngress, kube.ServiceProps{From: office, ExternalTrafficPolicy: "Cluster"},
			outcome{"pods(app=web) from 10.1.0.0/16 on 8080/TCP", "Cluster", []string{"192.0.2.128/25"}},
		},
	} {
		out := synthesize(t, func(app cdktf.App) {
			c.props.Type, c.props.Ports = kube.ServiceTypeLoadBalancer, []kube.ServicePort{{Port: 443, Target: kube.TCP(8080)}}
			webPods(shopIn(app, kube.NamespaceProps{Isolation: c.isolation, Cluster: kube.Cluster{NodeAddresses: []string{"10.1.0.0/16"}}})).Expose(c.props)
		})
		spec := object[corev1.Service](out, "shop/web").Spec
		expectEqual(t, name, c.want, outcome{out.rules()["shop/web-clients-ingress"], spec.ExternalTrafficPolicy, spec.LoadBalancerSourceRanges})
	}
}

func TestAnIngressOpensExactlyItsBackendsPorts(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) {
		shop := shopIn(app, ingressOnly)
		service := webPods(shop).Expose(kube.ServiceProps{Ports: []kube.ServicePort{{Port: 80, Target: kube.TCP(8080)}, {Port: 9090}}})
		kube.NewIngress(shop, "www", kube.IngressProps{
			Class:  kube.NewIngressClass(shop, "edge", kube.IngressClassProps{Existing: true, Pods: kube.Pods("edge", kube.Labels{"app": "proxy"})}),
			Routes: []kube.Route{{Path: "/a", Service: service, Port: kube.TCP(80)}, {Path: "/b", Service: service, Port: kube.TCP(80)}},
		})
		kube.NewNamespaceStack(app, "edge", kube.NamespaceStackProps{})
	})
	expectEqual(t, "rules", map[string]string{
		"shop/www-to-web-ingress":     "pods(app=web) from namespace(edge) pods(app=proxy) on 8080/TCP",
		"edge/shop.www-to-web-egress": "pods(app=proxy) to namespace(shop) pods(app=web) on 8080/TCP",
	}, out.rules())
}

func TestSynthSaysWhatToAddForARuleThatItCannotDerive(t *testing.T) {
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		shop := shopIn(app, kube.NamespaceProps{})
		web := webPods(shop)
		http := []kube.ServicePort{{Port: 8080}}
		service, theirs := web.Expose(kube.ServiceProps{Ports: http}), kube.NewService(shop, "theirs", kube.ServiceProps{Existing: true, Ports: http})
		alias := kube.NewService(shop, "alias", kube.ServiceProps{ExternalName: "example.com"})
		blind := kube.NewIngressClass(shop, "blind", kube.IngressClassProps{Existing: true})
		edge := kube.NewIngressClass(shop, "edge", kube.IngressClassProps{Existing: true, Pods: kube.InNamespace("edge")})

		want(`shop/a: From: the class blind does not say where its controller runs; set its Pods, as in kube.Pods("traefik", labels)`)
		kube.NewIngress(shop, "a", kube.IngressProps{Class: blind, Routes: []kube.Route{{Service: service}}})
		want("shop/b: To: the pods behind shop/theirs are not known; set its Workload, to an ExistingWorkload if need be")
		kube.NewIngress(shop, "b", kube.IngressProps{Class: edge, Routes: []kube.Route{{Service: theirs}}})
		want("shop/c: a NodePort Service must say who may come in; set From, to kube.CIDR(...), kube.Internet() or kube.Anywhere()")
		kube.NewService(shop, "c", kube.ServiceProps{Workload: web, Type: kube.ServiceTypeNodePort})
		want("shop/d: To: shop/alias is a DNS alias, and a policy cannot allow by host name; give the addresses behind it")
		kube.NewPolicyRule(shop, "d", kube.PolicyRuleProps{From: web, To: alias})
		want("shop/e: the Service shop/web/Service has no port 9090/tcp; it has 8080/tcp (http)")
		kube.NewPolicyRule(shop, "e", kube.PolicyRuleProps{From: web, To: service, Ports: []kube.Port{kube.TCP(9090)}})
	})
}

func TestAPodThatCannotUseItsRoleIsReported(t *testing.T) {
	cluster := kube.Cluster{APIServerAddresses: []string{"10.0.0.2"}, APIServerPorts: []int{6443}}
	const noToken = "has no token; set MountToken on its Pod"
	const noRoute = "cannot reach the API server; add AllowTo(cluster.APIServer()), with the Cluster's APIServerAddresses set"
	for name, c := range map[string]struct {
		token bool
		to    kube.Peer
		want  []string
	}{
		"nothing":      {false, kube.WithPorts(kube.Internet(), kube.AllPorts()), []string{noToken, noRoute}},
		"another port": {true, kube.WithPorts(kube.CIDR("10.0.0.0/8"), kube.TCP(443)), []string{noRoute}},
		"the server":   {true, cluster.APIServer(), nil},
		"a range":      {true, kube.WithPorts(kube.Anywhere(), kube.TCPRange(6000, 7000)), nil},
	} {
		var want []string
		out := synthesize(t, func(app cdktf.App) {
			shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{Cluster: cluster})
			at := nextLine()
			web := kube.NewDeployment(shop, "web", kube.DeploymentProps{Pod: kube.Pod{Image: anImage, OwnAccount: true, MountToken: c.token}})
			kube.NewRole(shop, "read", kube.RoleProps{Rules: []rbacv1.PolicyRule{{Resources: []string{"pods"}, Verbs: []string{"get"}}}}).Grant(web.ServiceAccount())
			web.AllowTo(c.to)
			for _, problem := range c.want {
				want = append(want, "shop/web ("+at+") is granted a role by shop/read/read-web, but "+problem)
			}
		})
		var manifest struct {
			Stacks map[string]struct{ Annotations []struct{ Message string } }
		}
		if err := json.Unmarshal([]byte(out.files()["manifest.json"]), &manifest); err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, note := range manifest.Stacks["shop"].Annotations {
			got = append(got, note.Message)
		}
		expectEqual(t, name, want, got)
	}
}
