package move

// A square is the fewest tiles by tiles that hold a body, named by the top left
// one. Wherever a body fits, it can go straight to the middle of a free square.
// So a search over squares finds every gap that it can pass.
type square struct{ x, y int32 }

// side returns the tiles along the side of the body's squares.
func (b *Body) side() int32 { return max((b.Size/2*2+Unit-1)/Unit, 1) }

// slack returns how far from a square's middle the body stays inside it.
func (b *Body) slack() int32 { return b.side()*Unit/2 - b.Size/2 }

func (b *Body) middleOf(s square, z int32) Vec {
	half := b.side() * Unit / 2
	return Vec{s.x*Unit + half, s.y*Unit + half, z}
}

// squareAt returns the square whose middle is nearest to a position.
func (b *Body) squareAt(p Vec) square {
	offset := (b.side() - 1) * Unit / 2
	return square{(p.X - offset) >> unitShift, (p.Y - offset) >> unitShift}
}

func (s square) neighbours() [4]square {
	return [4]square{{s.x + 1, s.y}, {s.x, s.y + 1}, {s.x - 1, s.y}, {s.x, s.y - 1}}
}
