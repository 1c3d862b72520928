package world

import "github.com/everacre/everacre/patch"

// TileRules say what a map's tiles mean, so that one which game code places acts
// as it would in the builder's file.
type TileRules struct {
	// Layers are the tile layers that do more than let each tile decide.
	Layers []LayerRules `json:"layers,omitempty"`
	// Tilesets are all that the map lists.
	Tilesets []ListedTileset `json:"tilesets,omitempty"`
	// Shared are the cells that a tile blocks, and something that is no tile too.
	Shared []SharedWall `json:"shared,omitempty"`
}

// Blocking is the collision that players download, and that which they do not.
type Blocking struct {
	Open   patch.Block `json:"open,omitempty"`
	Secret patch.Block `json:"secret,omitempty"`
}

func (b Blocking) with(other Blocking) Blocking {
	return Blocking{b.Open | other.Open, b.Secret | other.Secret}
}

func (b Blocking) all() patch.Block { return b.Open | b.Secret }

// SharedWall is what stays of some cells' collision when their tiles are gone.
type SharedWall struct {
	patch.Rect
	Blocking
}

// LayerRules say how the tiles of one layer block.
type LayerRules struct {
	ID     patch.LayerID `json:"id"`
	Passes bool          `json:"passes,omitempty"` // none does
	Values bool          `json:"values,omitempty"` // each does as an IntGrid value
	Shift  patch.Coord   `json:"shift,omitzero"`   // from a tile's cell to where it does

	// Blocks is for each tile that is not free, by its tileset's word or here, and
	// has no class of its own.
	Blocks Blocking     `json:"blocks,omitzero"`
	Free   []patch.Tile `json:"free,omitempty"`
}

// ListedTileset is a tileset that game code can use on a map.
type ListedTileset struct {
	patch.TilesetRef
	// Rules is the hash of its TilesetRules as JSON.
	Rules patch.Hash `json:"rules"`
	// Look is the same for a tileset that was only renamed.
	Look string `json:"look,omitempty"`
	// Spare marks one that the layout leaves out. Players get it once an edit uses it.
	Spare bool `json:"spare,omitempty"`
}

// TilesetRules are all that the server knows of a tileset's tiles.
type TilesetRules struct {
	// Count is how many tiles its sheet has, or 0. A Collection has only its Tiles.
	Count      uint32     `json:"count,omitempty"`
	Collection bool       `json:"collection,omitempty"`
	Images     []string   `json:"images,omitempty"`
	Tiles      []TileRule `json:"tiles,omitempty"` // by rising Index
}

// TileRule describes one tile.
type TileRule struct {
	Index uint32         `json:"index"`
	Class string         `json:"type,omitempty"`
	Props map[string]any `json:"props,omitempty"`

	Blocks  Blocking `json:"blocks,omitzero"`   // its own cell
	AsValue Blocking `json:"as_value,omitzero"` // instead, in a layer of values
	Free    bool     `json:"free,omitempty"`    // it stays so in a layer that blocks

	// Shapes holds what its collision shapes cover, for each flip or for all.
	Shapes [][]ShapedCell `json:"shapes,omitempty"`
}

// ShapedCell is a cell that a tile's shapes block, counted from the tile's own.
type ShapedCell struct {
	patch.Coord
	Open patch.Block `json:"open"`
}

// in returns how the cell blocks for a tile that has some classes, which take the
// place of "wall".
func (c ShapedCell) in(classes patch.Classes) patch.Block {
	switch {
	case classes == 0 || c.Open.Classes() != patch.Wall.Classes():
		return c.Open
	case c.Open == patch.Wall:
		return patch.Whole(classes)
	}
	return patch.Part(classes, uint16(c.Open>>16))
}
