package cases_test

import (
	"context"
	"fmt"
	"log"

	corev1 "k8s.io/api/core/v1"

	"github.com/chartest/chartest/pkg/cases"
)

func ExampleOpen() {
	suite, err := cases.Open("../../fixtures/umbrella", cases.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer suite.Close()

	for _, c := range suite.Cases() {
		result, err := suite.Run(context.Background(), c.Name)
		fmt.Println(c.Name, result.Failed(), err)
	}
	orphans, err := suite.Finish(context.Background())
	fmt.Println(len(orphans.Findings), err)
	// Output:
	// default false <nil>
	// batch false <nil>
	// global-labels false <nil>
	// no-mail false <nil>
	// 0 <nil>
}

func ExampleObject() {
	suite, err := cases.Open("../../fixtures/umbrella", cases.Options{})
	if err != nil {
		log.Fatal(err)
	}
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
	suite, err := cases.Open("../../fixtures/umbrella", cases.Options{})
	if err != nil {
		log.Fatal(err)
	}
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
	suite, err := cases.Open("../../fixtures/application", cases.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer suite.Close()

	for _, least := range []float64{80, 100} {
		result, err := suite.Cover(context.Background(), least)
		fmt.Println(least, result.Failed(), err)
	}
	// Output:
	// 80 false <nil>
	// 100 true <nil>
}
