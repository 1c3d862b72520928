package sim

import (
	"cmp"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/everacre/everacre/world"
)

var errDisk = errors.New("the disk has failed")

// Disk holds the saved world. Like bbolt, it takes a checkpoint whole or not at all.
type Disk struct {
	Slowest int64   // the most milliseconds that a write takes
	Failing float64 // the share of writes that fail

	Writes, Failures, Interruptions int

	records map[world.ID]world.Record
	edits   savedEdits
	nextID  world.ID
	clock   int64
	writing *world.Changes
}

// Records returns what is saved, by rising id.
func (d *Disk) Records() []world.Record {
	return slices.SortedFunc(maps.Values(d.records), func(a, b world.Record) int { return cmp.Compare(a.ID, b.ID) })
}

// finish ends the write in progress. One that fails in its last sync stands all the same.
func (d *Disk) finish(random *rand.Rand) error {
	if random.Float64() < d.Failing {
		d.Failures++
		d.leaveToChance(random)
		return errDisk
	}
	d.Writes++
	d.commit()
	return nil
}

func (d *Disk) interrupt(random *rand.Rand) {
	if d.writing != nil {
		d.Interruptions++
		d.leaveToChance(random)
	}
}

func (d *Disk) leaveToChance(random *rand.Rand) {
	if random.IntN(2) == 0 {
		d.commit()
	}
	d.writing = nil
}

func (d *Disk) commit() {
	c := d.writing
	for _, r := range c.Saved {
		d.records[r.ID] = r
	}
	for _, p := range c.Moved {
		if r, saved := d.records[p.ID]; saved {
			r.Position, r.Facing = p.Position, p.Facing
			d.records[p.ID] = r
		}
	}
	for _, id := range c.Deleted {
		delete(d.records, id)
	}
	d.edits.commit(c)
	d.clock = cmp.Or(c.Clock, d.clock)
	d.nextID, d.writing = max(d.nextID, c.NextID), nil
}
