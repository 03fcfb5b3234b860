package tfblock

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// providerOnly holds what the provider has and the Kubernetes type does not, by the end of its path.
var providerOnly = []string{
	// Borrowed from the schema of PersistentVolume: a pod's volume has no such fields.
	".volume.local", ".azure_file.secret_namespace", ".secret_ref.namespace",
	"autoscaler_v2.spec.target_cpu_utilization_percentage",
}

// fill gives every argument of a block a value, and fails on one that has no Kubernetes field.
func fill(t *testing.T, m *mapping, path string) Block {
	t.Helper()
	block := Block{}
	unpaired := func(name string) bool {
		if m.byName[name] != nil {
			return false
		}
		topLevel := !strings.Contains(path, ".")
		own := topLevel && (name == "id" || name == "timeouts" || name == "target_state" || strings.HasPrefix(name, "wait_") || strings.Contains(name, "_wo"))
		if !own && !slices.ContainsFunc(providerOnly, func(end string) bool { return strings.HasSuffix(path+"."+name, end) }) {
			t.Errorf("%s.%s has no Kubernetes field", path, name)
		}
		return true
	}
	for name, attribute := range m.schema.Attributes {
		if (attribute.Optional || attribute.Required) && !unpaired(name) {
			block[name] = sample(m.byName[name])
		}
	}
	for name, nested := range m.schema.Blocks {
		if unpaired(name) {
			continue
		}
		child := fill(t, m.byName[name].nested, path+"."+name)
		if block[name] = []Block{child}; nested.MaxItems == 1 {
			block[name] = child
		}
	}
	return block
}

func sample(f *field) any {
	goType := f.goType
	if goType.Kind() == reflect.Map {
		goType = goType.Elem()
	}
	var value any = "text-" + f.name
	switch element := elementType(goType); {
	case f.attribute.element() == "bool":
		value = true
	case f.attribute.element() == "number":
		value = int64(7)
	case element == reflect.TypeFor[resource.Quantity]():
		value = "250m"
	case element.Kind() == reflect.Uint8:
		value = "AP8="
	case octal[f.name]:
		value = "0640"
	case element.Kind() == reflect.Int32 || element.Kind() == reflect.Int64:
		value = "12"
	}
	switch f.goType.Kind() {
	case reflect.Map:
		return map[string]string{"key": value.(string)}
	case reflect.Slice:
		return []any{value}
	default:
		return value
	}
}

func TestEveryFieldOfTheSchemaGoesBothWays(t *testing.T) {
	for _, resourceType := range types {
		t.Run(resourceType.Name, func(t *testing.T) {
			want := fill(t, resourceType.mapping(), resourceType.Name)
			var stored map[string]any
			data, _ := json.Marshal(want)
			if err := json.Unmarshal(data, &stored); err != nil {
				t.Fatal(err)
			}
			decoded, err := resourceType.Decode(stored)
			if err != nil || len(decoded.Foreign)+len(decoded.Gaps) > 0 {
				t.Fatalf("Decode: %v, foreign %v, gaps %v", err, decoded.Foreign, decoded.Gaps)
			}
			got, unsupported := resourceType.Encode(decoded.Object)
			if diff := cmp.Diff(want, got); diff != "" || unsupported != nil {
				t.Errorf("unsupported %v, block (-want +got):\n%s", unsupported, diff)
			}
		})
	}
}

func TestEncodeWritesTheProvidersForms(t *testing.T) {
	deployment := &appsv1.Deployment{}
	deployment.Spec.Replicas = new(int32(0))
	deployment.Spec.Template.Spec = corev1.PodSpec{
		AutomountServiceAccountToken: new(false),
		Containers: []corev1.Container{{Name: "app", Resources: corev1.ResourceRequirements{
			Limits: corev1.ResourceList{"cpu": resource.MustParse("0.5"), "memory": resource.MustParse("1024Mi")},
		}}},
		Volumes: []corev1.Volume{{Name: "keys", VolumeSource: corev1.VolumeSource{
			Secret: &corev1.SecretVolumeSource{DefaultMode: new(int32(0o440))},
		}}},
	}
	got, _ := TypeOf(deployment).Encode(deployment)
	want := Block{"metadata": Block{}, "spec": Block{"replicas": "0", "template": Block{"metadata": Block{}, "spec": Block{
		"automount_service_account_token": false,
		"container":                       []Block{{"name": "app", "resources": Block{"limits": map[string]string{"cpu": "500m", "memory": "1Gi"}}}},
		"volume":                          []Block{{"name": "keys", "secret": Block{"default_mode": "0440"}}},
	}}}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestEveryPodFieldThatTheProviderLacksIsNamed(t *testing.T) {
	deploymentType, _ := Lookup("kubernetes_deployment")
	pod := deploymentType.mapping().byName["spec"].nested.byName["template"].nested.byName["spec"].nested
	var lacking int
	var walk func(m *mapping, path string, reach func(*corev1.PodSpec) reflect.Value)
	walk = func(m *mapping, path string, reach func(*corev1.PodSpec) reflect.Value) {
		for _, f := range m.fields {
			at := func(spec *corev1.PodSpec) reflect.Value { return occupy(reach(spec).FieldByIndex(f.index)) }
			here := path + "." + f.jsonName
			switch {
			case f.nested != nil && f.goType.Kind() == reflect.Slice:
				walk(f.nested, here+"[0]", at)
			case f.nested != nil:
				walk(f.nested, here, at)
			case f.name == "" && f.goType.Kind() != reflect.Struct:
				lacking++
				var deployment appsv1.Deployment
				at(&deployment.Spec.Template.Spec)
				if _, got := deploymentType.Encode(&deployment); !slices.Equal(got, []string{here}) {
					t.Errorf("setting %s is reported as %v", here, got)
				}
			}
		}
	}
	walk(pod, "spec.template.spec", func(spec *corev1.PodSpec) reflect.Value { return reflect.ValueOf(spec).Elem() })
	if lacking < 10 {
		t.Errorf("only %d fields were tried", lacking)
	}
}

// occupy makes a field non-empty and gives the value within.
func occupy(v reflect.Value) reflect.Value {
	switch kind := v.Kind(); {
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		return v.Index(0)
	case kind == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.Zero(v.Type().Key()), reflect.Zero(v.Type().Elem()))
	case kind == reflect.String:
		v.SetString("x")
	case kind == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(1)
	}
	return allocate(v)
}

func TestDecodeReportsWhatItCannotRead(t *testing.T) {
	policyType, _ := Lookup("kubernetes_network_policy")
	decoded, err := policyType.Decode(map[string]any{"spec": []any{map[string]any{
		"pod_selector": []any{nil},
		"ingres":       []any{},
		"egress": []any{map[string]any{
			"ports": []any{map[string]any{"port": "53", "end_port": 0.0, "protocol": ""}},
			"to":    []any{map[string]any{"ip_block": []any{map[string]any{"cidr": Unknown{"sensitive"}}}}},
		}},
	}}})
	if err != nil {
		t.Fatal(err)
	}
	want := []networkingv1.NetworkPolicyEgressRule{{
		Ports: []networkingv1.NetworkPolicyPort{{Port: new(intstr.FromInt32(53))}},
		To:    []networkingv1.NetworkPolicyPeer{{IPBlock: &networkingv1.IPBlock{CIDR: UnknownText}}},
	}}
	if diff := cmp.Diff(want, decoded.Object.(*networkingv1.NetworkPolicy).Spec.Egress); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	gaps := []Gap{{"spec.egress[0].to[0].ipBlock.cidr", "spec.egress[0].to[0].ip_block.cidr", "sensitive"}}
	if !slices.Equal(decoded.Gaps, gaps) || !slices.Equal(decoded.Foreign, []string{"spec.ingres"}) {
		t.Errorf("gaps %v, foreign %v", decoded.Gaps, decoded.Foreign)
	}

	_, err = policyType.Decode(map[string]any{"spec": map[string]any{"policy_types": "Ingress"}})
	if err == nil || err.Error() != "spec.policy_types must be a list" {
		t.Errorf("got %v", err)
	}
}
