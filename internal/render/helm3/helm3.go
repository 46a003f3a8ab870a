package render

import (
	"errors"
	"fmt"
	"strings"

	"helm.sh/helm/v3/pkg/releaseutil"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// Stream returns manifests as `helm template` prints them: by kind, hooks last, each under its source.
// The manifests must be free of syntax errors.
func Stream(c *chart.Chart, crds, manifests []manifest.Manifest) (string, error) {
	files := map[string]string{}
	for _, m := range manifests {
		files[c.Name()+"/"+m.Template] += "\n---\n" + m.Text
	}
	hooks, others, err := releaseutil.SortManifests(files, nil, releaseutil.InstallOrder)
	if err != nil {
		return "", errors.New(strings.Replace(err.Error(), c.Name()+"/", "", 1))
	}
	var stream strings.Builder
	add := func(source, text string) { fmt.Fprintf(&stream, "---\n# Source: %s\n%s\n", source, text) }
	for _, crd := range crds {
		add(c.Name()+"/"+crd.Template, crd.Text)
	}
	for _, m := range others {
		add(m.Name, m.Content)
	}
	for _, hook := range hooks {
		add(hook.Path, hook.Manifest)
	}
	return stream.String(), nil
}
