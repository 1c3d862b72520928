package patch

// Rect is a rectangle of whole tiles or pixels.
type Rect struct {
	X      int32 `json:"x"`
	Y      int32 `json:"y"`
	Width  int32 `json:"width"`
	Height int32 `json:"height"`
}

// Layout is all that players get of a map apart from its zones.
type Layout struct {
	ZoneSize   int32 `json:"zone_size"`
	Bounds     Rect  `json:"bounds"` // in tiles; nobody walks outside
	TileWidth  int32 `json:"tile_width"`
	TileHeight int32 `json:"tile_height"`

	// Orientation is "orthogonal", "isometric", "staggered", "hexagonal" or
	// "oblique". The fields after it mean what they do in Tiled.
	Orientation  string `json:"orientation"`
	RenderOrder  string `json:"render_order,omitempty"`
	StaggerAxis  string `json:"stagger_axis,omitempty"`
	StaggerIndex string `json:"stagger_index,omitempty"`
	HexSide      int32  `json:"hex_side,omitempty"`
	SkewX        int32  `json:"skew_x,omitempty"`
	SkewY        int32  `json:"skew_y,omitempty"`
	Background   string `json:"background,omitempty"` // #rrggbb or #rrggbbaa

	Collision Collision `json:"collision,omitzero"`

	Layers   []Layer        `json:"layers"` // from the bottom up
	Tilesets []TilesetRef   `json:"tilesets"`
	Props    map[string]any `json:"props,omitempty"`
}

// Layer describes one layer, with what it inherits from its groups folded in.
type Layer struct {
	ID   LayerID `json:"id"`
	Name string  `json:"name"` // group names and its own, joined with "/"
	Kind string  `json:"kind"` // "tiles", "objects" or "image"

	// Depth is "" under the characters, "fringe" among them and "over" above.
	Depth   string  `json:"depth,omitempty"`
	Hidden  bool    `json:"hidden,omitempty"`
	Opacity float64 `json:"opacity"`
	Tint    string  `json:"tint,omitempty"`
	Offset  Point   `json:"offset,omitzero"` // in pixels
	// Parallax is nil for a layer that scrolls with the map.
	Parallax *Point `json:"parallax,omitempty"`

	// Ordered object layers are drawn by Entity.Order, and others top down.
	Ordered bool `json:"ordered,omitempty"`

	Image   *Image `json:"image,omitempty"`
	Scale   *Point `json:"scale,omitempty"` // of the image; nil for its own size
	RepeatX bool   `json:"repeat_x,omitempty"`
	RepeatY bool   `json:"repeat_y,omitempty"`

	Props map[string]any `json:"props,omitempty"`
}

// TilesetRef ties the id that tiles carry to a tileset's definition.
type TilesetRef struct {
	ID    TilesetID `json:"id"`
	Name  string    `json:"name"`
	Asset string    `json:"asset"` // the hash of a Tileset as JSON, in hex
}
