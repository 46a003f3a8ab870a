package check

import (
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/data"
)

// A call is a connection that the kubelet makes for a probe or a lifecycle hook.
type call struct {
	container *container
	path      data.Path
	host      string
	port      any
}

func callsOf(f *facts) (calls []call) {
	if !f.runsPodsAsWritten() {
		return nil
	}
	handlers := [][]string{{"livenessProbe"}, {"readinessProbe"}, {"startupProbe"},
		{"lifecycle", "postStart"}, {"lifecycle", "preStop"}}
	for i := range f.pods.containers {
		c := &f.pods.containers[i]
		for _, handler := range handlers {
			for _, action := range []string{"httpGet", "tcpSocket", "grpc"} {
				if fields := data.At[map[string]any](data.At[any](c.fields, handler...), action); fields != nil {
					calls = append(calls, call{c, c.path.Key(handler...).Key(action), data.At[string](fields, "host"), fields["port"]})
				}
			}
		}
	}
	return calls
}

// probePorts finds calls to a named port that their container lacks. The kubelet looks in no other container.
func probePorts(f *facts) (faults []fault.Fault) {
	for _, c := range callsOf(f) {
		if name := portName(c.port); name != "" && !slices.Contains(c.container.portNames, name) {
			faults = append(faults, fault.Fault{Path: c.path.Key("port"),
				Message: fmt.Sprintf("the container has no port named %s", fault.Quote(name))})
		}
	}
	return faults
}

// probeHosts finds each container's first call to the loopback address. The kubelet makes it from the node's network,
// where only a hostPort leads back to the pod, and where a port that the pod does not declare may be another program's.
func probeHosts(f *facts) (faults []fault.Fault) {
	var told *container
	for _, c := range callsOf(f) {
		address, _ := netip.ParseAddr(strings.Trim(c.host, "[]"))
		isLocal := address.IsLoopback() || address.IsUnspecified() || strings.EqualFold(c.host, "localhost")
		if !isLocal || f.pods.spec["hostNetwork"] == true || c.container == told {
			continue
		}
		if !f.pods.declares("hostPort", c.number()) {
			told = c.container
			faults = append(faults, fault.Fault{Path: c.path.Key("host"),
				Message: fmt.Sprintf("%s is the node and not the pod, which is not on the host's network", fault.Quote(c.host))})
		}
	}
	return faults
}

// number returns the port that a call goes to, or 0 if its name is unknown.
func (c call) number() int64 {
	for _, port := range data.At[[]any](c.container.fields, "ports") {
		if name := portName(c.port); name != "" && data.At[string](port, "name") == name {
			return data.At[int64](port, "containerPort")
		}
	}
	return data.At[int64](c.port)
}

// declares reports whether an item of the container's ports has a number in a field.
func (c container) declares(field string, number int64) bool {
	return number != 0 && slices.ContainsFunc(data.At[[]any](c.fields, "ports"), func(port any) bool {
		return data.At[int64](port, field) == number
	})
}

func (p *pods) declares(field string, number int64) bool {
	return slices.ContainsFunc(p.containers, func(c container) bool { return c.declares(field, number) })
}

// strayCalls returns the calls to a number that the pod neither declares nor hands to a program, though their container
// declares others. That alone is no fault, since a program may listen on any port.
func strayCalls(f *facts) []call {
	return slices.DeleteFunc(callsOf(f), func(c call) bool {
		number := data.At[int64](c.port)
		if number == 0 || c.host != "" || c.container.fields["ports"] == nil || f.pods.declares("containerPort", number) {
			return true
		}
		return slices.ContainsFunc(f.pods.containers, func(other container) bool { return other.isTold(number) })
	})
}

// isTold reports whether a container's command line or variables hold a number.
func (c container) isTold(number int64) bool {
	return mentions([]any{c.fields["command"], c.fields["args"], c.fields["env"]}, number)
}

func mentions(value any, number int64) bool {
	digits := strconv.FormatInt(number, 10)
	isNoDigit := func(r rune) bool { return !unicode.IsDigit(r) }
	for _, leaf := range data.Leaves(value) {
		text, _ := leaf.(string)
		if strings.Contains(text, digits) && slices.Contains(strings.FieldsFunc(text, isNoDigit), digits) {
			return true
		}
	}
	return false
}

// portsLeftBehind reports each container's first stray call that goes to the default of a value which has since moved
// the container's port.
func (r *release) portsLeftBehind(m *member) {
	if r.DefaultsOf == nil {
		return
	}
	var told *container
	for _, c := range m.strayCalls {
		for _, value := range r.DefaultsOf(strconv.FormatInt(c.number(), 10)) {
			now, _ := strconv.ParseInt(fmt.Sprint(data.At[any](r.Values, value.Names()...)), 10, 64)
			if c.container == told || !c.container.declares("containerPort", now) || !r.hasMoved(m, c, now) {
				continue
			}
			told = c.container
			r.report(m, fault.Fault{Check: ProbePort, Path: c.path.Key("port"),
				Message: fmt.Sprintf("the kubelet still calls port %d, though %s has moved the container's port to %d", c.number(), value, now),
				Other:   c.container.path.Key("ports"), Role: "the ports are declared at",
				Hint: "Use the port's name, or print the same value here."})
		}
	}
}

// hasMoved reports whether more than a declaration shows that a program listens on a new port in place of a call's: it
// is told so, or another probe finds it there.
func (r *release) hasMoved(m *member, stray call, port int64) bool {
	isConfigured := func(number int64) bool {
		return slices.ContainsFunc(r.ofKind("ConfigMap"), func(n *graph.Node) bool {
			return n.Namespace == m.namespace && mentions(n.Fields["data"], number)
		})
	}
	follows := func(c call) bool { return c.container == stray.container && c.number() == port }
	if stray.container.isTold(port) {
		return true
	}
	isFound := slices.ContainsFunc(callsOf(m.facts), follows) || isConfigured(port)
	return isFound && !isConfigured(stray.number())
}
