//go:build conformance

package conformance

import (
	"encoding/json"
	"flag"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/check/checktest"
	"github.com/chartest/chartest/internal/chartest/golden"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/manifest"
)

var servers = flag.String("servers", "1.25,1.34", `the versions of the API servers to run, or "all"`)

func chosenServers() []kube.Version {
	return slices.DeleteFunc(slices.Clone(checktest.Servers()), func(v kube.Version) bool {
		return *servers != "all" && !slices.Contains(strings.Split(*servers, ","), v.String())
	})
}

func TestChecksAgreeWithAnAPIServer(t *testing.T) {
	for _, v := range chosenServers() {
		t.Run(v.String(), func(t *testing.T) { startAPIServer(t, v).agreesWithTheChecks(t) })
	}
}

func (s *apiServer) agreesWithTheChecks(t *testing.T) {
	// Discovery goes first, while the server has no custom resources.
	t.Run("discovery", s.servesWhatTheTableSays)
	t.Run("examples", s.judgesExamplesAlike)
	if s.version == kube.Default {
		t.Run("server-side apply", s.refusesToApplyWhatHelm4CannotInstall)
	}
	t.Run("fixture goldens", s.judgesGoldensAlike)
	t.Run("aimed objects", s.givesTheMarkedVerdicts)
	t.Run("damaged objects", s.givesTheRecordedVerdicts)
}

func (s *apiServer) servesWhatTheTableSays(t *testing.T) {
	var groups metav1.APIGroupList
	if err := s.send(http.MethodGet, "/apis", nil, &groups); err != nil {
		t.Fatal(err)
	}
	apiVersions := []string{"v1"}
	for _, group := range groups.Groups {
		for _, version := range group.Versions {
			apiVersions = append(apiVersions, version.GroupVersion)
		}
	}
	served := slices.Clone(apiVersions)
	for _, apiVersion := range apiVersions {
		for _, resource := range s.discover(apiVersion) {
			served = append(served, apiVersion+"/"+resource.Kind)
			if !strings.Contains(resource.Name, "/") && kube.Namespaced(apiVersion, resource.Kind) != resource.Namespaced {
				t.Errorf("%s %s: the server says namespaced is %t", apiVersion, resource.Kind, resource.Namespaced)
			}
		}
	}
	slices.Sort(served)
	if diff := cmp.Diff(slices.Compact(served), kube.APIVersions(s.version)); diff != "" {
		t.Errorf("the server (-) and the table (+) differ:\n%s", diff)
	}
}

func (s *apiServer) refusesToApplyWhatHelm4CannotInstall(t *testing.T) {
	for _, e := range checktest.Examples(t) {
		if e.Check != finding.Helm4Refusal {
			continue
		}
		t.Run(e.Name, func(t *testing.T) {
			failing, passing := manifest.Split("", e.Failing), manifest.Split("", e.Passing)
			last := len(failing) - 1
			if err := s.install(t, failing[:last]); err != nil {
				t.Fatal(err)
			}
			if err := s.try(failing[last].Objects[0]); err != nil {
				t.Errorf("the server refuses a create too: %v", err)
			}
			if s.tryToApply(failing[last].Objects[0]) == nil {
				t.Error("the server applies the failing object")
			}
			if err := s.tryToApply(passing[last].Objects[0]); err != nil {
				t.Errorf("the server refuses the passing object: %v", err)
			}
		})
	}
}

func (s *apiServer) judgesExamplesAlike(t *testing.T) {
	for _, e := range checktest.Examples(t) {
		if e.KubeVersion != s.version {
			continue
		}
		if described, _ := check.Named(e.Check); described.Severity != finding.Error || described.Class&finding.Kubelet != 0 {
			// What is only warned of, or left to a kubelet, must not be something that the server's validation refuses.
			t.Run(e.Name, func(t *testing.T) {
				for _, o := range manifest.Objects(manifest.Split("", e.Failing)) {
					if err := s.try(o); err != nil && kube.BuiltInGroup(kube.Group(o.APIVersion)) {
						t.Errorf("the server refuses %s: %v", o, err)
					}
				}
			})
			continue
		}
		t.Run(e.Name+"/failing", func(t *testing.T) {
			if s.install(t, manifest.Split("", e.Failing)) == nil {
				t.Error("the server accepts it")
			}
		})
		t.Run(e.Name+"/passing", func(t *testing.T) {
			if err := s.install(t, manifest.Split("", e.Passing)); err != nil {
				t.Errorf("the server refuses it: %v", err)
			}
		})
	}
}

// firstError returns the first error that the checks find in one object, or nil.
func (s *apiServer) firstError(checker *check.Checker, o *manifest.Object) *finding.Finding {
	alone := []manifest.Manifest{{Document: &manifest.Document{Objects: []*manifest.Object{o}}}}
	for _, f := range checker.Release(alone, check.Options{KubeVersion: s.version}).Findings {
		if f.Severity == finding.Error && !check.Is(f, finding.Kubelet) {
			return &f
		}
	}
	return nil
}

func (s *apiServer) judgesGoldensAlike(t *testing.T) {
	files, err := filepath.Glob("../../fixtures/*/tests/golden/*.yaml")
	if err != nil || len(files) == 0 {
		t.Fatalf("found no goldens: %v", err)
	}
	checker := new(check.Checker)
	for _, file := range files {
		objects, err := golden.Open(filepath.Dir(file)).Objects(strings.TrimSuffix(filepath.Base(file), ".yaml"))
		if err != nil {
			t.Fatal(err)
		}
		for _, o := range objects {
			if _, builtIn := kube.Lookup(o.APIVersion, o.Kind); !builtIn {
				continue
			}
			// A golden of another Kubernetes version may hold an API that this server rightly refuses.
			if ours, theirs := s.firstError(checker, o), s.try(o); (ours == nil) != (theirs == nil) {
				t.Errorf("%s: %s: the checks find %v, and the server %v", file, o, ours, theirs)
			}
		}
	}
}

var record = flag.Bool("record", false, "write the API server's verdicts to the test data of package check")

const checktestDir = "../chartest/check/checktest"

func (s *apiServer) givesTheMarkedVerdicts(t *testing.T) {
	verdicts := checktest.Aimed(t, s.version)
	for i, v := range verdicts {
		err := s.try(v.Object)
		verdicts[i].Refused = err != nil
		t.Logf("%s: %v", v.Slip, err)
		if !*record && verdicts[i].Refused != v.Refused {
			t.Errorf("%s: refused is %t, but is marked as %t", v.Slip, !v.Refused, v.Refused)
		}
	}
	if !*record {
		return
	}
	// The file is read anew, because it may have been given another server's marks since it was embedded.
	file := filepath.Join(checktestDir, checktest.AimedFile)
	text, err := os.ReadFile(file)
	if err == nil {
		err = os.WriteFile(file, checktest.MarkAimed(text, s.version, verdicts), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// givesTheRecordedVerdicts holds the recording to the server. The tests of package server hold the checks to it.
func (s *apiServer) givesTheRecordedVerdicts(t *testing.T) {
	sound := checktest.Sound(t)
	definitions := slices.DeleteFunc(slices.Clone(sound), func(m manifest.Manifest) bool { return m.Objects[0].Kind != "CustomResourceDefinition" })
	var byObject [][]checktest.Verdict
	for _, o := range checktest.SoundIn(t, s.version) {
		// A CRD is installed only after its own turn, or its damaged twins would clash with it.
		if !kube.BuiltInGroup(kube.Group(o.APIVersion)) && definitions != nil {
			if err := s.install(t, definitions); err != nil {
				t.Fatal(err)
			}
			definitions = nil
		}
		if err := s.try(o); err != nil {
			t.Errorf("the server refuses the sound %s: %v", o, err)
		}
		var verdicts []checktest.Verdict
		for slip, damaged := range checktest.Damaged(o) {
			verdicts = append(verdicts, checktest.Verdict{Slip: slip, Object: damaged, Refused: s.refuses(t, damaged)})
		}
		byObject = append(byObject, verdicts)
	}
	if *record {
		file := filepath.Join(checktestDir, checktest.VerdictsFile(s.version))
		if err := os.WriteFile(file, checktest.FormatVerdicts(t, s.version, byObject), 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	recorded := checktest.Recorded(t, s.version)
	for i, v := range slices.Concat(byObject...) {
		if v.Refused != recorded[i].Refused {
			t.Errorf("%s: refused is %t, but is recorded as %t", v.Slip, v.Refused, !v.Refused)
		}
	}
}

// refuses also creates a Service in earnest, because a dry run hands out no node ports and so passes any. The dry run
// still goes first: for a Service with no name, the server would try every address in its range.
func (s *apiServer) refuses(t *testing.T, o *manifest.Object) bool {
	t.Helper()
	if err := s.try(o); err != nil || o.Kind != "Service" {
		return err != nil
	}
	text, err := json.Marshal(o.Fields)
	if err != nil {
		t.Fatal(err)
	}
	path, err := s.create(o, text, "")
	if err == nil {
		s.remove(t, path)
	}
	return err != nil
}
