package client

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/api/internal/static"
	"github.com/everacre/everacre/patch"
)

// maxSyncRounds bounds how often one map's sync starts over.
const maxSyncRounds = 4

var errMapGone = &body.Problem{Code: "no_map"}

// SyncCounts says what became of a cache's zones.
type SyncCounts struct {
	Current int `json:"current"`
	Patched int `json:"patched"`
	Fetched int `json:"fetched"`
	Removed int `json:"removed"`
}

func (c *SyncCounts) add(d SyncCounts) {
	*c = SyncCounts{c.Current + d.Current, c.Patched + d.Patched, c.Fetched + d.Fetched, c.Removed + d.Removed}
}

// SyncAll makes the cache hold all of the server's maps and assets, and no others.
func (s *Syncer) SyncAll(ctx context.Context) (counts SyncCounts, err error) {
	var list static.MapList
	if _, err := s.ask(ctx, "", "/v1/maps", nil, &list); err != nil {
		return counts, err
	}
	if list.Maps == nil {
		return counts, errors.New("the answer is not an Everacre server's: it lists no maps")
	}
	served := map[string]bool{}
	for _, entry := range list.Maps {
		one, err := s.syncWithAssets(ctx, entry)
		counts.add(one)
		if errors.Is(err, errMapGone) {
			continue // withdrawn since it was listed
		} else if err != nil {
			return counts, err
		}
		served[mapFolder(entry.Name)] = true
	}
	for _, name := range s.cache.files.list(mapsFolder) {
		if folder := mapsFolder + "/" + name; !served[folder] {
			removed, err := s.dropMap(ctx, folder)
			if counts.Removed += removed; err != nil {
				return counts, err
			}
		}
	}
	return counts, s.cache.dropUnusedAssets()
}

func (s *Syncer) dropMap(ctx context.Context, folder string) (zones int, err error) {
	m := s.cache.entry(readHead(s.cache.files, folder).name)
	if err := m.lock(ctx); err != nil {
		return 0, err
	}
	defer m.unlock()
	_, index := m.scan()
	defer m.forget()
	return len(index.Zones), s.cache.files.remove(folder)
}

// SyncMap brings one whole map and its assets up to date, and mends whatever of
// them is damaged. Apart from new assets, that takes one request or two.
func (s *Syncer) SyncMap(ctx context.Context, mapName string) (SyncCounts, error) {
	counts, err := s.syncWithAssets(ctx, static.MapEntry{Name: mapName})
	if err != nil {
		return counts, err
	}
	return counts, s.cache.dropUnusedAssets()
}

func (s *Syncer) syncWithAssets(ctx context.Context, listed static.MapEntry) (SyncCounts, error) {
	counts, err := s.syncWhole(ctx, listed)
	if err == nil {
		err = s.SyncAssets(ctx, listed.Name)
	}
	if err != nil {
		return counts, fmt.Errorf("map %q: %w", listed.Name, err)
	}
	return counts, nil
}

func (s *Syncer) syncWhole(ctx context.Context, listed static.MapEntry) (counts SyncCounts, err error) {
	m := s.cache.entry(listed.Name)
	if err := m.lock(ctx); err != nil {
		return counts, err
	}
	defer m.unlock()
	w := wholeSync{Syncer: s, m: m, name: listed.Name, outcomes: zoneOutcomes{}}
	w.head, w.index = m.scan()
	done := w.head.revision == listed.Revision && w.head.hash == listed.Hash && w.index.Hash() == listed.Hash
	for round, afresh := 1, len(w.index.Zones) == 0 && w.index.Hash() != w.head.hash; !done; round++ {
		done, err = w.round(ctx, afresh)
		if err != nil && (afresh || !errors.Is(err, errWrongHash)) {
			return counts, err
		}
		// A snapshot is one request, which no save can overtake.
		afresh = err != nil || w.tooStale || round+1 >= maxSyncRounds
	}

	counts.Current = len(w.index.Zones)
	for _, outcome := range w.outcomes {
		switch outcome {
		case zonePatched:
			counts.Patched++
		case zoneFetched:
			counts.Fetched++
		case zoneRemoved:
			counts.Removed++
		}
	}
	counts.Current -= counts.Patched + counts.Fetched
	confirmed := s.confirmedOf(listed.Name)
	confirmed.revision, confirmed.layout, confirmed.zones = m.getHead().revision, w.index.Layout, w.index.Zones
	return counts, nil
}

// wholeSync is one sync of one map. head and index say what the cache holds.
type wholeSync struct {
	*Syncer
	m        *cachedMap
	name     string
	head     cachedHead
	index    patch.Index
	outcomes zoneOutcomes
	tooStale bool // more zones differ than one request may name
}

// round asks once for the map, and reports whether the cache is then up to date.
func (w *wholeSync) round(ctx context.Context, afresh bool) (bool, error) {
	request := static.SyncRequest{Map: w.name}
	if !afresh {
		request.Revision, request.Hash = w.head.revision, static.Hash(w.index.Hash())
	}
	var answer static.MapPatch
	answered, err := w.ask(ctx, w.name, "/v1/sync", request, &answer)
	switch {
	case err != nil:
		return false, err
	case !answered && !afresh:
		w.head.hash = w.index.Hash()
		return true, w.m.setHead(w.head)
	case answer.Kind == static.Index && !afresh:
		return w.mend(ctx, answer)
	case answer.Kind == static.Diff || answer.Kind == static.Snapshot:
		err := w.apply(ctx, answer)
		return err == nil, err
	}
	return false, fmt.Errorf("the server gave an answer of the unexpected kind %.40q", answer.Kind)
}

// apply writes nothing until the whole patch has passed the map's hash.
func (w *wholeSync) apply(ctx context.Context, answer static.MapPatch) error {
	var base patch.Map
	if answer.Kind == static.Diff {
		base = patch.Map{Layout: w.head.data, Zones: w.index.Zones, Read: func(at patch.Coord) ([]byte, error) {
			_, data := w.m.read(at)
			return data, nil
		}}
	}
	zones, size := map[patch.Coord][]byte{}, 0
	var stopped error
	layout, index, err := patch.ApplyMap(base, answer.Data, func(at patch.Coord, _ patch.Stamp, data []byte) error {
		const bookkeeping = 200
		zones[at], size, stopped = data, size+cap(data)+bookkeeping, ctx.Err()
		if size > w.maxUnpacked {
			stopped = fmt.Errorf("the map takes more than %d bytes", w.maxUnpacked)
		}
		w.report(w.name, "zones", len(zones), 0)
		return stopped
	})
	if stopped != nil {
		return stopped
	}
	if err != nil || index.Hash() != patch.Hash(answer.Hash) {
		return errWrongHash
	}
	if err := w.removeAllBut(index); err != nil {
		return err
	}
	for at, data := range zones {
		if err := w.m.write(at, index.Zones[at], data); err != nil {
			return err
		}
		if w.outcomes[at] = zoneFetched; base.Zones[at].Version != 0 {
			w.outcomes[at] = zonePatched
		}
	}
	w.index = index
	return w.m.setHead(cachedHead{name: w.name, revision: answer.Revision, hash: index.Hash(), data: layout})
}

func (w *wholeSync) removeAllBut(keep patch.Index) error {
	for at := range w.index.Zones {
		if _, stays := keep.Zones[at]; !stays {
			if err := w.m.write(at, patch.Stamp{}, nil); err != nil {
				return err
			}
			delete(w.index.Zones, at)
			w.outcomes[at] = zoneRemoved
		}
	}
	return nil
}

// mend is for a cache that holds no revision that the server knows: it is old,
// partial, damaged, or from another database. Zones that match are kept.
func (w *wholeSync) mend(ctx context.Context, answer static.MapPatch) (bool, error) {
	want, err := patch.DecodeIndex(answer.Data)
	if err != nil || want.Hash() != patch.Hash(answer.Hash) {
		return false, errWrongHash
	}
	stale := slices.DeleteFunc(want.Coords(), func(at patch.Coord) bool { return w.index.Zones[at].Hash == want.Zones[at].Hash })
	if w.tooStale = len(stale) > static.MaxSyncZones; w.tooStale {
		return false, nil
	}
	if err := w.removeAllBut(want); err != nil {
		return false, err
	}
	for at, have := range w.index.Zones {
		if stamp := want.Zones[at]; have.Hash == stamp.Hash && have.Version != stamp.Version {
			if found, data := w.m.read(at); found == have {
				if err := w.m.write(at, stamp, data); err != nil {
					return false, err
				}
			}
		}
	}
	if len(stale) > 0 || want.Layout != w.index.Layout {
		err = w.fetchZones(ctx, w.name, stale, w.outcomes)
	} else {
		w.head.revision, w.head.hash = answer.Revision, want.Hash()
		err = w.m.setHead(w.head)
	}
	w.head, w.index = w.m.scan()
	return err == nil && w.index.Hash() == w.head.hash, err
}
