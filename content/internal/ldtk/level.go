package ldtk

import (
	"cmp"
	"math"
	"slices"

	"github.com/everacre/everacre/content/internal/folder"
	"github.com/everacre/everacre/content/internal/jsontree"
	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/patch"
)

type layerInstance struct {
	Identifier      string   `json:"__identifier"`
	Type            string   `json:"__type"`
	Columns         int32    `json:"__cWid"`
	Grid            int32    `json:"__gridSize"`
	Opacity         *float64 `json:"__opacity"`
	OffsetX         float64  `json:"__pxTotalOffsetX"`
	OffsetY         float64  `json:"__pxTotalOffsetY"`
	Tileset         *int     `json:"__tilesetDefUid"`
	LayerDefUID     int
	Visible         *bool
	IntGridCSV      []uint32
	OldIntGrid      []struct{} `json:"intGrid"`
	AutoLayerTiles  []tile
	GridTiles       []tile
	EntityInstances []entity
}

type tile struct {
	Px, Src [2]int32
	F       uint8
	A       *float64
}

type reader struct {
	*folder.Reading
	project  *project
	m        *model.Map
	grid     int32 // pixels in one of the map's tiles
	tilesets map[int]patch.TilesetID
}

func newReader(r *folder.Reading, p *project, m *model.Map) *reader {
	return &reader{Reading: r, project: p, m: m, tilesets: map[int]patch.TilesetID{}}
}

// mainGrid picks the grid that most layers have, and on a tie the project's.
func mainGrid(layers []layerInstance, standard int32) int32 {
	votes, best := map[int32]int{}, cmp.Or(standard, 16)
	for _, l := range layers {
		votes[l.Grid]++
	}
	for _, l := range layers {
		if votes[l.Grid] > votes[best] {
			best = l.Grid
		}
	}
	return best
}

func (t *reader) level(level *levelHeader, value jsontree.Value) {
	t.grid = mainGrid(level.LayerInstances, t.project.grid)
	badGrid := func(grid int32) bool { return grid < 1 || grid > limit.TileSide }
	if badGrid(t.grid) || slices.ContainsFunc(level.LayerInstances, func(l layerInstance) bool { return badGrid(l.Grid) }) {
		t.Error(t.m.Place, resave, "a grid size is not from 1 to %d pixels", limit.TileSide)
		return
	}
	cells := func(pixels int32) int32 { return (max(pixels, 1)-1)/t.grid + 1 }
	t.m.Layout = patch.Layout{
		Bounds: patch.Rect{Width: cells(level.PxWid), Height: cells(level.PxHei)}, TileWidth: t.grid, TileHeight: t.grid,
		Orientation: "orthogonal", Background: model.Color(level.BgColor), Props: t.fields(t.m.Place, level.FieldInstances),
	}
	if !t.m.Fits(t.m.Place, t.m.Layout.Bounds) {
		return
	}
	t.background(level)
	values := slices.Collect(value.Get("layerInstances").Items())
	if len(values) != len(level.LayerInstances) {
		t.Error(t.m.Place, resave, "the level does not have exactly one layerInstances")
		return
	}
	// LDtk lists layers from the top down.
	for i := len(values) - 1; i >= 0 && !t.Failed(); i-- {
		t.layer(&level.LayerInstances[i], values[i])
	}
	for _, layer := range t.m.Layers {
		layer.AnchorParallax(patch.Point{X: float64(level.PxWid) / 2, Y: float64(level.PxHei) / 2})
	}
}

func (t *reader) background(level *levelHeader) {
	if level.BgRelPath == "" {
		return
	}
	layer := &model.Layer{Place: t.m.Place, Path: []string{"Background image"}}
	layer.Name, layer.Kind, layer.Opacity = layer.Path[0], model.Image, 1
	layer.Image = t.m.Show(t.Picture(t.project.place, level.BgRelPath))
	layer.RepeatX, layer.RepeatY = level.BgMode == "Repeat", level.BgMode == "Repeat"
	if pos := level.BgPos; pos != nil && layer.Image != nil {
		round := func(v float64) int32 { return int32(math.Round(min(max(v, 0), limit.ImageSide))) }
		crop := pos.CropRect
		layer.Image.Crop = patch.Rect{X: round(crop[0]), Y: round(crop[1]), Width: round(crop[2]), Height: round(crop[3])}
		layer.Offset = patch.Point{X: pos.TopLeftPx[0], Y: pos.TopLeftPx[1]}
		if pos.Scale != [2]float64{1, 1} {
			layer.Scale = &patch.Point{X: pos.Scale[0], Y: pos.Scale[1]}
		}
	}
	t.m.AddLayer(layer)
}

func (t *reader) layer(source *layerInstance, value jsontree.Value) {
	var def layerDef
	if i := slices.IndexFunc(t.project.defs.Layers, func(d layerDef) bool { return d.UID == source.LayerDefUID }); i >= 0 {
		def = t.project.defs.Layers[i]
	}
	layer := model.Layer{Place: value.Place(), Path: []string{source.Identifier}}
	layer.Name, layer.Kind, layer.Opacity = source.Identifier, model.Tiles, 1
	layer.Hidden = source.Visible != nil && !*source.Visible
	layer.Offset = patch.Point{X: source.OffsetX, Y: source.OffsetY}
	if source.Opacity != nil {
		layer.Opacity = min(max(*source.Opacity, 0), 1)
	}
	// A factor of 0 scrolls with the map in LDtk, as one of 1 does in Tiled.
	if def.ParallaxFactorX != 0 || def.ParallaxFactorY != 0 {
		layer.Parallax = &patch.Point{X: 1 - def.ParallaxFactorX, Y: 1 - def.ParallaxFactorY}
	}
	grid := float64(t.grid)
	layer.Shift = patch.Coord{X: model.WholeCells(source.OffsetX / grid), Y: model.WholeCells(source.OffsetY / grid)}
	if source.Type == "Entities" {
		layer.Offset = patch.Point{} // each entity takes it instead
		if layer.Kind = model.Objects; t.m.AddLayer(&layer) {
			t.entities(&layer, source, value)
		}
		return
	}
	tiles := slices.Concat(source.AutoLayerTiles, source.GridTiles)
	if source.Type == "AutoLayer" {
		layer.Role = model.Art
	}
	if source.Type == "IntGrid" {
		values := layer
		if values.Role, layer.Role = model.Values, model.Art; source.Tileset != nil {
			values.Role = model.Unseen
		}
		if t.m.AddLayer(&values) {
			t.intGrid(&values, source, def)
		}
		if source.Tileset == nil {
			return
		}
	}
	switch {
	case !t.m.AddLayer(&layer):
	case len(tiles) > 0:
		t.tiles(&layer, source, tiles)
	case source.Tileset != nil && slices.ContainsFunc(t.project.defs.Tilesets, func(d tilesetDef) bool { return d.UID == *source.Tileset }):
		t.tileset(layer.Place, *source.Tileset) // game code may place its tiles
	}
}
