package store

import (
	"errors"
	"maps"
	"math/rand"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/quick"

	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

func coins(first world.ID, n int) world.Changes {
	changes := world.Changes{NextID: first + world.ID(n)}
	for id := first; id < changes.NextID; id++ {
		changes.Saved = append(changes.Saved, world.Record{
			ID: id, Kind: "coin", Map: "maps/town", Position: move.Vec{X: int32(id), Y: -7},
			Components: []world.RawComponent{{Name: "coin", JSON: []byte(`{"worth":5}`)}},
		})
	}
	return changes
}

func loadAll(t testing.TB, s *Store) (map[world.ID]world.Record, world.ID) {
	t.Helper()
	all := map[world.ID]world.Record{}
	next, err := s.Load(func(r world.Record) error { all[r.ID] = r; return nil })
	must(t, err)
	return all, next
}

// The records are filled by reflection, so a field that is not stored fails this.
func TestEveryFieldOfARecordIsKept(t *testing.T) {
	err := quick.Check(func(r world.Record) bool {
		r.Components = append(r.Components, world.RawComponent{Name: "last", JSON: []byte("1")})
		key := numberKey(uint64(r.ID))
		got, stamp, err := decodeRecord(key, encodeRecord(key, &r, 77))
		return err == nil && stamp == 77 && reflect.DeepEqual(got, r)
	}, &quick.Config{Rand: rand.New(rand.NewSource(1))})
	must(t, err)
}

func FuzzEntityValues(f *testing.F) {
	key := numberKey(1)
	value := encodeRecord(key, &coins(1, 1).Saved[0], 3)
	f.Add(value[:len(value)-4])
	f.Add([]byte{entityFormat, 0, 0xff, 0xff, 0xff, 0xff, 0x0f})
	f.Fuzz(func(t *testing.T, content []byte) {
		value := seal(key, slices.Clone(content))
		_ = readSegment(key, value, func(uint64, world.Placement) {})
		if r, stamp, err := decodeRecord(key, value); err == nil {
			again, _, err := decodeRecord(key, encodeRecord(key, &r, stamp))
			if err != nil || !reflect.DeepEqual(again, r) {
				t.Fatalf("%+v came back as %+v, %v", r, again, err)
			}
		}
	})
}

// Through moves, saves, deletions, failed commits and restarts, the store holds
// what a plain map does.
func TestSaveAgainstAModel(t *testing.T) {
	random, s := rand.New(rand.NewSource(7)), openNew(t)
	must(t, s.Save(coins(1, 3000)))
	model, next := loadAll(t, s)
	for round := range 120 {
		changes := coins(next, random.Intn(5))
		for _, id := range slices.Sorted(maps.Keys(model)) {
			r := model[id]
			r.Position, r.Facing = move.Vec{X: random.Int31(), Y: -random.Int31(), Z: int32(round)}, move.Facing{1, -2, 3, int8(round)}
			// Some rest for a long time, so their positions must outlive segments.
			switch n := random.Intn(1000); {
			case id%3 == 0 && round%50 != 0:
			case n < 2:
				changes.Deleted = append(changes.Deleted, id)
			case n < 30:
				changes.Saved = append(changes.Saved, r)
			case n < 500:
				changes.Moved = append(changes.Moved, world.Placement{ID: id, Position: r.Position, Facing: r.Facing})
			}
		}
		if round%7 == 3 {
			changes.Saved = append(changes.Saved, world.Record{ID: 1 << 40, Name: strings.Repeat("x", 8<<20)})
			s.db.MaxSize = 8 << 20
			if err := s.Save(changes); !errors.Is(err, ErrWrite) {
				t.Fatalf("round %d: got %v", round, err)
			}
			s.db.MaxSize = 0
			continue
		}
		must(t, s.Save(changes))
		next = changes.NextID
		for _, r := range changes.Saved {
			model[r.ID] = r
		}
		for _, p := range changes.Moved {
			r := model[p.ID]
			r.Position, r.Facing = p.Position, p.Facing
			model[p.ID] = r
		}
		for _, id := range changes.Deleted {
			delete(model, id)
		}
		if round%30 == 29 {
			s = reopen(t, s)
			if got, gotNext := loadAll(t, s); !reflect.DeepEqual(got, model) || gotNext != next {
				t.Fatalf("round %d: the store differs from the model", round)
			}
		}
	}
}

func TestACommitThatOnlySeemedToFail(t *testing.T) {
	s := openNew(t)
	must(t, s.Save(coins(1, 1000)))
	resting := world.Placement{ID: 2, Position: move.Vec{X: 77}}
	must(t, s.Save(world.Changes{Moved: []world.Placement{resting}}))
	s.moves.rollback()
	for round := range 20 {
		must(t, s.Save(scatteredMoves(500, 1000, round)))
	}
	if all, _ := loadAll(t, s); all[2].Position != resting.Position {
		t.Errorf("it went back to %v", all[2].Position)
	}
}

func TestIDsAreNotReused(t *testing.T) {
	s := openNew(t)
	if _, next := loadAll(t, s); next != 1 {
		t.Errorf("a new database starts at %d", next)
	}
	must(t, s.Save(coins(1, 3)))
	must(t, s.Save(world.Changes{Deleted: []world.ID{3}}))
	if _, next := loadAll(t, reopen(t, s)); next != 4 {
		t.Errorf("next is %d, want 4", next)
	}
}

func scatteredMoves(movers, among, round int) (changes world.Changes) {
	for i := range movers {
		at := move.Vec{X: int32(100_000 + i + round), Y: int32(200_000 - round)}
		changes.Moved = append(changes.Moved, world.Placement{ID: world.ID(1 + i*(among/movers)), Position: at})
	}
	return changes
}

func TestMovingDoesNotGrowTheFile(t *testing.T) {
	s := openNew(t)
	must(t, s.Save(coins(1, 10_000)))
	var sizes []int64
	for round := range 150 {
		must(t, s.Save(scatteredMoves(1000, 10_000, round)))
		must(t, s.view(func(tx *txn) error { sizes = append(sizes, tx.Size()); return nil }))
	}
	if sizes[149] != sizes[50] {
		t.Errorf("it grew from %d to %d bytes", sizes[50], sizes[149])
	}
}

func TestGameMigrations(t *testing.T) {
	s := openNew(t)
	backups := func() []string {
		found, _ := filepath.Glob(s.Path() + ".before-*")
		return found
	}
	rename := func(suffix string) Migration {
		return Migration{suffix, func(r *world.Record) error { r.Components[0].Name += suffix; return nil }}
	}
	// What a new database starts with needs no migrating, and no backup.
	_, err := s.Migrate([]Migration{rename("-old")})
	must(t, err)
	must(t, s.Save(coins(1, 300)))
	must(t, s.Save(scatteredMoves(1, 1, 0)))
	before, _ := loadAll(t, s)

	for want, edit := range map[string]func(*world.Record) error{
		"entity 1: no": func(*world.Record) error { return errors.New("no") },
		"panic: oops":  func(*world.Record) error { panic("oops") },
		"needs a name": nil,
	} {
		_, err := s.Migrate([]Migration{rename("-a"), {"bad", edit}})
		if after, _ := loadAll(t, s); err == nil || !strings.Contains(err.Error(), want) || !reflect.DeepEqual(after, before) {
			t.Errorf("got %v; want %q and no change", err, want)
		}
	}
	for range 2 {
		_, err := s.Migrate([]Migration{rename("-old"), rename("-a"), rename("-b")})
		must(t, err)
	}
	if after, _ := loadAll(t, s); after[1].Components[0].Name != "coin-a-b" || after[1].Position != before[1].Position {
		t.Errorf("got %+v", after[1])
	}
	if len(backups()) != 1 {
		t.Fatalf("backups: %v", backups())
	}
	restored := filepath.Join(t.TempDir(), "restored.db")
	must(t, Restore(backups()[0], restored, false))
	if got, _ := loadAll(t, openAt(t, restored)); !reflect.DeepEqual(got, before) {
		t.Error("the backup is not of the moment before")
	}
}

func BenchmarkMillionEntities(b *testing.B) {
	s := openNew(b)
	for first := world.ID(1); first < 1_000_000; first += 100_000 {
		must(b, s.Save(coins(first, 100_000)))
	}
	b.Run("checkpoint of 10000 movers", func(b *testing.B) {
		for round := 0; b.Loop(); round++ {
			must(b, s.Save(scatteredMoves(10_000, 1_000_000, round)))
		}
	})
	path := s.Path()
	must(b, s.Close())
	b.Run("open and load", func(b *testing.B) {
		for b.Loop() {
			s := openAt(b, path)
			_, err := s.Load(func(world.Record) error { return nil })
			must(b, errors.Join(err, s.Close()))
		}
	})
}
