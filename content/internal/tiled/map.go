// Package tiled reads Tiled's maps, tilesets, templates and worlds.
//
// JSON files are first turned into the elements that the same file would have
// as XML, so that one reader gives both forms the same meaning.
package tiled

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/everacre/everacre/content/internal/folder"
	"github.com/everacre/everacre/content/internal/jsontree"
	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/content/internal/text"
	"github.com/everacre/everacre/content/internal/xmltree"
	"github.com/everacre/everacre/patch"
)

type node = xmltree.Node

type reader struct {
	*folder.Reading
	m       *model.Map
	project *Project // nil if there is none

	ranges    []*gidRange // by rising first gid
	external  map[string]patch.TilesetID
	alignment map[patch.TilesetID]string
	tileNodes map[patch.Tile]*node
	inherited int // bytes taken from templates, tiles and classes

	// Palette indexes by gid: a slice for the usual small gids, a map for the rest.
	smallGIDs []uint32
	otherGIDs map[uint32]uint32
}

func newReader(r *folder.Reading, p *Project, m *model.Map) *reader {
	return &reader{
		Reading: r, m: m, project: p, external: map[string]patch.TilesetID{}, tileNodes: map[patch.Tile]*node{},
		alignment: map[patch.TilesetID]string{}, otherGIDs: map[uint32]uint32{},
	}
}

// parse reads XML or JSON, whichever the file holds. JSON has no root element's
// name, so kind supplies it.
func parse(file string, data []byte, kind string) (*node, error) {
	data = text.UTF8(data)
	if !isJSON(data) {
		root, err := xmltree.Parse(file, data)
		if err == nil && root.Name != kind {
			return nil, root.Place.Error("check that it is the right file", "the file holds a <%s>, not a Tiled %s", root.Name, kind)
		}
		return root, err
	}
	value, err := jsontree.Parse(file, data)
	if err != nil {
		return nil, err
	}
	return fromJSON(value, kind)
}

func isJSON(data []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) }

// IsMap reports whether a JSON document is a Tiled map.
func IsMap(v jsontree.Value) bool {
	var layers, grid bool
	for key, member := range v.Members() {
		layers = layers || key == "layers" && member.IsArray()
		grid = grid || key == "tilewidth"
	}
	return layers && grid
}

// Read reads a map in XML or JSON, with the classes of a project, which may be nil.
// The map is unusable if r has then failed.
func Read(r *folder.Reading, p *Project, file string, data []byte) *model.Map {
	root, err := parse(file, data, "map")
	if err != nil {
		r.Add(folder.Explain(place(file), "map", file, err))
		return nil
	}
	t := newReader(r, p, model.New(r, root.Place))
	if t.header(root); r.Failed() {
		return nil
	}
	for _, n := range root.All("tileset") {
		t.ranges = append(t.ranges, t.gidRange(n))
	}
	slices.SortStableFunc(t.ranges, func(a, b *gidRange) int { return cmp.Compare(a.first, b.first) })
	t.group(root, model.Layer{Layer: patch.Layer{Opacity: 1}})
	origin := patch.Point{X: t.number(root, "parallaxoriginx", 0), Y: t.number(root, "parallaxoriginy", 0)}
	for _, layer := range t.m.Layers {
		layer.AnchorParallax(origin)
	}
	for _, g := range t.ranges {
		if g.missing != nil {
			g.missing.Warning = !g.used
			r.Add(*g.missing)
		}
	}
	return t.m
}

func (t *reader) header(root *node) {
	for _, name := range []string{"tilewidth", "tileheight"} {
		if root.Attr(name) == "" {
			t.Error(root.Place, "save it again from Tiled", "the map has no %s", name)
			return
		}
	}
	l := &t.m.Layout
	t.m.Infinite = t.flag(root, "infinite", false)
	l.TileWidth, l.TileHeight = t.within(root, "tilewidth", 1, limit.TileSide), t.within(root, "tileheight", 1, limit.TileSide)
	l.Bounds = patch.Rect{Width: t.within(root, "width", 0, limit.Coordinate), Height: t.within(root, "height", 0, limit.Coordinate)}
	if !t.m.Infinite && !t.Failed() && (l.Bounds.Width == 0 || l.Bounds.Height == 0) {
		t.Error(root.Place, "give it a width and a height", "the map is %d by %d tiles", l.Bounds.Width, l.Bounds.Height)
	}
	l.Orientation = t.choice(root, "orientation", "orthogonal", "isometric", "staggered", "hexagonal", "oblique")
	if order := t.choice(root, "renderorder", "right-down", "right-up", "left-down", "left-up"); order != "right-down" {
		l.RenderOrder = order
	}
	switch l.Orientation {
	case "isometric":
		t.m.OriginX = float64(l.Bounds.Height) * float64(l.TileWidth) / 2
	case "hexagonal":
		l.HexSide = t.within(root, "hexsidelength", 0, limit.TileSide)
		fallthrough
	case "staggered":
		l.StaggerAxis, l.StaggerIndex = t.choice(root, "staggeraxis", "y", "x"), t.choice(root, "staggerindex", "odd", "even")
	case "oblique":
		l.SkewX, l.SkewY = t.whole(root, "skewx"), t.whole(root, "skewy")
	}
	l.Background = t.color(root, "backgroundcolor").String()
	l.Props = t.classified(root, root.Attr("class"), "map")
}

var layerKinds = map[string]string{"layer": model.Tiles, "objectgroup": model.Objects, "imagelayer": model.Image, "group": ""}

// group reads the layers in a map or a group.
func (t *reader) group(parent *node, outer model.Layer) {
	for _, n := range parent.Children {
		kind, ok := layerKinds[n.Name]
		if !ok {
			continue
		}
		layer := t.inherit(n, outer)
		layer.Kind = kind
		if n.Name == "group" {
			if len(layer.Path) > limit.GroupDepth {
				t.Error(n.Place, "flatten them", "groups nest more than %d deep", limit.GroupDepth)
				return
			}
			layer.GroupProps = append(slices.Clip(layer.GroupProps), layer.Props)
			t.group(n, *layer)
			continue
		}
		if !t.m.AddLayer(layer) {
			return
		}
		switch kind {
		case model.Tiles:
			t.cells(n, layer)
		case model.Objects:
			t.objects(n, layer)
		case model.Image:
			layer.Image = t.image(n.Child("image"))
			layer.RepeatX, layer.RepeatY = t.flag(n, "repeatx", false), t.flag(n, "repeaty", false)
			// Before Tiled 0.15 an image layer's offset was its position.
			layer.Offset.X += t.number(n, "x", 0)
			layer.Offset.Y += t.number(n, "y", 0)
		}
	}
}

// inherit reads what all layers have, and folds in the enclosing group.
func (t *reader) inherit(n *node, outer model.Layer) *model.Layer {
	layer := &model.Layer{
		Place: n.Place, Path: append(slices.Clip(outer.Path), n.Attr("name")),
		Classes: append(slices.Clip(outer.Classes), n.Attr("class")), GroupProps: outer.GroupProps,
	}
	layer.Name = strings.Join(layer.Path, "/")
	layer.Hidden = outer.Hidden || !t.flag(n, "visible", true)
	layer.Opacity = outer.Opacity * t.opacity(n)
	layer.Offset = patch.Point{X: outer.Offset.X + t.number(n, "offsetx", 0), Y: outer.Offset.Y + t.number(n, "offsety", 0)}
	layer.Tint = t.color(n, "tintcolor").times(outer.Tint).String()
	parallax := patch.Point{X: t.number(n, "parallaxx", 1), Y: t.number(n, "parallaxy", 1)}
	if outer.Parallax != nil {
		parallax.X, parallax.Y = parallax.X*outer.Parallax.X, parallax.Y*outer.Parallax.Y
	}
	if !model.Near(parallax.X, parallax.Y) {
		t.Error(n.Place, "use a factor near 1", "the parallax factor of layer %q is too large", layer.Name)
	} else if parallax != (patch.Point{X: 1, Y: 1}) {
		layer.Parallax = &parallax
	}
	layer.Props = t.classified(n, n.Attr("class"), "layer")
	return layer
}
