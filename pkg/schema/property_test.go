package schema_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/schemagen/generate"
	"github.com/chartest/chartest/internal/schemagen/gosource"
	"github.com/chartest/chartest/internal/schemagen/gotype"
	"github.com/chartest/chartest/pkg/schema/internal/sample/leaf"
)

// literals are tried at every type, so that each is right for some and nearly right for others.
const literals = `true false 0 1 2 -1 127 128 -128 -129 255 256 32767 32768 65536 2147483647 2147483648 -2147483649 4294967296 1.5
	"" "word" "true" "yes" "0" "1" "-1" "007" "+1" "127" "128" "-128" "-129" "255" "256" "65535" "65536" "-32769" "4294967295"
	"9223372036854775807" "9223372036854775808" "18446744073709551615" "18446744073709551616" "1.5" "1e3" "\"a\"" "\"a"
	"30s" "1h30m" "1d" "500m" "1Gi" "1GB" "YQ==" "YQ=" "AAE=" "{{.x}}"
	"2030-01-31T12:00:00Z" "2030-01-31T12:00:00.123456+02:00" "2030-01-31T12:00:00.1Z" "2030-01-31" "2030-01-31T12:00:00"
	"2028-02-29T00:00:00Z" "2100-02-29T00:00:00Z" "2030-04-31T00:00:00Z" "2030-13-01T00:00:00Z" "2030-01-01T24:00:00Z"
	[] [1] [300] ["a"] {} {"name":"a"} {"name":1} {"name":true} {"size":"7"} {"size":7} {"next":{"next":{}}} {"other":1}`

const mapKeys = `a 0 1 -1 +1 127 128 255 256 1.5`

func TestTheSchemaMeansWhatStrictJSONMeans(t *testing.T) {
	known := gotype.Compiled{}
	if err := gosource.Annotate(known.Of(reflect.TypeFor[leaf.All]()), "internal/sample/leaf"); err != nil {
		t.Fatal(err)
	}
	verdicts := map[bool]int{}
	for seed := range uint64(300) {
		m := maker{rand.New(rand.NewPCG(seed, 0))}
		root := m.object(0)
		data, err := generate.Schema(known.Of(root), generate.Options{})
		if err != nil {
			t.Fatalf("seed %d: %s: %v", seed, root, err)
		}
		compiled, err := jsonschema.Compile("schema", data)
		if err != nil {
			t.Fatal(err)
		}
		for range 60 {
			text := m.members(root)
			decoder := json.NewDecoder(strings.NewReader(text))
			decoder.DisallowUnknownFields()
			want := decoder.Decode(reflect.New(root).Interface())
			values, err := jsonschema.Plain(json.RawMessage(text))
			if err != nil {
				t.Fatal(err)
			}
			if got := compiled.Check(values); (got == nil) != (want == nil) {
				t.Errorf("seed %d: %s in %s: the schema says %q, and encoding/json %v", seed, text, root, got, want)
				break
			}
			verdicts[want == nil]++
		}
	}
	if min(verdicts[true], verdicts[false]) < 3000 {
		t.Errorf("too few values of one verdict: %v", verdicts)
	}
}

// isNamedDifference reports whether docs/reference/tags.md says that the schema and encoding/json may differ on a literal.
func isNamedDifference(t reflect.Type, literal string) bool {
	var value any
	_ = json.Unmarshal([]byte(literal), &value) // Every literal is JSON.
	list, isList := value.([]any)
	text, isText := value.(string)
	switch {
	case t == reflect.TypeFor[leaf.Small]():
		return !strings.Contains(` 0 1 "0" "1" `, " "+literal+" ") && strings.ContainsAny(literal, "0123456789")
	case t == reflect.TypeFor[time.Duration]():
		_, err := time.ParseDuration(text)
		return isText && err == nil
	case t == reflect.TypeFor[json.Number]():
		// With the option "string", encoding/json looks at no more than the first character.
		return isText && !json.Valid([]byte(text))
	case t == reflect.TypeFor[[]byte]():
		return isList
	case t.Kind() == reflect.Array && isList && len(list) != t.Len():
		return true
	case isList && len(list) > 0 && (t.Kind() == reflect.Slice || t.Kind() == reflect.Array):
		return isNamedDifference(t.Elem(), strings.Trim(literal, "[]"))
	case t.Kind() == reflect.Map && strings.HasPrefix(literal, `{"`):
		_, inner, _ := strings.Cut(literal[:len(literal)-1], ":")
		return isNamedDifference(t.Elem(), inner)
	case t.Kind() == reflect.Pointer:
		return isNamedDifference(t.Elem(), literal)
	}
	return false
}

// A maker makes up types, and JSON that is right or nearly right for them.
type maker struct{ *rand.Rand }

func (m maker) word(words string) string {
	all := strings.Fields(words)
	return all[m.IntN(len(all))]
}

func (m maker) goType(depth int) reflect.Type {
	leaves := reflect.TypeFor[leaf.All]()
	if depth > 2 || m.IntN(2) == 0 {
		return leaves.Field(m.IntN(leaves.NumField())).Type
	}
	switch inner := m.goType(depth + 1); m.IntN(6) {
	case 0:
		return reflect.PointerTo(inner)
	case 1:
		return reflect.ArrayOf(1+m.IntN(2), inner)
	case 2:
		key, _ := leaves.FieldByName(m.word("String String Int8 Uint8 Count ReadsText Named"))
		return reflect.MapOf(key.Type, inner)
	case 3:
		return m.object(depth + 1)
	default:
		return reflect.SliceOf(inner)
	}
}

func (m maker) object(depth int) reflect.Type {
	fields := make([]reflect.StructField, 1+m.IntN(3))
	for i := range fields {
		naming := m.word(`key%d key%d,omitempty key%d,string key%d,omitzero,string ,string a.b/%d -`)
		naming = strings.ReplaceAll(naming, "%d", fmt.Sprint(i))
		fields[i] = reflect.StructField{Name: fmt.Sprint("Field", i), Type: m.goType(depth), Tag: reflect.StructTag(`json:"` + naming + `"`)}
	}
	return reflect.StructOf(fields)
}

// members writes an object with one field of t, by the name in its tag or by its Go name.
func (m maker) members(t reflect.Type) string {
	field := t.Field(m.IntN(t.NumField()))
	key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	if key == "" || m.IntN(10) == 0 {
		key = field.Name
	}
	return fmt.Sprintf("{%q:%s}", key, m.valueOrNull(field.Type))
}

func (m maker) valueOrNull(t reflect.Type) string {
	// Null drops a key before anything reads it, though a Duration would refuse it.
	if m.IntN(20) == 0 && t != reflect.TypeFor[metav1.Duration]() {
		return "null"
	}
	return m.value(t)
}

func (m maker) value(t reflect.Type) string {
	if t.Name() == "" && t != reflect.TypeFor[[]byte]() && m.IntN(8) > 0 {
		switch t.Kind() {
		case reflect.Pointer:
			return m.value(t.Elem())
		case reflect.Struct:
			return m.members(t)
		case reflect.Map:
			return fmt.Sprintf("{%q:%s}", m.word(mapKeys), m.valueOrNull(t.Elem()))
		case reflect.Slice:
			return "[" + m.value(t.Elem()) + "]"
		case reflect.Array:
			return "[" + strings.Repeat(","+m.value(t.Elem()), t.Len())[1:] + "]"
		}
	}
	// Most literals are wrong for a type, so look a little for a right one.
	for tries := m.IntN(30); ; tries-- {
		literal := m.word(literals)
		isRight := json.Unmarshal([]byte(literal), reflect.New(t).Interface()) == nil
		if !isNamedDifference(t, literal) && (isRight || tries <= 0) {
			return literal
		}
	}
}
