// Package sample holds a type of every shape, so that tests can compare what
// its source and its compiled form give.
package sample

import (
	"encoding/json"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/chartest/chartest/pkg/schema/internal/sample/storage"
	"github.com/chartest/chartest/pkg/values"
)

// Values has every shape.
type Values struct {
	*Common
	// Name shadows the one in Common.
	Name string `json:"name"`

	Config  Config         `json:"config"`
	Storage storage.Config `json:"storage"`
	Nested  struct {
		// Deep is in a struct without a name.
		Deep []*int8 `json:"deep"`
	} `json:"nested"`
	Tree   *Node                                   `json:"tree"`
	Forest Forest                                  `json:"forest"`
	Ints   Range[uint16]                           `json:"ints"`
	Mixed  Range[map[string][]storage.Config]      `json:"mixed"`
	Free   Range[any]                              `json:"free"`
	Env    values.Either[map[string]string, []int] `json:"env"`

	Grid    [][2]float32    `json:"grid"`
	ByID    map[int32]Level `json:"byID"`
	Bytes   []byte          `json:"bytes"`
	Quoted  int             `json:"quoted,string"`
	Raw     json.RawMessage `json:"raw"`
	Wait    time.Duration   `json:"wait"`
	Since   time.Time       `json:"since"`
	Skipped func()          `json:"-"`

	CPU     resource.Quantity       `json:"cpu"`
	Surge   intstr.IntOrString      `json:"surge"`
	Timeout metav1.Duration         `json:"timeout"`
	Pod     *corev1.PodTemplateSpec `json:"pod"`
}

// Common is embedded.
type Common struct {
	Name  int   `json:"name"`
	Level Level `json:"level,omitempty"`
}

// Config is not the one in package storage.
type Config struct {
	Debug bool `json:"debug"`
}

// Level says how much is logged.
type Level string

// The levels.
const (
	Quiet Level = "quiet"
	Loud  Level = "loud"
)

// Node is recursive.
type Node struct {
	Children []Node `json:"children"`
}

// Forest is a recursive map.
type Forest map[string]Forest

// Range is generic.
type Range[T any] struct {
	// From is the start.
	From T `json:"from"`
}
