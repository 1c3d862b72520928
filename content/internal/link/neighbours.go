package link

import (
	"cmp"
	"math"
	"slices"

	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/world"
)

// A worldKey is shared by the maps that may be neighbours.
type worldKey struct {
	world string
	grid  model.Grid
}

// A placement is a map with the pixel at which its tile (0, 0) begins.
type placement struct {
	*Summary
	x, y  float64
	atlas *atlas
}

// An atlas files the maps of a world under the squares that they touch, so that
// finding a map's neighbours does not take longer in a larger world. A map is
// filed under squares about its own size, and under the larger ones as a guest.
type atlas struct {
	owners, guests map[square][]*placement
	levels         []int // of the owners' squares
	all            []*placement
}

// A square has a side of 2^level tiles.
type square struct {
	level int
	x, y  int64
}

func (x *Index) place(s *Summary, at model.Site) {
	key := worldKey{at.World, s.Grid}
	if x.worlds[key] == nil {
		x.worlds[key] = &atlas{}
	}
	p := &placement{s, float64(at.X) + s.OriginX, float64(at.Y), x.worlds[key]}
	x.placed[s.Name], p.atlas.all = p, append(p.atlas.all, p)
}

func (p *placement) level() int {
	_, level := math.Frexp(float64(max(p.Bounds.Width, p.Bounds.Height)))
	return level
}

// squares returns those of a level that the map touches, or nearly does.
func (p *placement) squares(level int) (touched []square) {
	const slack = 0.25 // for rounding
	corner, b := p.Grid.Tiles(p.x, p.y), p.Bounds
	span := func(from float64, length int32) (first, last int64) {
		return int64(math.Floor(math.Ldexp(from-slack, -level))), int64(math.Floor(math.Ldexp(from+float64(length)+slack, -level)))
	}
	left, right := span(corner.X+float64(b.X), b.Width)
	top, bottom := span(corner.Y+float64(b.Y), b.Height)
	for down := range bottom - top + 1 {
		for across := range right - left + 1 {
			touched = append(touched, square{level, left + across, top + down})
		}
	}
	return touched
}

func (a *atlas) fill() {
	a.owners, a.guests = map[square][]*placement{}, map[square][]*placement{}
	for _, p := range a.all {
		if !slices.Contains(a.levels, p.level()) {
			a.levels = append(a.levels, p.level())
		}
	}
	for _, p := range a.all {
		for _, level := range a.levels {
			filed := a.guests
			if level < p.level() {
				continue
			} else if level == p.level() {
				filed = a.owners
			}
			for _, s := range p.squares(level) {
				filed[s] = append(filed[s], p)
			}
		}
	}
}

// near returns, by name, some maps among which are all that touch p.
func (a *atlas) near(p *placement) (found []*placement) {
	if a.owners == nil {
		a.fill()
	}
	for _, level := range a.levels {
		if level < p.level() {
			continue
		}
		for _, s := range p.squares(level) {
			found = append(found, a.owners[s]...)
			if level == p.level() {
				found = append(found, a.guests[s]...)
			}
		}
	}
	slices.SortFunc(found, func(a, b *placement) int { return cmp.Compare(a.Name, b.Name) })
	return slices.Compact(found)
}

// neighbours returns the maps of the same world and grid that share an edge
// with s, or overlap it.
func (x *Index) neighbours(s *Summary) (found []world.Neighbour) {
	here := x.placed[s.Name]
	if here == nil {
		return nil
	}
	shared := func(a, aSize int32, b float64, bSize int32) float64 {
		return min(float64(a+aSize), b+float64(bSize)) - max(float64(a), b)
	}
	for _, other := range here.atlas.near(here) {
		origin := s.Grid.Tiles(other.x-here.x, other.y-here.y)
		across := shared(s.Bounds.X, s.Bounds.Width, origin.X+float64(other.Bounds.X), other.Bounds.Width)
		down := shared(s.Bounds.Y, s.Bounds.Height, origin.Y+float64(other.Bounds.Y), other.Bounds.Height)
		if other != here && across >= 0 && down >= 0 && across+down > 0 {
			found = append(found, world.Neighbour{Map: other.Name, Origin: origin})
		}
	}
	return found
}
