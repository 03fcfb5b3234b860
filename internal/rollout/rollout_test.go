package rollout_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/rollout"
)

func TestWarnings(t *testing.T) {
	deny, denyOut := closes("deny", ingress, ""), closes("deny-out", egress, "")
	allowAll := allows("allow-all", ingress, "", "*")
	old, successor := allows("old", ingress, "db", "web", 80, 81), allows("new", ingress, "db", "web", 80, 81)
	shop := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "shop"}}
	byName := func(name string) change {
		policy := allows(name, ingress, "db", "web", 1)
		policy.Spec.Ingress[0].Ports[0].Port = new(intstr.FromString("sql"))
		return creates(policy)
	}
	const (
		unordered = "plan.json: Namespace shop: nothing makes the deletion of old policies wait for their successors, which may drop "
		beside    = "; first apply the new policies beside the old ones, then remove the old ones"
		webToDB   = "shop/{app=web} -> shop/{app=db} 80-81/tcp"
	)

	for name, c := range map[string]struct {
		changes []change
		want    string
	}{
		"a renaming behind the barrier": {withBarrier(keeps(deny), deletes(old), creates(successor)), ""},
		"a renaming with no barrier":    {[]change{keeps(deny), deletes(old), creates(successor)}, unordered + webToDB + beside},
		"a successor that the barrier does not await": {
			append(withBarrier(keeps(deny), deletes(old)), creates(successor)), unordered + webToDB + beside,
		},
		"a renaming that a third policy covers": {
			[]change{keeps(allows("wide", ingress, "", "", 80, 81)), deletes(old), creates(successor)}, "",
		},
		"workloads make the example": {
			[]change{keeps(pod("w", "web")), keeps(pod("d", "db")), keeps(deny), deletes(old), creates(successor)},
			unordered + "shop/w[Pod] -> shop/d[Pod] 80-81/tcp" + beside,
		},
		"addresses": {
			[]change{keeps(denyOut), deletes(allows("old", egress, "web", "10.0.0.0/8", 80)), creates(allows("new", egress, "web", "10.1.0.0/16", 80))},
			unordered + "shop/{app=web} -> 10.1.0.0 80/tcp" + beside,
		},
		"a named port": {
			[]change{keeps(deny), deletes(byName("old").after), byName("new")}, unordered + "shop/{app=web} -> shop/{app=db} on the port sql" + beside,
		},
		"a replacement that creates first": {
			[]change{keeps(deny), {address: "r.x", actions: "create,delete", before: old, after: successor}}, "",
		},
		"a replacement that deletes first": {
			[]change{keeps(deny), {address: "r.x", actions: "delete,create", before: old, after: successor}}, unordered + webToDB + beside,
		},
		"an edit that only narrows": {withBarrier(keeps(deny), edits(old, allows("old", ingress, "db", "web", 80))), ""},
		"a port that moves out of an edit": {
			withBarrier(keeps(deny), edits(old, allows("old", ingress, "db", "web", 80)), creates(successor)),
			"plan.json: NetworkPolicy shop/old: it is edited in place while another policy takes over, which may drop " +
				"shop/{app=web} -> shop/{app=db} 81/tcp; first apply the new rule beside the old one, then narrow or remove the old one",
		},
		"a policy that keeps its name and changes pods": {
			withBarrier(keeps(deny), edits(old, allows("old", ingress, "cache", "web", 80)), creates(successor)),
			"plan.json: NetworkPolicy shop/old: it is edited in place while another policy takes over, which may drop " +
				webToDB + "; first apply the new rule beside the old one, then narrow or remove the old one",
		},
		"one policy closes open pods": {[]change{creates(old)}, ""},
		"open straight to closed": {
			withBarrier(creates(deny), creates(old)),
			"plan.json: Namespace shop: the plan closes open pods with several policies at once, and the first to arrive may drop " +
				webToDB + "; first apply with Isolation: kube.IsolationPermissive (one policy that allows everything), then close it",
		},
		"a new namespace":    {withBarrier(creates(shop), creates(deny), creates(old)), ""},
		"a new workload":     {[]change{creates(pod("d", "db")), creates(closes("deny", ingress, "db")), creates(old)}, ""},
		"open to Permissive": {withBarrier(creates(allowAll), creates(deny, "r.allow-all"), creates(old, "r.allow-all")), ""},
		"Permissive to open": {withBarrier(deletes(allowAll), deletes(deny, "r.allow-all"), deletes(old, "r.allow-all")), ""},
		"closed straight to open": {
			withBarrier(deletes(deny), deletes(old)),
			"plan.json: Namespace shop: the plan opens closed pods by deleting several policies at once, and the last to go may drop " +
				webToDB + "; first apply with Isolation: kube.IsolationPermissive (one policy that allows everything), then open it",
		},
		"a default deny renamed with no barrier": {
			[]change{deletes(deny), creates(closes("deny-all", ingress, ""))},
			"plan.json: Namespace shop: for a moment no policy may select its pods, which opens shop/* -> shop/* on all ports and others; " +
				"first apply a policy that closes them and stays, such as a default deny, then make this change",
		},
		"sides that cross": {
			withBarrier(keeps(deny), keeps(denyOut), deletes(allows("in", ingress, "db", "*", 80)), creates(allows("out", egress, "web", "*", 80))),
			"plan.json: Namespace shop: one side of a connection opens while the other is yet to close, which for a moment may allow " +
				"shop/{app=web} -> shop/{app=db} 80/tcp; first apply the removal or narrowing, then the new rule",
		},
		"two stacks": {
			append(withBarrier(keeps(deny), deletes(old)), change{address: "r.new", actions: "create", after: successor, file: "other.json"}),
			"other.json: Namespace shop: one stack's policy takes over from another's, and stacks are applied in no order, which may drop " +
				webToDB + "; first deploy the stack that gains the rule, then the one that loses it",
		},
		"labels that change with their rule": {
			withBarrier(keeps(deny), edits(pod("d", "db"), pod("d", "sql")), edits(old, allows("old", ingress, "sql", "web", 80))),
			"plan.json: shop/d[Pod]: its pods' labels change along with the policy shop/old, so its old pods lose their connections while they still run; " +
				"first apply rules for both sets of labels (kube.Pods names the old), then remove those for the old once the rollout has ended",
		},
		"labels that change under rules for both": {
			withBarrier(keeps(deny), edits(pod("d", "db"), pod("d", "sql")), edits(old, allows("old", ingress, "sql", "web", 80)), creates(successor)), "",
		},
		"destroy": {
			[]change{deletes(shop), deletes(deny), deletes(old)},
			"plan.json: the plan destroys the stack, in no safe order: pods that outlive its policies are first cut off and then left open; " +
				"first remove the workloads and wait for their pods to end, then destroy",
		},
		"adopted and not forgotten": {
			[]change{deletes(shop), {address: "r.adopted", actions: "no-op", importing: true, before: shop, after: shop}},
			`plan.json: Namespace shop: the plan adopts it as r.adopted and deletes it as r.shop; ` +
				`first drop the old address from its state with kube.Forget(stack, "r.shop"), then take the object over with Adopt or Replaces`,
		},
		"forgotten and replaced, with no order": {
			[]change{
				keeps(deny), {address: "r.legacy", actions: "forget", before: old, after: old}, creates(successor),
				{address: "r.stub", actions: "create,delete", importing: true, before: old, after: closes("stub", ingress, "nothing")},
			},
			unordered + webToDB + beside,
		},
		"replaced under its own name": {
			withBarrier(change{address: "r.old", actions: "create,delete", before: old, after: old}),
			"plan.json: NetworkPolicy shop/old: the plan creates it anew before it deletes it, which fails because the name is taken; " +
				"first apply it under another name, then change the name back",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, rollout.Warnings(modelOf(c.changes)).Error()); diff != "" {
				t.Errorf("warnings (-want +got):\n%s", diff)
			}
		})
	}
}

func TestOnlyPlansHaveWarnings(t *testing.T) {
	if warnings := rollout.Warnings(load.Objects(closes("deny", ingress, ""), allows("web", ingress, "db", "web"))); warnings != nil {
		t.Errorf("got %v", warnings)
	}
}
