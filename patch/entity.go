package patch

// Point is a place in tiles. Y grows downward.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Entity is an object that a builder placed on a map.
type Entity struct {
	ID    string  `json:"id"` // unique in its map, and the same on every reading
	Layer LayerID `json:"layer"`
	Type  string  `json:"type,omitempty"`
	Name  string  `json:"name,omitempty"`

	// X and Y are the top-left corner in tiles, for tile objects too. Rotation
	// is in degrees, clockwise about that corner.
	X        float64 `json:"x"`
	Y        float64 `json:"y"`
	Width    float64 `json:"width,omitempty"`
	Height   float64 `json:"height,omitempty"`
	Rotation float64 `json:"rotation,omitempty"`

	// Shape is "" for a rectangle, or "point", "ellipse", "capsule", "polygon",
	// "polyline" or "text".
	Shape  string  `json:"shape,omitempty"`
	Points []Point `json:"points,omitempty"` // from X and Y
	Tile   Tile    `json:"tile,omitzero"`
	Hidden bool    `json:"hidden,omitempty"`

	// Order ranks an entity in a layer that is drawn in the builder's order.
	Order int32 `json:"order,omitempty"`

	// Look holds what else an editor says about drawing, such as a text
	// object's words and font. Props holds the builder's own properties. Values
	// are nil, bool, float64, string, []any or map[string]any.
	Look  map[string]any `json:"look,omitempty"`
	Props map[string]any `json:"props,omitempty"`
}
