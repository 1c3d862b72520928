package move

// A square is the fewest cells by cells that hold a body, named by the top left
// one. Wherever a body fits, it can go straight to the middle of a free square.
// So a search over squares finds every gap that it can pass.
type square struct{ x, y int32 }

// A gauge is what bodies share that have the same free squares.
type gauge struct {
	grain
	side int32 // the cells along a square
}

func (g grain) gauge(size int32) gauge {
	return gauge{g, max((size/2*2+1<<g.shift-1)>>g.shift, 1)}
}

// half returns the steps from a square's middle to its edge.
func (g gauge) half() int32 { return g.side << g.shift / 2 }

// slack returns how far from a square's middle a body stays inside it.
func (g gauge) slack(size int32) int32 { return g.half() - size/2 }

func (g gauge) middleOf(s square, z int32) Vec {
	return Vec{s.x<<g.shift + g.half(), s.y<<g.shift + g.half(), z}
}

// squareAt returns the square whose middle is nearest to a position.
func (g gauge) squareAt(p Vec) square {
	offset := (g.side - 1) << g.shift / 2
	return square{(p.X - offset) >> g.shift, (p.Y - offset) >> g.shift}
}

func (s square) neighbours() [4]square {
	return [4]square{{s.x + 1, s.y}, {s.x, s.y + 1}, {s.x - 1, s.y}, {s.x, s.y - 1}}
}
