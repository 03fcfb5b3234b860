package apps

import (
	"time"

	"github.com/aws/constructs-go/constructs/v10"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

// Boutique declares the twelve services of Google's Online Boutique demo, each allowed to reach only
// what it calls.
func Boutique(scope constructs.Construct, settings Settings) *kube.NamespaceStack {
	const registry, version = "us-central1-docker.pkg.dev/online-boutique-ci/microservices-demo/", ":v0.10.6"
	ns := kube.NewNamespaceStack(scope, "boutique", kube.NamespaceStackProps{
		Cluster: settings.Cluster, Namespace: kube.NamespaceProps{AllowDestroy: settings.AllowDestroy},
	})
	user, grace := new(1000), new(5*time.Second)
	small := kube.Resources{CPU: "100m", Memory: "64Mi", CPULimit: "200m", MemoryLimit: "128Mi"}
	grpc, grpcOften := kube.GRPCProbe(), kube.GRPCProbe().Every(5*time.Second)
	istio := map[string]string{"sidecar.istio.io/rewriteAppHTTPProbers": "true"}

	redis := kube.NewDeployment(ns, "redis-cart", kube.DeploymentProps{Pod: kube.Pod{
		Image: "redis:alpine", ContainerName: "redis", UserID: user, WritablePaths: []string{"/data"},
		Ports:     []kube.Port{kube.TCP(6379).Named("tcp-redis")},
		Resources: kube.Resources{CPU: "70m", Memory: "200Mi", CPULimit: "125m", MemoryLimit: "256Mi"},
		Readiness: kube.TCPProbe().Every(5 * time.Second), Liveness: kube.TCPProbe().Every(5 * time.Second),
	}}).Expose(kube.ServiceProps{})

	cart := kube.NewDeployment(ns, "cartservice", kube.DeploymentProps{Pod: kube.Pod{
		Image: registry + "cartservice" + version, ContainerName: "server", UserID: user, OwnAccount: true, GracePeriod: grace,
		Ports:     []kube.Port{kube.TCP(7070).Named("grpc")},
		Env:       map[string]string{"REDIS_ADDR": redis.LocalAddress()},
		Resources: kube.Resources{CPU: "200m", Memory: "64Mi", CPULimit: "300m", MemoryLimit: "128Mi"},
		Readiness: grpc.After(15 * time.Second), Liveness: grpc.After(15 * time.Second).Every(10 * time.Second),
	}}).Expose(kube.ServiceProps{})

	catalog := kube.NewDeployment(ns, "productcatalogservice", kube.DeploymentProps{Pod: kube.Pod{
		Image: registry + "productcatalogservice" + version, ContainerName: "server", UserID: user, OwnAccount: true, GracePeriod: grace,
		Ports:     []kube.Port{kube.TCP(3550).Named("grpc")},
		Env:       map[string]string{"PORT": "3550", "DISABLE_PROFILER": "1"},
		Resources: small, Readiness: grpc, Liveness: grpc,
	}}).Expose(kube.ServiceProps{})

	currency := kube.NewDeployment(ns, "currencyservice", kube.DeploymentProps{Pod: kube.Pod{
		Image: registry + "currencyservice" + version, ContainerName: "server", UserID: user, OwnAccount: true, GracePeriod: grace,
		Ports:     []kube.Port{kube.TCP(7000).Named("grpc")},
		Env:       map[string]string{"PORT": "7000", "DISABLE_PROFILER": "1"},
		Resources: small, Readiness: grpc, Liveness: grpc,
	}}).Expose(kube.ServiceProps{})

	payment := kube.NewDeployment(ns, "paymentservice", kube.DeploymentProps{Pod: kube.Pod{
		Image: registry + "paymentservice" + version, ContainerName: "server", UserID: user, OwnAccount: true, GracePeriod: grace,
		Ports:     []kube.Port{kube.TCP(50051).Named("grpc")},
		Env:       map[string]string{"PORT": "50051", "DISABLE_PROFILER": "1"},
		Resources: small, Readiness: grpc, Liveness: grpc,
	}}).Expose(kube.ServiceProps{})

	shipping := kube.NewDeployment(ns, "shippingservice", kube.DeploymentProps{Pod: kube.Pod{
		Image: registry + "shippingservice" + version, ContainerName: "server", UserID: user, OwnAccount: true,
		Ports:     []kube.Port{kube.TCP(50051).Named("grpc")},
		Env:       map[string]string{"PORT": "50051", "DISABLE_PROFILER": "1"},
		Resources: small, Readiness: grpcOften, Liveness: grpc,
	}}).Expose(kube.ServiceProps{})

	email := kube.NewDeployment(ns, "emailservice", kube.DeploymentProps{Pod: kube.Pod{
		Image: registry + "emailservice" + version, ContainerName: "server", UserID: user, OwnAccount: true, GracePeriod: grace,
		Ports:     []kube.Port{kube.TCP(8080).Named("grpc")},
		Env:       map[string]string{"PORT": "8080", "DISABLE_PROFILER": "1"},
		Resources: small, Readiness: grpcOften, Liveness: grpcOften,
	}}).Expose(kube.ServiceProps{Ports: []kube.ServicePort{{Port: 5000}}})

	adProbe := grpc.After(20 * time.Second).Every(15 * time.Second)
	ads := kube.NewDeployment(ns, "adservice", kube.DeploymentProps{Pod: kube.Pod{
		Image: registry + "adservice" + version, ContainerName: "server", UserID: user, OwnAccount: true, GracePeriod: grace,
		Ports:     []kube.Port{kube.TCP(9555).Named("grpc")},
		Env:       map[string]string{"PORT": "9555"},
		Resources: kube.Resources{CPU: "200m", Memory: "180Mi", CPULimit: "300m", MemoryLimit: "300Mi"},
		Readiness: adProbe, Liveness: adProbe,
	}}).Expose(kube.ServiceProps{})

	recommendations := kube.NewDeployment(ns, "recommendationservice", kube.DeploymentProps{Pod: kube.Pod{
		Image: registry + "recommendationservice" + version, ContainerName: "server", UserID: user, OwnAccount: true, GracePeriod: grace,
		Ports:     []kube.Port{kube.TCP(8080).Named("grpc")},
		Env:       map[string]string{"PORT": "8080", "DISABLE_PROFILER": "1", "PRODUCT_CATALOG_SERVICE_ADDR": catalog.LocalAddress()},
		Resources: kube.Resources{CPU: "100m", Memory: "220Mi", CPULimit: "200m", MemoryLimit: "450Mi"},
		Readiness: grpcOften, Liveness: grpcOften,
	}}).Expose(kube.ServiceProps{})

	checkout := kube.NewDeployment(ns, "checkoutservice", kube.DeploymentProps{Pod: kube.Pod{
		Image: registry + "checkoutservice" + version, ContainerName: "server", UserID: user, OwnAccount: true,
		Ports: []kube.Port{kube.TCP(5050).Named("grpc")},
		Env: map[string]string{
			"PORT":                         "5050",
			"CART_SERVICE_ADDR":            cart.LocalAddress(),
			"CURRENCY_SERVICE_ADDR":        currency.LocalAddress(),
			"EMAIL_SERVICE_ADDR":           email.LocalAddress(),
			"PAYMENT_SERVICE_ADDR":         payment.LocalAddress(),
			"PRODUCT_CATALOG_SERVICE_ADDR": catalog.LocalAddress(),
			"SHIPPING_SERVICE_ADDR":        shipping.LocalAddress(),
		},
		Resources: small, Readiness: grpc, Liveness: grpc,
	}}).Expose(kube.ServiceProps{})

	healthz := kube.HTTPProbe("/_healthz").After(10 * time.Second)
	frontend := kube.NewDeployment(ns, "frontend", kube.DeploymentProps{Pod: kube.Pod{
		Image: registry + "frontend" + version, ContainerName: "server", UserID: user, OwnAccount: true, Annotations: istio,
		Ports: []kube.Port{kube.TCP(8080).Named("http")},
		Env: map[string]string{
			"PORT":                         "8080",
			"ENABLE_PROFILER":              "0",
			"AD_SERVICE_ADDR":              ads.LocalAddress(),
			"CART_SERVICE_ADDR":            cart.LocalAddress(),
			"CHECKOUT_SERVICE_ADDR":        checkout.LocalAddress(),
			"CURRENCY_SERVICE_ADDR":        currency.LocalAddress(),
			"PRODUCT_CATALOG_SERVICE_ADDR": catalog.LocalAddress(),
			"RECOMMENDATION_SERVICE_ADDR":  recommendations.LocalAddress(),
			"SHIPPING_SERVICE_ADDR":        shipping.LocalAddress(),
			// The frontend wants this set, though the assistant is an add-on that is not deployed.
			"SHOPPING_ASSISTANT_SERVICE_ADDR": "shoppingassistantservice:80",
		},
		Resources: small,
		Readiness: healthz.Header("Cookie", "shop_session-id=x-readiness-probe"),
		Liveness:  healthz.Header("Cookie", "shop_session-id=x-liveness-probe"),
	}})
	http := []kube.ServicePort{{Port: 80}}
	front := frontend.Expose(kube.ServiceProps{Ports: http})
	frontend.Expose(kube.ServiceProps{Name: "frontend-external", Type: kube.ServiceTypeLoadBalancer, Ports: http, From: kube.Internet()})

	load := kube.NewDeployment(ns, "loadgenerator", kube.DeploymentProps{Pod: kube.Pod{
		Image: registry + "loadgenerator" + version, ContainerName: "main", UserID: user, OwnAccount: true, GracePeriod: grace, Annotations: istio,
		Env:       map[string]string{"FRONTEND_ADDR": front.LocalAddress(), "USERS": "10", "RATE": "1"},
		Resources: kube.Resources{CPU: "300m", Memory: "256Mi", CPULimit: "500m", MemoryLimit: "512Mi"},
		InitContainers: []kube.Container{{
			Name: "frontend-check", Image: "busybox:1.38.0", Env: map[string]string{"FRONTEND_ADDR": front.LocalAddress()},
			Command: []string{"sh", "-c", `for try in $(seq 12); do wget -qO /dev/null "http://${FRONTEND_ADDR}" && exit; sleep 10; done; exit 1`},
		}},
	}})

	load.AllowTo(front)
	for _, service := range []*kube.Service{ads, cart, catalog, checkout, currency, recommendations, shipping} {
		frontend.AllowTo(service)
	}
	for _, service := range []*kube.Service{cart, catalog, currency, email, payment, shipping} {
		service.AllowFrom(checkout)
	}
	catalog.AllowFrom(recommendations)
	redis.AllowFrom(cart)
	return ns
}
