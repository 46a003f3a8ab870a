package render

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	helmchart "helm.sh/helm/v3/pkg/chart"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// pins is what a render holds still for a golden's sake. The zero pins hold nothing.
type pins struct {
	version, appVersion versionPin
	// lf reads CRLF as LF, in templates and text files.
	lf bool
}

// A versionPin says what stands for a version. The earlier the pin, the fewer version bumps move a golden.
// Goldens depend on the pins and their order, so they never change.
type versionPin int

const (
	notPinned versionPin = iota
	pinLowest
	pinHighest
	pinWithinMajor
	pinWithinMinor
)

func (p versionPin) of(version string) string {
	if p == notPinned || version == "" {
		return version
	}
	if p == pinLowest {
		return PinnedVersion
	}
	parts := []string{"999", "999", "999"}
	copy(parts[:p-pinHighest], strings.Split(version, "."))
	return strings.Join(parts, ".")
}

// A Pinned is a render for a golden or a comparison. It is never judged.
type Pinned struct {
	*Result
	// Request gives this render again, as explaining a change takes.
	Request Request
}

// Pin returns the render that a golden holds: with LF line endings, and with the versions that the request pins.
// Actual is what Render gave for the request, and is returned if there is nothing to hold still or it has failed.
//
// A chart may refuse PinnedVersion and be right. It then gets the first pin that it takes or, if none, its own version.
func (r *Renderer) Pin(ctx context.Context, request Request, actual *Result) (Pinned, error) {
	if !actual.IsWhole() {
		return Pinned{actual, request}, nil
	}
	var tried pins
	for _, pin := range []versionPin{pinLowest, pinHighest, pinWithinMajor, pinWithinMinor, notPinned} {
		held := request
		held.pins = pins{lf: actual.tplMetCRLF || r.hasCRLF()}
		if request.PinVersion {
			held.pins.version = pin
		}
		if request.PinAppVersion {
			held.pins.appVersion = pin
		}
		if held.pins == tried || held.pins == (pins{}) {
			break
		}
		tried = held.pins
		result, err := r.Render(ctx, held)
		if err != nil || result.IsWhole() {
			return Pinned{result, held}, err
		}
	}
	return Pinned{actual, request}, nil
}

// IsWhole reports whether the templates ran to their end and all their output is YAML.
func (r *Result) IsWhole() bool {
	return !r.Failed() && !slices.ContainsFunc(r.Manifests, func(m manifest.Manifest) bool { return m.Err != nil })
}

// PinnedTree returns the whole chart, with the subcharts that are off, as the job's pins would have it written.
func (j *Job) PinnedTree() *helmchart.Chart {
	tree := j.Chart.Tree()
	for _, c := range chart.Flatten(tree) {
		j.renderer.pin(c, j.pins)
		if j.pins.lf {
			c.Templates = j.renderer.withLF(c.Templates)
		}
	}
	j.setAppVersion(tree)
	return tree
}

// pin applies pins to one chart of a release.
func (r *Renderer) pin(c *helmchart.Chart, p pins) {
	c.Metadata.Version, c.Metadata.AppVersion = p.version.of(c.Metadata.Version), p.appVersion.of(c.Metadata.AppVersion)
	for _, dep := range c.Metadata.Dependencies {
		if p.version == pinLowest {
			dep.Version = PinnedVersion
		} else if p.version != notPinned {
			// A Helm program finds an alias's chart by this range.
			dep.Version = "*"
		}
	}
	if p.lf {
		c.Files = r.withLF(c.Files)
	}
}

func (r *Renderer) withLF(files []*helmchart.File) []*helmchart.File {
	files = slices.Clone(files)
	for i, file := range files {
		files[i] = r.plainFiles.Get(file, len(file.Data), func() *helmchart.File { return withLF(file) })
	}
	return files
}

// hasCRLF reports whether reading CRLF as LF changes any file of the chart or its subcharts.
func hasCRLF(c *helmchart.Chart) bool {
	holds := func(file *helmchart.File) bool { return bytes.Contains(file.Data, []byte("\r\n")) }
	changes := func(file *helmchart.File) bool { return withLF(file) != file }
	return slices.ContainsFunc(c.Templates, holds) || slices.ContainsFunc(c.Files, changes) ||
		slices.ContainsFunc(c.Dependencies(), hasCRLF)
}

// withLF returns a text file as a checkout without CRLF would hold it.
func withLF(file *helmchart.File) *helmchart.File {
	if !bytes.Contains(file.Data, []byte("\r\n")) || bytes.IndexByte(file.Data, 0) >= 0 || !utf8.Valid(file.Data) {
		return file
	}
	return &helmchart.File{Name: file.Name, Data: bytes.ReplaceAll(file.Data, []byte("\r\n"), []byte("\n"))}
}
