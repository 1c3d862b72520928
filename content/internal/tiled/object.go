package tiled

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/everacre/everacre/content/internal/folder"
	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/content/internal/xmltree"
	"github.com/everacre/everacre/patch"
)

func (t *reader) objects(group *node, layer *model.Layer) {
	layer.Ordered = word(group, "draworder") == "index"
	unitX, unitY := model.Unit(&t.m.Layout)
	for _, n := range group.All("object") {
		e, base := t.object(n)
		class, tile := t.project.class(e.Type, "object"), t.tileNodes[patch.Tile{Tileset: e.Tile.Tileset, Index: e.Tile.Index}]
		if tile != nil {
			props := t.imported(tile)
			t.inheritBytes(len(classOf(tile)) + valueBytes(props))
			e.Props = override(props, e.Props)
			if e.Type == "" {
				e.Type = classOf(tile)
				class = cmp.Or(t.project.class(e.Type, "object"), t.project.class(e.Type, "tile"))
			}
		}
		if e.Tile.Tileset != 0 {
			t.placeTile(&e)
		}
		defaults, stated := t.defaults(0, class, tile, base, n), e.Props
		e.Props = override(defaults, stated)
		for name := range stated {
			delete(defaults, name)
		}
		e.X, e.Y, e.Width, e.Height = e.X/unitX, e.Y/unitY, e.Width/unitX, e.Height/unitY
		for i, p := range e.Points {
			e.Points[i] = patch.Point{X: p.X / unitX, Y: p.Y / unitY}
		}
		if !t.m.AddObject(layer, model.Object{Entity: e, Place: n.Place, Defaults: defaults}) || t.inherited > limit.ObjectBytes {
			return
		}
	}
}

// classOf reads what Tiled 1.9 saved as "class", and other versions as "type".
func classOf(n *node) string { return cmp.Or(n.Attr("type"), n.Attr("class")) }

// object reads an object and its template, in pixels. base is the template's
// object, or nil.
func (t *reader) object(own *node) (e patch.Entity, base *node) {
	e = patch.Entity{X: t.measure(own, "x", 0), Y: t.measure(own, "y", 0)}
	if id := t.id(own, "id"); id != 0 {
		e.ID = strconv.FormatUint(uint64(id), 10)
	}
	if template := t.template(own); template != nil {
		base = template.Child("object")
		var ranges []*gidRange
		if n := template.Child("tileset"); n != nil && n.Attr("source") != "" {
			ranges = append(ranges, t.gidRange(n))
			if missing := ranges[0].missing; missing != nil {
				t.Add(*missing)
			}
		}
		t.describe(&e, base, ranges)
	}
	t.describe(&e, own, t.ranges)
	return e, base
}

// template returns the root of an object's template, or nil.
func (t *reader) template(n *node) *node {
	source := n.Attr("template")
	if source == "" || t.inherited > limit.ObjectBytes {
		return nil
	}
	root, err := t.load(n.Place, source, "template")
	switch base := root.Child("object"); {
	case err != nil:
		t.Add(folder.Explain(n.Place, "template", source, err))
	case base == nil:
		t.Error(root.Place, "save it again from Tiled", "the template holds no object")
	case base.Attr("template") != "":
		t.Error(base.Place, "detach its object from the other template", "a template cannot be based on a template")
	default:
		t.inheritBytes(nodeBytes(base))
		return root
	}
	return nil
}

// describe overrides the parts of e that n states.
func (t *reader) describe(e *patch.Entity, n *node, ranges []*gidRange) {
	if name, ok := n.Lookup("name"); ok {
		e.Name = name
	}
	e.Type = cmp.Or(classOf(n), e.Type)
	e.Width, e.Height = t.measure(n, "width", e.Width), t.measure(n, "height", e.Height)
	e.Rotation, e.Hidden = t.measure(n, "rotation", e.Rotation), !t.flag(n, "visible", !e.Hidden)
	if gid := t.id(n, "gid"); gid != 0 {
		var owned bool
		if e.Tile, owned = t.tile(ranges, gid); !owned {
			t.Error(n.Place, addTileset, "tile %d belongs to no tileset", gid&indexBits)
		}
	}
	e.Props = override(e.Props, t.imported(n))
	for _, shape := range n.Children {
		switch shape.Name {
		case "point", "ellipse", "capsule":
			e.Shape, e.Points = shape.Name, nil
		case "polygon", "polyline":
			e.Shape, e.Points = shape.Name, t.points(shape)
		case "text":
			e.Shape, e.Look = shape.Name, t.text(shape)
		}
	}
	if opacity := t.opacity(n); opacity != 1 {
		e.Look = override(e.Look, map[string]any{"opacity": opacity})
	} else if n.Attr("opacity") != "" {
		delete(e.Look, "opacity")
	}
}

func (t *reader) points(n *node) (points []patch.Point) {
	pair := &node{Place: n.Place, Attrs: []xmltree.Attr{{Name: "x"}, {Name: "y"}}}
	for written := range strings.FieldsSeq(n.Attr("points")) {
		var ok bool
		if pair.Attrs[0].Value, pair.Attrs[1].Value, ok = strings.Cut(written, ","); !ok {
			t.Error(n.Place, "write each as x,y", "%q is not a point", written)
			return nil
		}
		points = append(points, patch.Point{X: t.measure(pair, "x", 0), Y: t.measure(pair, "y", 0)})
	}
	return points
}

// text returns a text object's look, without what is Tiled's default.
func (t *reader) text(n *node) map[string]any {
	look := map[string]any{"text": string(n.Text)}
	set := func(name string, value, standard any) {
		if value != standard {
			look[name] = value
		}
	}
	set("font", cmp.Or(n.Attr("fontfamily"), "sans-serif"), "sans-serif")
	set("size", t.number(n, "pixelsize", 16), 16.0)
	set("color", cmp.Or(t.color(n, "color").String(), "#000000"), "#000000")
	set("halign", cmp.Or(word(n, "halign"), "left"), "left")
	set("valign", cmp.Or(word(n, "valign"), "top"), "top")
	for _, name := range []string{"wrap", "bold", "italic", "underline", "strikeout"} {
		set(name, t.flag(n, name, false), false)
	}
	return look
}

// anchors says where a tile object's position lies, in parts of its size.
var anchors = map[string]patch.Point{
	"topleft": {X: 0, Y: 0}, "top": {X: .5, Y: 0}, "topright": {X: 1, Y: 0},
	"left": {X: 0, Y: .5}, "center": {X: .5, Y: .5}, "right": {X: 1, Y: .5},
	"bottomleft": {X: 0, Y: 1}, "bottom": {X: .5, Y: 1}, "bottomright": {X: 1, Y: 1},
}

// placeTile moves a tile object's position to its top-left corner.
func (t *reader) placeTile(e *patch.Entity) {
	width, height := t.m.Tilesets[e.Tile.Tileset-1].Size(e.Tile.Index)
	e.Width, e.Height = cmp.Or(e.Width, width), cmp.Or(e.Height, height)
	pointAt := func(anchor patch.Point) patch.Point {
		return model.Rotate(patch.Point{X: anchor.X * e.Width, Y: anchor.Y * e.Height}, e.Rotation)
	}
	l, foot := &t.m.Layout, anchors["bottomleft"]
	if l.Orientation == "isometric" {
		foot = anchors["bottom"]
	}
	anchor, stated := anchors[t.alignment[e.Tile.Tileset]]
	if !stated {
		anchor = foot
	}
	if l.Orientation == "isometric" || l.Orientation == "oblique" {
		// The picture stays upright on a slanted grid, and players stand it on its
		// foot. The way to there from the anchor is on screen, not along the grid.
		onScreen := pointAt(patch.Point{X: foot.X - anchor.X, Y: foot.Y - anchor.Y})
		way := model.GridOf(l).Tiles(onScreen.X, onScreen.Y)
		unitX, unitY := model.Unit(l)
		// The conversions keep a processor from fusing the steps, and so rounding otherwise.
		e.X, e.Y, anchor = e.X+float64(way.X*unitX), e.Y+float64(way.Y*unitY), foot
	}
	shift := pointAt(anchor)
	e.X, e.Y = e.X-shift.X, e.Y-shift.Y
}
