package rest

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/api/internal/publish"
	"github.com/everacre/everacre/api/internal/static"
	"github.com/everacre/everacre/patch"
)

// Answers of over smallSync bytes of zones wait to be read up to a total of
// maxSyncsSending bytes. A player's view is far below it.
const (
	smallSync       = 256 << 10
	maxSyncsSending = 64 << 20
)

func (r *contentRoutes) sync(c echo.Context) error {
	var request static.SyncRequest
	if err := decode(c, &request); err != nil {
		return err
	}
	if request.Map == "" {
		return badRequest(`a sync must name its map, as {"map":"NAME"}`)
	}
	if len(request.Zones) > static.MaxSyncZones {
		return body.Problemf(http.StatusRequestEntityTooLarge, "too_large",
			"one sync may name %d zones, not %d; split it, or ask for the whole map", static.MaxSyncZones, len(request.Zones))
	}
	return r.withMap(request.Map, func(m *publish.Map) error {
		if request.Zones == nil {
			return r.syncMap(c, m, &request)
		}
		zones, err := r.syncZones(c.Request().Context(), m, &request)
		if err != nil {
			return err
		}
		// Unlike the other replies, this one is made for a single client, and
		// stays in memory for as long as that takes to read it.
		size := 0
		for _, zone := range zones.Zones {
			size += len(zone.Data)
		}
		if size > smallSync {
			defer r.sending.Add(int64(-size))
			if others := r.sending.Add(int64(size)) - int64(size); others > maxSyncsSending {
				busy := body.Problemf(http.StatusServiceUnavailable, "busy", "too many large syncs are being sent; try again, or ask for fewer zones")
				busy.RetryAfter = 1
				return busy
			}
		}
		answer, err := patchReply(answerType(c), zones)
		if err != nil {
			return err
		}
		return answer.send(c, neverCache)
	})
}

func (r *contentRoutes) syncMap(c echo.Context, m *publish.Map, request *static.SyncRequest) error {
	have, kind := patch.Hash(request.Hash), static.Diff
	if have == (patch.Hash{}) {
		have, _ = m.HashOf(request.Revision)
	}
	switch {
	case have == m.Hash && (request.Revision == 0 || request.Revision == m.Revision):
		return c.NoContent(http.StatusNoContent)
	case have == patch.Hash{}:
		kind = static.Snapshot
	case m.Kept(have) == 0:
		have, kind = patch.Hash{}, static.Index
	}
	key := replyKey{route: kind, mediaType: answerType(c), from: have, to: patch.Stamp{Version: m.Revision, Hash: m.Hash}}
	return r.sendOnce(c, key, neverCache, func() (_ *reply, err error) {
		answer := static.MapPatch{Kind: kind, Revision: m.Revision, Hash: static.Hash(m.Hash)}
		if kind == static.Index {
			answer.Data = m.Index.Bytes()
		} else if answer.Data, err = r.publisher.MapPatch(m, have); err != nil {
			return nil, err
		}
		return patchReply(key.mediaType, answer)
	})
}

func (r *contentRoutes) syncZones(ctx context.Context, m *publish.Map, request *static.SyncRequest) (*static.ZonesReply, error) {
	answer := &static.ZonesReply{Revision: m.Revision, Hash: static.Hash(m.Hash), Zones: []static.ZonePatch{}}
	if patch.Hash(request.Layout) != m.Index.Layout {
		data, err := r.publisher.LayoutPatch(m, patch.Hash(request.Layout))
		if err != nil {
			return nil, err
		}
		answer.Layout = &static.Patch{Kind: static.KindOf(data), Hash: static.Hash(m.Index.Layout), Data: data}
	}
	named := make(map[patch.Coord]bool, len(request.Zones))
	for _, held := range request.Zones {
		at := patch.Coord{X: int32(held.X), Y: int32(held.Y)}
		if int64(at.X) != held.X || int64(at.Y) != held.Y || named[at] {
			return nil, badRequest("zone (%d, %d) is named twice, or lies beyond 32 bits", held.X, held.Y)
		}
		named[at] = true
		have, newest := patch.Stamp{Version: held.Version, Hash: patch.Hash(held.Hash)}, m.Stamp(at)
		if have == newest || have.Version == 0 && newest.Version == 0 {
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		data, err := r.publisher.ZonePatch(m, at, r.publisher.ZoneBase(m, at, have))
		if err != nil {
			return nil, err
		}
		if newest.Version == 0 { // the client's copy is from another database
			newest.Hash, _ = (*patch.Zone)(nil).Hash()
		}
		answer.Zones = append(answer.Zones, static.ZonePatch{
			X: held.X, Y: held.Y, Version: newest.Version,
			Patch: static.Patch{Kind: static.KindOf(data), Hash: static.Hash(newest.Hash), Data: data},
		})
	}
	return answer, nil
}
