package change

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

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
	findings, _ := OldOf(before).Findings(after) // Its ChangesTo never fails.
	return findings
}

// OldOf returns a render as the earlier side of a comparison.
func OldOf(before []manifest.Manifest) Old {
	was, templates := manifest.Objects(before), templatesOf(before)
	changes := func(from int, o *manifest.Object) ([]Field, error) {
		// Most cases of a chart share most objects.
		if was[from] == o {
			return nil, nil
		}
		type comparedWith struct{ before *manifest.Object }
		return manifest.Memo(o, comparedWith{was[from]}, func() []Field { return Fields(was[from].Fields, o.Fields) }), nil
	}
	place := func(from int) finding.Finding { return finding.Finding{File: templates[from]} }
	return Old{was, changes, place}
}

// Old is the earlier side of a comparison. Its functions take a position in Objects.
type Old struct {
	// Objects need hold no more than Pair reads.
	Objects []*manifest.Object
	// ChangesTo returns how a new object differs from an old one.
	ChangesTo func(from int, o *manifest.Object) ([]Field, error)
	// Place starts the finding for an object that has gone, with the file that held it.
	Place func(from int) finding.Finding
}

// Findings is the function of that name for any earlier side. Its errors are those of ChangesTo.
func (old Old) Findings(after []manifest.Manifest) ([]finding.Finding, error) {
	is, templates := manifest.Objects(after), templatesOf(after)
	sources, removed := Pair(old.Objects, is)
	names := sync.OnceValue(func() []finding.Object { return Names(is) })
	var findings []finding.Finding
	for i, from := range sources {
		if from < 0 {
			type diffKey struct{}
			diff := manifest.Memo(is[i], diffKey{}, func() string { return marked("+", is[i].Fields) })
			added := finding.Finding{File: templates[i], Object: names()[i], Message: "the object is new", Diff: diff}
			findings = append(findings, added)
			continue
		}
		fields, err := old.ChangesTo(from, is[i])
		if err != nil {
			return nil, err
		}
		if fields != nil {
			findings = append(findings, changed(fields, names()[i], templates[i])...)
		}
	}
	oldNames := sync.OnceValue(func() []finding.Object { return Names(old.Objects) })
	for _, from := range removed {
		gone := old.Place(from)
		gone.Object, gone.Message = oldNames()[from], "the object is no longer rendered"
		findings = append(findings, gone)
	}
	return findings, nil
}

// templatesOf returns the template of each of manifest.Objects.
func templatesOf(manifests []manifest.Manifest) []string {
	templates := make([]string, 0, len(manifests))
	for _, m := range manifests {
		for range m.Objects {
			templates = append(templates, m.Template)
		}
	}
	return templates
}

// changed returns the findings for changes to the fields of one object.
func changed(fields []Field, name finding.Object, file string) []finding.Finding {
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
		message = "lines changed"
		if slices.Equal(strings.Fields(before), strings.Fields(after)) {
			message += ", only in white space"
		}
		return message, strings.ReplaceAll(patch, "\n"+hunkStart+"\n", "\n ...\n")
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
