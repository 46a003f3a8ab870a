package data

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// PlaceholderPattern matches an action of a template that reads one of Helm's own objects, as {{ .Values.a }} does.
// The actions of other programs do not match. Grafana's alerts have a .Values too, whose keys are capital letters.
const PlaceholderPattern = `\{\{(` + withinAction + `[-\s($|])?\.(` +
	`Values\)?(\.|\s+")([a-z_]|[A-Z][A-Za-z_])|` +
	`Release\.(Name|Service|Revision|IsInstall|IsUpgrade)|Template\.(Name|BasePath)|` +
	`(Chart|Capabilities|Files)\.[A-Z]|Subcharts\.)` + withinAction + `\}\}`

const withinAction = `(\}?[^}])*`

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(PlaceholderPattern) })

// HasPlaceholder reports whether text matches PlaceholderPattern.
func HasPlaceholder(text string) bool {
	// The pattern is slow on a dashboard, which is full of other actions.
	objects := []string{".Values", ".Release.", ".Template.", ".Chart.", ".Capabilities.", ".Files.", ".Subcharts."}
	isNamed := func(object string) bool { return strings.Contains(text, object) }
	return strings.Contains(text, "{{") && slices.ContainsFunc(objects, isNamed) && placeholder().MatchString(text)
}
