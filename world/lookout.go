package world

import (
	"slices"

	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

const (
	// A lookout divides its zone into plots of 4 by 4 tiles.
	plotShift  = 2
	plotsInRow = 1 << (feed.ZoneShift - plotShift)

	// sweptPlot, after the real ones, holds those who came a long way in this tick,
	// and so may have been seen from anywhere.
	sweptPlot = plotsInRow * plotsInRow
)

// lookout is a zone's entities of some kinds, sorted by plot. The first who looks
// there in a tick makes it, and all who look for those kinds share it. What a hook
// moves after that is noticed in the next tick.
type lookout struct {
	zone  *zone
	kinds []string // none stands for all
	next  *lookout // of the same zone

	glimpses []glimpse
	starts   [sweptPlot + 2]int32 // of each plot's glimpses, and then their end
}

// glimpse is enough of an entity to pass it over without reading it.
type glimpse struct {
	entity *Entity
	at     move.Vec
	sweep  int32
}

func (g *glimpse) plot() int32 {
	if g.sweep > 0 {
		return sweptPlot
	}
	x, y := g.at.Tile()
	return (y>>plotShift)&(plotsInRow-1)*plotsInRow + (x>>plotShift)&(plotsInRow-1)
}

// lookouts keeps the memory of lookouts from tick to tick.
type lookouts struct {
	all      []*lookout
	used     int
	unsorted []glimpse
}

func (ls *lookouts) take() *lookout {
	if ls.used == len(ls.all) {
		ls.all = append(ls.all, &lookout{})
	}
	ls.used++
	return ls.all[ls.used-1]
}

func (ls *lookouts) release() {
	for _, l := range ls.all[:ls.used] {
		l.zone.lookout = nil
		*l = lookout{glimpses: emptied(l.glimpses)}
	}
	ls.used = 0
}

func among(kinds []string, e *Entity) bool { return len(kinds) == 0 || slices.Contains(kinds, e.kind) }

func (w *World) lookout(z *zone, kinds []string) *lookout {
	for l := z.lookout; l != nil; l = l.next {
		if slices.Equal(l.kinds, kinds) {
			return l
		}
	}
	ls := &w.minds.lookouts
	for _, e := range z.entities {
		if among(kinds, e) {
			ls.unsorted = append(ls.unsorted, glimpse{e, e.body.Position, w.sweep(e)})
		}
	}
	l := ls.take()
	l.zone, l.kinds, l.next = z, kinds, z.lookout
	l.fill(ls.unsorted)
	z.lookout, ls.unsorted = l, emptied(ls.unsorted)
	return l
}

// fill is a counting sort.
func (l *lookout) fill(glimpses []glimpse) {
	for i := range glimpses {
		l.starts[glimpses[i].plot()+1]++
	}
	for plot := 1; plot < len(l.starts); plot++ {
		l.starts[plot] += l.starts[plot-1]
	}
	l.glimpses = append(l.glimpses, glimpses...)
	free := l.starts
	for _, g := range glimpses {
		plot := g.plot()
		l.glimpses[free[plot]] = g
		free[plot]++
	}
}

// eachNear visits the entities that are, or may in this tick have been, within
// reach of a position.
func (l *lookout) eachNear(at move.Vec, reach int32, visit func(*Entity)) {
	scan := func(firstPlot, lastPlot int32) {
		for _, g := range l.glimpses[l.starts[firstPlot]:l.starts[lastPlot+1]] {
			if near(at, g.at, reach+g.sweep) {
				visit(g.entity)
			}
		}
	}
	if len(l.glimpses) == 0 {
		return
	}
	corner := move.Vec{X: reach, Y: reach}
	minX, minY := at.Sub(corner).Tile()
	maxX, maxY := at.Add(corner).Tile()
	left, right := plotsBetween(l.zone.at.X, minX, maxX)
	top, bottom := plotsBetween(l.zone.at.Y, minY, maxY)
	for row := top; row <= bottom && left <= right; row++ {
		scan(row*plotsInRow+left, row*plotsInRow+right)
	}
	scan(sweptPlot, sweptPlot)
}

// plotsBetween returns which of a zone's plots along one axis hold some tiles.
func plotsBetween(zone, fromTile, toTile int32) (first, last int32) {
	origin := zone * plotsInRow
	return max(fromTile>>plotShift-origin, 0), min(toTile>>plotShift-origin, plotsInRow-1)
}
