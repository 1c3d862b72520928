package realm

import (
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
)

// RenameMaps gives maps their new names, between two ticks.
func (r *Realm) RenameMaps(renaming world.Renaming, published []*world.MapData) {
	r.change(func(w *world.World) { w.RenameMaps(renaming, published) })
}

// finishRenamings repeats, for the entities just loaded, the renamings that no
// checkpoint came after.
func finishRenamings(db *store.Store, w *world.World) error {
	pending, err := db.PendingRenamings()
	for _, renaming := range pending {
		w.RenameMaps(renaming, nil)
	}
	return err
}
