package chart

import (
	"bytes"
	"io/fs"
	"os"
	"slices"

	helmchart "helm.sh/helm/v3/pkg/chart"

	"github.com/chartest/chartest/internal/kube/manifest"
)

// Spells reports whether a template of the chart or its subcharts holds text word for word. Other files do not count:
// a golden or a README may quote the very accident that is looked for.
func (c *Chart) Spells(text string) bool {
	holds := func(file *helmchart.File) bool { return bytes.Contains(file.Data, []byte(text)) }
	return c.spelt.Get(text, len(text), func() bool {
		inSubchart := func(sub *Chart) bool { return sub.Spells(text) }
		return slices.ContainsFunc(c.helm.Templates, holds) || slices.ContainsFunc(c.subcharts, inSubchart)
	})
}

func (c *Chart) readCRDs() []manifest.Output {
	var files []manifest.Output
	own := helmchart.Chart{Metadata: c.helm.Metadata, Files: c.helm.Files}
	for _, crd := range own.CRDObjects() {
		files = append(files, manifest.Output{Template: c.Prefix + crd.Name, Text: string(crd.File.Data)})
	}
	return files
}

// HiddenFiles lists the files in the chart's folder that Helm did not load.
func (c *Chart) HiddenFiles() []string {
	if c.Dir == "" {
		return nil
	}
	loaded := map[string]bool{}
	for _, file := range c.helm.Raw {
		loaded[file.Name] = true
	}
	var hidden []string
	// A folder that cannot be read hides nothing that a template could have wanted.
	_ = fs.WalkDir(os.DirFS(c.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.Type().IsRegular() && !loaded[name]:
			hidden = append(hidden, name)
		}
		return nil
	})
	return hidden
}
