package specs_test

import (
	"fmt"

	"github.com/onsi/ginkgo/v2"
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
}

func ExampleExplore() {
	specs.Explore(application, specs.ExploreOptions{})

	// A test would call ginkgo.RunSpecs.
	for _, spec := range ginkgo.PreviewSpecs("application").SpecReports {
		if matches, _ := spec.MatchesLabelFilter("explore"); matches {
			fmt.Println(spec.FullText())
		}
	}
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
