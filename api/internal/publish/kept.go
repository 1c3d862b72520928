package publish

import (
	"slices"

	"github.com/everacre/everacre/content"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/store"
)

// kept returns what the watcher must know of the database.
func kept(db *store.Store) (k content.Kept, err error) {
	states, err := db.Maps()
	if err != nil {
		return k, err
	}
	identities, err := db.Identities()
	if err != nil {
		return k, err
	}
	for _, state := range states {
		identity := identities[state.Name]
		if identity == "" {
			identity, _ = identify(db, state) // a map that cannot be read is still known by its name
		}
		k.Maps = append(k.Maps, content.KeptMap{Name: state.Name, Identity: identity, Withdrawn: state.Withdrawn})
	}
	k.ImageNotes, err = db.ImageNotes()
	return k, err
}

// identify is for a map that an older release stored. It goes by the last
// revision that came from the map's files.
func identify(db *store.Store, state store.MapState) (string, error) {
	history, err := db.History(state.Name)
	if err != nil {
		return "", err
	}
	revision := state.Revision
	if i := slices.IndexFunc(history.Revisions, func(r store.Revision) bool { return r.RollbackOf == 0 }); state.Pinned && i >= 0 {
		revision = history.Revisions[i].Revision
	}
	snapshot, err := db.Snapshot(state.Name, revision)
	if err != nil {
		return "", err
	}
	layout, err := patch.DecodeLayout(snapshot.Layout)
	if err != nil {
		return "", err
	}
	zones := func(yield func(patch.Coord, *patch.Zone) bool) {
		for at, stamp := range snapshot.Index().Zones {
			var zone *patch.Zone
			if zone, err = readZone(db, state.Name, at, stamp); err != nil || !yield(at, zone) {
				return
			}
		}
	}
	identity := content.Identify(layout, zones, &snapshot.Rules)
	if err != nil {
		return "", err
	}
	return identity, nil
}

// Recognizes reports whether a folder holds any of a database's maps under
// another name. It changes nothing.
func Recognizes(dir string, db *store.Store) (bool, error) {
	has, err := kept(db)
	if err != nil {
		return false, err
	}
	var trial trial
	watcher, err := content.Follow(dir, has, &trial)
	if err != nil {
		return false, err
	}
	return trial.renamed, watcher.Close()
}

// A trial is a Keeper that keeps nothing.
type trial struct{ renamed bool }

func (*trial) Publish(*content.Map) error  { return nil }
func (*trial) Withdraw(string) error       { return nil }
func (*trial) KeepImageNotes([]byte) error { return nil }
func (*trial) Report([]content.Problem)    {}

func (t *trial) Rename(moves []content.Move) error {
	t.renamed = slices.ContainsFunc(moves, func(m content.Move) bool { return !m.Withdraw })
	return nil
}
