package suite

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/chartest/change"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/golden"
	"github.com/chartest/chartest/internal/data/yamlfile"
	"github.com/chartest/chartest/internal/finding/suggest"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render"
)

// SettingsOf returns a target as chartest.yaml spells it.
func SettingsOf(target render.Target) layout.Shared {
	settings := layout.Shared{
		Engine:      string(target.Engine),
		KubeVersion: target.KubeVersion, Capabilities: string(target.Capabilities), APIVersions: target.APIVersions,
	}
	release := layout.Release{Name: target.ReleaseName, Namespace: target.Namespace, Upgrade: target.Upgrade}
	if release != (layout.Release{}) {
		settings.Release = &release
	}
	return settings
}

func targetOf(settings layout.Shared) render.Target {
	release := cmp.Or(settings.Release, &layout.Release{})
	return render.Target{
		ReleaseName: release.Name, Namespace: release.Namespace, Upgrade: release.Upgrade,
		Engine: chart.Engine(settings.Engine), KubeVersion: settings.KubeVersion, APIVersions: settings.APIVersions,
		Capabilities: render.Capabilities(settings.Capabilities),
	}
}

func (p *planner) resolve(written *layout.Case) (*Case, error) {
	settings := written.Settings
	c := &Case{
		Name: written.Name, File: written.File, Line: written.Line, Error: written.Error, Labels: settings.Labels,
		Written:     written,
		generated:   written.Generated,
		hasGolden:   written.Error == "" && settings.Golden != layout.GoldenNone,
		includeCRDs: *settings.IncludeCRDs, includeNotes: *settings.IncludeNotes, templates: settings.Templates,
	}
	if settings.Golden == layout.GoldenFull {
		c.form = golden.Full
	}
	for _, block := range written.Blocks() {
		if at, err := firstFault(block); err != nil {
			return nil, at.Errorf("%v", err)
		}
	}
	for _, m := range settings.Mask {
		mask, _ := change.ParseMask(m.Object, m.Path) // firstFault has tried it.
		c.masks = append(c.masks, mask)
	}
	request := &c.Request
	request.Target, request.Values = targetOf(settings), written.Values
	request.AppVersion = settings.AppVersion
	request.PinVersion, request.PinAppVersion = *settings.PinVersion, *settings.PinAppVersion
	request.Rules, request.Asserts, request.Strict = check.Rules(*settings.Checks), settings.Assert, p.strict
	var err error
	if request.Lookup, err = p.lookup(written); err != nil {
		return nil, err
	}
	if request.CRDs, err = p.readCRDs(written); err != nil {
		return nil, err
	}
	return c, p.checkTemplates(written)
}

// firstFault returns a setting that has the right shape and no meaning, with its place.
func firstFault(block layout.Block) (at layout.Place, err error) {
	if err := (render.Target{ReleaseName: targetOf(block.Shared).ReleaseName}).Check(); err != nil {
		return block.At.Below("release", "name"), err
	}
	if err := (render.Target{KubeVersion: block.KubeVersion}).Check(); err != nil {
		return block.At.Below("kubeVersion"), err
	}
	if block.Checks != nil {
		if err := check.Rules(*block.Checks).Validate(); err != nil {
			return block.At.Below("checks"), err
		}
	}
	for i, assert := range block.Assert {
		if err := check.ValidateAssert(assert); err != nil {
			return block.At.Below("assert", i), err
		}
	}
	for i, mask := range block.Mask {
		if _, err := change.ParseMask(mask.Object, mask.Path); err != nil {
			return block.At.Below("mask", i), err
		}
	}
	return at, nil
}

func (p *planner) lookup(c *layout.Case) ([]*manifest.Object, error) {
	var objects []*manifest.Object
	for i, fields := range c.Settings.Lookup {
		// A cluster's answer has int64 where a values file has float64.
		var asServed map[string]any
		asJSON, err := json.Marshal(fields)
		if err == nil {
			err = utiljson.Unmarshal(asJSON, &asServed)
		}
		object := manifest.NewObject(asServed)
		if err != nil || object.APIVersion == "" || object.Kind == "" || object.Name == "" {
			return nil, c.At("lookup").Below(i).Errorf("want an object with apiVersion, kind and metadata.name")
		}
		objects = append(objects, object)
	}
	return objects, nil
}

// checkTemplates fails for a pattern that selects no template.
func (p *planner) checkTemplates(c *layout.Case) error {
	if len(c.Settings.Templates) == 0 || p.chart == nil {
		return nil
	}
	outputs, at := p.chart.Outputs(), c.At("templates")
	for i, pattern := range c.Settings.Templates {
		if !slices.ContainsFunc(outputs, func(name string) bool { return Selects(pattern, name) }) {
			return at.Below(i).Errorf("the chart has no template %q%s", pattern, suggest.DidYouMean(pattern, outputs))
		}
	}
	return nil
}

func (p *planner) readCRDs(c *layout.Case) (crds []*manifest.Object, err error) {
	for i, path := range c.Settings.CRDs {
		if p.crds[path] == nil {
			if p.crds[path], err = ReadCRDs(path); err != nil {
				return nil, c.At("crds").Below(i).Errorf("%v", err)
			}
		}
		crds = append(crds, p.crds[path]...)
	}
	return crds, nil
}

// ReadCRDs returns the CustomResourceDefinitions in a file, or in the files of a folder. Finding none is an error.
func ReadCRDs(path string) ([]*manifest.Object, error) {
	files := []string{path}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		if files, err = yamlfile.List(path); err != nil {
			return nil, err
		}
	}
	var crds []*manifest.Object
	for _, file := range files {
		manifests, err := manifest.Read(file, nil)
		if err != nil {
			return nil, err
		}
		for _, m := range manifests {
			if m.Err != nil {
				return nil, &yamlfile.Error{File: file, Line: m.RenderedLine(m.Err.Line), Message: "invalid YAML: " + m.Err.Message}
			}
		}
		crds = append(crds, slices.DeleteFunc(manifest.Objects(manifests), func(o *manifest.Object) bool {
			return o.Kind != "CustomResourceDefinition"
		})...)
	}
	if len(crds) == 0 {
		return nil, fmt.Errorf("%s holds no CustomResourceDefinition", path)
	}
	return crds, nil
}
