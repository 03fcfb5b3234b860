package e2e

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

func TestGuardKeepsClaims(t *testing.T) {
	t.Parallel()
	type claim = kube.PersistentVolumeClaimProps
	namespace := kube.NamespaceProps{Name: uniqueName("claims")}
	app := func(claims ...claim) string {
		return synth(t, func(app cdktf.App) {
			stack := kube.NewNamespaceStack(app, "claims", kube.NamespaceStackProps{Namespace: namespace})
			for _, props := range claims {
				kube.NewPersistentVolumeClaim(stack, uniqueName("id"), props)
			}
		})
	}
	data, logs := claim{Name: "data", Size: "10Gi", StorageClass: "fast"}, claim{Name: "logs", Size: "10Gi"}
	address := "kubernetes_persistent_volume_claim_v1." + namespace.Name + "_data"
	tf := newTerraform(t, "claims")
	tf.load(app(data, logs)).apply()
	uid := get[corev1.PersistentVolumeClaim](t, shared, namespace.Name, "data").UID

	liftedLogs := claim{Name: "logs", Size: "1Gi", AllowDestroy: true}
	for what, claims := range map[string][]claim{
		"renaming":                        {{Name: "other", Size: "10Gi", StorageClass: "fast"}, logs},
		"removing beside a lifted guard":  {liftedLogs},
		"shrinking beside a lifted guard": {{Name: "data", Size: "1Gi", StorageClass: "fast"}, liftedLogs},
		"changing the class":              {{Name: "data", Size: "10Gi", StorageClass: "slow"}, logs},
	} {
		expectGuardRefuses(t, tf.load(app(claims...)), what, []string{address})
	}
	if got := tf.load(app(claim{Name: "data", Size: "20Gi", StorageClass: "fast"}, logs)).plan().Changes; len(got) != 1 || got[address] != "update" {
		t.Errorf("growing plans %v, want an update of the claim", got)
	}

	tf.load(app(data, liftedLogs)).apply()
	if size := get[corev1.PersistentVolumeClaim](t, shared, namespace.Name, "logs").Spec.Resources.Requests.Storage(); size.String() != "1Gi" {
		t.Errorf("the lifted claim has %s, want 1Gi", size)
	}
	tf.load(app(data)).apply()
	if left := list[corev1.PersistentVolumeClaim](t, shared, namespace.Name); len(left) != 1 || left[0].UID != uid {
		t.Errorf("want the guarded claim alone, and untouched; got %v", left)
	}

	// The manual quotes the refusal that a renamed NamespaceStack meets.
	name := namespace.Name
	namespace.Name = uniqueName("claims")
	output, _ := tf.load(app(data)).try("plan")
	_, quoted, _ := strings.Cut(safeChangeManual(t), "\nterraform_data.paddock_guard[")
	quoted, _, _ = strings.Cut(quoted, "\n")
	if quoted == "" || !strings.Contains(output, strings.Replace(quoted, "shop", name, 1)) || !strings.Contains(output, "Instance cannot be destroyed") {
		t.Errorf("the refusal is not as docs/safe-change.md quotes it:\n%s", output)
	}

	namespace.Name, namespace.AllowDestroy = name, true
	tf.load(app(data)).destroy()
	if find[corev1.Namespace](t, shared, "", name) != nil {
		t.Error("the namespace outlived destroy")
	}
}
