package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
)

// A survey arranges the effects by the objects that the chart can make, over all renders of the measure.
type survey struct {
	*Lab
	// sites leave out tests, and the objects that users write whole.
	sites []*site
	// knobsOf holds the knobs that each template uses.
	knobsOf map[string][]*space.Knob
}

// A site is an object as a template makes it, in whichever render.
type site struct {
	// Object is the first that was seen.
	Object
	// hasNamesakes says that the template makes several objects of this kind at once.
	hasNamesakes bool
	// goal switches the object on. It is nil if nothing is known of that.
	goal    *solve.Goal
	renders []*Render
	// containers are the chart's own, each as it was first seen.
	containers []Container
	intakes    []intake
}

// An intake is a value that reaches a field of a site.
type intake struct {
	knob *space.Knob
	slot
	// container is the name of the container, at that level.
	container string
}

// A slot is a field of an object, of its pods or of a container, such as metadata.labels, spec.volumes or env.
type slot struct {
	level level
	field string
}

type level int

const (
	ofObject level = iota
	ofPod
	ofContainer
)

func (s slot) isMetadata() bool {
	return s.field == "metadata.labels" || s.field == "metadata.annotations"
}

// keepsApart reports whether the slot says where replicas run in relation to each other.
func (s slot) keepsApart() bool {
	return s.field == "spec.topologySpreadConstraints" || s.field == "spec.affinity"
}

// slotAt returns the slot that holds the field at a path. The path may have any step for an item.
func slotAt(object Object, path data.Path) slot {
	at := ofObject
	if pod, hasPods := object.PodPath(); hasPods && path.HasPrefix(pod) {
		if at, path = ofPod, path[len(pod):]; len(path) > 3 && isContainerList(path[1].Name) {
			return slot{ofContainer, path[3].Name}
		}
	}
	return slot{at, strings.Join(path[:min(len(path), 2)].Names(), ".")}
}

func isContainerList(field string) bool { return field == "containers" || field == "initContainers" }

func newSurvey(l *Lab) *survey {
	s := &survey{Lab: l, knobsOf: map[string][]*space.Knob{}}
	for _, k := range l.Solver.Knobs {
		for template := range k.Templates {
			s.knobsOf[template] = append(s.knobsOf[template], k)
		}
	}
	type identity struct{ template, kind, name string }
	several := map[identity]bool{}
	for _, r := range l.Effects.Renders {
		seen := map[identity]bool{}
		for _, object := range r.Objects {
			id := identity{template: object.Template, kind: object.Kind}
			several[id], seen[id] = several[id] || seen[id], true
		}
	}
	known := map[identity]*site{}
	for _, r := range l.Effects.Renders {
		for _, object := range r.Objects {
			effects := l.Effects.inObject(r, object)
			if isTest(object) || s.isUsersOwn(effects) {
				continue
			}
			id := identity{template: object.Template, kind: object.Kind}
			hasNamesakes := several[id]
			if hasNamesakes {
				id.name = object.Name
			}
			if known[id] == nil {
				known[id] = &site{Object: object, hasNamesakes: hasNamesakes, goal: l.Effects.goalOf(object)}
				s.sites = append(s.sites, known[id])
			}
			s.note(known[id], r, object, effects)
		}
	}
	return s
}

func isTest(object Object) bool {
	hooks, _ := object.Annotation("helm.sh/hook")
	return strings.Contains(hooks, "test")
}

// isUsersOwn reports whether an object's name comes from a value that also holds its kind.
func (s *survey) isUsersOwn(effects []Effect) bool {
	return slices.ContainsFunc(effects, func(e Effect) bool {
		return e.Path.String() == "metadata.name" && strings.Contains(fmt.Sprint(s.Effects.Mark(e.Knob).Data), "kind:")
	})
}

func (s *survey) note(at *site, r *Render, object Object, effects []Effect) {
	at.renders = append(at.renders, r)
	// A container that a value gives whole is that value's content, and none of the chart's own.
	given := map[string]bool{}
	for _, e := range effects {
		if slotAt(object, e.Path) == (slot{ofContainer, "name"}) && s.isBlock(e.Knob) {
			c, _ := object.ContainerAt(e.Path)
			given[c.Name] = true
		}
	}
	for _, e := range effects {
		in := intake{knob: e.Knob, slot: slotAt(object, e.Path)}
		if in.level == ofContainer {
			c, _ := object.ContainerAt(e.Path)
			if in.container = c.Name; given[c.Name] {
				in = intake{knob: e.Knob, slot: slot{ofPod, "spec." + c.Path[len(c.Path)-2].Name}}
			}
		}
		if !slices.Contains(at.intakes, in) {
			at.intakes = append(at.intakes, in)
		}
	}
	for _, c := range object.Containers() {
		if !given[c.Name] && at.container(c.Name) == nil {
			at.containers = append(at.containers, c)
		}
	}
}

// isBlock reports whether a value is a list or a map, or text that stands for one.
func (s *survey) isBlock(k *space.Knob) bool {
	mark := s.Effects.Mark(k)
	if mark == nil {
		return false
	}
	text, _ := mark.Data.(string)
	return data.ShapeOf(mark.Data).Has(data.Collections) || strings.Contains(text, "\n")
}

func (s *site) container(name string) *Container {
	if at := slices.IndexFunc(s.containers, func(c Container) bool { return c.Name == name }); at >= 0 {
		return &s.containers[at]
	}
	return nil
}

// nameOf returns the site's name for a container of another render, or "". One whose name holds a mark is known by
// its place.
func (s *site) nameOf(c Container) string {
	for _, own := range s.containers {
		isRenamed := markPattern().MatchString(own.Name) && slices.Equal(own.Path, c.Path)
		if own.Name == c.Name || isRenamed {
			return own.Name
		}
	}
	return ""
}

// isSiteOf reports whether an object of any render is the site's, or one of its namesakes.
func (s *site) isSiteOf(object Object) bool {
	return object.Template == s.Template && object.Kind == s.Kind && !isTest(object)
}

func (s *site) isForWindows() bool {
	pod, _ := s.PodPath()
	spec := data.At[map[string]any](s.Fields, pod.Key("spec").Names()...)
	selected := data.At[string](spec, "nodeSelector", "kubernetes.io/os")
	return selected == "windows" || data.At[string](spec, "os", "name") == "windows"
}

func (s *site) takes(k *space.Knob, at slot) bool {
	return slices.ContainsFunc(s.intakes, func(in intake) bool { return in.knob == k && in.slot == at })
}

func (s *site) takesAnywhere(k *space.Knob) bool {
	return slices.ContainsFunc(s.intakes, func(in intake) bool { return in.knob == k })
}

// switchOn makes a trial render the site, and reports whether it could.
func (s *site) switchOn(t *solve.Trial) bool { return s.goal == nil || t.Add(s.goal) }

// dependsOn reports whether a site takes a value, or is only made if that is set.
func (s *site) dependsOn(k *space.Knob) bool {
	isUnder := s.goal != nil && demands(s.goal.Guard, k.Value)
	return isUnder || s.takesAnywhere(k)
}

// demands reports whether a condition has a test of a value among the parts that must all hold.
func demands(c *usage.Cond, v *usage.Value) bool {
	if c != nil && c.Op == usage.And {
		return demands(c.X, v) || demands(c.Y, v)
	}
	return c != nil && c.Value == v
}

// The families of several kinds.
const workload, rbac = "workload", "RBAC object"

// familyOf returns one name for the kinds that do one job.
func familyOf(object Object) string {
	if _, hasPods := object.PodPath(); hasPods {
		return workload
	}
	if strings.HasPrefix(object.APIVersion, "rbac.authorization.k8s.io/") {
		return rbac
	}
	return object.Kind
}

func (s *site) runsToEnd() bool { return s.Kind == "Job" || s.Kind == "CronJob" || s.Kind == "Pod" }

// isChartWide reports whether a block of values is the top of a chart's, or lies in Helm's global.
func isChartWide(block *space.Knob) bool {
	path := block.Value.Path()
	return len(path) == 0 || block.Value.Subchart || path[0].Name == "global"
}

// usesIn returns what a site's template does with a value, or with any beneath it, where that can run with the site on.
func (s *survey) usesIn(at *site, k *space.Knob) (uses []usage.Use) {
	if !k.Templates[at.Template] {
		return nil
	}
	t := s.Solver.NewTrial()
	if at.goal != nil {
		t.Pursue(at.goal)
	}
	start := t.Mark()
	for v := range k.Value.All() {
		for _, use := range v.Uses {
			if use.Template == at.Template && t.Pursue(&solve.Goal{Guard: use.Guard}) {
				uses = append(uses, use)
				t.Undo(start)
			}
		}
	}
	return uses
}
