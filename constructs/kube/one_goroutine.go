package kube

import "sync/atomic"

// talking is set while a constructor waits for Node. It is global, as jsii's one pipe is.
var talking atomic.Bool

// alone stops a program that declares constructs from several goroutines, as Go stops concurrent map
// writes. Their calls would interleave on the pipe, and hang or get each other's answers. Call what it
// gives when done.
func alone() (done func()) {
	if !talking.CompareAndSwap(false, true) {
		panic(callSite().String() + ": constructs are being declared from several goroutines at once, which CDKTF cannot serve; " +
			"fetch data in parallel if you like, then declare from one goroutine (in parallel tests, use kubetest.Synth)")
	}
	return func() { talking.Store(false) }
}
