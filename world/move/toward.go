package move

const (
	// towardReach is how many tiles around a goal are tried for the nearest.
	towardReach = 64

	// towardRange is how many tiles of the straight line to a goal are tried after that.
	towardRange = 1024
)

// Toward is Find for a walk that gets as near to a position as it can. If the body
// can come no nearer than 64 tiles, it makes for the furthest place on the straight
// line there. A way that is too long to search is walked in part.
func (p *Pathfinder) Toward(b Body, to Vec) Route {
	to.Z = b.Position.Z
	route, found := p.Find(b, p.nearest(b, to))
	if !found {
		route, _ = p.Find(b, p.nearest(b, b.Position.Add(to.Sub(b.Position).cut(towardReach*Unit))))
	}
	return route
}

// cut shortens a vector until no axis is longer than some steps.
func (v Vec) cut(steps int64) Vec {
	if longest := v.longestAxis(); longest > steps {
		return v.scale(steps, longest)
	}
	return v
}

// nearest returns the position nearest to a goal from which the body is not separated.
func (p *Pathfinder) nearest(b Body, goal Vec) Vec {
	if !p.Separated(b, goal) {
		return goal
	}
	best := p.nearestOnLine(b, goal)
	x, y := goal.Tile()
	for ring := range int32(towardReach + 1) {
		if inner := int64(max(ring-1, 0)) * Unit; inner*inner > best.Sub(goal).square() {
			break
		}
		for dy := -ring; dy <= ring; dy++ {
			stride := 2 * ring
			if dy == -ring || dy == ring {
				stride = 1
			}
			for dx := -ring; dx <= ring; dx += stride {
				p.effort++
				if c := middle(x+dx, y+dy, goal.Z); c.Sub(goal).square() < best.Sub(goal).square() && !p.Separated(b, c) {
					best = c
				}
			}
		}
	}
	// From there, it goes up to the wall.
	if closer := b; b.Fits(p.terrain, best) {
		closer.Position = best
		closer.Shove(p.terrain, goal.Sub(best).cut(Unit))
		if closer.Position.Sub(goal).square() < best.Sub(goal).square() {
			return closer.Position
		}
	}
	return best
}

func (p *Pathfinder) nearestOnLine(b Body, goal Vec) Vec {
	line := goal.Sub(b.Position).cut(towardRange * Unit)
	tiles := line.longestAxis() / Unit
	for i := tiles; i > 0; i-- {
		p.effort++
		x, y := b.Position.Add(line.scale(i, tiles)).Tile()
		if c := middle(x, y, goal.Z); !p.Separated(b, c) {
			return c
		}
	}
	return b.Position
}
