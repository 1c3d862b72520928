package ldtk

import (
	"slices"
	"strings"

	"github.com/everacre/everacre/content/internal/jsontree"
	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/patch"
)

type entity struct {
	Identifier string     `json:"__identifier"`
	Pivot      [2]float64 `json:"__pivot"`
	Tile       *struct {
		TilesetUID int
		X, Y, W, H int32
		SrcRect    *[4]int32 // the same four, before LDtk 1.0
	} `json:"__tile"`
	IID            string
	DefUID         int
	Px             [2]float64
	Width, Height  float64
	FieldInstances []field
}

type field struct {
	Identifier string `json:"__identifier"`
	Value      any    `json:"__value"`
}

func (t *reader) entities(layer *model.Layer, source *layerInstance, value jsontree.Value) {
	grid := float64(t.grid)
	values := slices.Collect(value.Get("entityInstances").Items())
	for i, e := range source.EntityInstances {
		o := model.Object{Place: layer.Place}
		if i < len(values) {
			o.Place = values[i].Place()
		}
		o.ID, o.Type, o.Props = e.IID, e.Identifier, t.fields(o.Place, e.FieldInstances)
		// The conversions keep a processor from fusing the steps, and so rounding otherwise.
		o.X = (source.OffsetX + e.Px[0] - float64(e.Pivot[0]*e.Width)) / grid
		o.Y = (source.OffsetY + e.Px[1] - float64(e.Pivot[1]*e.Height)) / grid
		o.Width, o.Height = e.Width/grid, e.Height/grid
		// An entity has no name but its identifier, unless a field gives it one.
		o.Name = e.Identifier
		for _, key := range []string{"name", "Name"} {
			if name, _ := o.Props[key].(string); name != "" && !strings.HasPrefix(e.Identifier, "_") {
				o.Name = name
			}
		}
		if e.Tile != nil {
			t.sprite(&o, e)
		}
		if !t.m.AddObject(layer, o) {
			return
		}
	}
}

// sprite gives an entity its picture, which may span several tiles.
func (t *reader) sprite(o *model.Object, e entity) {
	// An icon from a tileset that is gone, or is built into LDtk, is not art.
	if !slices.ContainsFunc(t.project.defs.Tilesets, func(d tilesetDef) bool { return d.UID == e.Tile.TilesetUID && d.RelPath != "" }) {
		return
	}
	id := t.tileset(o.Place, e.Tile.TilesetUID)
	if id == 0 {
		return
	}
	if r := e.Tile.SrcRect; r != nil {
		e.Tile.X, e.Tile.Y, e.Tile.W, e.Tile.H = r[0], r[1], r[2], r[3]
	}
	set := t.m.Tilesets[id-1]
	o.Tile = patch.Tile{Tileset: id, Index: indexAt(set, e.Tile.X, e.Tile.Y)}
	var def entityDef
	if i := slices.IndexFunc(t.project.defs.Entities, func(d entityDef) bool { return d.UID == e.DefUID }); i >= 0 {
		def = t.project.defs.Entities[i]
	}
	// A tile of another size than the grid's has an offset that is meant for layers.
	o.Look = def.look(e, e.Tile.W == t.grid && e.Tile.H == t.grid && set.TileWidth == t.grid)
}

func (t *reader) fields(at problem.Place, fields []field) (props map[string]any) {
	for _, f := range fields {
		if depth(f.Value) > limit.PropDepth {
			t.Error(at, resave, "field %q nests more than %d deep", f.Identifier, limit.PropDepth)
		}
		if props == nil {
			props = map[string]any{}
		}
		props[f.Identifier] = f.Value
	}
	return props
}

func depth(value any) (deepest int) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			deepest = max(deepest, 1+depth(item))
		}
	case map[string]any:
		for _, member := range value {
			deepest = max(deepest, 1+depth(member))
		}
	}
	return deepest
}
