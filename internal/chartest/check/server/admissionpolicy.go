package server

import (
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apiserver/pkg/cel/environment"
	"k8s.io/utils/ptr"

	"github.com/chartest/chartest/internal/chartest/check/fault"
)

var (
	envWithoutParams = sync.OnceValues(func() (*cel.Env, error) { return celEnv() })
	admissionEnv     = sync.OnceValues(func() (*cel.Env, error) { return celEnv("params") })
)

// celEnv has the libraries of the newest server. Its variables are untyped, so that whatever compiles on some server
// compiles here.
func celEnv(more ...string) (*cel.Env, error) {
	var variables []cel.EnvOption
	for _, name := range append(more, "object", "oldObject", "request", "namespaceObject", "variables", "authorizer") {
		variables = append(variables, cel.Variable(name, cel.DynType))
	}
	return environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()).StoredExpressionsEnv().Extend(variables...)
}

// expression judges CEL that must give one of the types named, or anything if none is. What the untyped variables
// leave open passes.
func expression(p at, text string, hasParams bool, gives ...string) {
	if !p.need(strings.TrimSpace(text) != "") {
		return
	}
	env, err := admissionEnv()
	if err != nil {
		return
	}
	checked, issues := env.Compile(text)
	for _, issue := range issues.Errors() {
		for _, certain := range []string{"Syntax error", "undeclared reference", "found no matching overload"} {
			if strings.HasPrefix(issue.Message, certain) {
				p.fail(fault.InvalidValue, "the CEL does not compile: %s", strings.TrimSuffix(issue.Message, " (in container '')"))
				return
			}
		}
	}
	if checked == nil {
		return
	}
	if got := checked.OutputType().String(); gives != nil && got != "dyn" && !slices.Contains(gives, got) {
		p.fail(fault.InvalidValue, "the CEL gives %s, want %s", got, gives[0])
	}
	if hasParams || !strings.Contains(text, "params") {
		return
	}
	if bare, err := envWithoutParams(); err == nil {
		if _, issues := bare.Compile(text); issues.Err() != nil {
			p.fail(fault.InvalidValue, "the CEL reads params, which only a policy with a paramKind has")
		}
	}
}

func admissionPolicy(p at, spec *admissionv1.ValidatingAdmissionPolicySpec) {
	nilOr(p.key("failurePolicy"), spec.FailurePolicy)
	if kind := spec.ParamKind; kind != nil {
		p.key("paramKind", "apiVersion").needName(kind.APIVersion[strings.LastIndex(kind.APIVersion, "/")+1:], validation.IsDNS1035Label)
		p.key("paramKind", "kind").needName(strings.ToLower(kind.Kind), validation.IsDNS1035Label)
	}
	if match, p := spec.MatchConstraints, p.key("matchConstraints"); p.need(match != nil) {
		matchResources(p, match)
		p.key("resourceRules").need(len(match.ResourceRules) > 0)
	}
	hasParams := spec.ParamKind != nil
	matchConditions(p.key("matchConditions"), spec.MatchConditions, hasParams)
	each(p.key("variables"), spec.Variables, func(p at, v *admissionv1.Variable) {
		p.key("name").needName(v.Name, content.IsCIdentifier)
		expression(p.key("expression"), v.Expression, hasParams)
	})
	p.key("validations").needFor(len(spec.Validations)+len(spec.AuditAnnotations) > 0, "unless there are auditAnnotations")
	each(p.key("validations"), spec.Validations, func(p at, v *admissionv1.Validation) {
		expression(p.key("expression"), v.Expression, hasParams, "bool")
		if v.MessageExpression != "" {
			expression(p.key("messageExpression"), v.MessageExpression, hasParams, "string")
		}
		if strings.Contains(strings.TrimSpace(v.Message), "\n") {
			p.key("message").fail(fault.InvalidValue, "must be one line")
		}
		p.key("message").forbid(v.Message != "" && strings.TrimSpace(v.Message) == "", "to white space")
		nilOr(p.key("reason"), v.Reason, "Unauthorized", "Forbidden", "Invalid", "RequestEntityTooLarge")
	})
	keys := seen{}
	each(p.key("auditAnnotations"), spec.AuditAnnotations, func(p at, a *admissionv1.AuditAnnotation) {
		p.key("key").needName(a.Key, qualifiedName)
		keys.once(p.key("key"), a.Key)
		expression(p.key("valueExpression"), a.ValueExpression, hasParams, "string", "null", "null_type")
	})
}

func admissionPolicyBinding(p at, spec *admissionv1.ValidatingAdmissionPolicyBindingSpec) {
	p.key("policyName").needName(spec.PolicyName, subdomain)
	ifSet(p.key("matchResources"), spec.MatchResources, matchResources)
	if ref, p := spec.ParamRef, p.key("paramRef"); ref != nil {
		p.exactlyOne(choice{"name", ref.Name != ""}, choice{"selector", ref.Selector != nil})
		p.key("name").name(ref.Name, pathSegment)
		ifSet(p.key("selector"), ref.Selector, labelSelector)
		oneOf(p.key("parameterNotFoundAction"), ptr.Deref(ref.ParameterNotFoundAction, ""))
	}
	actions, p := spec.ValidationActions, p.key("validationActions")
	p.need(len(actions) > 0)
	allOf(p, actions)
	distinct(p, actions)
	p.forbid(slices.Contains(actions, admissionv1.Deny) && slices.Contains(actions, admissionv1.Warn), "to both Deny and Warn")
}

func matchResources(p at, match *admissionv1.MatchResources) {
	nilOr(p.key("matchPolicy"), match.MatchPolicy)
	ifSet(p.key("namespaceSelector"), match.NamespaceSelector, labelSelector)
	ifSet(p.key("objectSelector"), match.ObjectSelector, labelSelector)
	named := func(p at, rule *admissionv1.NamedRuleWithOperations) {
		admissionRule(p, &rule.RuleWithOperations)
		distinct(p.key("resourceNames"), rule.ResourceNames)
	}
	each(p.key("resourceRules"), match.ResourceRules, named)
	each(p.key("excludeResourceRules"), match.ExcludeResourceRules, named)
}
