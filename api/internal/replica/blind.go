package replica

import "github.com/everacre/everacre/api/internal/wire"

// Held returns how many entities are in view, even if the replica is Blind.
func (r *Replica) Held() int {
	if r.Blind {
		return r.batch.unseen
	}
	return len(r.Entities)
}

// skip counts what a blind replica holds, and reports whether that is all that
// it does with an operation.
func (b *batch) skip(op wire.Op) bool {
	switch op {
	case wire.OpReset:
		b.unseen = 0
	case wire.OpEnter:
		b.unseen++
	case wire.OpLeave:
		b.unseen--
	}
	return op >= wire.OpEnter && op <= wire.OpComponents || op >= wire.OpEdits && op <= wire.OpTilesets
}
