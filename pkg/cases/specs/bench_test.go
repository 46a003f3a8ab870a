package specs_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/onsi/ginkgo/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/chartest/chartest/pkg/cases/specs"
	"github.com/chartest/chartest/pkg/values"
)

// kedaVariable may name the folder of KEDA's chart, which then stands in for the fixture.
const kedaVariable = "CHARTEST_BENCH_KEDA"

type kedaValues struct {
	Operator struct {
		ReplicaCount int32 `json:"replicaCount"`
	} `json:"operator"`
	Env         []corev1.EnvVar     `json:"env,omitempty"`
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
}

func typedValues(i int32) any {
	env := []corev1.EnvVar{{Name: "CASE", Value: fmt.Sprint(i)}}
	var tolerations []corev1.Toleration
	if i%2 == 0 {
		tolerations = []corev1.Toleration{{Key: fmt.Sprint("pool-", i), Operator: corev1.TolerationOpExists}}
	}
	if os.Getenv(kedaVariable) == "" {
		app := values.Application{ReplicaCount: &i, Env: env, Tolerations: tolerations}
		return values.ApplicationChart{Application: app}
	}
	keda := kedaValues{Env: env, Tolerations: tolerations}
	keda.Operator.ReplicaCount = 1 + i%5
	return keda
}

// runTyped is a suite of 100 typed cases for the chart in the working directory.
func runTyped() {
	var table []specs.Definition
	for i := range int32(100) {
		table = append(table, specs.Case(fmt.Sprint("typed-", i), typedValues(i)))
	}
	specs.Describe(".", specs.Options{}, table...)
	ginkgo.RunSpecs(verdict{}, "typed")
}

// BenchmarkTypedCases times a compiled suite and the command on the same cases, each from start to exit.
func BenchmarkTypedCases(b *testing.B) {
	chart, command := b.TempDir(), filepath.Join(b.TempDir(), "chartest.exe")
	if err := os.CopyFS(chart, os.DirFS(cmp.Or(os.Getenv(kedaVariable), application))); err != nil {
		b.Fatal(err)
	}
	for _, others := range []string{"tests", "ci"} {
		if err := os.RemoveAll(filepath.Join(chart, others)); err != nil {
			b.Fatal(err)
		}
	}
	cpuTime := func(dir, update string, words ...string) time.Duration {
		cmd := exec.CommandContext(b.Context(), words[0], words[1:]...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "CHARTEST_UPDATE="+update)
		if output, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%v: %v\n%s", words, err, output)
		}
		return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	cpuTime(".", "", "go", "build", "-o", command, "../../../cmd/chartest")
	cpuTime(chart, "1", "typed-suite")

	var ofSuite, ofCommand time.Duration
	for b.Loop() {
		ofSuite += cpuTime(chart, "", "typed-suite")
		ofCommand += cpuTime(chart, "", command, "run")
	}
	b.ReportMetric(ofSuite.Seconds()/float64(b.N), "suite-cpu-s")
	b.ReportMetric(ofCommand.Seconds()/float64(b.N), "command-cpu-s")
	b.ReportMetric(ofSuite.Seconds()/ofCommand.Seconds(), "suite/command")
}
