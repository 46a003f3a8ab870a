package compare

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/chart/usage"
	"github.com/chartest/chartest/internal/chartest/check"
	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/chartest/explore/space"
	"github.com/chartest/chartest/internal/data"
)

// otherPorts returns a number of its own for each value that is the port of a container or a Service.
func (l *Lab) otherPorts() (options []*space.Option) {
	const firstPort = 18301
	opensPort := func(landing *usage.Landing) bool {
		path := landing.Path.String()
		return strings.HasSuffix(path, "ports[].containerPort") || path == "spec.ports[].port"
	}
	for _, k := range l.Solver.Knobs {
		isOneNumber := k.IsField() && !k.InItem && isNumber(fmt.Sprint(k.Base))
		if !isOneNumber || !slices.ContainsFunc(k.Value.Landings(), opensPort) {
			continue
		}
		o := &space.Option{Knob: k, Data: float64(firstPort + len(options)), Rank: len(k.Options)}
		if data.ShapeOf(k.Base) == data.String {
			o.Data = fmt.Sprint(o.Data)
		}
		if k.Schema.Allows(o.Data) {
			options = append(options, o)
		}
	}
	return options
}

func isNumber(text string) bool {
	number, err := strconv.Atoi(text)
	return err == nil && number > 0
}

// A portUse is a field that leads to a port of some Services, or of some objects' pods, by its number.
type portUse struct {
	holder  *graph.Node
	path    data.Path
	targets []*graph.Node
	// was and is are the number before and after the change.
	was, is string
	// isImplied says that the number is that of a URL's scheme.
	isImplied bool
}

func (l *Lab) renumber(scene *release, changes []*space.Option) (found []mishap) {
	r := l.renamingOf(scene, changes)
	if r == nil {
		return nil
	}
	for _, use := range slices.Concat(r.portsInFields(), r.portsInText()) {
		m, isStale := r.stalePort(use)
		if !isStale {
			continue
		}
		// A value that opens another port is no way to set this one.
		if use.is != use.was || use.isImplied || !r.after.valuesSpell(use.is, l.otherPorts()...) {
			found = append(found, m)
		}
	}
	return found
}

func (r *renaming) stalePort(use portUse) (m mishap, isStale bool) {
	var target *graph.Node
	var port graph.Field
	for _, n := range use.targets {
		if r.now[n] == nil || slices.Contains(textsOf(portsOf(r.now[n])), use.is) {
			return m, false
		}
		before, after := portsOf(n), portsOf(r.now[n])
		if at := slices.Index(textsOf(before), use.was); at >= 0 && len(before) == len(after) && target == nil {
			target, port = r.now[n], after[at]
		}
	}
	holder := r.now[use.holder]
	if target == nil || !isNumber(use.is) || r.mayStillWork(use, target, port.Text()) {
		return m, false
	}
	m = mishap{
		check: check.StalePort, mistake: target.Source.Template + " " + use.was, traces: use.is + " " + port.Text(),
		at: spot{r.after, holder, use.path, ""}, other: spot{r.after, target, port.Path, "the port is set at"},
		message: fmt.Sprintf("stays with the port %s of %s, which these values change to %s", use.is, target, port.Text()),
	}
	if use.is != use.was {
		m.message = fmt.Sprintf("with these values it leads to the port %s, but %s has %s: they only agree by default",
			use.is, target, port.Text())
	}
	return m, true
}

// mayStillWork knows that a container's list of ports binds nothing: its program listens where it is told to.
func (r *renaming) mayStillWork(use portUse, target *graph.Node, port string) bool {
	switch {
	case use.isImplied:
		return r.after.tells(r.now[use.holder], port)
	case target.Pods == nil:
		return false
	case slices.Contains(textsOf(r.now[use.holder].Find("spec.ingress[].ports[].port")), port):
		// A policy for several kinds of pods lists the ports of each.
		return true
	case use.is != use.was:
		return r.after.tells(target, use.is)
	}
	// A number that is meant for a Service has got into the list, and the program stays where it was.
	isServed := func(n *graph.Node) bool { return slices.Contains(servicePorts(n), port) }
	return !r.after.tells(target, port) && r.after.First(isServed) != nil
}

// tells reports whether a number stands in what an object's programs read, other than as the port of a Service.
func (r *release) tells(n *graph.Node, number string) bool {
	sources := []*graph.Node{n}
	for _, ref := range n.Out {
		if ref.To != nil && isConfig(ref.To) {
			sources = append(sources, ref.To)
		}
	}
	return slices.ContainsFunc(sources, func(source *graph.Node) bool {
		return slices.ContainsFunc(passagesOf(source), func(p passage) bool {
			isAnnotation := slices.Contains(p.path.Names(), "annotations")
			return !isAnnotation && countWord(p.text, number) > r.countAddresses(p.text, number)
		})
	})
}

func (r *release) countAddresses(text, port string) (count int) {
	if !strings.Contains(text, ":"+port) {
		return 0
	}
	for _, w := range wordsOf(text) {
		if _, isHost := r.meantBy(w); isHost {
			if written, _ := portAfter(w); written == port {
				count++
			}
		}
	}
	return count
}

// portsOf returns the ports of a Service, or of an object's pods.
func portsOf(n *graph.Node) (ports []graph.Field) {
	if n.Is("Service") {
		return n.Find("spec.ports[].port")
	}
	if n.Pods != nil {
		ports = n.Pods.Spec.Find("containers[].ports[].containerPort initContainers[].ports[].containerPort")
	}
	return ports
}

func servicePorts(n *graph.Node) []string {
	if !n.Is("Service") {
		return nil
	}
	return textsOf(portsOf(n))
}

func textsOf(fields []graph.Field) (texts []string) {
	for _, field := range fields {
		texts = append(texts, field.Text())
	}
	return texts
}

func (r *renaming) portsInFields() (uses []portUse) {
	add := func(holder *graph.Node, fields []graph.Field, targets ...*graph.Node) {
		for _, field := range fields {
			if now := r.now[holder]; isNumber(field.Text()) && isSamePlace(holder, now, field.Path) {
				is := graph.Field{Value: data.At[any](now.Fields, field.Path.Names()...)}.Text()
				uses = append(uses, portUse{holder: holder, path: field.Path, targets: targets, was: field.Text(), is: is})
			}
		}
	}
	for i := range r.before.Nodes {
		if n := &r.before.Nodes[i]; n.Pods != nil {
			for _, container := range n.Pods.Containers {
				for _, probe := range container.Find("startupProbe livenessProbe readinessProbe") {
					add(n, probe.Find("httpGet.port tcpSocket.port grpc.port"), n)
				}
			}
		}
	}
	for _, ref := range r.before.References {
		if ref.To != nil && ref.To.Is("Service") && ref.Use != graph.Calls {
			add(ref.From, ref.Parts, ref.To)
		}
	}
	for _, s := range r.before.Selections {
		switch {
		case s.Purpose == graph.Isolates:
			add(s.From, s.From.Find("spec.ingress[].ports[].port"), s.Matches...)
		case s.Purpose == graph.Serves && !s.From.IsHeadless():
			for _, port := range s.From.Find("spec.ports[]") {
				// Without a targetPort, the Service's own port is the pods' too.
				if fields := port.Find("targetPort port"); len(fields) > 0 {
					add(s.From, fields[:1], s.Matches...)
				}
			}
		}
	}
	return uses
}

var ownPort = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(?:localhost|127\.0\.0\.1):(\d+)\b`) })

func (r *renaming) portsInText() (uses []portUse) {
	for i := range r.before.Nodes {
		n := &r.before.Nodes[i]
		if r.now[n] == nil {
			continue
		}
		for _, m := range r.before.mentionsIn(n, r.now[n]) {
			if !m.isHost {
				continue
			}
			was, isImplied := portAfter(m.was)
			is, staysImplied := portAfter(m.is)
			uses = append(uses, portUse{n, m.path, r.before.behind(m.targets[0]), was, is, isImplied && staysImplied})
		}
		if n.Pods == nil {
			continue
		}
		for _, p := range passagesOf(n) {
			before := ownPort().FindAllStringSubmatch(p.text, -1)
			if before == nil || !isSamePlace(n, r.now[n], p.path) {
				continue
			}
			if after := ownPort().FindAllStringSubmatch(passageAt(r.now[n], p.path), -1); len(after) == len(before) {
				for j := range before {
					uses = append(uses, portUse{n, p.path, []*graph.Node{n}, before[j][1], after[j][1], false})
				}
			}
		}
	}
	return uses
}

// portAfter returns the port of an address, or "".
func portAfter(host word) (port string, isImplied bool) {
	_, port, _ = host.address()
	rest := host.after()[len(hostEnd().FindString(host.after())):]
	if port != "" || strings.HasPrefix(rest, ":") {
		return port, false
	}
	words := wordsOf(strings.TrimSuffix(host.before(), "://"))
	if len(words) > 0 {
		port = map[string]string{"http": "80", "https": "443"}[words[len(words)-1].String()]
	}
	return port, port != ""
}

// behind returns what answers at the address of a Service: itself or, if it is headless, its pods.
func (r *release) behind(service *graph.Node) []*graph.Node {
	if !service.IsHeadless() {
		return []*graph.Node{service}
	}
	for _, s := range r.Selections {
		if s.From == service {
			return s.Matches
		}
	}
	return nil
}
