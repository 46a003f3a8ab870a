package helm3

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/chartest/chartest/internal/render"
)

// A client dresses a Lookup as a client of a cluster, because Helm 3 takes no template function from its caller.
// It has just the methods that Helm's lookup calls.
type client struct {
	dynamic.NamespaceableResourceInterface
	lookup                      render.Lookup
	apiVersion, kind, namespace string
}

// GetClientFor calls every kind namespaced, so that Helm passes the namespace on.
func (c *client) GetClientFor(apiVersion, kind string) (dynamic.NamespaceableResourceInterface, bool, error) {
	return &client{lookup: c.lookup, apiVersion: apiVersion, kind: kind}, true, nil
}

func (c *client) Namespace(namespace string) dynamic.ResourceInterface {
	c.namespace = namespace
	return c
}

func (c *client) Get(_ context.Context, name string, _ metav1.GetOptions, _ ...string) (*unstructured.Unstructured, error) {
	fields, err := c.lookup(c.apiVersion, c.kind, c.namespace, name)
	return &unstructured.Unstructured{Object: fields}, err
}

func (c *client) List(ctx context.Context, _ metav1.ListOptions) (*unstructured.UnstructuredList, error) {
	found, err := c.Get(ctx, "", metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	if !found.IsList() {
		return nil, apierrors.NewNotFound(schema.GroupResource{Resource: c.kind}, "")
	}
	return found.ToList()
}
