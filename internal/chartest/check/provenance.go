package check

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/chartest/check/graph"
	"github.com/chartest/chartest/internal/data"
)

// This file tells where a name comes from, and whether something besides Helm may make the object that has it.

// isMadeUp reports whether a name is one of the chart's own: one that it builds as it does those of its objects, or
// that a template gives to an object word for word. Any other constant may name a part of the cluster.
func (r *release) isMadeUp(name string) bool {
	if r.Spells == nil {
		return false
	}
	if !r.isOfRelease(name) && !r.extendsWorkload(name) {
		return false
	}
	return !r.Spells(": "+name+"\n") || r.Spells("metadata:\n  name: "+name+"\n")
}

// extendsWorkload reports whether a name is that of an object with pods, or is that with more after a dash.
func (r *release) extendsWorkload(name string) bool {
	for end := len(name); end >= 0; end = strings.LastIndexByte(name[:end], '-') {
		if r.graph.HasWorkload(name[:end]) {
			return true
		}
	}
	return false
}

// isOfRelease reports whether the release's name is a part of a text.
func (r *release) isOfRelease(text string) bool {
	return r.ReleaseName != "" && strings.Contains("-"+strings.ReplaceAll(text, ".", "-")+"-", "-"+r.ReleaseName+"-")
}

// isLeftToOthers reports whether a reference is meant for something outside the release, whatever its name.
func (r *release) isLeftToOthers(ref *graph.Reference) bool {
	if !r.Spells("kind: "+ref.Kind+"\n") && !r.Spells("kind: "+ref.Kind+"\r") {
		// The chart has no way to render such an object.
		return true
	}
	isAddress := func(_ string, value any) bool { return strings.Contains(data.At[string](value), "}}.svc") }
	if ref.Use == graph.Calls && holdsAny(r.Values, isAddress) {
		return true
	}
	return r.isGiven(ref.Name)
}

// isGiven reports whether the values hold a name: as a key, as a word of a text, or as a template that may give it.
func (r *release) isGiven(name string) bool {
	return holdsAny(r.Values, func(key string, value any) bool {
		text, _ := value.(string)
		return key == name || hasWord(text, name) || mayRenderAs(text, name)
	})
}

// holdsAny reports whether an entry or an item at any depth passes a test. An item has the key of its list.
func holdsAny(values map[string]any, test func(key string, value any) bool) bool {
	var visit func(key string, value any) bool
	visit = func(key string, value any) bool {
		switch inner := value.(type) {
		case map[string]any:
			return test(key, value) || holdsAny(inner, test)
		case []any:
			return slices.ContainsFunc(inner, func(item any) bool { return visit(key, item) })
		}
		return test(key, value)
	}
	for key, value := range values {
		if visit(key, value) {
			return true
		}
	}
	return false
}

func isOutsideName(r rune) bool {
	return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789-*", r)
}

// hasWord reports whether a text holds a name other than as a part of a longer one.
func hasWord(text, name string) bool {
	for offset := 0; name != ""; offset++ {
		i := strings.Index(text[offset:], name)
		if i < 0 {
			break
		}
		offset += i
		end := offset + len(name)
		starts := offset == 0 || isOutsideName(rune(text[offset-1]))
		ends := end == len(text) || isOutsideName(rune(text[end]))
		if starts && ends {
			return true
		}
	}
	return false
}

var action = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`{{.*?}}|%[sv]`) })

// mayRenderAs reports whether tpl may make a name of a value, or of a word in it.
func mayRenderAs(text, name string) bool {
	if !strings.Contains(text, "{{") {
		return false
	}
	for line := range strings.Lines(text) {
		pattern := strings.TrimSpace(action().ReplaceAllString(line, "*"))
		if pattern == "*" && line == text && !strings.Contains(text, "printf") {
			return strings.Contains(text, ".Release.Name") || strings.Contains(text, "include ")
		}
		// The format of a printf lies within an action.
		for word := range strings.FieldsFuncSeq(pattern+" "+strings.ReplaceAll(line, "%s", "*"), isOutsideName) {
			if strings.Trim(word, "*-") != "" && data.Glob(word, name) {
				return true
			}
		}
	}
	return false
}

// mayAppear reports whether the cluster has, or something in the release may make, what a reference names.
func (r *release) mayAppear(ref *graph.Reference) bool {
	if r.exists(ref) || r.graph.IsWritten(ref.Kind, ref.Name) {
		return true
	}
	return slices.ContainsFunc(r.makers(ref.Kind), func(n *graph.Node) bool { return r.mayMake(n, ref) })
}

// makers returns the objects that may make or change one of a kind, whatever its name. Most are plainly unable to.
func (r *release) makers(kind string) []*graph.Node {
	return r.nodesThat("may make a "+kind, func(n *graph.Node) bool {
		switch {
		case n.IsForeign(), n.Kind == "ExternalSecret":
			return true
		case n.Is("StatefulSet") && kind == "PersistentVolumeClaim":
			return true
		case n.Is("Ingress"), n.Is("Service"):
			return len(annotationsOf(n)) > 0
		case n.Pods == nil:
			return false
		}
		return runsToAnEnd(n) || len(bindingsOf(n)) > 0
	})
}

// mayMake judges one of the makers of what a reference names.
func (r *release) mayMake(n *graph.Node, ref *graph.Reference) bool {
	mentions := func(_ string, value any) bool { return hasWord(data.At[string](value), ref.Name) }
	switch {
	case n.IsForeign() && n.Kind != "PrometheusRule":
		// Operators name what they make after the resource, or as one of its fields says.
		isNamesake := strings.HasPrefix(ref.Name+"-", n.Name+"-") || strings.HasSuffix(ref.Name, "-"+n.Name)
		return isNamesake || holdsAny(data.At[map[string]any](n.Fields, "spec"), mentions)
	case n.Kind == "ExternalSecret":
		return ref.Kind == "Secret" && n.Name == ref.Name
	case n.Is("StatefulSet") && ref.Kind == "PersistentVolumeClaim":
		return strings.Contains(ref.Name, "-"+n.Name+"-")
	case ref.Kind != "Secret" && ref.Kind != "ConfigMap":
		return false
	case n.Is("Ingress"):
		// cert-manager makes the Secrets of an Ingress that asks for it.
		asks := func(key string, _ any) bool {
			return strings.Contains(key, "cert-manager.io/") || strings.HasSuffix(key, "/tls-acme")
		}
		names := func(own graph.Reference) bool { return own.Kind == ref.Kind && own.Name == ref.Name }
		return holdsAny(annotationsOf(n), asks) && slices.ContainsFunc(n.Out, names)
	case n.Is("Service"):
		// OpenShift makes a certificate for a Service that names one.
		return holdsAny(annotationsOf(n), mentions)
	}
	return r.mayWrite(n, ref.Kind, ref.Name, "create")
}

func annotationsOf(n *graph.Node) map[string]any {
	return data.At[map[string]any](n.Fields, "metadata", "annotations")
}

// mayWrite reports whether an object's pods may do something to a Secret or a ConfigMap. It takes two of three: they
// run as a Job, they are told the name, and their account is allowed to.
func (r *release) mayWrite(n *graph.Node, kind, name string, verbs ...string) bool {
	if n.Pods == nil {
		return false
	}
	isJob := runsToAnEnd(n)
	isTold := slices.ContainsFunc(n.Pods.Containers, func(container graph.Field) bool {
		return slices.ContainsFunc(container.Find("command[] args[] env[].value"), func(text graph.Field) bool {
			return hasWord(text.Text(), name)
		})
	})
	isTold = isTold || slices.ContainsFunc(n.Out, func(ref graph.Reference) bool {
		return ref.To != nil && ref.To.Is("ConfigMap") && slices.ContainsFunc(ref.To.Find("data"), func(files graph.Field) bool {
			return hasWord(fmt.Sprint(files.Value), name)
		})
	})
	if isJob == isTold {
		return isJob
	}
	for _, binding := range bindingsOf(n) {
		if role := roleOf(binding); role != nil && allows(role, strings.ToLower(kind)+"s", name, verbs) {
			return true
		}
	}
	return false
}

// bindingsOf returns the bindings that name the account of an object's pods.
func bindingsOf(n *graph.Node) (bindings []*graph.Node) {
	for _, account := range n.Out {
		if account.Kind != "ServiceAccount" || account.To == nil {
			continue
		}
		for _, ref := range account.To.In {
			if ref.From.Is("RoleBinding") || ref.From.Is("ClusterRoleBinding") {
				bindings = append(bindings, ref.From)
			}
		}
	}
	return bindings
}

// roleOf returns nil if the release does not have a binding's role.
func roleOf(binding *graph.Node) *graph.Node {
	for _, ref := range binding.Out {
		if ref.Kind != "ServiceAccount" {
			return ref.To
		}
	}
	return nil
}

func allows(role *graph.Node, resource, name string, verbs []string) bool {
	return slices.ContainsFunc(role.Find("rules[]"), func(rule graph.Field) bool {
		lists := func(path string, wanted ...string) bool {
			return slices.ContainsFunc(rule.Find(path), func(item graph.Field) bool {
				return item.Text() == "*" || slices.Contains(wanted, item.Text())
			})
		}
		isForName := rule.Find("resourceNames[]") == nil || lists("resourceNames[]", name)
		return lists("resources[]", resource) && lists("verbs[]", verbs...) && isForName
	})
}

// mayBeFilled reports whether a Secret or a ConfigMap of the release may get a key once it is in the cluster.
func (r *release) mayBeFilled(holder *graph.Node, key string) bool {
	isEmpty := !slices.ContainsFunc(holder.Find("data stringData binaryData"), func(block graph.Field) bool {
		return len(data.At[map[string]any](block.Value)) > 0
	})
	// Controllers that generate, copy or inject content are asked by an annotation.
	asks := func(annotation string, value any) bool {
		if isEmpty {
			return !strings.HasPrefix(annotation, "helm.sh/")
		}
		return hasWord(data.At[string](value), key)
	}
	if holdsAny(annotationsOf(holder), asks) || holder.Fields["type"] == "kubernetes.io/service-account-token" {
		return true
	}
	if slices.ContainsFunc(holder.In, func(ref *graph.Reference) bool { return ref.Use == graph.Writes }) {
		return true
	}
	return slices.ContainsFunc(r.makers(holder.Kind), func(n *graph.Node) bool {
		isOperators := n.IsForeign() && n.Name == holder.Name && isEmpty
		return isOperators || r.mayWrite(n, holder.Kind, holder.Name, "update", "patch")
	})
}
