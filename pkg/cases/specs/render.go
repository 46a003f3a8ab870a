package specs

import (
	"context"
	"errors"
	"fmt"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega/types"

	"github.com/chartest/chartest/pkg/cases"

	"github.com/chartest/chartest/internal/report"
)

// Render renders a chart within a spec, as cases.Suite.Render does. If a Describe has the chart, Render uses its
// options and the chart that it has loaded. It fails the spec only if the chart, its tests or the values cannot be
// read; a release that has errors is returned, for FailWith.
func Render(chart string, values ...any) *cases.Release {
	ginkgo.GinkgoHelper()
	suite, done := suiteFor(chart)
	defer done()
	release, err := suite.Render(context.Background(), values...)
	failOn(err)
	return release
}

// RenderCase is Render with the values and settings of a case, which may be written in Go, in a file or in the
// settings. Any further values are laid over the case's.
func RenderCase(chart, name string, values ...any) *cases.Release {
	ginkgo.GinkgoHelper()
	suite, done := suiteFor(chart)
	defer done()
	release, err := suite.RenderCase(context.Background(), name, values...)
	failOn(err)
	return release
}

// suiteFor returns the suite of a chart, and what to call when done with it.
func suiteFor(chart string) (*cases.Suite, func()) {
	ginkgo.GinkgoHelper()
	suite, done, err := declared.suiteFor(chart)
	failOn(err)
	return suite, done
}

// failOn fails the running spec at the line that called this package.
func failOn(err error) {
	ginkgo.GinkgoHelper()
	if err != nil {
		ginkgo.Fail(report.Error(err))
	}
}

// Object is cases.Object within a spec, which it fails instead of returning an error.
func Object[T any](release *cases.Release, name string) *T {
	ginkgo.GinkgoHelper()
	object, err := cases.Object[T](release, name)
	failOn(err)
	return object
}

// Pass matches a *cases.Release or a cases.Result without errors.
func Pass() types.GomegaMatcher {
	return verdict{want: "pass", holds: func(result cases.Result) bool { return !result.Failed() }}
}

// FailWith matches a *cases.Release or a cases.Result with an error whose check, object, path or message holds text.
func FailWith(text string) types.GomegaMatcher {
	return verdict{want: fmt.Sprintf("fail with %q", text), holds: func(result cases.Result) bool {
		return result.FailedWith(text)
	}}
}

// A verdict matches results. Its messages show findings as the command does, not as Go values.
type verdict struct {
	want  string
	holds func(cases.Result) bool
}

func (v verdict) Match(actual any) (bool, error) {
	result, err := resultOf(actual)
	return err == nil && v.holds(result), err
}

func (v verdict) FailureMessage(actual any) string { return message("to "+v.want, actual) }

func (v verdict) NegatedFailureMessage(actual any) string { return message("not to "+v.want, actual) }

func message(expectation string, actual any) string {
	result, _ := resultOf(actual)
	if len(result.Findings) == 0 {
		return "Expected the chart " + expectation + ", and nothing was found."
	}
	return "Expected the chart " + expectation + ", and found:\n" + result.String()
}

func resultOf(actual any) (cases.Result, error) {
	switch actual := actual.(type) {
	case cases.Result:
		return actual, nil
	case *cases.Release:
		if actual == nil {
			return cases.Result{}, errors.New("the release is nil")
		}
		return actual.Result, nil
	}
	return cases.Result{}, fmt.Errorf("want a *cases.Release or a cases.Result, got %T", actual)
}
