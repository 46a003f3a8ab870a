package cases_test

import (
	"context"
	"fmt"
	"log"
	"path/filepath"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/chartest/chartest/pkg/cases"
)

func ExampleOpen() {
	suite, err := cases.Open("../../fixtures/umbrella", cases.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer suite.Close()

	fmt.Println(len(suite.Cases()), "cases")
	// Output: 4 cases
}

// open is the start of ExampleOpen.
func open(fixture string) *cases.Suite {
	suite, err := cases.Open("../../fixtures/"+fixture, cases.Options{})
	if err != nil {
		log.Fatal(err)
	}
	return suite
}

func ExampleSuite_Cases() {
	suite := open("umbrella")
	defer suite.Close()

	for _, c := range suite.Cases() {
		fmt.Println(c.Name, filepath.Base(c.File))
	}
	// Output:
	// default values.yaml
	// batch batch.yaml
	// global-labels global-labels.yaml
	// no-mail no-mail.yaml
}

func ExampleSuite_Run() {
	suite := open("umbrella")
	defer suite.Close()

	for _, c := range suite.Cases() {
		result, err := suite.Run(context.Background(), c.Name)
		fmt.Println(c.Name, result.Failed(), err)
	}
	// Output:
	// default false <nil>
	// batch false <nil>
	// global-labels false <nil>
	// no-mail false <nil>
}

func ExampleSuite_Finish() {
	suite := open("umbrella")
	defer suite.Close()

	for _, c := range suite.Cases() {
		if _, err := suite.Run(context.Background(), c.Name); err != nil {
			log.Fatal(err)
		}
	}
	orphans, err := suite.Finish(context.Background())
	fmt.Println(len(orphans.Findings), err)
	// Output: 0 <nil>
}

func ExampleSuite_Explore() {
	suite := open("application")
	defer suite.Close()

	result, err := suite.Explore(context.Background(), cases.ExploreOptions{Budget: 50})
	fmt.Println(result.Failed(), err)
	// Output: false <nil>
}

func ExampleRelease_Objects() {
	suite := open("umbrella")
	defer suite.Close()

	release, err := suite.Render(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(release.Objects())
	// Output: [ConfigMap/release-name-mail Job/release-name-umbrella-migrate Pod/release-name-umbrella-ping]
}

func ExampleResult() {
	suite := open("application")
	defer suite.Close()

	release, err := suite.Render(context.Background(), map[string]any{"application": map[string]any{"port": "80"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(release.Failed(), release.FailedWith("application.port"), release.FailedWith("replicaCount"))
	fmt.Println(strings.Contains(release.String(), "want integer"))
	// Output:
	// true true false
	// true
}

func ExampleObject() {
	suite := open("umbrella")
	defer suite.Close()

	release, err := suite.Render(context.Background(), map[string]any{"mail": map[string]any{"concurrency": 5}})
	if err != nil {
		log.Fatal(err)
	}
	config, err := cases.Object[corev1.ConfigMap](release, "release-name-mail")
	fmt.Println(config.Data["concurrency"], err)
	_, err = cases.Object[corev1.Secret](release, "")
	fmt.Println(err)
	// Output:
	// 5 <nil>
	// want one Secret, and the release has 0 among: ConfigMap/release-name-mail, Job/release-name-umbrella-migrate, Pod/release-name-umbrella-ping
}

func ExampleSuite_Render() {
	suite := open("umbrella")
	defer suite.Close()

	release, err := suite.Render(context.Background(), map[string]any{"global": map[string]any{"labels": map[string]any{"tier": 1}}})
	if err != nil {
		log.Fatal(err)
	}
	first := release.Findings[0]
	fmt.Println(release.Failed(), first.Check, first.File, first.Line)
	// Output: true wrong-type charts/naming/templates/_naming.tpl 9
}

func ExampleSuite_Cover() {
	suite := open("application")
	defer suite.Close()

	for _, least := range []float64{80, 100} {
		result, err := suite.Cover(context.Background(), least)
		fmt.Println(least, result.Failed(), err)
	}
	// Output:
	// 80 false <nil>
	// 100 true <nil>
}

func ExampleDefine() {
	type Mail struct {
		Concurrency int `json:"concurrency"`
	}
	busy := cases.Define("busy", map[string]Mail{"mail": {Concurrency: 50}}, cases.Settings{Labels: []string{"load"}})
	suite, err := cases.Open("../../fixtures/umbrella", cases.Options{Cases: []cases.Definition{busy}})
	if err != nil {
		log.Fatal(err)
	}
	defer suite.Close()

	c := suite.Cases()[2]
	fmt.Println(c.Name, c.Labels, filepath.Base(c.File))
	// Output: busy [load] example_test.go
}

func ExampleSuite_RenderCase() {
	suite := open("application")
	defer suite.Close()

	release, err := suite.RenderCase(context.Background(), "small-tier")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(release.Objects())
	// Output: [Deployment/orders HorizontalPodAutoscaler/orders Service/orders]
}

func ExampleFind() {
	charts, err := cases.Find("../../fixtures")
	for _, chart := range charts {
		fmt.Println(filepath.Base(chart), err)
	}
	// Output:
	// application <nil>
	// secrets <nil>
	// umbrella <nil>
}

func ExampleCover() {
	secrets, umbrella := open("secrets"), open("umbrella")
	defer secrets.Close()
	defer umbrella.Close()

	result, err := cases.Cover(context.Background(), cases.CoverOptions{Min: 50}, secrets, umbrella)
	fmt.Println(result.Failed(), err)
	// Output: false <nil>
}

func ExampleTarget_helm4() {
	// Helm 3 recorded the goldens, so a case passes only if Helm 4 renders the same and can install it.
	suite, err := cases.Open("../../fixtures/umbrella", cases.Options{Target: cases.Target{Engine: "helm4"}})
	if err != nil {
		log.Fatal(err)
	}
	defer suite.Close()

	result, err := suite.Run(context.Background(), "batch")
	fmt.Println(result.Failed(), err)

	_, err = cases.Open("../../fixtures/umbrella", cases.Options{Target: cases.Target{Engine: "helm5"}})
	fmt.Println(strings.Contains(err.Error(), "want helm3 or helm4"))
	// Output:
	// false <nil>
	// true
}

func ExampleDigest() {
	// Under another name, no golden fits.
	suite, err := cases.Open("../../fixtures/umbrella", cases.Options{Target: cases.Target{ReleaseName: "other"}})
	if err != nil {
		log.Fatal(err)
	}
	defer suite.Close()

	var digest cases.Digest
	for _, name := range []string{"default", "batch"} {
		result, err := suite.Run(context.Background(), name)
		fmt.Println(name, strings.Contains(digest.Text(result), "with the case default, above"), err)
	}
	// Output:
	// default false <nil>
	// batch true <nil>
}
