package kube

import "slices"

// InstallsChart reports whether objects of a kind pass values to another chart, which may expand templates in them.
func InstallsChart(kind string) bool {
	return slices.Contains([]string{"Application", "ApplicationSet", "HelmRelease", "HelmChart", "HelmChartConfig"}, kind)
}
