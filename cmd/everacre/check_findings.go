package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/everacre/everacre/content"
)

// findingsAsJSON gives lists that are never null.
func findingsAsJSON(found *content.Findings) map[string]any {
	var start map[string]any
	if found.StartMap != "" {
		start = map[string]any{"map": found.StartMap, "x": found.Start.X, "y": found.Start.Y, "chosen": found.StartChosen}
	}
	shards := map[string][]string{}
	maps.Copy(shards, found.Shards)
	return map[string]any{
		"shards":       shards,
		"start":        start,
		"problems":     append([]content.Problem{}, found.Problems...),
		"no_walls":     append([]string{}, found.Unwalled...),
		"small_shapes": append([]string{}, found.SmallShapes...),
		"skipped":      append([]content.Skipped{}, found.Skipped...),
	}
}

func printFindings(w io.Writer, found *content.Findings) {
	if found.StartMap != "" {
		fmt.Fprintf(w, "Players start on %q at %g, %g", found.StartMap, found.Start.X, found.Start.Y)
		if !found.StartChosen {
			fmt.Fprint(w, ", since nothing marks a start; to choose, add an object of type start, or start: in world.yaml")
		}
		fmt.Fprintln(w)
	}
	if len(found.Unwalled) > 0 {
		fmt.Fprintf(w, "No walls on %s: %s\n", counted(len(found.Unwalled), "map"), someNames(found.Unwalled))
	}
	if len(found.SmallShapes) > 0 {
		fmt.Fprintf(w, "Shapes smaller than a cell block whole cells on %s: %s; to follow them, add collision: {precision: 4} to world.yaml\n",
			counted(len(found.SmallShapes), "map"), someNames(found.SmallShapes))
	}
	for _, shard := range slices.Sorted(maps.Keys(found.Shards)) {
		if names := found.Shards[shard]; len(names) > 0 {
			fmt.Fprintf(w, "Shard %q has %s: %s\n", shard, counted(len(names), "map"), someNames(names))
		} else {
			fmt.Fprintf(w, "Shard %q has no maps\n", shard)
		}
	}
	byReason := map[string][]string{}
	for _, s := range found.Skipped {
		byReason[s.Why] = append(byReason[s.Why], s.Name)
	}
	for _, why := range slices.Sorted(maps.Keys(byReason)) {
		fmt.Fprintf(w, "Skipped as %s: %s\n", why, someNames(byReason[why]))
	}
}

// someNames keeps a large folder's summary short enough to read.
func someNames(names []string) string {
	const most = 20
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, strconv.Quote(name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more, which --json lists", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}
