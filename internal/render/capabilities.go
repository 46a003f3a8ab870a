package render

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// ServedAPIs returns what templates find in .Capabilities.APIVersions. The target must have its defaults.
func (t Target) ServedAPIs() []string {
	if t.Capabilities == ClusterAPIs {
		version, _ := kube.ParseVersion(t.KubeVersion)
		return append(kube.APIVersions(version), t.APIVersions...)
	}
	// Both Helms list what client-go knows, in the order of a map.
	return append(slices.Sorted(slices.Values(chartutil.DefaultVersionSet)), t.APIVersions...)
}

// withCRDs returns the target as it is once Helm has installed crds/, which it does before it asks the cluster.
// `helm template` installs nothing.
func (t Target) withCRDs(crds []manifest.Manifest) Target {
	if t.Capabilities != ClusterAPIs {
		return t
	}
	var names []string
	for _, o := range manifest.Objects(crds) {
		if o.Kind != "CustomResourceDefinition" {
			continue
		}
		for _, version := range data.At[[]any](o.Fields, "spec", "versions") {
			if !data.At[bool](version, "served") {
				continue
			}
			api := data.At[string](o.Fields, "spec", "group") + "/" + data.At[string](version, "name")
			names = append(names, api, api+"/"+data.At[string](o.Fields, "spec", "names", "kind"))
			if data.At[map[string]any](version, "subresources", "scale") != nil {
				names = append(names, api+"/Scale")
			}
		}
	}
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return slices.Contains(t.APIVersions, name) })
	t.APIVersions = slices.Concat(t.APIVersions, names)
	return t
}

var versionSuffix = regexp.MustCompile(`[-+].`)

// SuffixedVersion returns the version as a cluster such as v1.29.3-eks-db838b0 reports it. An install takes that as
// it is, where `helm template` parses it. It is "" if there is no suffix, or if the capabilities are Helm's.
func (t Target) SuffixedVersion() string {
	if t.Capabilities != ClusterAPIs || !versionSuffix.MatchString(t.KubeVersion) {
		return ""
	}
	return "v" + strings.TrimPrefix(t.KubeVersion, "v")
}

// kubeVersionFindings stops Helm if the target does not meet the kubeVersion of a Chart.yaml.
func (t Target) kubeVersionFindings(wanted string) []finding.Finding {
	if wanted == "" {
		return nil
	}
	version, err := chartutil.ParseKubeVersion(t.KubeVersion)
	meetsPlain := err == nil && chartutil.IsCompatibleRange(wanted, version.String())
	meets := meetsPlain
	if suffixed := t.SuffixedVersion(); suffixed != "" {
		meets = chartutil.IsCompatibleRange(wanted, suffixed)
	}
	if meets {
		return nil
	}
	f := finding.Finding{Severity: finding.Error, Check: finding.ChartRefusal, File: chartutil.ChartfileName,
		Message: fmt.Sprintf("the chart requires kubeVersion %s, which %s is not", wanted, t.KubeVersion)}
	if meetsPlain {
		f.Hint = "Helm takes the suffix for a pre-release. End each version in the range with -0, as in >=1.25.0-0."
	}
	return []finding.Finding{f}
}
