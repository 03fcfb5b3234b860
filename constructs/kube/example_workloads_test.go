package kube_test

import (
	"fmt"
	"time"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

func ExampleNewDeployment() {
	app := newApp()
	shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})

	web := kube.NewDeployment(shop, "web", kube.DeploymentProps{Replicas: new(3), Pod: kube.Pod{
		Image: "nginxinc/nginx-unprivileged:1.29", UserID: new(101), WritablePaths: []string{"/tmp"},
		Ports:      []kube.Port{kube.TCP(8080).Named("http")},
		Resources:  kube.Resources{CPU: "100m", MemoryLimit: "128Mi"},
		Readiness:  kube.HTTPProbe("/").Every(5 * time.Second),
		OwnAccount: true,
	}})
	fmt.Println(web.Expose(kube.ServiceProps{}).Address())

	printRules(app)
	// Output:
	// web.shop.svc:8080
	// Deployment shop/web
	// ServiceAccount shop/web
	// Service shop/web
}

func ExampleNewStatefulSet() {
	app := newApp()
	data := kube.NewNamespaceStack(app, "data", kube.NamespaceStackProps{})

	db := kube.NewStatefulSet(data, "db", kube.StatefulSetProps{
		Replicas: new(3), Selector: kube.Labels{"app": "db"},
		Pod:    kube.Pod{Image: "example.com/db:1", Ports: []kube.Port{kube.TCP(5432), kube.TCP(7000)}},
		Claims: []kube.ClaimTemplate{{Name: "data", Path: "/data", Size: "10Gi"}},
	})
	db.AllowTo(db, kube.TCP(7000)) // Its members reach each other.

	printRules(app)
	// Output:
	// NetworkPolicy data/db-to-db-7000-tcp-egress: pods(app=db) to pods(app=db) on 7000/TCP
	// NetworkPolicy data/db-to-db-7000-tcp-ingress: pods(app=db) from pods(app=db) on 7000/TCP
	// Service data/db-headless
	// StatefulSet data/db
}

func ExampleNewDaemonSet() {
	app := newApp()
	ops := kube.NewNamespaceStack(app, "ops", kube.NamespaceStackProps{Namespace: kube.NamespaceProps{PodSecurity: kube.PodSecurityBaseline}})

	kube.NewDaemonSet(ops, "agent", kube.DaemonSetProps{Pod: kube.Pod{
		Image: "example.com/agent:1", UserID: new(0), // Root, which the restricted level would refuse.
		EnvFrom: []kube.EnvSource{kube.EnvFromField("NODE", "spec.nodeName")},
	}})

	printRules(app)
	// Output: DaemonSet ops/agent
}

func ExampleNewJob() {
	app := newApp()
	shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})

	kube.NewJob(shop, "migrate", kube.JobProps{Retries: new(2), Pod: kube.Pod{Image: "example.com/shop:1", Args: []string{"migrate"}}})

	printRules(app)
	// Output: Job shop/migrate
}

func ExampleNewCronJob() {
	app := newApp()
	shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})

	kube.NewCronJob(shop, "report", kube.CronJobProps{Schedule: "0 7 * * 1", TimeZone: "Europe/Paris", Pod: kube.Pod{Image: "example.com/report:1"}})

	printRules(app)
	// Output: CronJob shop/report
}

func ExampleNewService() {
	app := newApp()
	shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})
	web := kube.NewExistingWorkload(shop, "web", kube.ExistingWorkloadProps{Labels: kube.Labels{"app": "web"}, Ports: []kube.Port{kube.TCP(8443)}})

	kube.NewService(shop, "office", kube.ServiceProps{
		Workload: web, Type: kube.ServiceTypeLoadBalancer, Ports: []kube.ServicePort{{Port: 443}}, From: kube.CIDR("198.51.100.0/24"),
	})

	printRules(app)
	// Output:
	// NetworkPolicy shop/office-clients-ingress: pods(app=web) from 198.51.100.0/24 on 8443/TCP
	// Service shop/office
}

func ExampleNewIngress() {
	app := newApp()
	shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})
	web := kube.NewExistingWorkload(shop, "web", kube.ExistingWorkloadProps{Labels: kube.Labels{"app": "web"}, Ports: []kube.Port{kube.TCP(8080)}})
	edge := kube.NewIngressClass(shop, "traefik", kube.IngressClassProps{Existing: true, Pods: kube.InNamespace("traefik")})

	kube.NewIngress(shop, "www", kube.IngressProps{
		Class:  edge,
		Routes: []kube.Route{{Host: "shop.example.com", Service: web.Expose(kube.ServiceProps{})}},
		TLS:    []kube.TLS{{Secret: kube.NewSecret(shop, "www-tls", kube.SecretProps{Existing: true})}},
	})

	printRules(app)
	// Output:
	// Ingress shop/www
	// NetworkPolicy shop/www-to-web-ingress: pods(app=web) from namespace(traefik) on 8080/TCP
	// Service shop/web
}

func ExampleNewHorizontalPodAutoscaler() {
	app := newApp()
	shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})
	web := kube.NewDeployment(shop, "web", kube.DeploymentProps{Pod: kube.Pod{Image: "example.com/web:1", Resources: kube.Resources{CPU: "100m"}}})

	kube.NewHorizontalPodAutoscaler(web, "scaling", kube.HorizontalPodAutoscalerProps{Workload: web, MinReplicas: 2, MaxReplicas: 10, CPUPercent: 70})

	printRules(app)
	// Output:
	// Deployment shop/web
	// HorizontalPodAutoscaler shop/web-scaling
}

func ExampleNewPodDisruptionBudget() {
	app := newApp()
	shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})
	db := kube.NewExistingWorkload(shop, "db", kube.ExistingWorkloadProps{Labels: kube.Labels{"app": "db"}})

	kube.NewPodDisruptionBudget(db, "quorum", kube.PodDisruptionBudgetProps{Workload: db, MinAvailable: "2"})

	printRules(app)
	// Output: PodDisruptionBudget shop/db-quorum
}
