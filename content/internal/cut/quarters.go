package cut

import (
	"maps"
	"slices"

	"github.com/everacre/everacre/patch"
)

// inQuarters reports whether shapes are followed to a quarter of a tile.
func (c *cutter) inQuarters() bool { return c.s.Collision.Precision == 4 }

// small reports whether whole cells would block much more than an outline does.
func (o outline) small() bool {
	low, high := o.corners()
	return o.open || min(high.X-low.X, high.Y-low.Y) < 1-margin
}

// coverBlocks calls block, perhaps more than once, with each cell of within that
// an outline blocks, and how.
func (c *cutter) coverBlocks(o outline, classes patch.Classes, within patch.Rect, block func(x, y int32, b patch.Block)) {
	if !c.inQuarters() {
		c.SmallShapes = c.SmallShapes || o.small()
		c.cover(o, within, 1, func(first, last, y int32) {
			for x := first; x <= last; x++ {
				block(x, y, patch.Whole(classes))
			}
		})
		return
	}
	o.points = slices.Clone(o.points)
	for i, p := range o.points {
		o.points[i] = patch.Point{X: 4 * p.X, Y: 4 * p.Y}
	}
	// A row of cells is gathered first, so that one which is filled counts as whole.
	row, quarters := int32(0), map[int32]uint16{}
	flush := func() {
		for _, x := range slices.Sorted(maps.Keys(quarters)) {
			block(x, row, patch.Part(classes, quarters[x]))
		}
		clear(quarters)
	}
	within = patch.Rect{X: 4 * within.X, Y: 4 * within.Y, Width: 4 * within.Width, Height: 4 * within.Height}
	c.cover(o, within, 16, func(first, last, y int32) {
		if y>>2 != row {
			flush()
			row = y >> 2
		}
		for x := first >> 2; x <= last>>2; x++ {
			run := uint16(1)<<min(last+1-4*x, 4) - uint16(1)<<max(first-4*x, 0)
			quarters[x] |= run << (y & 3 * 4)
		}
	})
	flush()
}
