package patch

import (
	"bytes"
	"errors"
	"math/bits"
	"slices"
	"sync"

	"github.com/everacre/everacre/patch/internal/arith"
)

// The contexts' numbers are part of the format.
const (
	ctxSize arith.Context = 1 + iota
	ctxPlaneChanged
	ctxPlaneCleared
	ctxMorePlanes
	ctxPlaneID
	ctxHasCells
	ctxWholePlane
	ctxBox
	ctxCellChanged
	ctxGuess
	ctxSameTileset
	ctxTileset
	ctxFlip
	ctxIndex
	ctxTextChanged
	ctxMoreZones
	ctxZoneY
	ctxZoneX
	ctxZoneRemoved
	ctxVersion
	ctxBased
	ctxAfterBoth
	ctxAfterLeft
	ctxAfterUp
	ctxAfterOld
)

// maxStreamWork bounds the cells and bytes of text in one stream, since a few
// bytes can stand for very many.
const maxStreamWork = 1 << 30

// codec writes or reads zones. Every method takes what a writer is to write,
// and returns what was written or read.
type codec struct {
	*arith.Coder
	work    int
	tileset uint64        // of the last cell that was spelt out
	guesses [1 << 14]cell // what came last in each setting
}

// writers holds idle codecs, whose tables are far larger than most patches.
var writers = sync.Pool{New: func() any { return &codec{Coder: arith.NewWriter()} }}

// newWriter starts a stream. Put the codec in writers once that is finished.
func newWriter() *codec {
	c := writers.Get().(*codec)
	coder := c.Coder
	coder.Restart()
	*c = codec{}
	c.Coder = coder
	return c
}

func (c *codec) spend(work int) {
	if c.work += work; c.work > maxStreamWork {
		c.Fail(errors.New("the patch holds more than 2^30 cells"))
	}
}

func (c *codec) text(old, next []byte) []byte {
	if !c.Bit(ctxTextChanged, !bytes.Equal(old, next)) {
		return old
	}
	next = c.Text(old, next, maxTextBytes)
	c.spend(len(next))
	return next
}

// zone codes next as a change to old, which is empty or of the same size.
func (c *codec) zone(old, next flat) flat {
	out := flat{size: old.size}
	if old.empty() {
		out.size = int(c.Number(ctxSize, uint64(next.size), MaxZoneSize))
		if out.size == 0 {
			return flat{}
		}
	}
	keep := func(id uint32, cells []cell) {
		if !blank(cells) {
			out.planes = append(out.planes, plane{id, cells})
		}
		c.spend(out.size * out.size)
	}
	for _, p := range old.planes {
		want := next.cells(p.id)
		if c.BitGiven(ctxPlaneChanged, p.id, !slices.Equal(p.cells, want)) {
			p.cells = c.changedPlane(p, want, out.size)
		}
		keep(p.id, p.cells)
	}

	added := slices.DeleteFunc(slices.Clone(next.planes), func(p plane) bool { return old.cells(p.id) != nil })
	for lowest := uint32(0); c.BitGiven(ctxMorePlanes, lowest, len(added) > 0); {
		var p plane
		if len(added) > 0 {
			p, added = added[0], added[1:]
		}
		p.id = lowest + uint32(c.Number(ctxPlaneID.With(lowest), uint64(p.id-lowest), maxPlaneID))
		if p.id > maxPlaneID || old.cells(p.id) != nil || checkPlanes(len(out.planes)+1, out.size) != nil {
			c.Fail(arith.ErrDamaged)
			break
		}
		keep(p.id, c.cells(plane{id: p.id}, p.cells, out.size))
		lowest = p.id + 1
	}
	slices.SortFunc(out.planes, func(a, b plane) int { return int(a.id) - int(b.id) })

	if out.text = c.text(old.text, next.text); out.empty() {
		return flat{}
	}
	return out
}

// changedPlane codes a plane that the old zone has too. When little of it
// stays, it is cheaper to clear it and start again.
func (c *codec) changedPlane(old plane, want []cell, size int) []cell {
	for i, v := range old.cells {
		if old.id != solidPlane {
			left, up := neighbours(old.cells, i%size, i, size)
			for _, slot := range c.slots(left, up) {
				*slot = v
			}
		}
	}
	changed, filled := 0, 0
	for i, v := range want {
		changed += int(arith.Flag(v != old.cells[i]))
		filled += int(arith.Flag(v != 0))
	}
	if c.Bit(ctxPlaneCleared, changed >= filled) {
		if !c.Bit(ctxHasCells, want != nil) {
			return nil
		}
		old.cells = nil
	}
	return c.cells(old, want, size)
}

func neighbours(cells []cell, x, i, size int) (left, up cell) {
	if x > 0 {
		left = cells[i-1]
	}
	if i >= size {
		up = cells[i-size]
	}
	return left, up
}

// key folds a cell into 32 bits.
func (v cell) key() uint32 { return uint32(v) + uint32(v>>32)*0x10001 }

func (c *codec) slot(ctx arith.Context) *cell { return &c.guesses[int(ctx&(1<<14-1))] }

func (c *codec) slots(left, up cell) [3]*cell {
	return [3]*cell{
		c.slot(ctxAfterBoth.With(left.key()).With(up.key())),
		c.slot(ctxAfterLeft.With(left.key())),
		c.slot(ctxAfterUp.With(up.key())),
	}
}

// span codes the range of columns or rows that holds every change.
func (c *codec) span(first, last, size int) (int, int) {
	first = int(c.Raw(bits.Len(uint(size-1)), uint64(first)))
	last = first + int(c.Number(ctxBox, uint64(last-first), MaxZoneSize))
	if last >= size {
		c.Fail(arith.ErrDamaged)
		return 0, 0
	}
	return first, last
}

// cells codes the cells that differ from old's, which are nil when all empty.
func (c *codec) cells(old plane, want []cell, size int) []cell {
	fresh := arith.Flag(old.cells == nil)
	if old.cells == nil {
		old.cells = make([]cell, size*size)
	}
	x0, y0, x1, y1 := size, size, 0, 0
	for i, v := range want {
		if v != old.cells[i] {
			x0, y0, x1, y1 = min(x0, i%size), min(y0, i/size), max(x1, i%size), i/size
		}
	}
	if c.Bit(ctxWholePlane, (x1-x0+1)*(y1-y0+1)*8 >= size*size*7) {
		x0, y0, x1, y1 = 0, 0, size-1, size-1
	} else {
		x0, x1 = c.span(x0, x1, size)
		y0, y1 = c.span(y0, y1, size)
	}

	out := slices.Clone(old.cells)
	changed := func(x, y int) uint32 {
		return arith.Flag(x >= 0 && x < size && y >= 0 && out[y*size+x] != old.cells[y*size+x])
	}
	kind := ctxCellChanged.With(fresh<<1 | arith.Flag(old.id == solidPlane))
	for y := y0; y <= y1 && c.Err() == nil; y++ {
		for x := x0; x <= x1; x++ {
			i := y*size + x
			was, v := old.cells[i], cell(0)
			if want != nil {
				v = want[i]
			}
			left, up := neighbours(out, x, i, size)
			near := changed(x-1, y) | changed(x, y-1)<<1
			detail := changed(x+1, y-1) | changed(x-1, y-1)<<1 |
				arith.Flag(was == left)<<2 | arith.Flag(was == up)<<3 | arith.Flag(was == 0)<<4
			if old.id == solidPlane {
				if c.BitGiven(kind.With(near), detail, v != was) {
					out[i] = solidCell - was
				}
				continue
			}
			slots, swap := c.slots(left, up), c.slot(ctxAfterOld.With(was.key()))
			near |= arith.Flag(*slots[0] == was) << 2
			detail |= arith.Flag(*slots[1] == was)<<5 | arith.Flag(*slots[2] == was)<<6 | arith.Flag(*swap == was)<<7
			if c.BitGiven(kind.With(near), detail, v != was) {
				next := left
				if left != 0 && uint32(left) != 1<<32-1 {
					next++
				}
				out[i] = c.cell(v, was, &[...]cell{*slots[0], *slots[1], *slots[2], *swap, left, up, next, 0})
			}
			*slots[0], *slots[1], *slots[2], *swap = out[i], out[i], out[i], out[i]
		}
	}
	return out
}

// cell codes a tile that is not was: as one of the guesses, or spelt out.
func (c *codec) cell(v, was cell, guesses *[8]cell) cell {
	var tried uint32
	for i, guess := range guesses {
		if guess == was || tried>>i&1 == 1 {
			continue
		}
		var agreed uint32
		for j := i; j < len(guesses); j++ {
			agreed |= arith.Flag(guesses[j] == guess) << j
		}
		if c.BitGiven(ctxGuess.With(uint32(i)<<1|arith.Flag(guess == 0)), agreed, v == guess) {
			return guess
		}
		tried |= agreed
	}
	t := v.tile()
	if c.tileset == 0 || !c.Bit(ctxSameTileset, uint64(t.Tileset) == c.tileset) {
		c.tileset = 1 + c.Number(ctxTileset, uint64(t.Tileset)-1, 1<<16-2)
	}
	flip := c.Number(ctxFlip, uint64(t.Flip), 15)
	return makeCell(c.tileset, flip, c.Number(ctxIndex.With(uint32(c.tileset)), uint64(t.Index), 1<<32-1))
}
