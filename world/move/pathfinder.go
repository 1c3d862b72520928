package move

import "slices"

const (
	// Connections are learnt in chunks of chunkSide by chunkSide squares.
	chunkShift = 4
	chunkSide  = 1 << chunkShift

	// maxExplored bounds the pieces that one question explores. The next question
	// goes on from there.
	maxExplored = 2048

	// maxChunks bounds a Pathfinder's memory, at about 50 MB. Past it, it starts afresh.
	maxChunks = 1 << 17
)

// Pathfinder finds paths on a terrain, of whose changes it must be told. It
// remembers which places connect, so that a search with no way fails at once.
//
// It learns only what it is asked, outward from both ends, and stops when they
// meet or one is shut in. So a new one is cheap.
// One goroutine may use it at a time.
type Pathfinder struct {
	terrain Terrain
	chunks  map[chunkKey]*chunk
	gauges  []gauge // of the chunks
	effort  int64

	outdated []chunkKey // they have changed, and are not in chunks
	hopeful  bool       // a region may hold places that a change has parted
}

// NewPathfinder returns a Pathfinder that has yet to look at its terrain.
func NewPathfinder(t Terrain) *Pathfinder {
	return &Pathfinder{terrain: t, chunks: map[chunkKey]*chunk{}}
}

// Separated reports whether the body certainly has no way to a position, without a
// search. Between two vast regions, the first few answers may be false.
func (p *Pathfinder) Separated(b Body, to Vec) bool {
	f := b.floor(p.terrain)
	to, ok := f.standOver(b.Size, to)
	if !ok {
		return true
	}
	if len(p.chunks) > maxChunks {
		clear(p.chunks)
		p.outdated = nil
	}
	p.relearn()
	g := f.gauge(b.Size)
	start, goal := g.squareAt(b.Position), p.pieceAt(g, g.squareAt(to))
	if goal == nil {
		return true
	}
	if from := p.pieceAt(g, start); from != nil {
		return p.apart(from, goal)
	}
	// A body in a wall can walk out of it.
	for _, beside := range start.neighbours() {
		if from := p.pieceAt(g, beside); from != nil && !p.apart(from, goal) {
			return false
		}
	}
	return true
}

// A piece is a set of free squares that connect within one chunk. Pieces that
// are known to connect form a region, as a union-find tree.
type piece struct {
	chunk  *chunk
	parent *piece

	// In a region's root: its pieces whose neighbours have yet to join it.
	unexplored []*piece
}

func (p *piece) region() *piece {
	for p.parent != nil {
		if p.parent.parent != nil {
			p.parent = p.parent.parent
		}
		p = p.parent
	}
	return p
}

func join(a, b *piece) {
	a, b = a.region(), b.region()
	if a == b {
		return
	}
	if len(a.unexplored) < len(b.unexplored) {
		a, b = b, a
	}
	a.unexplored = append(a.unexplored, b.unexplored...)
	b.parent, b.unexplored = a, nil
}

// apart grows the regions of two pieces by turns, until it can tell.
func (p *Pathfinder) apart(a, b *piece) bool {
	for range maxExplored {
		a, b = b.region(), a.region()
		if a == b {
			return false
		}
		if len(a.unexplored) == 0 || len(b.unexplored) == 0 {
			return true
		}
		next := a.unexplored[0]
		a.unexplored = a.unexplored[1:]
		p.explore(next)
	}
	return false
}

// explore joins a piece with those that it touches in the chunks around it.
func (p *Pathfinder) explore(from *piece) {
	const last = chunkSide - 1
	c := from.chunk
	for i := range int32(chunkSide) {
		for direction, edge := range [4]square{{last, i}, {i, last}, {0, i}, {i, 0}} {
			if c.pieceAt(edge) != from {
				continue
			}
			at := square{c.corner.x + edge.x, c.corner.y + edge.y}
			if other := p.pieceAt(c.gauge, at.neighbours()[direction]); other != nil {
				join(from, other)
			}
		}
	}
}

// pieceAt returns nil for a square that is not free.
func (p *Pathfinder) pieceAt(g gauge, s square) *piece {
	corner := s.chunkCorner()
	return p.chunk(chunkKey{g, corner}).pieceAt(square{s.x - corner.x, s.y - corner.y})
}

func (s square) chunkCorner() square { return square{s.x &^ (chunkSide - 1), s.y &^ (chunkSide - 1)} }

func (p *Pathfinder) chunk(key chunkKey) *chunk {
	c := p.chunks[key]
	if c == nil {
		c = newChunk(p.terrain, key)
		if p.chunks[key] = c; !slices.Contains(p.gauges, key.gauge) {
			p.gauges = append(p.gauges, key.gauge)
		}
		p.effort += chunkSide * chunkSide / 4 // these looks are quicker than a search's
	}
	return c
}

type chunkKey struct {
	gauge
	corner square
}

type chunk struct {
	chunkKey
	labels [chunkSide][chunkSide]uint8 // 0 is not free, and 1 the first piece
	pieces []*piece
}

func (c *chunk) pieceAt(local square) *piece {
	if label := c.labels[local.y][local.x]; label != 0 {
		return c.pieces[label-1]
	}
	return nil
}

func newChunk(t Terrain, key chunkKey) *chunk {
	c := &chunk{chunkKey: key}
	free := freeSquares(t, key)
	var fill func(s square)
	fill = func(s square) {
		if s.x < 0 || s.y < 0 || s.x >= chunkSide || s.y >= chunkSide || !free[s.y][s.x] {
			return
		}
		free[s.y][s.x], c.labels[s.y][s.x] = false, uint8(len(c.pieces))
		for _, beside := range s.neighbours() {
			fill(beside)
		}
	}
	for y := range int32(chunkSide) {
		for x := range int32(chunkSide) {
			if free[y][x] {
				p := &piece{chunk: c}
				p.unexplored, c.pieces = []*piece{p}, append(c.pieces, p)
				fill(square{x, y})
			}
		}
	}
	return c
}

// freeSquares looks at each cell once, however large the squares are.
func freeSquares(t Terrain, key chunkKey) (free [chunkSide][chunkSide]bool) {
	f := floor{terrain: t, grain: key.grain}
	f.blocks, _ = t.(Blocks)
	var rows [chunkSide]int32 // in each column, how many rows in a row were wide enough
	for y := 1 - key.side; y < chunkSide; y++ {
		var run int32
		for x := 1 - key.side; x < chunkSide; x++ {
			// This cell is the bottom right of square (x, y).
			run++
			if f.solid(key.corner.x+x+key.side-1, key.corner.y+y+key.side-1) {
				run = 0
			}
			if x < 0 {
				continue
			}
			rows[x]++
			if run < key.side {
				rows[x] = 0
			}
			if rows[x] >= key.side {
				free[y][x] = true
			}
		}
	}
	return free
}
