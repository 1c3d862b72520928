package rest

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/api/internal/publish"
	"github.com/everacre/everacre/api/internal/static"
	"github.com/everacre/everacre/patch"
)

type zoneQuery struct {
	at     patch.Coord
	have   patch.Stamp
	want   patch.Hash
	pinned bool // want was given
}

// parseZoneQuery spares the busiest route a map of values. No valid value of
// its parameters needs escaping.
func parseZoneQuery(c echo.Context) (q zoneQuery, err error) {
	x, errX := strconv.ParseInt(c.Param("x"), 10, 32)
	y, errY := strconv.ParseInt(c.Param("y"), 10, 32)
	if errX != nil || errY != nil {
		return q, badRequest("a zone's x and y must be whole numbers of 32 bits")
	}
	q.at = patch.Coord{X: int32(x), Y: int32(y)}
	for pair := range strings.SplitSeq(c.Request().URL.RawQuery, "&") {
		switch name, value, _ := strings.Cut(pair, "="); {
		case value == "":
		case name == "have":
			if q.have.Version, err = strconv.ParseUint(value, 10, 64); err != nil {
				return q, badRequest("have must be a zone's version, not %.40q", value)
			}
		case name == "hash":
			// What is no hash is no known hash, which earns a snapshot.
			q.have.Hash, _ = patch.ParseHash(value)
		case name == "want":
			q.want, _ = patch.ParseHash(value)
			q.pinned = true
		}
	}
	return q, nil
}

func (r *contentRoutes) zone(c echo.Context) error {
	q, err := parseZoneQuery(c)
	if err != nil {
		return err
	}
	return r.withMap(param(c, "map"), func(m *publish.Map) error {
		newest, caching := m.Stamp(q.at), revalidate
		if newest.Version == 0 {
			return body.Problemf(http.StatusNotFound, "no_zone", "map %q has nothing in zone (%d, %d)", m.Name, q.at.X, q.at.Y)
		}
		if q.pinned {
			if q.want != newest.Hash {
				return body.Problemf(http.StatusConflict, "not_newest", "the zone is now at version %d, with hash %s", newest.Version, newest.Hash)
			}
			caching = forever
		}
		if q.have == newest {
			setCaching(c.Response().Header(), caching)
			return c.NoContent(http.StatusNoContent)
		}
		base := r.publisher.ZoneBase(m, q.at, q.have)
		key := replyKey{route: "zone", mediaType: answerType(c), from: base.Hash, to: newest}
		return r.sendOnce(c, key, caching, func() (*reply, error) {
			if key.mediaType == body.JSON {
				return r.readableZone(m, q.at, base)
			}
			data, err := r.publisher.ZonePatch(m, q.at, base)
			if err != nil {
				return nil, err
			}
			// An array, since the fields' names would outweigh most patches.
			return patchReply(body.Msgpack, []any{static.KindOf(data), newest.Version, static.Hash(newest.Hash), data})
		})
	})
}

// readableZone spells out the changes, or the whole zone if that is shorter.
func (r *contentRoutes) readableZone(m *publish.Map, at patch.Coord, base patch.Stamp) (*reply, error) {
	old, newest, err := r.publisher.Zones(m, at, base)
	if err != nil {
		return nil, err
	}
	spell := func(kind string, from *patch.Zone) ([]byte, error) {
		return json.Marshal(struct {
			Kind string `json:"kind"`
			patch.Stamp
			Size int32 `json:"size"`
			patch.Changes
		}{kind, m.Stamp(at), newest.Size, patch.Compare(from, newest)})
	}
	data, err := spell(static.Snapshot, nil)
	if err == nil && !old.Empty() && old.Size == newest.Size {
		if diff, err := spell(static.Diff, old); err == nil && len(diff) <= len(data) {
			data = diff
		}
	}
	return newReply(body.JSON, data), err
}
