package suite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/chartest/golden"
	"github.com/chartest/chartest/internal/chartest/inspect"
	"github.com/chartest/chartest/internal/finding/suggest"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render"
)

// PlanOptions are what a command line says about a chart's tests.
type PlanOptions struct {
	// Tests, Revision and Go are those of layout.Options.
	Tests    string
	Revision layout.Revision
	Go       *layout.GoSuite
	// Target's fields, where not zero, replace those of the suite's settings. A case's own settings still win.
	Target render.Target
	// Strict makes warnings errors.
	Strict bool
}

// A Plan is a chart's tests, made ready to render.
type Plan struct {
	// Dir is the tests folder, which need not exist. It is empty for an archive without one.
	Dir string
	// Settings is the settings file, if there is one.
	Settings string
	Timeout  time.Duration
	// Base is what the suite's settings give every case, with the real versions.
	Base inspect.Request
	// Cases holds default, then the others by name.
	Cases []*Case
	// Inputs lists the files that were read, and the paths at which a new one would be.
	Inputs []string

	base *Case
	// goldensOfCI names the goldens that may belong to a ci/ that was not read. They are no orphans.
	goldensOfCI []string
	// abandoned lists the generated files whose Go case is gone.
	abandoned []string
}

// CaseWith returns a case with the suite's settings and the real versions, and with values instead of the suite's.
func (p *Plan) CaseWith(name string, values valueset.Set) *Case {
	c := *p.base
	c.Name, c.Request = name, p.Base
	c.Request.Values = values
	return &c
}

// Case returns the case of a name.
func (p *Plan) Case(name string) (*Case, error) {
	var names []string
	for _, c := range p.Cases {
		if c.Name == norm.NFC.String(name) {
			return c, nil
		}
		names = append(names, c.Name)
	}
	hint := suggest.DidYouMean(name, names)
	if i := slices.IndexFunc(names, func(other string) bool { return strings.HasPrefix(other, name+"@") }); i >= 0 {
		hint = fmt.Sprintf("; under a matrix, name one combination, such as %q", names[i])
	}
	return nil, fmt.Errorf("%s: no case %q%s", cmp.Or(p.Dir, "the chart"), name, hint)
}

// A planner turns what package layout reads into requests.
type planner struct {
	chart  *chart.Chart
	tests  *layout.Tests
	strict bool
	crds   map[string][]*manifest.Object
}

// ReadSettings returns a plan without Cases. The chart may be nil if opts names the tests.
func ReadSettings(tested *chart.Chart, opts PlanOptions) (*Plan, error) {
	_, plan, err := startPlan(tested, opts)
	return plan, err
}

func startPlan(tested *chart.Chart, opts PlanOptions) (*planner, *Plan, error) {
	if err := opts.Target.Check(); err != nil {
		return nil, nil, err
	}
	dir := ""
	if tested != nil {
		dir = tested.Dir
	}
	tests, err := layout.Open(dir, layout.Options{
		Tests: opts.Tests, Flags: SettingsOf(opts.Target), Revision: opts.Revision, Go: opts.Go,
	})
	if err != nil {
		return nil, nil, err
	}
	written, err := tests.Base()
	if err != nil {
		return nil, nil, err
	}
	p := &planner{chart: tested, tests: tests, strict: opts.Strict, crds: map[string][]*manifest.Object{}}
	base, err := p.resolve(written)
	if err != nil {
		return nil, nil, err
	}
	plan := &Plan{Dir: tests.Dir, Settings: tests.Settings, Base: base.Request, base: base}
	plan.Timeout = tests.Timeout
	plan.Base.PinVersion, plan.Base.PinAppVersion = false, false
	return p, plan, nil
}

// ReadPlan reads the settings and all cases. A chart without tests has the case default, and those of ci/.
func ReadPlan(tested *chart.Chart, opts PlanOptions) (*Plan, error) {
	p, plan, err := startPlan(tested, opts)
	if err != nil {
		return nil, err
	}
	cases, err := p.tests.Cases()
	if err != nil {
		return nil, err
	}
	for _, written := range cases {
		c, err := p.resolve(written)
		if err != nil {
			return nil, err
		}
		plan.Cases = append(plan.Cases, c)
		// Changes need a default to start from, and one that holds the same templates.
		if base := plan.Cases[0]; !base.hasGolden {
			c.form = golden.Full
		} else if c.form == golden.Changes && !slices.Equal(c.templates, base.templates) {
			c.form = golden.Whole
		}
	}
	plan.Inputs = slices.Concat(p.tests.Inputs, p.tests.Consulted)
	plan.goldensOfCI = p.tests.GoldensOfCI(cases)
	plan.abandoned = p.tests.Abandoned
	return plan, p.tests.RefuseStrays(cases)
}
