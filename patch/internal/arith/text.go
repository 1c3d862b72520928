package arith

import "slices"

// dictionary holds the names in a layout's and a zone's JSON, so that a patch
// need not spell them. It is part of the format: one changed byte breaks all.
const dictionary = `{"zone_size":32,"bounds":{"x":0,"y":0,"width":0,"height":0},"tile_width":16,"tile_height":16,` +
	`"orientation":"orthogonal","render_order":"right-down","background":"#","layers":[{"id":1,"name":"",` +
	`"kind":"tiles","depth":"over","hidden":true,"opacity":1},{"id":2,"name":"","kind":"objects","opacity":1}],` +
	`"tilesets":[{"id":3,"name":"","asset":""},{"id":4,"image":"offset":"parallax":false,` +
	`{"decals":[[5,6,7,8,9]],"entities":[{"id":"","layer":1,"type":"","name":"","x":0.5,"y":0.25,"width":1,"height":1,` +
	`"rotation":0,"shape":"polygon","points":[{"x":0,"y":0}],"tile":{"tileset":1,"index":0},"order":1,"look":{"text":` +
	`"props":{"":""}},{"id":"}]}`

const (
	recentBytes  = 4096 // of earlier texts, which a copy can reach
	primingBytes = 1024 // of each old text, which teach the odds of letters
	hashDigits   = 32
	hexDigits    = "0123456789abcdef"
)

// Contexts below 32 are the caller's.
const (
	ctxLetter Context = 32 + iota
	ctxIsLetter
	ctxIsCopy
	ctxIsHash
	ctxFollows
	ctxSkip
	ctxDistance
	ctxToEnd
	ctxLength
)

type stepKind uint32

const (
	stepEnd stepKind = iota
	stepLetter
	stepCopy
	stepHash
)

// A step adds to the text. from and length are a copy's.
type step struct {
	kind         stepKind
	from, length int
}

// window is all that a copy can reach: the dictionary, recent texts, the old
// text, and the new one so far.
type window struct {
	bytes            []byte
	oldStart, oldEnd int
	follow           int // where the last copy from the old text ended
}

func (w *window) inOld(at int) bool { return at >= w.oldStart && at < w.oldEnd }

// Text codes text, of at most limit bytes, as copies from old and new letters.
func (c *Coder) Text(old, text []byte, limit int) []byte {
	if !c.primed {
		c.primed = true
		c.prime([]byte(dictionary))
	}
	c.prime(old[:min(len(old), primingBytes)])

	w := window{bytes: slices.Concat([]byte(dictionary), c.recent, old)}
	w.oldEnd = len(w.bytes)
	w.oldStart = w.oldEnd - len(old)
	w.follow = w.oldStart
	var plan *planner
	if !c.reading {
		plan = newPlanner(slices.Concat(w.bytes, text))
	}
	for last := stepEnd; c.err == nil; {
		var s step
		var ahead [hashDigits]byte
		if plan != nil {
			s = plan.next(&w)
			copy(ahead[:], text[len(w.bytes)-w.oldEnd:])
		}
		switch previous := uint32(w.bytes[len(w.bytes)-1]); {
		case c.BitGiven(ctxIsLetter.With(uint32(last)), previous, s.kind == stepLetter):
			last = stepLetter
			w.bytes = append(w.bytes, c.letter(previous, ahead[0]))
		case c.Bit(ctxIsCopy, s.kind == stepCopy):
			last = stepCopy
			c.copy(&w, s, limit)
		case c.Bit(ctxIsHash, s.kind == stepHash):
			last = stepHash
			for _, digit := range ahead {
				w.bytes = append(w.bytes, hexDigits[c.Raw(4, uint64(hexValue(digit)))])
			}
		default:
			text = slices.Clone(w.bytes[w.oldEnd:])
			c.recent = append(c.recent, text...)
			c.recent = c.recent[max(len(c.recent)-recentBytes, 0):]
			return text
		}
		if len(w.bytes)-w.oldEnd > limit {
			c.Fail(ErrDamaged)
		}
	}
	return nil
}

func (c *Coder) copy(w *window, s step, limit int) {
	var from int64
	if w.oldEnd > w.oldStart && c.Bit(ctxFollows, w.inOld(s.from)) {
		from = int64(w.follow) + c.Signed(ctxSkip, int64(s.from-w.follow))
	} else {
		from = int64(len(w.bytes)) - 1 - int64(c.Number(ctxDistance, uint64(len(w.bytes)-1-s.from), MaxNumber))
	}
	if from < 0 || from >= int64(len(w.bytes)) {
		c.Fail(ErrDamaged)
		return
	}
	s.from = int(from)
	if w.inOld(s.from) && c.Bit(ctxToEnd, s.from+s.length == w.oldEnd) {
		s.length = w.oldEnd - s.from
	} else {
		s.length = 1 + int(c.Number(ctxLength, uint64(s.length-1), uint64(limit)))
	}
	for i := range s.length { // a copy may overlap itself
		w.bytes = append(w.bytes, w.bytes[s.from+i])
	}
	if w.inOld(s.from) && s.length >= anchorLength {
		w.follow = s.from + s.length
	}
}

// anchorLength keeps a short borrowing from losing the place in the old text.
const anchorLength = 24

func (c *Coder) letter(previous uint32, b byte) byte {
	node := uint32(1)
	for i := 7; i >= 0; i-- {
		node = node<<1 | Flag(c.BitGiven(ctxLetter.With(node), previous, b>>i&1 == 1))
	}
	return byte(node)
}

// prime learns which letters are common, without coding any.
func (c *Coder) prime(text []byte) {
	for _, b := range text {
		node := uint32(1)
		for i := 7; i >= 0; i-- {
			bit := b>>i&1 == 1
			c.odds(ctxLetter.With(node), half, 1).learn(bit)
			node = node<<1 | Flag(bit)
		}
	}
}

func hexValue(b byte) int {
	switch {
	case b >= '0' && b <= '9':
		return int(b - '0')
	case b >= 'a' && b <= 'f':
		return int(b-'a') + 10
	}
	return -1
}
