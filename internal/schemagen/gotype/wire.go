package gotype

import (
	"encoding/json"
	"errors"
)

// A linked is a Type with the types that it refers to given by their place in a list, or -1 for none.
type linked struct {
	Type  *Type
	Links []int
}

// slots returns the places at which t refers to types.
func (t *Type) slots() []**Type {
	slots := append([]**Type{&t.Key, &t.Elem}, t.Hooks.Types()...)
	for i := range t.Fields {
		slots = append(slots, &t.Fields[i].Type)
	}
	return slots
}

// Reachable lists t and then every type that it leads to.
func (t *Type) Reachable() []*Type {
	all, seen := []*Type{t}, map[*Type]bool{nil: true, t: true}
	for i := 0; i < len(all); i++ {
		for _, slot := range all[i].slots() {
			if !seen[*slot] {
				all, seen[*slot] = append(all, *slot), true
			}
		}
	}
	return all
}

// Encode writes a compiled type and those that it leads to as JSON, for another process to Decode.
func Encode(root *Type) ([]byte, error) {
	all, places := root.Reachable(), map[*Type]int{nil: -1}
	for i, t := range all {
		places[t] = i
	}
	list := make([]linked, len(all))
	for i, t := range all {
		list[i].Type = t
		for _, slot := range t.slots() {
			list[i].Links = append(list[i].Links, places[*slot])
		}
	}
	return json.Marshal(list)
}

// Decode reads what Encode wrote. Each type but the root goes through resolve, which may replace it.
func Decode(data []byte, resolve func(*Type) *Type) (*Type, error) {
	var list []linked
	if err := json.Unmarshal(data, &list); err != nil {
		return nil, err
	}
	if len(list) == 0 {
		return nil, errors.New("no type is described")
	}
	for _, entry := range list {
		for i, slot := range entry.Type.slots() {
			if place := entry.Links[i]; place == 0 {
				*slot = list[0].Type
			} else if place > 0 {
				*slot = resolve(list[place].Type)
			}
		}
	}
	return list[0].Type, nil
}
