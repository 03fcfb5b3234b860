// Package reach says who can reach whom in a cluster, by the rules of Kubernetes' NetworkPolicy.
//
// [New] builds an [Engine] from a loaded cluster, and [FromObjects] from plain objects. It gives:
//
//   - what there is: [Engine.Workloads], [Engine.Find] and the compiled [Engine.Policies];
//   - what is allowed: [Engine.Connections] and [Engine.Exposures], both streamed;
//   - one answer: [Engine.Between] and [Engine.Explain], also for a pod that only might exist ([Engine.Pod]);
//   - what changes: [Diff].
//
// Every answer is a [Verdict] of three values. The engine tracks what is surely allowed and what is
// possibly allowed, so an unknown value makes only the verdicts that hang on it [Unknown].
//
// An ipBlock never matches a pod, and a selector never an address. A workload's connections to itself
// are not listed, though Between and Explain answer for two of its pods. An Engine does not change once
// built, and goroutines may share it.
package reach
