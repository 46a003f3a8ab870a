// Package space says what can be set in a chart, to what, and how sure that is. It renders nothing.
//
// A [Knob] is a value that templates read, or a setting of the release. Its kind (kind.go) comes from evidence: the
// default, the field that it lands in (landing.go), the schema, the chart's examples (examples.go) and its use.
//
// An [Option] is one way to set a knob. Each comes from a [Mutation] of the one list in mutations.go, and carries its
// [Trust] and the reason for that.
//
// A key's name decides none of this. Once a mutation applies, the name may pick plausible content from names.yaml.
// Content for a field of Kubernetes comes from samples.yaml, by the field's type.
package space
