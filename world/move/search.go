package move

import (
	"container/heap"
	"slices"
	"sync"
)

// maxSearch bounds the squares that one search for a path looks at. In quarters it
// looks at four times as many.
const maxSearch = 50_000

var directions = [8]square{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}

// search is A* over squares, in eight directions. Its memory is used again.
type search struct {
	paths  *Pathfinder
	gauge  gauge
	sheets map[square]*sheet // by the corner of their chunk
	last   *sheet
	spare  []*sheet
	open   frontier
}

// sheet is what a search knows of the squares of one chunk.
type sheet struct {
	chunk  *chunk
	visits [chunkSide][chunkSide]visit
}

type visit struct {
	cost    int32
	reached bool
	by      uint8 // an index of directions
}

var searches = sync.Pool{New: func() any { return &search{sheets: map[square]*sheet{}} }}

// shortestWay returns the squares from start to goal, or nil.
func (p *Pathfinder) shortestWay(g gauge, start, goal square) []square {
	s := searches.Get().(*search)
	defer s.release()
	s.paths, s.gauge = p, g
	first, _ := s.at(start)
	first.reached = true
	s.open.add(candidate{at: start})
	limit := int64(maxSearch) << (unitShift - g.shift)
	for end := p.effort + limit; len(s.open) > 0 && p.effort < end; {
		here := s.open.takeBest()
		if here.at == goal {
			return s.wayBack(goal, start)
		}
		if best, _ := s.at(here.at); here.cost == best.cost {
			s.expand(here, goal)
		}
	}
	return nil
}

func (s *search) expand(here candidate, goal square) {
	for i, d := range directions {
		to, cost := square{here.at.x + d.x, here.at.y + d.y}, here.cost+octile(d.x, d.y)
		next, free := s.at(to)
		if !free || next.reached && next.cost <= cost {
			continue
		}
		if d.x != 0 && d.y != 0 && (!s.free(square{to.x, here.at.y}) || !s.free(square{here.at.x, to.y})) {
			continue // it would cut a corner
		}
		if !next.reached {
			s.paths.effort++
		}
		*next = visit{cost, true, uint8(i)}
		s.open.add(candidate{to, cost, cost + octile(goal.x-to.x, goal.y-to.y)})
	}
}

func (s *search) wayBack(at, start square) []square {
	way := []square{at}
	for at != start {
		v, _ := s.at(at)
		at = square{at.x - directions[v.by].x, at.y - directions[v.by].y}
		way = append(way, at)
	}
	slices.Reverse(way)
	return way
}

func (s *search) free(at square) bool {
	_, free := s.at(at)
	return free
}

func (s *search) at(at square) (v *visit, free bool) {
	corner := at.chunkCorner()
	if s.last == nil || s.last.chunk.corner != corner {
		s.last = s.sheet(corner)
	}
	x, y := at.x-corner.x, at.y-corner.y
	return &s.last.visits[y][x], s.last.chunk.labels[y][x] != 0
}

func (s *search) sheet(corner square) *sheet {
	found := s.sheets[corner]
	if found != nil {
		return found
	}
	if n := len(s.spare); n > 0 {
		found, s.spare = s.spare[n-1], s.spare[:n-1]
	} else {
		found = &sheet{}
	}
	found.chunk, s.sheets[corner] = s.paths.chunk(chunkKey{s.gauge, corner}), found
	return found
}

func (s *search) release() {
	for _, used := range s.sheets {
		*used, s.spare = sheet{}, append(s.spare, used)
	}
	clear(s.sheets)
	s.paths, s.last, s.open = nil, nil, s.open[:0]
	searches.Put(s)
}

func octile(dx, dy int32) int32 { return int32(10*max(abs(dx), abs(dy)) + 4*min(abs(dx), abs(dy))) }

type candidate struct {
	at             square
	cost, estimate int32
}

// frontier is a heap. It is changed with heap.Fix, since Push and Pop allocate.
type frontier []candidate

func (f *frontier) add(c candidate) {
	*f = append(*f, c)
	heap.Fix(f, len(*f)-1)
}

func (f *frontier) takeBest() candidate {
	best, last := (*f)[0], len(*f)-1
	(*f)[0], *f = (*f)[last], (*f)[:last]
	heap.Fix(f, 0)
	return best
}

func (f frontier) Len() int      { return len(f) }
func (f frontier) Swap(i, j int) { f[i], f[j] = f[j], f[i] }
func (f frontier) Less(i, j int) bool {
	return f[i].estimate < f[j].estimate || f[i].estimate == f[j].estimate && f[i].cost > f[j].cost
}
func (f *frontier) Push(c any) { f.add(c.(candidate)) }
func (f *frontier) Pop() any   { return f.takeBest() }
