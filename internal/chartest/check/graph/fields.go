package graph

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// A Field is a value within an object.
type Field struct {
	Path  data.Path
	Value any
	// beside is the map that holds the value, if one does.
	beside map[string]any
}

// Text returns a string, or a whole number in decimal, and "" for all else.
func (f Field) Text() string {
	if number, isNumber := f.Value.(int64); isNumber {
		return strconv.FormatInt(number, 10)
	}
	return data.At[string](f.Value)
}

// Find returns the values beneath a field that are not null. The paths are separated by spaces, and are keys with
// dots between them, of which one that ends in [] stands for each item of its list. No path is the field itself.
func (f Field) Find(paths string) (found []Field) {
	if paths == "" {
		return []Field{f}
	}
	for path := range strings.FieldsSeq(paths) {
		found = f.find(path, found)
	}
	return found
}

func (f Field) find(path string, found []Field) []Field {
	if path == "" {
		return append(found, f)
	}
	step, rest, _ := strings.Cut(path, ".")
	key, isList := strings.CutSuffix(step, "[]")
	entries, _ := f.Value.(map[string]any)
	switch value := entries[key]; {
	case value == nil:
	case isList:
		for i, item := range data.At[[]any](value) {
			found = Field{Path: f.Path.Key(key).Item(i), Value: item}.find(rest, found)
		}
	default:
		found = Field{f.Path.Key(key), value, entries}.find(rest, found)
	}
	return found
}

// within returns each of some paths beneath each of others.
func within(outer, inner string) string {
	var paths []string
	for start := range strings.FieldsSeq(outer) {
		for end := range strings.FieldsSeq(inner) {
			paths = append(paths, start+"."+end)
		}
	}
	return strings.Join(paths, " ")
}

// A Link is a field that names another object.
type Link struct {
	// Path leads to the name.
	Path       data.Path
	Kind, Name string
	Use        Use
	// Parts name keys, ports or containers of the other.
	Parts []Field

	// namespace is empty for that of the object itself.
	namespace string
}

// facts is what the table says of one object. It is kept with the object.
type facts struct {
	BuiltIn bool
	// Pods is nil for an object that makes none.
	Pods *Pods

	hook *manifest.Hook
	// tableKind is the object's kind as the table spells it.
	tableKind  string
	namespaced bool
	labels     map[string]any
	links      []Link
	selectors  []Selector
}

var rowsByKind = sync.OnceValue(func() map[string][]row {
	rows := map[string][]row{}
	for _, r := range table() {
		for kind := range strings.FieldsSeq(r.from) {
			rows[kind] = append(rows[kind], r)
		}
	}
	return rows
})

type factsKey struct{}

func factsOf(o *manifest.Object) *facts {
	return manifest.Memo(o, factsKey{}, func() *facts {
		f := &facts{hook: o.Hook(), tableKind: o.Kind, labels: data.At[map[string]any](o.Fields, "metadata", "labels")}
		api, builtIn := kube.Lookup(o.APIVersion, o.Kind)
		if f.BuiltIn, f.namespaced = builtIn, api.Namespaced; !builtIn {
			f.tableKind, f.namespaced = kube.Group(o.APIVersion)+"/"+o.Kind, !strings.HasPrefix(o.Kind, "Cluster")
		}
		f.follow(f.tableKind, Field{Value: o.Fields})
		if f.Pods = podsOf(o, f.tableKind); f.Pods != nil {
			f.follow(inPod, f.Pods.Spec)
			f.followMounts(o)
			for _, container := range f.Pods.Containers {
				f.follow(inContainer, container)
				f.links = append(f.links, addressesIn(container)...)
			}
		}
		return f
	})
}

// follow adds what the rows of a kind find beneath a field.
func (f *facts) follow(kind string, root Field) {
	for _, r := range rowsByKind()[kind] {
		for _, at := range root.Find(r.at) {
			for _, field := range at.Find(r.field) {
				var parts []Field
				if r.parts != "" {
					parts = slices.DeleteFunc(at.Find(r.parts), func(part Field) bool { return part.Text() == "" })
				}
				if r.purpose != 0 {
					f.addSelector(r, field, parts)
				} else {
					f.addLink(r, field, parts)
				}
			}
		}
	}
}

func (f *facts) addLink(r row, field Field, parts []Field) {
	link := Link{Path: field.Path, Name: field.Text(), Use: r.use, Parts: parts,
		Kind: cmp.Or(data.At[string](field.beside, "kind"), r.to), namespace: data.At[string](field.beside, "namespace")}
	if field.beside["optional"] == true {
		link.Use = Optional
	}
	// Users and groups are no objects.
	if link.Name != "" && !slices.Contains([]string{"", "User", "Group"}, link.Kind) {
		f.links = append(f.links, link)
	}
}

// followMounts completes the links of volumes with what the containers mount of them.
func (f *facts) followMounts(o *manifest.Object) {
	mounts := map[string][]Field{}
	for _, container := range f.Pods.Containers {
		for _, name := range container.Find("volumeMounts[].name") {
			mounts[name.Text()] = append(mounts[name.Text()], Field{Path: name.Path[:len(name.Path)-1], Value: name.beside})
		}
	}
	claimed := Field{Value: o.Fields}.Find("spec.volumeClaimTemplates[].metadata.name")
	volumes, links := f.Pods.Spec.Path.Key("volumes"), map[int][]*Link{}
	for i, link := range f.links {
		if len(link.Path) > len(volumes) && link.Path.HasPrefix(volumes) {
			item := link.Path[len(volumes)].Index()
			links[item] = append(links[item], &f.links[i])
		}
	}
	for item, volume := range f.Pods.Spec.Find("volumes[]") {
		name := data.At[string](volume.Value, "name")
		for _, link := range links[item] {
			switch {
			case slices.ContainsFunc(claimed, func(claim Field) bool { return claim.Text() == name }):
				// A StatefulSet's claim takes the place of a volume of its name.
				link.Use = Optional
			case mounts[name] == nil && link.Kind != "PersistentVolumeClaim" && !f.Pods.Operated:
				// The kubelet sets up no volume that nothing mounts.
				link.Use = Optional
			case link.Parts == nil && len(link.Path) == len(volume.Path)+2 && link.Kind != "PersistentVolumeClaim":
				for _, mount := range mounts[name] {
					link.Parts = append(link.Parts, slices.DeleteFunc(mount.Find("subPath"), isNoKey)...)
				}
			}
		}
	}
}

func isNoKey(subPath Field) bool {
	return strings.Trim(subPath.Text(), ".") == "" || strings.Contains(subPath.Text(), "/")
}
