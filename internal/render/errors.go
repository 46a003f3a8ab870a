package render

import (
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

// templateFinding reports an error of the engine at its innermost template. The template that was being rendered is
// current, if known. For rewritten source, sourceLine turns a line into the file's.
func (r *Renderer) templateFinding(j *job, err error, current template, sourceLine func(template, int) int) finding.Finding {
	f := finding.Finding{Severity: finding.Error, Check: finding.TemplateError, Template: current.output()}
	text := shortened(causeOfDriver(err).Error())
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
		f.File = r.program.Sources()[t.source].Name
		if f.Line, _ = strconv.Atoi(text[match[4]:match[5]]); sourceLine != nil {
			f.Line = sourceLine(t, f.Line)
		}
	}

	place := func(at rewrite.Position) {
		if at.File != "" {
			f.File, f.Line = at.File, at.Line
		}
	}
	limit, isLimit := errors.AsType[*rewrite.LimitError](err)
	refusal, isRefusal := errors.AsType[*rewrite.RefusalError](err)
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
		f.Message, f.Hint = cause, errorHint(cause)
	default:
		f.Message, f.Hint = fmt.Sprintf("at <%s>: %s", expression, cause), errorHint(cause+" "+expression)
	}
	if f.Template == f.File {
		f.Template = ""
	}
	return f
}

// causeOfDriver takes off what the driver's include adds to an error.
func causeOfDriver(err error) error {
	for cause := err; cause != nil && strings.HasPrefix(cause.Error(), "template: chartest/driver"); cause = errors.Unwrap(cause) {
		if inner := errors.Unwrap(cause); inner != nil {
			err = inner
		}
	}
	return err
}

// shortened drops the middle of the error of a deep recursion.
func shortened(text string) string {
	const kept = 8 << 10
	if len(text) <= 2*kept {
		return text
	}
	return text[:kept] + " … " + text[len(text)-kept:]
}

func errorHint(cause string) string {
	for _, function := range []string{"mustToYaml", "mustToToml", "mustToDuration", "durationSeconds", "durationMilliseconds",
		"durationMicroseconds", "durationNanoseconds", "durationMinutes", "durationHours", "durationDays", "durationWeeks",
		"durationRoundTo", "durationTruncateTo"} {
		if strings.Contains(cause, fmt.Sprintf("function %q not defined", function)) {
			return function + " is only in Helm 4, and the built-in engine is Helm 3's. Render with your own Helm 4: --helm PATH --capabilities helm."
		}
	}
	switch {
	case strings.Contains(cause, "can't evaluate field Values"), strings.Contains(cause, "nil pointer") && strings.Contains(cause, "}.Values"):
		return "Inside with and range the dot is no longer the chart's scope; write $.Values."
	case strings.Contains(cause, "nil pointer evaluating"):
		return "A key above it is not set. Test that key first, or write (.Values.a).b. Inside with and range, write $.Values."
	}
	return ""
}
