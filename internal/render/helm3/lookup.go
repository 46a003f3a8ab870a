package render

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render/rewrite"
)

// A cluster answers the lookup function: for the chart, for rewritten source, and for this package's own templates.
type cluster struct {
	objects []*manifest.Object
	answer  func(op, argument string) (map[string]any, error)
	// own is a function, for a template to call or to range over.
	own any
}

// GetClientFor implements Helm's engine.ClientProvider.
func (c *cluster) GetClientFor(apiVersion, kind string) (dynamic.NamespaceableResourceInterface, bool, error) {
	namespaced := apiVersion != rewrite.Gateway && kube.Namespaced(apiVersion, kind)
	return &resource{cluster: c, apiVersion: apiVersion, kind: kind}, namespaced, nil
}

// A resource has the three methods of a client that lookup calls.
type resource struct {
	dynamic.NamespaceableResourceInterface
	cluster                     *cluster
	apiVersion, kind, namespace string
}

func (r *resource) Namespace(namespace string) dynamic.ResourceInterface {
	r.namespace = namespace
	return r
}

func (r *resource) Get(_ context.Context, name string, _ metav1.GetOptions, _ ...string) (*unstructured.Unstructured, error) {
	switch {
	case r.apiVersion == rewrite.Gateway && r.cluster.answer != nil:
		fields, err := r.cluster.answer(r.kind, name)
		return &unstructured.Unstructured{Object: fields}, err
	case r.apiVersion == ownAPI:
		return &unstructured.Unstructured{Object: map[string]any{rewrite.GatewayKey: r.cluster.own}}, nil
	}
	for _, object := range r.cluster.objects {
		if r.holds(object) && object.Name == name {
			return &unstructured.Unstructured{Object: data.Clone(object.Fields)}, nil
		}
	}
	return nil, apierrors.NewNotFound(schema.GroupResource{Resource: r.kind}, name)
}

func (r *resource) List(context.Context, metav1.ListOptions) (*unstructured.UnstructuredList, error) {
	list := &unstructured.UnstructuredList{Object: map[string]any{"apiVersion": r.apiVersion, "kind": r.kind + "List"}}
	for _, object := range r.cluster.objects {
		if r.holds(object) {
			list.Items = append(list.Items, unstructured.Unstructured{Object: data.Clone(object.Fields)})
		}
	}
	if list.Items == nil {
		// Without a cluster, Helm's lookup gives an empty map.
		return nil, apierrors.NewNotFound(schema.GroupResource{Resource: r.kind}, "")
	}
	return list, nil
}

// holds takes an object without a namespace to be in all of them.
func (r *resource) holds(o *manifest.Object) bool {
	return o.APIVersion == r.apiVersion && o.Kind == r.kind && (r.namespace == "" || o.Namespace == "" || o.Namespace == r.namespace)
}
