package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/source"
	"github.com/chartest/chartest/internal/cores"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/report"
)

// A Batch is the charts that one command works on. If it was given one chart, that chart's error is the command's.
// Among several, a chart with an error takes no further part and stops no other, and Print ends in that error.
type Batch struct {
	cmd     *cobra.Command
	members []*Member
	// many says that the arguments were several, or a folder of charts.
	many bool
	// since is the revision of --changed.
	since string
	// Verdicts are the words for a chart without an error among its findings and for one with, if not the usual.
	Verdicts [2]string
}

// A Member is one chart of a Batch.
type Member struct {
	// Ref is the chart as it was given or found.
	Ref   string
	Chart *chart.Chart
	// Pair and Old are set in a comparison, where Old or Chart is nil if that side lacks the chart.
	Pair source.Pair
	Old  *chart.Chart
	// Report is the chart's part of the report, which the work fills in.
	Report report.Report

	// dir is the chart's place in the work tree, if it has one.
	dir              string
	found, unchanged bool
	err              error
}

// unsuited is the error of a chart that a command has nothing to do for.
type unsuited struct{ error }

// IsFound reports whether the chart was not named, but found in a folder.
func (m *Member) IsFound() bool { return m.found }

// Unsuited leaves a chart that was found in a folder out of the batch, for the reason given. For a chart that was
// named, the reason is an error like any other.
func (m *Member) Unsuited(reason error) error {
	if m.found {
		return unsuited{reason}
	}
	return reason
}

// Many reports whether the arguments were several, or a folder of charts, however many charts are left of them.
func (b *Batch) Many() bool { return b.many }

// Members lists the charts that still take part.
func (b *Batch) Members() []*Member {
	return slices.DeleteFunc(slices.Clone(b.members), func(m *Member) bool { return m.unchanged || m.err != nil })
}

// RefuseMany fails if one of the flags, which suit a single chart, was given for several.
func (b *Batch) RefuseMany(flags ...string) error {
	for _, flag := range flags {
		if b.cmd.Flags().Changed(flag) && len(b.members) > 1 {
			return fmt.Errorf("--%s takes one chart, and there are %d", flag, len(b.members))
		}
	}
	return nil
}

// Each works on the members, on all cores. Its error ends the command.
func (b *Batch) Each(work func(*Member) error) error {
	members := b.Members()
	return cores.Each(len(members), func(i int) error { return b.do(members[i], work) })
}

// Map is Each for work that has a result.
func Map[T any](b *Batch, work func(*Member) (T, error)) (map[*Member]T, error) {
	results := map[*Member]T{}
	var lock sync.Mutex
	return results, b.Each(func(m *Member) error {
		result, err := work(m)
		lock.Lock()
		defer lock.Unlock()
		results[m] = result
		return err
	})
}

// InTurn is Each for one member after another.
func (b *Batch) InTurn(work func(*Member) error) error {
	for _, m := range b.Members() {
		if err := b.do(m, work); err != nil {
			return err
		}
	}
	return nil
}

func (b *Batch) do(m *Member, work func(*Member) error) error {
	ctx := b.cmd.Context()
	if ctx.Err() == nil {
		m.err = work(m)
	}
	if b.many || ctx.Err() != nil {
		return ctx.Err()
	}
	return m.err
}

// Label starts each line with the member's name, if there may be others.
func (b *Batch) Label(m *Member, lines ...string) []string {
	if !b.many {
		return lines
	}
	labelled := make([]string, len(lines))
	for i, line := range lines {
		labelled[i] = m.Ref + ": " + line
	}
	return labelled
}

// Report joins the members' reports, in order.
func (b *Batch) Report() report.Report {
	var all report.Report
	for _, m := range b.members {
		all.Add(m.Report)
	}
	return all
}

// Print writes a report, with what became of the charts. It returns the errors of the members, if there are any.
func (b *Batch) Print(output Output, r report.Report) error {
	var failures, leftOut []error
	for _, m := range b.members {
		if m.err == nil {
			continue
		}
		text := errorText(b.cmd, m.err)
		if _, is := errors.AsType[unsuited](m.err); is {
			leftOut = append(leftOut, m.err)
			r.Summary = slices.Insert(slices.Clip(r.Summary), len(leftOut)-1, "Left out "+text)
			continue
		}
		if strings.Contains(m.err.Error(), m.Ref) {
			failures = append(failures, m.err)
		} else {
			failures = append(failures, fmt.Errorf("%s: %w", m.Ref, m.err))
		}
		// People read standard error, and a dashboard that had only the report would show all green.
		if output.Format != report.Text {
			r.Findings = slices.Insert(slices.Clip(r.Findings), len(failures)-1,
				finding.Finding{Severity: finding.Error, Check: finding.UnusableChart, Chart: m.Ref, Message: text})
		}
	}
	if len(leftOut) == len(b.members) && b.since == "" {
		return errors.Join(append(leftOut, errors.New("there is no chart left to work on"))...)
	}
	if !slices.ContainsFunc(b.members, func(m *Member) bool { return !m.unchanged }) {
		r.Summary = []string{"No chart has changed since " + b.since + "."}
		// These formats have no summary.
		if output.Format == report.JSON || output.Format == report.JUnit {
			b.cmd.PrintErrln(report.Inert(r.Summary[0]))
		}
	} else if b.many {
		r.Summary = append(r.Summary, b.totals(r, len(failures), len(leftOut)))
	}
	err := output.Print(b.cmd, r)
	if err != nil && !errors.Is(err, ErrFindings) {
		return err
	}
	if failures != nil {
		return errors.Join(failures...)
	}
	return err
}

func (b *Batch) totals(r report.Report, unusable, leftOut int) string {
	failed := 0
	for _, m := range b.Members() {
		isOwnError := func(f finding.Finding) bool { return f.Chart == m.Ref && f.Severity == finding.Error }
		if finding.HasError(m.Report.Findings) || slices.ContainsFunc(r.Findings, isOwnError) {
			failed++
		}
	}
	words := b.Verdicts
	if words[0] == "" {
		words = [2]string{"passed", "failed"}
	}
	line := fmt.Sprintf("Charts: %d %s, %d %s", len(b.Members())-failed, words[0], failed, words[1])
	add := func(count int, what string) {
		if count > 0 {
			line += fmt.Sprintf(", %d %s", count, what)
		}
	}
	add(unusable, "unusable")
	add(leftOut, "left out")
	add(len(b.members)-len(b.Members())-unusable-leftOut, "unchanged since "+b.since)
	return line
}
