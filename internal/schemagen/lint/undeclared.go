package lint

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chart/valuesdoc"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/finding/suggest"
	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/schemagen/schemacheck"
)

// An unknownKey is a key that templates read and nothing declares.
type unknownKey struct {
	value *usage.Value
	// beside are the keys that its map is declared to have.
	beside []string
	// refused means that the Go types make it impossible to set.
	refused bool
}

func (l *linter) findUndeclared() {
	// A helper that serves several values reads keys that only some of them have.
	fruitful := map[usage.Position]bool{}
	readOnLine := map[string][]*usage.Value{}
	var unknown []unknownKey
	var walk func(v *usage.Value, doc *valuesdoc.Key, schema jsonschema.View)
	walk = func(v *usage.Value, doc *valuesdoc.Key, schema jsonschema.View) {
		for _, use := range v.Uses {
			if use.How == usage.Read {
				fruitful[use.At] = true
				readOnLine[use.At.String()] = append(readOnLine[use.At.String()], v)
			}
		}
		if v.Elem != nil {
			walk(v.Elem, doc.Item(), stepInto(schema, v.Elem.Step))
		}
		defaults, _ := v.Default.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(v.Fields)) {
			child := v.Fields[name]
			isDeclared := child.Declared || doc.Key(name) != nil || len(schema.Named(name)) > 0
			switch {
			case child.Subchart:
			case l.types != nil && refuses(schema, name) && !child.Declared:
				unknown = append(unknown, unknownKey{child, schema.Keys(), true})
			case !isDeclared && shouldList(v, name) && len(schema.Entries()) == 0:
				unknown = append(unknown, unknownKey{child, slices.AppendSeq(schema.Keys(), maps.Keys(defaults)), false})
			default:
				walk(child, doc.Key(name), stepInto(schema, child.Step))
			}
		}
	}
	walk(l.analysis.Values, l.doc, l.schema)

	for _, key := range unknown {
		read, ok := firstRead(key.value, fruitful)
		if ok && !l.needsNoDeclaration(key) && (key.refused || !isOldName(key.value, readOnLine)) {
			l.reportUndeclared(key, read)
		}
	}
}

// refuses reports whether no value may have a key.
func refuses(schema jsonschema.View, key string) bool {
	if types := typesOf(schema); len(types) > 0 && !slices.Contains(types, "object") {
		return true
	}
	return schema.IsClosed() && !schema.Declares(key)
}

// isOldName reports whether a key and a declared one stand in for each other on one line, by
// coalesce or under much the same name. That is how a chart keeps a renamed key working, unadvertised.
func isOldName(v *usage.Value, readOnLine map[string][]*usage.Value) bool {
	return slices.ContainsFunc(v.Uses, func(read usage.Use) bool {
		line := read.At.String()
		isTried := func(u usage.Use) bool {
			return (u.How == usage.Defaulted || u.How == usage.Tested) && u.At.String() == line
		}
		isCoalesced := func(u usage.Use) bool { return isTried(u) && u.Func == "coalesce" }
		return slices.ContainsFunc(readOnLine[line], func(other *usage.Value) bool {
			either := slices.Concat(v.Uses, other.Uses)
			if slices.ContainsFunc(either, isCoalesced) {
				return true
			}
			return isSlipFor(v.Step.Name, other.Step.Name) && slices.ContainsFunc(either, isTried)
		})
	})
}

// isSlipFor is stricter than a suggestion, since it also decides whether there is a finding.
func isSlipFor(word, meant string) bool {
	return word == meant ||
		suggest.Nearest(word, []string{meant}) != "" && levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(meant)) <= 2
}

// shouldList reports whether values.yaml would show a key of the map v, if the chart meant to have it.
func shouldList(v *usage.Value, name string) bool { return listsItsKeys(v) || missesItsKey(v, name) }

// missesItsKey reports whether a name is a slip for a key that the map's default has and no template reads.
func missesItsKey(v *usage.Value, name string) bool {
	defaults, _ := v.Default.(map[string]any)
	return slices.ContainsFunc(slices.Collect(maps.Keys(defaults)), func(key string) bool { return !v.Reads(key) && isSlipFor(name, key) })
}

// listsItsKeys reports whether values.yaml can be taken to show all keys of a
// map. One that is empty, an item, or passed on whole is the user's to fill.
func listsItsKeys(v *usage.Value) bool {
	defaults, _ := v.Default.(map[string]any)
	for above := v; above.Parent != nil; above = above.Parent {
		if above.Step.Kind != data.Field || above.Whole() || above.Elem != nil || above.Has(usage.Assigned) {
			return false
		}
	}
	return v.Parent == nil || len(defaults) > 0
}

// firstRead returns where one of the chart's own templates expects to find v, or something within it.
func firstRead(v *usage.Value, fruitful map[usage.Position]bool) (usage.Position, bool) {
	for inner := range v.All() {
		for _, use := range inner.Uses {
			if use.How == usage.Read && !use.Maybe && !fruitful[use.At] && !strings.HasPrefix(use.At.File, "charts/") {
				return use.At, true
			}
		}
	}
	return usage.Position{}, false
}

func (l *linter) needsNoDeclaration(key unknownKey) bool {
	v := key.value
	onlyTested, onlyWarned := true, true
	for inner := range v.All() {
		if inner.Has(usage.Assigned) {
			return true
		}
		for _, use := range inner.Uses {
			onlyTested = onlyTested && (use.How == usage.Read || use.How == usage.Tested || use.Func == "fail" || use.Func == "printf")
			onlyWarned = onlyWarned && strings.HasSuffix(use.Template, "NOTES.txt")
		}
	}
	// A key that has been removed is looked for to tell users so.
	isRefused := slices.ContainsFunc(l.analysis.Refusals, func(r usage.Refusal) bool {
		return slices.ContainsFunc(r.Guard.Values(), func(tested *usage.Value) bool { return tested.Under(v) })
	})
	isAnnounced := isRefused || onlyWarned
	if onlyTested && isAnnounced {
		return true
	}
	if key.refused {
		return false
	}
	// A parent chart may set globals, and every chart is expected to take these names.
	if top := v.Path()[0].Name; top == "global" || slices.Contains([]string{"nameOverride", "fullnameOverride", "namespaceOverride"}, top) {
		return true
	}
	readme, _ := l.chart.File("README.md")
	values, _ := l.chart.File(valuesFile)
	if usage.Mentions(readme, "`"+v.String()+"`") {
		return true
	}
	return v.Parent.Parent != nil && usage.Mentions(values, v.String()) && !usage.Mentions(values, "Values."+v.String())
}

func (l *linter) reportUndeclared(key unknownKey, at usage.Position) {
	v := key.value
	f := finding.Finding{Severity: finding.Warning, Check: schemacheck.UndeclaredValue, File: at.File, Line: at.Line, Path: v.Path(),
		Message: "the template reads a key that values.yaml does not have",
		Hint:    "Correct the name, or add the key to values.yaml; a commented-out line will do."}
	if key.refused {
		f.Severity, f.Message = finding.Error, "the template reads a key that the Go types do not have, so nobody can set it"
		f.Hint = "Correct the name, or add a field."
	}
	// A key that is read elsewhere is more likely a neighbour than what was meant.
	beside := slices.DeleteFunc(key.beside, func(name string) bool { return v.Parent.Fields[name] != nil && !isSlipFor(v.Step.Name, name) })
	if advice := suggest.DidYouMean(v.Step.Name, beside); advice != "" {
		f.Message += advice
	} else if other := l.unusedNamesake(v); other != "" {
		f.Message += fmt.Sprintf("; did you mean %q?", other)
	}
	l.report(f)
}

// unusedNamesake returns the path of the only unused value that has v's name in a map above or below v's own,
// or that lies beside v and begins like it, as replicaCount does for replicas.
func (l *linter) unusedNamesake(v *usage.Value) string {
	const stem = 6
	name, own := v.Step.Name, v.Parent.Path()
	var paths []string
	for _, f := range l.findings {
		if f.Check != finding.IgnoredValue || len(f.Path) == 0 {
			continue
		}
		other, otherName := f.Path[:len(f.Path)-1], f.Path[len(f.Path)-1].Name
		isNear := own.HasPrefix(other) || other.HasPrefix(own)
		isMoved := otherName == name && isNear
		isRenamed := slices.Equal(other, own) && len(name) >= stem && strings.HasPrefix(otherName, name[:stem])
		if isMoved || isRenamed {
			paths = append(paths, f.Path.String())
		}
	}
	if len(paths) != 1 {
		return ""
	}
	return paths[0]
}
