package server

import (
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/finding"
)

// definition judges a CustomResourceDefinition but for its schemas, which package crd looks into.
func definition(p at, o *apiextensionsv1.CustomResourceDefinition) {
	spec := &o.Spec
	if want := spec.Names.Plural + "." + spec.Group; o.Name != want && spec.Names.Plural != "" && spec.Group != "" {
		p.key("metadata", "name").fail(fault.InvalidName, "got %s, want PLURAL.GROUP (%s)", fault.Quote(o.Name), want)
	}
	if apihelpers.IsProtectedCommunityGroup(spec.Group) {
		state, _ := apihelpers.GetAPIApprovalState(o.Annotations)
		p.key("metadata", "annotations", apiextensionsv1.KubeAPIApprovedAnnotation).needFor(
			state == apihelpers.APIApproved || state == apihelpers.APIApprovalBypassed,
			`in a group that Kubernetes owns: want a URL, or a reason that starts with "unapproved"`)
	}
	p = p.key("spec")
	p.key("group").needName(spec.Group, dottedName)
	oneOf(p.key("scope"), spec.Scope, "Namespaced", "Cluster")
	p.key("preserveUnknownFields").forbid(spec.PreserveUnknownFields, "to true: use x-kubernetes-preserve-unknown-fields in the schema")
	definedNames(p.key("names"), &spec.Names)
	ifSet(p.key("conversion"), spec.Conversion, conversion)

	names, stored := seen{}, 0
	each(p.key("versions"), spec.Versions, func(p at, v *apiextensionsv1.CustomResourceDefinitionVersion) {
		names.once(p.key("name"), v.Name)
		definedVersion(p, v)
		if v.Storage {
			stored++
		}
	})
	p.key("versions").needFor(stored == 1, "to hold exactly one version with storage: true")
}

func definedNames(p at, names *apiextensionsv1.CustomResourceDefinitionNames) {
	label := func(p at, name *string) { p.needName(*name, validation.IsDNS1035Label) }
	label(p.key("plural"), &names.Plural)
	p.key("singular").name(names.Singular, validation.IsDNS1035Label)
	p.key("kind").needName(strings.ToLower(names.Kind), validation.IsDNS1035Label)
	p.key("listKind").name(strings.ToLower(names.ListKind), validation.IsDNS1035Label)
	p.key("listKind").forbid(names.Kind != "" && names.ListKind == names.Kind, "to the same as kind")
	each(p.key("shortNames"), names.ShortNames, label)
	each(p.key("categories"), names.Categories, label)
}

func definedVersion(p at, v *apiextensionsv1.CustomResourceDefinitionVersion) {
	p.key("name").needName(v.Name, validation.IsDNS1035Label)
	p.key("schema", "openAPIV3Schema").need(v.Schema != nil && v.Schema.OpenAPIV3Schema != nil)
	p.key("deprecationWarning").forbid(v.DeprecationWarning != nil && !v.Deprecated, "unless deprecated is true")
	each(p.key("additionalPrinterColumns"), v.AdditionalPrinterColumns, func(p at, c *apiextensionsv1.CustomResourceColumnDefinition) {
		nonEmpty(p.key("name"), &c.Name)
		oneOf(p.key("type"), c.Type, "string", "integer", "number", "boolean", "date")
		emptyOr(p.key("format"), c.Format, "int32", "int64", "float", "double", "byte", "date", "date-time", "password")
		p.key("jsonPath").needText(c.JSONPath, startsWith("."))
	})
	each(p.key("selectableFields"), v.SelectableFields, func(p at, field *apiextensionsv1.SelectableField) {
		p.key("jsonPath").needText(field.JSONPath, startsWith("."))
	})
	if v.Subresources != nil && v.Subresources.Scale != nil {
		scale, p := v.Subresources.Scale, p.key("subresources", "scale")
		p.key("specReplicasPath").needText(scale.SpecReplicasPath, startsWith(".spec."))
		p.key("statusReplicasPath").needText(scale.StatusReplicasPath, startsWith(".status."))
		p.key("labelSelectorPath").text(ptr.Deref(scale.LabelSelectorPath, ""), startsWith(".spec.", ".status."))
	}
}

func startsWith(prefixes ...string) format {
	return func(text string) []string {
		ok := slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
		return unless(ok, "must start with "+finding.Either(prefixes))
	}
}

func conversion(p at, c *apiextensionsv1.CustomResourceConversion) {
	oneOf(p.key("strategy"), c.Strategy, "None", "Webhook")
	hook, p := ptr.Deref(c.Webhook, apiextensionsv1.WebhookConversion{}), p.key("webhook")
	byWebhook := c.Strategy == apiextensionsv1.WebhookConverter
	if p := p.key("conversionReviewVersions"); p.onlyFor(len(hook.ConversionReviewVersions) > 0, byWebhook, "strategy is Webhook") {
		reviewVersions(p, hook.ConversionReviewVersions)
	}
	if config, p := hook.ClientConfig, p.key("clientConfig"); p.onlyFor(config != nil, byWebhook, "strategy is Webhook") {
		webhookClient(p, config.URL, (*serviceAddress)(config.Service))
	}
}
