package importer

import (
	"cmp"
	"fmt"
	"math/bits"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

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
	doubtCustom   = "part of a custom resource, whose keys depend on the version of its CRD"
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
	e := gather(p)
	t := im.infer(p, e)
	if p.isMember() {
		t = asMember(p, t)
	}
	t.path = p.path
	im.limitToChoices(p, e, t)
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
	if landsElsewhere(aimed, e.given) {
		e.targets, e.landings, e.demanded, aimed = nil, nil, e.demanded|aimed, 0
	}
	if aimed.Has(data.Integer) {
		// Schemas that were guessed from values.yaml call every integer a number.
		e.stated &^= data.Number
	}
	all := e.known()
	if aimed == 0 {
		all |= guess(p, e)
	} else if aimed.Has(data.Collections) && hasScalarBranch(p) {
		all |= data.Scalars
	}

	var t *goType
	switch collections := all & (data.Collections); {
	case aimed == 0 && e.tested != 0 && all == e.tested && bits.OnesCount8(uint8(all)) == 1:
		t = anything(doubtShapes)
	case aimed.Has(data.Scalars) && !e.demanded.Has(data.Object), aimed|collections == 0:
		t = scalar(p, e, all)
	case aimed == data.Array, aimed != data.Object && collections == data.Array:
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

// hasScalarBranch reports whether a template writes the value as one scalar, once it has seen that it is no collection.
func hasScalarBranch(p *place) bool {
	return slices.ContainsFunc(p.uses, func(v *usage.Value) bool {
		return slices.ContainsFunc(v.Uses, func(u usage.Use) bool {
			if u.How != usage.Printed || u.Landing == nil {
				return false
			}
			isScalar := u.Landing.Form == usage.Scalar || u.Landing.Form == usage.Fragment
			isNoCollection := rulesOut(u.Guard, v, "map") || rulesOut(u.Guard, v, "slice")
			return isScalar && isNoCollection
		})
	})
}

// landsElsewhere reports whether a value cannot be what its fields take, which is proof that they were misread.
func landsElsewhere(aimed, given data.Shape) bool {
	if aimed.Has(data.Scalars) {
		return (aimed | given).Has(data.Collections)
	}
	return aimed != 0 && given.Has(data.Collections) && !given.Has(aimed)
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
