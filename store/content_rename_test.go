package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

// Maps are edited, shuffled and rolled back at random. Each keeps its history and
// its warp's destination, and no name ever shows a number twice.
func TestRenamingAgainstAModel(t *testing.T) {
	const keep = 3
	type place struct {
		name string
		at   patch.Coord
	}
	s, r := openNew(t), rand.New(rand.NewPCG(5, 0))
	names := []string{"a", "b", "c", "d"} // by map; the last is free
	contents := []map[uint64]map[patch.Coord]uint32{{}, {}, {}}
	revisions, versions := map[string]patch.Stamp{}, map[place]patch.Stamp{}
	for step := range 150 {
		i := step % 3
		history, _ := s.History(names[i])
		switch n := r.IntN(3); {
		case step < 3 || n == 0:
			tiles := map[patch.Coord]uint32{{X: r.Int32N(2)}: uint32(step), {X: 2}: uint32(i)}
			d := sketch{tiles: tiles}.draft(t)
			d.Name, d.Rules.Warps = names[i], []world.Warp{{Map: names[(i+1)%3]}}
			outcome, err := s.Publish(d, keep)
			must(t, err)
			contents[i][outcome.Revision.Revision] = tiles
		case n == 1:
			outcome, err := s.Rollback(names[i], history.Oldest, keep)
			if must(t, err); outcome.Revision != nil {
				contents[i][outcome.Revision.Revision] = contents[i][history.Oldest]
			}
		default:
			before := slices.Clone(names)
			r.Shuffle(len(names), func(a, b int) { names[a], names[b] = names[b], names[a] })
			var moves []MapMove
			for i := range contents {
				if before[i] != names[i] {
					moves = append(moves, MapMove{From: before[i], To: names[i]})
				}
			}
			_, err := s.Rename(t.Context(), moves)
			must(t, err)
			for i, content := range contents {
				history, _ := s.History(names[i])
				content[history.Revision] = content[slices.Max(slices.Collect(maps.Keys(content)))]
			}
		}

		needed := map[string]bool{}
		for i, name := range names[:min(step+1, 3)] {
			history, err := s.History(name)
			must(t, err)
			for _, revision := range history.Revisions {
				snapshot, err := s.Snapshot(name, revision.Revision)
				must(t, err)
				index, want := snapshot.Index(), sketch{tiles: contents[i][revision.Revision]}.draft(t).Zones
				same := func(s patch.Stamp, data []byte) bool { return s.Hash == patch.Sum(data) }
				if !maps.EqualFunc(index.Zones, want, same) || index.Hash() != revision.Hash || snapshot.Rules.Warps[0].Map != names[(i+1)%3] {
					t.Fatalf("step %d: revision %d of %s is %+v", step, revision.Revision, name, snapshot)
				}
				_, err = s.ChangedCells(name, revision.Revision)
				must(t, err)
				for at, stamp := range snapshot.Zones {
					needed[fmt.Sprint(i, at, stamp.Version)] = true
				}
			}
			rises := func(was, is patch.Stamp) patch.Stamp {
				if is != was && is.Version <= was.Version {
					t.Fatalf("step %d: %s went from %v to %v", step, name, was, is)
				}
				return is
			}
			revisions[name] = rises(revisions[name], patch.Stamp{Version: history.Revision, Hash: history.Revisions[0].Hash})
			newest, _ := s.Snapshot(name, 0)
			for at, stamp := range newest.Zones {
				versions[place{name, at}] = rises(versions[place{name, at}], stamp)
			}
		}
		if keysIn(t, s, zonesBucket) != len(needed) {
			t.Fatalf("step %d: the database holds zones that no kept revision needs", step)
		}
	}
}

func TestARenamingIsPendingUntilTheEntitiesAreSaved(t *testing.T) {
	s := openNew(t)
	sketch{}.publish(t, s, 0)
	for _, move := range []MapMove{{From: "town", To: "city"}, {From: "city", To: "ruin"}} {
		_, err := s.Rename(t.Context(), []MapMove{move})
		must(t, err)
	}
	for saved, want := range []string{"[{1 map[town:city]} {2 map[city:ruin]}]", "[{2 map[city:ruin]}]", "[]"} {
		must(t, s.Save(world.Changes{Renaming: uint64(saved)}))
		var pending []world.Renaming
		err := s.view(func(tx *txn) (err error) { pending, err = pendingRenamings(tx); return err })
		if fmt.Sprint(pending) != want || err != nil {
			t.Errorf("after saving %d: got %v, %v", saved, pending, err)
		}
	}
	sketch{}.publish(t, s, 0)
	if _, err := s.Rename(t.Context(), []MapMove{{From: "town", To: "ruin"}}); err == nil {
		t.Error("one map was renamed onto another")
	}
}

func TestAStoppedRenameChangesNothing(t *testing.T) {
	s, err := Open(filepath.Join(t.TempDir(), "world.db"))
	must(t, err)
	defer s.Close()
	sketch{image: "a"}.publish(t, s, 0)
	ctx, stop := context.WithCancel(t.Context())
	stop()
	if _, err := s.Rename(ctx, []MapMove{{From: "town", To: "city"}}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	_, err = s.History("town")
	must(t, err)
}
