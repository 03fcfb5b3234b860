package apps

import (
	"time"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

// The Alpine image's postgres user has the id 70.
const postgresImage, postgresUser = "postgres:17-alpine", 70

// Shop declares a small web shop in one stack of three namespaces: shop, data and monitoring.
func Shop(scope constructs.Construct, settings Settings) *kube.NamespaceStack {
	shop := kube.NewNamespaceStack(scope, "shop", kube.NamespaceStackProps{Cluster: settings.Cluster, Namespace: kube.NamespaceProps{
		AllowDestroy:     settings.AllowDestroy,
		Quota:            map[string]string{"requests.cpu": "4", "limits.memory": "8Gi", "pods": "40"},
		DefaultResources: kube.Resources{CPU: "100m", MemoryLimit: "256Mi"},
	}})
	password := *cdktf.NewTerraformVariable(shop, jsii.String("db_password"), &cdktf.TerraformVariableConfig{
		Type: jsii.String("string"), Sensitive: jsii.Bool(true),
		Description: jsii.String("The database's password. The default is for the demo alone."), Default: "only-for-the-demo",
	}).StringValue()

	db := database(kube.NewNamespace(shop, "data", kube.NamespaceProps{AllowDestroy: settings.AllowDestroy}), password)
	web := storefront(shop, db, password)
	monitoring(kube.NewNamespace(shop, "monitoring", kube.NamespaceProps{AllowDestroy: settings.AllowDestroy}), web)
	return shop
}

func storefront(shop *kube.NamespaceStack, db *kube.Service, password string) *kube.Service {
	login := kube.NewSecret(shop, "db-login", kube.SecretProps{Data: map[string]string{"PGPASSWORD": password}})
	api := kube.NewDeployment(shop, "api", kube.DeploymentProps{Replicas: new(2), Pod: kube.Pod{
		Image: "postgrest/postgrest:v13.0.7", UserID: new(1000), OwnAccount: true,
		Ports: []kube.Port{kube.TCP(3000).Named("http")},
		Env: map[string]string{
			"PGRST_DB_URI": "postgres://shop@" + db.Address() + "/shop", "PGRST_DB_ANON_ROLE": "visitor", "PGRST_ADMIN_SERVER_PORT": "3001",
		},
		EnvFrom:   []kube.EnvSource{kube.EnvFromWholeSecret(login)},
		Readiness: kube.HTTPProbe("/ready").OnPort(kube.TCP(3001)),
		Liveness:  kube.HTTPProbe("/live").OnPort(kube.TCP(3001)).After(10 * time.Second),
	}})
	apiService := api.Expose(kube.ServiceProps{Ports: []kube.ServicePort{{Port: 80}}})
	kube.NewPolicyRule(shop, "api-to-db", kube.PolicyRuleProps{From: api, To: db, Description: "The catalogue and the orders"})

	rates := kube.NewService(shop, "rates", kube.ServiceProps{ExternalName: "rates.example.com"})
	site := kube.NewConfigMap(shop, "site", kube.ConfigMapProps{Data: map[string]string{"default.conf": `server {
  listen 8080;
  location /        { root /usr/share/nginx/html; }
  location /api/    { proxy_pass http://` + apiService.Address() + `/; proxy_set_header Host $host; }
  location /rates/  { proxy_pass https://` + rates.Host() + `/; proxy_set_header Host rates.example.com; }
}
`}})
	web := kube.NewDeployment(shop, "web", kube.DeploymentProps{Pod: kube.Pod{
		Image: "nginxinc/nginx-unprivileged:1.29-alpine", UserID: new(101), WritablePaths: []string{"/tmp"},
		Ports:     []kube.Port{kube.TCP(8080).Named("http")},
		Mounts:    []kube.Mount{kube.MountConfigMap("/etc/nginx/conf.d", site)},
		Resources: kube.Resources{CPU: "50m", Memory: "32Mi", MemoryLimit: "128Mi"},
		Readiness: kube.HTTPProbe("/"),
		Spread:    []kube.Spread{kube.SpreadZones},
	}})
	web.AllowTo(apiService)
	// A policy cannot name a host, so the rule gives the addresses that the supplier publishes.
	kube.NewPolicyRule(shop, "web-to-rates", kube.PolicyRuleProps{
		From: web, To: kube.CIDR("203.0.113.0/28"), Ports: []kube.Port{kube.TCP(443)}, Description: "Exchange rates",
	})
	kube.NewHorizontalPodAutoscaler(shop, "web-scaling", kube.HorizontalPodAutoscalerProps{Workload: web, MinReplicas: 2, MaxReplicas: 6, CPUPercent: 70})
	kube.NewPodDisruptionBudget(shop, "web-budget", kube.PodDisruptionBudgetProps{Workload: web, MinAvailable: "1"})

	edge := kube.NewIngressClass(shop, "traefik", kube.IngressClassProps{
		Controller: "traefik.io/ingress-controller",
		Pods:       kube.Pods("traefik", kube.Labels{"app.kubernetes.io/name": "traefik"}),
	})
	webService := web.Expose(kube.ServiceProps{Ports: []kube.ServicePort{{Port: 80}}})
	kube.NewIngress(shop, "www", kube.IngressProps{
		Class:  edge,
		Routes: []kube.Route{{Host: "shop.example.com", Service: webService}},
		TLS:    []kube.TLS{{Secret: kube.NewSecret(shop, "www-tls", kube.SecretProps{Existing: true})}},
	})
	return webService
}

func database(data *kube.Namespace, password string) *kube.Service {
	login := kube.NewSecret(data, "db-login", kube.SecretProps{Data: map[string]string{"password": password}})
	db := kube.NewStatefulSet(data, "db", kube.StatefulSetProps{
		Pod: kube.Pod{
			Image: postgresImage, UserID: new(postgresUser), WritablePaths: []string{"/var/run/postgresql", "/tmp"},
			Ports: []kube.Port{kube.TCP(5432).Named("postgres")},
			// initdb needs a folder of its own, and the volume's root belongs to root.
			Env:       map[string]string{"POSTGRES_USER": "shop", "PGDATA": "/var/lib/postgresql/data/pgdata"},
			EnvFrom:   []kube.EnvSource{kube.EnvFromSecret("POSTGRES_PASSWORD", login, "password")},
			Resources: kube.Resources{CPU: "250m", MemoryLimit: "1Gi"},
			Readiness: kube.ExecProbe("pg_isready", "--host=127.0.0.1", "--username=shop"),
		},
		Claims: []kube.ClaimTemplate{{Name: "data", Path: "/var/lib/postgresql/data", Size: "10Gi"}},
	})
	service := db.Expose(kube.ServiceProps{})

	client := func(script string, mounts ...kube.Mount) kube.Pod {
		return kube.Pod{
			Image: postgresImage, UserID: new(postgresUser), Mounts: mounts,
			Command: []string{"sh", "-ec", "until pg_isready; do sleep 2; done; " + script},
			Env:     map[string]string{"PGHOST": service.Host(), "PGUSER": "shop"},
			EnvFrom: []kube.EnvSource{kube.EnvFromSecret("PGPASSWORD", login, "password")},
		}
	}
	schema := kube.NewConfigMap(data, "schema", kube.ConfigMapProps{Data: map[string]string{"schema.sql": `
CREATE TABLE IF NOT EXISTS products (id serial PRIMARY KEY, name text NOT NULL, cents integer NOT NULL);
DO $$ BEGIN CREATE ROLE visitor; EXCEPTION WHEN duplicate_object THEN NULL; END $$;
GRANT SELECT ON products TO visitor;
`}})
	migrate := kube.NewJob(data, "migrate", kube.JobProps{
		Pod: client("psql --set=ON_ERROR_STOP=1 --file=/schema/schema.sql", kube.MountConfigMap("/schema", schema)),
	})
	dumps := kube.NewPersistentVolumeClaim(data, "dumps", kube.PersistentVolumeClaimProps{Name: "dumps", Size: "50Gi"})
	backup := kube.NewCronJob(data, "backup", kube.CronJobProps{
		Schedule: "30 2 * * *", TimeZone: "Etc/UTC",
		Pod: client("pg_dump --format=custom --file=/dumps/`date +%a`.dump", kube.MountClaim("/dumps", dumps)),
	})
	db.AllowFrom(migrate)
	db.AllowFrom(backup)
	return service
}

func monitoring(ns *kube.Namespace, web *kube.Service) {
	prober := kube.NewDaemonSet(ns, "prober", kube.DaemonSetProps{Pod: kube.Pod{
		Image: "quay.io/prometheus/blackbox-exporter:v0.27.0", Ports: []kube.Port{kube.TCP(9115).Named("http")},
	}})
	prober.AllowTo(web)

	account := kube.NewServiceAccount(ns, "discovery", kube.ServiceAccountProps{})
	kube.NewRole(ns, "read-pods", kube.RoleProps{
		Rules: []rbacv1.PolicyRule{{Resources: []string{"pods"}, Verbs: []string{"get", "list", "watch"}}},
	}).Grant(account, kube.Group("on-call"))
	scrapes := kube.NewConfigMap(ns, "scrapes", kube.ConfigMapProps{Data: map[string]string{"prometheus.yml": `
scrape_configs:
  - job_name: shop-from-each-node
    metrics_path: /probe
    params: {target: ["http://` + web.Address() + `"]}
    kubernetes_sd_configs:
      - {role: pod, namespaces: {own_namespace: true}, selectors: [{role: pod, label: app.kubernetes.io/name=prober}]}
`}})
	prometheus := kube.NewDeployment(ns, "prometheus", kube.DeploymentProps{Pod: kube.Pod{
		Image: "quay.io/prometheus/prometheus:v3.5.0", UserID: new(65534), WritablePaths: []string{"/prometheus"},
		Ports:          []kube.Port{kube.TCP(9090).Named("http")},
		Mounts:         []kube.Mount{kube.MountConfigMap("/etc/prometheus", scrapes)},
		Readiness:      kube.HTTPProbe("/-/ready"),
		ServiceAccount: account, MountToken: true,
	}})
	prometheus.AllowTo(prober)
	prometheus.AllowTo(ns.Cluster().APIServer())
	office := kube.CIDR("198.51.100.0/24")
	prometheus.Expose(kube.ServiceProps{Type: kube.ServiceTypeLoadBalancer, From: office})
}
