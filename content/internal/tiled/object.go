package tiled

import (
	"cmp"
	"maps"
	"strconv"
	"strings"

	"github.com/everacre/everacre/content/internal/folder"
	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/content/internal/xmltree"
	"github.com/everacre/everacre/patch"
)

func (t *reader) objects(group *node, layer *model.Layer) {
	layer.Ordered = group.Attr("draworder") == "index"
	unitX, unitY := model.Unit(&t.m.Layout)
	for _, n := range group.All("object") {
		e := t.object(n)
		if e.Tile.Tileset != 0 {
			t.tileObject(&e)
		}
		e.X, e.Y, e.Width, e.Height = e.X/unitX, e.Y/unitY, e.Width/unitX, e.Height/unitY
		for i, p := range e.Points {
			e.Points[i] = patch.Point{X: p.X / unitX, Y: p.Y / unitY}
		}
		if !t.m.AddObject(layer, model.Object{Entity: e, Place: n.Place}) || t.inherited > limit.ObjectBytes {
			return
		}
	}
}

// object reads an object and its template, in pixels.
func (t *reader) object(own *node) patch.Entity {
	e := patch.Entity{X: t.measure(own, "x", 0), Y: t.measure(own, "y", 0)}
	if id := t.id(own, "id"); id != 0 {
		e.ID = strconv.FormatUint(uint64(id), 10)
	}
	if template := t.template(own); template != nil {
		base := template.Child("object")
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
	return e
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

// inheritBytes keeps many objects that share one large template or tile from
// filling memory.
func (t *reader) inheritBytes(n int) {
	if t.inherited += n; t.inherited > limit.ObjectBytes {
		t.Error(t.m.Place, "make them smaller or use fewer", "objects inherit more than %d MiB from templates and tiles", limit.ObjectBytes>>20)
	}
}

func nodeBytes(n *xmltree.Node) int {
	size := 16 + len(n.Text)
	for _, a := range n.Attrs {
		size += len(a.Value)
	}
	for _, child := range n.Children {
		size += nodeBytes(child)
	}
	return size
}

func valueBytes(value any) int {
	size := 16
	switch value := value.(type) {
	case string:
		size += len(value)
	case []any:
		for _, item := range value {
			size += valueBytes(item)
		}
	case map[string]any:
		for name, member := range value {
			size += len(name) + valueBytes(member)
		}
	}
	return size
}

// describe overrides the parts of e that n states.
func (t *reader) describe(e *patch.Entity, n *node, ranges []*gidRange) {
	if name, ok := n.Lookup("name"); ok {
		e.Name = name
	}
	e.Type = cmp.Or(n.Attr("type"), n.Attr("class"), e.Type)
	e.Width, e.Height = t.measure(n, "width", e.Width), t.measure(n, "height", e.Height)
	e.Rotation, e.Hidden = t.measure(n, "rotation", e.Rotation), !t.flag(n, "visible", !e.Hidden)
	if gid := t.id(n, "gid"); gid != 0 {
		e.Tile = t.tile(n, ranges, gid)
	}
	e.Props = override(e.Props, t.properties(n, 0))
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

// override returns base with own laid over it, member by member within classes.
// It changes neither.
func override(base, own map[string]any) map[string]any {
	if len(base) == 0 {
		return own
	}
	merged := maps.Clone(base)
	for name, value := range own {
		inner, isClass := value.(map[string]any)
		if outer, wasClass := merged[name].(map[string]any); isClass && wasClass {
			value = override(outer, inner)
		}
		merged[name] = value
	}
	return merged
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
	set("halign", cmp.Or(n.Attr("halign"), "left"), "left")
	set("valign", cmp.Or(n.Attr("valign"), "top"), "top")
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

// tileObject gives an object what it inherits from its tile, and moves its
// position to its top-left corner.
func (t *reader) tileObject(e *patch.Entity) {
	set := t.m.Tilesets[e.Tile.Tileset-1]
	if info := set.Info(e.Tile.Index); info != nil {
		t.inheritBytes(len(info.Type) + valueBytes(info.Props))
		e.Type, e.Props = cmp.Or(e.Type, info.Type), override(info.Props, e.Props)
	}
	width, height := set.Size(e.Tile.Index)
	e.Width, e.Height = cmp.Or(e.Width, width), cmp.Or(e.Height, height)
	anchor, ok := anchors[t.alignment[e.Tile.Tileset]]
	if !ok {
		anchor = anchors["bottomleft"]
		if t.m.Layout.Orientation == "isometric" {
			anchor = anchors["bottom"]
		}
	}
	shift := model.Rotate(patch.Point{X: anchor.X * e.Width, Y: anchor.Y * e.Height}, e.Rotation)
	e.X, e.Y = e.X-shift.X, e.Y-shift.Y
}
