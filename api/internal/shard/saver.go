package shard

import "github.com/everacre/everacre/world"

// checkpointWait is the time between checkpoints, unless a hook waits for one.
const checkpointWait = 500

// saver keeps one checkpoint at a time on its way to the disk.
type saver struct {
	unsaved     *world.Changes // on their way, or to be tried again
	writing     bool
	failing     bool
	dueAt       int64
	savedNextID world.ID
	clock       int64 // a Changes.Clock that waits for a checkpoint, or 0
}

// Checkpoint returns the changes to write now, or nil. Call Saved when that has
// been tried. With hurry, it does not wait for the next checkpoint to fall due.
//
// After a failure it returns the same changes again, while newer ones collect in
// the world.
func (s *Shard) Checkpoint(now int64, hurry bool) *world.Changes {
	sv := &s.saver
	wanted := s.World.SaveWanted() && !sv.failing
	if sv.writing || !hurry && !wanted && now < sv.dueAt {
		return nil
	}
	if now >= sv.dueAt {
		sv.dueAt = (now/checkpointWait + 1) * checkpointWait
	}
	if sv.unsaved == nil {
		changes := s.World.Changes()
		changes.Clock, sv.clock = max(changes.Clock, sv.clock), 0
		sv.unsaved = &changes
	}
	c := sv.unsaved
	empty := len(c.Saved)+len(c.Moved)+len(c.Deleted)+len(c.Edits)+len(c.DroppedEdits)+len(c.Letters)+len(c.Online) == 0 &&
		c.NextID <= max(sv.savedNextID, 1) && c.Heard == 0 && !c.First
	if empty && (c.Clock == 0 || !hurry) {
		// The clock waits for another change, so that a world at rest writes nothing.
		sv.clock = c.Clock
		s.Saved(nil)
		return nil
	}
	sv.writing = true
	return sv.unsaved
}

// Saved takes the outcome of writing a checkpoint. After a success, it runs the
// hooks that waited for that.
func (s *Shard) Saved(err error) {
	sv := &s.saver
	sv.writing, sv.failing = false, err != nil
	if err == nil {
		sv.savedNextID, sv.unsaved = sv.unsaved.NextID, nil
		s.World.Saved()
	}
}
