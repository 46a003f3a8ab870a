package lint

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chart/valuesdoc"
	"github.com/chartest/chartest/internal/chart/wiring"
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
		reads := firstReads(key.value, fruitful)
		if len(reads) > 0 && !l.needsNoDeclaration(key) && (key.refused || !isOldName(key.value, readOnLine)) {
			l.reportUndeclared(key, reads)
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
			return wiring.IsSlipFor(v.Step.Name, other.Step.Name) && slices.ContainsFunc(either, isTried)
		})
	})
}

// shouldList reports whether values.yaml would show a key of the map v, if the chart meant to have it.
func shouldList(v *usage.Value, name string) bool { return listsItsKeys(v) || missesItsKey(v, name) }

// missesItsKey reports whether a name is a slip for a key that the map's default has and no template reads.
func missesItsKey(v *usage.Value, name string) bool {
	defaults, _ := v.Default.(map[string]any)
	return slices.ContainsFunc(slices.Collect(maps.Keys(defaults)), func(key string) bool { return !v.Reads(key) && wiring.IsSlipFor(name, key) })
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

// firstReads returns, for each of the chart's own files that expects to find v or something within it, where it first does.
func firstReads(v *usage.Value, fruitful map[usage.Position]bool) (reads []usage.Use) {
	for inner := range v.All() {
		for _, use := range inner.Uses {
			isExpected := use.How == usage.Read && !use.Maybe && !fruitful[use.At] && !strings.HasPrefix(use.At.File, "charts/")
			if isExpected && !slices.ContainsFunc(reads, func(read usage.Use) bool { return read.At.File == use.At.File }) {
				reads = append(reads, use)
			}
		}
	}
	return reads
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

// reportUndeclared gives one finding for each key that the reads are meant for. That such a key is unused is the same
// mistake, and is not told again.
func (l *linter) reportUndeclared(key unknownKey, reads []usage.Use) {
	told := map[string]int{}
	for _, read := range reads {
		meant := l.wiring.Meant(key.value, read.Template)
		if i, isTold := told[meant.String()]; isTold {
			place := finding.Place{File: read.At.File, Line: read.At.Line, Role: "also at"}
			l.findings[i].Related = append(l.findings[i].Related, place)
			continue
		}
		told[meant.String()] = len(l.findings)
		l.report(l.undeclared(key, read, meant))
	}
	l.findings = slices.DeleteFunc(l.findings, func(f finding.Finding) bool {
		_, isMeant := told[f.Path.String()]
		return isMeant && f.Check == finding.IgnoredValue
	})
}

// undeclared returns the finding for one read. meant is the unused key that it stands for, or nil.
func (l *linter) undeclared(key unknownKey, read usage.Use, meant data.Path) finding.Finding {
	v, at := key.value, read.At
	f := finding.Finding{Severity: finding.Warning, Check: schemacheck.UndeclaredValue, File: at.File, Line: at.Line, Path: v.Path(),
		Message: "the template reads a key that values.yaml does not have",
		Hint:    "Correct the name, or add the key to values.yaml; a commented-out line will do."}
	landing := bareLanding(v)
	if key.refused {
		f.Severity, f.Message = finding.Error, "the template reads a key that the Go types do not have, so nobody can set it"
		f.Hint = "Correct the name, or add a field."
	} else if landing != nil {
		f.Message += ", and so writes nothing into " + strings.TrimSpace(landing.Kind+" "+landing.Path.String())
	}
	if meant != nil {
		f.Message += fmt.Sprintf("; did you mean %q, which no template reads?", meant)
		f.Related = wiring.Declaration(l.doc, meant)
	} else if name := neighbourMeant(key, landing != nil); name != "" {
		f.Message += fmt.Sprintf("; did you mean %q?", name)
		f.Related = wiring.Declaration(l.doc, v.Parent.Path().Key(name))
	} else if other := l.wiring.Namesake(v, read.Template); other != nil {
		f.Message += fmt.Sprintf("; did you mean %q?", other)
		f.Related = wiring.Declaration(l.doc, other)
	}
	return f
}

// bareLanding returns where v is written, if no template allows for its being empty.
func bareLanding(v *usage.Value) *usage.Landing {
	landings := v.Landings()
	if len(landings) == 0 || len(landings[0].Path) == 0 || v.Has(usage.Tested, usage.Defaulted, usage.Required, usage.Merged) {
		return nil
	}
	return landings[0]
}

// neighbourMeant returns the declared key beside an unknown one that has much its name, or "". isNeeded says that the
// template counts on a value, so that the unknown key is no option that was left out of values.yaml.
func neighbourMeant(key unknownKey, isNeeded bool) string {
	v := key.value
	// A key that is read elsewhere is more likely a neighbour than what was meant.
	beside := slices.DeleteFunc(slices.Clone(key.beside), func(name string) bool {
		return v.Parent.Fields[name] != nil && !wiring.IsSlipFor(v.Step.Name, name)
	})
	if name := suggest.Nearest(v.Step.Name, beside); name != "" || !isNeeded {
		return name
	}
	defaults, _ := v.Parent.Default.(map[string]any)
	similar := slices.DeleteFunc(slices.Clone(key.beside), func(name string) bool {
		return !wiring.Resembles(v.Step.Name, name) || defaults[name] == nil || defaults[name] == ""
	})
	slices.Sort(similar)
	if similar = slices.Compact(similar); len(similar) != 1 {
		return ""
	}
	return similar[0]
}
