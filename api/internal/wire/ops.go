package wire

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/patch/varint"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// Op is the kind of an operation on the stream. Each is written as this byte,
// its body's length and the body. Readers skip unknown kinds, and bytes after
// the fields that they know.
type Op uint8

// The server's operations for one tick lie between an OpTick and an OpEnd. A
// client sends only OpMessage.
const (
	OpTick       Op = iota + 1 // ticks since the last OpTick, or since 0
	OpEnd                      // empty
	OpWelcome                  // the player's id
	OpPace                     // ticks between a moving client's reports
	OpMap                      // the map's name and revision
	OpView                     // what the player listens to
	OpZones                    // versions of static zones
	OpReset                    // every entity leaves, unless it enters again
	OpEnter                    // an entity comes into view
	OpLeave                    // an entity goes out of view
	OpMoves                    // legs
	OpComponents               // changed public components
	OpOwned                    // changed private components
	OpMessage                  // a game's message or event
	OpCorrection               // the true state of the player's body
)

func beginOp(b []byte, op Op) (_ []byte, start int) { return append(b, byte(op), 0), len(b) + 2 }

// endOp fills in the length of the body that begins at start.
func endOp(b []byte, start int) []byte {
	var length [binary.MaxVarintLen64]byte
	n := binary.PutUvarint(length[:], uint64(len(b)-start))
	return slices.Replace(b, start-1, start, length[:n]...)
}

// AppendEmpty appends an operation with no body.
func AppendEmpty(b []byte, op Op) []byte { return append(b, byte(op), 0) }

// AppendNumber appends an operation whose body is one number.
func AppendNumber(b []byte, op Op, n uint64) []byte {
	b, start := beginOp(b, op)
	return endOp(appendNumber(b, n), start)
}

// ReadNumber reads what AppendNumber wrote.
func ReadNumber(body []byte) (uint64, error) {
	r := readerOf(body)
	return r.number(), r.err()
}

// AppendMap appends an OpMap.
func AppendMap(b []byte, name string, revision uint64) []byte {
	b, start := beginOp(b, OpMap)
	return endOp(appendNumber(varint.AppendBytes(b, name), revision), start)
}

// ReadMap reads the body of an OpMap.
func ReadMap(body []byte) (name string, revision uint64, err error) {
	r := readerOf(body)
	return r.string(), r.number(), r.err()
}

// View is the body of an OpView.
type View struct {
	Distance int32      // tiles that the player is sure to see
	Tiles    patch.Rect // the tiles that it listens to
	Zones    patch.Rect // the static zones that it should hold
}

// AppendView appends an OpView.
func AppendView(b []byte, v View) []byte {
	b, start := beginOp(b, OpView)
	t, z := v.Tiles, v.Zones
	return endOp(varint.AppendInt32s(b, v.Distance, t.X, t.Y, t.Width, t.Height, z.X, z.Y, z.Width, z.Height), start)
}

// ReadView reads the body of an OpView.
func ReadView(body []byte) (View, error) {
	r := readerOf(body)
	return View{r.Int32(), r.rect(), r.rect()}, r.err()
}

func (r *reader) rect() patch.Rect {
	return patch.Rect{X: r.Int32(), Y: r.Int32(), Width: r.Int32(), Height: r.Int32()}
}

// AppendZones appends an OpZones.
func AppendZones(b []byte, zones []feed.ZoneVersion) []byte {
	b, start := beginOp(b, OpZones)
	b = appendNumber(b, len(zones))
	for _, z := range zones {
		b = append(appendNumber(varint.AppendInt32s(b, z.Coord.X, z.Coord.Y), z.Version), z.Hash[:]...)
	}
	return endOp(b, start)
}

// ReadZones reads the body of an OpZones.
func ReadZones(body []byte) (zones []feed.ZoneVersion, err error) {
	r := readerOf(body)
	for n := r.Count(); n > 0 && !r.Failed; n-- {
		z := feed.ZoneVersion{Coord: patch.Coord{X: r.Int32(), Y: r.Int32()}, Version: r.number()}
		copy(z.Hash[:], r.Take(len(z.Hash)))
		zones = append(zones, z)
	}
	return zones, r.err()
}

// AppendEnter appends an OpEnter. It names the tick that its legs count back
// from, so the same bytes serve in later ticks, until the entity changes.
func AppendEnter(b []byte, now int64, e *feed.Entity) []byte {
	b, start := beginOp(b, OpEnter)
	b = appendNumber(appendNumber(b, e.Handle), e.ID)
	b = appendComponents(varint.AppendBytes(varint.AppendBytes(b, e.Kind), e.Name), e.Components)
	return endOp(appendTrack(appendFixed(b, uint32(now), 2), now, e.Track), start)
}

// ReadEnter reads the body of an OpEnter.
func ReadEnter(body []byte, now int64) (e feed.Entity, err error) {
	r := readerOf(body)
	e = feed.Entity{Handle: r.uint32(), ID: r.number(), Kind: r.string(), Name: r.string(), Components: r.components()}
	now = Expand(r.fixed(2), 16, now)
	e.Track, err = readTrack(r.Rest, now) // which fails if r has
	return e, err
}

// AppendComponents appends an OpComponents.
func AppendComponents(b []byte, handle uint32, changes []feed.Component) []byte {
	b, start := beginOp(b, OpComponents)
	return endOp(appendComponents(appendNumber(b, handle), changes), start)
}

// ReadComponents reads the body of an OpComponents.
func ReadComponents(body []byte) (handle uint32, changes []feed.Component, err error) {
	r := readerOf(body)
	return r.uint32(), r.components(), r.err()
}

func appendComponents(b []byte, components []feed.Component) []byte {
	b = appendNumber(b, len(components))
	for _, c := range components {
		b = varint.AppendBytes(varint.AppendBytes(b, c.Name), c.JSON)
	}
	return b
}

func (r *reader) components() (components []feed.Component) {
	for n := r.Count(); n > 0 && !r.Failed; n-- {
		components = append(components, feed.Component{Name: r.string(), JSON: append([]byte(nil), r.Bytes()...)})
	}
	return components
}

// AppendMessage appends an OpMessage.
func AppendMessage(b []byte, m feed.Message) []byte {
	b, start := beginOp(b, OpMessage)
	return endOp(varint.AppendBytes(appendNumber(varint.AppendBytes(b, m.Name), m.From), m.JSON), start)
}

// ReadMessage reads the body of an OpMessage.
func ReadMessage(body []byte) (feed.Message, error) {
	r := readerOf(body)
	return feed.Message{Name: r.string(), From: r.number(), JSON: bytes.Clone(r.Bytes())}, r.err()
}

// AppendCorrection appends an OpCorrection, after an OpPush if it has a push.
func AppendCorrection(b []byte, c feed.Correction) []byte {
	if c.Push.Ticks > 0 {
		b = AppendPush(b, c.Push)
	}
	b, start := beginOp(b, OpCorrection)
	b = appendNumber(appendNumber(append(b, byte(c.Cause)), c.Epoch), c.Tick)
	body, p := c.Body, c.Body.Position
	b = varint.AppendInt32s(b, p.X, p.Y, p.Z, body.Size, body.Speed, body.MinZ, body.MaxZ, body.Spent)
	if body.Passes != 0 {
		b = append(b, byte(body.Passes))
	}
	return endOp(b, start)
}

// ReadCorrection reads the body of an OpCorrection.
func ReadCorrection(body []byte) (feed.Correction, error) {
	r := readerOf(body)
	c := feed.Correction{Cause: feed.Cause(r.fixed(1)), Epoch: r.uint32(), Tick: int64(r.UpTo(MaxTick))}
	b := &c.Body
	b.Position, b.Size, b.Speed, b.MinZ, b.MaxZ, b.Spent = r.vec(), r.Int32(), r.Int32(), r.Int32(), r.Int32(), r.Int32()
	if len(r.Rest) > 0 {
		b.Passes = patch.Classes(r.fixed(1))
	}
	if b.Size < 2 || b.Size > move.MaxSize || b.Speed < 0 || b.Speed > move.MaxSpeed {
		r.Fail()
	}
	return c, r.err()
}
