package looks

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/content/internal/yamltree"
	"github.com/everacre/everacre/patch"
)

const (
	frameMilliseconds = 150
	lastTile          = 1<<28 - 1
)

var compass = []string{"down", "left", "right", "up", "down_left", "down_right", "up_left", "up_right"}

// sheet cuts an image into tiles. With no size, it is one tile.
func (l *reader) sheet(n *node, at problem.Place, written string) patch.TilesetID {
	image := l.m.Show(l.files.Picture(at, written))
	if image == nil {
		return 0
	}
	width, height := n.Get("tile_width"), n.Get("tile_height")
	if width == nil && height == nil && cmp.Or(n.Get("tile"), n.Get("directions"), n.Get("animations")) != nil {
		l.Error(at, "add tile_width: and tile_height:, in pixels", "it is not clear how to cut %q into frames", written)
		return 0
	}
	set := &model.Tileset{Place: at, Tileset: patch.Tileset{
		Image:      image,
		TileWidth:  l.Whole(cmp.Or(width, height), image.Width, 1, limit.ImageSide),
		TileHeight: l.Whole(cmp.Or(height, width), image.Height, 1, limit.ImageSide),
		Margin:     l.Whole(n.Get("margin"), 0, 0, limit.TileSide),
		Spacing:    l.Whole(n.Get("spacing"), 0, 0, limit.TileSide),
	}}
	if set.Cut(); set.Count == 0 {
		l.Error(at, "correct tile_width and tile_height", "%q is %d by %d pixels, and holds no tile of %d by %d",
			written, image.Width, image.Height, set.TileWidth, set.TileHeight)
		return 0
	}
	return l.m.AddTileset(set)
}

// tile reads a tile's number or its class. With neither, it is the first.
func (l *reader) tile(set *model.Tileset, n *node) uint32 {
	if n == nil && set.Collection {
		return set.Tiles[0].Index
	}
	if _, err := strconv.ParseFloat(l.Text(n), 64); n == nil || err == nil {
		return l.number(n)
	}
	var classes []string
	for _, info := range set.Tiles {
		if info.Type != "" && strings.EqualFold(info.Type, n.Text) {
			return info.Index
		}
		classes = append(classes, info.Type)
	}
	l.Error(n.Place, problem.Suggest(n.Text, classes, "use a tile's number, or its class in Tiled"), "there is no tile %q", n.Text)
	return 0
}

func (l *reader) number(n *node) uint32 { return uint32(l.Whole(n, 0, 0, lastTile)) }

// directions reads a list of the sheet's rows, or a mapping to each one's first tile.
func (l *reader) directions(set *model.Tileset, n *node) map[string]uint32 {
	if n == nil {
		return nil
	}
	names, firsts := l.Items(n), map[string]uint32{}
	if n.Kind == yamltree.Mapping {
		names = n.Keys
	}
	for i, item := range names {
		name := strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(l.Text(item)))
		if _, twice := firsts[name]; twice {
			l.Error(item.Place, "remove one", "the direction %q is there twice", item.Text)
		} else if !slices.Contains(compass, name) {
			l.Error(item.Place, problem.Suggest(name, compass, "use "+strings.Join(compass, ", ")), "%q is not a direction", item.Text)
		} else if n.Kind == yamltree.Mapping {
			firsts[name] = l.number(n.Items[i])
		} else {
			firsts[name] = uint32(i) * uint32(max(set.Columns, 1))
		}
	}
	return firsts
}

func (l *reader) animations(n *node) map[string]Animation {
	if !l.Mapping(n) {
		return nil
	}
	all := map[string]Animation{}
	for i, key := range n.Keys {
		frames, a := n.Items[i], Animation{Milliseconds: frameMilliseconds}
		if value := frames; value.Kind == yamltree.Mapping && l.Mapping(value, "frames", "ms", "once") {
			a.Milliseconds, a.Once = l.Whole(value.Get("ms"), frameMilliseconds, 1, 3_600_000), l.Flag(value.Get("once"))
			frames = value.Get("frames")
		}
		if count := len(l.Items(frames)); count == 0 || count > limit.LookFrames {
			l.Error(key.Place, "list its tiles' numbers", "animation %q needs 1 to %d frames", key.Text, limit.LookFrames)
			continue
		}
		for _, frame := range l.Items(frames) {
			a.Frames = append(a.Frames, l.number(frame))
		}
		all[strings.ToLower(key.Text)] = a
	}
	return all
}

// walkAlongRow is for a sheet that names its rows and no animation.
func walkAlongRow(set *model.Tileset) map[string]Animation {
	walk := Animation{Milliseconds: frameMilliseconds}
	for column := range uint32(min(max(set.Columns, 1), limit.LookFrames)) {
		walk.Frames = append(walk.Frames, column)
	}
	return map[string]Animation{"walk": walk}
}

// checkFrames notes a tile that a look would show and its tileset lacks.
func (l *reader) checkFrames(set *model.Tileset, look Look, n *node) {
	firsts := slices.Sorted(maps.Values(look.Directions))
	if firsts == nil {
		firsts = []uint32{0}
	}
	lacks := func(at *node, frames ...uint32) bool {
		for _, first := range firsts {
			for _, frame := range frames {
				if tile := look.Tile + first + frame; set.Lacks(tile) {
					l.Error(at.Place, "count tiles from 0 along the rows, and check their size",
						"this needs tile %d, and the picture has %d in rows of %d", tile, max(int(set.Count), len(set.Tiles)), max(set.Columns, 1))
					return true
				}
			}
		}
		return false
	}
	if lacks(cmp.Or(n.Get("tile"), n.Get("directions"), n), 0) {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(look.Animations)) {
		lacks(cmp.Or(n.Get("animations").Key(name), n), look.Animations[name].Frames...)
	}
}
