package decode

import (
	"maps"
	"reflect"
	"slices"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/data/jsonfield"
	"github.com/chartest/chartest/internal/finding/suggest"
	"github.com/chartest/chartest/internal/kube/kubehistory"
)

// place is a struct and where it stands in the object.
type place struct {
	path   data.Path
	goType reflect.Type
}

// unknown reports a key that the struct being filled has no field for, and what it was probably meant to be.
func (d *decoder) unknown(name string, siblings map[string]any) {
	here := d.around[len(d.around)-1]
	f := fault.Fault{Check: fault.UnknownField, Path: here.path.Key(name), Message: "unknown field " + fault.Quote(name)}
	unused := slices.DeleteFunc(slices.Collect(maps.Keys(jsonfield.Of(here.goType))), func(field string) bool {
		_, used := siblings[field]
		return used || !kubehistory.Of(here.goType, field).ExistsIn(d.version)
	})
	if home, ok := d.homeOf(name); ok {
		where := "at the top of the object"
		if home != nil {
			where = "in " + home.String()
		}
		f.Message += "; it belongs " + where
		f.Hint = "Check the indentation: the field stands at the wrong level."
		d.Meant = append(d.Meant, home.Key(name).String())
	} else if near := suggest.Nearest(name, unused); near != "" {
		f.Message += "; did you mean " + fault.Quote(near) + "?"
		d.Meant = append(d.Meant, here.path.Key(near).String())
	}
	d.Faults = append(d.Faults, f)
}

// homeOf looks for the struct nearby that has a field of this name: up to two levels below the current one, which
// reaches a pod's spec from its workload's, or else in one of the structs around it.
func (d *decoder) homeOf(name string) (data.Path, bool) {
	for depth := 1; depth <= 2; depth++ {
		if homes := below(d.around[len(d.around)-1], name, depth); len(homes) == 1 {
			return homes[0], true
		} else if len(homes) > 1 {
			break
		}
	}
	for _, outer := range slices.Backward(d.around[:len(d.around)-1]) {
		if _, ok := jsonfield.Of(outer.goType)[name]; ok {
			return outer.path, true
		}
	}
	return nil, false
}

// below returns the structs that lie exactly depth levels under a place and have a field of this name.
func below(from place, name string, depth int) []data.Path {
	var homes []data.Path
	for key, field := range jsonfield.Of(from.goType) {
		inner := place{from.path.Key(key), field.Type}
		if inner.goType.Kind() == reflect.Slice {
			inner = place{inner.path.Item(0), inner.goType.Elem()}
		}
		if inner.goType.Kind() == reflect.Pointer {
			inner.goType = inner.goType.Elem()
		}
		switch {
		case depth == 0 && key == name:
			return []data.Path{from.path}
		case depth > 0 && inner.goType.Kind() == reflect.Struct && key != "status":
			homes = append(homes, below(inner, name, depth-1)...)
		}
	}
	return homes
}
