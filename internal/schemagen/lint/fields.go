package lint

import (
	"cmp"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/data/jsonfield"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/schemagen/gotype"
)

// A goField is a field of a struct, or of one that it embeds, with its key.
type goField struct {
	gotype.Field
	key   string
	owner *gotype.Type
}

// fieldsOf lists a struct's fields, those that it embeds last.
func fieldsOf(t *gotype.Type, seen ...*gotype.Type) []goField {
	var own, embedded []goField
	for _, f := range t.Fields {
		switch tag := jsonfield.ReadTag(f.Tag); {
		case f.Type == nil || tag.Skipped || f.Name == "_" || f.Tag.Get("jsonschema") == "-":
		case tag.Inlines(f.Embedded && f.Type.Target().Kind == reflect.Struct):
			if target := f.Type.Target(); !slices.Contains(seen, target) {
				embedded = append(embedded, fieldsOf(target, append(seen, t)...)...)
			}
		default:
			own = append(own, goField{f, cmp.Or(tag.Name, f.Name), t})
		}
	}
	return append(own, embedded...)
}

// locateField puts a finding at the last field with a position on the way down a path. It reports whether there is one.
func (l *linter) locateField(f *finding.Finding, path data.Path) bool {
	t, position := l.types, ""
	for _, step := range path {
		if t.Elem != nil {
			t = t.Elem.Target()
			continue
		}
		fields := fieldsOf(t)
		i := slices.IndexFunc(fields, func(field goField) bool { return field.key == step.Name })
		if i < 0 {
			break
		}
		if t = fields[i].Type.Target(); fields[i].owner.Compiled == nil {
			position = fields[i].Pos
		}
	}
	colon := strings.LastIndexByte(position, ':')
	if colon < 0 {
		return false
	}
	f.File, f.Outside = position[:colon], true
	f.Line, _ = strconv.Atoi(position[colon+1:])
	if inside, err := filepath.Rel(l.chart.Dir, f.File); err == nil && l.chart.Dir != "" && filepath.IsLocal(inside) {
		f.File, f.Outside = filepath.ToSlash(inside), false
	}
	return true
}

// isOwn reports whether the user can change a struct: it lies in the chart's package, or in another of their own.
func (l *linter) isOwn(t *gotype.Type) bool {
	if t.Compiled != nil {
		return false
	}
	return t.Local || t.Name == "" || t.PkgPath == l.types.PkgPath
}
