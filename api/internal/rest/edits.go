package rest

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/api/internal/gateway"
	"github.com/everacre/everacre/api/internal/memo"
	"github.com/everacre/everacre/api/internal/static"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
)

const (
	editsCacheBytes = 16 << 20

	// maxCellsBody holds about 200,000 cells.
	maxCellsBody = 16 << 20

	// maxSurveyed is about how many edited cells one answer describes.
	maxSurveyed = 1 << 18
)

// editRoutes serve the maps as played.
type editRoutes struct {
	*realmRoutes
	encoded *memo.Cache[patch.Hash, []byte]
}

func (r *realmRoutes) mountEdits() {
	e := editRoutes{r, memo.New[patch.Hash](editsCacheBytes, func(data []byte) int { return cap(data) })}
	r.echo.POST("/v1/edits", explained(r.withPass(e.sync)))
	r.echo.PATCH("/v1/admin/maps/:map/cells", r.admin(explained(e.setCells)))
	r.echo.GET("/v1/admin/maps/:map/edits", r.admin(explained(e.survey)))
	r.echo.DELETE("/v1/admin/maps/:map/edits", r.admin(explained(e.clear)))
}

// encode works once for a crowd that lacks the same.
func (r editRoutes) encode(list feed.EditList) ([]byte, error) {
	return r.encoded.Get(patch.Sum(wire.AppendEdits(nil, patch.Coord{}, list)), func() ([]byte, error) { return static.EncodeEdits(list) })
}

func noSuchMap(name string) error {
	return body.Problemf(http.StatusNotFound, "no_map", "there is no map %.200q; /v1/maps lists them", name)
}

func (r editRoutes) sync(c echo.Context, account gateway.Holder) error {
	var in static.EditsRequest
	if err := decode(c, &in); err != nil {
		return err
	}
	if len(in.Zones) > static.MaxEditZones {
		return badRequest("a request may name %d zones, not %d", static.MaxEditZones, len(in.Zones))
	}
	out := static.EditsReply{Zones: make([]static.EditsPatch, len(in.Zones))}
	changes := make([]feed.EditList, len(in.Zones))
	err := r.Realm.AtMap(in.Map).Read(func(w *world.World) error {
		if !w.MayReadEdits(account.ID, in.Map) {
			return body.Problemf(http.StatusNotFound, "no_map", "%.200q is neither a map nor an instance that you are in", in.Map)
		}
		for i, held := range in.Zones {
			from, lacking, now := w.EditsSince(in.Map, patch.Coord{X: held.X, Y: held.Y}, held.Version)
			changes[i], out.Zones[i] = lacking, static.EditsPatch{Kind: static.Diff, Digest: now.Digest.String()}
			if from == 0 {
				out.Zones[i].Kind = static.Snapshot
			}
		}
		return nil
	})
	for i := 0; i < len(changes) && err == nil; i++ {
		out.Zones[i].Data, err = r.encode(changes[i])
	}
	if err != nil {
		return err
	}
	answer, err := patchReply(answerType(c), out)
	if err != nil {
		return err
	}
	return answer.send(c, neverCache)
}

// cellOrder is what an operator wants of one cell.
type cellOrder struct {
	X       *float64   `json:"x"`
	Y       *float64   `json:"y"`
	Layer   string     `json:"layer"`
	Tileset string     `json:"tileset"`
	Tile    *uint32    `json:"tile"`
	Class   string     `json:"class"`
	Flip    patch.Flip `json:"flip"`
	Solid   *bool      `json:"solid"`
}

func (o *cellOrder) check() error {
	switch named := o.Tileset != "" || o.Class != "" || o.Tile != nil; {
	case o.X == nil || o.Y == nil:
		return errors.New("it needs x and y")
	case o.Layer == "" && named:
		return errors.New("its tile needs a layer")
	case o.Layer == "" && o.Solid == nil:
		return errors.New("it needs a layer, solid, or both")
	case o.Tile != nil && o.Tileset == "":
		return errors.New("its tile needs a tileset")
	case o.Tileset != "" && o.Tile == nil && o.Class == "":
		return errors.New("its tileset needs a tile or a class")
	}
	return nil
}

func (o *cellOrder) carryOut(tx *world.Tx, mapName string) {
	at := world.Place{Map: mapName, Point: world.Point{X: *o.X, Y: *o.Y}}
	if o.Layer != "" {
		tile := world.Tile{Tileset: o.Tileset, Class: o.Class, Flip: o.Flip}
		if o.Tile != nil {
			tile.Index = *o.Tile
		}
		tx.SetTile(at, o.Layer, tile)
	}
	if o.Solid != nil {
		tx.SetSolid(at, *o.Solid)
	}
}

func (r editRoutes) setCells(c echo.Context) error {
	var in struct {
		Cells []cellOrder `json:"cells"`
	}
	if err := decodeUpTo(c, maxCellsBody, &in); err != nil {
		return err
	}
	if in.Cells == nil {
		return badRequest(`the body must list cells, as {"cells":[{"x":3,"y":4,"solid":true}]}`)
	}
	for i := range in.Cells {
		if err := in.Cells[i].check(); err != nil {
			return badRequest("cells[%d]: %v", i, err)
		}
	}
	var at int
	err := r.edit(c, func(tx *world.Tx, mapName string) {
		for at = range in.Cells {
			in.Cells[at].carryOut(tx, mapName)
		}
	})
	if wrong, ok := errors.AsType[world.EditError](err); ok {
		return badRequest("cells[%d]: %v", at, wrong)
	}
	if err != nil {
		return err
	}
	return respond(c, http.StatusOK, map[string]int{"cells": len(in.Cells)})
}

// edit changes the path's map, and waits until that is on disk.
func (r editRoutes) edit(c echo.Context, change func(tx *world.Tx, mapName string)) error {
	name := param(c, "map")
	return r.Realm.AtMap(name).Do(c.Request().Context(), func(tx *world.Tx) error {
		if _, ok := tx.Map(name); !ok {
			return noSuchMap(name)
		}
		change(tx, name)
		return nil
	})
}

// queryRect reads a rectangle of tiles, or the zero one if the query has none of it.
func queryRect(c echo.Context) (r patch.Rect, err error) {
	query := c.QueryParams()
	if !query.Has("x") && !query.Has("y") && !query.Has("width") && !query.Has("height") {
		return r, nil
	}
	err = echo.QueryParamsBinder(c).MustInt32("x", &r.X).MustInt32("y", &r.Y).MustInt32("width", &r.Width).MustInt32("height", &r.Height).BindError()
	if err != nil || r.Width < 1 || r.Height < 1 {
		return r, errNoRect
	}
	return r, nil
}

var errNoRect = badRequest("a rectangle needs x, y, width and height in the query: whole numbers, and the last two at least 1")

func (r editRoutes) clear(c echo.Context) error {
	cells, err := queryRect(c)
	if err != nil || cells == (patch.Rect{}) {
		return errNoRect
	}
	var cleared int
	err = r.edit(c, func(tx *world.Tx, mapName string) { cleared = tx.ClearEdits(mapName, cells) })
	if wrong, ok := errors.AsType[world.EditError](err); ok {
		return badRequest("%v; clear a smaller rectangle", wrong)
	}
	if err != nil {
		return err
	}
	return respond(c, http.StatusOK, map[string]int{"cleared": cleared})
}

type surveyedZone struct {
	X       int32    `json:"x"`
	Y       int32    `json:"y"`
	Data    []byte   `json:"data"`
	Edited  []uint16 `json:"edited"`
	Hiding  []uint16 `json:"hiding"`
	Dormant []uint16 `json:"dormant"`
}

func (r editRoutes) survey(c echo.Context) error {
	within, err := queryRect(c)
	if err != nil {
		return err
	}
	var survey feed.EditSurvey
	err = r.Realm.AtMap(param(c, "map")).Read(func(w *world.World) error {
		var ok bool
		if survey, ok = w.SurveyEdits(param(c, "map"), within, maxSurveyed); !ok {
			return noSuchMap(param(c, "map"))
		}
		return nil
	})
	zones := make([]surveyedZone, len(survey.Zones))
	for i := 0; i < len(zones) && err == nil; i++ {
		z := survey.Zones[i]
		zones[i] = surveyedZone{X: z.Zone.X, Y: z.Zone.Y, Edited: append([]uint16{}, z.Edited...), Hiding: append([]uint16{}, z.Hiding...), Dormant: append([]uint16{}, z.Dormant...)}
		zones[i].Data, err = r.encode(z.Edits)
	}
	if err != nil {
		return err
	}
	return sendPrivate(c, map[string]any{"tilesets": append([]patch.TilesetRef{}, survey.Tilesets...), "zones": zones, "more": survey.More})
}

// spareAsset returns a part of a tileset that no layout lists, once an edit has used that.
func (r *contentRoutes) spareAsset(request *http.Request, hash patch.Hash) (mediaType string, data []byte, err error) {
	hidden := fmt.Errorf("asset %s was %w", hash, store.ErrNotFound)
	if r.server.realm == nil {
		return "", nil, hidden
	}
	if mediaType, data, err = r.publisher.Store().ServerAsset(hash); err != nil {
		return "", nil, err
	}
	// A relayed request goes on with the shard that the last node could not ask.
	shards := r.server.realm.Realm.Shards()
	if in := relayOf(request); in != nil {
		shards = shards[max(slices.Index(shards, in.Role), 0):]
	}
	for _, shard := range shards {
		err = r.server.realm.Realm.AtShard(shard).Read(func(w *world.World) error {
			if !w.Reveals(hash) {
				return hidden
			}
			return nil
		})
		if !errors.Is(err, hidden) {
			break
		}
	}
	return mediaType, data, err
}
