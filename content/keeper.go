package content

import (
	"iter"

	"github.com/everacre/everacre/content/internal/identity"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

// A Keeper is a Sink that keeps maps from one run to the next, and can rename them.
type Keeper interface {
	Sink
	// Rename makes all the moves at once, or none. Names may swap or shift. A name
	// that is left is no longer served, without a call of Withdraw.
	Rename([]Move) error
	// KeepImageNotes stores what lets a later run keep a damaged image's last good version.
	KeepImageNotes(notes []byte) error
}

// Kept is what a Keeper has from earlier runs.
type Kept struct {
	Maps       []KeptMap
	ImageNotes []byte
}

// A Move gives a kept map another name.
type Move struct {
	From, To string
	Identity string // replaces the map's
	// Withdraw is set for a map that is only put out of another's way.
	Withdraw bool
}

// A KeptMap is a map that a Keeper has.
type KeptMap struct {
	Name      string
	Identity  string // as last given, or else from Identify
	Withdrawn bool
}

// Identify makes an Identity for a map that was kept without one.
func Identify(layout *patch.Layout, zones iter.Seq2[patch.Coord, *patch.Zone], rules *world.Rules) string {
	marks, sketch := identity.Mark(layout, zones, rules)
	return identity.Identity{Marks: marks, Sketch: sketch}.String()
}
