package feed

import (
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/move"
)

const (
	// ZoneShift gives the side of a live zone, 32 tiles, as a power of two.
	ZoneShift = 5

	// Levels is the number of sizes of live zone: 32, 16 and 8 tiles.
	Levels = 3
)

// Spot is a tile in one map or instance. Area 0 is nowhere.
type Spot struct {
	Area uint32
	X, Y int32
}

// Zone returns the live zone that holds the spot at a level.
func (s Spot) Zone(level uint8) Zone {
	shift := ZoneShift - level
	return Zone{Spot{s.Area, s.X >> shift << shift, s.Y >> shift << shift}, level}
}

// Zone is a live zone, named by its top-left tile. Each level halves its side.
type Zone struct {
	Spot
	Level uint8
}

// View is the live zones that a player listens to. It is a rectangle of whole
// zones of one level, given in tiles: the Min edges are inside, the Max outside.
type View struct {
	Area                   uint32
	Level                  uint8
	MinX, MinY, MaxX, MaxY int32
}

// Has reports whether a spot is in the view.
func (v View) Has(s Spot) bool {
	return s.Area == v.Area && s.X >= v.MinX && s.X < v.MaxX && s.Y >= v.MinY && s.Y < v.MaxY
}

// Zones yields the view's zones.
func (v View) Zones(yield func(Zone) bool) {
	side := int32(1) << (ZoneShift - v.Level)
	for y := v.MinY; y < v.MaxY; y += side {
		for x := v.MinX; x < v.MaxX; x += side {
			if !yield(Zone{Spot{v.Area, x, y}, v.Level}) {
				return
			}
		}
	}
}

// Rect returns the view's tiles.
func (v View) Rect() patch.Rect {
	return patch.Rect{X: v.MinX, Y: v.MinY, Width: v.MaxX - v.MinX, Height: v.MaxY - v.MinY}
}

// Tick is what clients must be told of one tick.
type Tick struct {
	Tick    int64
	Changes []Change
	Events  []Event
	Notices []Notice

	Edited      []Edited
	NewTilesets []uint32 // the areas whose edits use a spare tileset for the first time
	Chosen
}

// Change is what happened to one entity.
type Change struct {
	ID       uint64
	Handle   uint32 // 0 if no client has been told of the entity
	From, To Spot   // where it was after the last tick, and is now

	Before     move.Leg // the leg that Legs follow
	Legs       []move.Leg
	Components []Component // the public ones that changed
}

// Event is a message to all who see a spot.
type Event struct {
	At Spot
	Message
	Only []uint64 // if not empty, no other player gets it
}

// Sight is where a player is and what it listens to.
type Sight struct {
	Map      string
	Instance Instance
	Revision uint64
	View     View
	Distance int32 // how many tiles it is sure to see

	// Zones are the static zones around it, which a crowd never narrows.
	Zones patch.Rect
	// Wide is the view as it would be with no crowd. It gets the edits in that.
	Wide View
}

// Notice is what one player alone must be told.
type Notice struct {
	Player     uint64
	Sight      Sight
	Corrected  bool
	Correction Correction
	Owned      []Owned
	Messages   []Message
	Kicked     bool
	KickReason string

	// Crossed says that the player must now be played elsewhere. Handled counts the
	// messages of its session that the game has had.
	Crossed bool
	Handled uint64
}
