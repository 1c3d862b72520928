package tiled

import (
	"cmp"
	"maps"
	"strings"

	"github.com/everacre/everacre/content/internal/jsontree"
	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/content/internal/xmltree"
)

// A converter turns Tiled's JSON into the elements of its XML.
type converter struct {
	count int
	err   error
}

func fromJSON(v jsontree.Value, kind string) (*node, error) {
	c := &converter{}
	root := c.element(v, kind)
	if stated := word(root, "type"); stated != "" && stated != kind {
		return nil, root.Place.Error("check that it is the right file", "the file holds a %s, not a Tiled %s", stated, kind)
	}
	return root, c.err
}

func (c *converter) node(v jsontree.Value, name string, attrs ...xmltree.Attr) *node {
	if c.count++; c.count > limit.Elements && c.err == nil {
		c.err = v.Place().Error("split the map", "the file has more than %d elements", limit.Elements)
	}
	return &node{Name: name, Place: v.Place(), Attrs: attrs}
}

func attr(name, value string) xmltree.Attr { return xmltree.Attr{Name: name, Value: value} }

// add gives parent a child, unless the conversion has failed.
func (c *converter) add(parent, child *node) *node {
	if c.err == nil {
		parent.Children = append(parent.Children, child)
	}
	return child
}

var elementNames = map[string]string{"tilesets": "tileset", "objects": "object", "layers": "layer"}

func (c *converter) element(v jsontree.Value, name string) *node {
	n := c.node(v, name)
	if !v.IsObject() && c.err == nil {
		c.err = n.Place.Error("save the file again from Tiled", "a %s must be a JSON object", name)
	}
	fields := map[string]jsontree.Value{}
	for key, member := range v.Members() {
		if fields[key] = member; !member.IsObject() && !member.IsArray() && key != "data" {
			n.Attrs = append(n.Attrs, attr(key, member.Text()))
		}
	}
	c.properties(n, fields["properties"], fields["propertytypes"])
	if image := fields["image"]; image.Text() != "" {
		c.add(n, c.node(image, "image", attr("source", image.Text()), attr("trans", n.Attr("transparentcolor"))))
	}
	for _, key := range []string{"tilesets", "layers", "objects"} {
		for item := range fields[key].Items() {
			c.add(n, c.element(item, elementNames[key]))
		}
	}
	for _, key := range []string{"tileset", "object", "objectgroup", "tileoffset", "text"} {
		if fields[key].IsObject() {
			c.add(n, c.element(fields[key], key))
		}
	}
	switch name {
	case "layer":
		c.layer(n, fields)
	case "chunk":
		n.Place, n.Text = c.data(v, fields["data"])
	case "text":
		n.Text = []byte(fields["text"].Text())
	case "object":
		c.shape(n, fields)
	case "tileset":
		c.tiles(n, fields)
	case "tile":
		if frames := fields["animation"]; frames.IsArray() {
			animation := c.add(n, c.node(frames, "animation"))
			for frame := range frames.Items() {
				c.add(animation, c.element(frame, "frame"))
			}
		}
	}
	return n
}

func (c *converter) layer(n *node, fields map[string]jsontree.Value) {
	switch kind := word(n, "type"); kind {
	case "objectgroup", "imagelayer", "group":
		n.Name = kind
	case "tilelayer":
		data := c.add(n, c.node(fields["type"], "data", attr("compression", n.Attr("compression"))))
		packed := fields["data"].IsString()
		data.Place, data.Text = c.data(fields["type"], fields["data"])
		for chunk := range fields["chunks"].Items() {
			packed = packed || chunk.Get("data").IsString()
			c.add(data, c.element(chunk, "chunk"))
		}
		// The data's own form is surer than "encoding", which may be absent.
		if packed {
			data.Attrs = append(data.Attrs, attr("encoding", "base64"))
		}
	default:
		if c.err == nil {
			c.err = n.Place.Error("use tilelayer, objectgroup, imagelayer or group", "layer %q has the unknown type %q", n.Attr("name"), kind)
		}
	}
}

// data returns cells as XML would hold them: an array's inside is CSV.
func (c *converter) data(owner, v jsontree.Value) (problem.Place, []byte) {
	switch raw := v.Raw(); {
	case v.IsNull():
		return owner.Place(), nil
	case v.IsArray():
		return v.Place(), raw[1 : len(raw)-1]
	}
	return v.Place(), []byte(v.Text())
}

func (c *converter) shape(n *node, fields map[string]jsontree.Value) {
	for _, name := range []string{"point", "ellipse", "capsule"} {
		if fields[name].Text() == "true" {
			c.add(n, c.node(fields[name], name))
		}
	}
	for _, name := range []string{"polygon", "polyline"} {
		if fields[name].IsArray() {
			var points strings.Builder
			for p := range fields[name].Items() {
				points.WriteString(p.Get("x").Text() + "," + p.Get("y").Text() + " ")
			}
			c.add(n, c.node(fields[name], name, attr("points", points.String())))
		}
	}
}

// tiles converts a tileset's tiles, which before Tiled 1.2 were objects keyed
// by id, with their properties apart.
func (c *converter) tiles(n *node, fields map[string]jsontree.Value) {
	for tile := range fields["tiles"].Items() {
		c.add(n, c.element(tile, "tile"))
	}
	byID, types := map[string]*node{}, members(fields["tilepropertytypes"])
	for id, tile := range fields["tiles"].Members() {
		byID[id] = c.add(n, c.element(tile, "tile"))
		byID[id].Attrs = append(byID[id].Attrs, attr("id", id))
	}
	for id, props := range fields["tileproperties"].Members() {
		if byID[id] == nil {
			byID[id] = c.add(n, c.node(props, "tile", attr("id", id)))
		}
		c.properties(byID[id], props, types[id])
	}
}

func members(v jsontree.Value) map[string]jsontree.Value { return maps.Collect(v.Members()) }

// properties converts a list of properties, or an object of names and values as
// classes and old files have.
func (c *converter) properties(owner *node, v, oldTypes jsontree.Value) {
	if v.IsNull() {
		return
	}
	list := c.add(owner, c.node(v, "properties"))
	for p := range v.Items() {
		c.add(list, c.property(p, "property", p.Get("name").Text(), p.Get("type").Text(), p.Get("value")))
	}
	types := members(oldTypes)
	for name, value := range v.Members() {
		c.add(list, c.property(value, "property", name, types[name].Text(), value))
	}
}

func (c *converter) property(at jsontree.Value, element, name, kind string, value jsontree.Value) *node {
	n := c.node(at, element, attr("name", name))
	if at != value {
		// Maps spell this key in one way, and projects in another.
		n.Attrs = append(n.Attrs, attr("propertytype", cmp.Or(at.Get("propertytype").Text(), at.Get("propertyType").Text())))
	}
	switch {
	case value.IsObject():
		kind = "class"
		c.properties(n, value, jsontree.Value{})
	case value.IsArray():
		kind = "list"
		for item := range value.Items() {
			if inner := item.Get("value"); !inner.IsNull() {
				c.add(n, c.property(item, "item", name, item.Get("type").Text(), inner))
			} else {
				c.add(n, c.property(item, "item", name, "", item))
			}
		}
	default:
		written := value.Text()
		n.Attrs = append(n.Attrs, attr("value", written))
		if kind == "" && !value.IsString() && !value.IsNull() {
			if kind = "float"; written == "true" || written == "false" {
				kind = "bool"
			}
		}
	}
	n.Attrs = append(n.Attrs, attr("type", kind))
	return n
}
