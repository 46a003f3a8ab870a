package importer

import (
	"slices"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
)

// scalar returns the type of a value that is no list or map. all is the shapes that it is known to have.
func scalar(p *place, e *evidence, all data.Shape) *goType {
	switch {
	case e.targetShapes().Has(data.Scalars):
		return landedScalar(p, e)
	case e.stated != 0:
		return typeFor(p, all)
	case takesStructure(p, e):
		return anything(doubtPassedOn)
	case all == 0:
		return untold(p, e)
	case isMixedMember(p, e):
		return anything(doubtFor(p))
	}
	// A template compares a switch as text to give it a third setting, such as "-" or null for "inherit".
	comparedAsText := slices.Contains(e.constants, "true") || slices.Contains(e.constants, "false")
	if comparedAsText && (isStringified(p) || len(p.own) == 0) {
		all |= data.Boolean
	}
	// A chart calls toString to take either spelling, unless an "if" would read "false" as true.
	if isStringified(p) && all == data.Boolean && !p.has(usage.Tested) {
		all |= data.String
	}
	if e.demanded == 0 {
		all |= family(p, e, all)
	}
	t := typeFor(p, all)
	limitText(p, e, t)
	return t
}

// takesStructure reports whether a template asks for the value's kind, or writes it as YAML, and so has a use for
// more than the default shows.
func takesStructure(p *place, e *evidence) bool {
	if p.has(usage.KindTested) && p.has(usage.Encoded, usage.Ranged) {
		return true
	}
	if e.given == 0 && e.lands(func(l *usage.Landing) bool { return l.Form == usage.Structure }) {
		return true
	}
	return e.given|e.hinted|e.demanded == 0 && p.has(usage.Encoded)
}

// isMixedMember reports whether the members that the chart shows say nothing of others, which may be collections.
func isMixedMember(p *place, e *evidence) bool {
	switch {
	case !p.isMember() || e.demanded != 0:
		return false
	case p.isEntry:
		return !isOnlyPrinted(p, e)
	}
	return p.passedOn && e.given != data.String
}

// isOnlyPrinted reports whether templates write the value as Go prints it, which suits no list or map.
func isOnlyPrinted(p *place, e *evidence) bool {
	return len(e.prints) > 0 && !p.passedOn && !p.has(usage.Lost, usage.Encoded, usage.KindTested)
}

func isStringified(p *place) bool { return p.passesThrough("toString") }

// untold returns the type of a value of which the chart shows nothing, or only "".
func untold(p *place, e *evidence) *goType {
	into := mediumOf(p, e)
	var shapes data.Shape
	switch {
	case isSwitch(p, e):
		return basic[bool]()
	case isOnlyPrinted(p, e):
		shapes = anyScalar(p, e, into)
	case p.passesThrough("int", "int64", "float64"):
		shapes = data.String | data.Number
	case e.blank == data.String && !p.isMember() && !p.has(usage.Encoded, usage.KindTested):
		shapes = anyScalar(p, e, into)
	case p.has(usage.Printed, usage.Converted) && !p.has(usage.Lost) && !p.passedOn:
		shapes = data.Scalars
	default:
		return anything(doubtFor(p))
	}
	t := typeFor(p, shapes)
	if shapes == data.Scalars {
		t.doubt = doubtFor(p)
	}
	limitText(p, e, t)
	return t
}

// isSwitch reports whether manifests only ask "if" of the value, and so would take "false" for true.
func isSwitch(p *place, e *evidence) bool {
	if e.blank != 0 || p.isMember() || p.passedOn {
		return false
	}
	// A test for the key alone, or one in the notes, is often for a key that was removed, whatever it held.
	decides := func(u usage.Use) bool {
		asksForKey := slices.Contains([]string{"hasKey", "kindIs", "eq", "pick"}, u.Func)
		return u.How == usage.Tested && !isNote(u) && !asksForKey
	}
	return p.anyUse(decides) && !p.anyUse(func(u usage.Use) bool {
		return u.How != usage.Read && u.How != usage.Tested && u.How != usage.Defaulted
	})
}

// takesQuotes reports whether a number or a boolean does as well in quotes.
func takesQuotes(p *place, e *evidence, t *goType) bool {
	if e.stated != 0 || p.isMember() || p.has(usage.Encoded) {
		return false
	}
	switch {
	case t.shapes() == data.Boolean:
		// An "if" takes "false" for true.
		isBare := func(u usage.Use) bool { return u.Landing == nil || !arrivesAsText(u.Landing) }
		return len(e.prints) > 0 && e.demanded == 0 && !p.passedOn && !p.has(usage.Tested, usage.Defaulted) &&
			!slices.ContainsFunc(e.prints, isBare)
	case t.shapes()&^(data.Integer|data.Number) != 0:
		return false
	case p.passesThrough("int", "int64", "float64") || e.lands(func(l *usage.Landing) bool { return l.Quoted }):
		return true
	case len(e.prints) == 0:
		return false
	}
	// Printed bare, "80" reaches a field as a number. A chart invites that by showing a string.
	isText := mediumOf(p, e) == inText && len(e.targets) == 0
	return isText || e.blank.Has(data.String) || e.showsQuotes
}

// arrivesAsText reports whether a value reaches free text as it is spelt: in quotes, or as a part, as in --debug=true.
func arrivesAsText(l *usage.Landing) bool {
	if l.Form == usage.Fragment {
		return holdsFreeText(l)
	}
	return isQuotedFreeText(l)
}

func doubtFor(p *place) string {
	switch {
	case p.passedOn:
		return doubtPassedOn
	case len(p.uses) == 0 && !p.isMember():
		return doubtUnread
	case p.has(usage.Printed):
		return doubtText
	}
	return doubtUnknown
}

// typeFor returns a type that takes exactly these scalar shapes. One of them is its Go type, and its tag has the rest.
func typeFor(p *place, s data.Shape) *goType {
	main := s
	if own := shapeOf(p.fallback); !isBlank(p.fallback) && s.Has(own) {
		main = own | s&data.Number
	}
	// Limits are put on the Go type alone, so a name has no say where an existing schema may bring some.
	if named := shapeByName(p.name()); s.Has(named) && s.Has(data.String) && len(p.old) == 0 {
		main = named
	}
	var t *goType
	switch {
	case main.Has(data.String):
		t = basic[string]()
	case main.Has(data.Boolean):
		t = basic[bool]()
	case main.Has(data.Number):
		t = basic[float64]()
	default:
		t = basic[int]()
	}
	t.also = s.Beyond(t.shapes())
	return t
}
