package manifest

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/data"
)

// HookAnnotation makes an object a hook. The keys of Helm's other annotations for hooks start with it.
const HookAnnotation = "helm.sh/hook"

// A Hook says when Helm creates and deletes an object that is not part of the release proper.
type Hook struct {
	// Events are in lower case, and may be unknown to Helm.
	Events []string
	Weight int
	// DeletePolicies holds Helm's default if the object names none.
	DeletePolicies []string

	// name is that of the document, by which Helm orders hooks of one weight.
	name string
}

// Hook returns nil for an object that is no hook. An item of a List is the hook that its List is.
func (o *Object) Hook() *Hook {
	top := o.Top()
	events := top.annotationList(HookAnnotation)
	if events == nil {
		return nil
	}
	h := &Hook{Events: events, DeletePolicies: top.annotationList(HookAnnotation + "-delete-policy"), name: top.Name}
	if h.DeletePolicies == nil {
		h.DeletePolicies = []string{"before-hook-creation"}
	}
	weight, _ := top.Annotation(HookAnnotation + "-weight")
	// Helm takes what is no number for 0.
	h.Weight, _ = strconv.Atoi(weight)
	return h
}

// HookAnnotations returns the annotations that make an object the hook that it is, as written, or nil if it is none.
func (o *Object) HookAnnotations() map[string]any {
	if o.Hook() == nil {
		return nil
	}
	annotations := maps.Clone(data.At[map[string]any](o.Top().Fields, "metadata", "annotations"))
	maps.DeleteFunc(annotations, func(key string, _ any) bool { return !strings.HasPrefix(key, HookAnnotation) })
	return annotations
}

func (o *Object) annotationList(key string) []string {
	text, found := o.Annotation(key)
	if !found {
		return nil
	}
	names := strings.Split(strings.ToLower(text), ",")
	for i, name := range names {
		names[i] = strings.TrimSpace(name)
	}
	return names
}

// RunsOn reports whether Helm creates the hook at an event. It is false of a nil Hook.
func (h *Hook) RunsOn(event string) bool {
	// Helm reads test-success as test.
	isSame := func(own string) bool {
		return strings.TrimSuffix(own, "-success") == strings.TrimSuffix(event, "-success")
	}
	return h != nil && slices.ContainsFunc(h.Events, isSame)
}

// DeletedOn reports whether the hook has a delete policy. It is false of a nil Hook.
func (h *Hook) DeletedOn(policy string) bool {
	return h != nil && slices.Contains(h.DeletePolicies, policy)
}

// Precedes reports whether Helm runs one hook of an event before another: by weight, and then by name.
func (h *Hook) Precedes(other *Hook) bool {
	return cmp.Or(cmp.Compare(h.Weight, other.Weight), cmp.Compare(h.name, other.name)) < 0
}
