package move

import "github.com/everacre/everacre/patch"

// Ray follows the straight line between two positions, and returns the first
// position on it that is in something that it does not pass. It does not slip
// between two walls that meet at a corner. Height plays no part.
func Ray(t Terrain, from, to Vec, passes patch.Classes) (hit Vec, blocked bool) {
	f := (&Body{Passes: passes}).floor(t)
	x, y := from.X>>f.shift, from.Y>>f.shift
	if f.solid(x, y) {
		return from, true
	}
	d := to.Sub(from)
	stepX, stepY := min(max(d.X, -1), 1), min(max(d.Y, -1), 1)
	// gap is the half steps to the next border, from the middle of the first step.
	gap := func(cell, start, step int32) int64 {
		return abs(2*((cell+max(step, 0))<<f.shift-start) - 1)
	}
	for x != to.X>>f.shift || y != to.Y>>f.shift {
		gapX, gapY := gap(x, from.X, stepX), gap(y, from.Y, stepY)
		lead := gapY*abs(d.X) - gapX*abs(d.Y) // above 0 if the border across x comes first
		if lead == 0 && f.solid(x+stepX, y) && !f.solid(x, y+stepY) {
			lead = -1 // it grazes a corner
		}
		gone, whole := gapX, 2*abs(d.X)
		if lead >= 0 {
			x += stepX
		} else {
			y, gone, whole = y+stepY, gapY, 2*abs(d.Y)
		}
		if f.solid(x, y) {
			hit = from.Add(d.scale(gone, whole))
			hit.X = min(max(hit.X, x<<f.shift), (x+1)<<f.shift-1)
			hit.Y = min(max(hit.Y, y<<f.shift), (y+1)<<f.shift-1)
			return hit, true
		}
	}
	return to, false
}
