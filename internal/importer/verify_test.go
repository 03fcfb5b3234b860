package importer

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/paddock-cdk/paddock/internal/importer/randompolicy"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

func TestAPlantedErrorIsRefused(t *testing.T) {
	input := netpol("db", pods("db")+", ingress: [{from: [{"+pods("web")+"}], ports: [{port: sql}]}]") +
		netpol("out", "podSelector: {}, policyTypes: [Egress], egress: [{to: [{ipBlock: {cidr: 0.0.0.0/0, except: [192.0.2.0/24]}}]}]") +
		deployment("db", "app: db", "{name: sql, containerPort: 5432}") + deployment("web", "app: web", "")
	// None of these but the second changes anything between the two workloads.
	for want, plant := range map[string]func(n *namespace, rules map[string]*rule){
		"closes ingress of a pod {} in shop from a pod {} in other on all ports": func(n *namespace, rules map[string]*rule) {
			n.rules = slices.DeleteFunc(n.rules, func(r *rule) bool { return r == rules["anywhere-to-other-pods"] })
		},
		"opens egress of a pod {app=web} in shop to a pod {app=db} in shop on 1/tcp, if that port is named sql": func(_ *namespace, rules map[string]*rule) {
			rules["web-to-db"].only = ""
		},
		"closes ingress of a pod {app=db} in shop from a pod {app=web} in shop on 1/tcp, if that port is named sql": func(n *namespace, rules map[string]*rule) {
			rules["web-to-db"].target, rules["web-to-db"].inferred = n.workloads[0], true
		},
		"opens egress of a pod {} in shop to 192.0.2.0 on all ports": func(_ *namespace, rules map[string]*rule) {
			rules["shop-to-outside"].to[0].blocks[0].Except = nil
		},
		"opens egress of a pod {} in shop to a pod {k8s-app=kube-dns} in kube-system on 53/tcp, 53/udp": func(n *namespace, _ map[string]*rule) {
			n.dns = defaultDNS()
		},
	} {
		p, err := newPlan(loaded(t, input), false)
		if err != nil || p.verify() != nil {
			t.Fatal(err, p.verify())
		}
		rules := map[string]*rule{}
		for _, r := range p.namespaces[0].rules {
			rules[r.name] = r
		}
		plant(p.namespaces[0], rules)
		if result, err := p.result("main"); result != nil || err == nil || !strings.Contains(err.Error(), ": it "+want+";") {
			t.Errorf("got the error %v\nwant one that %s", err, want)
		}
	}
}

func TestRandomPoliciesImport(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 8))
	var policies, kept int
	for i := range 500 {
		var objects []tfblock.Object
		for _, policy := range randompolicy.Set(r, 8) {
			objects = append(objects, policy)
		}
		options := Options{Keep: i%10 == 0}
		result, err := Import(load.Objects(objects...), options)
		if err != nil {
			t.Fatalf("case %d: %v\n%v", i, err, objects)
		}
		expectFormatted(t, result.Code)
		slices.Reverse(objects)
		if again, err := Import(load.Objects(objects...), options); err != nil || !bytes.Equal(again.Code, result.Code) {
			t.Fatalf("case %d: the order of the input changes the code (%v)", i, err)
		}
		policies, kept = policies+result.Policies, kept+result.Kept
	}
	if kept > policies/5 {
		t.Errorf("%d of %d policies stayed raw", kept, policies)
	}
}
