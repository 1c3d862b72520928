package patch

// Tileset says where each tile's picture is. It is served as a JSON asset.
type Tileset struct {
	Name       string `json:"name"`
	TileWidth  int32  `json:"tile_width"`
	TileHeight int32  `json:"tile_height"`

	// Image is the sheet, cut into rows of Columns tiles. It is nil when each
	// tile has an image of its own, or the file is missing.
	Image   *Image `json:"image,omitempty"`
	Columns int32  `json:"columns,omitempty"`
	Margin  int32  `json:"margin,omitempty"`
	Spacing int32  `json:"spacing,omitempty"`
	Offset  Point  `json:"offset,omitzero"` // in pixels, added when drawing
	// FitGrid scales each tile of a tile layer to the size of the map's cells.
	FitGrid bool `json:"fit_grid,omitempty"`

	Tiles []TileInfo     `json:"tiles,omitempty"` // by rising Index
	Props map[string]any `json:"props,omitempty"`
}

// TileInfo describes a tile that is more than a cell of the sheet.
type TileInfo struct {
	Index     uint32         `json:"index"`
	Type      string         `json:"type,omitempty"`
	Image     *Image         `json:"image,omitempty"`
	Color     string         `json:"color,omitempty"` // fills a tile that has no picture
	Animation []Frame        `json:"animation,omitempty"`
	Props     map[string]any `json:"props,omitempty"`
}

// Frame is one step of a tile's animation.
type Frame struct {
	Index        uint32 `json:"index"`
	Milliseconds int32  `json:"ms"`
}

// Image is a picture that is served as an asset.
type Image struct {
	Asset       string `json:"asset"` // the file's hash, in hex
	Width       int32  `json:"width"` // of the file itself, whatever the map says
	Height      int32  `json:"height"`
	Crop        Rect   `json:"crop,omitzero"`         // the part to draw; all when zero
	Transparent string `json:"transparent,omitempty"` // a colour to leave out, #rrggbb
}
