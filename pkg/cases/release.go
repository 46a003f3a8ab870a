package cases

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	kubejson "sigs.k8s.io/json"

	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/data/yamlfile"
	"github.com/chartest/chartest/internal/data/yamltext"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/pkg/cases/internal/gotest"
)

// A Release is what a chart rendered for some values, with the verdict on it.
type Release struct {
	Result
	// Case is the name of the case that was rendered, if it was one.
	Case string

	objects []*manifest.Object
}

// Render renders the chart with the suite's settings and the chart's real version, and checks the output.
// It uses no golden. Each of values is a File, or a map or a struct taken as its JSON is, and is laid over the suite's
// values and the ones before it. A chart that refuses them or fails gives a Release whose Result has failed.
func (s *Suite) Render(ctx context.Context, values ...any) (*Release, error) {
	return s.render(ctx, s.suite.Plan.Base, values)
}

// RenderCase is Render with the values and settings of the named case, over which any further values are laid.
// The Release of a case that expects an error has that error.
func (s *Suite) RenderCase(ctx context.Context, name string, values ...any) (*Release, error) {
	c, err := s.suite.Plan.Case(name)
	if err != nil {
		return nil, err
	}
	release, err := s.render(ctx, c.Request, values)
	if err == nil {
		release.Case = name
	}
	return release, err
}

func (s *Suite) render(ctx context.Context, request inspect.Request, values []any) (*Release, error) {
	for _, value := range values {
		layer, err := asLayer(value)
		if err != nil {
			return nil, err
		}
		request.Values = request.Values.With(layer)
	}
	outcome, findings, err := s.suite.Inspect(ctx, request)
	if err != nil {
		return nil, err
	}
	result := s.newResult(s.suite.Chart().Claim(findings))
	return &Release{Result: result, objects: manifest.Objects(outcome.Manifests)}, nil
}

func asLayer(value any) (valueset.Set, error) {
	if path, isFile := value.(File); isFile {
		gotest.DependOn(string(path))
		file, err := yamlfile.Read(string(path))
		if err != nil {
			return valueset.Set{}, err
		}
		return valueset.FromFile(file), nil
	}
	if _, isCase := value.(Definition); isCase || isSettings(value) {
		return valueset.Set{}, fmt.Errorf("a %T is no values; declare a case with it, and render that by its name", value)
	}
	fields, err := asObject(value)
	if err != nil {
		return valueset.Set{}, err
	}
	// A trip through YAML gives numbers the type that a values file gives them.
	file, err := yamlfile.Parse(fmt.Sprintf("values of type %T", value), []byte(yamltext.Encode(fields)))
	if err != nil {
		return valueset.Set{}, err
	}
	return valueset.From(valueset.Source{Outside: true, Data: file.Data}), nil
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
// fit, if the release has failed, or if T is the API type of another kind, group or version than the object's.
func Object[T any](r *Release, name string) (*T, error) {
	if r.Failed() {
		return nil, fmt.Errorf("the release has errors:\n%s", r.Result)
	}
	asType := reflect.TypeFor[T]()
	for asType.Kind() == reflect.Pointer {
		asType = asType.Elem()
	}
	kind, name, hasKind := strings.Cut(name, "/")
	if !hasKind {
		kind, name = asType.Name(), kind
	}
	var found, misfits []*manifest.Object
	for _, object := range r.objects {
		switch isNamed := name == "" || object.Name == name; {
		case object.Kind != kind || !isNamed:
		case isTypeOf(asType, object):
			found = append(found, object)
		default:
			misfits = append(misfits, object)
		}
	}
	if found == nil && misfits != nil {
		return nil, fmt.Errorf("%s is a %s of %s, and %s.%s is not its type",
			misfits[0], kind, misfits[0].APIVersion, asType.PkgPath(), asType.Name())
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
