package explore

import (
	"context"

	"github.com/chartest/chartest/internal/kube/kubeupdate"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render"
)

// installed returns what a cluster holds once the release has been installed with the same values, for lookup to find.
func (s *search) installed(request render.Request) []*manifest.Object {
	request.Upgrade, request.Cover = false, false
	// Findings are confirmed after the search's time is up, and a render has limits of its own.
	result, err := s.inspector.Renderer.Render(context.WithoutCancel(s.ctx), request)
	if err != nil {
		// The upgrade's own render reports it.
		return nil
	}
	target := request.WithDefaults()
	return kubeupdate.Installed(manifest.Objects(result.Manifests), target.ReleaseName, target.Namespace)
}
