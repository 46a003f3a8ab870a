package server_test

import (
	_ "embed"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/check/checktest"
	"github.com/chartest/chartest/internal/chartest/check/decode"
	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/chartest/check/server"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// knownMisses lists the slips that the server refuses and the checks let pass, one a line.
//
//go:embed testdata/missed.txt
var knownMisses string

func TestChecksGiveTheRecordedVerdictsOfARealServer(t *testing.T) {
	version, verdicts := checktest.Recorded(t)
	checker := new(check.Checker)
	opts := check.Options{KubeVersion: version, CRDs: manifest.Objects(checktest.Sound(t))}
	refused := 0
	var missed []string
	// guarded holds the kinds with a refusal that would be missed if the kind's rules were switched off.
	guarded := map[reflect.Type]bool{}
	for _, v := range verdicts {
		alone := []manifest.Manifest{{Document: &manifest.Document{Objects: []*manifest.Object{v.Object}}}}
		errs := slices.DeleteFunc(checker.Release(alone, opts).Findings, func(f finding.Finding) bool {
			return f.Severity != finding.Error
		})
		if !v.Refused {
			if len(errs) > 0 {
				t.Errorf("false alarm: %s: %v", v.Slip, errs)
			}
			continue
		}
		refused++
		api, _ := kube.Lookup(v.Object.APIVersion, v.Object.Kind)
		if len(errs) == 0 {
			missed = append(missed, strings.TrimSpace(v.Slip))
		} else if api.Type != nil && !guarded[api.Type] {
			guarded[api.Type] = areAllFromRulesOfKind(errs, api, v.Object, version)
		}
	}

	t.Logf("caught %d of %d refusals, among %d verdicts", refused-len(missed), refused, len(verdicts))
	known := strings.FieldsFunc(knownMisses, func(r rune) bool { return r == '\n' || r == '\r' })
	if diff := cmp.Diff(known, missed); diff != "" {
		t.Errorf("the refusals in testdata/missed.txt (-) and those that are missed (+) differ:\n%s", diff)
	}
	if len(missed)*100 > refused {
		t.Errorf("missed %d of the %d refusals, want at most 1%%", len(missed), refused)
	}
	for _, api := range kube.Served(kube.Newest) {
		if api.Type == nil {
			continue
		}
		empty, isObject := reflect.New(api.Type).Interface().(metav1.ObjectMetaAccessor)
		if !isObject {
			continue
		}
		if _, hasRules := server.RulesOfKind(empty, version); hasRules && !guarded[api.Type] {
			t.Errorf("no recorded refusal needs the rules of %s %s: add one to checktest/testdata/sound", api.APIVersion, api.Kind)
		}
	}
}

func areAllFromRulesOfKind(errs []finding.Finding, api kube.API, o *manifest.Object, v kube.Version) bool {
	typed := reflect.New(api.Type).Interface().(metav1.ObjectMetaAccessor)
	if len(decode.Into(typed, o.Fields).Faults) > 0 {
		return false
	}
	faults, _ := server.RulesOfKind(typed, v)
	return slices.EqualFunc(errs, faults, func(e finding.Finding, f fault.Fault) bool {
		return e.Check == f.Check && e.Message == f.Message
	})
}
