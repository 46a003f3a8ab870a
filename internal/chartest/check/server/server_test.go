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

// knownMisses lists the slips that some server refuses and the checks let pass, one a line.
//
//go:embed testdata/missed.txt
var knownMisses string

func errorsIn(checker *check.Checker, o *manifest.Object, opts check.Options) []finding.Finding {
	alone := []manifest.Manifest{{Document: &manifest.Document{Objects: []*manifest.Object{o}}}}
	return slices.DeleteFunc(checker.Release(alone, opts).Findings, func(f finding.Finding) bool {
		return f.Severity != finding.Error || check.Is(f, finding.Kubelet)
	})
}

func TestChecksGiveTheVerdictsOfRealServersOnAimedObjects(t *testing.T) {
	checker := new(check.Checker)
	for _, version := range checktest.Servers() {
		for _, v := range checktest.Aimed(t, version) {
			if errs := errorsIn(checker, v.Object, check.Options{KubeVersion: version}); v.Refused != (len(errs) > 0) {
				t.Errorf("%s: %s: refused is %t, but the checks find %v", version, v.Slip, v.Refused, errs)
			}
		}
	}
}

// No server this new is at hand. Package validation of k8s.io/apimachinery gives the verdict.
func TestAmbiguousAddressesAreRefusedFrom136(t *testing.T) {
	const policy = `{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: x},
  spec: {ingress: [{from: [{ipBlock: {cidr: 10.0.0.1/24}}, {ipBlock: {cidr: 10.0.0.0/24}}]}]}}`
	for version, want := range map[kube.Version]int{35: 0, 36: 1} {
		errs := errorsIn(new(check.Checker), manifest.Objects(manifest.Split("", policy))[0], check.Options{KubeVersion: version})
		if len(errs) != want {
			t.Errorf("%s: got %v, want %d errors", version, errs, want)
		}
	}
}

func TestChecksGiveTheVerdictsOfRealServersOnDamagedObjects(t *testing.T) {
	checker, definitions := new(check.Checker), manifest.Objects(checktest.Sound(t))
	var missed []string
	// guarded holds the kinds with a refusal that would be missed if the kind's rules were switched off.
	guarded := map[reflect.Type]bool{}
	for _, version := range slices.Backward(checktest.Servers()) {
		t.Run(version.String(), func(t *testing.T) {
			verdicts, refused, caught := checktest.Recorded(t, version), 0, 0
			for _, v := range verdicts {
				errs := errorsIn(checker, v.Object, check.Options{KubeVersion: version, CRDs: definitions})
				if !v.Refused {
					if len(errs) > 0 {
						t.Errorf("%s: false alarm: %s: %v", version, v.Slip, errs)
					}
					continue
				}
				refused++
				if len(errs) == 0 {
					if slip := strings.TrimSpace(v.Slip); !slices.Contains(missed, slip) {
						missed = append(missed, slip)
					}
					continue
				}
				caught++
				if api, _ := kube.Lookup(v.Object.APIVersion, v.Object.Kind); api.Type != nil && !guarded[api.Type] {
					guarded[api.Type] = areAllFromRulesOfKind(errs, api, v.Object, version)
				}
			}
			t.Logf("%s: caught %d of %d refusals, among %d verdicts", version, caught, refused, len(verdicts))
			if (refused-caught)*100 > refused {
				t.Errorf("%s: missed %d of the %d refusals, want at most 1%%", version, refused-caught, refused)
			}
		})
	}

	known := strings.FieldsFunc(knownMisses, func(r rune) bool { return r == '\n' || r == '\r' })
	if diff := cmp.Diff(known, missed); diff != "" {
		t.Errorf("the refusals in testdata/missed.txt (-) and those that are missed (+) differ:\n%s", diff)
	}
	for _, api := range kube.Served(kube.Newest) {
		if api.Type == nil {
			continue
		}
		empty, isObject := reflect.New(api.Type).Interface().(metav1.ObjectMetaAccessor)
		if !isObject {
			continue
		}
		if _, hasRules := server.RulesOfKind(empty, kube.Default); hasRules && !guarded[api.Type] {
			t.Errorf("no recorded refusal needs the rules of %s %s: add one to checktest/testdata/sound", api.APIVersion, api.Kind)
		}
	}
}

func areAllFromRulesOfKind(errs []finding.Finding, api kube.API, o *manifest.Object, v kube.Version) bool {
	typed := reflect.New(api.Type).Interface().(metav1.ObjectMetaAccessor)
	if len(decode.Into(typed, o.Fields, v).Faults) > 0 {
		return false
	}
	faults, _ := server.RulesOfKind(typed, v)
	return slices.EqualFunc(errs, faults, func(e finding.Finding, f fault.Fault) bool {
		return e.Check == f.Check && e.Message == f.Message
	})
}
