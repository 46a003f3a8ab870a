package space

import (
	"reflect"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/kubefield"
)

// findType settles what Kubernetes takes where the value lands, or where the value above it does.
func (k *Knob) findType() {
	// If templates disagree, most of them are taken to be right.
	votes := map[reflect.Type]int{}
	for _, l := range k.landings {
		if !l.Verbatim() && l.Form != usage.Source {
			continue
		}
		if l.Type != nil {
			votes[l.Type]++
		}
		// In quotes any scalar makes a string, so a bare number elsewhere says more.
		isStricter := k.Landing != nil && k.Landing.Quoted && !l.Quoted && ShapeOfType(l.Type) == data.Number
		// A helper that takes both text and data tells more by the data.
		isRicher := k.Landing != nil && k.Landing.Form == usage.Source && l.Form == usage.Structure && l.Type == k.Landing.Type
		if k.Landing == nil || isStricter || isRicher || votes[l.Type] > votes[k.Type] && (k.Type == nil || l.Form == usage.Structure) {
			k.Landing, k.Type = l, l.Type
		}
	}
	// A target port takes a number or a name, so a value that also names a port is a name.
	if i := slices.IndexFunc(k.landings, isPortName); i >= 0 && k.fillsPort() && IsUnset(k.Base) {
		k.Landing, k.Type = k.landings[i], k.landings[i].Type
	}
	if k.Type == nil && k.Parent != nil && k.Parent.Landing != nil && k.Parent.Landing.Form == usage.Structure && k.Value.Step.Kind != data.Keys {
		step := data.Step{Name: k.Name}
		if !k.IsField() && KindOf(k.Parent.Type) == reflect.Slice {
			step = data.Step{Kind: data.Each}
		}
		l := *k.Parent.Landing
		l.Path, l.Partial, l.Beside = l.Path.With(step), false, nil
		if l.Owner, l.Type = usage.Descend(k.Parent.Type, step); l.Type != nil && !slices.Contains(l.Omitted, step.Name) {
			k.Landing, k.Type = &l, l.Type
		}
	}
	for k.Type != nil && k.Type.Kind() == reflect.Pointer {
		k.Type = k.Type.Elem()
	}
	if k.misfit = k.findMisfit(); k.misfit != nil {
		k.Misplaced, k.Type = true, nil
	}
}

// findMisfit returns the kind of a block that a template writes where it does not fit, or nil. A default such as
// "tolerations: {}" is often careless, so it alone does not speak against the field.
func (k *Knob) findMisfit() *kind {
	if k.Type == nil || k.Landing.Form != usage.Structure || !IsUnset(k.Base) {
		return nil
	}
	base, landed := data.ShapeOf(k.Base), ShapeOfType(k.Type)
	misfits := func(block any) bool {
		shape := data.ShapeOf(block)
		switch {
		case !shape.Has(data.Collections) || IsEmpty(block) || k.Base != nil && shape != base:
			return false
		case shape != landed:
			return k.Base != nil || k.Landing.Partial && k.Type.Kind() == reflect.Struct
		}
		return k.Landing.Partial && !k.hasPlaceFor(block)
	}
	switch {
	case base == data.Array && landed != data.Array && k.Landing.Partial:
		return &kind{shape: base, evidence: sure("its default is a list")}
	case k.documented > 0 && misfits(k.examples[0]) && isUsable(k.examples[0]):
		return &kind{shape: data.ShapeOf(k.examples[0]), evidence: sure("the chart's docs show it so")}
	}
	return nil
}

// splicedContent returns the content that the name suggests for a block which is spliced in among the chart's own
// items or keys, where that differs from theirs. Indentation alone puts it there, so the field says little.
func (k *Knob) splicedContent() any {
	isBlock := KindOf(k.Type) == reflect.Slice || KindOf(k.Type) == reflect.Struct
	if !isBlock || !k.Landing.Partial || !IsUnset(k.Base) {
		return nil
	}
	if content := k.blockByName(); data.ShapeOf(content) == ShapeOfType(k.Type) && !k.hasPlaceFor(content) {
		return content
	}
	return nil
}

// hasPlaceFor reports whether the field takes the entries of a map, or of the first map in a list.
func (k *Knob) hasPlaceFor(block any) bool {
	t := k.Type
	if items, ok := block.([]any); ok {
		_, t = usage.Descend(t, data.Step{Kind: data.Each})
		block = items[0]
	}
	for key, entry := range CloneMap(block) {
		text, _ := entry.(string)
		_, field := usage.Descend(t, data.Step{Name: key})
		if field == nil || fieldAt(k.Landing).Holds == kubefield.Labels && strings.Contains(text, " ") {
			return false
		}
	}
	return true
}

// LastStep returns the key at which a value lands, or "" for an item or a whole object.
func LastStep(l *usage.Landing) string {
	if len(l.Path) == 0 {
		return ""
	}
	return l.Path[len(l.Path)-1].Name
}

// fieldAt returns what is known of the field of Kubernetes at a landing.
func fieldAt(l *usage.Landing) kubefield.Field {
	if l.Owner == nil {
		return kubefield.Named(LastStep(l))
	}
	return kubefield.Lookup(l.Owner.Name(), LastStep(l))
}

// isField reports whether a landing is the field of a struct of Kubernetes.
func isField(l *usage.Landing, owner, name string) bool {
	return l.Owner != nil && l.Owner.Name() == owner && LastStep(l) == name
}

// isPortName reports whether a value is the whole name of a port.
func isPortName(l *usage.Landing) bool {
	return l.Form != usage.Fragment && l.Owner != nil && strings.HasSuffix(l.Owner.Name(), "Port") && LastStep(l) == "name"
}

// lands reports whether any place where the value is written meets a test.
func (k *Knob) lands(test func(*usage.Landing) bool) bool {
	return slices.ContainsFunc(k.landings, test) || k.Landing != nil && test(k.Landing)
}

// fills reports whether the value makes the whole of a field that holds one of the contents.
func (k *Knob) fills(contents ...kubefield.Content) bool {
	return k.lands(func(l *usage.Landing) bool {
		return l.Form != usage.Fragment && slices.Contains(contents, fieldAt(l).Holds)
	})
}

func (k *Knob) fillsPort() bool { return k.fills(kubefield.Port, kubefield.OptionalPort) }

// MayBePort reports whether the value lands in a port's field or, going by one of its numbers, is a port in some text.
// A round number of five digits is more likely an amount.
func (k *Knob) MayBePort(number float64) bool {
	isRound := number >= 10000 && int(number)%1000 == 0
	isUnprivileged := number > 1024 && number <= kubefield.MaxPort
	return k.fillsPort() || number == 80 || number == 443 || (isUnprivileged && !isRound)
}

// ZeroMatters reports whether the value fills a field in which 0 or false means something else than nothing does.
func (k *Knob) ZeroMatters() bool {
	return k.Type != nil && k.Landing.ZeroMatters()
}

// fieldName returns the name of the nearest field above or at the place where the value lands, or "".
func (k *Knob) fieldName() string {
	if k.Landing == nil {
		return ""
	}
	for _, step := range slices.Backward(k.Landing.Path) {
		if step.Kind == data.Field && step.Name != "*" {
			return step.Name
		}
	}
	return ""
}

// isName reports whether a landing is a field that names something, as name and secretName do.
func isName(l *usage.Landing) bool {
	return LastStep(l) == "name" || strings.HasSuffix(LastStep(l), "Name")
}

// isDataKey reports whether a landing names a key of a Secret or a ConfigMap that a pod reads.
func isDataKey(l *usage.Landing) bool {
	return isField(l, "SecretKeySelector", "key") || isField(l, "ConfigMapKeySelector", "key") ||
		isField(l, "KeyToPath", "key")
}

// LandsIn returns a use by which the value, or its items' names, land in a list such as "volumes".
func (k *Knob) LandsIn(list string) *usage.Use {
	candidates := []*Knob{k}
	if k.Elem != nil {
		candidates = slices.Concat(candidates, []*Knob{k.Elem}, k.Elem.Fields)
	}
	for _, c := range candidates {
		for i, use := range c.Value.Uses {
			l := use.Landing
			if l == nil || l.Form == usage.Fragment || c == k && l.Form == usage.Scalar {
				continue
			}
			path := strings.TrimSuffix(strings.TrimSuffix(l.Path.String(), ".name"), "[]")
			// Content that belongs in the list needs what goes with it, wherever the template puts it.
			if strings.HasSuffix(path, "."+list) || c.hasContentOf(list) {
				return &c.Value.Uses[i]
			}
		}
	}
	return nil
}

// volumesFor finds, for a list of mounts, the likeliest list of volumes in the same template: the nearest among the
// values, then one that is written in the same way, then one that is there to be filled, then the last.
func (m *Space) volumesFor(mounts *Knob) *Knob {
	use := mounts.LandsIn("volumeMounts")
	if use == nil || !mounts.IsField() || mounts.LandsIn("volumes") != nil {
		return nil
	}
	var best *Knob
	var bestScore []int
	for _, k := range m.Knobs {
		if !k.IsField() || k.InItem || !k.Templates[use.Template] || k.LandsIn("volumeMounts") != nil {
			continue
		}
		own := k.LandsIn("volumes")
		if own == nil {
			continue
		}
		common := k.Parent
		for !mounts.Value.Under(common.Value) {
			common = common.Parent
		}
		score := []int{len(common.Value.Path()), -len(k.Value.Path()), 0, 0, own.At.Offset}
		if (k.Elem == nil) == (mounts.Elem == nil) {
			score[2] = 1
		}
		if IsEmpty(k.Base) {
			score[3] = 1
		}
		if best == nil || slices.Compare(score, bestScore) > 0 {
			best, bestScore = k, score
		}
	}
	return best
}
