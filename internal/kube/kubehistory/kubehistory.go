// Package kubehistory tells in which versions of Kubernetes a field of a built-in kind exists, or a value of an enum,
// and in which of them a feature gate that is off by default stands in its way.
//
// The table is built on first use, and every function is safe for concurrent use.
package kubehistory

import (
	"reflect"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/kube"
)

//go:generate go run ../../../tools/kubehistory table_generated.go

// Life is the history of a field or a value. The zero Life is that of one which is as old as its type.
type Life struct {
	// Introduced is the first version that has it, and Removed the first that lacks it again. Each may be zero.
	Introduced, Removed kube.Version
	// Shape is the type of a field that is gone from today's struct.
	Shape reflect.Type
	Gate  Gate
}

// A Gate is a feature gate. While it is off, a server drops its fields without a word, and refuses its values.
type Gate struct {
	Name string
	// On is the first version that has the gate on by default, or zero if none has yet.
	On kube.Version
	// Default is the value that a server acts by in the absence of the field, if it has one.
	Default string
}

// String says what it takes to have the gate's fields and values.
func (g Gate) String() string {
	text := "the feature gate " + g.Name + " is on"
	if g.On != 0 {
		text += ", as it is from " + g.On.String()
	}
	return text
}

// ExistsIn reports whether a server of version v knows the field or value.
func (l Life) ExistsIn(v kube.Version) bool {
	v = v.NearestKnown()
	if l.Removed != 0 && v >= l.Removed {
		return false
	}
	return v >= l.Introduced
}

// WorksIn reports whether a server of version v, with its default gates, heeds the field or takes the value.
func (l Life) WorksIn(v kube.Version) bool {
	if l.Gate.Name == "" {
		return l.ExistsIn(v)
	}
	return l.ExistsIn(v) && l.Gate.On != 0 && v.NearestKnown() >= l.Gate.On
}

// Of returns the history of a struct's field, by its name in JSON, or of an enum's value.
func Of(t reflect.Type, name string) Life {
	return lives()[member{strings.TrimPrefix(t.PkgPath(), "k8s.io/"), t.Name(), name}]
}

// member names a field or a value. Its package lacks the leading "k8s.io/".
type member struct{ pkg, owner, name string }

var lives = sync.OnceValue(func() map[member]Life {
	all := releasedTable()
	// These types are of other modules than k8s.io/api.
	all[member{"apimachinery/pkg/apis/meta/v1", "ObjectMeta", "clusterName"}] = Life{Removed: 25, Shape: reflect.TypeFor[string]()}
	all[member{"apiextensions-apiserver/pkg/apis/apiextensions/v1", "CustomResourceDefinitionVersion", "selectableFields"}] =
		Life{Introduced: 30, Gate: Gate{Name: "CustomResourceFieldSelectors", On: 31}}

	for pkg, gates := range gateTable() {
		for names, gate := range gates {
			for name := range strings.FieldsSeq(names) {
				owner, name, _ := strings.Cut(name, ".")
				key := member{"api/" + pkg, owner, name}
				life := all[key]
				life.Gate = gate
				all[key] = life
			}
		}
	}
	return all
})
