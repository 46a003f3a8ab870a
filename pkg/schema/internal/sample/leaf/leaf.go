// Package leaf holds the declared types from which a test builds random ones.
package leaf

import (
	"encoding/json"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// All has a field of each.
type All struct {
	Bool    bool
	String  string
	Int     int
	Int8    int8
	Int16   int16
	Int32   int32
	Uint8   uint8
	Uint16  uint16
	Uint32  uint32
	Uint64  uint64
	Float32 float32
	Float64 float64
	Any     any

	Number    json.Number
	Raw       json.RawMessage
	Time      time.Time
	Wait      time.Duration
	KubeTime  metav1.Time
	MicroTime metav1.MicroTime
	Duration  metav1.Duration
	Quantity  resource.Quantity
	Surge     intstr.IntOrString

	Reference Reference
	Small     Small
	Count     Count
	ReadsText ReadsText
	OnlyText  OnlyText
	OnlyJSON  OnlyJSON
	Named     Named
	Outer     Outer
}

// Reference is declared as a type of Kubernetes.
type Reference corev1.LocalObjectReference

// Small is an enum of one byte, so that a slice of it is also a slice of bytes.
type Small uint8

// Its values.
const (
	Off Small = iota
	On
)

// Count is a declared type with nothing to it.
type Count int16

// ReadsText is only ever read, from text.
type ReadsText struct{ Size int }

func (r *ReadsText) UnmarshalText(text []byte) error {
	r.Size = len(text)
	return nil
}

// OnlyText is written as text, and read by its fields.
type OnlyText struct {
	Name string `json:"name"`
}

func (o OnlyText) MarshalText() ([]byte, error) { return []byte(o.Name), nil }

// OnlyJSON is never written, and read by its fields.
type OnlyJSON struct {
	Name int8 `json:"name"`
}

func (OnlyJSON) MarshalJSON() ([]byte, error) { return nil, errors.ErrUnsupported }

// Named is a number that is written as a word.
type Named int8

func (Named) MarshalText() ([]byte, error) { return []byte("word"), nil }

// Outer hides a field of what it embeds, and holds itself.
type Outer struct {
	*Inner
	Name bool   `json:"name"`
	Next *Outer `json:"next"`
}

// Inner is embedded.
type Inner struct {
	Name string `json:"name"`
	Size uint8  `json:"size,string"`
}
