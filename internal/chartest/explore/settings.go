package explore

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

// settingKnobs are the knobs that are not values.
type settingKnobs struct {
	target                 render.Target
	upgrade, release, kube *knob
	apis                   map[string]*knob
	apiNames               []string
	// meets holds, for each version of Kubernetes, the APIs that it serves and whether it meets each constraint.
	meets map[string]map[string]bool
}

func (m *model) addSetting(name string, base any, style style, values ...any) *knob {
	k := m.register(&knob{name: name, base: base})
	for _, data := range values {
		k.offer(data, style, sure)
	}
	return k
}

func (m *model) addSettings(target render.Target) {
	s := &m.settings
	*s = settingKnobs{
		target: target.WithDefaults(), apis: map[string]*knob{},
		meets: map[string]map[string]bool{},
	}
	s.upgrade = m.addSetting("upgrade", s.target.Upgrade, named, true, false)
	s.release = m.addSetting("release name", s.target.ReleaseName, awkward)
	if s.target.ReleaseName == render.DefaultReleaseName {
		s.release.offer(longReleaseName, awkward, sure)
	}
	s.kube = m.addSetting("kubeVersion", s.target.KubeVersion, named)
	current, _ := kube.ParseVersion(s.target.KubeVersion)
	for v := current - 1; v >= oldestKube; v-- {
		s.kube.offer(fmt.Sprintf("%s.0", v), named, sure)
	}
	for v := current + 1; v <= kube.Newest; v++ {
		s.kube.offer(fmt.Sprintf("%s.0", v), named, sure)
	}
	constraints := map[string]*semver.Constraints{}
	for _, b := range m.analysis.Branches {
		for _, atom := range b.Test.Atoms() {
			text, _ := atom.Const.(string)
			switch {
			case atom.Op == usage.KubeIs && constraints[text] == nil:
				if parsed, err := semver.NewConstraint(text); err == nil {
					constraints[text] = parsed
				}
			case atom.Op == usage.HasAPI && s.apis[text] == nil && !kube.BuiltInGroup(kube.Group(text)):
				s.apis[text] = m.addSetting(text, slices.Contains(s.target.APIVersions, text), named, true)
				s.apiNames = append(s.apiNames, text)
			}
		}
	}
	s.noteVersion(s.target.KubeVersion, constraints)
	for _, o := range s.kube.options {
		s.noteVersion(o.data.(string), constraints)
	}
}

func (s *settingKnobs) noteVersion(version string, constraints map[string]*semver.Constraints) {
	target := s.target
	target.KubeVersion = version
	s.meets[version] = map[string]bool{}
	for _, api := range target.ServedAPIs() {
		s.meets[version][api] = true
	}
	if parsed, err := semver.NewVersion(version); err == nil {
		for text, constraint := range constraints {
			s.meets[version][text] = constraint.Check(parsed)
		}
	}
}

// knobFor returns the knob that decides an atom, or nil if none does.
func (m *model) knobFor(atom *usage.Cond) *knob {
	switch text, _ := atom.Const.(string); {
	case atom.Op == usage.Upgrade:
		return m.settings.upgrade
	case atom.Op == usage.HasAPI && m.settings.apis[text] != nil:
		return m.settings.apis[text]
	case atom.Op == usage.HasAPI || atom.Op == usage.KubeIs:
		return m.settings.kube
	}
	return m.byValue[atom.Value]
}

// kubeHolds decides an atom about the cluster for a version of Kubernetes.
func (s *settingKnobs) kubeHolds(atom *usage.Cond, version string) verdict {
	text, _ := atom.Const.(string)
	meets, known := s.meets[version][text]
	if !known && atom.Op == usage.KubeIs {
		return undecided
	}
	return verdictOf(meets)
}

// target returns the release and cluster of a trial, and how they differ from the user's, if they do.
func (t *trial) target() (render.Target, *finding.Settings) {
	s := &t.model.settings
	target, changed := s.target, finding.Settings{}
	if o := t.chosen[s.kube.id]; o != nil {
		target.KubeVersion = o.data.(string)
		changed.KubeVersion = target.KubeVersion
	}
	if t.chosen[s.release.id] != nil || t.chosen[s.upgrade.id] != nil {
		target.ReleaseName, target.Upgrade = t.data(s.release).(string), t.data(s.upgrade).(bool)
		changed.Release = releaseOf(target)
	}
	for _, api := range s.apiNames {
		if t.chosen[s.apis[api].id] != nil {
			target.APIVersions = append(slices.Clip(target.APIVersions), api)
			changed.APIVersions = target.APIVersions
		}
	}
	if changed.KubeVersion == "" && changed.Release == nil && changed.APIVersions == nil {
		return target, nil
	}
	return target, &changed
}

// releaseOf spells a target's release as settings do, without what is the default.
func releaseOf(target render.Target) *finding.Release {
	release := &finding.Release{Upgrade: target.Upgrade}
	if target.ReleaseName != render.DefaultReleaseName {
		release.Name = target.ReleaseName
	}
	if target.Namespace != render.DefaultNamespace {
		release.Namespace = target.Namespace
	}
	return release
}
