package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chart/source"
	"github.com/chartest/chartest/internal/cores"
)

// FolderHelp ends the long help of a command that takes folders of charts.
const FolderHelp = "\n\nA folder of charts stands for all charts in it, and --changed picks among them."

// Charts turns a command's arguments into a Batch. It holds the flags that pick charts and say how to open them.
type Charts struct {
	Source source.Options
	// Local refuses what is not a folder or an archive.
	Local bool
	// Libraries takes a library for a chart like any other. Otherwise it stands for the charts that test it.
	Libraries bool
	// AlsoReads reports whether the command reads a file for the chart in dir, beyond what the chart and its tests do.
	AlsoReads func(dir, file string) bool

	changed string
}

const changedFlag = "changed"

// Bind adds the flags to cmd.
func (c *Charts) Bind(cmd *cobra.Command) {
	c.BindChanged(cmd)
	if c.Local {
		c.Source.BindDependencies(cmd)
	} else {
		c.Source.Bind(cmd)
	}
}

// BindChanged adds only --changed, for a command that opens no chart.
func (c *Charts) BindChanged(cmd *cobra.Command) {
	cmd.Flags().StringVar(&c.changed, changedFlag, "",
		"take only the charts that a change since the merge base with this git `revision` bears on")
}

// Open loads the charts that the arguments stand for. The default is the current folder.
func (c *Charts) Open(cmd *cobra.Command, args []string) (*Batch, error) {
	b, err := c.pick(cmd, args)
	if err != nil {
		return nil, err
	}
	open := source.Open
	if c.Local {
		open = source.Load
	}
	return b, c.load(b, func(m *Member) (err error) {
		m.Chart, err = open(cmd.Context(), m.Ref, c.Source)
		return err
	})
}

// List returns the charts that Open would load, and an error for each argument that stands for none.
func (c *Charts) List(cmd *cobra.Command, args []string) (refs []string, err error) {
	b, err := c.pick(cmd, args)
	if err != nil {
		return nil, err
	}
	for _, m := range b.members {
		if _, missing := os.Stat(m.Ref); m.err != nil || missing != nil {
			err = errors.Join(err, cmp.Or(m.err, missing))
		} else if !m.unchanged {
			refs = append(refs, m.Ref)
		}
	}
	return refs, err
}

func (c *Charts) pick(cmd *cobra.Command, args []string) (*Batch, error) {
	b := &Batch{cmd: cmd, many: len(args) > 1}
	var seen []os.FileInfo
	for _, arg := range ChartArgs(args) {
		refs, err := c.expand(arg)
		if err != nil && len(args) < 2 {
			return nil, err
		} else if err != nil {
			b.members = append(b.members, &Member{Ref: arg, err: err})
		}
		for _, ref := range refs {
			// Two workers must not write to one chart.
			if info, err := os.Stat(ref); err == nil {
				if slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
					continue
				}
				seen = append(seen, info)
			}
			b.members = append(b.members, &Member{Ref: ref, dir: ref, found: ref != arg})
			b.many = b.many || ref != arg
		}
	}
	return b, c.narrow(b)
}

// OpenPairs loads the two sides of each chart that the arguments of a comparison stand for.
func (c *Charts) OpenPairs(cmd *cobra.Command, before, after string) (*Batch, error) {
	pairs, many, err := source.Pairs(cmd.Context(), [2]string{before, after}, c.Libraries)
	if err != nil {
		return nil, err
	}
	b := &Batch{cmd: cmd, many: many}
	for _, pair := range pairs {
		b.members = append(b.members, &Member{Ref: pair.Refs[1], Pair: pair, dir: pair.Dir, found: many})
	}
	if err := c.narrow(b); err != nil {
		return nil, err
	}
	return b, c.load(b, func(m *Member) error {
		charts, err := m.Pair.Open(cmd.Context(), c.Source)
		m.Old, m.Chart = charts[0], charts[1]
		return err
	})
}

// load opens all charts before any work, because one may be reading the folder that the work on another writes to.
func (c *Charts) load(b *Batch, open func(*Member) error) error {
	if c.Source.DependencyUpdate {
		return b.InTurn(open)
	}
	return b.Each(open)
}

func (c *Charts) expand(arg string) ([]string, error) {
	if !layout.MayHoldCharts(arg) {
		return []string{arg}, nil
	}
	if !c.Libraries {
		return layout.ChartsIn(arg)
	}
	if chart.IsChartDir(arg) {
		return []string{arg}, nil
	}
	found, err := layout.FindCharts(arg, true)
	if err == nil && found == nil {
		err = fmt.Errorf("%s: not a chart: it has no Chart.yaml, nor has a folder in it that is not excluded", arg)
	}
	return found, err
}

// narrow applies --changed.
func (c *Charts) narrow(b *Batch) error {
	if !b.cmd.Flags().Changed(changedFlag) {
		if c.changed = hookRevision(b.cmd); c.changed == "" {
			return nil
		}
	}
	// An unset variable in a CI job must not pass for a revision.
	if c.changed == "" {
		return errors.New("--changed: the revision is empty")
	}
	changes := map[string]*source.Changes{}
	for _, m := range b.members {
		if m.err != nil {
			continue
		}
		if _, err := os.Stat(m.dir); err != nil && m.Pair.Dir == "" {
			return fmt.Errorf("--changed picks among charts in the work tree, and %s is none", m.Ref)
		}
		if top := layout.Repository(m.dir); changes[top] == nil {
			var err error
			if changes[top], err = source.ChangesSince(b.cmd.Context(), c.changed, m.dir); err != nil {
				return fmt.Errorf("--changed: %w", err)
			}
		}
	}
	b.since = c.changed
	return cores.Each(len(b.members), func(i int) error {
		if m := b.members[i]; m.err == nil {
			m.unchanged = !c.isTouched(b.cmd, m.dir, changes[layout.Repository(m.dir)])
		}
		return b.cmd.Context().Err()
	})
}

func (c *Charts) isTouched(cmd *cobra.Command, dir string, changes *source.Changes) bool {
	if len(changes.Files) == 0 {
		return false
	}
	if changes.Touch(dir) || slices.ContainsFunc(pathsInFlags(cmd), changes.Touch) {
		return true
	}
	if c.AlsoReads != nil && slices.ContainsFunc(changes.Files, func(file string) bool { return c.AlsoReads(dir, file) }) {
		return true
	}
	tests, _ := cmd.Flags().GetString("tests") // Not every command has it.
	if !chart.IsChartDir(dir) && tests == "" {
		return false
	}
	inputs, err := layout.OutsideInputs(dir, layout.Options{Tests: tests})
	// The change may be what broke the tests, as by deleting a file that they name.
	if err != nil || slices.ContainsFunc(changes.Files, inputs.Include) {
		return true
	}
	// The way to a file may have changed: a link, or a submodule.
	return slices.ContainsFunc(slices.Concat(inputs.Files, inputs.Links), changes.Touch)
}

// pathsInFlags returns the files and folders that the command line gives to every chart.
func pathsInFlags(cmd *cobra.Command) (paths []string) {
	for _, name := range []string{"values", "crds", "tests", "from", "output", "set-file"} {
		flag := cmd.Flags().Lookup(name)
		if flag == nil || !flag.Changed {
			continue
		}
		values := []string{flag.Value.String()}
		if list, isList := flag.Value.(pflag.SliceValue); isList {
			values = list.GetSlice()
		}
		if name != "set-file" {
			paths = append(paths, values...)
			continue
		}
		for pair := range strings.SplitSeq(strings.Join(values, ","), ",") {
			_, file, _ := strings.Cut(pair, "=")
			paths = append(paths, filepath.Clean(file))
		}
	}
	return paths
}
