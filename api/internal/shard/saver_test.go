package shard

import (
	"testing"

	"github.com/everacre/everacre/world"
)

func TestTheClockIsSavedOnlyWithAChangeOrInAHurry(t *testing.T) {
	s := New(world.New(nil, world.Options{}), 1)
	var now int64
	// checkpoint lets time pass, runs a hook, and returns the clock that is written.
	checkpoint := func(hurry bool, hook func(*world.Tx)) (clock int64, written bool) {
		now += checkpointWait
		s.Step(now, nil)
		if err := s.World.Run(func(tx *world.Tx) error { hook(tx); return nil }); err != nil {
			t.Fatal(err)
		}
		changes := s.Checkpoint(now, hurry)
		if changes == nil {
			return 0, false
		}
		s.Saved(nil)
		return changes.Clock, true
	}
	var seen int64
	look, rest := func(tx *world.Tx) { seen = tx.Now().UnixMilli() }, func(*world.Tx) {}
	spawn := func(tx *world.Tx) { _, _ = tx.Spawn(world.Spawn{Kind: "coin"}) }

	for hurry, hook := range map[bool]func(*world.Tx){false: spawn, true: rest} {
		if _, written := checkpoint(false, look); written {
			t.Error("a look at the time was written by itself")
		}
		if clock, _ := checkpoint(hurry, hook); clock != seen || seen == 0 {
			t.Errorf("with hurry %t, the clock is saved as %d, want %d", hurry, clock, seen)
		}
		if _, written := checkpoint(true, rest); written {
			t.Error("the clock was written twice")
		}
	}
}
