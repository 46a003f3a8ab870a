package check

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/data"
)

// selectorOverlap warns of a selector that is meant for one component, and takes in another with harm.
func (r *release) selectorOverlap(s *graph.Selection) []tie {
	if len(s.Matches) < 2 {
		return nil
	}
	if s.OfServices {
		return scrapedTwice(s)
	}
	own, harmless := meantFor(s), []string{"test", "pre-delete", "post-delete"}
	for _, other := range s.Matches {
		// Such a hook's pod is there for seconds, when somebody tests the release or deletes it.
		if own == nil || other == own || slices.ContainsFunc(harmless, other.Hook.RunsOn) {
			continue
		}
		harm := harmOf(s, own, other)
		if harm == "" || isSameProgram(own, other) || !slices.ContainsFunc(s.Terms, r.isChartsTerm) {
			continue
		}
		return []tie{{path: s.Path, other: other, otherPath: labelsPath(other), mistake: own.String() + other.String(),
			message: fmt.Sprintf("the selector for %s also takes in the pods of %s, %s", called(own), called(other), harm)}}
	}
	return nil
}

func (r *release) isChartsTerm(term graph.Term) bool { return !r.isGivenTerm(term) }

// meantFor returns the one of its matches that a selector is plainly meant for, or nil.
func meantFor(s *graph.Selection) *graph.Node {
	if slices.Contains(s.Matches, s.From) {
		return s.From
	}
	lasting := slices.DeleteFunc(slices.Clone(s.Matches), runsToAnEnd)
	if len(lasting) == 1 {
		return lasting[0]
	}
	if i := slices.IndexFunc(lasting, func(n *graph.Node) bool { return n.Name == s.From.Name }); i >= 0 {
		return lasting[i]
	}
	return nil
}

func runsToAnEnd(n *graph.Node) bool { return n.Is("Job") || n.Is("CronJob") || n.Hook != nil }

// isSameProgram tells a canary, a zone or a shard from another component.
func isSameProgram(a, b *graph.Node) bool {
	if len(a.Pods.Containers) == 0 || len(b.Pods.Containers) == 0 || runsToAnEnd(b) {
		return false
	}
	first, second := a.Pods.Containers[0].Value, b.Pods.Containers[0].Value
	repository := func(container any) string {
		image := data.At[string](container, "image")
		name, _, _ := strings.Cut(image[strings.LastIndexByte(image, '/')+1:], ":")
		return name
	}
	return repository(first) == repository(second) && reflect.DeepEqual(a.Pods.Ports, b.Pods.Ports)
}

// harmOf says what comes of selecting another component's pods, or returns "" if nothing need.
func harmOf(s *graph.Selection, own, other *graph.Node) string {
	switch s.Purpose {
	case graph.Serves:
		if !s.From.IsHeadless() && slices.ContainsFunc(s.Ports, func(p graph.Field) bool { return misleads(p, own, other) }) {
			return "which then get a part of its traffic"
		}
	case graph.Protects:
		if other.Hook == nil {
			return "which then count towards its budget"
		}
	case graph.Isolates:
		if shutsOut(s, own, other) {
			return "and admits nothing to their ports"
		}
	case graph.Spreads:
		if !runsToAnEnd(other) && tellsApart(own, other) {
			return "which then skew its spread"
		}
	case graph.Avoids:
		isRequired := strings.HasPrefix(s.Path[len(s.Path)-3].Name, "required")
		if isRequired && tellsApart(own, other) {
			return "which then cannot run beside it"
		}
	}
	return ""
}

// misleads reports whether traffic to a port of one component would reach another. A pod that lacks a named port
// gets none.
func misleads(target graph.Field, own, other *graph.Node) bool {
	if !declares(own, target) || other.Pods.Operated {
		return false
	}
	return portName(target.Text()) == "" || declares(other, target)
}

// tellsApart reports whether a workload's own selector leaves out the pods of another.
func tellsApart(own, other *graph.Node) bool {
	for key, value := range data.At[map[string]any](own.Fields, "spec", "selector", "matchLabels") {
		if data.At[string](other.Pods.Labels, key) != data.At[string](value) {
			return true
		}
	}
	return false
}

// shutsOut reports whether a network policy opens only ports of one component, and no other policy is for the second.
func shutsOut(policy *graph.Selection, own, other *graph.Node) bool {
	opensOwn := false
	for _, rule := range policy.From.Find("spec.ingress[]") {
		ports := rule.Find("ports[].port")
		if ports == nil || slices.ContainsFunc(ports, func(port graph.Field) bool { return declares(other, port) }) {
			return false
		}
		opensOwn = opensOwn || slices.ContainsFunc(ports, func(port graph.Field) bool { return declares(own, port) })
	}
	return opensOwn && len(other.Pods.Ports) > 0 && !slices.ContainsFunc(other.SelectedBy, func(s *graph.Selection) bool {
		return s.Purpose == graph.Isolates && s.From != policy.From
	})
}

// scrapedTwice finds two Services of a monitor that lead to the same port of the same pods.
func scrapedTwice(monitor *graph.Selection) []tie {
	// Relabeling may drop one of the two.
	for _, action := range monitor.From.Find("spec.endpoints[].relabelings[].action") {
		if strings.EqualFold(action.Text(), "keep") || strings.EqualFold(action.Text(), "drop") {
			return nil
		}
	}
	var services []*graph.Selection
	for _, service := range monitor.Matches {
		if !optsOut(service) {
			services = append(services, service.Selects...)
		}
	}
	for _, port := range monitor.Ports {
		ledToBy := map[*graph.Node]*graph.Node{}
		for _, s := range services {
			if !slices.Contains(portNamesOf(s.From), port.Text()) {
				continue
			}
			for _, n := range s.Matches {
				if first := ledToBy[n]; first != nil && declaresAny(n, s.Ports) {
					return []tie{{path: monitor.Path, other: s.From, otherPath: labelsPath(s.From), message: fmt.Sprintf(
						"the selector takes in both %s and %s, so each pod is scraped twice", called(first), called(s.From))}}
				}
				ledToBy[n] = s.From
			}
		}
	}
	return nil
}

// optsOut reports whether a Service has a label that says no, by which the chart lets a monitor leave it out.
func optsOut(service *graph.Node) bool {
	for _, value := range data.At[map[string]any](service.Fields, "metadata", "labels") {
		if value == "false" {
			return true
		}
	}
	return false
}

func declaresAny(n *graph.Node, ports []graph.Field) bool {
	return n.Pods.Operated || slices.ContainsFunc(ports, func(port graph.Field) bool { return declares(n, port) })
}
