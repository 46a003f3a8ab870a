package cases

import (
	"context"
	"fmt"

	"github.com/chartest/chartest/internal/chartest/cover"
)

// CoverOptions say what to do with measured coverage. The zero value only reports it.
type CoverOptions struct {
	// Min is the percentage of a chart's branches that its cases must take.
	Min float64
	// HTML, Cobertura and Profile are files to write, as with the flags of `chartest run`.
	HTML, Cobertura, Profile string
}

// Cover renders all cases of the suites, and reports the branches of the templates that they take.
// The Result's text lists those that they miss.
func Cover(ctx context.Context, opts CoverOptions, suites ...*Suite) (Result, error) {
	if isPercentage := opts.Min >= 0 && opts.Min <= 100; !isPercentage {
		return Result{}, fmt.Errorf("the least coverage: got %g, want a percentage from 0 to 100", opts.Min)
	}
	var profile cover.Profile
	for _, s := range suites {
		measured, err := s.suite.MeasureCoverage(ctx)
		if err == nil {
			err = profile.Add(measured)
		}
		if err != nil {
			return Result{}, err
		}
	}
	result := newResult(profile.Gate(opts.Min), false, profile.Lines())
	var err error
	result.Written, err = profile.Write(cover.Files{HTML: opts.HTML, Cobertura: opts.Cobertura, Profile: opts.Profile})
	return result, err
}

// Cover renders all cases, and fails if they take less than a percentage of the templates' branches.
func (s *Suite) Cover(ctx context.Context, least float64) (Result, error) {
	return Cover(ctx, CoverOptions{Min: least}, s)
}
