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
	APIs                   map[string]*Knob
	APINames               []string
	// Meets holds, for each version of Kubernetes, the APIs that it serves and whether it meets each constraint.
	Meets map[string]map[string]bool
}

func (m *Space) addSetting(name string, base any, style Style, values ...any) *Knob {
	k := m.register(&Knob{Name: name, Base: base})
	for _, data := range values {
		k.offer(data, style, Sure)
	}
	return k
}

func (m *Space) addSettings(target render.Target) {
	s := &m.Settings
	*s = Settings{
		Target: target.WithDefaults(), APIs: map[string]*Knob{},
		Meets: map[string]map[string]bool{},
	}
	s.Upgrade = m.addSetting("upgrade", s.Target.Upgrade, Named, true, false)
	s.Release = m.addSetting("release name", s.Target.ReleaseName, Awkward)
	if s.Target.ReleaseName == render.DefaultReleaseName {
		s.Release.offer(longReleaseName, Awkward, Sure)
	}
	s.Kube = m.addSetting("kubeVersion", s.Target.KubeVersion, Named)
	current, _ := kube.ParseVersion(s.Target.KubeVersion)
	for v := current - 1; v >= oldestKube; v-- {
		s.Kube.offer(fmt.Sprintf("%s.0", v), Named, Sure)
	}
	for v := current + 1; v <= kube.Newest; v++ {
		s.Kube.offer(fmt.Sprintf("%s.0", v), Named, Sure)
	}
	constraints := map[string]*semver.Constraints{}
	for _, b := range m.Analysis.Branches {
		for _, atom := range b.Test.Atoms() {
			text, _ := atom.Const.(string)
			switch {
			case atom.Op == usage.KubeIs && constraints[text] == nil:
				if parsed, err := semver.NewConstraint(text); err == nil {
					constraints[text] = parsed
				}
			case atom.Op == usage.HasAPI && s.APIs[text] == nil && !kube.BuiltInGroup(kube.Group(text)):
				s.APIs[text] = m.addSetting(text, slices.Contains(s.Target.APIVersions, text), Named, true)
				s.APINames = append(s.APINames, text)
			}
		}
	}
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
