package importer

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/schemagen/chartschema"
	"github.com/chartest/chartest/internal/schemagen/gosource"
)

// maxRounds is more than the steps that any one type takes to become any.
const maxRounds = 12

const whyOwnValues = "the chart's own values break it"

// settle writes the source, and loosens the types until their schema accepts the chart's own values.
func (im *importer) settle(root *goType, own []map[string]any) (*Result, error) {
	// "helm lint" also tries values.yaml without the defaults of subcharts.
	trials := []map[string]any{im.chart.Defaults()}
	for _, values := range append([]map[string]any{{}}, own...) {
		// No schema makes Helm take values that it cannot merge.
		if merged, err := im.chart.Merge(values); err == nil {
			trials = append(trials, merged)
		}
	}
	for round := 0; ; round++ {
		result, schema, err := im.write(root)
		if err != nil {
			return nil, err
		}
		r := repair{importer: im, done: map[repairKey]bool{}}
		refused := false
		for i, values := range trials {
			for _, violation := range schema.Check(values) {
				_, present := data.Get(values, violation.Path...)
				// A key that users must set has no default, but ci/ shows that it can be given.
				if !present && i < 2 && givenInAll(own, violation.Path) {
					continue
				}
				if round == maxRounds {
					return nil, fmt.Errorf("found no type that accepts the chart's own %s: %s", data.PathIn(values, violation.Path...).String(), violation.Message)
				}
				refused = true
				r.loosen(root, values, violation.Path)
			}
		}
		if !refused {
			return result, nil
		}
	}
}

func givenInAll(own []map[string]any, path []string) bool {
	return len(own) > 0 && !slices.ContainsFunc(own, func(values map[string]any) bool {
		_, given := data.Get(values, path...)
		return !given
	})
}

func (im *importer) write(root *goType) (*Result, *jsonschema.Schema, error) {
	source, err := emit(root, im.chart.Name(), packageName(im.chart.Dir))
	if err != nil {
		return nil, nil, err
	}
	values, err := gosource.LoadSource(FileName, source, rootName)
	if err != nil {
		return nil, nil, err
	}
	schema, err := chartschema.Generate(im.chart, values)
	if err != nil {
		return nil, nil, err
	}
	compiled, err := jsonschema.Compile(chartschema.FileName, schema)
	return &Result{Source: source, Schema: schema}, compiled, err
}

// A repair is one round of loosening, in which each type gives way by one step at most.
type repair struct {
	*importer
	done map[repairKey]bool
}

type repairKey struct {
	t   *goType
	key string
}

func (r repair) isFirst(t *goType, key string) bool {
	first := !r.done[repairKey{t, key}] && !r.done[repairKey{t, ""}]
	r.done[repairKey{t, key}] = true
	return first
}

// loosen widens the innermost type on the way to a value that was refused.
func (r repair) loosen(t *goType, value any, path []string) {
	if len(path) == 0 {
		r.loosenItself(t, value)
		return
	}
	key := path[0]
	inner, present := data.Get(value, key)
	switch f := t.field(key); {
	case f != nil && f.required && inner == nil:
		f.required = false
		r.isFirst(f.typ, "")
		r.lose(t.path.String(), []string{"required " + key}, whyOwnValues)
	case f != nil:
		if inner != nil {
			r.loosen(f.typ, inner, path[1:])
		}
	case t.elem != nil && slices.ContainsFunc(t.limits, func(l limit) bool { return l.keyword == "keys" }):
		// It may be the key that is refused.
		r.loosenItself(t, value)
	case t.elem != nil:
		r.loosen(t.elem, inner, path[1:])
	case t.field(otherKeys) != nil:
		r.loosen(t.field(otherKeys).typ, value, path)
	case !r.isFirst(t, key):
	case t.base != nil && t.base.Kind() == reflect.Struct:
		_, complete := data.Get(map[string]any{key: inner}, path...)
		r.loosenKubernetes(t, key, inner, present && complete)
	case t.kind == reflect.Struct:
		t.leaveOpen("the chart's own values have further keys")
	default:
		*t = goType{kind: reflect.Map, elem: anything("the chart's own values do not fit " + spell(t.base)), path: t.path, also: t.also}
	}
}

func (r repair) loosenItself(t *goType, value any) {
	if !r.isFirst(t, "") {
		return
	}
	if len(t.limits) == 0 {
		*t = goType{kind: reflect.Interface, doubt: doubtShapes, path: t.path}
		if value == nil {
			t.doubt = "the chart's own values hold null"
		}
	}
	for _, l := range t.limits {
		if l.carried {
			r.lose(t.path.String(), []string{l.keyword}, whyOwnValues)
		}
	}
	t.limits = nil
}

// loosenKubernetes stops demanding what is missing, or else hides one field of the embedded type behind an open one.
func (r repair) loosenKubernetes(t *goType, key string, value any, present bool) {
	switch {
	case !present && !slices.Contains(t.flags, flagPartial):
		t.flag(flagPartial, true)
		r.isFirst(t, "")
	case !isSpellable(key):
		t.leaveOpen(doubtKeys)
	default:
		open := loosest(shapeOf(value), "the chart's own values do not fit this field of "+spell(t.base))
		open.path = t.path.Key(key)
		r.isFirst(open.innermost(), "")
		r.isFirst(open, "")
		t.kind, t.fields = reflect.Struct, append(t.fields, &field{key: key, typ: open})
	}
}
