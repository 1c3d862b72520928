package world

import "github.com/everacre/everacre/patch"

// MapData is a published map, as the simulation needs it. The world keeps the
// value and never writes to it.
type MapData struct {
	Name     string
	Revision uint64
	Oldest   uint64 // the oldest revision that can be rolled back to, or 0 for no history
	ZoneSize int32
	Bounds   patch.Rect
	Zones    map[patch.Coord]ZoneData // a zone that was never published is absent
	Rules    Rules

	Collision patch.Collision

	// With these, hooks can read and set tiles.
	Layout       *patch.Layout
	TilesetRules map[patch.Hash][]byte // the JSON of each that Tilesets names
}

// ZoneData is one published zone, as the simulation needs it.
type ZoneData struct {
	Version uint64
	Hash    patch.Hash
	Solid   []bool        // ZoneSize×ZoneSize in rows, or nil when nothing blocks
	Blocks  []patch.Block // as in patch.Zone
	Bytes   []byte        // canonical, for hooks that read tiles
}

// Rules is the part of a map that only the server sees.
type Rules struct {
	// Start is a free place where players arrive when nothing names another.
	// StartRank picks the map on which new characters begin: the highest rank,
	// then the first name.
	Start     patch.Point `json:"start"`
	StartRank int         `json:"start_rank,omitempty"`

	// Objects are all of the map's objects, with the server's own objects and
	// properties among them.
	Objects []patch.Entity `json:"objects,omitempty"`
	// Spawns are the ids of the Objects that each become one live entity.
	// Unseen are those of them that are the server's, which players never get.
	Spawns     []string    `json:"spawns,omitempty"`
	Unseen     []string    `json:"unseen,omitempty"`
	Warps      []Warp      `json:"warps,omitempty"`
	Neighbours []Neighbour `json:"neighbours,omitempty"`

	// Walls block movement like solid cells, but players do not download them.
	Walls []patch.Rect `json:"walls,omitempty"`
	// Blocks are like Walls, of another class or in a part of each cell.
	Blocks []BlockedRect `json:"blocks,omitempty"`

	Tiles TileRules `json:"tiles,omitzero"`
}

// BlockedRect is cells that block alike.
type BlockedRect struct {
	patch.Rect
	Block patch.Block `json:"block"`
}

// Warp is a rectangle, in tiles, that sends a player who walks into it elsewhere.
type Warp struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`

	// Map is the destination's full name. The player arrives at To; or else in
	// the middle of the object there whose id or name is Object; or else at
	// that map's Start.
	Map    string       `json:"map"`
	To     *patch.Point `json:"to,omitempty"`
	Object string       `json:"object,omitempty"`
}

// Neighbour is a map that touches this one, so that players walk across.
type Neighbour struct {
	Map string `json:"map"`
	// Origin is where the neighbour's tile (0, 0) lies, in this map's tiles.
	Origin patch.Point `json:"origin"`
}
