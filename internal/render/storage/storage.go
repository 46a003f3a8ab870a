// Package storage tells whether a release fits into the Secret in which Helm stores it.
//
// Helm stores the root chart, the given values and the output as JSON, compressed as well as gzip can, in base64.
// Doing that takes longer than many renders, so it is left for a release that cheaper upper bounds do not clear.
package storage

import (
	"cmp"
	"compress/flate"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"helm.sh/helm/v3/pkg/chartutil"
	helmrelease "helm.sh/helm/v3/pkg/release"
	corev1 "k8s.io/api/core/v1"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render"
)

const (
	// room is how many compressed bytes fill a Secret.
	room = corev1.MaxSecretSize / 4 * 3
	// pieceSize is large enough for pieces to compress nearly as well as their whole.
	pieceSize = 256 << 10
	// gzipFrame is what gzip puts around the compressed bytes.
	gzipFrame = 18
)

// A bound is the sum of a release's parts, each compressed alone. That is more than Helm's one pass gives, but for the
// chance of where blocks end and for the keys around the parts. The share of the room that it leaves covers those.
type bound struct {
	level int
	share float64
}

// usualLevel is the one that flate.DefaultCompression stands for.
const usualLevel = 6

var bounds = []bound{{flate.BestSpeed, 0.95}, {usualLevel, 0.98}}

// A Gauge measures the releases of one chart. It is safe for concurrent use.
type Gauge struct {
	renderer *render.Renderer
	// chartJSON holds all that any release stores of the chart, and packedChart its size by each of bounds.
	chartJSON   func() ([]byte, error)
	packedChart []func() int
	pieces      data.Cache[piece, func() int]
}

type piece struct {
	text  string
	level int
}

// NewGauge does no work until it is asked.
func NewGauge(renderer *render.Renderer) *Gauge {
	g := &Gauge{renderer: renderer}
	g.chartJSON = sync.OnceValues(func() ([]byte, error) {
		// Helm merges the defaults of subcharts into those that it stores.
		parts := []any{renderer.Chart().Tree()}
		for _, sub := range renderer.Chart().All()[1:] {
			parts = append(parts, sub.Defaults())
		}
		return json.Marshal(parts)
	})
	for _, b := range bounds {
		g.packedChart = append(g.packedChart, sync.OnceValue(func() int {
			text, _ := g.chartJSON()
			return packedSize(text, b.level)
		}))
	}
	return g
}

// Check returns a finding if Helm could not store a release.
func (g *Gauge) Check(request render.Request, result *render.Result) ([]finding.Finding, error) {
	values := request.Engine.Reads(request.Values).Data
	chartJSON, chartErr := g.chartJSON()
	valuesJSON, valuesErr := json.Marshal(values)
	if err := errors.Join(chartErr, valuesErr); err != nil {
		return nil, fmt.Errorf("measuring the release: %w", err)
	}
	texts, names := []string{string(valuesJSON), result.Notes}, strings.Builder{}
	for _, m := range result.Manifests {
		if m.Err != nil {
			// Helm stops there, and stores nothing.
			return nil, nil
		}
		texts = append(texts, m.Written)
		names.WriteString("---\n# Source: " + g.renderer.Chart().Name() + "/" + m.Template + "\n")
	}
	if g.surelyFits(len(chartJSON), append(texts, names.String())) {
		return nil, nil
	}
	// Many small documents compress far better together, but any change to one then costs its whole run.
	if g.surelyFits(len(chartJSON), append(runsOf(result.Manifests), string(valuesJSON), result.Notes)) {
		return nil, nil
	}
	size, stored := g.storedSize(request, values, result)
	if !stored || size <= corev1.MaxSecretSize {
		return nil, nil
	}
	f := finding.Finding{Severity: finding.Error, Check: finding.ReleaseTooLarge, File: chartutil.ChartfileName,
		Message: fmt.Sprintf("Helm would store the release as %d KiB, and its Secret holds %d KiB; most of it is %s",
			(size+1023)>>10, corev1.MaxSecretSize>>10, largestParts(g.renderer.Chart(), valuesJSON, result))}
	f.Hint = finding.ShrinkRelease
	return []finding.Finding{f}, nil
}

// runsOf joins the manifests of one kind and folder, which Helm stores next to each other.
func runsOf(manifests []manifest.Manifest) (texts []string) {
	for _, run := range data.GroupBy(manifests, func(m manifest.Manifest) string {
		if len(m.Objects) != 1 || m.Objects[0].Hook() != nil {
			return fmt.Sprint(m.Template, ":", m.Line)
		}
		return m.Objects[0].Kind + " " + path.Dir(m.Template)
	}) {
		var text strings.Builder
		for _, m := range run {
			text.WriteString("---\n# Source: " + m.Template + "\n" + m.Written + "\n")
		}
		texts = append(texts, text.String())
	}
	return texts
}

// surelyFits compresses no more than it takes to clear a release. What it has not compressed counts in full.
func (g *Gauge) surelyFits(chartSize int, texts []string) bool {
	pieces, plain := cut(texts), 0
	for _, text := range pieces {
		plain += len(text)
	}
	if float64(chartSize+plain) <= bounds[0].share*room {
		return true
	}
	g.pieces.Fit(len(bounds) * plain)
	for i, b := range bounds {
		size, limit := g.packedChart[i]()+plain, int(b.share*room)
		packed := g.packedChart[i]()
		for _, text := range pieces {
			if size <= limit || packed > limit {
				break
			}
			own := g.packedPiece(piece{text, b.level})
			size, packed = size+own-len(text), packed+own
		}
		if size <= limit {
			return true
		}
	}
	return false
}

// cut returns texts in pieces, the longest first. It cuts from the end, since cases change a large document, such as
// a CRD, mostly in its metadata.
func cut(texts []string) []string {
	var pieces []string
	for _, text := range texts {
		for ; len(text) > pieceSize; text = text[:len(text)-pieceSize] {
			pieces = append(pieces, text[len(text)-pieceSize:])
		}
		pieces = append(pieces, text)
	}
	slices.SortStableFunc(pieces, func(a, b string) int { return len(b) - len(a) })
	return pieces
}

func (g *Gauge) packedPiece(p piece) int {
	size, found := g.pieces.Load(p)
	if !found {
		// The cache must not keep the whole output alive.
		p.text = strings.Clone(p.text)
		size = g.pieces.Get(p, len(p.text), func() func() int {
			return sync.OnceValue(func() int { return packedAsJSON(p.text, p.level) })
		})
	}
	return size()
}

// storedSize encodes a release as Helm does, to within the few hundred bytes of its times and of what describes its
// hooks. It is not stored if Helm fails before that.
func (g *Gauge) storedSize(request render.Request, values map[string]any, result *render.Result) (size int, stored bool) {
	tree := g.renderer.Chart().As(request.Engine).Tree()
	if chartutil.ProcessDependenciesWithMerge(tree, data.Clone(values)) != nil {
		return 0, false
	}
	stream, err := g.renderer.Stream(request.Engine, nil, result.Manifests)
	if err != nil {
		return 0, false
	}
	text, err := json.Marshal(helmrelease.Release{
		Info: &helmrelease.Info{Notes: result.Notes}, Chart: tree, Config: values, Manifest: stream})
	return base64.StdEncoding.EncodedLen(gzipFrame + packedSize(text, flate.BestCompression)), err == nil
}

// largestParts names what takes the most room.
func largestParts(c *chart.Chart, valuesJSON []byte, result *render.Result) string {
	const level, named = flate.BestSpeed, 3
	sizes := map[string]int{"the given values": packedSize(valuesJSON, level)}
	tree := c.Tree()
	sizes[chartutil.SchemafileName] = packedAsJSON(tree.Schema, level)
	sizes[chartutil.ValuesfileName] = packedAsJSON(tree.Values, level)
	for _, file := range slices.Concat(tree.Templates, tree.Files) {
		// A folder of many small files is as likely a cause as one large file.
		top, _, isFolder := strings.Cut(file.Name, "/")
		if isFolder {
			top += "/"
		}
		sizes[top] += packedAsJSON(file.Data, level)
	}
	for _, m := range result.Manifests {
		sizes["the output of "+m.Template] += packedAsJSON(m.Written, level)
	}
	parts := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int {
		return cmp.Or(sizes[b]-sizes[a], strings.Compare(a, b))
	})
	largest := sizes[parts[0]]
	parts = slices.DeleteFunc(parts[:named], func(name string) bool { return sizes[name] < largest/10 })
	return strings.Join(parts, ", ")
}

// packedAsJSON takes only values that have a form in JSON.
func packedAsJSON(value any, level int) int {
	text, _ := json.Marshal(value)
	return packedSize(text, level)
}

type byteCount int

func (n *byteCount) Write(p []byte) (int, error) {
	*n += byteCount(len(p))
	return len(p), nil
}

// writers holds idle ones by level. A new one takes a megabyte, which costs more than a small document does.
var writers [flate.BestCompression + 1]sync.Pool

func packedSize(text []byte, level int) int {
	var size byteCount
	// Neither our levels nor a byteCount can fail.
	w, found := writers[level].Get().(*flate.Writer)
	if found {
		w.Reset(&size)
	} else {
		w, _ = flate.NewWriter(&size, level)
	}
	defer writers[level].Put(w)
	_, _ = w.Write(text)
	_ = w.Close()
	return int(size)
}
