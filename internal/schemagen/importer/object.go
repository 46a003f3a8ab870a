package importer

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/kubetypes"
)

func (im *importer) object(p *place, e *evidence) *goType {
	targets := e.targetsOf(data.Object)
	if len(targets) == 1 && !examplesDisagree(p, e, targets[0]) {
		if kubetypes.IsCustom(targets[0]) {
			return im.customObject(p, targets[0])
		}
		return im.kubernetesObject(p, e, targets[0])
	}
	keys := p.keys()
	passedOn, indexed := p.isPassedOn(), p.isIndexed()
	if !passedOn && !indexed && slices.ContainsFunc(keys, p.names) {
		t := im.structOf(p, keys)
		if isForUsersTemplates(p) {
			t.leaveOpen(doubtUsers)
		}
		return im.withOtherKeys(p, t)
	}

	// The map takes any key, so a field is only worth having for one that somebody cares about.
	keys = slices.DeleteFunc(keys, func(key string) bool {
		return !p.names(key) && (indexed || len(targets) > 0 || !isDocumented(p, key))
	})
	doubt := doubtUnread
	switch {
	case len(targets) > 1:
		doubt = landsInSeveral(targets)
	case passedOn:
		doubt = doubtPassedOn
	case indexed:
		doubt = doubtComputed
	case len(p.uses) > 0:
		doubt = doubtUnknown
	}
	switch entries := p.members(data.Object); {
	case slices.ContainsFunc(keys, isSpellable):
		return im.withOtherKeys(p, im.structOf(p, keys).leaveOpen(doubt))
	case indexed && !passedOn || len(entries.old) > 0:
		return collectionOf(reflect.Map, im.typeOf(entries))
	}
	return loosest(data.Object, doubt)
}

// withOtherKeys gives a struct an inline map, if templates or the existing schema tell the type of its other keys.
func (im *importer) withOtherKeys(p *place, t *goType) *goType {
	var named []string
	for _, f := range t.fields {
		named = append(named, f.key)
	}
	entries := p.without(named).members(data.Object)
	isLooped := len(entries.uses) > 0 && !p.isPassedOn()
	if len(entries.old) == 0 && !isLooped {
		return t
	}
	entry := im.typeOf(entries)
	// The tag of an inline map cannot loosen what it holds.
	if entry.kind == reflect.Interface || entry.hasFlag(flagPartial) || entry.hasFlag(flagTpl) {
		return t.leaveOpen(cmp.Or(t.doubt, entry.doubt, doubtComputed))
	}
	t.close()
	t.fields = append(t.fields, &field{key: otherKeys, typ: collectionOf(reflect.Map, entry)})
	return t
}

// isForUsersTemplates reports whether at least half of a map's keys are read only by templates that are values
// themselves. Users rewrite those, and add keys for them to read.
func isForUsersTemplates(p *place) bool {
	inValues, inTemplates := map[string]bool{}, map[string]bool{}
	for _, v := range p.uses {
		for key, field := range v.Fields {
			for inner := range field.All() {
				for _, use := range inner.Uses {
					if use.How == usage.Read && use.InValue {
						inValues[key] = true
					} else if use.How == usage.Read {
						inTemplates[key] = true
					}
				}
			}
		}
	}
	maps.DeleteFunc(inValues, func(key string, _ bool) bool { return inTemplates[key] })
	return len(inValues) > 0 && len(inValues) >= len(inTemplates)
}

func isDocumented(p *place, key string) bool {
	doc := p.doc.Key(key)
	return doc != nil && !doc.Commented && len(doc.Doc) > 0 && !p.isMember()
}

func (t *goType) leaveOpen(doubt string) *goType {
	t.doubt = doubt
	return t.flag(flagOpen, true)
}

func (t *goType) close() {
	t.doubt = ""
	t.unflag(flagOpen)
}

func (im *importer) structOf(p *place, keys []string) *goType {
	t := &goType{kind: reflect.Struct, path: p.path}
	for _, key := range keys {
		if !isSpellable(key) {
			t.leaveOpen(doubtKeys)
			continue
		}
		child := p.key(key)
		f := &field{key: key, doc: child.comment()}
		switch top := len(p.path) == 0; {
		case top && slices.ContainsFunc(child.uses, func(v *usage.Value) bool { return v.Subchart }):
			if f.typ = im.subchart(child); child.doc == nil && f.typ.fields == nil {
				continue
			}
			f.doc = append(slices.Clip(f.doc), "These are the values of a subchart, which keeps its own schema.")
		case top && isHelmsOwn(child):
			continue
		default:
			f.typ = im.typeOf(child)
		}
		if f.typ.kind == 0 && !shapesOfType(f.typ.base).Has(data.String|data.Object) {
			f.pointer = child.fallback != false && child.fallback != 0.0 && !slices.ContainsFunc(f.typ.limits, isPort)
		}
		t.fields = append(t.fields, f)
	}
	excludeRivals(p, t)
	return t
}

// isHelmsOwn reports whether a top-level key is one that every generated schema
// has, and that the chart neither sets nor reads in its own way.
func isHelmsOwn(p *place) bool {
	return (p.name() == "tags" || p.name() == "enabled") && p.doc == nil && !p.isSetOrRead()
}

// isSetOrRead reports whether the chart's own values have a key, or a template names it or something within it.
func (p *place) isSetOrRead() bool {
	for _, v := range p.uses {
		for inner := range v.All() {
			if v.Step.Kind == data.Field && inner != v && inner.Has(usage.Read) {
				return true
			}
		}
	}
	return len(p.own) > 0 || p.anyUse(func(u usage.Use) bool { return u.How == usage.Read && !u.Maybe })
}

// subchart returns the type of a subchart's values, which holds only the switches that the parent reads.
func (im *importer) subchart(p *place) *goType {
	t := &goType{kind: reflect.Struct, path: p.path}
	for _, key := range p.keys() {
		child := p.key(key)
		byParent := child.anyUse(func(u usage.Use) bool { return !strings.HasPrefix(u.At.File, "charts/") })
		isCondition := child.anyUse(func(u usage.Use) bool { return u.At.File == "Chart.yaml" && u.Wants == data.Boolean })
		if e := gather(child); byParent && isSpellable(key) && (e.given == data.Boolean || isCondition) && (e.known()|e.blank)&^data.Boolean == 0 {
			t.fields = append(t.fields, &field{key: key, doc: child.comment(), typ: basic[bool](), pointer: true})
		}
	}
	im.loseBelow(p, "a subchart keeps its own schema")
	if len(t.fields) == 0 {
		return loosest(data.Object, "")
	}
	return t.flag(flagOpen, true)
}

// isSpellable reports whether encoding/json takes key as a name in a tag.
func isSpellable(key string) bool {
	return key != "" && key != "-" && !strings.ContainsFunc(key, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	})
}
