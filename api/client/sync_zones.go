package client

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/everacre/everacre/api/internal/static"
	"github.com/everacre/everacre/patch"
)

var errWrongHash = errors.New("what the server sent does not match its hash")

// confirmedMap is what the server has vouched for since the Syncer was made. The
// map's sync lock guards it.
type confirmedMap struct {
	revision uint64
	layout   patch.Hash
	zones    map[patch.Coord]patch.Stamp
}

func (s *Syncer) confirmedOf(mapName string) *confirmedMap {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.confirmed[mapName] == nil {
		s.confirmed[mapName] = &confirmedMap{zones: map[patch.Coord]patch.Stamp{}}
	}
	return s.confirmed[mapName]
}

// SyncZones brings a map's layout and some of its zones up to at least the
// revision and versions that were heard of, and returns the zones that it changed.
// It makes one request, or none if the cache is known to be current.
//
// A heard Stamp may lack its Hash. A version alone can lie, so the server is then
// asked about that zone once.
func (s *Syncer) SyncZones(ctx context.Context, mapName string, revision uint64, heard map[patch.Coord]patch.Stamp) ([]patch.Coord, error) {
	m, confirmed := s.cache.entry(mapName), s.confirmedOf(mapName)
	if err := m.lock(ctx); err != nil {
		return nil, err
	}
	defer m.unlock()
	var doubtful []patch.Coord
	for at, want := range heard {
		have := m.stamp(at)
		vouched, asked := confirmed.zones[at]
		if have != want && (!asked || have != vouched || have.Version < want.Version) {
			doubtful = append(doubtful, at)
		}
	}
	if len(doubtful) == 0 && confirmed.revision >= max(revision, 1) && confirmed.layout == m.getHead().layoutHash() {
		return nil, nil
	}
	outcomes := zoneOutcomes{}
	var err error
	for first := true; err == nil && (first || len(doubtful) > 0); first = false {
		n := min(len(doubtful), static.MaxSyncZones)
		err, doubtful = s.fetchZones(ctx, mapName, doubtful[:n], outcomes), doubtful[n:]
	}
	return slices.SortedFunc(maps.Keys(outcomes), patch.Coord.Compare), err
}

// fetchZones asks for diffs, and then for the whole of whatever they got wrong.
func (s *Syncer) fetchZones(ctx context.Context, mapName string, coords []patch.Coord, outcomes zoneOutcomes) error {
	wrong, err := s.requestZones(ctx, mapName, coords, false, outcomes)
	if errors.Is(err, errWrongHash) {
		_, err = s.requestZones(ctx, mapName, wrong, true, outcomes)
	}
	return err
}

func (s *Syncer) requestZones(ctx context.Context, mapName string, coords []patch.Coord, afresh bool, outcomes zoneOutcomes) (wrong []patch.Coord, err error) {
	m, confirmed := s.cache.entry(mapName), s.confirmedOf(mapName)
	var head cachedHead
	if !afresh {
		head = m.getHead()
	}
	request := static.SyncRequest{Map: mapName, Layout: static.Hash(head.layoutHash()), Zones: make([]static.Held, len(coords))}
	held := make(map[patch.Coord]patch.Stamp, len(coords))
	for i, at := range coords {
		var have patch.Stamp
		if !afresh {
			have = m.stamp(at)
		}
		held[at] = have
		request.Zones[i] = static.Held{X: int64(at.X), Y: int64(at.Y), Version: have.Version, Hash: static.Hash(have.Hash)}
	}
	var answer static.ZonesReply
	if _, err := s.ask(ctx, mapName, "/v1/sync", request, &answer); err != nil {
		return nil, err
	}

	for i, p := range answer.Zones {
		at, stamp := patch.Coord{X: int32(p.X), Y: int32(p.Y)}, patch.Stamp{Version: p.Version, Hash: patch.Hash(p.Hash)}
		if _, asked := held[at]; !asked {
			return nil, fmt.Errorf("the server sent zone (%d, %d), which was not asked for", p.X, p.Y)
		}
		_, old := m.read(at)
		data := applyZonePatch(old, p.Data)
		if data == nil || patch.Sum(data) != stamp.Hash {
			wrong = append(wrong, at)
			delete(held, at)
			continue
		}
		if err := m.write(at, stamp, data); err != nil {
			return nil, err
		}
		switch held[at] = m.stamp(at); {
		case stamp.Hash == emptyZoneHash:
			outcomes[at] = zoneRemoved
		case patch.IsSnapshot(p.Data):
			outcomes[at] = zoneFetched
		default:
			outcomes[at] = zonePatched
		}
		s.report(mapName, "zones", i+1, len(answer.Zones))
	}
	maps.Copy(confirmed.zones, held)

	if p := answer.Layout; p != nil {
		if head.data, err = patch.ApplyLayout(head.data, p.Data); err != nil || patch.Sum(head.data) != patch.Hash(p.Hash) {
			return wrong, errWrongHash
		}
	}
	if err := m.setHead(cachedHead{name: mapName, revision: answer.Revision, hash: patch.Hash(answer.Hash), data: head.data}); err != nil {
		return nil, err
	}
	confirmed.revision, confirmed.layout = answer.Revision, patch.Sum(head.data)
	if len(wrong) > 0 {
		return wrong, errWrongHash
	}
	return nil, nil
}

// applyZonePatch works on canonical bytes, and returns nil if it cannot.
func applyZonePatch(old, p []byte) []byte {
	zone, _ := patch.DecodeZone(old) // a snapshot needs none, and a diff then fails its hash
	zone, err := patch.Apply(zone, p)
	if err != nil {
		return nil
	}
	data, _ := zone.Bytes()
	return data
}
