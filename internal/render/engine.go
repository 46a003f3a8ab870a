package render

import (
	"context"

	helmchart "helm.sh/helm/v3/pkg/chart"

	"github.com/chartest/chartest/internal/kube/manifest"
)

// An Engine is one major version of Helm, linked in. It holds just what the versions do differently once the values
// are merged. Seeding, limits, probes and traces come from rewritten source, which needs nothing of an Engine but that
// it passes lookup on. It must be safe for concurrent use.
type Engine interface {
	// Scope returns .Release and .Capabilities, under those keys, for a target that has its defaults.
	Scope(target Target) (map[string]any, error)
	// Dict gives a map, without copying it, the type that Helm gives to the dot, .Values and .Template.
	Dict(fields map[string]any) any
	// Render runs the templates of a tree on a Scope with its Values, and returns their texts by Helm's names.
	// An error of lookup, or of a method that a template calls, must stay in the chain of its error.
	Render(tree *helmchart.Chart, scope map[string]any, lookup Lookup) (map[string]string, error)
	// Explain reads an error of Render.
	Explain(err error) TemplateError
	// Split cuts the outputs of templates into documents, and parses them.
	Split(cache *manifest.Cache, outputs []manifest.Output) []manifest.Manifest
	// Sort returns the documents in the texts of Render as `helm template` prints them: by kind, hooks last.
	Sort(texts map[string]string) ([]manifest.Output, error)
}

// A TemplateError is why a render stopped.
type TemplateError struct {
	// Err may be nil. Text is its message, in the words of text/template.
	Err  error
	Text string
	// Hint is set if the version of Helm is the cause.
	Hint string
}

// A Lookup is the template function of that name. It finds a list if name is empty, and an empty map for what is not there.
type Lookup func(apiVersion, kind, namespace, name string) (map[string]any, error)

// A Program renders whole jobs in the place of the Engine, which then only prepares them. Nothing is rewritten.
type Program interface {
	// Check fails for a request that the program cannot honour.
	Check(request Request) error
	Render(ctx context.Context, job *Job) (*Result, error)
}
