// Package customkind knows the fields of common custom resources, from a table that is generated from their Go types.
//
// The table is that of one release of each project, and a cluster may have the CRD of another. Only the lines that a
// kind needs are read, on its first use. Every function is safe for concurrent use.
package customkind

import (
	_ "embed"
	"fmt"
	"iter"
	"strings"
	"sync"

	"sigs.k8s.io/json"
)

//go:generate go run ../../../tools/customkinds ../../../tools/customkinds/sources.mod table_generated.txt

// table has a line for each kind, then an empty one, then a line for each type. Each is a name, a space and JSON.
//
//go:embed table_generated.txt
var table string

// A Kind is a custom kind in one version of its group.
type Kind struct {
	APIVersion string `json:"-"`
	Name       string `json:"-"`
	// Release is the project and version that the fields are taken from, such as "cert-manager v1.21.3".
	Release    string `json:"release"`
	Namespaced bool   `json:"namespaced,omitempty"`
	// HasStatus says that a create drops the status.
	HasStatus bool `json:"hasStatus,omitempty"`
	// Root names the line of the kind's type.
	Root string `json:"root"`

	schema func() *Schema
}

// Schema returns the schema of the whole object. It leaves the metadata and the status open.
func (k *Kind) Schema() *Schema { return k.schema() }

// Lookup returns a kind, or nil if the table lacks it.
func Lookup(apiVersion, kind string) *Kind {
	for _, k := range All() {
		if k.Name == kind && k.APIVersion == apiVersion {
			return k
		}
	}
	return nil
}

// PreferredVersion returns the apiVersion of the kind that has a name, or "".
func PreferredVersion(kind string) string {
	for _, k := range All() {
		if k.Name == kind {
			return k.APIVersion
		}
	}
	return ""
}

// All returns every kind. Of one kind's versions, the preferred one comes first. Nobody may change the result.
func All() []*Kind { return kinds() }

var kinds = sync.OnceValue(func() (all []*Kind) {
	lines, _, _ := strings.Cut(table, "\n\n")
	for name, text := range entries(lines) {
		last := strings.LastIndex(name, "/")
		k := &Kind{APIVersion: name[:last], Name: name[last+1:]}
		decode(name, text, k)
		k.schema = sync.OnceValue(func() *Schema { return types()[k.Root]() })
		all = append(all, k)
	}
	return all
})

// A library reads each type once, and so shares it among the kinds that have it.
type library map[string]func() *Schema

var types = sync.OnceValue(func() library {
	_, lines, _ := strings.Cut(table, "\n\n")
	l := library{}
	for name, text := range entries(lines) {
		l[name] = sync.OnceValue(func() *Schema {
			s := &Schema{}
			decode(name, text, s)
			return l.resolved(s)
		})
	}
	return l
})

// resolved replaces each reference in s.
func (l library) resolved(s *Schema) *Schema {
	if s == nil {
		return nil
	}
	if s.Ref != "" {
		return l[s.Ref]()
	}
	s.Items, s.Entries = l.resolved(s.Items), l.resolved(s.Entries)
	for name, field := range s.Fields {
		s.Fields[name] = l.resolved(field)
	}
	return s
}

func entries(lines string) iter.Seq2[string, string] {
	return func(yield func(name, text string) bool) {
		for line := range strings.Lines(lines) {
			if name, text, _ := strings.Cut(line, " "); name != "#" && !yield(name, text) {
				return
			}
		}
	}
}

// decode reads whole numbers as int64, as a server does.
func decode(name, text string, into any) {
	if err := json.UnmarshalCaseSensitivePreserveInts([]byte(text), into); err != nil {
		panic(fmt.Sprintf("the table's line for %s: %v", name, err))
	}
}

// RefusesZero reports whether a kind's own webhook refuses 0 in a field, though its CRD states no minimum.
func RefusesZero(kind, field string) bool {
	return kind == "Certificate" && field == "revisionHistoryLimit"
}
