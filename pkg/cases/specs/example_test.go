package specs_test

import (
	"fmt"
	"path/filepath"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/chartest/chartest/pkg/cases/specs"
)

const application = "../../../fixtures/application"

func ExampleDescribe() {
	specs.Describe("../../../fixtures/umbrella", specs.Options{})

	// A test would call ginkgo.RunSpecs.
	for _, spec := range ginkgo.PreviewSpecs("umbrella").SpecReports {
		if len(spec.ContainerHierarchyTexts) > 0 {
			fmt.Println(spec.FullText())
		}
	}
	// Unordered output:
	// chart umbrella default
	// chart umbrella batch
	// chart umbrella global-labels
	// chart umbrella no-mail
	// chart umbrella has no orphans
}

func ExampleExplore() {
	specs.Explore(application, specs.ExploreOptions{})
	printSpecs("explore")
	// Output: no sensible values break chart application
}

func ExampleRender() {
	release := specs.Render(application, map[string]any{"application": map[string]any{"name": "orders"}})
	fmt.Println(release.Objects())
	// Output: [Deployment/orders Service/orders]
}

func ExampleObject() {
	release := specs.Render(application, map[string]any{"application": map[string]any{"replicaCount": 3}})
	fmt.Println(*specs.Object[appsv1.Deployment](release, "").Spec.Replicas)
	// Output: 3
}

func ExamplePass() {
	// A spec would say Expect(release).To(specs.Pass()).
	fmt.Println(specs.Pass().Match(specs.Render(application)))
	// Output: true <nil>
}

func ExampleFailWith() {
	release := specs.Render(application, map[string]any{"application": map[string]any{"port": "8080"}})
	// A spec would say Expect(release).To(specs.FailWith("application.port")).
	fmt.Println(specs.FailWith("application.port").Match(release))
	// Output: true <nil>
}

func ExampleCase() {
	var table []specs.Definition
	for _, replicas := range []int{0, 20} {
		values := map[string]any{"application": map[string]any{"replicaCount": replicas}}
		table = append(table, specs.Case(fmt.Sprint("replicas-", replicas), values, ginkgo.Label("sizes")))
	}
	// A suite would say: var _ = specs.Describe("..", specs.Options{}, table...)
	fmt.Println(table[1].Name, filepath.Base(table[1].File))
	// Output: replicas-20 example_test.go
}

func ExampleRenderCase() {
	fmt.Println(specs.RenderCase(application, "small-tier").Objects())
	// Output: [Deployment/orders HorizontalPodAutoscaler/orders Service/orders]
}

func ExampleEach() {
	specs.Each(application, "scaled", "replicas are left open", func(release *specs.Release) {
		gomega.Expect(specs.Object[appsv1.Deployment](release, "").Spec.Replicas).To(gomega.BeNil())
	})
	printSpecs("scaled")
	// Output:
	// replicas are left open in the case autoscaled of chart application
	// replicas are left open in the case large-in-shop of chart application
}

func ExampleSchema() {
	specs.Schema(application, specs.SchemaOptions{})
	printSpecs("schema")
	// Output: chart application has the schema that its Go types give
}

// printSpecs lists the specs with a label, which a test would run with ginkgo.RunSpecs.
func printSpecs(label string) {
	for _, spec := range ginkgo.PreviewSpecs("application").SpecReports {
		if matches, _ := spec.MatchesLabelFilter(label); matches {
			fmt.Println(spec.FullText())
		}
	}
}
