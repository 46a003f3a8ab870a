package explore

import (
	"context"
	"encoding/base64"
	"fmt"
	"maps"

	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render"
)

// installed returns what a cluster holds once the release has been installed with the same values, for lookup to find.
func (s *search) installed(request render.Request) (objects []*manifest.Object) {
	request.Upgrade, request.Cover = false, false
	// Findings are confirmed after the search's time is up, and a render has limits of its own.
	result, err := s.inspector.Renderer.Render(context.WithoutCancel(s.ctx), request)
	if err != nil {
		// The upgrade's own render reports it.
		return nil
	}
	for _, object := range manifest.Objects(result.Manifests) {
		objects = append(objects, asStored(object, request.WithDefaults().Namespace))
	}
	return objects
}

// asStored returns an object as a server gives it back: in a namespace, and with a Secret's stringData among its data.
func asStored(object *manifest.Object, namespace string) *manifest.Object {
	fields := maps.Clone(object.Fields)
	if object.Namespace == "" && kube.Namespaced(object.APIVersion, object.Kind) {
		metadata := space.CloneMap(fields["metadata"])
		metadata["namespace"], fields["metadata"] = namespace, metadata
	}
	if texts := space.CloneMap(fields["stringData"]); object.Kind == "Secret" && len(texts) > 0 {
		encoded := space.CloneMap(fields["data"])
		for key, text := range texts {
			encoded[key] = base64.StdEncoding.EncodeToString(fmt.Append(nil, text))
		}
		fields["data"] = encoded
		delete(fields, "stringData")
	}
	return manifest.NewObject(fields)
}
