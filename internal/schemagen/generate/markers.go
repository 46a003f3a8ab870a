package generate

import (
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"

	"github.com/chartest/chartest/internal/finding/suggest"
	"github.com/chartest/chartest/internal/schemagen/gotype"
)

const (
	validation = "kubebuilder:validation:"
	// ofItems turns a marker for a value into one for the items of a list.
	ofItems = validation + "items:"
)

// A marker is a line such as +kubebuilder:validation:Minimum=1, taken apart.
type marker struct {
	loan
	name, argument string
	// depth is 1 for the items of a list.
	depth    int
	trailing bool
	// others are all the markers at the same place and depth.
	others []marker
}

// A markerSpec says what a marker means to controller-gen.
type markerSpec struct {
	// read returns its keywords. An error beside them names a part that they leave out.
	read func(marker) ([]keyword, error)
	// only is "field" or "type" for a marker that controller-gen passes over on the other.
	only string
}

var markerSpecs = sync.OnceValue(func() map[string]markerSpec {
	// Another marker reads these, or they say nothing of which values are right.
	silent := markerSpec{read: func(marker) ([]keyword, error) { return nil, nil }}
	preserve := markerSpec{read: func(m marker) ([]keyword, error) { return m.limit(preserved, node{}), nil }}
	required := markerSpec{read: readRequired}
	listType := markerSpec{read: readListType}
	embedded := markerSpec{read: readEmbedded}
	return map[string]markerSpec{
		validation + "Minimum": bound("minimum", "ExclusiveMinimum"), "k8s:minimum": bound("minimum", "ExclusiveMinimum"),
		validation + "Maximum": bound("maximum", "ExclusiveMaximum"), "k8s:maximum": bound("maximum", "ExclusiveMaximum"),
		validation + "ExclusiveMinimum": exclusive("Minimum"),
		validation + "ExclusiveMaximum": exclusive("Maximum"),
		validation + "MultipleOf":       figure("multipleOf", "integer", "number"),
		validation + "MinLength":        figure("minLength", "string"),
		validation + "MaxLength":        figure("maxLength", "string"),
		validation + "MinItems":         figure("minItems", "array"),
		validation + "MaxItems":         figure("maxItems", "array"),
		"k8s:maxItems":                  figure("maxItems", "array"),
		"k8s:minItems":                  figure("minItems", "array"),
		"k8s:minLength":                 figure("minLength", "string"),
		"k8s:maxLength":                 figure("maxLength", "string"),
		"k8s:format":                    {read: readFormat},
		validation + "MinProperties":    figure("minProperties", "object"),
		validation + "MaxProperties":    figure("maxProperties", "object"),
		validation + "UniqueItems":      {read: readUniqueItems},
		validation + "Pattern":          {read: readPattern},
		validation + "Format":           {read: readFormat},
		validation + "Enum":             {read: readEnum},
		"listType":                      listType,
		"k8s:listType":                  listType,

		validation + "Type":                         {read: readType},
		validation + "XIntOrString":                 stating("", "integer", "string"),
		validation + "Schemaless":                   stating("field"),
		validation + "XPreserveUnknownFields":       preserve,
		"kubebuilder:pruning:PreserveUnknownFields": preserve,
		validation + "XEmbeddedResource":            embedded,
		validation + "EmbeddedResource":             embedded,

		validation + "Required": required, "required": required, "k8s:required": required,
		validation + "Optional": silent,
		"nullable": {only: "field", read: func(m marker) ([]keyword, error) {
			return []keyword{m.keyword("nullable", "true")}, nil
		}},
		"kubebuilder:default": {read: noted("default"), only: "field"},
		"kubebuilder:example": {read: noted("example"), only: "field"},
		"default":             {read: readJSONDefault, only: "field"},
		"kubebuilder:title":   {read: readTitle},

		validation + "AtMostOneOf":  keyGroup(atMostOneOf),
		validation + "AtLeastOneOf": keyGroup(atLeastOneOf),
		validation + "ExactlyOneOf": keyGroup(atMostOneOf, atLeastOneOf),
		validation + "XValidation":  unsayable("Helm cannot run a CEL rule"),
		"k8s:immutable":             unsayable("a schema does not see earlier values"),
	}
})

func splitMarkers(owner string, written []gotype.Marker) []marker {
	var markers []marker
	for _, w := range written {
		m := marker{loan: loan{pos: w.Pos, owner: owner, spelling: "+" + w.Text}, trailing: w.Trailing}
		m.name, m.argument, _ = strings.Cut(w.Text, "=")
		m.name, m.argument = strings.TrimSuffix(strings.TrimSpace(m.name), ":"), strings.TrimSpace(m.argument)
		if rest, ok := strings.CutPrefix(m.name, ofItems); ok {
			m.name, m.depth = validation+rest, 1
		}
		// A rule has named arguments, and may be as long as a page.
		if strings.HasPrefix(m.name, validation+"XValidation") {
			m.name = validation + "XValidation"
			m.spelling = m.spelling[:strings.Index(m.spelling, "XValidation")] + "XValidation"
		}
		markers = append(markers, m)
	}
	for i, m := range markers {
		isElsewhere := func(other marker) bool { return other.depth != m.depth || other.trailing }
		markers[i].others = slices.DeleteFunc(slices.Clone(markers), isElsewhere)
	}
	return markers
}

func (g *generator) fieldMarkers(owner string, written []gotype.Marker) []keyword {
	return g.readMarkers(splitMarkers(owner, written), "field")
}

// typeMarkers returns the keywords of a type's markers. Whether it is required is a matter for each field.
func (g *generator) typeMarkers(t *gotype.Type) []keyword {
	owner := strings.TrimPrefix(describe(t), "the type ")
	keywords := g.readMarkers(splitMarkers(owner, t.Markers), "type")
	for _, k := range keywords {
		// For the type's own constants, isClosedByConstants decides.
		if k.depth == 0 && k.name != "enum" {
			k.loan.opens = false
		}
	}
	return slices.DeleteFunc(keywords, func(k keyword) bool { return k.name == "required" })
}

func (g *generator) readMarkers(markers []marker, target string) []keyword {
	var keywords []keyword
	for _, m := range markers {
		spec, known := markerSpecs()[m.name]
		switch {
		case !known && m.isDeclarative():
			g.omitLoan(&m.loan, "of Kubernetes' own validation markers, only those for bounds, sizes and formats are")
		case !known && m.isForValidation():
			g.omitLoan(&m.loan, "controller-gen has no such marker"+suggest.DidYouMean(m.name, sortedKeys(markerSpecs())))
		case !known:
			// It is for another generator.
		case m.trailing:
			g.omitLoan(&m.loan, "controller-gen reads only the markers above a declaration")
		case spec.only != "" && spec.only != target:
			g.omitLoan(&m.loan, "controller-gen reads it only on a "+spec.only)
		default:
			read, err := spec.read(m)
			if err != nil {
				g.omitLoan(&m.loan, err.Error())
			}
			keywords = append(keywords, read...)
		}
	}
	return keywords
}

// isForValidation tells even of a misspelt marker that it is not for another generator.
func (m marker) isForValidation() bool {
	owner, rest, _ := strings.Cut(strings.ToLower(m.name), ":")
	group, _, _ := strings.Cut(rest, ":")
	if !isSlipFor(owner, "kubebuilder") {
		return false
	}
	return strings.HasPrefix(group, "valid") || isSlipFor(group, "validation", "default", "example", "pruning")
}

func isSlipFor(word string, meant ...string) bool {
	return slices.ContainsFunc(meant, func(m string) bool { return levenshtein.ComputeDistance(word, m) <= 2 })
}

// isDeclarative reports whether a marker belongs to Kubernetes' declarative validation, and refuses some value.
func (m marker) isDeclarative() bool {
	rest, ok := strings.CutPrefix(m.name, "k8s:")
	refuseNothing := []string{"optional", "enum", "listMapKey", "opaqueType", "supportsSubresource", "isSubresource"}
	isForGenerator := strings.Contains(rest, "-gen") || strings.HasPrefix(rest, "openapi")
	return ok && !isForGenerator && !slices.Contains(refuseNothing, rest)
}

func (g *generator) omitAliasMarkers(alias gotype.AliasMarkers) {
	for _, m := range splitMarkers(alias.Alias, alias.Markers) {
		if _, known := markerSpecs()[m.name]; known || m.isForValidation() || m.isDeclarative() {
			g.omitLoan(&m.loan, "markers do not count on an alias of such a type; put it on the field, or remove the =")
		}
	}
}

// isClosedByConstants reports whether the markers of t leave it the enum that its constants imply.
func isClosedByConstants(t *gotype.Type) bool {
	closed := true
	for _, m := range splitMarkers("", t.Markers) {
		if m.trailing {
			continue
		}
		if m.name == "enum" || m.name == "k8s:enum" {
			return true
		}
		_, known := markerSpecs()[m.name]
		isAboutPresence := m.name == validation+"Optional" || m.name == validation+"Required"
		if known && strings.HasPrefix(m.name, validation) && !isAboutPresence {
			closed = false
		}
	}
	return closed
}
