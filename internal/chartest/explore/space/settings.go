package space

import (
	"fmt"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/render"
)

// longReleaseName has the 53 characters that Helm allows.
const longReleaseName = "a-release-name-of-the-greatest-length-that-helm-takes"

// oldestKube is the oldest Kubernetes that is tried, to reach branches written for it.
const oldestKube kube.Version = 10

// Settings are the knobs that are not values.
type Settings struct {
	Target                 render.Target
	Upgrade, Release, Kube *Knob
	// Namespace has no options: only comparisons set it.
	Namespace *Knob
	APIs      map[string]*Knob
	APINames  []string
	// Meets holds, for each version of Kubernetes, the APIs that it serves and whether it meets each constraint.
	Meets map[string]map[string]bool
}

func (m *Space) addSettings(target render.Target) {
	add := func(name string, base any) *Knob { return m.register(&Knob{Name: name, Base: base}) }
	s := &m.Settings
	*s = Settings{Target: target.WithDefaults(), APIs: map[string]*Knob{}, Meets: map[string]map[string]bool{}}
	s.Upgrade = add("upgrade", s.Target.Upgrade)
	s.Release = add("release name", s.Target.ReleaseName)
	s.Namespace = add("namespace", s.Target.Namespace)
	s.Kube = add("kubeVersion", s.Target.KubeVersion)
	for _, api := range m.askedOfCluster(usage.HasAPI) {
		if !kube.BuiltInGroup(kube.Group(api)) {
			s.APIs[api], s.APINames = add(api, slices.Contains(s.Target.APIVersions, api)), append(s.APINames, api)
		}
	}
}

// askedOfCluster returns the APIs or the constraints on the version that branches test for, each once.
func (m *Space) askedOfCluster(op usage.Op) (asked []string) {
	for _, b := range m.Analysis.Branches {
		for _, atom := range b.Test.Atoms() {
			if text, _ := atom.Const.(string); atom.Op == op && !slices.Contains(asked, text) {
				asked = append(asked, text)
			}
		}
	}
	return asked
}

func upgrade(k *Knob) []Option {
	if k != k.space.Settings.Upgrade {
		return nil
	}
	return sure("a release is installed and then upgraded").offer(k.Base != true)
}

func servedAPI(k *Knob) []Option {
	if k != k.space.Settings.APIs[k.Name] {
		return nil
	}
	return sure("a template asks for this API").offer(true)
}

func kubeVersions(k *Knob) (options []Option) {
	if k != k.space.Settings.Kube {
		return nil
	}
	released := sure("Kubernetes has this version")
	current, _ := kube.ParseVersion(k.space.Settings.Target.KubeVersion)
	for v := current - 1; v >= oldestKube; v-- {
		options = append(options, released.offer(fmt.Sprintf("%s.0", v))...)
	}
	for v := current + 1; v <= kube.Newest; v++ {
		options = append(options, released.offer(fmt.Sprintf("%s.0", v))...)
	}
	return options
}

func longRelease(k *Knob) []Option {
	if k != k.space.Settings.Release || k.Base != render.DefaultReleaseName {
		return nil
	}
	return sure("Helm takes a name of this length").offer(longReleaseName)
}

// noteVersions fills in Settings.Meets.
func (m *Space) noteVersions() {
	constraints := map[string]*semver.Constraints{}
	for _, text := range m.askedOfCluster(usage.KubeIs) {
		if parsed, err := semver.NewConstraint(text); err == nil {
			constraints[text] = parsed
		}
	}
	s := &m.Settings
	s.noteVersion(s.Target.KubeVersion, constraints)
	for _, o := range s.Kube.Options {
		s.noteVersion(o.Data.(string), constraints)
	}
}

func (s *Settings) noteVersion(version string, constraints map[string]*semver.Constraints) {
	target := s.Target
	target.KubeVersion = version
	s.Meets[version] = map[string]bool{}
	for _, api := range target.ServedAPIs() {
		s.Meets[version][api] = true
	}
	if parsed, err := semver.NewVersion(version); err == nil {
		for text, constraint := range constraints {
			s.Meets[version][text] = constraint.Check(parsed)
		}
	}
}

// KnobFor returns the knob that decides an atom, or nil if none does.
func (m *Space) KnobFor(atom *usage.Cond) *Knob {
	switch text, _ := atom.Const.(string); {
	case atom.Op == usage.Upgrade:
		return m.Settings.Upgrade
	case atom.Op == usage.HasAPI && m.Settings.APIs[text] != nil:
		return m.Settings.APIs[text]
	case atom.Op == usage.HasAPI || atom.Op == usage.KubeIs:
		return m.Settings.Kube
	}
	return m.ByValue[atom.Value]
}

// ReleaseOf spells a target's release as settings do, without what is the default.
func ReleaseOf(target render.Target) *finding.Release {
	release := &finding.Release{Upgrade: target.Upgrade}
	if target.ReleaseName != render.DefaultReleaseName {
		release.Name = target.ReleaseName
	}
	if target.Namespace != render.DefaultNamespace {
		release.Namespace = target.Namespace
	}
	return release
}
