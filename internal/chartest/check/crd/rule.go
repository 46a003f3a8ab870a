package crd

import (
	"fmt"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apimachinery/pkg/util/version"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	celtypes "k8s.io/apiserver/pkg/cel"
	"k8s.io/apiserver/pkg/cel/environment"
	"k8s.io/utils/ptr"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube"
)

const (
	rulesKeyword = "x-kubernetes-validations"
	// rulesSince is the first version that does not drop rules.
	rulesSince kube.Version = 25
	// The server's limits on the estimated cost of one rule, and of all in a schema.
	ruleCostLimit   = 1e7
	schemaCostLimit = 1e8

	ruleHint = "Correct the rule. It can read only the fields that the schema gives a type."
	costHint = "Bound what the rules read, and the lists around them, with maxItems, maxProperties and maxLength."
)

// A ruleWalk compiles the CEL rules of a part. The library's own validation of a CRD would link a server's network code.
type ruleWalk struct {
	version kube.Version
	partVerdict
}

func (w *ruleWalk) fail(path data.Path, hint, format string, args ...any) {
	w.faults = append(w.faults,
		fault.Fault{Check: fault.CRDSchema, Path: path, Hint: hint, Message: fmt.Sprintf(format, args...)})
}

// node takes the type of self from the rules above, if there are any: that of metadata is known only there.
func (w *ruleWalk) node(path data.Path, s *structural.Structural, self *celtypes.DeclType, at place) {
	if len(s.XValidations) > 0 && w.version >= rulesSince {
		if self == nil {
			self = model.SchemaDeclType(s, at.isRoot || s.XEmbeddedResource)
		}
		w.rules(path.Key(rulesKeyword), s, self, at)
	}
	above, bounds := ptr.Deref(self, celtypes.DeclType{}), ptr.Deref(s.ValueValidation, structural.ValueValidation{})
	for name, property := range s.Properties {
		var own *celtypes.DeclType
		if escaped, ok := celtypes.Escape(name); ok && above.Fields[escaped] != nil {
			own = above.Fields[escaped].Type
		}
		w.node(path.Key("properties", name), &property, own,
			at.property(name, s.XEmbeddedResource, s.AdditionalProperties != nil, bounds.MaxProperties))
	}
	if s.Items != nil {
		w.node(path.Key("items"), s.Items, above.ElemType, at.item(bounds.MaxItems, ptr.Deref(s.XListType, "")))
	}
	if extra := s.AdditionalProperties; extra != nil && extra.Structural != nil {
		w.node(path.Key("additionalProperties"), extra.Structural, above.ElemType, at.entry(bounds.MaxProperties))
	}
}

func (w *ruleWalk) rules(path data.Path, s *structural.Structural, self *celtypes.DeclType, at place) {
	// A server offers new rules only the functions that the version before it can run.
	functions := environment.MustBaseEnvSet(version.MajorMinor(1, uint(min(w.version, kube.Newest)-1)))
	results, err := cel.Compile(s, self, celconfig.PerCallLimit, functions, cel.NewExpressionsEnvLoader())
	if err != nil {
		w.fail(path, ruleHint, "the rules do not compile: %v", err)
		return
	}
	for i, result := range results {
		rule, path := s.XValidations[i], path.Item(i)
		w.wording(path, rule, s)
		repeats := at.repeats
		if repeats == unbounded {
			repeats = float64(result.MaxCardinality)
		}
		w.expression(path.Key("rule"), result.Error, float64(result.MaxCost)*repeats)
		w.expression(path.Key("messageExpression"), result.MessageExpressionError, float64(result.MessageExpressionMaxCost))
		switch {
		case result.UsesOldSelf && at.unmatched:
			w.fail(path.Key("rule"), "Give each list around the rule x-kubernetes-list-type: map, or move the rule up.",
				"oldSelf cannot be used within a list that has no keys")
		case result.Error == nil && !result.UsesOldSelf && rule.OptionalOldSelf != nil:
			w.fail(path.Key("optionalOldSelf"), "Remove it.", "may not be set unless the rule uses oldSelf")
		}
	}
}

func (w *ruleWalk) expression(path data.Path, err *celtypes.Error, cost float64) {
	switch {
	case err != nil:
		// The lines after the first draw the expression again.
		first, _, _ := strings.Cut(err.Detail, "\n")
		w.fail(path, ruleHint, "%s", strings.Replace(first, "ERROR: <input>:", "at ", 1))
	case cost > ruleCostLimit:
		w.fail(path, costHint, "the estimated cost is %.3g times what a server allows one rule", cost/ruleCostLimit)
	default:
		w.cost += cost
	}
}

// wording judges the fields that say how a rule's failure is reported.
func (w *ruleWalk) wording(path data.Path, rule apiextensionsv1.ValidationRule, s *structural.Structural) {
	const hint = "Correct the rule's entry."
	hasBreaks := func(text string) bool { return strings.ContainsAny(strings.TrimSpace(text), "\r\n") }
	blank := strings.TrimSpace(rule.Message) == ""
	switch {
	case hasBreaks(rule.Message):
		w.fail(path.Key("message"), hint, "may not have line breaks")
	case blank && rule.Message != "":
		w.fail(path.Key("message"), hint, "may not be blank")
	case blank && hasBreaks(rule.Rule):
		w.fail(path.Key("message"), hint, "required when the rule has line breaks")
	}
	reasons := []apiextensionsv1.FieldValueErrorReason{apiextensionsv1.FieldValueInvalid,
		apiextensionsv1.FieldValueForbidden, apiextensionsv1.FieldValueRequired, apiextensionsv1.FieldValueDuplicate}
	if rule.Reason != nil && !slices.Contains(reasons, *rule.Reason) {
		w.fail(path.Key("reason"), hint, "got %s, want one of %v", fault.Quote(string(*rule.Reason)), reasons)
	}
	if rule.FieldPath != "" {
		if _, _, err := cel.ValidFieldPath(rule.FieldPath, s); err != nil {
			w.fail(path.Key("fieldPath"), hint, "got %s: %v", fault.Quote(rule.FieldPath), err)
		}
	}
}
