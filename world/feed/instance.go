package feed

import "github.com/everacre/everacre/patch"

// Instance is the copy of a map that a player is on. The zero value is the map itself.
type Instance struct {
	Name string

	// A generated one has a size of its own, and none of the map's zones.
	Width, Height int32
}

// Generated reports whether the instance has a size of its own.
func (in Instance) Generated() bool { return in.Width > 0 }

// Bounds returns the instance's bounds, given its map's.
func (in Instance) Bounds(ofMap patch.Rect) patch.Rect {
	if in.Generated() {
		return patch.Rect{Width: in.Width, Height: in.Height}
	}
	return ofMap
}
