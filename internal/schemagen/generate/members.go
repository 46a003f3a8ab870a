package generate

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data/jsonfield"
	"github.com/chartest/chartest/internal/schemagen/gotype"
)

// A member is a field as encoding/json sees it, wherever it was embedded.
type member struct {
	gotype.Field
	// key is "" for an inline map, for a blank field that carries its struct's tag, and for a struct's markers.
	key   string
	where string
	tag   *tag
	depth int
	named bool
	// mode comes from the tags of the fields that embed this one.
	mode mode
}

// members flattens a struct. Of several fields with one key the least deeply
// embedded wins, and then the one whose tag names it.
func (g *generator) members(t *gotype.Type) []member {
	all := g.flatten(t, 0, []*gotype.Type{t})
	precedence := func(m member) int {
		if m.named {
			return 2 * m.depth
		}
		return 2*m.depth + 1
	}
	// best holds, for each key, the fields that no other one hides.
	best := map[string][]int{}
	for i, m := range all {
		switch rivals := best[m.key]; {
		case rivals == nil || precedence(m) < precedence(all[rivals[0]]):
			best[m.key] = []int{i}
		case precedence(m) == precedence(all[rivals[0]]):
			best[m.key] = append(rivals, i)
		}
	}
	var winners []member
	for i, m := range all {
		switch rivals := best[m.key]; {
		case m.key == "" || slices.Equal(rivals, []int{i}):
			winners = append(winners, m)
		case slices.Contains(rivals[1:], i):
			g.at(m.where, func() { g.failf("the key %q is taken by %s", m.key, all[rivals[0]].where) })
		}
	}
	return winners
}

// flatten lists the fields of t and of what it embeds. The path holds the structs that led to t.
func (g *generator) flatten(t *gotype.Type, inherited mode, path []*gotype.Type) []member {
	var all []member
	if declaresLiteral(t) {
		inherited |= literal
	}
	if markers := g.typeMarkers(t); len(markers) > 0 {
		all = append(all, member{where: place(t.Pos, t.Name), tag: &tag{markers}, mode: inherited})
	}
	for _, field := range t.Fields {
		where := place(field.Pos, strings.TrimPrefix(t.Name+"."+field.Name, "."))
		g.at(where, func() {
			m, inline, ok := g.member(t, field)
			if !ok {
				return
			}
			m.where, m.depth, m.mode = where, len(path), inherited
			if m.tag.takeFlag("literal") {
				if m.mode |= literal; m.tag.has("tpl") {
					g.failf("literal and tpl cannot be combined")
				}
			}
			if !inline {
				all = append(all, m)
				return
			}
			if m.tag.takeFlag("partial") {
				m.mode |= partial
			}
			if m.tag.takeFlag("tpl") {
				m.mode |= templated
			}
			// An embedded struct has no key to be required.
			m.tag.takeIf(func(k keyword) bool { return k.loan != nil && k.name == "required" })
			all = append(all, member{where: where, tag: &tag{m.tag.takeLimits()}, mode: m.mode})
			g.refuseRest(m.tag, "an embedded struct, which has no key of its own")
			if target := field.Type.Target(); !slices.Contains(path, target) {
				all = append(all, g.flatten(target, m.mode, append(slices.Clip(path), target))...)
			}
		})
	}
	return all
}

// member reads a field's tags. It reports whether the field is a struct to flatten, and whether it counts at all.
func (g *generator) member(owner *gotype.Type, field gotype.Field) (m member, inline, ok bool) {
	if err := checkStructTag(field.Tag); err != nil {
		g.failf("%v", err)
		return m, false, false
	}
	naming := jsonfield.ReadTag(field.Tag)
	text := tagText(owner, field)
	if naming.Skipped || text == "-" {
		return m, false, false
	}
	parsed, errs := parseTag(text)
	for _, err := range errs {
		g.failf("%v", err)
	}
	m = member{Field: field, key: cmp.Or(naming.Name, field.Name), named: naming.Name != "", tag: parsed}
	if field.Type != nil {
		m.Type = cmp.Or(owner.Hooks.TypeOf(field), field.Type)
		m.Doc = owner.Hooks.DocOf(field)
		g.borrow(parsed, text, owner, m.Field)
		if slices.Contains(naming.Options, "string") && isQuotable(m.Type) {
			parsed.keywords = append(parsed.keywords, keyword{name: inString, value: "true"})
		}
	}

	var kind reflect.Kind
	if field.Type != nil {
		kind = field.Type.Target().Kind
	}
	inlined := naming.Inlines(field.Embedded && kind == reflect.Struct)
	switch {
	case field.Name == "_":
		m.key = ""
		return m, false, true
	case kind == reflect.Struct && inlined:
		return m, true, true
	case !field.Exported && kind != reflect.Struct:
		if text != "" || m.named || len(naming.Options) > 0 {
			g.failf("the field is not exported, so its tags have no effect; start its name with a capital")
		}
		return m, false, false
	case inlined && kind == reflect.Map:
		m.key = ""
	case inlined && kind != reflect.Invalid:
		g.failf("only a struct or a map can be inline")
	}
	return m, false, true
}
