//go:build conformance

package conformance

import (
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/chartest/chartdiff/difftest"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// Helm goes on after an update that the server refuses, so one release holds nearly all pairs.
func TestUpgradesAgreeWithHelm(t *testing.T) {
	for _, version := range chosenServers() {
		t.Run(version.String(), func(t *testing.T) {
			server := startAPIServer(t, version)
			engines := []chart.Engine{chart.Helm3}
			if version == kube.Default {
				engines = append(engines, chart.Helm4)
			}
			for run, engine := range engines {
				pairs := difftest.Pairs(t, engine, version, run+1)
				together := slices.DeleteFunc(slices.Clone(pairs), func(p difftest.Pair) bool { return p.Alone })
				t.Run(string(engine), func(t *testing.T) {
					server.upgrades(t, engine, string(engine), together)
					for _, p := range pairs {
						if p.Alone {
							server.upgrades(t, engine, p.New.Name, []difftest.Pair{p})
						}
					}
				})
			}
		})
	}
}

// upgrades installs the old objects and upgrades to the new, and holds chartdiff and each pair to what happens.
func (s *apiServer) upgrades(t *testing.T, engine chart.Engine, release string, pairs []difftest.Pair) {
	dir := difftest.WriteCharts(t, pairs)
	program := map[chart.Engine]string{chart.Helm3: "helm-3.19", chart.Helm4: "helm-4.2"}[engine]
	helm := newTerminal(t).with("CHARTS="+dir, "HELM_KUBEAPISERVER="+s.url, "HELM_KUBETOKEN="+s.token,
		"HELM_KUBEINSECURE_SKIP_TLS_VERIFY=true", "KUBECACHEDIR="+t.TempDir(), "HELM_QPS=1000", "HELM_BURST_LIMIT=1000")
	helm.run(fmt.Sprintf(`%s install %s "$CHARTS/old" --disable-openapi-validation`, program, release))
	installed := make([]map[string]any, len(pairs))
	for i, p := range pairs {
		if p.Old.Kind == "PersistentVolumeClaim" && !p.Unbound {
			s.bind(t, p.Old)
		} else if p.Old.Kind == "CustomResourceDefinition" {
			s.awaitDefinition(t, p.Old)
		}
		installed[i] = s.stored(t, p.Old)
		if p.Expired {
			s.expire(t, p.Old)
		}
	}
	output, _ := helm.try(fmt.Sprintf(`%s upgrade %s "$CHARTS/new" --disable-openapi-validation`, program, release))

	judged := difftest.Judged(t, dir, engine, s.version)
	for i, p := range pairs {
		upgraded := s.stored(t, p.New)
		happens := difftest.Accepted
		if data.At[string](upgraded, "metadata", "annotations", difftest.SideAnnotation) != "new" {
			happens = difftest.Refused
		} else if p.Want == difftest.Ignored && reflect.DeepEqual(upgraded["spec"], installed[i]["spec"]) {
			happens = difftest.Ignored
		} else if p.Want == difftest.AtRisk {
			happens = difftest.AtRisk
		}
		if said := judged[p.New.Name]; said != p.Want || happens != p.Want {
			_, refusal, _ := strings.Cut(output, p.New.Name)
			t.Errorf("%s is %s; chartdiff says %s, and the pair wants %s\n%.500s", p.New, happens, said, p.Want, refusal)
		}
	}
}

func (s *apiServer) stored(t *testing.T, o *manifest.Object) (fields map[string]any) {
	t.Helper()
	path, err := s.collection(o)
	if err == nil {
		err = s.send(http.MethodGet, path+"/"+o.Name, nil, &fields)
	}
	if err != nil {
		t.Fatalf("%s: %v", o, err)
	}
	return fields
}

// bind gives a claim the status that a controller would.
func (s *apiServer) bind(t *testing.T, claim *manifest.Object) {
	t.Helper()
	fields := s.stored(t, claim)
	fields["status"] = map[string]any{"phase": "Bound", "capacity": data.At[any](fields, "spec", "resources", "requests")}
	text, err := json.Marshal(fields)
	if err == nil {
		err = s.send(http.MethodPut, "/api/v1/namespaces/default/persistentvolumeclaims/"+claim.Name+"/status", text, nil)
	}
	if err != nil {
		t.Fatalf("%s: %v", claim, err)
	}
}

// expire deletes a Job as a controller would. By default it would wait for a garbage collector to orphan its pods.
func (s *apiServer) expire(t *testing.T, job *manifest.Object) {
	t.Helper()
	path := "/apis/batch/v1/namespaces/default/jobs/" + job.Name + "?propagationPolicy=Background"
	if err := s.send(http.MethodDelete, path, nil, nil); err != nil {
		t.Fatalf("%s: %v", job, err)
	}
}
