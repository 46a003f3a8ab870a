package report

import (
	"cmp"
	"encoding/xml"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

const (
	// outsideCases names the test that holds a chart's findings of no case.
	outsideCases = "(chart)"
	// timestamp is required by JUnit's schema. It is fixed, so that a report is the same bytes on every run.
	timestamp = "1970-01-01T00:00:00"
)

// The document has types of its own because Ginkgo's reporters would link golang.org/x/tools into package cases.
type junitDocument struct {
	XMLName    xml.Name     `xml:"testsuites"`
	Tests      int          `xml:"tests,attr"`
	Disabled   int          `xml:"disabled,attr"`
	Errors     int          `xml:"errors,attr"`
	Failures   int          `xml:"failures,attr"`
	Time       int          `xml:"time,attr"`
	TestSuites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name       string      `xml:"name,attr"`
	Package    string      `xml:"package,attr"`
	Tests      int         `xml:"tests,attr"`
	Disabled   int         `xml:"disabled,attr"`
	Skipped    int         `xml:"skipped,attr"`
	Errors     int         `xml:"errors,attr"`
	Failures   int         `xml:"failures,attr"`
	Time       int         `xml:"time,attr"`
	Timestamp  string      `xml:"timestamp,attr"`
	Properties struct{}    `xml:"properties"`
	TestCases  []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	Classname string        `xml:"classname,attr"`
	Status    string        `xml:"status,attr"`
	Time      int           `xml:"time,attr"`
	Skipped   *junitOutcome `xml:"skipped"`
	Failure   *junitOutcome `xml:"failure"`
	SystemOut string        `xml:"system-out,omitempty"`
}

type junitOutcome struct {
	Message     string `xml:"message,attr"`
	Type        string `xml:"type,attr,omitempty"`
	Description string `xml:",chardata"`
}

// writeJUnit writes a suite for each chart and a test for each case, in the form of Ginkgo's reporter, so that a
// CI system shows the command and a Go suite alike.
func writeJUnit(w io.Writer, r Report) error {
	type testKey struct{ chart, name string }
	cases := slices.Clone(r.Cases)
	findings := map[testKey][]finding.Finding{}
	for _, c := range cases {
		findings[testKey{c.Chart, c.Name}] = nil
	}
	for _, f := range r.Findings {
		names := f.Cases
		if len(names) == 0 {
			names = []string{outsideCases}
		}
		f.Cases = nil
		for _, name := range names {
			key := testKey{f.Chart, name}
			if _, known := findings[key]; !known {
				cases = append(cases, Case{Chart: f.Chart, Name: name})
			}
			findings[key] = append(findings[key], f)
		}
	}
	if len(cases) == 0 {
		cases = []Case{{Name: outsideCases}} // CI systems take a report without tests for a broken one.
	}

	var document junitDocument
	for _, ofChart := range data.GroupBy(cases, func(c Case) string { return c.Chart }) {
		name := visible(cmp.Or(ofChart[0].Chart, "."))
		suite := junitSuite{Name: name, Package: name, Tests: len(ofChart), Timestamp: timestamp}
		for _, c := range ofChart {
			test := junitTest(c, findings[testKey{c.Chart, c.Name}])
			test.Classname = className(name)
			if test.Failure != nil {
				suite.Failures++
			} else if test.Skipped != nil {
				suite.Skipped++
			}
			suite.TestCases = append(suite.TestCases, test)
		}
		document.Tests += suite.Tests
		document.Failures += suite.Failures
		document.Disabled += suite.Skipped
		document.TestSuites = append(document.TestSuites, suite)
	}
	text, err := xml.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	return err
}

// className has no dot, at which Jenkins would cut it into a package and a class.
func className(chart string) string {
	steps := slices.DeleteFunc(strings.Split(filepath.ToSlash(chart), "/"), func(step string) bool {
		return strings.Trim(step, ".") == ""
	})
	return cmp.Or(strings.ReplaceAll(strings.Join(steps, "/"), ".", "_"), "chart")
}

func junitTest(c Case, findings []finding.Finding) junitCase {
	test := junitCase{Name: visible(c.Name), Status: string(Passed)}
	text := strings.TrimSuffix(asText(Report{Findings: findings}, false), "\n")
	firstError := slices.IndexFunc(findings, func(f finding.Finding) bool { return f.Severity == finding.Error })
	switch {
	case firstError >= 0:
		f := findings[firstError]
		test.Status = string(Failed)
		test.Failure = &junitOutcome{Type: f.Check, Message: visible(entry{Finding: f}.title()), Description: text}
	case c.Status == Failed:
		test.Status = string(Failed)
		test.Failure = &junitOutcome{Type: string(Failed), Message: "the case failed", Description: text}
	case c.Status == Skipped:
		test.Status = string(Skipped)
		test.Skipped = &junitOutcome{Message: string(Skipped)}
	default:
		test.SystemOut = text
	}
	return test
}
