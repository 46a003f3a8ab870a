package cases

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	kubejson "sigs.k8s.io/json"

	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// A Release is what a chart rendered for some values, with the verdict on it.
type Release struct {
	Result

	objects []*manifest.Object
}

// Render renders the chart with the suite's settings and the chart's real version, and checks the output.
// It uses no golden. Each of values is a map or a struct, taken as its JSON is, and laid over the suite's values
// and the ones before it. A chart that refuses them or fails gives a Release whose Result has failed.
func (s *Suite) Render(ctx context.Context, values ...any) (*Release, error) {
	request := s.suite.Plan.Base
	for _, layer := range values {
		// A trip through JSON gives numbers the type that a values file gives them.
		var data map[string]any
		asJSON, err := json.Marshal(layer)
		if err == nil {
			err = json.Unmarshal(asJSON, &data)
		}
		if err != nil {
			return nil, fmt.Errorf("values of type %T are not a JSON object: %w", layer, err)
		}
		request.Values = request.Values.With(valueset.From(valueset.Source{Outside: true, Data: data}))
	}
	outcome, findings, err := s.suite.Inspector.Report(ctx, request)
	if err != nil {
		return nil, err
	}
	return &Release{Result: newResult(s.suite.Chart().Claim(findings)), objects: manifest.Objects(outcome.Manifests)}, nil
}

// Objects lists the release's objects as Kind/name.
func (r *Release) Objects() []string {
	names := make([]string, len(r.objects))
	for i, object := range r.objects {
		names[i] = object.String()
	}
	return names
}

// Object returns one object of a release as T: a Kubernetes type such as appsv1.Deployment, a type of your own,
// or map[string]any.
//
// The name is Kind/name. The kind may be left out if T is named after it, and the name if the release has one object
// of the kind: Object[appsv1.Deployment](release, "") is the only Deployment. It is an error if no object or several
// fit, or if the release has failed.
func Object[T any](r *Release, name string) (*T, error) {
	if r.Failed() {
		return nil, fmt.Errorf("the release has errors:\n%s", r.Result)
	}
	kind, name, hasKind := strings.Cut(name, "/")
	if !hasKind {
		kind, name = reflect.TypeFor[T]().Name(), kind
	}
	var found []*manifest.Object
	for _, object := range r.objects {
		if object.Kind == kind && (name == "" || object.Name == name) {
			found = append(found, object)
		}
	}
	if len(found) != 1 {
		return nil, fmt.Errorf("want one %s, and the release has %d among: %s",
			strings.TrimSuffix(kind+"/"+name, "/"), len(found), strings.Join(r.Objects(), ", "))
	}
	typed := new(T)
	asJSON, err := json.Marshal(found[0].Fields)
	if err == nil {
		err = kubejson.UnmarshalCaseSensitivePreserveInts(asJSON, typed)
	}
	if err != nil {
		return nil, fmt.Errorf("%s as %T: %w", found[0], *typed, err)
	}
	return typed, nil
}
