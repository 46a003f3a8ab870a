// Package program renders with a Helm program of the user's, for --helm. It is no engine: it has no seeding, probes
// or template lines, and no limit but time.
package program

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/jsonschema"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render"
)

// At returns the Helm program at a path, or nil if the path is empty.
func At(path string) render.Program {
	if path == "" {
		return nil
	}
	return helm(path)
}

type helm string

func (helm) Check(q render.Request) error {
	switch {
	case q.WithDefaults().Capabilities != render.HelmAPIs:
		return errors.New("--helm needs `capabilities: helm` or --capabilities helm, because `helm template` cannot leave out APIs that a cluster lacks")
	case len(q.Lookup) > 0:
		return errors.New("--helm cannot honour `lookup`: `helm template` looks nothing up")
	case q.Cover:
		return errors.New("--helm cannot measure coverage: that takes the built-in engine")
	case q.NeedsNotes:
		return errors.New("--helm cannot honour `includeNotes`: `helm template` does not print NOTES.txt")
	}
	return nil
}

// Render runs `helm template`. The program judges the values, since Helm versions merge nulls differently.
func (h helm) Render(ctx context.Context, j *render.Job) (*render.Result, error) {
	if err := h.Check(j.Request); err != nil {
		return nil, err
	}
	result := j.Result()
	if j.Release != nil && result.Failed() {
		if refusals := withheldRefusals(j); refusals != nil {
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
	args, err := staged.job(j)
	if err != nil {
		return nil, err
	}

	limited, cancel := context.WithTimeout(ctx, j.Time)
	defer cancel()
	var stdout, stderr bytes.Buffer
	program := exec.CommandContext(limited, string(h), args...)
	program.Stdout, program.Stderr, program.WaitDelay = &stdout, &stderr, time.Second
	err = program.Run()
	_, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case limited.Err() != nil:
		result.Findings = []finding.Finding{{Severity: finding.Error, Check: finding.TemplateLimit,
			Message: fmt.Sprintf("%s is still running after %s", h, j.Time)}}
	case exited && result.Failed():
		// Our findings name the same fault, and with its line.
	case exited:
		result.Findings = []finding.Finding{errorFinding(j, staged.inUsersNames(stderr.String()))}
	case err != nil:
		return nil, fmt.Errorf("--helm: %w", err)
	case j.Release != nil:
		result.Findings = slices.DeleteFunc(result.Findings, func(f finding.Finding) bool { return f.Severity == finding.Error })
		result.Findings = append(result.Findings, loggedHooks(stderr.String())...)
		j.Collect(splitStream(stdout.String()), result)
	}
	return result, nil
}

// needsOtherDocuments reports whether the program would fetch something to apply a schema.
func needsOtherDocuments(schema []byte) bool {
	_, err := jsonschema.Compile("", schema)
	return errors.As(err, new(*jsonschema.ExternalRefError))
}

// withheldRefusals returns the findings of the schemas that the program is not given, if they refuse the values.
func withheldRefusals(j *render.Job) []finding.Finding {
	var findings []finding.Finding
	for c, keys := range j.Release.Charts {
		found := j.Release.ValidateOne(c, keys, j.Values)
		if finding.HasError(found) && needsOtherDocuments(c.Schema()) {
			findings = append(findings, found...)
		}
	}
	return findings
}

// splitStream reads the output of `helm template`. A template's documents become one text again, in Helm's order.
func splitStream(stream string) []manifest.Output {
	var outputs []manifest.Output
	for _, text := range manifest.DocumentsWithEnds(stream) {
		// The program adds this newline to each document.
		text = strings.TrimSuffix(text, "\n")
		header, body, _ := strings.Cut(text, "\n")
		name, found := strings.CutPrefix(strings.TrimSpace(header), "# Source: ")
		switch {
		case found:
			outputs = append(outputs, manifest.Output{Template: render.OutputName(name), Text: body})
		case len(outputs) > 0:
			outputs[len(outputs)-1].Text += "\n---\n" + text
		}
	}
	return outputs
}
