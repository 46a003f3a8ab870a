package change

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/data/yamltext"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
)

const (
	// maxInline is the longest value that goes into a message rather than a diff.
	maxInline = 100
	// contextLines come before each changed line of a string.
	contextLines = 2
)

// Findings says how one render differs from another. Each finding has its Object, Path, Message and Diff, and
// as File the template of the object; check and severity are the caller's to give. The data of a Secret is only
// ever in Diff, where a report can hide it.
func Findings(before, after []manifest.Manifest) []finding.Finding {
	was, is := manifest.Objects(before), manifest.Objects(after)
	sources, removed := Pair(was, is)
	var findings []finding.Finding
	names, templates := Names(is), Templates(after)
	for i, from := range sources {
		switch {
		case from < 0:
			findings = append(findings, Added(is[i], names[i], templates[i]))
		case was[from] != is[i]:
			// Most cases of a chart share most objects.
			type comparedWith struct{ before *manifest.Object }
			fields := manifest.Memo(is[i], comparedWith{was[from]}, func() []Field { return Fields(was[from].Fields, is[i].Fields) })
			findings = append(findings, Changed(fields, names[i], templates[i])...)
		}
	}
	names, templates = Names(was), Templates(before)
	for _, from := range removed {
		findings = append(findings, Removed(names[from], templates[from]))
	}
	return findings
}

// Templates returns the template of each of manifest.Objects.
func Templates(manifests []manifest.Manifest) []string {
	templates := make([]string, 0, len(manifests))
	for _, m := range manifests {
		for range m.Objects {
			templates = append(templates, m.Template)
		}
	}
	return templates
}

// Added is the finding for a new object.
func Added(o *manifest.Object, name finding.Object, file string) finding.Finding {
	type diffKey struct{}
	diff := manifest.Memo(o, diffKey{}, func() string { return marked("+", o.Fields) })
	return finding.Finding{File: file, Object: name, Message: "the object is new", Diff: diff}
}

// Removed is the finding for an object that has gone.
func Removed(name finding.Object, file string) finding.Finding {
	return finding.Finding{File: file, Object: name, Message: "the object is no longer rendered"}
}

// Changed returns the findings for changes to the fields of one object.
func Changed(fields []Field, name finding.Object, file string) []finding.Finding {
	var findings []finding.Finding
	for _, whole := range fields {
		parts := []Field{whole}
		// A new label then reads the same whether or not there were labels before, and is reported once.
		if isFlatMap(whole.New) {
			parts = whole.Leaves()
		}
		for _, f := range parts {
			found := finding.Finding{File: file, Object: name, Path: f.Path}
			found.Message, found.Diff = f.describe(found.InSecretData())
			findings = append(findings, found)
		}
	}
	return findings
}

func isFlatMap(value any) bool {
	entries, isMap := value.(map[string]any)
	for _, entry := range entries {
		switch entry.(type) {
		case map[string]any, []any:
			return false
		}
	}
	return isMap
}

func (f Field) describe(secret bool) (message, diff string) {
	was, wasShort := short(f.Old)
	is, isShort := short(f.New)
	fits := wasShort && isShort && !secret
	switch {
	case f.Op == Add && fits:
		return "added: " + is, ""
	case f.Op == Add:
		return "added", marked("+", f.New)
	case f.Op == Remove && fits:
		return "removed: " + was, ""
	case f.Op == Remove:
		return "removed", marked("-", f.Old)
	case f.Op == Replace && fits:
		return fmt.Sprintf("changed: old %s, new %s", was, is), ""
	case f.Op == Append:
		return "added at the end", marked("+", f.New)
	case f.Op == InsertBefore:
		return "added before this item", marked("+", f.New)
	case f.Op == Reorder:
		return "the items are in another order", marked("-", f.Old) + marked("+", f.New)
	case f.Op == EditLines:
		before, _ := f.Old.(string)
		after, _ := f.New.(string)
		patch := strings.TrimPrefix(Patch(before, after, contextLines), hunkStart+"\n")
		return "lines changed", strings.ReplaceAll(patch, "\n"+hunkStart+"\n", "\n ...\n")
	}
	return "changed", marked("-", f.Old) + marked("+", f.New)
}

// short spells a value for a message, if it fits there. Strings are always quoted, so that 1 and "1" differ.
func short(value any) (text string, fits bool) {
	switch value := value.(type) {
	case string:
		text = strconv.Quote(value)
		return text, len(text) <= maxInline && !strings.Contains(value, "\n")
	case map[string]any:
		return "{}", len(value) == 0
	case []any:
		return "[]", len(value) == 0
	}
	return strings.TrimSuffix(yamltext.Encode(value), "\n"), true
}

func marked(mark string, value any) string {
	var b strings.Builder
	for line := range strings.Lines(yamltext.Encode(value)) {
		b.WriteString(mark + line)
	}
	return b.String()
}
