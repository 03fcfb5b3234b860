package kube

import (
	"cmp"
	"time"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	batchv1 "k8s.io/api/batch/v1"

	"github.com/paddock-cdk/paddock/generated/kubernetes/jobv1"
	"github.com/paddock-cdk/paddock/internal/tftext"
)

// JobProps configures a Job.
type JobProps struct {
	// Name is the Job's name. Left out, the construct's path below its namespace.
	Name string
	// Pod is what it runs.
	Pod Pod
	// Retries is how many failed pods are replaced before a run fails. Left out, 6.
	Retries *int
	// Completions is how many pods must succeed, and Parallelism how many run at once. Left out, 1.
	Completions, Parallelism int
	// Deadline is how long a run may take. Left out, there is no limit.
	Deadline time.Duration

	// Labels and Annotations are put on the Job; those of its pods are in Pod.
	Labels      Labels
	Annotations map[string]string
	// Selector is the labels that select its pods, and are put on them. Left out, its name and kind.
	// Changing it replaces the Job, so keep versions out of it.
	Selector Labels
	// DependsOn holds what must be applied first, such as the Resource of a Job. Left out, it waits only
	// for its namespace and for what its pods use.
	DependsOn []cdktf.ITerraformDependable
	// Adopt takes over a live Job instead of creating one. Remove it after the first apply.
	Adopt bool
}

// Job runs pods to their end, once, and again whenever they or what they read change. An apply waits up
// to ten minutes for it. It is a peer.
type Job struct {
	constructs.Construct
	controller
}

// NewJob declares a Job in the namespace around scope.
func NewJob(scope constructs.Construct, id string, props JobProps) *Job {
	j := &Job{}
	j.kind = "Job"
	j.start(j, scope, id, controllerProps{
		name: props.Name, labels: props.Labels, annotations: props.Annotations, selector: props.Selector,
		pod: props.Pod, dependsOn: props.DependsOn, adopt: props.Adopt,
	})
	spec := j.jobSpec(props.Retries, props.Completions, props.Parallelism, props.Deadline)
	j.bind(&batchv1.Job{ObjectMeta: j.meta, Spec: spec}, "spec.template", "wait_for_completion")
	j.replaceOnChange(spec)
	return j
}

// replaceOnChange makes any change of the pods a new Job. A Job's template is immutable, yet the provider
// plans some changes to it as updates, which do nothing and come back in every plan.
func (j *Job) replaceOnChange(spec batchv1.JobSpec) {
	text := toJSON(spec.Template)
	triggers := append([]string{hashOf(tftext.Redact(text))[1:]}, tftext.Tokens(text)...)
	for _, standIn := range sortedKeys(j.standIns) {
		triggers = append(triggers, tftext.Escape(j.standIns[standIn]))
	}
	id := "paddock_run_" + j.resource.logicalID
	j.trigger(id, triggers)
	j.resource.binding().AddOverride(jsii.String("lifecycle.replace_triggered_by"), []string{"terraform_data." + id})
}

// Resource gives the Job's binding. Its pod template is an override, at "spec.template".
func (j *Job) Resource() jobv1.JobV1 { return handOut[jobv1.JobV1](j.resource) }

func (c *controller) jobSpec(retries *int, completions, parallelism int, deadline time.Duration) batchv1.JobSpec {
	return batchv1.JobSpec{
		Template: c.template, BackoffLimit: c.count("Retries", retries, 6),
		Completions: new(c.int32("Completions", cmp.Or(completions, 1))), Parallelism: new(c.int32("Parallelism", cmp.Or(parallelism, 1))),
		ActiveDeadlineSeconds: optional(int64(c.seconds("Deadline", deadline))),
	}
}
