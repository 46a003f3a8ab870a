// Package kubeupdate tells what becomes of an object in a cluster when Helm upgrades it: which changes an API server
// refuses, and which it takes without effect.
package kubeupdate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// Options say how an update reaches which server. The zero Options are Helm 3 and the default Kubernetes.
type Options struct {
	Version kube.Version
	// ServerSide says that the release is installed and upgraded by server-side apply, as Helm 4 does it.
	ServerSide bool
	// StorageClasses are those that the cluster is known to have, by name. They tell whether a claim may grow.
	StorageClasses map[string]*manifest.Object
}

// An Outcome is what a server makes of a change that it does not simply accept.
type Outcome int

const (
	// Refused fails the upgrade.
	Refused Outcome = iota
	// LikelyRefused depends on what only the cluster knows, and many refuse it, as where a claim grows.
	LikelyRefused
	// MayBeRefused depends on the cluster too, but a usual one accepts it.
	MayBeRefused
	// Ignored is accepted, and the object stays as it was.
	Ignored
)

// A Verdict is about one field that may not change.
type Verdict struct {
	Outcome Outcome
	// Field is the one that is fixed, such as spec.selector. Path leads on to the first difference within it.
	// Both are nil if the verdict is on the whole object.
	Field, Path data.Path
	// Message says what changes and what will happen, and never holds the data of a Secret. Hint says what to do.
	Message, Hint string
}

// Judge returns the verdicts on upgrading a release that holds before to one that holds after, which must have the same
// group, kind, namespace and name. An update that is simply accepted has none, nor has a hook that Helm deletes first.
// A default that is written out is no change, and neither is a quantity in another unit.
func Judge(before, after *manifest.Object, opts Options) []Verdict {
	rules := table()[groupKind{kube.Group(after.APIVersion), after.Kind}]
	isHook := before.Hook() != nil || after.Hook() != nil
	if isHook && !updatesHook(before, after, opts) {
		rules = []rule{ofHook}
	} else if rules == nil || before == after {
		return nil
	}
	if opts.Version == 0 {
		opts.Version = kube.Default
	}
	u := update{Options: opts, before: before, after: after, was: stored(before), is: stored(after)}
	var verdicts []Verdict
	for _, rule := range rules {
		if verdict := rule(u); verdict != nil {
			verdicts = append(verdicts, *verdict)
		}
	}
	return verdicts
}

// Changes reports whether a server stores something else than before at the field that the keys lead to.
func Changes(before, after *manifest.Object, keys ...string) bool {
	return !equal(data.At[any](stored(before), keys...), data.At[any](stored(after), keys...))
}

// An update is one object before and after: as it is written, and as a server stores it.
type update struct {
	Options
	before, after *manifest.Object
	was, is       map[string]any
}

// A rule returns nil for an update that it has nothing against.
type rule func(update) *Verdict

// values returns what the server stores at a field before and after. That is nil for the default.
func (u update) values(field string) (was, is any) {
	keys := strings.Split(field, ".")
	return data.At[any](u.was, keys...), data.At[any](u.is, keys...)
}

// refusal returns the verdict on a field that may not change, or nil if it stays.
func (u update) refusal(field, hint string) *Verdict {
	was, is := u.values(field)
	top := data.PathOf(strings.Split(field, ".")...)
	path, differs := firstDifference(top, was, is)
	if !differs {
		return nil
	}
	return &Verdict{Field: top, Path: path, Hint: hint,
		Message: fmt.Sprintf("%s: %s may not change, and %s", willFail, field, u.describe(path))}
}

const willFail = "the upgrade will fail"

// verdictAt returns a verdict on a field, for a rule that has its own words.
func verdictAt(field string, outcome Outcome, message, hint string) *Verdict {
	path := data.PathOf(strings.Split(field, ".")...)
	return &Verdict{Outcome: outcome, Field: path, Path: path, Message: message, Hint: hint}
}

// onlyIf makes a refusal, which may be nil, depend on the state of the cluster.
func (v *Verdict) onlyIf(odds Outcome, condition string) *Verdict {
	if v != nil {
		v.Outcome, v.Message = odds, "if "+condition+", "+v.Message
	}
	return v
}

// describe says how a field changes, in the words of the manifests.
func (u update) describe(path data.Path) string {
	was := data.At[any](u.before.Fields, path.Names()...)
	is := data.At[any](u.after.Fields, path.Names()...)
	// A value in a pod may be a password.
	isPrivate := u.after.Kind == "Secret" && path[0].Name != "type"
	isPrivate = isPrivate || slices.ContainsFunc(path.Names(), func(name string) bool {
		return slices.Contains([]string{"env", "args", "command", "data", "binaryData"}, name)
	})
	isShown := func(value any) bool {
		return !isPrivate && data.Scalars.Has(data.ShapeOf(value)) && len(fmt.Sprint(value)) <= 80
	}
	switch {
	case isShown(was) && isShown(is):
		return fmt.Sprintf("this goes from %#v to %#v", was, is)
	case was == nil && isShown(is):
		return fmt.Sprintf("this is newly set to %#v", is)
	case isShown(was) && is == nil:
		return fmt.Sprintf("this, which was %#v, is removed", was)
	case was == nil && is != nil:
		return "this is added"
	case was != nil && is == nil:
		return "this is removed"
	}
	return "this changes"
}

// firstDifference returns the path of the first place, by key and index, at which two stored values differ.
func firstDifference(path data.Path, was, is any) (_ data.Path, differs bool) {
	shape := data.ShapeOf(was)
	if shape != data.ShapeOf(is) {
		return path, true
	}
	if !data.Collections.Has(shape) {
		return path, was != is
	}
	for step, child := range data.Children(is) {
		if found, differs := firstDifference(path.With(step), data.At[any](was, step.Name), child); differs {
			return found, true
		}
	}
	for step := range data.Children(was) {
		if _, stays := data.Get(is, step.Name); !stays {
			return path.With(step), true
		}
	}
	return nil, false
}
