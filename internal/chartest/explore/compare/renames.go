package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/render"
)

// otherNamespace is where objects are moved to.
const otherNamespace = "my-namespace"

// findRenames changes names, namespaces and ports. What led to an object before must lead to it afterwards.
func findRenames(l *Lab) []Fault {
	wideNames, narrowNames := l.optionsFor(namePath, func(k *space.Knob) string { return k.Label })
	wideMoves, narrowMoves := l.optionsFor(namespacePath, func(*space.Knob) string { return otherNamespace })
	// A helper may look for a namespace in any block, though the chart offers none there.
	narrowMoves = slices.DeleteFunc(narrowMoves, func(o *space.Option) bool { return !o.Knob.IsDocumented() })
	var experiments []experiment
	add := func(run func(*Lab, *release, []*space.Option) []mishap, changes ...*space.Option) {
		if len(changes) > 0 {
			experiments = append(experiments, experiment{changes, run})
		}
	}
	add((*Lab).rename, slices.Concat(wideNames, narrowNames)...)
	add((*Lab).renumber, l.otherPorts()...)
	add((*Lab).rename, slices.Concat(wideMoves, narrowMoves)...)
	add((*Lab).rename, l.otherRelease()...)
	// One value that names everything hides the others, and they hide it.
	if len(wideNames) > 0 && len(narrowNames) > 0 {
		add((*Lab).rename, narrowNames...)
	}
	if len(wideNames)+len(narrowNames) > 1 {
		for _, o := range wideNames {
			add((*Lab).rename, o)
		}
	}
	if len(wideMoves) > 0 {
		add((*Lab).rename, narrowMoves...)
	}
	return l.conduct(experiments...)
}

// optionsFor returns other text for each string that lands in a field of the metadata. The wide ones do so in at least
// half as many templates as the widest.
func (l *Lab) optionsFor(field data.Path, textFor func(*space.Knob) string) (wide, narrow []*space.Option) {
	var options []*space.Option
	reach, widest := map[*space.Option]int{}, 0
	for _, k := range l.Solver.Knobs {
		isString := k.Base == nil || data.ShapeOf(k.Base) == data.String
		if !k.IsField() || k.InItem || !isString || k.IsForbidden() {
			continue
		}
		if !k.IsDocumented() && !k.Optional() {
			continue
		}
		templates := map[string]bool{}
		for _, use := range k.Value.Uses {
			if use.Landing != nil && slices.Equal(use.Landing.Path, field) && use.Landing.Form != usage.Structure {
				templates[use.Template] = true
			}
		}
		o := &space.Option{Knob: k, Data: textFor(k), Rank: len(k.Options)}
		if len(templates) > 0 && !isChoice(k) && k.Schema.Allows(o.Data) {
			options, reach[o], widest = append(options, o), len(templates), max(widest, len(templates))
		}
	}
	for _, o := range options {
		if reach[o] > 1 && 2*reach[o] >= widest {
			wide = append(wide, o)
		} else {
			narrow = append(narrow, o)
		}
	}
	return wide, narrow
}

// isChoice reports whether templates compare a string with words of their own.
func isChoice(k *space.Knob) bool {
	return slices.ContainsFunc(k.Value.Uses, func(use usage.Use) bool {
		return use.How == usage.Compared && !space.IsEmpty(use.Const)
	})
}

// otherRelease returns another namespace, and the chart's own name for the release: many helpers then build other names.
func (l *Lab) otherRelease() []*space.Option {
	settings := l.Solver.Settings
	options := []*space.Option{{Knob: settings.Namespace, Data: otherNamespace}}
	if name := l.Chart.Name(); (render.Target{ReleaseName: name}).Check() == nil {
		options = append(options, &space.Option{Knob: settings.Release, Data: name})
	}
	return options
}

// A renaming is a release before and after a change.
type renaming struct {
	before, after *release
	now           map[*graph.Node]*graph.Node
}

func (l *Lab) renamingOf(scene *release, changes []*space.Option) *renaming {
	after := l.renderRelease(withAll(scene.Choices, changes), nil)
	if after == nil {
		return nil
	}
	return &renaming{scene, after, counterparts(scene, after)}
}

func (l *Lab) rename(scene *release, changes []*space.Option) []mishap {
	r := l.renamingOf(scene, changes)
	if r == nil {
		return nil
	}
	return slices.Concat(l.leftBehind(r), r.staleReferences(), r.staleMentions(), l.staleSelectors(r))
}

// referenceNow returns what became of a reference to an object of the release, and of that object, or nil for both.
func (r *renaming) referenceNow(ref graph.Reference) (*graph.Reference, *graph.Node) {
	from, to := r.now[ref.From], r.now[ref.To]
	// Addresses are followed as mentions.
	if to == nil || ref.Use == graph.Calls || !isSamePlace(ref.From, from, ref.Path) {
		return nil, nil
	}
	for i, now := range from.Out {
		if slices.Equal(now.Path, ref.Path) {
			return &from.Out[i], to
		}
	}
	return nil, nil
}

func (r *renaming) staleReferences() (found []mishap) {
	for _, ref := range r.before.References {
		now, target := r.referenceNow(ref)
		if now == nil || now.To != nil {
			continue
		}
		beside := now.Path[:len(now.Path)-1].Key("namespace")
		if now.Name != target.Name {
			found = append(found, r.staleName(now.From, now.Path, now.Name, ref.To)...)
		} else if _, isWritten := data.Get(now.From.Fields, beside.Names()...); isWritten {
			found = append(found, r.staleNamespace(now.From, beside, now.Namespace, ref.To)...)
		}
	}
	return found
}

func (r *renaming) staleMentions() (found []mishap) {
	for i := range r.before.Nodes {
		n := &r.before.Nodes[i]
		if r.now[n] == nil {
			continue
		}
		for _, m := range r.before.mentionsIn(n, r.now[n]) {
			isFollowed := func(ref graph.Reference) bool { return ref.Use != graph.Calls && slices.Equal(ref.Path, m.path) }
			isGone := func(target *graph.Node) bool { return r.now[target] == nil }
			if !slices.ContainsFunc(n.Out, isFollowed) && !slices.ContainsFunc(m.targets, isGone) {
				found = append(found, r.staleMention(r.now[n], m)...)
			}
		}
	}
	return found
}

func (r *renaming) staleMention(holder *graph.Node, m mention) []mishap {
	name := m.is.String()
	for _, target := range m.targets {
		now := r.now[target]
		if now.Name != name {
			continue
		}
		namespace := m.namespace(m.is)
		hasStrayed := m.namespace(m.was) == target.Namespace && namespace != now.Namespace
		if hasStrayed && !r.after.valuesSpell(name) {
			return r.staleNamespace(holder, m.path, namespace, target)
		}
		return nil
	}
	isNamed := func(n *graph.Node) bool {
		isOfKind := !m.isHost || n.Is("Service")
		return n.Name == name && isOfKind
	}
	// Keys that are sorted may only have changed places.
	isReordered := countWord(m.textNow, r.now[m.targets[0]].Name) >= countWord(m.text, m.was.String())
	if isReordered || r.after.First(isNamed) != nil {
		return nil
	}
	return r.staleName(holder, m.path, name, m.targets[0])
}

// staleName reports that a field has a name which is no longer that of the object that it led to.
func (r *renaming) staleName(holder *graph.Node, path data.Path, name string, target *graph.Node) []mishap {
	now := r.now[target]
	if r.after.valuesSpell(name) {
		return nil
	}
	m := mishap{
		check: check.StaleReference, mistake: target.Name, traces: name + " " + now.Name,
		at: spot{r.after, holder, path, ""}, other: spot{r.after, now, namePath, "the " + now.Kind + " is named at"},
		message: fmt.Sprintf("names the %s %s, which these values rename to %s", now.Kind, name, now.Name),
	}
	if name != target.Name {
		m.message = fmt.Sprintf("with these values it names %s, but the %s that it named before is called %s",
			name, now.Kind, now.Name)
	}
	return []mishap{m}
}

// staleNamespace reports that a field looks for an object in a namespace where it no longer is.
func (r *renaming) staleNamespace(holder *graph.Node, path data.Path, namespace string, target *graph.Node) []mishap {
	now := r.now[target]
	// A user who moves one chart of several has to tell the others.
	isApart := ownerOf(holder) != ownerOf(now) && r.before.namespace == r.after.namespace
	if isApart || r.isLeftBehind(target) {
		return nil
	}
	return []mishap{{
		check: check.StaleReference, mistake: "namespace" + ownerOf(holder), traces: otherNamespace,
		at: spot{r.after, holder, path, ""}, other: spot{r.after, now, namespacePath, "the namespace is set at"},
		message: fmt.Sprintf("looks for %s in the namespace %s, but with these values it is in %s",
			now, namespace, now.Namespace),
		hint: "Write the namespace with the same helper or value as the object's own.",
	}}
}

// emptiedSelection returns what became of a selection, if it no longer matches though its first match is still there.
func (r *renaming) emptiedSelection(was graph.Selection) *graph.Selection {
	if len(was.Matches) == 0 || r.now[was.Matches[0]] == nil || !isSamePlace(was.From, r.now[was.From], was.Path) {
		return nil
	}
	for i, s := range r.after.Selections {
		if s.From == r.now[was.From] && slices.Equal(s.Path, was.Path) && len(s.Matches) == 0 {
			return &r.after.Selections[i]
		}
	}
	return nil
}

// staleSelectors finds the selectors that no longer match what they did.
func (l *Lab) staleSelectors(r *renaming) (found []mishap) {
	for _, was := range r.before.Selections {
		s := r.emptiedSelection(was)
		if s == nil {
			continue
		}
		target := r.now[was.Matches[0]]
		m := mishap{check: check.StaleReference, at: spot{r.after, s.From, s.Path, ""}}
		unmet := s.Unmet(target)
		switch {
		case len(unmet) > 0 && !slices.ContainsFunc(unmet[0].Values, r.isSpeltAsLabel(unmet[0].Key)):
			m.mistake, m.traces = "labels"+ownerOf(target), fmt.Sprint(s.LabelsOf(target), unmet)
			m.other = spot{r.after, target, namePath, "it is meant for"}
			m.message = fmt.Sprintf("selects %s, but with these values %s has %s=%v", unmet[0], target, unmet[0].Key,
				cmp.Or(s.LabelsOf(target)[unmet[0].Key], any("")))
			m.hint = "Build the selector and the labels with the same helper."
		case len(unmet) > 0, s.Purpose != graph.Scrapes, r.isLeftBehind(was.From), r.isLeftBehind(was.Matches[0]):
			continue
		case ownerOf(s.From) != ownerOf(target), l.takesValueAt(s.From, data.PathOf("spec", "namespaceSelector")):
			continue
		default:
			m.mistake, m.traces = "namespaceSelector"+ownerOf(target), otherNamespace
			m.other = spot{r.after, target, namespacePath, "it is meant for"}
			m.message = fmt.Sprintf("selects nothing with these values: it does not look in the namespace %s, where %s is",
				target.Namespace, target)
			m.hint = "List that namespace under namespaceSelector.matchNames, with the same helper or value."
		}
		found = append(found, m)
	}
	return found
}

// isSpeltAsLabel returns a test of whether the values hold a label, so that a selector of it may be the user's own.
func (r *renaming) isSpeltAsLabel(key string) func(label string) bool {
	return func(label string) bool {
		for path, value := range data.Leaves(r.after.Values) {
			isTerm := len(path) > 1 && path[len(path)-2].Name == "values"
			isEntry := len(path) > 0 && path[len(path)-1].Name == key
			text, _ := value.(string)
			isLabel := isTerm || isEntry
			if text == label && isLabel {
				return true
			}
			if strings.Contains(text, key+": ") && countWord(text, label) > 0 {
				return true
			}
		}
		return false
	}
}

// takesValueAt reports whether an object's template passes on a block or an item of the user's at or beneath a field.
func (l *Lab) takesValueAt(n *graph.Node, field data.Path) bool {
	template := l.Source(n.Source.Template)
	return slices.ContainsFunc(l.Solver.Knobs, func(k *space.Knob) bool {
		return k.Templates[template] && slices.ContainsFunc(k.Value.Uses, func(use usage.Use) bool {
			if use.Template != template || use.Landing == nil || !use.Landing.Path.HasPrefix(field) {
				return false
			}
			return use.Landing.Form == usage.Structure || k.InItem
		})
	})
}
