package render

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render/rewrite"
)

// CheckForProgram fails for a request that a Helm program cannot honour.
func (q Request) CheckForProgram() error {
	switch {
	case q.WithDefaults().Capabilities != HelmAPIs:
		return errors.New("--helm needs `capabilities: helm`, because `helm template` cannot leave out APIs that a cluster lacks")
	case len(q.Lookup) > 0:
		return errors.New("--helm cannot honour `lookup`: `helm template` looks nothing up")
	case q.Cover:
		return errors.New("--helm cannot measure coverage: that takes the built-in engine")
	}
	return nil
}

// renderWithProgram runs `helm template`. The program judges the values, since Helm versions merge nulls differently.
func (r *Renderer) renderWithProgram(ctx context.Context, j *job, result *Result) (*Result, error) {
	if err := j.CheckForProgram(); err != nil {
		return nil, err
	}
	if j.release != nil && result.Failed() {
		if refusals := j.release.WithheldRefusals(j.Values); refusals != nil {
			result.Findings = refusals
			return result, nil
		}
	}
	dir, err := os.MkdirTemp("", "chartest-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	staged := &staging{dir: dir}
	args, err := r.stage(j, staged)
	if err != nil {
		return nil, err
	}

	allowed := cmp.Or(r.opts.Limits.Time, rewrite.DefaultTime)
	limited, cancel := context.WithTimeout(ctx, allowed)
	defer cancel()
	var stdout, stderr bytes.Buffer
	program := exec.CommandContext(limited, r.opts.Helm, args...)
	program.Stdout, program.Stderr, program.WaitDelay = &stdout, &stderr, time.Second
	err = program.Run()
	_, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case limited.Err() != nil:
		result.Findings = []finding.Finding{{Severity: finding.Error, Check: finding.TemplateLimit,
			Message: fmt.Sprintf("%s is still running after %s", r.opts.Helm, allowed)}}
	case exited && result.Failed():
		// Our findings name the same fault, and with its line.
	case exited:
		result.Findings = []finding.Finding{r.programFinding(j, staged.inUsersNames(stderr.String()))}
	case err != nil:
		return nil, fmt.Errorf("--helm: %w", err)
	case j.release != nil:
		result.Findings = slices.DeleteFunc(result.Findings, func(f finding.Finding) bool { return f.Severity == finding.Error })
		result.Findings = append(result.Findings, loggedHooks(stderr.String())...)
		r.collect(j, splitStream(stdout.String()), result)
	}
	return result, nil
}

// stage writes the chart, with its pins, and the values. It returns Helm's arguments.
func (r *Renderer) stage(j *job, staged *staging) ([]string, error) {
	tree := r.chart.Tree()
	var settle func(c *helmchart.Chart)
	settle = func(c *helmchart.Chart) {
		r.pin(c, j.pins)
		if j.pins.lf {
			c.Templates = slices.Clone(c.Templates)
			for i, file := range c.Templates {
				c.Templates[i] = withLF(file)
			}
		}
		// The program would fetch what the schema refers to.
		if chart.NeedsOtherDocuments(c.Schema) {
			c.Schema = nil
		}
		// An old chart's requirements.yaml would bring the real versions back.
		if c.Metadata.APIVersion == helmchart.APIVersionV1 {
			c.Files = slices.DeleteFunc(slices.Clone(c.Files), func(f *helmchart.File) bool { return f.Name == "requirements.yaml" })
			requirements, _ := json.Marshal(map[string][]*helmchart.Dependency{"dependencies": c.Metadata.Dependencies})
			c.Files = append(c.Files, &helmchart.File{Name: "requirements.yaml", Data: requirements})
		}
		for _, sub := range c.Dependencies() {
			settle(sub)
		}
	}
	settle(tree)
	archive, err := chartutil.Save(tree, staged.dir)
	if err != nil {
		return nil, fmt.Errorf("package %s: %w", r.chart.Path, err)
	}
	staged.names = append(staged.names, archive, r.chart.Path)
	values, err := staged.values(j.Values)
	if err != nil {
		return nil, err
	}
	args := []string{"template", j.ReleaseName, archive, "--namespace=" + j.Namespace, "--kube-version=" + j.KubeVersion}
	for _, api := range j.APIVersions {
		args = append(args, "--api-versions="+api)
	}
	if j.Upgrade {
		args = append(args, "--is-upgrade")
	}
	return append(args, values...), nil
}

// splitStream reads the output of `helm template`. A template's documents become one text again, in Helm's order.
func splitStream(stream string) []manifest.Output {
	var outputs []manifest.Output
	for _, text := range manifest.Documents(stream) {
		header, body, _ := strings.Cut(text, "\n")
		name, found := strings.CutPrefix(strings.TrimSpace(header), "# Source: ")
		switch {
		case found:
			outputs = append(outputs, manifest.Output{Template: template{name: name}.output(), Text: body})
		case len(outputs) > 0:
			outputs[len(outputs)-1].Text += "\n---\n" + text
		}
	}
	return outputs
}

func (r *Renderer) programFinding(j *job, stderr string) finding.Finding {
	_, text, found := strings.Cut(stderr, "Error: ")
	if !found {
		text = stderr
	}
	text, _, _ = strings.Cut(text, "\nUse --debug flag")
	text = strings.TrimSpace(text)
	if rest, found := strings.CutPrefix(text, "YAML parse error on "); found {
		name, cause, _ := strings.Cut(rest, ": ")
		return finding.Finding{Severity: finding.Error, Check: finding.YAMLSyntax, File: template{name: name}.output(),
			Message: "YAML parse error: " + cause, Hint: "The line counts in the rendered document. Run without --helm for the template's line."}
	}
	if strings.HasPrefix(text, "values don't meet the specifications") {
		return finding.Finding{Severity: finding.Error, Check: finding.ValuesSchema, Message: sortedSchemaError(text)}
	}
	// Helm 4 spreads each link of a template error over lines.
	link := regexp.MustCompile(`(?m)^\s*(\S+:\d+(?::\d+)?)\n\s+(executing .*>:)\n\s+`)
	f := r.templateFinding(j, errors.New(link.ReplaceAllString(text, "template: $1: $2 ")), template{}, nil)
	if strings.Contains(f.Hint, "--helm") {
		f.Hint = ""
	}
	return f
}

// sortedSchemaError undoes the map order in which Helm lists charts, their violations, and the names in one.
func sortedSchemaError(text string) string {
	names := regexp.MustCompile(`properties ('.*') not allowed`)
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if match := names.FindStringSubmatch(line); match != nil {
			sorted := slices.Sorted(strings.SplitSeq(match[1], ", "))
			lines[i] = strings.Replace(line, match[1], strings.Join(sorted, ", "), 1)
		}
	}
	return strings.Join(append(lines[:1], sortedOutline(lines[1:])...), "\n")
}

// sortedOutline returns the entries of an outline in order, each as one text with the sorted entries below it.
func sortedOutline(lines []string) []string {
	depth := func(line string) int { return len(line) - len(strings.TrimLeft(line, " -")) }
	var entries []string
	for len(lines) > 0 {
		end := 1
		for end < len(lines) && depth(lines[end]) > depth(lines[0]) {
			end++
		}
		entries = append(entries, strings.Join(append([]string{lines[0]}, sortedOutline(lines[1:end])...), "\n"))
		lines = lines[end:]
	}
	slices.Sort(entries)
	return entries
}
