package move

import (
	"container/heap"
	"slices"
)

// maxSearch bounds the tiles that one search for a path looks at.
const maxSearch = 50_000

// FindPath returns a Route on which b walks round the walls to a position. It
// fails when the body does not fit there, or finds no way within 50,000 tiles.
func FindPath(t Terrain, b Body, to Vec) (Route, bool) {
	to.Z = b.Position.Z
	if !b.Fits(t, to) {
		return Route{}, false
	}
	if b.sees(t, b.Position, to) {
		return Route{waypoints: []Vec{to}}, true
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

// sees reports whether the body can go straight from one position to another.
func (b *Body) sees(t Terrain, from, to Vec) bool {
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

type tile struct{ x, y int32 }

// search is A* over the middles of tiles, in eight directions.
func (b *Body) search(t Terrain, to Vec) ([]Vec, bool) {
	type visit struct {
		from tile
		cost int64
	}
	var start, goal tile
	start.x, start.y = b.Position.Tile()
	goal.x, goal.y = to.Tile()
	free := func(x, y int32) bool { return b.Fits(t, middle(x, y, 0)) }
	visits := map[tile]visit{start: {}}
	open := &frontier{{at: start}}
	for open.Len() > 0 && len(visits) < maxSearch {
		here := heap.Pop(open).(candidate)
		if here.at == goal {
			points := []Vec{to}
			for at := goal; ; at = visits[at].from {
				points = append(points, middle(at.x, at.y, to.Z))
				if at == start {
					slices.Reverse(points)
					return points, true
				}
			}
		}
		if here.cost > visits[here.at].cost {
			continue
		}
		for _, d := range [8]tile{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}} {
			next, cost := tile{here.at.x + d.x, here.at.y + d.y}, here.cost+octile(d.x, d.y)
			if seen, ok := visits[next]; ok && seen.cost <= cost {
				continue
			}
			cutsCorner := d.x != 0 && d.y != 0 && (!free(next.x, here.at.y) || !free(here.at.x, next.y))
			if cutsCorner || next != goal && !free(next.x, next.y) {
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
	at             tile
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
