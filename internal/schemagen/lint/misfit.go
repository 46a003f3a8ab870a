package lint

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/data/yamlfile"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/kube/kubetypes"
	"github.com/chartest/chartest/internal/schemagen/schemacheck"
)

// A misfit is how a type, or a part of it, fails the field that it lands in.
type misfit struct {
	// below leads from the value to the part.
	below     data.Path
	got, want string
}

// findMisfits compares each value's Go type, or without one its default, with the fields that it lands in.
func (l *linter) findMisfits() {
	var walk func(v *usage.Value, schema jsonschema.View)
	walk = func(v *usage.Value, schema jsonschema.View) {
		if v.Subchart {
			return
		}
		l.checkLandings(v, schema)
		for _, child := range v.Children() {
			walk(child, stepInto(schema, child.Step))
		}
	}
	walk(l.analysis.Values, l.schema)
}

func (l *linter) checkLandings(v *usage.Value, schema jsonschema.View) {
	var first *misfit
	var firstUse usage.Use
	checked := map[reflect.Type]bool{}
	for _, use := range v.Uses {
		if use.Landing == nil || use.Landing.Target() == nil || checked[use.Landing.Target()] || convertsScalar(use.Landing) {
			continue
		}
		target := use.Landing.Target()
		checked[target] = true
		var found *misfit
		if l.types != nil {
			found = (&fitter{seen: map[fitted]bool{}}).fit(schema, target, v, use.Landing.Omitted)
		} else {
			found = fitDefault(v, target)
		}
		// The shape that does not fit here is the one that takes the other branch.
		if found != nil && len(found.below) == 0 && branchesOnKind(v, use.Landing) {
			continue
		}
		// One fit is enough where a template sends each kind its own way, or a map serves several kinds of object.
		isWholeObject := target.Kind() == reflect.Struct && use.Landing.Form == usage.Structure
		oneIsEnough := v.Has(usage.KindTested) || isWholeObject
		if found == nil && oneIsEnough {
			return
		}
		if first == nil {
			first, firstUse = found, use
		}
	}
	if first != nil {
		l.reportMisfit(v, firstUse, first)
	}
}

// branchesOnKind reports whether a template asks if a value is a list or a map or, before it prints it as a scalar, a string.
func branchesOnKind(v *usage.Value, l *usage.Landing) bool {
	return slices.ContainsFunc(v.Uses, func(u usage.Use) bool {
		kind, _ := u.Const.(string)
		isPrinted := kind == "string" && l.Form == usage.Scalar
		matters := kind == "map" || kind == "slice" || isPrinted
		return u.How == usage.KindTested && matters
	})
}

// convertsScalar reports whether a scalar of one type may well print as another.
func convertsScalar(l *usage.Landing) bool {
	return l.Form == usage.Scalar && (l.Quoted || slices.ContainsFunc(l.Via, func(function string) bool {
		return function == "tpl" || function == "int" || function == "int64"
	}))
}

func (l *linter) reportMisfit(v *usage.Value, use usage.Use, m *misfit) {
	path := slices.Concat(v.Path(), m.below)
	f := finding.Finding{Severity: finding.Error, Check: schemacheck.TypeMismatch, Path: path, File: use.At.File, Line: use.At.Line,
		Hint: "Change the field's type, or convert the value in the template."}
	subject := "the Go type"
	if l.types != nil {
		l.locateField(&f, path)
	} else {
		entry, _ := yamlfile.Find(l.chart.ValuesFile().Root, path.Names())
		subject, f.Severity, f.File, f.Line = "the default", finding.Warning, valuesFile, entry.Line
		f.Hint = "Users follow the default's shape. Change it or, if the field is the wrong one, the template's indentation."
	}
	// The line of a helper that many templates share does not tell which of them to look at.
	writer := use.At.String()
	if use.At.File != use.Template {
		writer = fmt.Sprintf("%s, through %s,", use.Template, use.At)
	}
	f.Message = fmt.Sprintf("%s %s, but %s writes it to %s, which %s", subject, m.got, writer,
		strings.TrimSpace(use.Landing.Kind+" "+use.Landing.Path.String()), m.want)
	l.report(f)
}

// fitDefault tells only a list from a map, and either from a scalar. A scalar default is often a placeholder.
func fitDefault(v *usage.Value, target reflect.Type) *misfit {
	shape := map[data.Shape]string{data.Array: "array", data.Object: "object"}[data.ShapeOf(v.Default)]
	inItem := slices.ContainsFunc(v.Path(), func(step data.Step) bool { return step.Kind != data.Field })
	if wants := kubetypes.JSONTypes(target); shape != "" && !inItem && !v.Has(usage.Lost) && !slices.Contains(wants, shape) {
		return &misfit{got: "is " + inWords([]string{shape}), want: "takes " + inWords(wants)}
	}
	return nil
}

// A fitter compares a schema with a Kubernetes type. Either may be recursive.
type fitter struct{ seen map[fitted]bool }

type fitted struct {
	schema *jsonschema.Node
	target reflect.Type
}

// fit returns the first misfit, or nil. v is what templates do with this part of the value, and may be nil.
func (f *fitter) fit(schema jsonschema.View, target reflect.Type, v *usage.Value, omitted []string) *misfit {
	if target.Kind() == reflect.Pointer {
		target = target.Elem()
	}
	has, wants := typesOf(schema), kubetypes.JSONTypes(target)
	if len(has) == 0 || len(wants) == 0 || f.seen[fitted{schema[0].Node, target}] {
		return nil
	}
	f.seen[fitted{schema[0].Node, target}] = true
	if !slices.ContainsFunc(has, func(name string) bool {
		return data.ShapeNamed(name).Beyond(data.ShapeNamed(wants...)) == data.Unknown
	}) {
		return &misfit{got: "is " + inWords(has), want: "takes " + inWords(wants)}
	}
	switch wants[0] {
	case "array":
		return f.fit(schema.Items(), target.Elem(), elemOf(v), nil).under(data.Step{Kind: data.Each})
	case "object":
		return f.fitObject(schema, target, v, omitted)
	}
	return fitEnum(schema, target, v)
}

func elemOf(v *usage.Value) *usage.Value {
	if v == nil {
		return nil
	}
	return v.Elem
}

func (m *misfit) under(step data.Step) *misfit {
	if m != nil {
		m.below = append(data.Path{step}, m.below...)
	}
	return m
}

func (f *fitter) fitObject(schema jsonschema.View, target reflect.Type, v *usage.Value, omitted []string) *misfit {
	for _, key := range slices.Sorted(slices.Values(schema.Keys())) {
		// A key that templates name is the chart's own, in a branch where the rest is not passed on.
		isOwn := v != nil && v.Fields[key] != nil
		if isOwn || slices.Contains(omitted, key) {
			continue
		}
		found := &misfit{got: fmt.Sprintf("has the key %q", key), want: "has no such field"}
		if _, inner := usage.Descend(target, data.Step{Name: key}); inner != nil {
			found = f.fit(schema.Named(key), inner, nil, nil)
		} else if kubetypes.IsCustom(target) {
			// Another version of the CRD may have it.
			continue
		}
		if found != nil {
			return found.under(data.Step{Name: key})
		}
	}
	if target.Kind() == reflect.Map {
		return f.fit(schema.Entries(), target.Elem(), elemOf(v), nil).under(data.Step{Kind: data.Each})
	}
	return nil
}

func fitEnum(schema jsonschema.View, target reflect.Type, v *usage.Value) *misfit {
	allowed := kubetypes.Enum(target)
	// A template that compares the value may keep some of its choices from Kubernetes.
	isCompared := v != nil && v.Has(usage.Compared)
	if allowed == nil || isCompared {
		return nil
	}
	for _, s := range schema {
		for _, value := range s.Enum {
			if word, ok := value.(string); ok && word != "" && !slices.Contains(allowed, word) {
				return &misfit{got: fmt.Sprintf("allows %q", word), want: "takes one of " + strings.Join(allowed, ", ")}
			}
		}
	}
	return nil
}

// typesOf returns, sorted, the JSON types other than null, or none if any will do.
func typesOf(schema jsonschema.View) []string {
	types := slices.DeleteFunc(schema.Types(), func(name string) bool { return name == "null" })
	slices.Sort(types)
	return types
}

func inWords(types []string) string {
	words := make([]string, len(types))
	for i, name := range types {
		words[i] = map[string]string{
			"string": "a string", "integer": "an integer", "number": "a number", "boolean": "a boolean", "array": "a list", "object": "a map",
		}[name]
	}
	return finding.Either(words)
}
