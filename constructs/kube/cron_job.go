package kube

import (
	"cmp"
	"strings"
	"time"
	_ "time/tzdata" // Time zones are checked alike on every machine.

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/robfig/cron/v3"
	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/generated/kubernetes/cronjobv1"
	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/tftext"
)

// Concurrency says what a CronJob does when a run is due and the last has not ended.
type Concurrency string

// The choices.
const (
	// ConcurrencyForbid skips the new run.
	ConcurrencyForbid Concurrency = "Forbid"
	// ConcurrencyAllow lets both run.
	ConcurrencyAllow Concurrency = "Allow"
	// ConcurrencyReplace stops the old run.
	ConcurrencyReplace Concurrency = "Replace"
)

// CronJobProps configures a CronJob.
type CronJobProps struct {
	// Name is the CronJob's name. Left out, the construct's path below its namespace.
	Name string
	// Pod is what it runs.
	Pod Pod
	// Schedule is five cron fields, such as "30 2 * * *", or a word such as "@daily". It is required.
	Schedule string
	// TimeZone is the schedule's zone, such as "Europe/Paris". Left out, the control plane's.
	TimeZone string
	// Concurrency says whether runs may overlap. Left out, ConcurrencyForbid.
	Concurrency Concurrency
	// Suspend stops new runs from starting.
	Suspend bool
	// Retries is how many failed pods are replaced before a run fails. Left out, 6.
	Retries *int
	// Completions is how many pods must succeed, and Parallelism how many run at once. Left out, 1.
	Completions, Parallelism int
	// Deadline is how long a run may take. Left out, there is no limit.
	Deadline time.Duration

	// Labels and Annotations are put on the CronJob; those of its pods are in Pod.
	Labels      Labels
	Annotations map[string]string
	// Selector is the labels that select its pods, and are put on them. Left out, its name and kind.
	// Changing it replaces the CronJob, so keep versions out of it.
	Selector Labels
	// DependsOn holds what must be applied first, such as the Resource of a Job. Left out, it waits only
	// for its namespace and for what its pods use.
	DependsOn []cdktf.ITerraformDependable
	// Adopt takes over a live CronJob instead of creating one. Remove it after the first apply.
	Adopt bool
}

// CronJob runs pods to their end on a schedule. It is a peer.
type CronJob struct {
	constructs.Construct
	controller
}

// NewCronJob declares a CronJob in the namespace around scope.
func NewCronJob(scope constructs.Construct, id string, props CronJobProps) *CronJob {
	c := &CronJob{}
	c.kind = "CronJob"
	c.start(c, scope, id, controllerProps{
		name: props.Name, labels: props.Labels, annotations: props.Annotations, selector: props.Selector,
		pod: props.Pod, dependsOn: props.DependsOn, adopt: props.Adopt,
	})
	c.check(props.check)
	spec := batchv1.CronJobSpec{
		Schedule: props.Schedule, TimeZone: optional(props.TimeZone), Suspend: optional(props.Suspend),
		ConcurrencyPolicy: batchv1.ConcurrencyPolicy(cmp.Or(props.Concurrency, ConcurrencyForbid)),
		JobTemplate: batchv1.JobTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: c.selector},
			Spec:       c.jobSpec(props.Retries, props.Completions, props.Parallelism, props.Deadline),
		},
	}
	c.bind(&batchv1.CronJob{ObjectMeta: c.meta, Spec: spec}, "spec.job_template.spec.template", "")
	return c
}

func (props CronJobProps) check(p *apicheck.Problems) {
	apicheck.OneOf(p, "Concurrency", props.Concurrency, ConcurrencyForbid, ConcurrencyAllow, ConcurrencyReplace)
	if !tftext.HasToken(props.TimeZone) {
		if _, err := time.LoadLocation(props.TimeZone); err != nil || strings.EqualFold(props.TimeZone, "Local") {
			p.Addf("time zone %q is unknown; use a name such as Europe/Paris or Etc/UTC", props.TimeZone)
		}
	}
	switch {
	case tftext.HasToken(props.Schedule):
	case strings.Contains(props.Schedule, "TZ"):
		p.Addf("schedule %q holds a time zone; give that as TimeZone", props.Schedule)
	default:
		if _, err := cron.ParseStandard(props.Schedule); err != nil {
			p.Addf("schedule %q is not valid: %v; write minute, hour, day, month and weekday, as in \"30 2 * * *\"", props.Schedule, err)
		}
	}
}

// Resource gives the CronJob's binding. Its pod template is an override, at "spec.job_template.spec.template".
func (c *CronJob) Resource() cronjobv1.CronJobV1 { return handOut[cronjobv1.CronJobV1](c.resource) }
