package server

import (
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // A time zone must get the same verdict on a machine that has no zone files.

	"github.com/robfig/cron/v3"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/chartest/chartest/internal/chartest/check/fault"
)

func job(p at, o *batchv1.Job) {
	spec := new(o.Spec)
	// With neither number given, the server sets both to 1. It does not do so in a CronJob's template.
	if spec.Completions == nil && spec.Parallelism == nil {
		spec.Completions = new(int32(1))
	}
	jobSpec(p.key("spec"), spec)
	if ptr.Deref(spec.ManualSelector, false) {
		if p.key("spec", "selector").needFor(spec.Selector != nil, "when manualSelector is true") {
			selectsTemplate(p.key("spec"), spec.Selector, &spec.Template)
		}
		return
	}
	if len(o.Name) > validation.LabelValueMaxLength {
		p.key("metadata", "name").fail(fault.InvalidName,
			"got %s: must be no more than 63 characters, because it becomes a label of the pods", fault.Quote(o.Name))
	}
	if ptr.Deref(spec.CompletionMode, "") == batchv1.IndexedCompletion && o.Name != "" {
		// Each pod's hostname is the Job's name and an index.
		p.key("metadata", "name").name(o.Name, func(name string) []string {
			return dnsLabel(name + "-" + strconv.Itoa(max(int(ptr.Deref(spec.Completions, 1))-1, 0)))
		})
	}
	// The server labels the pods with the Job's name and UID, and a selector may ask for nothing else.
	nameLabels := []string{"job-name"}
	if p.version >= 27 {
		nameLabels = append(nameLabels, batchv1.JobNameLabel)
	}
	for _, key := range nameLabels {
		if got, ok := spec.Template.Labels[key]; ok && got != o.Name {
			p.key("spec", "template", "metadata", "labels", key).fail(fault.InvalidLabel, "got %s, want the Job's name", fault.Quote(got))
		}
	}
	if spec.Selector != nil {
		foreign := slices.ContainsFunc(sortedKeys(spec.Selector.MatchLabels), func(key string) bool { return !slices.Contains(nameLabels, key) })
		p.key("spec", "selector").forbid(foreign, "unless manualSelector is true")
	}
}

func jobSpec(p at, spec *batchv1.JobSpec) {
	p.inRange(spec)
	if spec.ManagedBy != nil {
		p.key("managedBy").needText(*spec.ManagedBy, domainPrefixedPath)
		p.key("managedBy").text(*spec.ManagedBy, atMostBytes(63))
	}
	indexedJob(p, spec)

	podTemplate(p.key("template"), &spec.Template)
	restart := p.key("template", "spec", "restartPolicy")
	if policy := spec.Template.Spec.RestartPolicy; policy == "" || policy == corev1.RestartPolicyAlways {
		oneOf(restart, policy, "OnFailure", "Never")
	}
	if spec.PodFailurePolicy == nil {
		nilOr(p.key("podReplacementPolicy"), spec.PodReplacementPolicy)
		return
	}
	nilOr(p.key("podReplacementPolicy"), spec.PodReplacementPolicy, "Failed")
	restart.forbid(spec.Template.Spec.RestartPolicy == corev1.RestartPolicyOnFailure, "to OnFailure together with podFailurePolicy")
	p.key("podFailurePolicy", "rules").atMostItems(len(spec.PodFailurePolicy.Rules), 20)
	each(p.key("podFailurePolicy", "rules"), spec.PodFailurePolicy.Rules, func(p at, rule *batchv1.PodFailurePolicyRule) {
		failureRule(p, rule, spec)
	})
}

func indexedJob(p at, spec *batchv1.JobSpec) {
	nilOr(p.key("completionMode"), spec.CompletionMode)
	p.key("maxFailedIndexes").forbid(spec.MaxFailedIndexes != nil && spec.BackoffLimitPerIndex == nil, "without backoffLimitPerIndex")
	if ptr.Deref(spec.CompletionMode, "") != batchv1.IndexedCompletion {
		p.key("backoffLimitPerIndex").forbid(spec.BackoffLimitPerIndex != nil, "unless completionMode is Indexed")
		p.key("successPolicy").forbid(spec.SuccessPolicy != nil, "unless completionMode is Indexed")
		return
	}
	p.key("completions").needFor(spec.Completions != nil, "when completionMode is Indexed")
	completions := ptr.Deref(spec.Completions, 1)
	const many = 100_000
	if parallelism := ptr.Deref(spec.Parallelism, 1); parallelism > many {
		between(p.key("parallelism"), &parallelism, 0, many)
	}
	p.key("maxFailedIndexes").needFor(spec.MaxFailedIndexes != nil || spec.BackoffLimitPerIndex == nil || completions <= many,
		"beside backoffLimitPerIndex when completions exceeds 100000")
	if failed := ptr.Deref(spec.MaxFailedIndexes, 0); failed > completions && completions >= 0 {
		p.key("maxFailedIndexes").fail(fault.MinOverMax, "got %d, want at most completions (%d)", failed, completions)
	}
	if policy, p := spec.SuccessPolicy, p.key("successPolicy", "rules"); policy != nil && p.need(len(policy.Rules) > 0) {
		each(p, policy.Rules, func(p at, rule *batchv1.SuccessPolicyRule) {
			p.needFor(rule.SucceededCount != nil || rule.SucceededIndexes != nil, "to set succeededCount or succeededIndexes")
			most := int(completions)
			if rule.SucceededIndexes != nil {
				most = indexes(p.key("succeededIndexes"), *rule.SucceededIndexes, most)
			}
			between(p.key("succeededCount"), rule.SucceededCount, 0, int64(most))
		})
	}
}

// indexes judges a list such as "1,3-5", and returns how many indexes it names.
func indexes(p at, list string, completions int) int {
	if list == "" {
		return 0
	}
	count, previous := 0, -1
	for interval := range strings.SplitSeq(list, ",") {
		from, to, isRange := strings.Cut(interval, "-")
		first, err := strconv.Atoi(from)
		last := first
		if isRange && err == nil {
			last, err = strconv.Atoi(to)
		}
		if rising := first > previous && isRange == (last > first); err != nil || !rising || last >= completions {
			p.fail(fault.InvalidValue, "got %s, want rising indexes such as 0,2-4, all below completions (%d)", fault.Quote(list), completions)
			return completions
		}
		count, previous = count+last-first+1, last
	}
	return count
}

func failureRule(p at, rule *batchv1.PodFailurePolicyRule, spec *batchv1.JobSpec) {
	oneOf(p.key("action"), rule.Action)
	p.key("action").forbid(rule.Action == "FailIndex" && spec.BackoffLimitPerIndex == nil, "to FailIndex without backoffLimitPerIndex")
	p.exactlyOne(choice{"onExitCodes", rule.OnExitCodes != nil}, choice{"onPodConditions", len(rule.OnPodConditions) > 0})
	each(p.key("onPodConditions"), rule.OnPodConditions, func(p at, c *batchv1.PodFailurePolicyOnPodConditionsPattern) {
		p.key("type").needText(string(c.Type), qualifiedName)
		emptyOr(p.key("status"), c.Status, "True", "False", "Unknown")
	})
	codes := rule.OnExitCodes
	if codes == nil {
		return
	}
	p = p.key("onExitCodes")
	oneOf(p.key("operator"), codes.Operator)
	if name := codes.ContainerName; name != nil && !hasContainer(&spec.Template.Spec, *name) {
		p.key("containerName").fail(fault.InvalidValue, "the pod has no container %s", fault.Quote(*name))
	}
	p = p.key("values")
	p.need(len(codes.Values) > 0)
	p.forbid(codes.Operator == "In" && slices.Contains(codes.Values, 0), "to 0 when operator is In")
	for i := 1; i < len(codes.Values); i++ {
		if codes.Values[i] <= codes.Values[i-1] {
			p.item(i).fail(fault.InvalidValue, "got %d after %d, want rising order", codes.Values[i], codes.Values[i-1])
		}
	}
}

func cronJob(p at, spec *batchv1.CronJobSpec) {
	p.key("schedule").needText(spec.Schedule, schedule)
	if spec.TimeZone != nil {
		p.key("timeZone").needText(*spec.TimeZone, timeZone)
	}
	emptyOr(p.key("concurrencyPolicy"), spec.ConcurrencyPolicy)
	p.inRange(spec)
	if refused := p.version >= 29 || spec.TimeZone != nil; refused && zoned(spec.Schedule) {
		p.key("schedule").fail(fault.InvalidValue, "got %s: the time zone belongs in timeZone", fault.Quote(spec.Schedule))
	}

	template, p := &spec.JobTemplate.Spec, p.key("jobTemplate", "spec")
	jobSpec(p, template)
	p.key("selector").forbid(template.Selector != nil, "in a CronJob")
	p.key("manualSelector").forbid(ptr.Deref(template.ManualSelector, false), "in a CronJob")
}

func zoned(schedule string) bool {
	return strings.HasPrefix(schedule, "TZ=") || strings.HasPrefix(schedule, "CRON_TZ=")
}

func schedule(text string) []string {
	// The parser panics on a time zone that nothing follows.
	if zoned(text) && !strings.Contains(text, " ") {
		return []string{"must be a cron schedule"}
	}
	if _, err := cron.ParseStandard(text); err != nil {
		return []string{"must be a cron schedule: " + err.Error()}
	}
	return nil
}

func timeZone(name string) []string {
	_, err := time.LoadLocation(name)
	return unless(err == nil && !strings.EqualFold(name, "Local"), "must be a time zone, such as Europe/Paris")
}
