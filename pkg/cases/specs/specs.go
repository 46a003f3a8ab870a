// Package specs runs a chart's cases under Ginkgo, and has Gomega matchers for renders.
//
// A whole golden suite is one declaration beside the usual RunSpecs:
//
//	var _ = specs.Describe("..", specs.Options{},
//		specs.Case("large", Values{Replicas: 20}),
//	)
//
// With CHARTEST_UPDATE=1 in the environment, the specs write their goldens instead of comparing with them.
package specs

import (
	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/chartest/chartest/pkg/cases"
)

// Options say how the specs run. The zero value reads the chart's tests folder.
type Options struct {
	// Tests is a folder that stands in for the chart's tests folder.
	Tests string
	// Strict fails on warnings.
	Strict bool
	// Package packages the chart as `helm package` would, and tests that.
	Package bool
	// Helm is a Helm program to render with, instead of the built-in engine. It needs the Capabilities "helm".
	Helm string
	// ShowSecrets does not hide what a release puts into Secrets.
	ShowSecrets bool
	// Target replaces the cluster and the release of the suite's settings.
	Target Target
	// Shard is I/N, for the Ith of N shares of the cases. The first share looks for orphans and measures coverage.
	Shard string

	// Cover reports the branches and values that no case reaches. The fields below imply it.
	Cover bool
	// CoverMin fails the suite if the cases take less than this percentage of a chart's branches.
	CoverMin float64
	// CoverHTML, CoverCobertura and CoverProfile are files to write coverage to.
	CoverHTML, CoverCobertura, CoverProfile string
}

// These are the types of package cases, so that a usual suite needs one import.
type (
	// A Definition is what Case returns.
	Definition = cases.Definition
	// Settings are those of a case, such as its Labels and the Error that it expects.
	Settings = cases.Settings
	// ReleaseSettings name the release of a case.
	ReleaseSettings = cases.ReleaseSettings
	// A File is the path of a values file, from the working directory.
	File = cases.File
	// A Release is what a chart rendered.
	Release = cases.Release
	// A Target is the cluster and the release to render for.
	Target = cases.Target
)

// Describe registers one spec for each case of a chart, which is a folder or an archive, and one that looks for
// orphaned goldens. A case's spec is located where the case is written, and carries its labels.
//
// A folder of charts stands for all charts in it, apart from those that another Describe names. Each gets the Go cases.
//
// Call it at the top level of a file, as ginkgo.Describe is called. It always returns true.
func Describe(chart string, opts Options, goCases ...Definition) bool {
	d := &declaration{path: chart, opts: opts, cases: goCases, at: types.NewCodeLocation(1)}
	declared.suites = append(declared.suites, d)
	// The container's body runs within the test, so Go's test cache sees what it reads.
	ginkgo.Describe(title(chart), d.at, d.register)
	return ginkgo.ReportAfterSuite("goldens", d.finish, d.at)
}

// Case is cases.Define, for Describe. Among its values it also takes ginkgo.Label, for Settings.Labels.
// It is located at the line of the call, or of the call to a function that calls ginkgo.GinkgoHelper.
func Case(name string, values ...any) Definition {
	var parts []any
	var labels Settings
	for _, value := range values {
		if more, isLabel := value.(ginkgo.Labels); isLabel {
			labels.Labels = append(labels.Labels, more...)
		} else {
			parts = append(parts, value)
		}
	}
	definition, at := cases.Define(name, append(parts, labels)...), types.NewCodeLocation(1)
	definition.File, definition.Line = at.FileName, at.LineNumber
	return definition
}
