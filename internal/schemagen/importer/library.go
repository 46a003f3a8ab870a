package importer

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/schemagen/chartschema"
	"github.com/chartest/chartest/internal/schemagen/generate"
)

// takeLibraries makes settled types take the rules of each library that reads the chart's top-level values, in
// place of the fields that the library describes. It passes over a library whose rules the chart's own values break.
func (im *importer) takeLibraries(root *goType, settled *Result, own []map[string]any) *Result {
	for _, use := range chartschema.LibraryUses(im.chart, im.analysis) {
		result, err := im.takeLibrary(root, use, settled, own)
		if err != nil {
			note := fmt.Sprintf("the rules of the library %s were not taken: %v", use.Name, err)
			settled.Notes = append(settled.Notes, note)
			continue
		}
		result.Notes = append(settled.Notes, "takes the rules of the library "+use.Name)
		settled = result
	}
	return settled
}

// takeLibrary changes root only if it succeeds.
func (im *importer) takeLibrary(
	root *goType, use chartschema.LibraryUse, settled *Result, own []map[string]any,
) (*Result, error) {
	earlier, err := jsonschema.Compile(chartschema.FileName, settled.Schema)
	if err != nil {
		return nil, err
	}
	// The chart's own values may have keys that the library lacks, and a field is what lets those in.
	var kept []string
	for {
		with := *root
		with.limits = append(slices.Clip(root.limits), limit{keyword: "library", values: []string{use.Name}})
		with.fields = slices.DeleteFunc(slices.Clone(root.fields), func(f *field) bool {
			return slices.Contains(use.Keys, f.key) && !slices.Contains(kept, f.key) && !im.saysMore(f.key, use)
		})
		result, schema, err := im.write(&with)
		if err != nil {
			return nil, err
		}
		refusal, isRefused := im.newRefusal(earlier, schema, own)
		switch {
		case !isRefused:
			*root = with
			return result, nil
		case len(refusal.Path) == 0 || slices.Contains(kept, refusal.Path[0]):
			return nil, fmt.Errorf("they refuse the chart's own %s: %s", data.PathOf(refusal.Path...), refusal.Message)
		}
		kept = append(kept, refusal.Path[0])
	}
}

// saysMore reports whether the chart knows more of a top-level key than the library does: by a schema that was
// written by hand, or because templates read a key within it that the library's schema refuses.
func (im *importer) saysMore(key string, use chartschema.LibraryUse) bool {
	if text := im.chart.Schema(); !bytes.Contains(text, []byte(generate.Notice)) {
		if previous, err := jsonschema.Parse(chartschema.FileName, text); err == nil && previous.Declares(key) {
			return true
		}
	}
	return readsRefusedKey(im.analysis.Values.Fields[key], use.Rules.Key(key))
}

func readsRefusedKey(v *usage.Value, rules jsonschema.View) bool {
	if v == nil {
		return false
	}
	for name, field := range v.Fields {
		isMeant := slices.ContainsFunc(field.Uses, func(u usage.Use) bool { return u.How == usage.Read && !u.Maybe })
		if isRefused := rules.IsClosed() && !rules.Declares(name); isRefused && isMeant {
			return true
		}
		if readsRefusedKey(field, rules.Key(name)) {
			return true
		}
	}
	return readsRefusedKey(v.Elem, append(rules.Items(), rules.Entries()...))
}

// newRefusal returns something in the chart's own values that a schema refuses, and the one before it did not.
func (im *importer) newRefusal(before, after *jsonschema.Schema, own []map[string]any) (jsonschema.Violation, bool) {
	for _, values := range append([]map[string]any{{}}, own...) {
		merged, err := im.chart.Merge(values)
		if err != nil || len(before.Check(merged)) > 0 {
			continue
		}
		for _, violation := range after.Check(merged) {
			// A key that users must set has no default, but the cases show that it can be given.
			if _, isSet := data.Get(merged, violation.Path...); isSet || !givenInAll(own, violation.Path) {
				return violation, true
			}
		}
	}
	return jsonschema.Violation{}, false
}
