package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// cost is what one run took.
type cost struct {
	time time.Duration
	// megabytes is the sum of the peaks of the process and its descendants, so at least their joint peak.
	megabytes int
}

// work makes a fresh command for each run.
type work func() *exec.Cmd

func child(name, path string, workloads, rules int) work {
	return func() *exec.Cmd {
		return exec.Command(os.Args[0], "child", name, path, strconv.Itoa(workloads), strconv.Itoa(rules))
	}
}

// measure runs each work in turn, rounds times over, and gives each one's median run.
func measure(rounds int, works ...work) ([]cost, error) {
	runs := make([][]cost, len(works))
	for range rounds {
		for i, w := range works {
			c, err := once(w())
			if err != nil {
				return nil, err
			}
			runs[i] = append(runs[i], c)
		}
	}
	medians := make([]cost, len(works))
	for i, costs := range runs {
		slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.time, b.time) })
		medians[i] = costs[rounds/2]
	}
	return medians, nil
}

func once(cmd *exec.Cmd) (cost, error) {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return cost{}, err
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	peaks := map[string]int{}
	for ticks := time.Tick(100 * time.Millisecond); ; {
		select {
		case <-ticks:
			notePeaks(strconv.Itoa(cmd.Process.Pid), peaks)
		case err := <-ended:
			if err != nil {
				return cost{}, fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
			}
			c := cost{time: time.Since(start)}
			for _, kilobytes := range peaks {
				c.megabytes += kilobytes * 1024 / 1e6
			}
			return c, nil
		}
	}
}

var peakLine = regexp.MustCompile(`VmHWM:\s+(\d+)`)

// notePeaks reads what it can: a process may end at any moment, and only Linux has /proc.
func notePeaks(pid string, peaks map[string]int) {
	status, _ := os.ReadFile(filepath.Join("/proc", pid, "status"))
	if match := peakLine.FindSubmatch(status); match != nil {
		peaks[pid], _ = strconv.Atoi(string(match[1]))
	}
	lists, _ := filepath.Glob(filepath.Join("/proc", pid, "task", "*", "children"))
	for _, list := range lists {
		pids, _ := os.ReadFile(list)
		for _, next := range strings.Fields(string(pids)) {
			notePeaks(next, peaks)
		}
	}
}

// compare prints one ratio beside its target.
func compare(what string, ours, theirs cost, limit float64) {
	ratio := ours.time.Seconds() / theirs.time.Seconds()
	fmt.Printf("%-66s %7.2f s / %7.2f s = %6.3f  (at most %g: %s)\n", what, ours.time.Seconds(), theirs.time.Seconds(), ratio, limit, verdict(ratio <= limit))
}

func memory(what string, ours cost, limit int) {
	if ours.megabytes > 0 {
		fmt.Printf("%-66s %27d MB  (at most %d: %s)\n", what, ours.megabytes, limit, verdict(ours.megabytes <= limit))
	}
}

func verdict(holds bool) string {
	if holds {
		return "holds"
	}
	return "MISSED"
}
