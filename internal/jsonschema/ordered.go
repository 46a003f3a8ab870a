package jsonschema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"github.com/chartest/chartest/internal/textfile"
)

// maxDepth bounds a schema's nesting, with which the library's time grows steeply.
// It leaves room for values that are as deep as a values file may be.
const maxDepth = 500

// An object is a JSON object that remembers the order of its keys.
type object struct {
	keys   []string
	values map[string]any
}

func (o object) text(key string) string {
	text, _ := o.values[key].(string)
	return text
}

// decode reads JSON as objects, lists and scalars, with numbers as they are written.
func decode(file string, text []byte) (any, error) {
	if textfile.IsUTF16(text) {
		return nil, fmt.Errorf("%s:1: the file is in UTF-16, which Helm cannot read; save it as UTF-8", file)
	}
	lineAt := func(offset int64) int { return 1 + bytes.Count(text[:max(offset-1, 0)], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
		return nil, fmt.Errorf("%s:%d: not JSON: %w", file, lineAt(syntax.Offset), syntax)
	}
	d := orderedDecoder{Decoder: json.NewDecoder(bytes.NewReader(text))}
	d.UseNumber()
	root := d.next(1)
	if d.tooDeepAt > 0 {
		return nil, fmt.Errorf("%s:%d: nested more than %d levels deep", file, lineAt(d.tooDeepAt), maxDepth)
	}
	return root, nil
}

// An orderedDecoder reads JSON that is known to be valid.
type orderedDecoder struct {
	*json.Decoder
	tooDeepAt int64
}

func (d *orderedDecoder) next(depth int) any {
	token, _ := d.Token()
	if _, opens := token.(json.Delim); !opens {
		return token
	}
	if depth > maxDepth && d.tooDeepAt == 0 {
		d.tooDeepAt = d.InputOffset()
	}
	defer func() { _, _ = d.Token() }() // This is the closing bracket.
	if token == json.Delim('[') {
		list := []any{}
		for d.More() {
			list = append(list, d.next(depth+1))
		}
		return list
	}
	o := object{values: map[string]any{}}
	for d.More() {
		key, _ := d.next(depth).(string)
		if _, repeated := o.values[key]; !repeated {
			o.keys = append(o.keys, key)
		}
		o.values[key] = d.next(depth + 1)
	}
	return o
}

// asValue returns what decode read as Helm would read it from a values file.
func asValue(decoded any) any {
	switch decoded := decoded.(type) {
	case json.Number:
		// One that is out of range becomes the largest that JSON can spell again.
		number, _ := decoded.Float64()
		return max(-math.MaxFloat64, min(number, math.MaxFloat64))
	case []any:
		list := make([]any, len(decoded))
		for i, item := range decoded {
			list[i] = asValue(item)
		}
		return list
	case object:
		return mapValues(decoded.values, asValue)
	}
	return decoded
}
