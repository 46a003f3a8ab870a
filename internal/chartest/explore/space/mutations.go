package space

import (
	"reflect"
	"slices"

	"github.com/chartest/chartest/internal/chart/usage"
)

// A Mutation is one reason to set a knob, and what to set it to. It applies by the chart's evidence, never by a name.
type Mutation struct {
	Name, Doc string
	Style     Style
	// ofSettings says that it is for the settings of the release, and not for values.
	ofSettings bool
	// offer returns the options for a knob, with their Data or Items and their evidence. It returns none where the
	// mutation does not apply.
	offer func(*Knob) []Option
}

// Example is the name of the mutation whose options the chart itself shows.
const Example = "example"

// Mutations returns all mutations, the plainest first.
func Mutations() []Mutation {
	return []Mutation{
		{Name: "flag-on", Style: Plain, offer: flagOn, Doc: "`true` for a flag."},
		{Name: "number", Style: Plain, offer: plainNumber,
			Doc: "A number where there is none, another port, or one more replica."},
		{Name: "text", Style: Plain, offer: plainText,
			Doc: "A string where there is none. If the chart's examples all have another form, it is one of them."},
		{Name: "other-name", Style: Plain, offer: otherName, Doc: "Another word for a default that names something."},
		{Name: "one-item", Style: Plain, offer: oneItem, Doc: "An item for an empty list or map that a template loops over."},
		{Name: "two-items", Style: Plain, offer: twoItems, Doc: "A second item for such a list or map."},
		{Name: "block", Style: Plain, offer: block, Doc: "A list or map that suits the field to which it is passed whole."},
		{Name: "longer-block", Style: Plain, offer: longerBlock, Doc: "The same with two items or entries."},
		{Name: "yaml-text", Style: Plain, offer: yamlText, Doc: "YAML in a string that a template writes out as YAML."},

		{Name: Example, Style: Named, offer: examples,
			Doc: "Up to two examples from the comments of `values.yaml`, the schema, the README or the cases."},
		{Name: "choice", Style: Named, offer: choices, Doc: "Each value that the schema, a template or Kubernetes names."},
		{Name: "choice-in-block", Style: Named, offer: choicesInBlock,
			Doc: "Each value of an enum of Kubernetes in a default that is passed on whole, such as a strategy's `type`."},
		{Name: "other-text", Style: Named, offer: otherText,
			Doc: "A string that is none of those that a template compares it with, or that has the part it looks for."},
		{Name: "other-shape", Style: Named, offer: otherShapes, Doc: "Each shape that a template asks for with `kindIs`."},
		{Name: "min-over-max", Style: Named, offer: minOverMax, Doc: "An autoscaler's minimum above its default maximum, if that is under ten."},

		{Name: "percentage", Style: Awkward, offer: percentage, Doc: "`25%` in a field that takes a share of the pods."},
		{Name: "large-number", Style: Awkward, offer: largeNumber,
			Doc: "Seven digits for an amount of five or more that is printed into a string."},
		{Name: "wildcard-host", Style: Awkward, offer: wildcardHost, Doc: "`*.example.com` for the host of a route."},
		{Name: "digest-in-tag", Style: Awkward, offer: digestInTag,
			Doc: "A digest after an image's tag, unless the chart has a value for the digest."},
		{Name: "number-like-text", Style: Awkward, offer: numberLikeText,
			Doc: "`\"8080\"` and `\"true\"` for a string that is printed bare into a variable, a label or data."},
		{Name: "lines", Style: Awkward, offer: lines, Doc: "Two lines for a string that is indented into a block scalar."},
		{Name: "bare-number", Style: Awkward, offer: bareNumber,
			Doc: "`5432` for a default of `\"5432\"` that `printf` takes as a string."},
		{Name: "block-for-text", Style: Awkward, offer: blockForText,
			Doc: "A list or map for a default of `[]` or `{}` that a template takes as a string, unless an example is one."},
		{Name: "plain-secret", Style: Awkward, offer: plainSecret,
			Doc: "Plain text for a string that is copied into a Secret's `data`, where the template encodes other entries."},
		{Name: "own-namespace", Style: Awkward, offer: ownNamespace,
			Doc: "The release's namespace in a list of namespaces, or for a string that is split into a list."},

		{Name: "flag-off", Style: Emptied, offer: flagOff, Doc: "`false` for a flag, unless it switches off a library."},
		{Name: "zero", Style: Emptied, offer: zero, Doc: "`0` where it means something, or where a template tests for it."},
		{Name: "empty", Style: Emptied, offer: empty, Doc: "`\"\"` or `[]` for a default that a template tests."},
		{Name: "no-registry", Style: Emptied, offer: noRegistry,
			Doc: "`\"\"` for a host that starts an image, if its comment, its schema, a template or another image " +
				"does without one."},
		{Name: "null", Style: Emptied, offer: null, Doc: "`null` for a number or a block that a template tests."},
		{Name: "item-without-key", Style: Emptied, offer: itemWithoutKey,
			Doc: "An item without a key that a template treats as optional, unless the key identifies the item."},
		{Name: "item-without-block", Style: Emptied, offer: itemWithoutBlock,
			Doc: "An item without a block that templates only look into to test it."},

		{Name: "upgrade", Style: Named, ofSettings: true, offer: upgrade,
			Doc: "An upgrade, in which `lookup` finds what the install wrote."},
		{Name: "api", Style: Named, ofSettings: true, offer: servedAPI, Doc: "Each API that a template asks the cluster for."},
		{Name: "kube-version", Style: Named, ofSettings: true, offer: kubeVersions,
			Doc: "Another version of Kubernetes, where a branch needs one."},
		{Name: "long-release-name", Style: Awkward, ofSettings: true, offer: longRelease,
			Doc: "A release name of 53 characters."},
	}
}

// appliesTo reports whether the knob is of the mutation's sort, and one that a user may set.
func (m Mutation) appliesTo(k *Knob) bool {
	if k.Value == nil || m.ofSettings {
		return k.Value == nil && m.ofSettings
	}
	isTemplatesOwn := k.Value.Has(usage.Assigned) && !k.Declared && !k.InItem
	return !isTemplatesOwn && !k.IsForbidden() && k.Value != k.Parent.Value.Underlay
}

// addOptions gives a knob what the mutations offer, less what it has already and what the schema would refuse.
func (k *Knob) addOptions() {
	for _, m := range Mutations() {
		if !m.appliesTo(k) {
			continue
		}
		for _, o := range m.offer(k) {
			o.Data = k.asSchemaWants(o.Data)
			if o.Items == 0 && !k.isNew(o.Data) {
				continue
			}
			o.Knob, o.Rank, o.Mutation, o.Style = k, len(k.Options), m.Name, m.Style
			if m.Style == Named && k.Value != nil && IsEmpty(o.Data) {
				o.Style = Emptied
			}
			k.Options = append(k.Options, &o)
		}
	}
}

func (k *Knob) isNew(value any) bool {
	// A key of an item can go missing with the item, so its default is an option too.
	isDefault := reflect.DeepEqual(value, k.Base) && (value != nil || !k.InItem)
	isKnown := slices.ContainsFunc(k.Options, func(o *Option) bool { return o.Items == 0 && reflect.DeepEqual(o.Data, value) })
	return !isDefault && !isKnown && k.Schema.Allows(value)
}
