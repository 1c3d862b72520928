package main

import (
	"fmt"
	"io"
	"maps"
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

func (f figures) String() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(f)) {
		parts = append(parts, name+" "+short(f[name]))
	}
	return strings.Join(parts, ", ")
}

func (r results) median(work, figure string) float64 { return median(r[work][figure]) }

func median(values []float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	values = slices.Sorted(slices.Values(values))
	return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
}

// withSpread shows a median, and the spread if that shows in three digits.
func withSpread(values []float64) string {
	if len(values) == 0 {
		return "-"
	}
	middle, least, most := short(median(values)), short(slices.Min(values)), short(slices.Max(values))
	if least == most {
		return middle
	}
	return fmt.Sprintf("%s (%s–%s)", middle, least, most)
}

func short(v float64) string {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', 3, 64), 64)
	return strconv.FormatFloat(math.Round(v*1000)/1000, 'f', -1, 64)
}

// table prints the works that have its first figure. Columns are a heading and
// then its figure.
func (r results) table(w io.Writer, title string, works []string, columns ...string) {
	var rows strings.Builder
	heading := "| Work |"
	for i := 0; i < len(columns); i += 2 {
		heading += " " + columns[i] + " |"
	}
	for _, work := range works {
		if r[work][columns[1]] != nil {
			fmt.Fprint(&rows, "| ", work, " |")
			for i := 1; i < len(columns); i += 2 {
				fmt.Fprint(&rows, " ", withSpread(r[work][columns[i]]), " |")
			}
			fmt.Fprintln(&rows)
		}
	}
	if rows.Len() > 0 {
		fmt.Fprintf(w, "\n%s\n\n%s\n|---%s|\n%s", title, heading, strings.Repeat("|---", len(columns)/2), &rows)
	}
}

func (b *bench) report(w io.Writer, jobs []job) {
	in := func(tables ...string) (works []string) {
		for _, j := range jobs {
			if slices.Contains(tables, j.table) {
				works = append(works, j.name)
			}
		}
		return works
	}
	r := b.results
	r.table(w, "All see each other", in("dense"), "B/mover/s", "mover", "B/client/s", "client", "Packets/client/s", "packets", "Cores", "cores", "Peak MB", "MB")
	r.table(w, "The frame codec, on the same movement", in("dense"), "B/mover/s", "codec mover", "B/client/s", "codec client")
	r.table(w, "Spread out, at one density", in("sparse"), "In view", "visible", "B/client/s", "client", "Packets/client/s", "packets",
		"All in, s", "join", "Cores", "cores", "Peak MB", "MB", "CPU µs/player/s", "µs each", "kB/player", "kB each")
	r.table(w, "A real game", in("game"), "Monsters awake", "awake", "Paths to prey/s", "chases", "Blows/s", "blows", "Monsters slain/s", "deaths",
		"In view", "visible", "B/client/s", "client", "Cores", "cores", "Peak MB", "MB")
	r.table(w, "A mass teleport", in("teleport"), "Longest tick, ms", "longest", "Longest time from tick to tick, ms", "gap", "Peak MB", "MB",
		"MB sent", "sent MB", "Every view whole, s", "whole", "Disconnects", "disconnects", "Ghosts and missing", "wrong")
	r.table(w, "A tick hook of 120 ms", in("slow hook"), "Corrections", "corrections", "Chat lines", "said", "Unheard", "unheard",
		"Chat delay, ms", "chat", "At most, ms", "slowest chat")
	r.table(w, "500 players who each edit once a second", in("edits"), "Edits/s", "edits", "More B/client/s", "more bytes", "More cores", "more cores")
	r.table(w, "Saves of a script under 200 players", in("reloads"), "Reloads", "reloads", "Save to behaviour, ms", "reload", "Longest tick, ms", "longest",
		"Live heap after a tenth, MB", "early heap", "After all, MB", "late heap", "Disconnects", "disconnects", "Corrections", "corrections")
	r.table(w, "Private drops among 500 players", in("drops"), "On the ground", "lying", "Dropped/s", "dropped", "B/client/s", "client", "Cores", "cores")
	r.table(w, "Starting on stored entities", in("stored"), "Ready, s", "ready", "Peak MB", "MB", "Database MB", "file MB")
	r.table(w, "Cost in the same runs", in("dense", "sparse", "game"), "Tick p99, ms", "tick", "Longest tick, ms", "longest",
		"Checkpoint p99, ms", "checkpoint", "Floor, cores", "floor", "Times the floor", "times floor", "Bots' cores", "bots")
	r.table(w, "Accuracy in the same runs", in("dense", "sparse", "game", "slow hook", "bad network"), "Samples", "samples",
		"Error p99, tiles", "error", "At most", "worst error", "Delay, ms", "delay",
		"Disconnects", "disconnects", "Corrections", "corrections", "Ghosts and missing", "wrong")
	r.table(w, "A save, then 2,000 fetches at once", in("fetch"), "Diffs computed for each save", "diffs", "All served, ms", "served", "Tick p99, ms", "tick")
	r.table(w, "A diff that is ready", in("ready"), "Requests/s", "rate", "Bare Echo route", "bare", "Per cent of that", "share")
	if b.scale == 1 {
		r.reportTargets(w, jobs)
	} else {
		fmt.Fprintf(w, "\nThe players and entities were %g of those named, so no target is judged.\n", b.scale)
	}
}
