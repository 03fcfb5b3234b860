// Command bench runs Paddock side by side with what it is measured against, and prints the ratios.
// Each run is a process of its own, so start-up counts. Run it with make bench; on Linux it also gives
// peak memory.
//
// Usage: bench [synth] [apply] [list]
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
)

var suites = []struct {
	name string
	run  func(dir string) error
}{{"list", benchList}, {"synth", benchSynth}, {"apply", benchApply}}

// children is the work that bench starts itself for: bench child NAME PATH WORKLOADS RULES.
var children = map[string]func(path string, f fleet) error{
	"per-rule": synthPerRule, "per-workload": synthPerWorkload, "listed": synthListed,
	"bindings": synthBindings, "decode": decodeYAML,
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) == 5 && args[0] == "child" && children[args[1]] != nil {
		workloads, workloadsErr := strconv.Atoi(args[3])
		rules, rulesErr := strconv.Atoi(args[4])
		if err := errors.Join(workloadsErr, rulesErr); err != nil {
			return err
		}
		return children[args[1]](args[2], newFleet(workloads, rules))
	}
	for _, arg := range args {
		if arg != "list" && arg != "synth" && arg != "apply" {
			return fmt.Errorf("there is no benchmark %q; choose among list, synth and apply", arg)
		}
	}
	dir, err := os.MkdirTemp("", "paddock-bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	fmt.Printf("%d cores, %s/%s, %s\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	for _, suite := range suites {
		if len(args) == 0 || slices.Contains(args, suite.name) {
			if err := suite.run(dir); err != nil {
				return fmt.Errorf("%s: %w", suite.name, err)
			}
		}
	}
	return nil
}
