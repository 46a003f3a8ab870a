package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/data"
)

// servicePorts warns of a target port that none of the selected pods has.
func (r *release) servicePorts(s *graph.Selection) (ties []tie) {
	if s.Purpose != graph.Serves || len(s.Matches) == 0 || slices.ContainsFunc(s.Matches, isOperated) {
		return nil
	}
	for _, port := range s.Ports {
		if port.Text() == "" || slices.ContainsFunc(s.Matches, func(n *graph.Node) bool { return declares(n, port) }) {
			continue
		}
		t := tie{path: port.Path, other: s.Matches[0], otherPath: s.Matches[0].Pods.Spec.Path.Key("containers")}
		if portName(port.Text()) != "" {
			t.message = fmt.Sprintf("no pod that the Service selects has a port named %s", fault.Quote(port.Text()))
			ties = append(ties, t)
		} else if idle := idlePorts(s); idle != nil && !r.mayListenOn(s.Matches, port.Text()) {
			t.message = fmt.Sprintf("traffic goes to port %s, which no pod that the Service selects declares; "+
				"no Service leads to their port %s", port.Text(), strings.Join(idle, " or "))
			ties = append(ties, t)
		}
	}
	// A headless Service only names its pods, for which one port is enough. Charts list there all that a pod may open.
	if s.From.IsHeadless() {
		isServed := len(ties) < len(s.Ports)
		if isServed || slices.ContainsFunc(s.Ports, func(port graph.Field) bool { return portName(port.Text()) == "" }) {
			return nil
		}
	}
	return ties
}

func declares(n *graph.Node, port graph.Field) bool {
	_, found := n.Pods.Port(port.Text())
	return found
}

// idlePorts returns the ports of a Service's pods that no Service leads to. A program may listen on a port that it
// does not declare, so only such a port shows that a number is wrong.
func idlePorts(service *graph.Selection) (idle []string) {
	for _, n := range service.Matches {
		served := map[int64]bool{}
		for _, s := range n.SelectedBy {
			for _, target := range s.Ports {
				port, found := n.Pods.Port(target.Text())
				if found && !s.OfServices && !s.From.IsHeadless() {
					served[port.Number] = true
				}
			}
		}
		// Beside a port that is served, one that is probed is there for the probe.
		for _, container := range n.Pods.Containers {
			for _, probed := range container.Find("livenessProbe.httpGet.port readinessProbe.httpGet.port") {
				if port, found := n.Pods.Port(probed.Text()); found && len(served) > 0 {
					served[port.Number] = true
				}
			}
		}
		for _, port := range n.Pods.Ports {
			if number := strconv.FormatInt(port.Number, 10); !served[port.Number] && !slices.Contains(idle, number) {
				idle = append(idle, number)
			}
		}
	}
	return idle
}

// mayListenOn reports whether the containers of some objects, or the files that they read, hold a port's number.
func (r *release) mayListenOn(nodes []*graph.Node, number string) bool {
	mentions := func(_ string, value any) bool { return hasWord(graph.Field{Value: value}.Text(), number) }
	return slices.ContainsFunc(nodes, func(n *graph.Node) bool {
		isRead := func(ref graph.Reference) bool {
			return ref.To != nil && ref.Kind != "Service" && holdsAny(ref.To.Fields, mentions)
		}
		return holdsAny(data.At[map[string]any](n.Pods.Spec.Value), mentions) || slices.ContainsFunc(n.Out, isRead)
	})
}
