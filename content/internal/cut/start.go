package cut

import (
	"strings"

	"github.com/everacre/everacre/content/internal/link"
	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/patch"
)

// The ranks of a map's claim to be where new characters begin.
const (
	rankBlocked = iota - 1
	rankUnmarked
	rankMarked
	rankNamed     // by a bare name or a title in world.yaml
	rankNamedFull // by its full name
)

// A mark is a start that a builder chose.
type mark struct {
	at    patch.Point
	place problem.Place
}

// markStart reports whether an object marks a start. The first one counts.
func (c *cutter) markStart(o model.Object) bool {
	if !c.s.StartTypes.Has(o.Type) && (o.Type != "" || !c.s.StartTypes.Has(strings.TrimPrefix(o.Name, "_"))) {
		return false
	}
	if c.marked == nil {
		c.marked = &mark{outlineOf(o.Entity).middle(), o.Place}
	}
	return true
}

// markStartTiles takes the top-left tile of a layer named "start" as the start.
func (c *cutter) markStartTiles(l layer) {
	if c.marked != nil || !strings.EqualFold(strings.TrimPrefix(l.Path[len(l.Path)-1], "_"), "start") {
		return
	}
	for _, chunk := range l.Chunks {
		for i, index := range chunk.Cells {
			x, y := chunk.Cell(i)
			at := patch.Point{X: float64(x+l.Shift.X) + .5, Y: float64(y+l.Shift.Y) + .5}
			if index != 0 && (c.marked == nil || at.Y < c.marked.at.Y || at.Y == c.marked.at.Y && at.X < c.marked.at.X) {
				c.marked = &mark{at, l.Place}
			}
		}
	}
}

func (c *cutter) start() {
	if c.marked != nil {
		c.Rules.StartRank = rankMarked
	}
	if c.Summary.IsStart {
		c.startFromSettings()
	}
	if m := c.marked; m != nil && link.Inside(c.Layout.Bounds, m.at) {
		if !c.blockedAt(m.at) {
			c.Rules.Start = m.at
			return
		}
	}
	var found bool
	if m := c.marked; m != nil {
		c.Warn(m.place, "move it to a free tile", "the start at %g, %g is blocked or off the map, so the nearest free tile is used", m.at.X, m.at.Y)
		c.Rules.Start, found = c.floorPlan(m.at).nearest(m.at)
	} else {
		c.Rules.Start, found = c.floorPlan(c.heart()).openest()
	}
	if !found {
		b := c.Layout.Bounds
		c.Rules.Start, c.Rules.StartRank = patch.Point{X: float64(b.X) + .5, Y: float64(b.Y) + .5}, rankBlocked
		c.Warn(c.m.Place, "erase some collision", "map %q has no free tile to start on", c.Summary.Name)
	}
}

func (c *cutter) startFromSettings() {
	start := c.s.Start
	if c.Rules.StartRank = rankNamed; start.Map == c.Summary.Name {
		c.Rules.StartRank = rankNamedFull
	}
	if start.At != nil {
		c.marked = &mark{link.Middle(*start.At), start.Place}
	}
	if start.At != nil || start.Object == "" {
		return
	}
	for _, e := range c.Rules.Objects {
		if e.ID == start.Object || e.Name == start.Object {
			c.marked = &mark{outlineOf(e).middle(), start.Place}
			return
		}
	}
	c.Warn(start.Place, "add the object or correct the name", "the start is object %q, which is not in %s", start.Object, c.Summary.Name)
}

// heart returns a place amid the map's content, however scattered that is.
func (c *cutter) heart() patch.Point {
	coords := sortedCoords(c.Zones)
	if len(coords) == 0 {
		return patch.Point{}
	}
	at := coords[len(coords)/2]
	return patch.Point{X: float64(at.X * c.s.ZoneSize), Y: float64(at.Y * c.s.ZoneSize)}
}
