package store

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/everacre/everacre/world"
)

// Revised returns a history after a table's rows have gone from old to data, with a new
// revision if they differ. It lists at most keep revisions, or all if that is 0.
func (h TableHistory) Revised(old, data *world.TableData, version string, rollbackOf uint64, keep int) TableHistory {
	h.Name, h.Withdrawn, h.Pinned = data.Name, false, rollbackOf != 0
	r := TableRevision{Revision: h.Revision + 1, Time: time.Now().UTC(), Version: version, RollbackOf: rollbackOf, Rows: len(data.Keys)}
	for key, row := range data.Rows {
		if was := old.Rows[key]; was == nil {
			r.Added++
		} else if !bytes.Equal(was, row) {
			r.Changed++
		}
	}
	r.Removed = len(old.Keys) + r.Added - r.Rows
	if h.Revision == 0 || r.Changed > 0 || !slices.Equal(old.Keys, data.Keys) {
		h.Revision, h.Revisions = r.Revision, append([]TableRevision{r}, h.Revisions...)
	}
	if keep > 0 && h.Revision == r.Revision {
		h.Revisions = h.Revisions[:min(len(h.Revisions), keep)]
	}
	return h
}

// TableRollback returns the change that publishes a kept revision of a table again.
func (s *Store) TableRollback(name string, revision uint64, keep int) (change TableChange, err error) {
	histories, err := s.TableHistories()
	if err != nil {
		return change, err
	}
	i := slices.IndexFunc(histories, func(h TableHistory) bool { return h.Name == name && !h.Withdrawn })
	if i < 0 {
		return change, fmt.Errorf("table %.200q was %w", name, ErrNotFound)
	}
	h := histories[i]
	kept := slices.IndexFunc(h.Revisions, func(r TableRevision) bool { return r.Revision == revision })
	if kept < 0 {
		return change, fmt.Errorf("revision %d of table %q was %w; those kept are %d to %d",
			revision, name, ErrNotFound, h.Revisions[len(h.Revisions)-1].Revision, h.Revision)
	}
	newest, err := s.Table(name, h.Revision)
	if err != nil {
		return change, err
	}
	if change.Data, err = s.Table(name, revision); err != nil {
		return change, err
	}
	change.TableHistory = h.Revised(newest, change.Data, h.Revisions[kept].Version, revision, keep)
	return change, nil
}
