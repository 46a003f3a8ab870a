package change

import (
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// Masked stands in for a value that a mask hides.
const Masked = "<masked>"

// anyDepth is the key that stands for any number of steps.
const anyDepth = "**"

// A Mask hides the values of some fields. The fields must still be there.
type Mask struct {
	source maskSource
	path   data.Path
}

type maskSource struct{ object, path string }

// ParseMask returns the mask for a field path in the objects that a selector picks: Kind/name, Kind, or "" for all.
// A * stands for any text in the selector, a key or a name; [*] for every item of a list; and ** for any path.
func ParseMask(object, path string) (Mask, error) {
	parsed, err := data.ParsePath(path)
	if object == "" {
		object = "*"
	} else if !strings.Contains(object, "/") {
		object += "/*"
	}
	return Mask{source: maskSource{object, path}, path: parsed}, err
}

// Hide returns manifests with every masked value replaced. A manifest that a mask touches keeps only its objects.
func Hide(manifests []manifest.Manifest, masks []Mask) []manifest.Manifest {
	if len(masks) == 0 {
		return manifests
	}
	hidden := slices.Clone(manifests)
	for i, m := range hidden {
		objects := slices.Clone(m.Objects)
		for j, o := range m.Objects {
			for _, mask := range masks {
				// The selector sees the name as it was rendered, even if another mask hides it.
				if data.Glob(mask.source.object, o.String()) {
					objects[j] = mask.hide(objects[j])
				}
			}
		}
		if !slices.Equal(objects, m.Objects) {
			hidden[i].Document = &manifest.Document{Objects: objects}
		}
	}
	return hidden
}

func (m Mask) hide(o *manifest.Object) *manifest.Object {
	return manifest.Memo(o, m.source, func() *manifest.Object {
		value, changed := hide(o.Fields, m.path)
		if fields, isMap := value.(map[string]any); changed && isMap {
			return manifest.NewObject(fields)
		}
		return o
	})
}

func hide(value any, path data.Path) (result any, changed bool) {
	if len(path) == 0 {
		return Masked, true
	}
	first, rest := path[0], path[1:]
	if first != (data.Step{Name: anyDepth}) {
		return hideChildren(value, func(at data.Step, child any) bool { return picks(first, at, child) }, rest)
	}
	if len(rest) == 0 {
		return hideChildren(value, func(data.Step, any) bool { return true }, rest)
	}
	value, here := hide(value, rest)
	value, below := hideChildren(value, func(data.Step, any) bool { return true }, path)
	return value, here || below
}

// hideChildren hides rest in each picked child, and copies value only if that changes something.
func hideChildren(value any, isPicked func(at data.Step, child any) bool, rest data.Path) (result any, changed bool) {
	return data.EditChildren(value, func(at data.Step, child any) (any, bool) {
		if !isPicked(at, child) {
			return child, false
		}
		return hide(child, rest)
	})
}

// picks reports whether s, as a pattern, fits the child at a key or position.
func picks(s, at data.Step, child any) bool {
	switch {
	case at.Kind == data.Field:
		return s.Kind == data.Field && data.Glob(s.Name, at.Name)
	case s.Kind == data.ByName || s.Kind == data.ByValue:
		found, ok := label(child)
		return ok && found.Kind == s.Kind && data.Glob(s.Name, found.Name)
	}
	return s == at || s.Kind == data.Each || s == (data.Step{Name: "*"})
}
