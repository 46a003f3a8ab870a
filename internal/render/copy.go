package render

import (
	"maps"
	"reflect"
	"sync"
	"unsafe"
)

// A copier makes deep copies that are shared just where their originals are. Libraries copy a map once for each way
// that leads to it, but Helm shares parts of `global` between charts, and a parent sees what a subchart sets there.
type copier struct {
	made map[original]any
	// room holds the copies of files, which may be megabytes, and used counts what they have asked of it.
	room []byte
	used int
}

var copiers = sync.Pool{New: func() any { return &copier{made: map[original]any{}} }}

func newCopier() *copier { return copiers.Get().(*copier) }

// release lets another render write over the copies.
func (c *copier) release() {
	if c.used > len(c.room) {
		c.room = make([]byte, c.used)
	}
	clear(c.made)
	c.used = 0
	copiers.Put(c)
}

func (c *copier) copyBytes(from []byte) []byte {
	start := c.used
	if c.used += cap(from); c.used > len(c.room) {
		return append(make([]byte, 0, cap(from)), from...)
	}
	to := append(c.room[start:start:c.used], from...)
	clear(to[len(to):cap(to)])
	return to
}

// An original is a map, list or pointer.
type original struct {
	of     reflect.Type
	at     unsafe.Pointer
	length int
}

func copyOf[T any](c *copier, value T) T { return c.copy(value).(T) }

func (c *copier) copy(value any) any {
	from := reflect.ValueOf(value)
	if from.Kind() == reflect.Struct {
		to := reflect.New(from.Type()).Elem()
		to.Set(from)
		c.replace(to)
		return to.Interface()
	}
	if !canShare(from.Kind()) || from.IsNil() {
		return value
	}
	key := original{of: from.Type(), at: from.UnsafePointer()}
	if from.Kind() == reflect.Slice {
		key.length = from.Len()
	}
	made, found := c.made[key]
	if !found {
		made = c.copyContent(from)
		c.made[key] = made
	}
	return made
}

func (c *copier) copyContent(from reflect.Value) any {
	// Nearly all of the work is values, for which reflection is too slow.
	if dict, isDict := from.Interface().(map[string]any); isDict {
		to := maps.Clone(dict)
		for key, value := range dict {
			if canShare(reflect.ValueOf(value).Kind()) {
				to[key] = c.copy(value)
			}
		}
		return to
	}
	if bytes, isBytes := from.Interface().([]byte); isBytes {
		return c.copyBytes(bytes)
	}
	var to reflect.Value
	switch from.Kind() {
	case reflect.Map:
		to = reflect.MakeMapWithSize(from.Type(), from.Len())
		for key, value := range from.Seq2() {
			entry := reflect.New(value.Type()).Elem()
			entry.Set(value)
			c.replace(entry)
			to.SetMapIndex(key, entry)
		}
	case reflect.Slice:
		// Sprig's slice can reach past the length.
		to = reflect.MakeSlice(from.Type(), from.Len(), from.Cap())
		reflect.Copy(to, from)
		if canShare(from.Type().Elem().Kind()) {
			for i := range to.Len() {
				c.replace(to.Index(i))
			}
		}
	default:
		to = reflect.New(from.Type().Elem())
		to.Elem().Set(from.Elem())
		c.replace(to.Elem())
	}
	return to.Interface()
}

// replace puts a copy in the place of a value. It leaves out unexported fields, which templates cannot reach.
func (c *copier) replace(place reflect.Value) {
	switch {
	case !place.CanSet() || !canShare(place.Kind()):
	case place.Kind() == reflect.Struct:
		for i := range place.NumField() {
			c.replace(place.Field(i))
		}
	case !place.IsNil():
		place.Set(reflect.ValueOf(c.copy(place.Interface())))
	}
}

// canShare reports whether a value of a kind may share memory with the one that it was assigned from.
func canShare(kind reflect.Kind) bool {
	switch kind {
	case reflect.Map, reflect.Slice, reflect.Pointer, reflect.Interface, reflect.Struct:
		return true
	}
	return false
}
