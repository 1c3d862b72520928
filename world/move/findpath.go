package move

import (
	"container/heap"
	"slices"
)

// maxSearch bounds the tiles that one search for a path looks at.
const maxSearch = 50_000

// shortWay reaches from anywhere in one square to the middle of the next.
const shortWay = Unit * 3 / 2

// FindPath returns a Route on which b walks round the walls to a position. If the
// body is too wide to stand there, the route ends where it covers that position.
// It fails for a position in a wall, or if it finds no way within 50,000 tiles.
//
// To fail, it must search all that the body can reach. A Pathfinder need not.
func FindPath(t Terrain, b Body, to Vec) (Route, bool) { return findPath(t, b, to, nil) }

func findPath(t Terrain, b Body, to Vec, known *Pathfinder) (Route, bool) {
	to.Z = b.Position.Z
	to, ok := b.standOver(t, to)
	if !ok {
		return Route{}, false
	}
	if b.sees(t, b.Position, to) {
		return Route{waypoints: []Vec{to}}, true
	}
	if known != nil && known.Separated(b, to) {
		return Route{}, false
	}
	points, ok := b.search(t, to)
	if !ok {
		return Route{}, false
	}
	// Keep only the points at which the straight line ends.
	var waypoints []Vec
	from := b.Position
	for i, p := range points {
		if i == len(points)-1 || !b.sees(t, from, points[i+1]) {
			waypoints, from = append(waypoints, p), p
		}
	}
	return Route{waypoints: waypoints}, true
}

// standOver returns the position nearest to p at which the body fits and covers p.
func (b *Body) standOver(t Terrain, p Vec) (best Vec, found bool) {
	if b.Fits(t, p) {
		return p, true
	}
	side, slack := b.side(), b.slack()
	px, py := p.Tile()
	for y := py - side + 1; y <= py; y++ {
		for x := px - side + 1; x <= px; x++ {
			c := b.middleOf(square{x, y}, p.Z)
			inX, inY := min(max(p.X, c.X-slack), c.X+slack), min(max(p.Y, c.Y-slack), c.Y+slack)
			for _, at := range [3]Vec{{inX, p.Y, p.Z}, {p.X, inY, p.Z}, {inX, inY, p.Z}} {
				if (!found || at.Sub(p).square() < best.Sub(p).square()) && b.Fits(t, at) {
					best, found = at, true
				}
			}
		}
	}
	return best, found
}

// sees reports whether the body can go straight from one position to another.
func (b *Body) sees(t Terrain, from, to Vec) bool {
	// A short way needs no margin, so a body can set out from a wall and end at one.
	if to.Sub(from).longestAxis() <= shortWay && b.fitsBetween(t, from, to) {
		return true
	}
	const stride = Unit / 8
	wide := Body{Size: b.Size + stride} // covers what lies between two looks
	d := to.Sub(from)
	n := d.longestAxis()/stride + 1
	for i := int64(1); i < n; i++ {
		if !wide.Fits(t, from.Add(d.scale(i, n))) {
			return false
		}
	}
	return true
}

// search is A* over the middles of squares, in eight directions.
func (b *Body) search(t Terrain, to Vec) ([]Vec, bool) {
	type visit struct {
		from square
		cost int64
	}
	start, goal := b.squareAt(b.Position), b.squareAt(to)
	free := func(x, y int32) bool { return b.Fits(t, b.middleOf(square{x, y}, 0)) }
	visits := map[square]visit{start: {}}
	open := &frontier{{at: start}}
	for open.Len() > 0 && len(visits) < maxSearch {
		here := heap.Pop(open).(candidate)
		if here.at == goal {
			points := []Vec{to}
			for at := goal; ; at = visits[at].from {
				points = append(points, b.middleOf(at, to.Z))
				if at == start {
					slices.Reverse(points)
					return points, true
				}
			}
		}
		if here.cost > visits[here.at].cost {
			continue
		}
		for _, d := range [8]square{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}} {
			next, cost := square{here.at.x + d.x, here.at.y + d.y}, here.cost+octile(d.x, d.y)
			if seen, ok := visits[next]; ok && seen.cost <= cost {
				continue
			}
			cutsCorner := d.x != 0 && d.y != 0 && (!free(next.x, here.at.y) || !free(here.at.x, next.y))
			if cutsCorner || !free(next.x, next.y) {
				continue
			}
			visits[next] = visit{here.at, cost}
			heap.Push(open, candidate{next, cost, cost + octile(goal.x-next.x, goal.y-next.y)})
		}
	}
	return nil, false
}

func octile(dx, dy int32) int64 { return 10*max(abs(dx), abs(dy)) + 4*min(abs(dx), abs(dy)) }

type candidate struct {
	at             square
	cost, estimate int64
}

type frontier []candidate

func (f frontier) Len() int      { return len(f) }
func (f frontier) Swap(i, j int) { f[i], f[j] = f[j], f[i] }
func (f frontier) Less(i, j int) bool {
	return f[i].estimate < f[j].estimate || f[i].estimate == f[j].estimate && f[i].cost > f[j].cost
}
func (f *frontier) Push(c any) { *f = append(*f, c.(candidate)) }
func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}
