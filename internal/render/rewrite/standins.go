package rewrite

import (
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strings"
	"sync"

	"github.com/Masterminds/sprig/v3"
)

// standIns holds the methods that rewritten source calls at one site. One that replaces a function has that
// function's signature, so that the engine converts and refuses the same arguments.
type standIns struct {
	runtime *Runtime
	site    string
}

var sprigFunctions = sync.OnceValue(sprig.GenericFuncMap)

func (s standIns) limit(format string, args ...any) error {
	return s.runtime.locate(&LimitError{Reason: fmt.Sprintf(format, args...)}, s.site)
}

// Count passes on the length of a list or string that is about to be generated.
func (s standIns) Count(n int) (int, error) { return n, s.count(float64(n)) }

func (s standIns) count(n float64) error {
	if math.Abs(n) > maxCount {
		return s.limit("the template asks for %.0f items; the limit is %d", math.Abs(n), maxCount)
	}
	return s.runtime.locate(s.runtime.meter.step(), s.site)
}

func (s standIns) size(bytes float64) error {
	if bytes > maxBytes {
		return s.limit("the template builds a value of more than %d MiB", maxBytes>>20)
	}
	return s.runtime.locate(s.runtime.meter.step(), s.site)
}

// Width passes on a depth of indentation.
func (s standIns) Width(n int) (int, error) {
	if n > maxWidth {
		return 0, s.limit("the template indents by %d spaces; the limit is %d", n, maxWidth)
	}
	return n, nil
}

// Repeat replaces repeat.
func (s standIns) Repeat(count int, text string) (string, error) {
	if err := s.size(float64(count) * float64(len(text))); err != nil {
		return "", err
	}
	return strings.Repeat(text, count), nil
}

// Replace replaces replace.
func (s standIns) Replace(old, replacement, text string) (string, error) {
	if err := s.size(float64(strings.Count(text, old)) * float64(len(replacement))); err != nil {
		return "", err
	}
	return strings.ReplaceAll(text, old, replacement), nil
}

// Join replaces join.
func (s standIns) Join(separator string, list any) (string, error) {
	if items := reflect.ValueOf(list); items.Kind() == reflect.Slice {
		if err := s.size(float64(items.Len()) * float64(len(separator))); err != nil {
			return "", err
		}
	}
	return sprigFunctions()["join"].(func(string, any) string)(separator, list), nil
}

// RegexReplaceAll replaces regexReplaceAll.
func (s standIns) RegexReplaceAll(pattern, text, replacement string) (string, error) {
	return s.regexReplace((*regexp.Regexp).ReplaceAllString, pattern, text, replacement)
}

// RegexReplaceAllLiteral replaces regexReplaceAllLiteral.
func (s standIns) RegexReplaceAllLiteral(pattern, text, replacement string) (string, error) {
	return s.regexReplace((*regexp.Regexp).ReplaceAllLiteralString, pattern, text, replacement)
}

func (s standIns) regexReplace(replace func(*regexp.Regexp, string, string) string, pattern, text, replacement string) (string, error) {
	expression, err := regexp.Compile(pattern)
	if err != nil {
		return "", err
	}
	if room := maxBytes / (len(replacement) + 1); len(text) > room {
		matches := len(expression.FindAllStringIndex(text, room+1))
		if err := s.size(float64(matches) * float64(len(replacement)+1)); err != nil {
			return "", err
		}
	}
	return replace(expression, text, replacement), nil
}

// UntilStep replaces untilStep.
func (s standIns) UntilStep(start, stop, step int) ([]int, error) {
	if err := s.span(start, stop, step); err != nil {
		return nil, err
	}
	return sprigFunctions()["untilStep"].(func(int, int, int) []int)(start, stop, step), nil
}

// Seq replaces seq.
func (s standIns) Seq(bounds ...int) (string, error) {
	var err error
	switch len(bounds) {
	case 1:
		err = s.count(float64(bounds[0]))
	case 2:
		err = s.count(float64(bounds[1]) - float64(bounds[0]))
	case 3:
		err = s.span(bounds[0], bounds[2], bounds[1])
	}
	if err != nil {
		return "", err
	}
	return sprigFunctions()["seq"].(func(...int) string)(bounds...), nil
}

func (s standIns) span(start, stop, step int) error {
	if step == 0 {
		return nil
	}
	if math.Abs(float64(stop))+math.Abs(float64(step)) >= math.MaxInt64 {
		return s.limit("the template counts past the largest integer")
	}
	return s.count(max((float64(stop)-float64(start))/float64(step), 0))
}

// A RefusalError is the chart's own fail or required. Helm's would name the outermost template, which is ours.
type RefusalError struct {
	Message string
	// At is the zero Position inside a string given to tpl.
	At Position
}

// Error does not start with the message, because Helm 4 drops an error that starts as those of text/template do.
func (e *RefusalError) Error() string { return "refused: " + e.Message }

// Fail replaces fail.
func (s standIns) Fail(message string) (string, error) {
	return "", &RefusalError{Message: message, At: s.runtime.position(parseSite(s.site))}
}

// Required replaces required.
func (s standIns) Required(message string, value any) (any, error) {
	if text, isText := value.(string); value == nil || isText && text == "" {
		return s.Fail(message)
	}
	return value, nil
}

// Reads passes on the name or pattern that a template gives to .Files.
func (s standIns) Reads(isGlob bool, name string) string {
	const enough = 10_000
	if r := s.runtime; len(r.Reads) < enough {
		r.Reads = append(r.Reads, Read{Template: r.template, At: r.position(parseSite(s.site)), Name: name, IsGlob: isGlob})
	}
	return name
}

// A tplCall is the argument of the Prelude's definition.
type tplCall struct {
	Text  string
	Scope any
	Plain bool

	runtime *Runtime
}

// Tpl prepares a call of tpl, whose text is rewritten like any other source.
func (s standIns) Tpl(text string, scope any) (*tplCall, error) {
	if !strings.Contains(text, "{{") {
		return &tplCall{Text: blanked(text), Plain: true}, nil
	}
	r := s.runtime
	r.tplRuns++
	r.TplMetCRLF = r.TplMetCRLF || strings.Contains(text, "\r\n")
	if r.tplDepth++; r.tplDepth > maxTplDepth {
		return nil, s.limit("tpl calls itself more than %d levels deep", maxTplDepth)
	}
	if err := s.size(float64(len(text))); err != nil {
		return nil, err
	}
	return &tplCall{Text: r.program.rewriteString(text, r.mode), Scope: scope, runtime: r}, nil
}

// Leave ends the call, and prints nothing.
func (c *tplCall) Leave() string {
	c.runtime.tplDepth--
	return ""
}
