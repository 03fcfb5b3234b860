package reach_test

import (
	"slices"
	"testing"

	"go4.org/netipx"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

func TestAnUnknownTouchesOnlyWhatHangsOnIt(t *testing.T) {
	const (
		webToDB = "shop/web[Deployment] -> shop/db[Deployment] "
		jobToDB = "shop/job[Deployment] -> shop/db[Deployment] "
		office  = "192.0.2.0-192.0.2.255 -> shop/db[Deployment] "
	)
	for field, test := range map[string]struct {
		blank func(*networkingv1.NetworkPolicySpec)
		want  []string
	}{
		"metadata.annotations": {func(*networkingv1.NetworkPolicySpec) {}, []string{webToDB + "5432/tcp", office + "22/tcp"}},
		"spec.ingress[0].ports[0].endPort": {func(*networkingv1.NetworkPolicySpec) {},
			[]string{webToDB + "5432/tcp", webToDB + "5433-65535/tcp (unknown)", office + "22/tcp"}},
		"spec.ingress[0].ports[0].port": {func(s *networkingv1.NetworkPolicySpec) { s.Ingress[0].Ports[0].Port = nil },
			[]string{webToDB + "*/tcp (unknown)", office + "22/tcp"}},
		"spec.ingress[0].from[0].podSelector.matchLabels[app]": {
			func(s *networkingv1.NetworkPolicySpec) {
				s.Ingress[0].From[0].PodSelector.MatchLabels["app"] = tfblock.UnknownText
			},
			[]string{jobToDB + "5432/tcp (unknown)", webToDB + "5432/tcp (unknown)", office + "22/tcp"}},
		"spec.ingress[1].from[0].ipBlock.except": {func(*networkingv1.NetworkPolicySpec) {}, []string{webToDB + "5432/tcp", office + "22/tcp (unknown)"}},
		"spec.ingress[1].from[0].ipBlock.cidr": {func(s *networkingv1.NetworkPolicySpec) { s.Ingress[1].From[0].IPBlock.CIDR = tfblock.UnknownText },
			[]string{webToDB + "5432/tcp", "0.0.0.0-255.255.255.255 -> shop/db[Deployment] 22/tcp (unknown)",
				"::-ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff -> shop/db[Deployment] 22/tcp (unknown)"}},
	} {
		t.Run(field, func(t *testing.T) {
			cluster := clusterOf(t, policy("db", `podSelector: {matchLabels: {app: db}}, ingress: [
					{from: [{podSelector: {matchLabels: {app: web}}}], ports: [{port: 5432}]}, {from: [{ipBlock: {cidr: 192.0.2.0/24}}], ports: [{port: 22}]}]`),
				denyAll, policy("out", "podSelector: {}, egress: [{to: [{podSelector: {}}]}]"), deployment("web"), deployment("db"), deployment("job"))
			test.blank(&cluster.Objects[0].Value.(*networkingv1.NetworkPolicy).Spec)
			cluster.Objects[0].Gaps = []tfblock.Gap{{Field: field, Reason: load.ReasonApply}}
			expectRows(t, reach.New(cluster).Connections(), test.want...)
		})
	}
}

func TestWhatADoubtfulPolicyAllowsIsSureEitherWay(t *testing.T) {
	cluster := clusterOf(t, admits("app: db", 5432), deployment("web"), deployment("db"))
	cluster.Objects[0].Doubt = "its count is known only at apply"
	e := reach.New(cluster)
	web, db := e.Find("web")[0].Endpoint(), e.Find("db")[0].Endpoint()
	expectRows(t, slices.Values(append(e.Between(web, db), e.Between(db, web)...)),
		"shop/web[Deployment] -> shop/db[Deployment] 5432/tcp",
		"shop/web[Deployment] -> shop/db[Deployment] 1-5431/tcp, 5433-65535/tcp, */udp, */sctp (unknown)",
		"shop/db[Deployment] -> shop/web[Deployment] all")
}

func TestAManifestOfUnknownKindMayBeAPolicy(t *testing.T) {
	for namespace, want := range map[string]reach.Verdict{"shop": reach.Unknown, "": reach.Unknown, "other": reach.Denied} {
		cluster := clusterOf(t, deployment("web"), denyAll)
		cluster.Opaque = []load.Opaque{{Namespace: namespace, Reason: load.ReasonApply}}
		e := reach.New(cluster)
		x := e.Explain(reach.Endpoint{Addresses: netipx.MustParseIPRange("192.0.2.1-192.0.2.1")}, e.Find("web")[0].Endpoint(), ports(t, "80"))
		if x.Verdict != want || (want == reach.Unknown) != (len(x.Ingress.Doubts) == 1) {
			t.Errorf("with a manifest in %q, want %s:\n%s", namespace, want, x)
		}
	}
}
