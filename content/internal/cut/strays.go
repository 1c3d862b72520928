package cut

import (
	"fmt"

	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/patch"
)

const mendStray = "erase it or extend the tileset"

// warnOfStrayTiles reports the tiles that lie past the end of their tileset, or
// in a gap of it.
func (c *cutter) warnOfStrayTiles() {
	stray, found := make([]bool, len(c.m.Palette)), false
	for i, tile := range c.m.Palette {
		stray[i] = c.isStray(tile)
		found = found || stray[i]
	}
	for _, l := range c.m.Layers {
		if found {
			c.warnOfStrayCells(l, stray)
		}
		for _, o := range l.Objects {
			if c.isStray(o.Tile) {
				c.Warn(o.Place, mendStray, "object %q shows %s", o.Name, c.describeStray(o.Tile))
			}
		}
	}
}

// warnOfStrayCells names a layer's first, and counts the rest.
func (c *cutter) warnOfStrayCells(l *model.Layer, stray []bool) {
	var first model.Chunk
	at, count := 0, 0
	for _, chunk := range l.Chunks {
		for i, index := range chunk.Cells {
			if !stray[index] || chunk.PlaceOf == nil {
				continue
			}
			if count == 0 {
				first, at = chunk, i
			}
			count++
		}
	}
	if count == 0 {
		return
	}
	what := c.describeStray(c.m.Palette[first.Cells[at]])
	if count > 1 {
		what += fmt.Sprintf(", and %d more in the layer lack theirs", count-1)
	}
	x, y := first.Cell(at)
	c.Warn(first.PlaceOf(at), mendStray, "the tile at %d, %d in layer %q is %s", x, y, l.Name, what)
}

func (c *cutter) isStray(tile patch.Tile) bool {
	return tile.Tileset != 0 && c.m.Tilesets[tile.Tileset-1].Lacks(tile.Index)
}

func (c *cutter) describeStray(tile patch.Tile) string {
	return fmt.Sprintf("number %d of tileset %q, which has no such tile", tile.Index, c.m.Tilesets[tile.Tileset-1].Name)
}
