// Package source opens the chart that a command's argument names, wherever it is.
// Only commands import it, so that a Go suite does not link Helm's network code.
package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chartest/chartest/internal/chart"
)

// Help describes the forms of a chart argument, for a command's long help.
const Help = `A chart is a folder, an archive, REPO/NAME[@VERSION] from a repository that Helm
knows, an https:// or oci:// address, or a git revision as REVISION:FOLDER.`

// Options say how to find a chart that is not a local file. As in Helm, other charts ignore them.
type Options struct {
	// Version is the version, or range of versions, of a chart in a repository or registry. The default is the latest.
	Version string
	// PlainHTTP talks to a registry without TLS.
	PlainHTTP bool
	// Dir is the chart's folder for a git revision that names none. The default is the current folder.
	Dir string
	// DependencyUpdate fetches the dependencies that a folder lacks into its charts/.
	DependencyUpdate bool

	downloads *downloads
	// lackedBeside are missing from the folder that a revision is compared with.
	lackedBeside []chart.Missing
}

// Bind adds the flags of Open to cmd.
func (o *Options) Bind(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.Version, "version", "", "version, or range of versions, of a chart in a repository or registry (default: the latest)")
	o.BindDependencies(cmd)
}

// BindDependencies adds the flags of Load to cmd.
func (o *Options) BindDependencies(cmd *cobra.Command) {
	o.downloads = new(downloads)
	cmd.Flags().BoolVar(&o.DependencyUpdate, "dependency-update", false,
		"fetch the dependencies that are missing from charts/, at the versions of Chart.lock")
	cmd.Flags().BoolVar(&o.PlainHTTP, "plain-http", false, "talk to an oci:// registry without TLS")
}

// Open loads the chart that ref names. It takes the first of these readings that fits:
//
//	a folder or archive
//	a URL, such as https://… or oci://…
//	REPO/NAME or REPO/NAME@VERSION, where Helm's configuration has a repository REPO
//	REVISION:FOLDER or REVISION of the git repository here; "git:" before it rules out the other readings
//
// The chart's Path is ref, less any credentials. Only a local folder gives it a Dir.
func Open(ctx context.Context, ref string, opts Options) (*chart.Chart, error) {
	if _, err := os.Lstat(ref); err == nil || errors.Is(err, fs.ErrPermission) {
		return Load(ctx, ref, opts)
	}
	if strings.Contains(ref, "://") {
		return download(ctx, ref, opts)
	}
	revision, onlyGit := strings.CutPrefix(ref, "git:")
	if !onlyGit {
		if known, err := inRepository(ref); err != nil {
			return nil, err
		} else if known {
			return download(ctx, ref, opts)
		}
	}
	chart, err := openRevision(ctx, ref, revision, opts)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err == nil || onlyGit || strings.Contains(ref, ":") {
		return chart, err
	}
	return nil, explainUnknown(ref, err)
}

// explainUnknown words the error for an argument that may have been meant as a path, or as a revision.
func explainUnknown(ref string, err error) error {
	const unknown = "%s: no such chart folder or archive, and no Helm repository or git revision has that name"
	_, gitFailed := errors.AsType[gitError](err)
	switch {
	case errors.Is(err, errShallow):
		return fmt.Errorf(unknown+"\n    If it is a revision, %w", ref, errShallow)
	case errors.Is(err, errNoRevision) || errors.Is(err, errNoRepository):
		return fmt.Errorf(unknown, ref)
	case gitFailed:
		return fmt.Errorf("%s: no such chart folder or archive; as a revision, %w", ref, errors.Unwrap(err))
	}
	return err
}

// revisionSpec returns ref without "git:", and whether Open would read it as a revision.
func revisionSpec(ref string) (spec string, isRevision bool) {
	if _, err := os.Lstat(ref); err == nil || strings.Contains(ref, "://") {
		return "", false
	}
	if spec, onlyGit := strings.CutPrefix(ref, "git:"); onlyGit {
		return spec, true
	}
	known, err := inRepository(ref)
	return ref, !known && err == nil
}
