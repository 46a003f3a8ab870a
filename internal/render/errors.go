package render

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/render/rewrite"
)

// errorStep matches one link of an error of Helm's engine: the file, the line and, while executing, the expression.
var errorStep = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:template: |(?:execution|parse) error at \()([^:\n]+):(\d+)(?::\d+)?\)?: (?:executing "[^"\n]*" at <(.*?)>: )?`)
})

// TemplateFinding reports an error of the untouched chart at its innermost template.
func (j *Job) TemplateFinding(e TemplateError) finding.Finding {
	return j.findingOf(e, template{}, nil)
}

// findingOf is TemplateFinding for rewritten source. The template that was being rendered is current, and sourceLine
// turns a line into the file's.
func (j *Job) findingOf(e TemplateError, current template, sourceLine func(template, int) int) finding.Finding {
	f := finding.Finding{Severity: finding.Error, Check: finding.TemplateError, Template: current.output()}
	text := shortened(e.Text)
	cause, expression := text, ""
	for _, match := range errorStep().FindAllStringSubmatchIndex(text, -1) {
		cause, expression = text[match[1]:], text[max(match[6], 0):max(match[7], 0)]
		at := slices.IndexFunc(j.templates, func(t template) bool { return t.name == text[match[2]:match[3]] })
		if at < 0 {
			continue
		}
		t := j.templates[at]
		if f.Template == "" && !chart.IsHelper(t.name) {
			f.Template = t.output()
		}
		f.File = j.renderer.program.Sources()[t.source].Name
		if f.Line, _ = strconv.Atoi(text[match[4]:match[5]]); sourceLine != nil {
			f.Line = sourceLine(t, f.Line)
		}
	}

	place := func(at rewrite.Position) {
		if at.File != "" {
			f.File, f.Line = at.File, at.Line
		}
	}
	limit, isLimit := errors.AsType[*rewrite.LimitError](e.Err)
	refusal, isRefusal := errors.AsType[*rewrite.RefusalError](e.Err)
	switch {
	case isLimit:
		f.Check, f.Message = finding.TemplateLimit, limit.Reason
		place(limit.At)
	case strings.Contains(text, "rendering template has a nested reference name"):
		f.Check, f.Message = finding.TemplateLimit, "a template includes itself more than 1000 levels deep"
	case isRefusal:
		f.Check, f.Message = finding.ChartRefusal, strings.TrimSpace(refusal.Message)
		place(refusal.At)
	case strings.HasPrefix(text, "execution error at"):
		f.Check, f.Message = finding.ChartRefusal, strings.TrimSpace(cause)
	case expression == "" || strings.Contains(expression, rewrite.Gateway):
		f.Message, f.Hint = cause, cmp.Or(e.Hint, errorHint(cause))
	default:
		f.Message = fmt.Sprintf("at <%s>: %s", expression, cause)
		f.Hint = cmp.Or(e.Hint, errorHint(cause+" "+expression))
	}
	if f.Template == f.File {
		f.Template = ""
	}
	return f
}

// spreadStep matches one link of an error as Helm 4 spreads it over lines.
var spreadStep = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(\S.*:\d+(?::\d+)?)\n  (executing .*>:)\n    `)
})

// OnOneLine returns the message of an error of Helm 4 in the words of text/template.
func OnOneLine(text string) string {
	return strings.ReplaceAll(spreadStep().ReplaceAllString(text, "template: $1: $2 "), ":\ntemplate: ", ": template: ")
}

// withoutDriver takes off what the driver's include adds to the text of an error.
func withoutDriver(text string) string {
	if _, cause, found := strings.Cut(text, "error calling include: "); found && strings.HasPrefix(text, "template: chartest/driver") {
		return cause
	}
	return text
}

// shortened drops the middle of the error of a deep recursion.
func shortened(text string) string {
	const kept = 8 << 10
	if len(text) <= 2*kept {
		return text
	}
	return text[:kept] + " … " + text[len(text)-kept:]
}

// laterFunctions are those of Helm 4.3 that no Engine has.
var laterFunctions = strings.Fields(`mustToDuration durationNanoseconds durationMicroseconds durationMilliseconds
	durationSeconds durationMinutes durationHours durationDays durationWeeks durationRoundTo durationTruncateTo`)

func errorHint(cause string) string {
	isOfLaterHelm := func(function string) bool { return strings.Contains(cause, `function "`+function+`" not defined`) }
	switch {
	case slices.ContainsFunc(laterFunctions, isOfLaterHelm):
		return "The function came with Helm 4.3, and the built-in engines are older. " +
			"Render with your own Helm: --engine helm4 --helm PATH --capabilities helm."
	case strings.Contains(cause, "can't evaluate field Values"),
		strings.Contains(cause, "nil pointer") && strings.Contains(cause, "}.Values"):
		return "Inside with and range the dot is no longer the chart's scope; write $.Values."
	case strings.Contains(cause, "nil pointer evaluating"):
		return "A key above it is not set. Test that key first, or write (.Values.a).b. Inside with and range, write $.Values."
	}
	return ""
}
