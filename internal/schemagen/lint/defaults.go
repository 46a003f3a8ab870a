package lint

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/chartest/chartest/internal/chart/chartsecret"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/schemagen/gotype"
	"github.com/chartest/chartest/internal/schemagen/schemacheck"
	"github.com/chartest/chartest/internal/schemagen/trial"
)

// findDefaultMismatches reports the user's own fields whose default values.yaml contradicts. The members of lists and
// maps are left alone, since there a default is for the members that leave the key out.
func (l *linter) findDefaultMismatches() {
	if l.types == nil {
		return
	}
	// A type serves several keys, and its default is right if one of them has it.
	mismatches, confirmed := map[string][]finding.Finding{}, map[string]bool{}
	fallbacks := map[string]any{}
	var walk func(t *gotype.Type, path data.Path, schema jsonschema.View, values map[string]any, above []*gotype.Type)
	walk = func(t *gotype.Type, path data.Path, schema jsonschema.View, values map[string]any, above []*gotype.Type) {
		if t = t.Target(); slices.Contains(above, t) {
			return
		}
		for _, field := range fieldsOf(t) {
			path, schema, given := path.Key(field.key), schema.Named(field.key).Described(), values[field.key]
			within, _ := given.(map[string]any)
			if !l.isOwn(field.owner) {
				continue
			}
			walk(field.Type, path, schema, within, append(slices.Clip(above), t))
			i := slices.IndexFunc(schema, func(p jsonschema.Part) bool { return p.Default != nil })
			if i < 0 || given == nil {
				continue
			}
			if !contradicts(given, schema[i].Default) {
				confirmed[field.Pos] = true
				continue
			}
			line, _ := l.chart.ValuesFile().Line(path.Names())
			f := finding.Finding{Severity: finding.Warning, Check: schemacheck.DefaultMismatch, Path: path,
				Message: fmt.Sprintf("the field's default is %s, but %s:%d gives %s",
					trial.Spell(schema[i].Default), valuesFile, line, trial.Spell(given)),
				Hint: "Helm applies only values.yaml, while editors show the field's default. Make the two agree."}
			if l.locateField(&f, path) {
				mismatches[field.Pos] = append(mismatches[field.Pos], f)
				data.Put(fallbacks, path, schema[i].Default)
			}
		}
	}
	walk(l.types, nil, l.schema, l.chart.Defaults(), nil)
	ofFile, ofFields := chartsecret.Of(l.chart, nil, nil), chartsecret.Of(l.chart, fallbacks, nil)
	for _, position := range slices.Sorted(maps.Keys(mismatches)) {
		if !confirmed[position] {
			l.findings = append(l.findings, ofFile.Mark(ofFields.Mark(mismatches[position]))...)
		}
	}
}

// contradicts takes an empty string, list or map for "not set", in which case a template falls back on the default.
func contradicts(given, fallback any) bool {
	switch given := given.(type) {
	case nil:
		return false
	case string:
		return given != "" && given != fmt.Sprint(fallback)
	case []any:
		return len(given) > 0 && !reflect.DeepEqual(given, fallback)
	case map[string]any:
		for key, value := range given {
			if inner, hasKey := data.Get(fallback, key); hasKey && contradicts(value, inner) {
				return true
			}
		}
		return false
	}
	return trial.Spell(given) != trial.Spell(fallback) && trial.Spell(given) != fallback
}
