package main

import (
	"os"
	"testing"
)

func TestRealEditsCostLessThanGenericDiffs(t *testing.T) {
	const dir = "../../../shared/data/history"
	if _, err := os.Stat(dir); err != nil && os.Getenv("CI") != "true" {
		t.Skip("../shared/data/history is missing")
	}
	edits, err := replayHistory(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range edits {
		if e.requests < 1 || e.requests > 2 {
			t.Errorf("pair %s took %d requests", e.pair, e.requests)
		}
	}
	if all, onlyCSV := sumEdits(edits); all.bytes == 0 || all.ratio() > 0.4 || onlyCSV.ratio() > 1.25 {
		t.Errorf("got %.2f times the best tool over all pairs, and %.2f over those in CSV", all.ratio(), onlyCSV.ratio())
	}
}
