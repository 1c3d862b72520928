package main

import (
	"math"
	"slices"
	"strings"
	"testing"
)

func TestTargetsCanBeMissed(t *testing.T) {
	r := results{
		"500 walk udp":             {"cores": {0.05, 0.1, 0.09}},
		"500 walk websocket":       {"cores": {0.2, 0.1, 0.2}},
		"500 walk colyseus reckon": {"cores": {0.25, 0.2, 0.36}},
		"bad network":              {"error": {0.1, 0.1, 0.2, 0.1, 0.1}},
		"teleport udp":             {"whole": {math.Inf(1)}},
		"game udp":                 {"share awake": {0.1}},
	}
	var printed strings.Builder
	r.reportTargets(&printed, (&bench{scale: 1}).jobs())
	for _, want := range []string{
		"| 0.25 (0.2–0.5) | 3 | At most 0.3 | met |",
		"| 0.556 (0.5–0.8) | 3 | At most 0.5 | **missed** |",
		"| - | 0 | At most 0.8 | not measured |",
		"| 0.1 (0.1–0.2) | 5 | At most 0.15 in every run | **missed** |",
		"| +Inf | 1 | At most 10 | **missed** |",
		"| 0.1 | 1 | At least 0.95 | **missed** |",
	} {
		if !strings.Contains(printed.String(), want) {
			t.Errorf("no row has %q in\n%s", want, &printed)
		}
	}
}

func TestEveryTargetHasItsWork(t *testing.T) {
	jobs := (&bench{scale: 1}).jobs()
	for _, target := range targets() {
		for _, name := range []string{target.work, target.peer} {
			if name != "" && !slices.ContainsFunc(jobs, func(j job) bool { return j.name == name }) {
				t.Errorf("there is no work %q", name)
			}
		}
	}
}

func TestTickQuantiles(t *testing.T) {
	at := func(quick, slow, all float64) reading {
		return reading{metrics: map[string]float64{
			`t_bucket{le="0.01"}`: quick, `t_bucket{le="0.25"}`: slow, `t_bucket{le="+Inf"}`: all, "t_count": all,
		}}
	}
	i := interval{at(5, 5, 6), at(204, 205, 206)}
	if p99, longest := i.millis("t", 0.99), i.millis("t", 1); p99 != 10 || longest != 250 {
		t.Errorf("the p99 is %v and the longest %v", p99, longest)
	}
	if stalled := (interval{i.to, i.to}).millis("t", 1); !math.IsInf(stalled, 1) {
		t.Errorf("with no tick, the longest is %v", stalled)
	}
}

func TestSoakCanFail(t *testing.T) {
	if judgeSoak(0, 0) == nil || judgeSoak(100, 1) == nil || judgeSoak(100, 0) != nil {
		t.Error("a soak must pass with samples and no fault, and only so")
	}
}
