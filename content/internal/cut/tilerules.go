package cut

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

// listTileRules tells the server what the tiles of every listed tileset would do in each
// drawn layer, so that game code can place them.
func (c *cutter) listTileRules() {
	rules, ids := &c.Rules.Tiles, slices.Clone(c.tilesetIDs)
	lastID := patch.TilesetID(len(c.Layout.Tilesets))
	for i, set := range c.m.Tilesets {
		id := patch.TilesetID(i + 1)
		listed := world.ListedTileset{Spare: ids[id] == 0}
		assets := c.Assets
		if listed.Spare {
			lastID++
			ids[id], assets = lastID, c.ServerAssets
		}
		definition := publicPart(set)
		images := c.offer(assets, definition)
		if listed.Spare {
			asset, err := addJSON(assets, definition)
			if err != nil {
				continue // the map does not need it
			}
			listed.TilesetRef = patch.TilesetRef{ID: ids[id], Name: set.Name, Asset: asset.String()}
		} else {
			listed.TilesetRef = c.Layout.Tilesets[ids[id]-1]
		}
		listed.Rules, _ = addJSON(c.ServerAssets, c.tilesetRules(id, images)) // without rules, it is a plain sheet
		listed.Look = lookOf(definition)
		rules.Tilesets = append(rules.Tilesets, listed)
	}
	slices.SortFunc(rules.Tilesets, func(a, b world.ListedTileset) int { return cmp.Compare(a.ID, b.ID) })
	for _, l := range c.layers {
		if l.drawn && l.Kind == model.Tiles {
			c.listLayerRules(l, ids)
		}
	}
}

func (c *cutter) listLayerRules(l layer, ids []patch.TilesetID) {
	rules := world.LayerRules{ID: l.id, Passes: l.passes, Values: l.Role == model.Values, Shift: l.Shift, Blocks: blockingOf(l.blocks)}
	// The builder has been warned already.
	for _, tile := range slices.SortedFunc(maps.Keys(c.quiet().walkableMarker(l)), func(a, b patch.Tile) int { return cmp.Compare(a.Tileset, b.Tileset) }) {
		rules.Free = append(rules.Free, patch.Tile{Tileset: ids[tile.Tileset], Index: tile.Index})
	}
	if rules.Passes || rules.Values || rules.Shift != (patch.Coord{}) || rules.Blocks != (world.Blocking{}) {
		c.Rules.Tiles.Layers = append(c.Rules.Tiles.Layers, rules)
	}
}

// quiet returns a cutter for tiles that the map may not use, and so must not fail it.
func (c *cutter) quiet() *cutter {
	return &cutter{Result: Result{Layout: c.Layout}, List: &problem.List{}, m: c.m, s: c.s}
}

func (c *cutter) tilesetRules(id patch.TilesetID, images []string) world.TilesetRules {
	set, quiet := c.m.Tilesets[id-1], c.quiet()
	rules := world.TilesetRules{Count: set.Count, Collection: set.Collection, Images: images}
	for _, info := range set.Tiles {
		tile := patch.Tile{Tileset: id, Index: info.Index}
		f := quiet.footprint(tile, model.Art)
		rules.Tiles = append(rules.Tiles, world.TileRule{
			Index: info.Index, Class: info.Type, Props: info.Props, Free: f.free,
			Blocks: blockingOf(f.whole), AsValue: blockingOf(quiet.footprint(tile, model.Values).whole), Shapes: quiet.shapesByFlip(tile),
		})
	}
	return rules
}

// shapesByFlip returns one list if no flip makes a difference.
func (c *cutter) shapesByFlip(tile patch.Tile) (byFlip [][]world.ShapedCell) {
	if !c.footprint(tile, model.Art).shaped {
		return nil
	}
	alike := true
	for tile.Flip = 0; tile.Flip < patch.FlipRotate; tile.Flip++ {
		byFlip = append(byFlip, shapesOf(c.shapedCells(c.m.Tilesets[tile.Tileset-1], tile, wallClass)))
		alike = alike && slices.Equal(byFlip[0], byFlip[tile.Flip])
	}
	if alike {
		return byFlip[:1]
	}
	return byFlip
}

func shapesOf(masses []mass) (cells []world.ShapedCell) {
	for _, m := range masses {
		cells = append(cells, world.ShapedCell{Coord: m.Coord, Open: m.open})
	}
	return cells
}

func blockingOf(b blocking) world.Blocking {
	return world.Blocking{Open: patch.Whole(b.open), Secret: patch.Whole(b.secret)}
}

// lookOf is the same for tilesets that differ only in name.
func lookOf(definition patch.Tileset) string {
	definition.Name = ""
	data, _ := json.Marshal(definition) // one that fails has been left out
	return patch.Sum(data).String()[:12]
}

// watchSharedWalls is called once all drawn tiles have blocked their cells. Whatever
// blocks one of those again stays when game code takes the tile away.
func (c *cutter) watchSharedWalls() { c.solid.shared, c.secret.shared = newGrid(), newGrid() }

func (c *cutter) listSharedWalls() {
	tiles := &c.Rules.Tiles
	for _, r := range c.solid.shared.rects(c.s.ZoneSize) {
		tiles.Shared = append(tiles.Shared, world.SharedWall{Rect: r.Rect, Blocking: world.Blocking{Open: r.Block}})
	}
	for _, r := range c.secret.shared.rects(c.s.ZoneSize) {
		tiles.Shared = append(tiles.Shared, world.SharedWall{Rect: r.Rect, Blocking: world.Blocking{Secret: r.Block}})
	}
}
