package compare

import "github.com/chartest/chartest/internal/data"

// PodPath returns the path of the object's pod template, which holds metadata and spec, and whether it has one.
func (o Object) PodPath() (data.Path, bool) {
	keys := []string{"spec", "template"}
	switch o.Kind {
	case "Pod":
		keys = nil
	case "CronJob":
		keys = []string{"spec", "jobTemplate", "spec", "template"}
	}
	template := data.At[map[string]any](o.Fields, keys...)
	return data.PathOf(keys...), data.At[[]any](template, "spec", "containers") != nil
}

// A Container is a container or an init container of an object's pods.
type Container struct {
	Name, Image string
	Init        bool
	Path        data.Path
	Fields      map[string]any
}

// Containers returns the containers of the object's pods, and then the init containers.
func (o Object) Containers() (found []Container) {
	pod, hasPods := o.PodPath()
	if !hasPods {
		return nil
	}
	for _, list := range []string{"containers", "initContainers"} {
		path := pod.Key("spec", list)
		for i, item := range data.At[[]any](o.Fields, path.Names()...) {
			found = append(found, Container{
				Name: data.At[string](item, "name"), Image: data.At[string](item, "image"),
				Init: list == "initContainers", Path: path.Item(i), Fields: data.At[map[string]any](item),
			})
		}
	}
	return found
}

// ContainerAt returns the container that holds the field at a path.
func (o Object) ContainerAt(path data.Path) (Container, bool) {
	for _, c := range o.Containers() {
		if path.HasPrefix(c.Path) {
			return c, true
		}
	}
	return Container{}, false
}
