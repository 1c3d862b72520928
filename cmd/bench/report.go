package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// figures are one run's measurements, by name.
type figures map[string]float64

// results hold every run's value of each figure of each work.
type results map[string]map[string][]float64

func (r results) add(work string, f figures) {
	if r[work] == nil {
		r[work] = map[string][]float64{}
	}
	for name, value := range f {
		r[work][name] = append(r[work][name], value)
	}
}

func (r results) median(work, figure string) float64 {
	values := slices.Sorted(slices.Values(r[work][figure]))
	if len(values) == 0 {
		return math.NaN()
	}
	return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
}

// cell shows a figure's median, and its spread if that shows in three digits.
func (r results) cell(work, figure string) string {
	values := r[work][figure]
	if len(values) == 0 {
		return "-"
	}
	median, least, most := short(r.median(work, figure)), short(slices.Min(values)), short(slices.Max(values))
	if least == most {
		return median
	}
	return fmt.Sprintf("%s (%s–%s)", median, least, most)
}

func short(v float64) string {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', 3, 64), 64)
	return strconv.FormatFloat(math.Round(v*1000)/1000, 'f', -1, 64)
}

// table prints the works that ran. Columns are a heading and then its figure.
func (r results) table(w io.Writer, title string, works []string, columns ...string) {
	var rows strings.Builder
	heading := "| Work |"
	for i := 0; i < len(columns); i += 2 {
		heading += " " + columns[i] + " |"
	}
	for _, work := range works {
		if r[work] != nil {
			fmt.Fprint(&rows, "| ", work, " |")
			for i := 1; i < len(columns); i += 2 {
				fmt.Fprint(&rows, " ", r.cell(work, columns[i]), " |")
			}
			fmt.Fprintln(&rows)
		}
	}
	if rows.Len() > 0 {
		fmt.Fprintf(w, "\n%s\n\n%s\n|---%s|\n%s", title, heading, strings.Repeat("|---", len(columns)/2), &rows)
	}
}

func (b *bench) report(w io.Writer) {
	var dense, sparse, ours []string
	for _, work := range []string{"500 idle", "500 walk", "500 curve", "500 sprints", "2000 walk"} {
		dense, ours = append(dense, work, work+" colyseus reckon", work+" colyseus stream", work+" frame codec"), append(ours, work)
	}
	for _, players := range sparseCounts {
		sparse = append(sparse, sparseName(players))
	}
	ours = append(ours, sparse...)
	r := b.results
	r.table(w, "All see each other", dense, "B/mover/s", "mover", "B/client/s", "client", "Cores", "cores", "Peak MB", "MB")
	r.table(w, "Spread out, at one density", sparse, "In view", "visible", "All in, s", "join", "Cores", "cores", "Peak MB", "MB",
		"CPU µs/player/s", "µs each", "kB/player", "kB each")
	r.table(w, "Cost in the same runs", ours, "Floor, cores", "floor", "Times the floor", "times floor", "Tick p99, ms", "tick", "Checkpoint p99, ms", "checkpoint")
	r.table(w, "Accuracy in the same runs", ours, "Error p99, tiles", "error", "Delay, ms", "delay", "Disconnects, corrections, ghosts and missing", "faults")
	r.table(w, "A save, then 2,000 fetches at once", []string{"2000 fetch"}, "Diffs computed for each save", "diffs", "All served, ms", "served", "Tick p99, ms", "tick")
	r.table(w, "A diff that is ready", []string{"ready diff"}, "Requests/s", "rate", "Bare Echo route", "bare", "Per cent of that", "share")
}
