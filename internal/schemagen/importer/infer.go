package importer

import (
	"cmp"
	"fmt"
	"maps"
	"math/bits"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
)

// The reasons why a type is left open, as the author reads them.
const (
	doubtPassedOn = "passed on whole, to a place whose type is not known"
	doubtComputed = "templates reach its keys without naming them"
	doubtUnread   = "no template reads it"
	doubtShapes   = "the chart takes it in several shapes"
	doubtText     = "printed as text, so a number or a boolean may do as well"
	doubtUnknown  = "neither the templates nor the defaults tell its type"
	doubtDefault  = "its empty default has another shape than the field that it lands in"
	doubtUsers    = "templates in the values read its keys, and a user's own may read others"
	doubtKeys     = "it has keys that a Go tag cannot name"
)

// root returns the type Values.
func (im *importer) root(p *place) *goType {
	t := im.structOf(p, p.keys())
	// A computed key at the top picks among the keys that are there.
	if p.isPassedOn() {
		t.leaveOpen(doubtPassedOn)
	} else if p.has(usage.Ranged) {
		t.leaveOpen(doubtComputed)
	}
	im.carry(p, t)
	return t
}

// typeOf returns the type of a place, within the limits of the existing schema.
func (im *importer) typeOf(p *place) *goType {
	t := im.infer(p, gather(p))
	if p.isMember() {
		t = asMember(p, t)
	}
	t.path = p.path
	im.limitToChoices(p, t)
	im.carry(p, t)
	return t
}

// asMember returns a type as a list or map can hold it. What a tag adds to a field would go to the collection.
func asMember(p *place, t *goType) *goType {
	if slices.Contains(t.flags, flagEmpty) {
		t.unflag(flagEmpty)
		t.also |= data.String.Beyond(t.shapes())
	}
	if t.shapes().Has(data.Collections) && data.Scalars.Beyond(t.shapes()) == 0 {
		return anything(doubtShapes)
	}
	// The tag of a list of anything names the types of its items, if the list is the field itself.
	isFieldsItem := !p.isEntry && p.path[len(p.path)-2].Kind == data.Field
	if isFieldsItem && t.kind == 0 && t.also != 0 && t.base.PkgPath() == "" && len(t.limits) == 0 {
		return &goType{kind: reflect.Interface, also: t.shapes(), doubt: t.doubt}
	}
	return t
}

func (im *importer) infer(p *place, e *evidence) *goType {
	aimed := e.targetShapes()
	// A value that cannot be what the field takes is proof that it lands elsewhere.
	if given := e.given &^ data.String; aimed.Has(data.Collections) && given.Has(data.Collections) && !given.Has(aimed) ||
		aimed.Has(data.Scalars) && aimed.Has(data.Collections) || aimed.Has(data.Scalars) && given.Has(data.Collections) {
		e.targets, e.landings, e.demanded, aimed = nil, nil, e.demanded|aimed, 0
	}
	if aimed.Has(data.Integer) {
		// Schemas that were guessed from values.yaml call every integer a number.
		e.stated &^= data.Number
	}
	all := e.known()
	if aimed == 0 {
		all |= guess(p, e)
	}

	var t *goType
	switch collections := all & (data.Collections); {
	case aimed == 0 && e.tested != 0 && all == e.tested && bits.OnesCount8(uint8(all)) == 1:
		t = anything(doubtShapes)
	case aimed.Has(data.Scalars) && !e.demanded.Has(data.Object) || aimed|collections == 0:
		t = scalar(p, e, all)
	case aimed == data.Array || aimed != data.Object && collections == data.Array:
		t = im.list(p, e)
	case aimed == data.Object || collections == data.Object:
		t = im.object(p, e)
		// A value whose keys are read in one branch may land as a scalar in another.
		all |= aimed & data.Scalars
	case p.isPassedOn() && !p.isIndexed() && e.known() == 0 && e.blank.Has(data.Collections):
		t = loosest(e.blank&^data.String, doubtPassedOn)
	default:
		t = anything(doubtShapes)
	}
	if t.kind == reflect.Interface && t.also == 0 {
		return t
	}
	if isSwitchedOffByFalse(p, t) {
		all |= data.Boolean
	}
	t.also |= (all | e.blank&^data.String).Beyond(t.shapes())
	if e.stated != 0 && t.kind != reflect.Interface {
		t.also &= e.stated | e.given | e.blank&^data.String
	}
	if misshapen := t.also & e.blank &^ all & (data.Collections); aimed != 0 && misshapen != 0 {
		t.allowOnlyEmpty(misshapen, p, e)
	}
	t.flag(flagQuoted, takesQuotes(p, e, t))
	t.flag(flagTpl, p.has(usage.Templated) && t.refusesTemplates())
	return t.flag(flagEmpty, e.blank.Has(data.String) && !t.shapes().Has(data.String))
}

// isSwitchedOffByFalse reports whether false stands for "none" of a value that templates test. It does for the entries
// of a map, since Helm cannot always remove a default entry, and wherever the comment says so.
func isSwitchedOffByFalse(p *place, t *goType) bool {
	isTestedEntry := slices.ContainsFunc(p.uses, func(v *usage.Value) bool {
		return v.Step.Kind == data.Each && v.Has(usage.Tested)
	})
	isItem := p.isMember() && !p.isEntry
	if isTestedEntry && !isItem && t.shapes().Has(data.Collections) {
		return true
	}
	return p.has(usage.Tested) && offersFalse().MatchString(strings.Join(p.comment(), " "))
}

var offersFalse = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?i)\\b(set\\w*( it| this)? to|or) [`*]*false\\b")
})

// allowOnlyEmpty keeps a default such as "tolerations: {}" from letting in any map where Kubernetes takes a list.
func (t *goType) allowOnlyEmpty(misshapen data.Shape, p *place, e *evidence) {
	// The landing is not believed against both the default and an example, since a wrong indent moves it.
	if p.isMember() || e.hinted.Has(misshapen) {
		t.doubt = cmp.Or(t.reason(), doubtDefault)
		return
	}
	if misshapen.Has(data.Object) {
		t.limit("maxProperties", "0")
	}
	if misshapen.Has(data.Array) {
		t.limit("maxItems", "0")
	}
}

// refusesTemplates reports whether t limits the strings within it, or is a scalar that takes no string.
func (t *goType) refusesTemplates() bool {
	switch inner := t.innermost(); {
	case inner.base == nil:
		return false
	case inner.base == reflect.TypeFor[string]() || inner.base == reflect.TypeFor[intstr.IntOrString]():
		return len(inner.limits) > 0
	case t.shapes().Has(data.Collections):
		return true
	}
	return !t.also.Has(data.String)
}

// guess returns the shapes that weaker evidence adds where the value lands in no known field.
func guess(p *place, e *evidence) data.Shape {
	firm := e.known()
	if e.stated != 0 {
		return 0
	}
	s := e.hinted
	if firm == data.Boolean && !p.has(usage.Printed) {
		// Whatever a comment shows, a template that only asks "if" takes "false" for true.
		return 0
	}
	// No map is meant to be printed as Go does it. Such an example is a neighbour's that stands under an empty key.
	if p.anyUse(printsScalar) && !p.has(usage.Encoded, usage.Ranged, usage.Lost) {
		s &^= data.Object
	}
	// What is not of the kind that a template asks for takes the other branch.
	if e.tested.Has(data.Collections) && p.anyUse(printsScalar) {
		s |= data.Scalars
	}
	if firm|s == 0 || (firm | s).Has(data.String) {
		s |= e.blank &^ data.String
	}
	if p.has(usage.Ranged) && !e.given.Has(data.Collections) {
		switch {
		case slices.ContainsFunc(p.uses, func(v *usage.Value) bool {
			return v.Implied() == data.Object || e.blank == data.Object && v.Key != nil && len(v.Key.Uses) > 0
		}):
			s |= data.Object
		case firm|s|e.blank == 0 && printsKeys(p):
			// "--label.{{ $key }}" names an entry, and "shard-{{ $key }}" numbers an item.
			s |= data.Collections
		case !(firm | s).Has(data.Collections) || !e.hinted.Has(data.Object) && (firm|s).Has(data.Object):
			// A loop that ignores the keys is written for a list, though the default be {}.
			s |= data.Array
		}
	}
	if firm == 0 && p.isPassedOn() && !p.has(usage.Ranged) && doubtsEmptyDefault(e) {
		s |= data.Collections
	}
	return s
}

// doubtsEmptyDefault reports whether the place that a value goes to speaks against its default of {} or [].
func doubtsEmptyDefault(e *evidence) bool {
	// In the text of a file, nothing but the program that reads it cares.
	if e.blank == data.Array && e.lands(func(l *usage.Landing) bool { return l.Form == usage.Fragment && l.Quoted }) {
		return true
	}
	if e.hinted != 0 || !e.blank.Has(data.Collections) {
		return false
	}
	if like := e.likeShapes() & data.Collections; like != 0 {
		return !like.Has(e.blank)
	}
	// Kubernetes' conventions name a list's field in the plural, and custom resources follow them.
	return e.lands(func(l *usage.Landing) bool {
		return l.Form == usage.Structure && strings.HasSuffix(fieldOf(l), "s") != e.blank.Has(data.Array)
	})
}

func printsKeys(p *place) bool {
	return slices.ContainsFunc(p.uses, func(v *usage.Value) bool { return v.Key != nil && v.Key.Has(usage.Printed, usage.Lost) })
}

func printsScalar(u usage.Use) bool {
	return u.How == usage.Printed && (u.Landing == nil || u.Landing.Form != usage.Structure)
}

func (im *importer) list(p *place, e *evidence) *goType {
	items := p.members(data.Array)
	targets := e.targetsOf(data.Array)
	if len(targets) > 1 {
		return loosest(data.Array, landsInSeveral(targets))
	}
	if len(targets) == 1 {
		items.within, items.passedOn = targets[0].Elem(), false
	}
	return collectionOf(reflect.Slice, im.typeOf(items))
}

func (e *evidence) targetsOf(s data.Shape) []reflect.Type {
	return slices.DeleteFunc(slices.Clone(e.targets), func(t reflect.Type) bool { return shapesOfType(t) != s })
}

func landsInSeveral(targets []reflect.Type) string {
	return fmt.Sprintf("lands in both %s and %s", spell(targets[0]), spell(targets[1]))
}

func (im *importer) object(p *place, e *evidence) *goType {
	targets := e.targetsOf(data.Object)
	if len(targets) == 1 && !examplesDisagree(p, e, targets[0]) {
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
