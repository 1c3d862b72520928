// Package textmap reads maps that are typed as YAML: rows of characters, a
// legend that says what each means, and entities.
package textmap

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/everacre/everacre/content/internal/folder"
	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/content/internal/tiled"
	"github.com/everacre/everacre/content/internal/yamltree"
	"github.com/everacre/everacre/patch"
)

type node = yamltree.Node

type reader struct {
	yamltree.Fields
	files    *folder.Reading
	project  *tiled.Project // for Tiled's tilesets; may be nil
	m        *model.Map
	tilesets map[string]patch.TilesetID
	legend   map[rune]symbol
	colors   patch.TilesetID // for symbols that have no picture; 0 until needed
	entities *model.Layer
}

// IsMap reports whether a document is meant as a map, if perhaps a faulty one.
func IsMap(root *yamltree.Node) bool {
	hasRows := func(n *node) bool { return n.Get("rows") != nil }
	if layers := root.Get("layers"); layers != nil && slices.ContainsFunc(layers.Items, hasRows) {
		return true
	}
	if legend := root.Get("legend"); legend != nil && len(legend.Keys) > 0 {
		if !slices.ContainsFunc(legend.Keys, func(key *node) bool { return utf8.RuneCountInString(key.Text) != 1 }) {
			return true
		}
	}
	return hasRows(root) && (root.Get("rows").Block || root.Get("legend") != nil)
}

// Read reads a map. It is unusable if r has then failed.
func Read(r *folder.Reading, project *tiled.Project, root *yamltree.Node) *model.Map {
	t := &reader{
		Fields: yamltree.Fields{List: &r.List}, files: r, project: project, m: model.New(r, root.Place),
		tilesets: map[string]patch.TilesetID{}, legend: map[rune]symbol{},
	}
	t.Mapping(root, "name", "tile_size", "background", "tilesets", "legend", "rows", "layers", "entities", "props")
	size := t.Whole(root.Get("tile_size"), 0, 1, limit.TileSide)
	t.m.Layout = patch.Layout{Orientation: "orthogonal", Background: t.color(root.Get("background")), Props: t.Props(root.Get("props"))}
	if name := t.Text(root.Get("name")); name != "" {
		if t.m.Layout.Props == nil {
			t.m.Layout.Props = map[string]any{}
		}
		t.m.Layout.Props["name"] = name
	}
	t.readTilesets(root.Get("tilesets"), cmp.Or(size, 16))
	if size == 0 && len(t.m.Tilesets) > 0 {
		size = min(t.m.Tilesets[0].TileWidth, limit.TileSide)
	}
	t.m.Layout.TileWidth, t.m.Layout.TileHeight = cmp.Or(size, 16), cmp.Or(size, 16)
	t.entities = newLayer(root.Place, "Entities", model.Objects)
	if root.Get("legend") == nil {
		t.Error(root.Place, "add legend: and say what each character means", "the map has no legend")
		return nil
	}
	t.readLegend(root.Get("legend"))
	if rows := root.Get("rows"); t.rowsIntact(root) && rows != nil {
		t.layer(newLayer(rows.Place, "Ground", model.Tiles), rows)
	}
	for _, n := range t.Items(root.Get("layers")) {
		if !t.Mapping(n, "name", "rows", "hidden", "opacity", "props") || !t.rowsIntact(n) {
			continue
		}
		layer := newLayer(n.Place, cmp.Or(t.Text(n.Get("name")), "Layer"), model.Tiles)
		layer.Hidden, layer.Props = t.Flag(n.Get("hidden")), t.Props(n.Get("props"))
		layer.Opacity = min(max(t.Number(n.Get("opacity"), 1), 0), 1)
		t.layer(layer, n.Get("rows"))
	}
	if t.m.Layout.Bounds.Width == 0 && !t.Failed() {
		t.Error(root.Place, "add rows: | and lines of characters under it", "the map has no rows")
	}
	for _, n := range t.Items(root.Get("entities")) {
		if o, ok := t.entity(n, true); ok && !t.m.AddObject(t.entities, o) {
			break
		}
	}
	t.m.AddLayer(t.entities)
	return t.m
}

func newLayer(at problem.Place, name, kind string) *model.Layer {
	return &model.Layer{Layer: patch.Layer{Name: name, Kind: kind, Opacity: 1}, Place: at, Path: []string{name}}
}

func (t *reader) color(n *node) string {
	color := model.Color(t.Text(n))
	if n != nil && color == "" {
		t.Error(n.Place, `write it as "#rrggbb", with the quotes`, "%q is not a colour", n.Text)
	}
	return color
}

func (t *reader) layer(layer *model.Layer, n *node) {
	rows := t.rows(n)
	area := patch.Rect{Width: int32(t.width(rows)), Height: int32(len(rows))}
	if !t.m.Reserve(layer.Place, area) || !t.m.AddLayer(layer) {
		return
	}
	bounds := &t.m.Layout.Bounds
	bounds.Width, bounds.Height = max(bounds.Width, area.Width), max(bounds.Height, area.Height)
	tiles, walls := make([]uint32, area.Width*area.Height), make([]uint32, area.Width*area.Height)
	entities := t.entities
	if strings.HasPrefix(layer.Name, "_") {
		entities = newLayer(layer.Place, layer.Name, model.Objects)
		t.m.AddLayer(entities)
	}
	markers := []*model.Layer{newMarker(layer, area, walls)}
	markerOf := func(class *node) *model.Layer {
		i := slices.IndexFunc(markers, func(m *model.Layer) bool { return slices.Contains(m.Classes, class.Text) })
		if i < 0 {
			if i = len(markers); i > patch.MaxClasses+1 {
				t.Error(class.Place, "use those of world.yaml", "the legend names more than %d collision classes", patch.MaxClasses+1)
				return markers[0]
			}
			markers = append(markers, newMarker(layer, area, make([]uint32, len(walls))))
			markers[i].Place, markers[i].Classes = class.Place, []string{class.Text}
		}
		return markers[i]
	}
	unknown := map[rune]bool{}
	for y, r := range rows {
		for x := range int(area.Width) {
			char := ' '
			if x < len(r.cells) {
				char = r.cells[x]
			}
			s, known := t.legend[char]
			if !known && char != ' ' && !unknown[char] {
				unknown[char] = true
				t.Error(r.place, "add it to the legend", "%q in column %d is not in the legend", string(char), x+1)
			}
			if tiles[y*int(area.Width)+x] = s.tile; s.class != nil {
				markerOf(s.class).Chunks[0].Cells[y*int(area.Width)+x] = s.tile
			} else if s.solid {
				walls[y*int(area.Width)+x] = s.tile
			}
			if s.entity != nil {
				o := *s.entity
				o.X, o.Y, o.Place = float64(x), float64(y), r.place
				if !t.m.AddObject(entities, o) {
					return
				}
			}
		}
	}
	layer.Chunks = []model.Chunk{{Rect: area, Cells: tiles, PlaceOf: func(i int) problem.Place { return rows[i/int(area.Width)].place }}}
	for _, marker := range markers {
		t.m.AddLayer(marker)
	}
}

// newMarker returns a layer that blocks for the solid symbols of another.
func newMarker(layer *model.Layer, area patch.Rect, cells []uint32) *model.Layer {
	marker := newLayer(layer.Place, layer.Name, model.Tiles)
	marker.Role, marker.Chunks = model.Blocking, []model.Chunk{{Rect: area, Cells: cells}}
	return marker
}

// entity reads an entity of the list, which is placed, or of the legend.
func (t *reader) entity(n *node, placed bool) (model.Object, bool) {
	o := model.Object{Place: n.Place, Entity: patch.Entity{Width: 1, Height: 1}}
	if !placed && n.Kind == yamltree.Scalar {
		o.Type = n.Text
		return o, true
	}
	keys := []string{"type", "name", "width", "height", "tile", "tileset", "props"}
	if placed {
		keys = append(keys, "id", "x", "y")
	}
	if !t.Mapping(n, keys...) {
		return o, false
	}
	if placed && (n.Get("x") == nil || n.Get("y") == nil) {
		t.Error(n.Place, "give it x and y, in tiles", "this entity has no position")
	}
	o.ID, o.Type, o.Name = t.Text(n.Get("id")), t.Text(n.Get("type")), t.Text(n.Get("name"))
	o.X, o.Y = t.Number(n.Get("x"), 0), t.Number(n.Get("y"), 0)
	o.Width, o.Height = t.Number(n.Get("width"), 1), t.Number(n.Get("height"), 1)
	o.Props = t.Props(n.Get("props"))
	if tile := n.Get("tile"); tile != nil {
		o.Tile = t.tile(n.Get("tileset"), tile)
	}
	return o, true
}
