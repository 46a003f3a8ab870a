package wiring

import (
	"fmt"
	"slices"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
)

// explainUnused points from an unused value to the template that should read it, where that can be told.
func (r *Reading) explainUnused(unused finding.Finding, misreads map[string]read) finding.Finding {
	if misread, ok := misreads[unused.Path.String()]; ok {
		role := fmt.Sprintf("%s, which values.yaml does not have, is read at", misread.value)
		unused.Message += fmt.Sprintf("; a template reads %s, perhaps in its place", misread.value)
		unused.Related = []finding.Place{{File: misread.At.File, Line: misread.At.Line, Role: role}}
	} else if lacking, model := r.omission(unused.Path); lacking != nil {
		unused.Message += fmt.Sprintf("; %s lacks the lines that %s has", lacking.file, model.value)
		unused.Related = []finding.Place{
			{File: lacking.file, Role: "it is missing from"},
			{File: model.At.File, Line: model.At.Line, Role: model.value.String() + " is read at"},
		}
	}
	return unused
}

// omission looks for two templates of one kind, of which one serves the component that a step of the path names, and
// the other writes its own component's value of the same name. It returns the first, and the other's read.
func (r *Reading) omission(path data.Path) (lacking *template, model read) {
	above := r.analysis.Values
	for i := 0; i < len(path) && above != nil; i++ {
		own := path[i].Name
		var peers []*usage.Value
		if r.servers[own] != nil {
			peers = r.components[above]
		}
		for _, peer := range peers {
			other := peer.Step.Name
			for _, step := range path[i+1:] {
				if peer != nil {
					peer = peer.Fields[step.Name]
				}
			}
			lacking, model = r.omissionOf(peer, own, other)
			// Where the last step names the component, its neighbours are other components' values.
			if lacking != nil && (i == len(path)-1 || lacking.writesBeside(path)) {
				return lacking, model
			}
		}
		above = above.Fields[own]
	}
	return nil, read{}
}

func (r *Reading) omissionOf(peer *usage.Value, own, other string) (lacking *template, model read) {
	for _, t := range r.readers[peer] {
		if !t.serves(other, own) {
			continue
		}
		landing := t.landingOf(t.readsOf[peer][0])
		candidates := slices.DeleteFunc(slices.Clone(r.servers[own]), func(twin *template) bool {
			return landing == nil || !twin.serves(own, other) || !twin.writesKind(landing.Kind)
		})
		if len(candidates) == 1 {
			return candidates[0], t.readsOf[peer][0]
		}
	}
	return nil, read{}
}

// serves reports whether a template reads many values that have one name in their paths, and hardly any with another.
func (t *template) serves(name, other string) bool {
	return t.named[name] >= nearlyAll*max(t.named[other], 1)
}

// writesBeside reports whether the template writes two or more of the keys beside a path.
func (t *template) writesBeside(path data.Path) bool {
	beside := map[*usage.Value]bool{}
	for _, r := range t.reads {
		if slices.Equal(r.value.Parent.Path(), path[:len(path)-1]) && len(t.writes(r.value)) > 0 {
			beside[r.value] = true
		}
	}
	return len(beside) > 1
}

func (t *template) writesKind(kind string) bool {
	for _, uses := range t.uses {
		if slices.ContainsFunc(uses, func(use usage.Use) bool { return use.Landing != nil && use.Landing.Kind == kind }) {
			return true
		}
	}
	return false
}
