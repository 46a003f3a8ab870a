package compare

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/chartest/explore/blame"
	"github.com/chartest/chartest/internal/chartest/explore/solve"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
)

// findMissedRestarts changes what ConfigMaps and Secrets hold. If the chart has a checksum that restarts pods for one
// of them, each change of it must restart all that read it.
//
// Package usage names the suspects: a value that a checksum covers, beside a reader that has no such checksum; or a
// value that none covers, beside one in the same object that has one.
func findMissedRestarts(l *Lab) []Fault {
	var experiments []experiment
	all := l.configSettings()
	for _, settings := range data.GroupBy(all, func(s configSetting) string { return s.template }) {
		if slices.ContainsFunc(settings, func(s configSetting) bool { return len(s.checksums) > 0 }) {
			run := func(l *Lab, scene *release, changes []*space.Option) []mishap {
				return l.reconfigure(scene, settings, changes)
			}
			experiments = append(experiments, experiment{changesOf(settings), run})
		}
	}
	run := func(l *Lab, scene *release, changes []*space.Option) []mishap {
		return l.misdirected(scene, all, changes)
	}
	return l.conduct(append(experiments, experiment{changesOf(all), run})...)
}

// A configSetting is a value that a template writes into the data of a ConfigMap or a Secret.
type configSetting struct {
	change   *space.Option
	template string
	guard    *usage.Cond
	// checksums are the uses that hash the value into an annotation of pods.
	checksums []usage.Use
}

func changesOf(settings []configSetting) (changes []*space.Option) {
	for _, s := range settings {
		changes = append(changes, s.change)
	}
	return changes
}

func podAnnotations() data.Path { return data.PathOf("spec", "template", "metadata", "annotations") }

func isConfig(n *graph.Node) bool { return n.Is("ConfigMap") || n.Is("Secret") }

func isChecksum(use usage.Use) bool {
	return use.How == usage.Printed && use.Landing != nil && !use.PassesOn() &&
		use.Landing.Path.HasPrefix(data.PathOf("spec", "template", "metadata"))
}

func isInConfig(use usage.Use) bool {
	if use.Landing == nil || len(use.Landing.Path) == 0 {
		return false
	}
	return slices.Contains([]string{"ConfigMap", "Secret"}, use.Landing.Kind) &&
		slices.Contains([]string{"data", "stringData"}, use.Landing.Path[0].Name)
}

// configSettings leaves out the values that name objects, or that pods have in other ways and so restart them anyway.
func (l *Lab) configSettings() (settings []configSetting) {
	for _, k := range l.Solver.Knobs {
		change := l.otherContent(k)
		if change == nil {
			continue
		}
		var checksums, writes []usage.Use
		isElsewhere := false
		for v := k.Value; v != nil; v = v.Parent {
			for _, use := range v.Uses {
				switch {
				case isChecksum(use):
					checksums = append(checksums, use)
				case isInConfig(use) && v == k.Value:
					writes = append(writes, use)
				case use.Landing != nil && v == k.Value:
					renames := slices.Equal(use.Landing.Path, namePath) || slices.Equal(use.Landing.Path, namespacePath)
					isElsewhere = isElsewhere || renames || use.Landing.Path.HasPrefix(data.PathOf("spec", "template"))
				}
			}
		}
		for _, use := range writes {
			if !isElsewhere {
				settings = append(settings, configSetting{change, use.Template, use.Guard, checksums})
			}
		}
	}
	return settings
}

// otherContent returns an option that changes what a value prints, or nil if it takes no mark, and so only chooses.
func (l *Lab) otherContent(k *space.Knob) *space.Option {
	mark := l.Effects.Mark(k)
	if mark == nil {
		return nil
	}
	if plain := plainOption(k); plain != nil {
		return plain
	}
	other := *mark
	if number, isNumber := space.NumberOf(k.Base); isNumber {
		other.Data = number + 1
	} else if data.ShapeOf(k.Base) == data.String {
		other.Data = k.Label
	}
	if !k.Schema.Allows(other.Data) {
		return mark
	}
	return &other
}

// reconfigure changes the settings of one template, of those that are among the changes and in effect in the scene.
func (l *Lab) reconfigure(scene *release, all []configSetting, changes []*space.Option) (found []mishap) {
	readers := l.readersOf(scene, all[0].template)
	if len(readers) == 0 {
		return nil
	}
	first := func(isCovered bool, among []*space.Option) int {
		return slices.IndexFunc(all, func(s configSetting) bool {
			return (len(s.checksums) > 0) == isCovered && slices.Contains(among, s.change) && l.isInEffect(scene, s)
		})
	}
	// The witness shows that the chart has a checksum, and the suspect that it fails.
	var witness, suspect configSetting
	if at, proven := first(false, changes), first(true, changesOf(all)); at >= 0 && proven >= 0 {
		witness, suspect = all[proven], all[at]
	} else if at = first(true, changes); at >= 0 {
		witness, suspect = all[at], all[at]
		lacksChecksum := func(ref *graph.Reference) bool { return !l.isCovered(scene, witness, ref.From) }
		if !slices.ContainsFunc(readers, lacksChecksum) {
			return nil
		}
	} else {
		return nil
	}
	r := l.renamingOf(scene, []*space.Option{suspect.change})
	if r == nil {
		return nil
	}
	proof := sync.OnceValue(func() *renaming { return l.withChecksum(scene, witness) })
	for _, ref := range readers {
		isMissed := r.changesWhatIsRead(ref) && !r.restarts(ref.From)
		if !isMissed || l.isLeftToSwitch(scene, witness, ref.From) || proof() == nil {
			continue
		}
		if checksum := proof().checksumFor(ref.To); checksum.node != nil {
			found = append(found, mishap{
				check: check.MissedRestart, mistake: witness.template, traces: fmt.Sprint(suspect.change.Data),
				at: spot{r.after, r.now[ref.From], podAnnotations(), ""}, other: checksum,
				message: fmt.Sprintf("a change of %s changes %s, but restarts none of the pods that read it here, though "+
					"the chart has a checksum for that", suspect.change.Knob.Value, ref.To),
			})
		}
	}
	return found
}

func (l *Lab) isInEffect(scene *release, s configSetting) bool {
	return l.Solver.NewTrial(with(scene.Trial.Choices, s.change)...).Decide(s.guard) != solve.Fails
}

// readersOf returns the references by which pods that keep running read the ConfigMaps and Secrets of a template.
func (l *Lab) readersOf(r *release, template string) (readers []*graph.Reference) {
	for i, ref := range r.References {
		isLasting := slices.ContainsFunc([]string{"Deployment", "StatefulSet", "DaemonSet"}, ref.From.Is)
		if !isLasting || ref.To == nil || !isConfig(ref.To) || l.Source(ref.To.Source.Template) != template {
			continue
		}
		// The kubelet reads a pull secret each time, and a controller such as Reloader restarts pods itself.
		isWatched := strings.Contains(fmt.Sprint(data.At[any](ref.From.Fields, "metadata", "annotations")), "reload")
		// A program that can do without a file is likely to watch for it.
		mayBeAbsent := ref.Use == graph.Optional && slices.Contains(ref.Path.Names(), "volumes")
		if ref.Use != graph.Points && !isWatched && !mayBeAbsent && ownerOf(ref.From) == ownerOf(ref.To) {
			readers = append(readers, &r.References[i])
		}
	}
	return readers
}

func (l *Lab) isCovered(scene *release, s configSetting, workload *graph.Node) bool {
	return slices.ContainsFunc(s.checksums, func(use usage.Use) bool {
		return use.Template == l.Source(workload.Source.Template) && scene.Trial.Decide(use.Guard) == solve.Holds
	})
}

// opening returns the choices that a scene needs besides to meet a condition, and whether there are such.
func (l *Lab) opening(scene *release, s configSetting, guard *usage.Cond) (extra []*space.Option, found bool) {
	t := l.Solver.NewTrial(with(scene.Trial.Choices, s.change)...)
	before := len(t.Choices)
	if !t.Add(&solve.Goal{Guard: guard, Branch: -1}) {
		return nil, false
	}
	return t.Choices[before:], true
}

// isLeftToSwitch reports whether a workload has the checksum only if the user asks for it.
func (l *Lab) isLeftToSwitch(scene *release, s configSetting, workload *graph.Node) bool {
	return slices.ContainsFunc(s.checksums, func(use usage.Use) bool {
		if use.Template != l.Source(workload.Source.Template) {
			return false
		}
		extra, found := l.opening(scene, s, use.Guard)
		return !found || slices.ContainsFunc(extra, blame.IsSwitch)
	})
}

// withChecksum changes a setting in the nearest scene in which a checksum covers it. It returns nil if there is none.
func (l *Lab) withChecksum(scene *release, s configSetting) *renaming {
	for _, use := range s.checksums {
		extra, found := l.opening(scene, s, use.Guard)
		if !found || slices.ContainsFunc(extra, blame.IsSwitch) {
			continue
		}
		if len(extra) > 0 {
			scene = l.renderRelease(withAll(scene.Choices, extra), nil)
		}
		if scene == nil {
			return nil
		}
		return l.renamingOf(scene, []*space.Option{s.change})
	}
	return nil
}

// changesWhatIsRead reports whether the keys that a reference takes from its ConfigMap or Secret change.
func (r *renaming) changesWhatIsRead(ref *graph.Reference) bool {
	now := r.now[ref.To]
	if now == nil {
		return false
	}
	return slices.ContainsFunc(passagesOf(now), func(p passage) bool {
		isRead := len(ref.Parts) == 0 || slices.Contains(textsOf(ref.Parts), p.path[len(p.path)-1].Name)
		return p.path[0].Name != "metadata" && isRead && passageAt(ref.To, p.path) != p.text
	})
}

func (r *renaming) restarts(workload *graph.Node) bool {
	now := r.now[workload]
	return now == nil ||
		!reflect.DeepEqual(data.At[any](workload.Fields, "spec", "template"), data.At[any](now.Fields, "spec", "template"))
}

var hash = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[0-9a-f]{6,}$`) })

// checksumFor returns a hash that has changed in the metadata of pods that read an object, and no other that has
// changed. If there is none, the spot is zero.
func (r *renaming) checksumFor(config *graph.Node) spot {
	for _, n := range r.before.Named(config.Kind, config.Name) {
		for _, ref := range n.In {
			now, top := r.now[ref.From], data.PathOf("spec", "template", "metadata")
			isOtherChange := func(other graph.Reference) bool {
				return other.To != nil && other.To != n && isConfig(other.To) && r.changesWhatIsRead(&other)
			}
			if now == nil || slices.ContainsFunc(ref.From.Out, isOtherChange) {
				continue
			}
			for path, value := range data.Leaves(data.At[any](now.Fields, top.Names()...)) {
				path = top.With(path...)
				if hash().MatchString(fmt.Sprint(value)) && data.At[any](ref.From.Fields, path.Names()...) != value {
					return spot{r.after, now, path, "the checksum is at"}
				}
			}
		}
	}
	return spot{}
}
