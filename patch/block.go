package patch

import "slices"

// Classes is a set of collision classes, one bit each. The lowest is "wall", and
// the others are a map's Collision.Classes, in order.
type Classes uint8

// MaxClasses is how many classes a world may name beside "wall".
const MaxClasses = 7

// Block is what blocks in one cell. From its low end it holds 8 bits for the
// classes that fill the cell, 8 for those that fill a part of it, and 16 for that
// part: the cell cut 4 by 4, in rows. Two are joined with |, and 0 is free.
type Block uint32

// Wall is a cell that is all wall.
const Wall Block = 1

// Whole returns a cell that some classes fill.
func Whole(classes Classes) Block { return Block(classes) }

// Part returns a cell in which some classes fill some of its 4 by 4 quarters.
func Part(classes Classes, quarters uint16) Block {
	switch {
	case quarters == 1<<16-1:
		return Whole(classes)
	case quarters == 0 || classes == 0:
		return 0
	}
	return Block(classes)<<8 | Block(quarters)<<16
}

// Classes returns the classes that are anywhere in the cell.
func (b Block) Classes() Classes { return Classes(b | b>>8) }

// At returns the classes in one quarter. Only the low two bits of x and y count.
func (b Block) At(x, y int32) Classes {
	if b>>(16+y&3*4+x&3)&1 != 0 {
		return b.Classes()
	}
	return Classes(b)
}

// Collision says how to read a map's Blocks. The zero value is walls on whole cells.
type Collision struct {
	// Precision is 4 if shapes are followed to a quarter of a tile, and else 0.
	Precision int32 `json:"precision,omitempty"`
	// Classes are those beside "wall". Walkable are those of them that stop only
	// a body that asks for it.
	Classes  []string `json:"classes,omitempty"`
	Walkable Classes  `json:"walkable,omitempty"`
}

// Class returns the set that holds one class, which is empty for an unknown name.
func (c Collision) Class(name string) Classes {
	if name == "wall" {
		return 1
	}
	if i := slices.Index(c.Classes, name); i >= 0 {
		return 2 << i
	}
	return 0
}

// Block returns what blocks in a cell, by its index in Solid.
func (z *Zone) Block(i int) Block {
	switch {
	case z.Blocks != nil && z.Blocks[i] != 0:
		return z.Blocks[i]
	case z.Solid != nil && z.Solid[i]:
		return Wall
	}
	return 0
}

// Blocks travel as the tiles of the last layer, in a tileset of their own, neither
// of which a layout lists. So a reader that knows nothing of them still reads the zone.
const (
	blocksPlane   = maxPlaneID
	blocksTileset = 0xb10c
)

func planeOfBlocks(blocks []Block) plane {
	p := plane{blocksPlane, make([]cell, len(blocks))}
	for i, b := range blocks {
		if b != 0 {
			p.cells[i] = makeCell(blocksTileset, 0, uint64(b))
		}
	}
	return p
}

// blocks returns nil for any other plane than one of Blocks.
func (p plane) blocks() []Block {
	if p.id != blocksPlane {
		return nil
	}
	blocks := make([]Block, len(p.cells))
	for i, c := range p.cells {
		if blocks[i] = Block(c); c != 0 && (blocks[i] == 0 || c != makeCell(blocksTileset, 0, uint64(blocks[i]))) {
			return nil
		}
	}
	return blocks
}

func anyBlock(blocks []Block) bool {
	return slices.ContainsFunc(blocks, func(b Block) bool { return b != 0 })
}
