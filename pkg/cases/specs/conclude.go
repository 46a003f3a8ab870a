package specs

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/report"
	"github.com/chartest/chartest/pkg/cases"
)

// conclude fails the running spec at a place in the user's repository, or shows the text as its warnings.
func conclude(at types.CodeLocation, failed bool, text string, err error) {
	if err != nil {
		failed, text = true, report.Error(err)
	}
	switch {
	case failed:
		// ginkgo.Fail takes its place from the stack, on which the user has no frame. A cleanup is the one kind
		// of node that fails at a place that it is given.
		ginkgo.DeferCleanup(at, func() error { return errors.New("\n" + strings.TrimSuffix(text, "\n")) })
	case text != "":
		ginkgo.GinkgoWriter.Println(text)
	}
}

// failingSpec stands in for specs that cannot be declared. A failure while the tree is built would end the process,
// and with it the other charts' specs.
func failingSpec(at types.CodeLocation, text string, err error) {
	ginkgo.It(text, at, func() { conclude(at, true, "", err) })
}

// failNowhere fails a reporting node, which may have no cleanup, without pointing into this package.
func failNowhere(message string) {
	const beyondTheStack = 1000
	ginkgo.Fail(message, beyondTheStack)
}

// tell shows text even if the spec passes.
func tell(at types.CodeLocation, heading, text string) {
	ginkgo.AddReportEntry(heading, at, report.Inert(strings.TrimSuffix(text, "\n")))
}

// forCharts calls register, while Ginkgo builds its tree, for the chart at a path or each chart in it.
func forCharts(path string, at types.CodeLocation, register func(chart string)) bool {
	return ginkgo.Describe("", at, func() {
		charts, err := cases.Find(path)
		if err != nil {
			failingSpec(at, title(path)+" can be read", err)
		}
		for _, chart := range charts {
			register(chart)
		}
	})
}

func title(chart string) string { return "chart " + filepath.Base(absolute(chart)) }

func locationOf(c cases.Case) types.CodeLocation {
	return types.CodeLocation{FileName: absolute(c.File), LineNumber: c.Line}
}

// shown spells a path from the working directory.
func shown(path string) string {
	if short, err := layout.PathFrom(".", path); err == nil {
		return short
	}
	return path
}
