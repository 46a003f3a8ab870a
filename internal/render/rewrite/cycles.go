package rewrite

import (
	"errors"
	"reflect"
	"unsafe"
)

// ErrCycle stops a render in which a dict has come to contain itself, or another dict very many times. That is
// harmless until the dict is printed or copied, which would end the process. So the render must start again with
// Mode.Guarded. It also stops a render in which looking for such a dict has come to cost more than that mode would.
var ErrCycle = errors.New("a dict contains itself")

// Set replaces set.
func (s standIns) Set(dict map[string]any, key string, value any) (map[string]any, error) {
	dict[key] = value
	return dict, s.noteCycle(value)
}

// Merged passes on the result of a merge.
func (s standIns) Merged(result any) (any, error) { return result, s.noteCycle(result) }

func (s standIns) noteCycle(value any) error {
	if s.runtime.mode.Guarded {
		return nil
	}
	weight := weigh(value)
	s.runtime.weighed += weight.values
	if weight.cyclic || weight.bytes > maxBytes || s.runtime.weighed > maxWeighed {
		return ErrCycle
	}
	return nil
}

// Finite passes on a value that is about to be walked to its leaves.
func (s standIns) Finite(value any) (any, error) {
	if weight := weigh(value); weight.cyclic {
		return nil, s.limit("the template prints or copies a dict that contains itself")
	} else if weight.bytes > maxBytes {
		return nil, s.size(weight.bytes)
	}
	return value, nil
}

// Bounded passes on a value that may just have doubled.
func (s standIns) Bounded(value any) (any, error) {
	var bytes int
	switch value := value.(type) {
	case string:
		bytes = len(value)
	case []any:
		bytes = overhead * len(value)
	}
	if err := s.size(float64(bytes)); err != nil {
		return nil, err
	}
	return value, s.noteCycle(value)
}

// maxWeighed bounds the values that one render walks in search of a cycle. A loop that sets $ into a dict for each
// item would walk all items for each.
const maxWeighed = 500_000

// overhead is what any value weighs, besides its content.
const overhead = 16

// A scale finds the size that a value would have if it were printed.
type scale struct {
	bytes  float64
	cyclic bool
	// values counts those that were looked at.
	values int
	// known holds the maps and lists met so far: their bytes, or beingWeighed.
	known map[identity]float64
}

type identity struct {
	at     unsafe.Pointer
	length int
}

const beingWeighed = -1

func weigh(value any) scale {
	var s scale
	s.bytes = s.add(value)
	return s
}

func (s *scale) add(value any) float64 {
	s.values++
	switch value := value.(type) {
	case string:
		return overhead + float64(len(value))
	case nil, bool, int, int64, float64:
		return overhead
	}
	container := reflect.ValueOf(value)
	if kind := container.Kind(); kind != reflect.Map && kind != reflect.Slice || container.Len() == 0 {
		return overhead
	}
	id := identity{container.UnsafePointer(), container.Len()}
	if bytes, met := s.known[id]; met {
		s.cyclic = s.cyclic || bytes == beingWeighed
		return max(bytes, 0)
	}
	if s.known == nil {
		s.known = map[identity]float64{}
	}
	s.known[id] = beingWeighed
	bytes := float64(overhead)
	dict, _ := asDict(value)
	for _, child := range dict {
		bytes += s.add(child)
	}
	// A list may be of any type: chunk returns a list of lists.
	if container.Kind() == reflect.Slice && container.Type().Elem().Kind() != reflect.Uint8 {
		for i := range container.Len() {
			bytes += s.add(container.Index(i).Interface())
		}
	}
	s.known[id] = bytes
	return bytes
}
