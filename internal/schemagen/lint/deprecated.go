package lint

import (
	"maps"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/schemagen/schemacheck"
)

// Deprecated reports the keys among the given values that the schema of an enabled chart marks as deprecated.
// The chart's own defaults do not count, nor does a null, which takes a key away.
func Deprecated(c *chart.Chart, given valueset.Set) []finding.Finding {
	release, err := c.Resolve(given)
	if err != nil {
		return nil // Validation reports it.
	}
	var findings []finding.Finding
	var walk func(path data.Path, schema jsonschema.View, value any)
	walk = func(path data.Path, schema jsonschema.View, value any) {
		// Of several alternatives, only those that the value meets speak of it.
		schema = slices.DeleteFunc(schema.Described(), func(p jsonschema.Part) bool {
			return p.Role == jsonschema.Alternative && !p.Accepts(value)
		})
		isKnown := func(f finding.Finding) bool { return slices.Equal(f.Path, path) }
		if value == nil || len(schema) == 0 || slices.ContainsFunc(findings, isKnown) {
			return
		}
		if len(path) > 0 && schema.Any(func(n *jsonschema.Node) bool { return n.Deprecated }) {
			source, line, _ := given.Locate(path.Names())
			findings = append(findings, finding.Finding{Severity: finding.Warning, Check: schemacheck.DeprecatedValue,
				File: source.Name, Outside: source.Outside, Line: line, Path: path,
				Message: "the key is deprecated", Hint: advice(schema)})
			return
		}
		items, _ := value.([]any)
		for i, item := range items {
			walk(path.Item(i), schema.Item(i), item)
		}
		entries, _ := value.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			walk(path.Key(key), schema.Key(key), entries[key])
		}
	}
	for sub, keys := range release.Charts {
		if schema, err := sub.CompiledSchema(); err == nil && schema != nil {
			own, _ := data.Get(given.Data, keys...)
			walk(data.PathOf(keys...), schema.View(), own)
			walk(data.PathOf("global"), schema.View().Key("global"), given.Data["global"])
		}
	}
	return findings
}

// advice returns a description from where it says "Deprecated:", or else all of it.
func advice(schema jsonschema.View) string {
	for _, part := range schema {
		if part.Description != "" {
			start := max(0, strings.Index(part.Description, "Deprecated:"))
			return strings.Join(strings.Fields(part.Description[start:]), " ")
		}
	}
	return ""
}
