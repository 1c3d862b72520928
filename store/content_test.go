package store

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

// sketch is a map of 2 by 2 zones of which each has one tile, at (1, 0).
type sketch struct {
	tiles map[patch.Coord]uint32
	image string
	start float64
}

func (k sketch) draft(t testing.TB) *Draft {
	image := patch.Sum([]byte(k.image))
	layout, err := (&patch.Layout{ZoneSize: 2, Background: image.String()}).Bytes()
	must(t, err)
	d := &Draft{
		Name: "town", Fingerprint: patch.Sum(fmt.Append(nil, k)), Layout: layout, Zones: map[patch.Coord][]byte{},
		Rules: world.Rules{Start: patch.Point{X: k.start}}, Assets: []patch.Hash{image},
		ReadAsset: func(patch.Hash) (string, []byte, error) { return "image/png", []byte(k.image), nil },
	}
	for at, index := range k.tiles {
		zone := patch.Zone{Size: 2, Planes: []patch.Plane{{Cells: []patch.Tile{{}, {Tileset: 1, Index: index}, {}, {}}}}}
		d.Zones[at], err = zone.Bytes()
		must(t, err)
	}
	return d
}

func (k sketch) publish(t testing.TB, s *Store, keep int) Outcome {
	t.Helper()
	outcome, err := s.Publish(k.draft(t), keep)
	must(t, err)
	return outcome
}

func keysIn(t testing.TB, s *Store, bucket []byte) (n int) {
	must(t, s.view(func(tx *txn) error {
		n = tx.Bucket(bucket).Stats().KeyN
		return nil
	}))
	return n
}

func TestPublishingAgainstAModel(t *testing.T) {
	const keep = 4
	s, r := openNew(t), rand.New(rand.NewPCG(3, 0))
	type kept struct {
		sketch
		versions map[patch.Coord]uint64
	}
	revisions := []kept{{versions: map[patch.Coord]uint64{}}}
	for step := range 120 {
		last := revisions[len(revisions)-1]
		next := kept{sketch{map[patch.Coord]uint32{}, fmt.Sprint("image ", step/7), 0}, maps.Clone(last.versions)}
		maps.Copy(next.tiles, last.tiles)
		if at := (patch.Coord{X: r.Int32N(2) - 1, Y: r.Int32N(2)}); r.IntN(3) == 0 {
			delete(next.tiles, at)
		} else {
			next.tiles[at] = 1 + r.Uint32N(2)
		}
		for _, at := range []patch.Coord{{X: -1}, {}, {X: -1, Y: 1}, {Y: 1}} {
			if next.tiles[at] != last.tiles[at] {
				next.versions[at]++
			}
		}
		changed := !maps.Equal(next.tiles, last.tiles) || next.image != last.image
		if outcome := next.publish(t, s, keep); changed != (outcome.Revision != nil) || changed != outcome.Changed {
			t.Fatalf("step %d: got %+v for changed = %v", step, outcome, changed)
		}
		if changed {
			revisions = append(revisions, next)
		}

		versions, images := map[string]bool{}, map[string]bool{}
		for n := max(len(revisions)-keep-1, 1); n < len(revisions); n++ {
			snapshot, err := s.Snapshot("town", uint64(n))
			if n < len(revisions)-keep {
				if !errors.Is(err, ErrNotFound) {
					t.Fatalf("step %d: revision %d was not pruned: %v", step, n, err)
				}
				continue
			}
			must(t, err)
			want := revisions[n]
			if len(snapshot.Zones) != len(want.versions) || len(snapshot.Index().Zones) != len(want.tiles) {
				t.Fatalf("step %d: revision %d has %v; want %v", step, n, snapshot.Zones, want)
			}
			for at, stamp := range snapshot.Zones {
				data, err := s.Zone("town", at, stamp.Version)
				must(t, err)
				if wantData := want.draft(t).Zones[at]; stamp.Version != want.versions[at] || stamp.Hash != patch.Sum(data) ||
					wantData != nil && !bytes.Equal(data, wantData) {
					t.Fatalf("step %d: revision %d has the wrong zone %v", step, n, at)
				}
				versions[fmt.Sprint(at, stamp.Version)] = true
			}
			_, image, err := s.Asset(patch.Sum([]byte(want.image)))
			must(t, err)
			images[string(image)] = true
		}
		if keysIn(t, s, zonesBucket) != len(versions) || keysIn(t, s, assetsBucket) != 3*len(images) || keysIn(t, s, revisionsBucket) > 5*keep {
			t.Fatalf("step %d: the database holds what no kept revision needs", step)
		}
	}
}

func TestSavingDoesNotGrowTheFile(t *testing.T) {
	s := openNew(t)
	size := func(from, to int) (size int64) {
		for i := from; i < to; i++ {
			sketch{tiles: map[patch.Coord]uint32{{}: uint32(i)}, image: fmt.Sprintf("%20000d", i)}.publish(t, s, 5)
		}
		must(t, s.view(func(tx *txn) error {
			size = tx.Size()
			return nil
		}))
		return size
	}
	// Without pruning, the second stretch would add 4 MB.
	if early, late := size(0, 50), size(50, 250); late > early*3/2 {
		t.Errorf("the file grew from %d to %d bytes", early, late)
	}
}

func TestRulesAloneMakeNoRevision(t *testing.T) {
	s := openNew(t)
	sketch{start: 1}.publish(t, s, 0)
	outcome := sketch{start: 2}.publish(t, s, 0)
	snapshot, err := s.Snapshot("town", 0)
	must(t, err)
	if outcome.Revision != nil || !outcome.Changed || snapshot.Revision != 1 || snapshot.Rules.Start.X != 2 {
		t.Errorf("got %+v and %+v", outcome, snapshot)
	}
}

func TestRollbackLastsUntilTheFilesChange(t *testing.T) {
	s, at := openNew(t), patch.Coord{X: -1, Y: 2}
	first, second := sketch{map[patch.Coord]uint32{at: 1}, "a", 1}, sketch{map[patch.Coord]uint32{at: 2}, "b", 2}
	first.publish(t, s, 2)
	second.publish(t, s, 2)
	old, err := s.Snapshot("town", 1)
	must(t, err)
	outcome, err := s.Rollback("town", 1, 2) // which prunes revision 1 itself
	must(t, err)
	if r := outcome.Revision; r.Revision != 3 || r.RollbackOf != 1 || r.Tiles != 1 || r.Zones != 1 || !r.Layout || r.DiffBytes == 0 {
		t.Errorf("got %+v", r)
	}
	if cells, err := s.ChangedCells("town", 3); err != nil || !reflect.DeepEqual(cells, []patch.Run{{X: -1, Y: 4, Count: 1}}) {
		t.Errorf("changed cells: %v, %v", cells, err)
	}

	s = reopen(t, s)
	must(t, s.Withdraw("town"))
	if outcome := second.publish(t, s, 2); outcome.Revision != nil || !outcome.Changed {
		t.Errorf("the same files gave %+v", outcome)
	}
	now, err := s.Snapshot("town", 0)
	must(t, err)
	if _, _, err := s.Asset(patch.Sum([]byte("a"))); err != nil || now.Rules.Start.X != 1 ||
		now.Zones[at] != (patch.Stamp{Version: 3, Hash: old.Zones[at].Hash}) {
		t.Errorf("got %+v, %v", now, err)
	}
	if _, err := s.Rollback("town", 1, 2); !errors.Is(err, ErrNotFound) {
		t.Errorf("rolling back to a pruned revision: %v", err)
	}

	second.start++
	if r := second.publish(t, s, 2).Revision; r == nil || r.Revision != 4 {
		t.Errorf("changed files gave %+v", r)
	}
}

func TestFailedPublishChangesNothing(t *testing.T) {
	s := openNew(t)
	sketch{image: "a"}.publish(t, s, 0)
	d := sketch{tiles: map[patch.Coord]uint32{{}: 1}, image: "b"}.draft(t)
	d.ReadAsset = func(patch.Hash) (string, []byte, error) { return "image/png", []byte("saved again"), nil }
	_, err := s.Publish(d, 0)
	if states, _ := s.Maps(); err == nil || states[0].Revision != 1 || keysIn(t, s, zonesBucket) != 0 {
		t.Errorf("got %v and %+v", err, states)
	}
}
