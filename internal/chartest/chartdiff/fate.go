package chartdiff

import (
	"context"
	"fmt"

	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/manifest"
	"github.com/chartest/chartest/internal/render"
)

// A fate is what becomes of a setting whose key the new chart does not read.
type fate int

const (
	// idle made no difference to the old chart.
	idle fate = iota
	// honoured had effects that the new chart has by itself.
	honoured
	lost
)

// fateOf holds the new chart to the places that a setting decided in the old one, at an install or else at an upgrade.
func (t trial) fateOf(ctx context.Context, key droppedKey, was, is, next rendering) (fate, error) {
	found, err := t.fateIn(ctx, key, was, is)
	if err != nil || found != idle || !next.request.Upgrade {
		return found, err
	}
	own, err := t.before.render(ctx, asUpgrade(t.old.Request, was))
	if err != nil || own.fault != nil {
		return idle, err
	}
	return t.fateIn(ctx, key, own, next)
}

func (t trial) fateIn(ctx context.Context, key droppedKey, was, is rendering) (fate, error) {
	keys, old, now := key.path.Names(), placesOf(was.actual), placesOf(is.actual)
	unset, err := t.before.renderWith(ctx, was, keys, nil)
	if err != nil || unset == nil {
		return lost, err
	}
	isOn, isSwitch := key.value.(bool)
	found := idle
	for _, at := range old.differingFrom(unset) {
		// What is more than a switch may also have filled the object that it brought about.
		bringsObject := at.path == "" && old[at] != "" && !isOnlySwitches(key.value)
		if now[at] != old[at] || bringsObject {
			return lost, nil
		}
		found = honoured
	}
	if found != idle || !isSwitch {
		return found, nil
	}
	// A switch that repeats the default still says what the user does not want.
	flipped, err := t.before.renderWith(ctx, was, keys, !isOn)
	if flipped == nil {
		return idle, err
	}
	for _, at := range old.differingFrom(flipped) {
		if now[at] == flipped[at] {
			return lost, nil
		}
	}
	return idle, nil
}

func isOnlySwitches(value any) bool {
	for _, leaf := range data.Leaves(value) {
		if _, isSwitch := leaf.(bool); !isSwitch {
			return false
		}
	}
	return true
}

// renderWith renders again with another value at a key, or without the key if that is nil. It returns nil if the chart
// refuses that.
func (s *openSide) renderWith(ctx context.Context, r rendering, keys []string, value any) (places, error) {
	request, last := r.request.Request, len(keys)-1
	values := data.Clone(request.Engine.Reads(request.Values).Data)
	if holder := data.At[map[string]any](values, keys[:last]...); holder != nil && value != nil {
		holder[keys[last]] = value
	} else {
		delete(holder, keys[last])
	}
	request.Values = valueset.Of(values)
	result, err := s.Renderer.Render(ctx, request)
	if err != nil || !result.IsWhole() {
		return nil, err
	}
	return placesOf(result), nil
}

// A place is a field of an object or, without a path, the object's being there.
type place struct{ object, path string }

type places map[place]string

// placesOf leaves out checksums, which follow what they are made of.
func placesOf(result *render.Result) places {
	found := places{}
	for _, o := range manifest.Objects(result.Manifests) {
		object := o.Kind + "/" + o.Name
		found[place{object: object}] = "there"
		for path, leaf := range data.Leaves(o.Fields) {
			text, isText := leaf.(string)
			isAnnotation := len(path) > 1 && path[len(path)-2].Name == "annotations"
			if !isText || !isAnnotation || !isChecksum(text) {
				found[place{object, path.String()}] = fmt.Sprintf("%#v", leaf)
			}
		}
	}
	return found
}

// differingFrom returns where two renders differ, in any order. An object that only one has is a single place.
func (p places) differingFrom(other places) (found []place) {
	for _, side := range []places{p, other} {
		for at := range side {
			whole := place{object: at.object}
			isInBoth := p[whole] == other[whole]
			if isCounted := isInBoth || at == whole; isCounted && p[at] != other[at] {
				found = append(found, at)
			}
		}
	}
	return found
}
