package checktest

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// VersionSuffix is what the cluster of an Install has after its version.
const VersionSuffix = "-eks-db838b0"

// An Install is a chart, with what becomes of installing it.
type Install struct {
	Name string
	// Check is the one error that it raises, and Want a part of that. They are empty if it installs.
	Check, Want string
	// OnlyHelm4 says that Helm 3 installs it all the same.
	OnlyHelm4 bool
	Files     map[string]string
}

// Succeeds reports whether one of the two Helms installs the chart.
func (i Install) Succeeds(inHelm4 bool) bool {
	if i.OnlyHelm4 {
		return !inHelm4
	}
	return i.Check == ""
}

// Installs reads testdata/installs.txtar, whose first lines describe it.
func Installs(t testing.TB) []Install {
	t.Helper()
	var installs []Install
	add := func(title string, files []txtar.File) {
		name, verdict, _ := strings.Cut(title, " => ")
		failing := Install{Name: name, Files: map[string]string{}}
		verdict, failing.OnlyHelm4 = strings.CutPrefix(verdict, "helm4 ")
		failing.Check, failing.Want, _ = strings.Cut(verdict, ": ")
		passing := Install{Name: name + " mended", Files: map[string]string{}}
		for _, file := range files {
			wrongName, rightName := Variants(file.Name)
			wrong, right := Variants(string(file.Data))
			failing.Files[wrongName], passing.Files[rightName] = expand(wrong), expand(right)
		}
		installs = append(installs, failing)
		if failing.Check != "" {
			installs = append(installs, passing)
		}
	}
	_, cases, _ := strings.Cut(string(read(t, "testdata/installs.txtar")), "\n== ")
	for text := range strings.SplitSeq(cases, "\n== ") {
		title, files, _ := strings.Cut(text, "\n")
		add(title, txtar.Parse([]byte(files)).Files)
	}
	return installs
}

const widgetCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: example.com
  scope: Namespaced
  names: {plural: widgets, kind: Widget}
  versions:
    - {name: v0, served: false, storage: false, schema: {openAPIV3Schema: {type: object}}}
    - name: v1
      served: true
      storage: true
      subresources: {scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}}
      schema:
        openAPIV3Schema:`

const pause = `{{ range until 15 }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: pause-{{ . }}, annotations: {helm.sh/hook: "pre-install,post-install"}}
{{ end }}`

func expand(text string) string {
	if size, found := strings.CutPrefix(text, "NOISE "); found {
		kibibytes, _ := strconv.Atoi(strings.TrimSpace(size))
		noise := make([]byte, kibibytes<<10)
		_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
		return string(noise)
	}
	return strings.NewReplacer(
		"CRD_WITH_SPEC", "metadata: {name: widgets.example.com}\n"+widgetCRD+
			"\n          type: object\n          properties:\n            spec:",
		"CRD_WITH_ROOT", "metadata: {name: widgets.example.com}\n"+widgetCRD,
		"CRD_BUT_METADATA", widgetCRD+" {type: object}",
		"PAUSE", pause,
		"RULES", "x-kubernetes-validations",
	).Replace(text)
}
