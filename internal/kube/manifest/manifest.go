// Package manifest turns rendered text into objects that know their template.
package manifest

import (
	"sync"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

// A Manifest is one YAML document in a template's output, or in a file of manifests.
type Manifest struct {
	// Template is relative to the chart, as in charts/db/templates/service.yaml.
	Template string
	// Line is the line of the template's output on which the document starts.
	Line int
	// Written is the document as Helm prints it, which in Helm 4 is with the white space at its end.
	Written string
	*Document
}

// RenderedLine turns a line of the document into a line of the template's output.
func (m Manifest) RenderedLine(documentLine int) int { return m.Line + max(documentLine, 1) - 1 }

// SyntaxFinding reports m.Err, which must not be nil.
func (m Manifest) SyntaxFinding() finding.Finding {
	return finding.Finding{Severity: finding.Error, Check: finding.YAMLSyntax, File: m.Template,
		RenderedLine: m.RenderedLine(m.Err.Line), Message: "YAML parse error: " + m.Err.Message}
}

// Objects returns the objects of all manifests, in order.
func Objects(manifests []Manifest) []*Object {
	objects := make([]*Object, 0, len(manifests))
	for _, m := range manifests {
		objects = append(objects, m.Objects...)
	}
	return objects
}

// An Object is a Kubernetes object as it was written, valid or not. Renders share objects, so nobody may change one.
type Object struct {
	// Each of these is empty where the field is missing or not a scalar.
	APIVersion, Kind, Namespace, Name string
	// Fields is the object as a server would receive it in JSON: its leaves are
	// string, bool, int64, float64 (never a whole number that fits int64) and nil.
	Fields map[string]any

	document *Document
	// inList leads from the document to an item of a List.
	inList []string
	memo   sync.Map
}

// NewObject returns an object that was not parsed from text.
func NewObject(fields map[string]any) *Object {
	metadata, _ := fields["metadata"].(map[string]any)
	return &Object{
		APIVersion: scalarText(fields["apiVersion"]),
		Kind:       scalarText(fields["kind"]),
		Namespace:  scalarText(metadata["namespace"]),
		Name:       scalarText(metadata["name"]),
		Fields:     fields,
	}
}

// String returns Kind/name.
func (o *Object) String() string { return o.Kind + "/" + o.Name }

// Label returns the name that a finding gives the object.
func (o *Object) Label() finding.Object { return finding.Object{Kind: o.Kind, Name: o.Name} }

// Top returns the object whose annotations Helm reads for o: the List that o is an item of, or else o itself.
func (o *Object) Top() *Object {
	if len(o.inList) == 0 {
		return o
	}
	return o.document.top
}

// Annotation returns the text of an annotation.
func (o *Object) Annotation(key string) (value string, found bool) {
	raw, found := data.Get(o.Fields, "metadata", "annotations", key)
	return scalarText(raw), found
}

// Memo returns what compute returned for this object and key before, or calls it.
// Keys of an unexported type keep packages apart. Two goroutines may compute at once; both get one result.
func Memo[K comparable, V any](o *Object, key K, compute func() V) V {
	stored, found := o.memo.Load(key)
	if !found {
		stored, _ = o.memo.LoadOrStore(key, compute())
	}
	value, _ := stored.(V)
	return value
}
