package render

import (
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

func (c *cluster) lookup(apiVersion, kind, namespace, name string) (map[string]any, error) {
	switch {
	case apiVersion == rewrite.Gateway && c.answer != nil:
		return c.answer(kind, name)
	case apiVersion == ownAPI:
		return map[string]any{rewrite.GatewayKey: c.own}, nil
	}
	inAll := namespace == "" || !kube.Namespaced(apiVersion, kind)
	items := []any{}
	for _, o := range c.objects {
		// An object without a namespace is in all of them.
		inNamespace := inAll || o.Namespace == "" || o.Namespace == namespace
		switch {
		case o.APIVersion != apiVersion || o.Kind != kind || !inNamespace:
		case name == "":
			items = append(items, data.Clone(o.Fields))
		case name == o.Name:
			return data.Clone(o.Fields), nil
		}
	}
	// Where no objects describe a cluster there is none, and then Helm's lookup gives an empty map for a list too.
	if name != "" || len(c.objects) == 0 {
		return map[string]any{}, nil
	}
	return map[string]any{"apiVersion": apiVersion, "kind": kind + "List", "items": items}, nil
}
