package importer

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
)

// A medium is what a value is printed into. Of several, the last in this order decides.
type medium uint8

const (
	// nowhere is for a value that no manifest shows.
	nowhere medium = iota
	// inText is an argument, a variable, an annotation or a file, in which a scalar's type is lost.
	inText
	// inDocument is a map that is passed on whole, for a program to read.
	inDocument
	// inField is a bare field of a custom resource, which gets the scalar with its type.
	inField
	// inPartOfName is a piece of a field that names something, such as an image's tag.
	inPartOfName
	// inName is the whole of such a field.
	inName
)

func mediumOf(p *place, e *evidence) medium {
	found := nowhere
	if p.passedOn {
		found = inDocument
	}
	for _, use := range e.prints {
		found = max(found, mediumAt(use.Landing))
	}
	return found
}

func mediumAt(l *usage.Landing) medium {
	switch {
	case l == nil || l.Form == usage.Name || holdsFreeText(l):
		return inText
	case l.Type == nil && l.Form != usage.Fragment && !l.Quoted:
		return inField
	case l.Type == nil || !shapesOfType(l.Type).Has(data.String):
		return inText
	case l.Form == usage.Scalar:
		return inName
	}
	return inPartOfName
}

// holdsFreeText reports whether a field of Kubernetes holds text that means nothing to Kubernetes.
func holdsFreeText(l *usage.Landing) bool {
	if l.Type == nil {
		return false
	}
	isEntry := l.Owner == nil && l.Path[len(l.Path)-1].Kind == data.Field
	return isEntry || slices.Contains([]string{"args", "command", "value", "values"}, fieldOf(l))
}

// family returns the shapes that print as well as those known, for a value of which templates demand no shape.
func family(p *place, e *evidence, known data.Shape) (more data.Shape) {
	into := mediumOf(p, e)
	// Each argument or variable of a collection means something else, so one says nothing of the next.
	isArgument := into == inText && p.isInMember() && e.lands(isQuotedFreeText)
	if isArgument || p.isEntry {
		return anyScalar(p, e, into)
	}
	if known.Has(data.Integer | data.Number) {
		more |= besideNumber(p, e, into)
	}
	if known.Has(data.String) && !needsString(p) {
		more |= besideString(p, e, into)
	}
	return more
}

func isQuotedFreeText(l *usage.Landing) bool {
	return l.Form == usage.Scalar && l.Quoted && holdsFreeText(l)
}

// needsString reports whether printf would garble anything but a string.
func needsString(p *place) bool {
	return p.anyUse(func(u usage.Use) bool { return u.Func == "printf" && u.Wants == data.String })
}

// anyScalar returns the scalars that make sense in a medium, where the chart shows none.
func anyScalar(p *place, e *evidence, into medium) data.Shape {
	switch {
	case into == inName || needsString(p):
		return data.String
	case into == inPartOfName:
		// A fraction would lose its last zero, as the tag 1.10 does.
		return data.String | data.Integer
	case into == inField && e.blank.Has(data.String):
		return data.String | data.Integer | data.Number
	}
	return data.Scalars
}

// besideNumber returns what may stand where the chart shows a number.
func besideNumber(p *place, e *evidence, into medium) (more data.Shape) {
	switch like := e.likeShapes(); {
	case into == nowhere:
		return 0
	case into == inField && like.Has(data.Integer):
		more = like
	case into != inField && !isTruncated(p):
		// Kubernetes' conventions keep fractions out of custom resources too.
		more = data.Number
	}
	// In a name, or written like a version, it is a number by accident: the next one is 1.25.3 or latest.
	isVersion := into == inText && slices.ContainsFunc(e.samples, isLikeVersion)
	hasUnit := showsUnit().MatchString(strings.Join(p.comment(), " "))
	if into >= inPartOfName || isVersion || hasUnit || e.blank.Has(data.String) {
		more |= data.String
	}
	return more
}

// isTruncated reports whether templates drop a fraction, as int and integer arithmetic do.
func isTruncated(p *place) bool {
	return p.passesThrough("int", "int64", "add", "add1", "sub", "mul", "div", "mod", "max", "min", "until")
}

func isLikeVersion(value any) bool {
	number, ok := value.(float64)
	return ok && number > 1 && shapeOf(value) == data.Number
}

// besideString returns what may stand where the chart shows a string. It goes by how the strings are spelt.
func besideString(p *place, e *evidence, into medium) (more data.Shape) {
	if isStringified(p) {
		more |= data.Number
	}
	for _, sample := range e.samples {
		text, _ := sample.(string)
		switch {
		case into == inName:
		case slices.Contains([]string{"true", "false", "on", "off", "yes", "no"}, strings.ToLower(text)):
			more |= data.Boolean
		case into == inField:
			// A field that takes "1Gi" or "25%" takes a number too, and one that takes "30s" does not.
			if _, err := resource.ParseQuantity(strings.TrimSuffix(text, "%")); err == nil {
				more |= data.Number
			}
		case amount().MatchString(text):
			more |= data.Number
		case into != nowhere && into != inDocument && !p.isMember() && word().MatchString(text):
			more |= data.Integer
		}
	}
	if e.blank.Has(data.String) && into == inPartOfName {
		more |= data.Integer
	}
	return more
}

var (
	// amount matches what a user may also write as a bare number: "8080", "0.5", "100m", "1Gi", "30s".
	amount = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-?\d+(\.\d+)?([A-Za-z]{1,3}|%)?$`) })
	// word matches a single word or a version, such as "none" or "v1.2-rc1", whose place a whole number may take.
	word = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\w+|\w*\d[\w.+-]*)$`) })
	// showsUnit matches a comment that shows an amount with a unit.
	showsUnit = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d(ms|s|m|h|[KMG]i|%)(\W|$)`) })
)

// likeShapes returns the shapes of Kubernetes' own fields that are named like the fields of custom resources that
// the value lands in. Custom resources borrow both the names and the types.
func (e *evidence) likeShapes() (s data.Shape) {
	for _, use := range e.prints {
		if l := use.Landing; l != nil && l.Type == nil && len(l.Path) > 0 {
			s |= shapesOfField(l.Path[len(l.Path)-1])
		}
	}
	return s
}

func shapesOfField(step data.Step) data.Shape {
	for _, owner := range []reflect.Type{
		reflect.TypeFor[corev1.Container](), reflect.TypeFor[corev1.PodSpec](), reflect.TypeFor[corev1.ServicePort](),
		reflect.TypeFor[appsv1.DeploymentSpec](), reflect.TypeFor[appsv1.RollingUpdateDeployment](),
		reflect.TypeFor[policyv1.PodDisruptionBudgetSpec](),
		reflect.TypeFor[metav1.ObjectMeta](), reflect.TypeFor[metav1.LabelSelector](),
	} {
		if _, field := usage.Descend(owner, step); field != nil {
			return shapesOfType(field)
		}
	}
	return 0
}
