package graph

import (
	"maps"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// Pods describes the pods that an object makes, as it is written, valid or not.
type Pods struct {
	Labels map[string]any
	Spec   Field
	// Containers include the init containers.
	Containers []Field
	Ports      []Port
	// Operated says that an operator adds containers, ports and mounts to those that Spec shows.
	Operated bool
}

// A Port is one that a container declares.
type Port struct {
	Name   string
	Number int64
}

// Port returns the port of a name, or of a number in decimal.
func (p *Pods) Port(nameOrNumber string) (port Port, found bool) {
	number, err := strconv.ParseInt(nameOrNumber, 10, 64)
	for _, port := range p.Ports {
		if port.Name == nameOrNumber {
			return port, true
		}
		if err == nil && port.Number == number {
			return port, true
		}
	}
	return Port{}, false
}

// TemplateKeys lead to where an object of a kind would have its pod template. A custom resource may have one where a
// Deployment does, as Argo's Rollout has.
func TemplateKeys(kind string) []string {
	switch kind {
	case "Pod":
		return nil
	case "CronJob":
		return []string{"spec", "jobTemplate", "spec", "template"}
	case "ScaledJob":
		return []string{"spec", "jobTargetRef", "template"}
	}
	return []string{"spec", "template"}
}

func podsOf(o *manifest.Object, tableKind string) *Pods {
	keys := TemplateKeys(o.Kind)
	template := data.At[map[string]any](o.Fields, keys...)
	var p *Pods
	if labels := operatorLabels(o, tableKind); labels != nil {
		p = &Pods{Labels: labels, Spec: Field{Path: data.PathOf("spec"), Value: o.Fields["spec"]}, Operated: true}
	} else if data.At[any](template, "spec", "containers") != nil {
		p = &Pods{Labels: data.At[map[string]any](template, "metadata", "labels"),
			Spec: Field{Path: data.PathOf(keys...).Key("spec"), Value: template["spec"]}}
	} else {
		return nil
	}
	p.Containers = p.Spec.Find("containers[] initContainers[]")
	for _, container := range p.Containers {
		for _, port := range data.At[[]any](container.Value, "ports") {
			p.Ports = append(p.Ports, Port{data.At[string](port, "name"), data.At[int64](port, "containerPort")})
		}
	}
	return p
}

// operatorLabels returns the labels of the pods that prometheus-operator runs for an object, or nil if it runs none.
// The label app is that of its older versions.
func operatorLabels(o *manifest.Object, tableKind string) map[string]any {
	var program string
	switch tableKind {
	case "monitoring.coreos.com/Prometheus":
		program = "prometheus"
	case "monitoring.coreos.com/PrometheusAgent":
		program = "prometheus-agent"
	case "monitoring.coreos.com/Alertmanager":
		program = "alertmanager"
	case "monitoring.coreos.com/ThanosRuler":
		program = "thanos-ruler"
	default:
		return nil
	}
	labels := map[string]any{"app": program}
	maps.Copy(labels, data.At[map[string]any](o.Fields, "spec", "podMetadata", "labels"))
	maps.Copy(labels, map[string]any{
		program:                        o.Name,
		"app.kubernetes.io/name":       program,
		"app.kubernetes.io/instance":   o.Name,
		"app.kubernetes.io/managed-by": "prometheus-operator",
	})
	return labels
}

// address matches SERVICE.NAMESPACE.svc, with the port that may follow.
var address = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[\s"'=,;/@.(\[])([a-z][a-z0-9-]*)\.([a-z0-9-]+|\(own\))\.svc\b[a-z0-9.-]*(?::(\d+))?`)
})

// addressesIn returns the Services whose full address a container's variables or arguments hold, once the kubelet has
// filled in each $(VARIABLE).
func addressesIn(container Field) (links []Link) {
	const ownNamespace = "(own)"
	var expansion *strings.Replacer
	for _, field := range container.Find("env[].value command[] args[]") {
		if !strings.Contains(field.Text(), ".svc") {
			continue
		}
		if expansion == nil {
			var variables []string
			for _, variable := range data.At[[]any](container.Value, "env") {
				value := data.At[string](variable, "value")
				if data.At[string](variable, "valueFrom", "fieldRef", "fieldPath") == "metadata.namespace" {
					value = ownNamespace
				}
				if value != "" {
					variables = append(variables, "$("+data.At[string](variable, "name")+")", value)
				}
			}
			expansion = strings.NewReplacer(variables...)
		}
		text := expansion.Replace(field.Text())
		for _, match := range address().FindAllStringSubmatch(text, -1) {
			link := Link{Path: field.Path, Kind: "Service", Name: match[1], Use: Calls,
				namespace: strings.TrimPrefix(match[2], ownNamespace)}
			if match[3] != "" {
				link.Parts = []Field{{Path: field.Path, Value: match[3]}}
			}
			links = append(links, link)
		}
	}
	return links
}
