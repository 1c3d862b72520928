package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// target is a bound on one figure of some work.
type target struct {
	work, what, figure string
	bound              float64

	peer     string // if set, the figure is divided by this work's, round by round
	atLeast  bool   // and otherwise at most
	everyRun bool   // and otherwise the median
}

func targets() []target {
	const (
		reckon   = "500 walk colyseus reckon"
		cpuShare = "Cores, as a share of Colyseus `reckon`'s"
		p99      = "Tick p99, ms"
	)
	all := []target{
		{work: "500 walk udp", what: cpuShare, figure: "cores", peer: reckon, bound: 0.3},
		{work: "500 walk websocket", what: cpuShare, figure: "cores", peer: reckon, bound: 0.5},
		{work: "500 walk websocket at 20", what: cpuShare, figure: "cores", peer: reckon, bound: 0.8},
	}
	onBoth := func(work string, list ...target) {
		for _, via := range bothTransports {
			for _, t := range list {
				t.work = work + " " + via.String()
				all = append(all, t)
			}
		}
	}
	onBoth("2000 walk", target{what: "Peak memory, as a share of Colyseus `reckon`'s", figure: "MB", peer: "2000 walk colyseus reckon", bound: 1})
	all = append(all,
		target{work: "10000 spread udp", what: "Times the floor", figure: "times floor", bound: 1.5},
		target{work: "10000 spread udp", what: p99, figure: "tick", bound: 15},
		target{work: "5000 spread websocket", what: "Cores", figure: "cores", bound: 1},
		target{work: "5000 spread websocket", what: "Disconnects", figure: "disconnects", everyRun: true})
	onBoth("game",
		target{what: "Cores", figure: "cores", bound: 0.6},
		target{what: p99, figure: "tick", bound: 25},
		target{what: "Share of monsters awake", figure: "share awake", bound: 0.95, atLeast: true})
	onBoth("teleport",
		target{what: "Longest tick, ms", figure: "longest", bound: 100},
		target{what: "Peak MB", figure: "MB", bound: 400},
		target{what: "Seconds until every view is whole", figure: "whole", bound: 10},
		target{what: "Ghosts and missing", figure: "wrong", everyRun: true})
	onBoth("slow hook", target{what: "Corrections", figure: "corrections", everyRun: true})
	return append(all,
		target{work: "500 edit", what: "Cores more than with no edits", figure: "more cores", bound: 0.15},
		target{work: "1000 reloads", what: "Live heap, as a share of that after 100", figure: "heap growth", bound: 1.2},
		target{work: "1000 drops", what: "Cores, as a share of those with no drops", figure: "cores", peer: "no drops", bound: 1.2},
		target{work: "stored entities", what: "Seconds to ready", figure: "ready", bound: 2},
		target{work: "stored entities", what: "Peak MB", figure: "MB", bound: 350},
		target{work: "bad network", what: "Error p99, tiles", figure: "error", bound: 0.15, everyRun: true})
}

// besideTargets has no target, but completes the comparison with Colyseus.
const besideTargets = "500 walk udp at 20"

func hasTarget(work string) bool {
	return work == besideTargets || slices.ContainsFunc(targets(), func(t target) bool { return t.work == work || t.peer == work })
}

// values returns the target's figure in each run.
func (t target) values(r results) []float64 {
	ours := r[t.work][t.figure]
	if t.peer == "" {
		return ours
	}
	var shares []float64
	for i, theirs := range r[t.peer][t.figure] {
		if i < len(ours) {
			shares = append(shares, ours[i]/theirs)
		}
	}
	return shares
}

func (t target) verdict(values []float64) string {
	if len(values) == 0 {
		return "not measured"
	}
	if !t.everyRun {
		values = []float64{median(values)}
	}
	for _, value := range values {
		met := value <= t.bound
		if t.atLeast {
			met = value >= t.bound
		}
		if !met {
			return "**missed**"
		}
	}
	return "met"
}

func (t target) terms() string {
	terms := "At most "
	if t.atLeast {
		terms = "At least "
	}
	terms += short(t.bound)
	if t.everyRun {
		terms += " in every run"
	}
	return terms
}

// reportTargets prints the targets of the jobs that were to run.
func (r results) reportTargets(w io.Writer, jobs []job) {
	var rows strings.Builder
	for _, t := range targets() {
		if slices.ContainsFunc(jobs, func(j job) bool { return j.name == t.work }) {
			values := t.values(r)
			fmt.Fprintf(&rows, "| %s | %s | %s | %d | %s | %s |\n", t.work, t.what, withSpread(values), len(values), t.terms(), t.verdict(values))
		}
	}
	if rows.Len() > 0 {
		fmt.Fprint(w, "\nTargets\n\n| Work | Figure | Measured | Runs | Target | Result |\n|---|---|---|---|---|---|\n", &rows)
	}
}
