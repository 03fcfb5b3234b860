package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path"
	"sync/atomic"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/paddock-cdk/paddock/internal/localcluster"
)

// cluster is a running API server with its controllers. Pods stay Pending.
type cluster struct{ *localcluster.Cluster }

// newCluster starts a cluster for one test, which costs several seconds. Prefer shared.
func newCluster(t testing.TB) *cluster {
	t.Helper()
	c, err := localcluster.Start(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Stop)
	return &cluster{c}
}

var nameCount atomic.Int64

// uniqueName returns prefix with a suffix that no other test gets.
func uniqueName(prefix string) string {
	return fmt.Sprintf("%s-%d", prefix, nameCount.Add(1))
}

// kubectl runs a kubectl command that must succeed, and returns its standard output.
func (c *cluster) kubectl(t testing.TB, args ...string) string {
	t.Helper()
	return mustRun(t, command(t, "", "kubectl", append([]string{"--kubeconfig", c.Kubeconfig}, args...)...))
}

// apiObject is a pointer to a type of k8s.io/api, such as *corev1.Service.
type apiObject interface {
	runtime.Object
	metav1.Object
}

// create creates an object, for a test that needs something there before Paddock.
func (c *cluster) create(t testing.TB, object apiObject) {
	t.Helper()
	if err := c.post(t, object, ""); err != nil {
		t.Fatalf("creating %T %s: %v", object, object.GetName(), err)
	}
}

// dryRun returns the API server's objection to creating an object, or nil. It
// stores nothing, but the object's namespace must exist.
func (c *cluster) dryRun(t testing.TB, object apiObject) error {
	t.Helper()
	return c.post(t, object, "&dryRun=All")
}

func (c *cluster) post(t testing.TB, object apiObject, query string) error {
	t.Helper()
	url := collectionPath(t, object, object.GetNamespace()) + "?fieldValidation=Strict" + query
	return c.call(http.MethodPost, url, encodeJSON(t, object), new(any))
}

// get returns an object that must exist, as in get[corev1.Service](t, shared, "shop", "web").
// The namespace of a cluster-wide object is "".
func get[T any](t testing.TB, c *cluster, namespace, name string) *T {
	t.Helper()
	object := find[T](t, c, namespace, name)
	if object == nil {
		t.Fatalf("%T %s does not exist", object, path.Join(namespace, name))
	}
	return object
}

// find is get for an object that may not exist, and is then nil.
func find[T any](t testing.TB, c *cluster, namespace, name string) *T {
	t.Helper()
	object := new(T)
	err := c.call(http.MethodGet, collectionPath(t, object, namespace)+"/"+name, nil, object)
	if apierrors.IsNotFound(err) {
		return nil
	}
	if err != nil {
		t.Fatalf("getting %T %s: %v", object, path.Join(namespace, name), err)
	}
	return object
}

// list returns the objects in a namespace, or with "" in all, in order of name.
func list[T any](t testing.TB, c *cluster, namespace string) []T {
	t.Helper()
	items, _ := listWithVersion[T](t, c, namespace)
	return items
}

func listWithVersion[T any](t testing.TB, c *cluster, namespace string) (items []T, resourceVersion string) {
	t.Helper()
	var reply struct {
		Metadata metav1.ListMeta
		Items    []T
	}
	if err := c.call(http.MethodGet, collectionPath(t, new(T), namespace), nil, &reply); err != nil {
		t.Fatalf("listing %T: %v", reply.Items, err)
	}
	return reply.Items, reply.Metadata.ResourceVersion
}

// eventually waits for something that a controller does, such as creating pods.
func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting for %s", what)
		}
	}
}

// call sends one request, and decodes the answer into reply.
func (c *cluster) call(method, url string, body []byte, reply any) error {
	stream, err := c.open(context.Background(), method, url, body)
	if err != nil {
		return err
	}
	defer stream.Close()
	return json.NewDecoder(stream).Decode(reply)
}

// open sends one request. A refusal is an error that package apierrors can classify.
func (c *cluster) open(ctx context.Context, method, url string, body []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.Host+url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := c.Client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response.Body, nil
	}
	defer response.Body.Close()
	var refusal apierrors.StatusError
	if err := json.NewDecoder(response.Body).Decode(&refusal.ErrStatus); err != nil {
		return nil, fmt.Errorf("%s %s: %s", method, url, response.Status)
	}
	return nil, &refusal
}

// apiScheme knows the API groups that the helpers can reach.
var apiScheme = func() *runtime.Scheme {
	scheme := runtime.NewScheme()
	groups := runtime.NewSchemeBuilder(appsv1.AddToScheme, autoscalingv2.AddToScheme, batchv1.AddToScheme,
		corev1.AddToScheme, networkingv1.AddToScheme, policyv1.AddToScheme, rbacv1.AddToScheme)
	if err := groups.AddToScheme(scheme); err != nil {
		panic(err)
	}
	return scheme
}()

// collectionPath returns the URL path of the objects of one type in a namespace.
func collectionPath(t testing.TB, object any, namespace string) string {
	t.Helper()
	kinds, _, err := apiScheme.ObjectKinds(object.(runtime.Object))
	if err != nil {
		t.Fatal(err)
	}
	resource, _ := meta.UnsafeGuessKindToResource(kinds[0])
	root := "/apis"
	if resource.Group == "" {
		root = "/api"
	}
	if namespace != "" {
		namespace = "namespaces/" + namespace
	}
	return path.Join(root, resource.Group, resource.Version, namespace, resource.Resource)
}
