package move

// Changed tells the Pathfinder that what blocks in a tile has changed. It looks
// again only at the chunks that hold the tile, when it is next asked.
func (p *Pathfinder) Changed(x, y int32) {
	for _, g := range p.gauges {
		cellsInTile := int32(1) << (unitShift - g.shift)
		first := square{x*cellsInTile - g.side + 1, y*cellsInTile - g.side + 1}.chunkCorner()
		for top := first.y; top < (y+1)*cellsInTile; top += chunkSide {
			for left := first.x; left < (x+1)*cellsInTile; left += chunkSide {
				key := chunkKey{g, square{left, top}}
				if p.chunks[key] != nil {
					delete(p.chunks, key)
					p.outdated = append(p.outdated, key)
				}
			}
		}
	}
}

// relearn joins the pieces of changed chunks to the regions around them, so that
// nothing which has opened seems shut. What has shut still seems open, until a
// search fails for it.
func (p *Pathfinder) relearn() {
	for _, key := range p.outdated {
		for _, piece := range p.chunk(key).pieces {
			p.explore(piece)
		}
		p.hopeful = true
	}
	p.outdated = p.outdated[:0]
}

// forgetRegions keeps the chunks, and forgets which of their pieces connect.
func (p *Pathfinder) forgetRegions() {
	for _, c := range p.chunks {
		for _, each := range c.pieces {
			each.parent, each.unexplored = nil, append(each.unexplored[:0], each)
		}
	}
	p.hopeful = false
}
