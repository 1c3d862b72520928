package move

// shortWay reaches from anywhere in one square to the middle of the next.
const shortWay = Unit * 3 / 2

// FindPath returns a Route on which b walks round the walls to a position. If the
// body is too wide to stand there, the route ends where it covers that position.
// It fails for a position in a wall, or if it finds no way within 50,000 tiles,
// or at a precision of 4 within 12,500.
func FindPath(t Terrain, b Body, to Vec) (Route, bool) { return NewPathfinder(t).Find(b, to) }

// Find is FindPath on the Pathfinder's terrain.
func (p *Pathfinder) Find(b Body, to Vec) (Route, bool) {
	to.Z = b.Position.Z
	f := b.floor(p.terrain)
	to, ok := f.standOver(b.Size, to)
	if !ok {
		return Route{}, false
	}
	if f.sees(b.Size, b.Position, to, &p.effort) {
		return Route{waypoints: []Vec{to}}, true
	}
	if p.Separated(b, to) {
		return Route{}, false
	}
	g := f.gauge(b.Size)
	way := p.shortestWay(g, g.squareAt(b.Position), g.squareAt(to))
	if way == nil {
		if p.hopeful {
			p.forgetRegions()
		}
		return Route{}, false
	}
	// Keep only the points at which the straight line ends.
	var waypoints []Vec
	from := b.Position
	for i, s := range way {
		next := to
		if i+1 < len(way) {
			next = g.middleOf(way[i+1], to.Z)
		}
		if !f.sees(b.Size, from, next, &p.effort) {
			from = g.middleOf(s, to.Z)
			waypoints = append(waypoints, from)
		}
	}
	return Route{waypoints: append(waypoints, to), inQuarters: f.shift == quarterShift}, true
}

// Effort returns about how many tiles the Pathfinder has looked at in its life.
func (p *Pathfinder) Effort() int64 { return p.effort }

// standOver returns the position nearest to p at which the body fits and covers p.
func (f *floor) standOver(size int32, p Vec) (best Vec, found bool) {
	if f.fits(size, p) {
		return p, true
	}
	g := f.gauge(size)
	side, slack := g.side, g.slack(size)
	px, py := p.X>>f.shift, p.Y>>f.shift
	for y := py - side + 1; y <= py; y++ {
		for x := px - side + 1; x <= px; x++ {
			c := g.middleOf(square{x, y}, p.Z)
			inX, inY := min(max(p.X, c.X-slack), c.X+slack), min(max(p.Y, c.Y-slack), c.Y+slack)
			for _, at := range [3]Vec{{inX, p.Y, p.Z}, {p.X, inY, p.Z}, {inX, inY, p.Z}} {
				if (!found || at.Sub(p).square() < best.Sub(p).square()) && f.fits(size, at) {
					best, found = at, true
				}
			}
		}
	}
	return best, found
}

// sees reports whether a body can go straight from one position to another.
func (f *floor) sees(size int32, from, to Vec, effort *int64) bool {
	// A short way needs no margin, so a body can set out from a wall and end at one.
	if to.Sub(from).longestAxis() <= shortWay && f.free(f.under(size, from, to)) {
		return true
	}
	const stride = Unit / 8
	wide := size + stride // covers what lies between two looks
	d := to.Sub(from)
	n := d.longestAxis()/stride + 1
	var last cells
	for i := int64(1); i < n; i++ {
		at := from.Add(d.scale(i, n))
		if under := f.under(wide, at, at); i == 1 || under != last {
			if *effort++; !f.free(under) {
				return false
			}
			last = under
		}
	}
	return true
}
