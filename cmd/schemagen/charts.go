package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/gomodule"
	"github.com/chartest/chartest/internal/cli"
	"github.com/chartest/chartest/internal/schemagen/chartschema"
	"github.com/chartest/chartest/internal/schemagen/gosource"
)

// bindTypedCharts adds the flags of a command that reads each chart's Go types.
func bindTypedCharts(cmd *cobra.Command, charts *cli.Charts, source *chartschema.Source) {
	charts.Local, charts.Libraries = true, true
	// Types that lie in a module may import any package of the repository.
	charts.AlsoReads = func(dir, file string) bool {
		isGo := filepath.Ext(file) == ".go" || slices.Contains([]string{"go.mod", "go.work"}, filepath.Base(file))
		if !isGo {
			return false
		}
		types := cmp.Or(source.From, gosource.Find(dir))
		if types == "" {
			return false
		}
		module, err := gomodule.Around(types)
		return module != nil || err != nil
	}
	charts.Bind(cmd)
}

func requireFolder(loaded *chart.Chart) error {
	if loaded.Dir == "" {
		return fmt.Errorf("%s: an archive cannot be written to; unpack it first", loaded.Path)
	}
	return nil
}

// leaveOutUntyped lets a folder hold charts that have no Go types yet.
func leaveOutUntyped(m *cli.Member, err error) error {
	if errors.Is(err, chartschema.ErrNoSource) {
		return m.Unsuited(err)
	}
	return err
}
