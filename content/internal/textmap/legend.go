package textmap

import (
	"maps"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/content/internal/tiled"
	"github.com/everacre/everacre/content/internal/yamltree"
	"github.com/everacre/everacre/patch"
)

// A symbol is what a character of the rows stands for.
type symbol struct {
	tile   uint32 // in the palette
	solid  bool
	class  *node // the collision class that it is solid with, if it names one
	entity *model.Object
}

// readTilesets reads each as a Tiled tileset's path, an image's, or a mapping.
func (t *reader) readTilesets(n *node, size int32) {
	if !t.Mapping(n) {
		return
	}
	for i, key := range n.Keys {
		value, image := n.Items[i], n.Items[i]
		set := &model.Tileset{Place: key.Place, Tileset: patch.Tileset{Name: key.Text, TileWidth: size, TileHeight: size}}
		switch ext := strings.ToLower(path.Ext(value.Text)); {
		case ext == ".tsx" || ext == ".tsj" || ext == ".json":
			t.tilesets[key.Text] = tiled.ReadTileset(t.files, t.project, t.m, value.Place, value.Text)
			continue
		case value.Kind != yamltree.Scalar && t.Mapping(value, "image", "tile_width", "tile_height", "margin", "spacing"):
			set.TileWidth = t.Whole(value.Get("tile_width"), size, 1, limit.TileSide)
			set.TileHeight = t.Whole(value.Get("tile_height"), size, 1, limit.TileSide)
			set.Margin = t.Whole(value.Get("margin"), 0, 0, limit.TileSide)
			set.Spacing = t.Whole(value.Get("spacing"), 0, 0, limit.TileSide)
			image = value.Get("image")
		}
		if written := t.Text(image); written != "" {
			set.Image = t.m.Show(t.files.Picture(image.Place, written))
		} else {
			t.Error(key.Place, "add image: and its path", "tileset %q has no image", key.Text)
		}
		set.Cut()
		t.tilesets[key.Text] = t.m.AddTileset(set)
	}
}

// tile finds a tile by its index or its type. The tileset's name may be nil if
// the map has only one.
func (t *reader) tile(tileset, tile *node) patch.Tile {
	name := t.Text(tileset)
	if _, known := t.tilesets[name]; !known {
		names := slices.Sorted(maps.Keys(t.tilesets))
		switch {
		case tileset != nil:
			t.Error(tileset.Place, problem.Suggest(name, names, "add it under tilesets"), "there is no tileset %q", name)
			return patch.Tile{}
		case len(names) != 1:
			t.Error(tile.Place, "list one under tilesets, and if there are several add tileset: and its name", "it is not clear which tileset has tile %q", tile.Text)
			return patch.Tile{}
		}
		name = names[0]
	}
	id := t.tilesets[name]
	if id == 0 {
		return patch.Tile{}
	}
	if _, err := strconv.ParseFloat(t.Text(tile), 64); err == nil {
		return patch.Tile{Tileset: id, Index: uint32(t.Whole(tile, 0, 0, math.MaxInt32>>3))}
	}
	infos := t.m.Tilesets[id-1].Tiles
	var types []string
	for _, info := range infos {
		types = append(types, info.Type)
	}
	i := slices.Index(types, tile.Text)
	if i < 0 {
		i = slices.IndexFunc(types, func(kind string) bool { return strings.EqualFold(kind, tile.Text) })
	}
	if i >= 0 {
		return patch.Tile{Tileset: id, Index: infos[i].Index}
	}
	t.Error(tile.Place, problem.Suggest(tile.Text, types, "use a tile's number, or its class in Tiled"), "tile %q is not in tileset %q", tile.Text, name)
	return patch.Tile{}
}

func (t *reader) readLegend(n *node) {
	if !t.Mapping(n) {
		return
	}
	for i, key := range n.Keys {
		chars := []rune(characters(key.Text))
		if len(chars) != 1 {
			t.Error(key.Place, "use one character, in quotes", "the legend's key %q is not one character", key.Text)
			continue
		}
		t.legend[chars[0]] = t.symbol(chars[0], n.Items[i])
	}
	if t.colors != 0 {
		t.m.Tilesets[t.colors-1].SortTiles()
	}
}

func (t *reader) symbol(char rune, n *node) (s symbol) {
	var tile patch.Tile
	switch {
	case n.Kind == yamltree.Null:
	case n.Kind == yamltree.Scalar && strings.HasPrefix(n.Text, "#"):
		tile = t.plainTile(char, t.color(n), "")
	case n.Kind == yamltree.Scalar && len(t.tilesets) == 0:
		// With no pictures to choose from, a word says what the cell is.
		s.solid = slices.Contains([]string{"wall", "solid"}, strings.ToLower(n.Text))
		tile = t.plainTile(char, standardColor(s.solid), n.Text)
	case n.Kind == yamltree.Scalar:
		tile = t.tile(nil, n)
	case t.Mapping(n, "tile", "tileset", "flip", "color", "solid", "entity"):
		if solid := n.Get("solid"); solid != nil && solid.Kind == yamltree.Scalar && !isFlag(solid) {
			s.solid, s.class = true, solid
		} else {
			s.solid = t.Flag(solid)
		}
		switch {
		case n.Get("tile") != nil:
			tile = t.tile(n.Get("tileset"), n.Get("tile"))
		case n.Get("color") != nil:
			tile = t.plainTile(char, t.color(n.Get("color")), "")
		case s.solid:
			tile = t.plainTile(char, standardColor(true), "")
		}
		if flip := t.flip(n.Get("flip")); tile.Tileset != 0 {
			tile.Flip = flip
		}
		if entity := n.Get("entity"); entity != nil {
			if o, ok := t.entity(entity, false); ok {
				s.entity = &o
			}
		}
	}
	s.tile = t.m.Index(tile)
	return s
}

func isFlag(n *node) bool {
	probe := yamltree.Fields{List: &problem.List{}}
	probe.Flag(n)
	return !probe.Failed()
}

func standardColor(solid bool) string {
	if solid {
		return "#55555f"
	}
	return "#7fa66b"
}

// plainTile adds a tile that is only a colour. Its index is its character's
// code point, so that edits to the legend renumber nothing.
func (t *reader) plainTile(char rune, color, kind string) patch.Tile {
	if t.colors == 0 {
		size := t.m.Layout.TileWidth
		set := &model.Tileset{Place: t.m.Place, Tileset: patch.Tileset{Name: "legend", TileWidth: size, TileHeight: size}}
		if t.colors = t.m.AddTileset(set); t.colors == 0 {
			return patch.Tile{}
		}
	}
	set := t.m.Tilesets[t.colors-1]
	set.Tiles = append(set.Tiles, patch.TileInfo{Index: uint32(char), Color: color, Type: kind})
	return patch.Tile{Tileset: t.colors, Index: uint32(char)}
}

func (t *reader) flip(n *node) (flip patch.Flip) {
	for _, letter := range strings.ToLower(t.Text(n)) {
		i := strings.IndexRune("hvdr", letter)
		if i < 0 {
			t.Error(n.Place, "use the letters h, v and d", "%q is not a flip", n.Text)
			return 0
		}
		flip |= 1 << i
	}
	return flip
}
