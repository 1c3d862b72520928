package world

import (
	"time"

	"github.com/everacre/everacre/world/move"
)

// clock is the time that hooks see. It is the tick's, unless that is behind what
// they saw before a restart.
type clock struct {
	ahead   int64 // of the tick, in milliseconds
	unsaved int64 // the last time that a hook saw, or 0 once that is in Changes
}

// Now returns the time of this tick. It goes on across restarts and never goes
// backward, so it suits deadlines that are kept in components.
func (tx *Tx) Now() time.Time {
	tx.w.clock.unsaved = tx.w.now()
	return time.UnixMilli(tx.w.clock.unsaved)
}

func (w *World) now() int64 { return w.tick*move.TickMillis + w.clock.ahead }

// SetClock keeps Tx.Now from being earlier than the last Changes.Clock that was
// saved. Call it before the first map or tick.
func (w *World) SetClock(saved int64) {
	w.clock.ahead = max(saved-w.tick*move.TickMillis, w.clock.ahead)
	if ahead := time.Duration(w.clock.ahead) * time.Millisecond; ahead > time.Second {
		w.options.Log.Warn("the machine's clock is earlier than at the last save; the game's time goes on from that save", "by", ahead)
	}
}
