package importer

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/data"
)

const rootName = "Values"

// A declaration is one Go struct, and the places of the same shape that use it.
type declaration struct {
	name  string
	users []*goType
}

// declare groups the structs beneath root by shape, and names the groups. They
// come in the order of first use, each before those within it.
func declare(root *goType) (all []*declaration, of map[*goType]*declaration) {
	var structs []*goType
	var collect func(*goType)
	collect = func(t *goType) {
		structs = append(structs, t)
		for _, f := range t.fields {
			if inner := f.typ.innermost(); inner.kind == reflect.Struct {
				collect(inner)
			}
		}
	}
	collect(root)

	of = map[*goType]*declaration{}
	byShape, ids := map[int][]*declaration{}, signatures{}
	for _, t := range structs {
		shape := ids.ofStruct(t)
		i := slices.IndexFunc(byShape[shape], func(d *declaration) bool { return d.suits(t) })
		if i < 0 {
			d := &declaration{}
			i, all, byShape[shape] = len(byShape[shape]), append(all, d), append(byShape[shape], d)
		}
		of[t] = byShape[shape][i]
		of[t].users = append(of[t].users, t)
	}
	name(all)
	return all, of
}

// signatures numbers the shapes of structs. Comments and the order of fields do not count.
type signatures map[string]int

func (ids signatures) ofStruct(t *goType) int {
	var parts []string
	for _, f := range t.fields {
		part := strconv.Quote(f.key) + f.tag()
		for inner := f.typ; inner != nil; inner = inner.elem {
			part += fmt.Sprint(" ", inner.kind, " ", spell(inner.base), " ", inner.also, " ", inner.doubt != "")
			if inner.kind == reflect.Struct {
				part += strconv.Itoa(ids.ofStruct(inner))
			}
		}
		parts = append(parts, part)
	}
	slices.Sort(parts)
	text := spell(t.base) + strings.Join(parts, "\n")
	if _, ok := ids[text]; !ok {
		ids[text] = len(ids)
	}
	return ids[text]
}

// suits reports whether a struct of the same shape means the same. Two structs
// that both have just "enabled" need not, unless their keys or their parents agree.
func (d *declaration) suits(t *goType) bool {
	keys := keysOf(t.path)
	return len(t.fields) > 3 || t.base != nil || slices.ContainsFunc(d.users, func(user *goType) bool {
		other := keysOf(user.path)
		return len(other) > 0 && (commonEnd([][]string{data.Words(last(keys)), data.Words(last(other))}) != nil ||
			len(keys) > 1 && slices.Equal(keys[:len(keys)-1], other[:len(other)-1]))
	})
}

// keysOf returns the keys of a path, that of a list or map in the singular.
func keysOf(path data.Path) []string {
	var keys []string
	for _, step := range path {
		if step.Kind == data.Field {
			keys = append(keys, step.Name)
		} else if len(keys) > 0 {
			keys[len(keys)-1] = singular(last(keys))
		}
	}
	return keys
}

func last(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return list[len(list)-1]
}

// commonEnd returns the words that all lists end in, whatever their case.
func commonEnd(lists [][]string) []string {
	end := lists[0]
	for _, list := range lists[1:] {
		n := 0
		for n < min(len(end), len(list)) && strings.EqualFold(end[len(end)-1-n], list[len(list)-1-n]) {
			n++
		}
		if end = end[len(end)-n:]; n == 0 {
			return nil
		}
	}
	return end
}

func commonStart(lists [][]string) []string {
	start := lists[0]
	for _, list := range lists[1:] {
		for len(start) > len(list) || !slices.Equal(start, list[:len(start)]) {
			start = start[:len(start)-1]
		}
	}
	return start
}

// candidates returns the names that a declaration could have, shortest first.
func (d *declaration) candidates() []string {
	var paths, ends, parents [][]string
	for _, user := range d.users {
		keys := keysOf(user.path)
		paths, ends, parents = append(paths, keys), append(ends, data.Words(last(keys))), append(parents, keys[:len(keys)-1])
	}
	first := paths[0]
	name, above := exported(last(first)), first[:len(first)-1]
	if end := commonEnd(ends); end != nil {
		name = exported(strings.Join(end, "_"))
	} else if parent := commonEnd(parents); parent != nil || len(paths) > 3 && len(above) > 0 && len(commonStart(parents)) > 0 {
		name, above = exported(last(above))+"Spec", above[:len(above)-1]
	} else if base := d.users[0].base; base != nil {
		name = base.Name()
	}
	names := []string{name}
	// What several places share is not named after the first of them, if that can be helped.
	if len(paths) > 1 {
		if common := len(commonStart(parents)); common > 0 {
			above = above[:min(len(above), common)]
		} else if !strings.HasSuffix(name, "Spec") {
			names = append(names, name+"Spec")
		}
	}
	for _, key := range slices.Backward(above) {
		if prefix := exported(key); !strings.HasPrefix(name, prefix) {
			name = prefix + name
			names = append(names, name)
		}
	}
	if name == rootName {
		return append(names, name+"Spec")
	}
	return names
}

// name gives each declaration the shortest name that no other wants as much.
// Of those that want one, it goes to a top-level key, or else to the one with the most users.
func name(all []*declaration) {
	all[0].name = rootName
	taken := map[string]bool{rootName: true, scalarName: true}
	waiting := slices.Clone(all[1:])
	options := map[*declaration][]string{}
	for _, d := range waiting {
		options[d] = d.candidates()
	}
	claim := func(d *declaration) int {
		if len(options[d]) == 1 {
			return len(all) + len(d.users)
		}
		return len(d.users)
	}
	for len(waiting) > 0 {
		wanted := map[string][]*declaration{}
		for _, d := range waiting {
			wanted[options[d][0]] = append(wanted[options[d][0]], d)
		}
		waiting = slices.DeleteFunc(waiting, func(d *declaration) bool {
			wish := options[d][0]
			outdone := slices.ContainsFunc(wanted[wish], func(rival *declaration) bool {
				return rival != d && cmp.Compare(claim(rival), claim(d)) >= 0
			})
			if len(options[d]) > 1 && (outdone || taken[wish]) {
				return false
			}
			d.name = unique(wish, taken)
			return true
		})
		for _, d := range waiting {
			options[d] = options[d][1:]
		}
	}
}

// unique returns name, with a number after it if it is taken, and takes it.
func unique(name string, taken map[string]bool) string {
	free := name
	for n := 2; taken[free]; n++ {
		free = name + strconv.Itoa(n)
	}
	taken[free] = true
	return free
}
