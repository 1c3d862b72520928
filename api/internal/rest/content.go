package rest

import (
	"encoding/json"
	"errors"
	"net/http"
	"sync/atomic"

	"github.com/labstack/echo/v4"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/api/internal/memo"
	"github.com/everacre/everacre/api/internal/publish"
	"github.com/everacre/everacre/api/internal/static"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/store"
)

// contentRoutes serve the published maps.
type contentRoutes struct {
	server    *Server
	publisher *publish.Publisher
	replies   *memo.Cache[replyKey, *reply]
	streams   streamCounts
	sending   atomic.Int64 // bytes of large syncs that clients have yet to read
}

// MountContent adds the routes for maps, zones, assets, events and history. Each
// download first calls giveWay.
func (s *Server) MountContent(publisher *publish.Publisher, giveWay func()) {
	r := &contentRoutes{server: s, publisher: publisher, replies: memo.New[replyKey](replyCacheBytes, (*reply).size)}
	read := []string{http.MethodGet, http.MethodHead}
	download := func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error { giveWay(); return next(c) }
	}
	s.echo.Match(read, "/v1/maps", download(r.listMaps))
	s.echo.Match(read, "/v1/maps/:map", download(r.manifest))
	s.echo.Match(read, "/v1/maps/:map/zones/:x/:y", download(r.zone))
	s.echo.Match(read, "/v1/assets/:hash", download(r.asset))
	s.echo.POST("/v1/sync", download(r.sync))
	s.echo.GET("/v1/events", r.events)

	s.echo.GET("/v1/admin/problems", s.admin(s.atRole(store.PublisherRole, r.problems)))
	s.echo.GET("/v1/admin/history", s.admin(r.history))
	s.echo.GET("/v1/admin/maps/:map/revisions/:revision", s.admin(r.changedCells))
	s.echo.POST("/v1/admin/maps/:map/rollback", s.admin(s.atRole(store.PublisherRole, r.rollback)))
	r.mountGame(download)
}

// withMap calls use with a served map, or answers 404.
func (r *contentRoutes) withMap(name string, use func(*publish.Map) error) error {
	return r.publisher.With(name, func(m *publish.Map) error {
		if m == nil {
			return body.Problemf(http.StatusNotFound, "no_map", "there is no map %.200q; /v1/maps lists them", name)
		}
		return use(m)
	})
}

// notFoundIfMissing turns the store's "not found" into a 404.
func notFoundIfMissing(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return notFound("%v", err)
	}
	return err
}

func (r *contentRoutes) listMaps(c echo.Context) error {
	list := static.MapList{Maps: []static.MapEntry{}}
	for _, m := range r.publisher.Maps() {
		list.Maps = append(list.Maps, static.MapEntry{Name: m.Name, Title: titleOf(m.Layout), Revision: m.Revision, Hash: m.Hash})
	}
	answer, err := documentReply(answerType(c), list)
	if err != nil {
		return err
	}
	return answer.send(c, revalidate)
}

type manifestZone struct {
	patch.Coord
	patch.Stamp
}

func (r *contentRoutes) manifest(c echo.Context) error {
	return r.withMap(param(c, "map"), func(m *publish.Map) error {
		key := replyKey{route: "manifest", mediaType: answerType(c), name: m.Name, to: patch.Stamp{Version: m.Revision, Hash: m.Hash}}
		return r.sendOnce(c, key, revalidate, func() (*reply, error) {
			zones := make([]manifestZone, 0, len(m.Index.Zones))
			for _, at := range m.Index.Coords() {
				zones = append(zones, manifestZone{at, m.Index.Zones[at]})
			}
			return documentReply(key.mediaType, struct {
				static.MapEntry
				LayoutHash patch.Hash `json:"layout_hash"`
				*patch.Layout
				Zones []manifestZone `json:"zones"`
			}{static.MapEntry{Name: m.Name, Revision: m.Revision, Hash: m.Hash}, m.Index.Layout, m.Layout, zones})
		})
	})
}

// marshalDocument gives msgpack exactly the shape of v's JSON, hashes as text.
func marshalDocument(mediaType string, v any) ([]byte, error) {
	data, err := json.Marshal(v)
	if err != nil || mediaType == body.JSON {
		return data, err
	}
	return body.Marshal(mediaType, body.Raw(data))
}

func documentReply(mediaType string, v any) (*reply, error) {
	data, err := marshalDocument(mediaType, v)
	return newReply(mediaType, data), err
}

func (r *contentRoutes) asset(c echo.Context) error {
	hash, err := patch.ParseHash(c.Param("hash"))
	if err != nil {
		return notFound("%v", err)
	}
	// A builder's SVG may hold a script, which must not run as this site.
	c.Response().Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; sandbox")
	c.Response().Header().Set("X-Content-Type-Options", "nosniff")
	return r.sendOnce(c, replyKey{route: "asset", to: patch.Stamp{Hash: hash}}, forever, func() (*reply, error) {
		mediaType, data, err := r.publisher.Store().Asset(hash)
		if errors.Is(err, store.ErrNotFound) {
			mediaType, data, err = r.spareAsset(c.Request(), hash)
		}
		return newReply(mediaType, data), notFoundIfMissing(err)
	})
}
