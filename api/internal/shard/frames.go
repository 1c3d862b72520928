package shard

import "bytes"

// Large is the size from which a part's bytes lie in memory of their own. A
// session keeps such a part by reference, however many others do, and copies a
// smaller one.
const Large = 1 << 10

// Frames are what one step has for the sessions.
type Frames struct {
	Tick    int64
	Players int
	Parts   []Part // in the order in which each session must be sent them
	Notes   []Note // which apply after the parts
}

// Part is whole operations of the live protocol, for some seats.
type Part struct {
	Ops  []byte
	To   []Seat
	Kind Kind

	// Broadcasts counts the messages in a part of that kind.
	Broadcasts int32
}

// Kind says how a part may be treated.
type Kind uint8

// The kinds of Part.
const (
	News       Kind = iota // what changed in a view
	Arrivals               // entities that come into view, which may be many at once
	Broadcasts             // events, which a client that is far behind may miss
	Personal               // for one player, who should not wait for it
)

// Note tells whoever keeps a seat's session something about it.
type Note struct {
	Seat Seat
	Kind NoteKind
	Text string // for the player, if it is Dismissed
}

// NoteKind is what a Note says.
type NoteKind uint8

// The kinds of Note.
const (
	Dismissed NoteKind = iota + 1 // the session must end
	Free                          // nothing more will name the seat
	Awaits                        // the shard has more, and wants a Report once this is taken
	Crossed                       // the character must be entered again, where it now is
)

// output builds a step's frames. Small parts share their memory.
type output struct {
	frames *Frames
	ops    []byte
	seats  []Seat

	// lastAtEnd says that the last part's bytes are the end of ops, and so can grow.
	lastAtEnd bool
}

// begin starts new frames, with about as much room as the last ones took.
func (o *output) begin(tick int64) {
	parts := 0
	if o.frames != nil {
		parts = len(o.frames.Parts)
	}
	*o = output{
		frames: &Frames{Tick: tick, Parts: make([]Part, 0, parts*5/4)},
		ops:    make([]byte, 0, len(o.ops)*5/4),
		seats:  make([]Seat, 0, len(o.seats)*5/4),
	}
}

// keep returns a copy of some operations that is never written to.
func (o *output) keep(ops []byte) []byte {
	if len(ops) >= Large {
		return bytes.Clone(ops)
	}
	start := len(o.ops)
	o.ops, o.lastAtEnd = append(o.ops, ops...), false
	return o.ops[start:]
}

// add adds a part, whose operations come from keep, for the seats of some lists.
func (o *output) add(p Part, lists ...[]Seat) {
	if len(p.Ops) == 0 {
		return
	}
	first := len(o.seats)
	for _, list := range lists {
		o.seats = append(o.seats, list...)
	}
	p.To = o.seats[first:]
	o.frames.Parts, o.lastAtEnd = append(o.frames.Parts, p), false
}

func (o *output) last() *Part {
	if n := len(o.frames.Parts); n > 0 {
		return &o.frames.Parts[n-1]
	}
	return &Part{}
}

// share adds operations that come from keep for one seat, which joins the last
// part if that has the same.
func (o *output) share(seat Seat, kind Kind, ops []byte) {
	last := o.last()
	if len(ops) == 0 || len(last.Ops) != len(ops) || &last.Ops[0] != &ops[0] {
		o.add(Part{Ops: ops, Kind: kind}, []Seat{seat})
		return
	}
	first := len(o.seats) - len(last.To)
	o.seats = append(o.seats, seat)
	last.To, o.lastAtEnd = o.seats[first:], false
}

// tell adds a copy of some operations for one seat. They join the last part if
// that is for the seat alone, and both are small.
func (o *output) tell(seat Seat, kind Kind, ops []byte) {
	if len(ops) == 0 {
		return
	}
	last := o.last()
	if o.lastAtEnd && last.To[0] == seat && last.Kind == kind && len(last.Ops)+len(ops) < Large {
		start := len(o.ops) - len(last.Ops)
		o.ops = append(o.ops, ops...)
		last.Ops = o.ops[start:]
		return
	}
	o.add(Part{Ops: o.keep(ops), Kind: kind}, []Seat{seat})
	o.lastAtEnd = len(ops) < Large
}

func (o *output) note(n Note) { o.frames.Notes = append(o.frames.Notes, n) }
