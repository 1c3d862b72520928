package sim

import (
	"slices"
	"testing"

	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

// newEditing returns a system with one player on a large field, to which nothing happens by itself.
func newEditing(t *testing.T) (*system, *Client) {
	s := &system{}
	s.rig = newRig(t, Options{Seed: 1, Game: newGame(), Maps: withTiles([]*world.MapData{square("field", 4096)})})
	return s, s.connectBy(s.character(at(4000, 4000)), false)
}

func (s *system) expectEditsHeld() {
	s.Run(3000)
	s.must(s.auditEdits())
}

func TestAWatcherGetsAnEditWithItsHookInSixteenBytes(t *testing.T) {
	s, c := newEditing(t)
	var ops []wire.Op
	var size int
	c.OnOp = func(op wire.Op, body []byte) {
		if ops = append(ops, op); op == wire.OpEdits {
			size += 2 + len(body)
		}
	}
	s.Run(1000)
	ops = nil
	s.do(func(tx *world.Tx) {
		tx.SetTile(at(4030, 4030), "Built", world.Tile{Tileset: "land", Index: 5000})
		tx.SetSolid(at(4030, 4030), true)
		badge.Set(tx.Entity(c.ID), "builder")
	})
	s.editsSeen.cells = []patch.Coord{{X: 4030, Y: 4030}}
	s.expectEditsHeld()
	if want := []wire.Op{wire.OpTick, wire.OpEdits, wire.OpComponents, wire.OpEnd}; !slices.Equal(ops, want) || size > 16 {
		t.Errorf("it got the operations %v, and the edit in %d bytes; want %v and at most 16", ops, size, want)
	}
	if len(c.EditsCache.held) > 0 {
		t.Error("it fetched edits")
	}
}

func TestAClientNoticesVersionsThatACrashTookBack(t *testing.T) {
	s, c := newEditing(t)
	s.Run(1000)
	build := func(y float64, count int) {
		for x := range count {
			s.do(func(tx *world.Tx) { tx.SetTile(at(4005+float64(x), y), "Built", systemTiles[0]) })
			s.Run(100)
		}
	}
	build(4005, 1)
	s.Save()
	s.Disk.Slowest = 1 << 30
	build(4006, 3)
	s.Disk.writing = nil
	s.Crash()
	s.Disk.Slowest, c.NoUp = 0, true
	s.Start()
	build(4007, 5) // which passes the version that the client holds
	c.NoUp = false
	s.Run(wire.Timeout)
	s.editsSeen.cells = []patch.Coord{{X: 4005, Y: 4005}, {X: 4005, Y: 4006}, {X: 4005, Y: 4007}}
	s.expectEditsHeld()
	if !c.Playing() || c.EditsCache.Refused != 1 || s.editsSeen.compared != 2 {
		t.Errorf("%d diffs did not fit, and it holds %d of the cells; want 1 and 2", c.EditsCache.Refused, s.editsSeen.compared)
	}
}

func TestAClientThatFellBehindGetsTheEditsThatItMissed(t *testing.T) {
	s, c := newEditing(t)
	s.Run(1000)
	c.NoDown = true
	s.edit(c.ID, func(e *world.Entity) {
		for range 5 {
			whisper.Send(e, large)
		}
	})
	s.Run(3000)
	s.do(func(tx *world.Tx) { tx.SetTile(at(4005, 4005), "Built", systemTiles[1]) })
	s.Run(500)
	c.NoDown = false
	s.editsSeen.cells = []patch.Coord{{X: 4005, Y: 4005}}
	s.expectEditsHeld()
	if s.Shard.Stats.Resets.Load() != 1 || s.editsSeen.compared != 1 {
		t.Errorf("it was reset %d times, and holds %d cells", s.Shard.Stats.Resets.Load(), s.editsSeen.compared)
	}
}
