package sim

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// vectors collects cases, and checks that each decodes to what was encoded.
type vectors struct {
	t     *testing.T
	cases []object
}

func (v *vectors) add(kind string, encoded []byte, fields object) {
	fields["kind"], fields["bytes"] = kind, hexBytes(encoded)
	v.cases = append(v.cases, fields)
}

func (v *vectors) same(got, want any, err error) {
	if v.t.Helper(); err != nil || !reflect.DeepEqual(got, want) {
		v.t.Errorf("decoded %+v, %v; want %+v", got, err, want)
	}
}

// op adds an operation, and returns its body.
func (v *vectors) op(name string, encoded []byte, fields object) []byte {
	fields["op"] = name
	v.add("op", encoded, fields)
	link := wire.NewLink(0, 1<<20)
	link.Receive(0, &wire.Packet{Data: encoded})
	op, body, err := link.ReadOp()
	v.same(op, wire.Op(encoded[0]), err)
	return body
}

func TestWireVectors(t *testing.T) {
	v := &vectors{t: t}
	v.packets()
	v.datagrams()
	v.inputs()
	v.plainOps()
	v.entityOps()
	v.moves()
	checkVectors(t, "wire.json", v.cases)
}

func (v *vectors) packets() {
	for _, p := range []wire.Packet{
		{Time: 0x1234, Ack: 5},
		{Probe: []byte("12345678")},
		{Close: wire.Kicked, Data: []byte("Bye")},
		{Time: 65535, Echo: 700, HasEcho: true, Ack: 1<<24 - 1, Rider: []byte{1, 2, 3}, Offset: 0xabcdef, Data: []byte{2, 0}},
		{Time: 9, HasEcho: true, Lossy: true, Ack: 300, Gaps: []wire.Span{{Start: 0, End: 1100}, {Start: 2200, End: 2207}}},
	} {
		var read wire.Packet
		err := read.Read(p.Append(nil))
		v.same(read, p, err)
		v.add("packet", p.Append(nil), object{
			"time": p.Time, "echo": p.Echo, "hasEcho": p.HasEcho, "lossy": p.Lossy, "ack": p.Ack,
			"gaps":  each(p.Gaps, func(s wire.Span) [2]int64 { return [2]int64{s.Start, s.End} }),
			"probe": hexBytes(p.Probe), "close": p.Close, "rider": hexBytes(p.Rider), "offset": p.Offset, "data": hexBytes(p.Data),
		})
	}
}

func (v *vectors) datagrams() {
	const session = 0x01020304
	keys := wire.Keys{Client: "000102030405060708090a0b0c0d0e0f", Server: "101112131415161718191a1b1c1d1e1f"}
	clientSealer, clientOpener, _ := wire.ClientEnd(session, keys)
	serverSealer, serverOpener, _ := wire.ServerEnd(keys)
	packet := (&wire.Packet{Time: 0x1234, Ack: 5}).Append(nil)
	seal := func(from, key string, sealer *wire.Sealer, opener *wire.Opener) {
		for counter := 1; counter <= 1<<16+1; counter++ {
			if datagram := sealer.Seal(nil, packet); counter&0x3fff == 1 {
				opened, _, _ := opener.Open(bytes.Clone(datagram))
				v.same(opened, packet, nil)
				v.add("datagram", datagram, object{"from": from, "key": key, "session": session, "counter": counter, "packet": hexBytes(packet)})
			}
		}
	}
	seal("client", keys.Client, clientSealer, serverOpener)
	seal("server", keys.Server, serverSealer, clientOpener)
}

func (v *vectors) inputs() {
	for _, in := range []feed.Input{
		{Epoch: 1, Complete: someTick, Position: move.Vec{X: 2688, Y: 640}, Shown: epoch - 250},
		{Epoch: 300, Complete: someTick + 1, Position: move.Vec{X: -1 << 29, Y: 1 << 29, Z: 7}, Shown: epoch + 60, Legs: []move.Leg{
			{Tick: someTick - 100, Velocity: move.Vec{X: 64}},
			{Tick: someTick - 2, Velocity: move.Vec{X: -45, Y: 45, Z: 1}, Pose: move.Pose{Facing: move.Facing{1, -2, 90, -90}, Animation: 200}},
			{Tick: someTick},
		}},
	} {
		var read feed.Input
		encoded := wire.AppendInput(nil, &in)
		err := wire.ReadInput(encoded, someTick+3, &read)
		v.same(read, in, err)
		v.add("input", encoded, object{"epoch": in.Epoch, "complete": in.Complete, "position": vec(in.Position), "shown": in.Shown, "legs": each(in.Legs, legJSON)})
	}
	encoded := wire.AppendInputAck(nil, 300, someTick-2)
	epoch, complete, err := wire.ReadInputAck(encoded, someTick)
	v.same([]int64{int64(epoch), complete}, []int64{300, someTick - 2}, err)
	v.add("inputAck", encoded, object{"now": someTick, "epoch": epoch, "complete": complete})
}

func (v *vectors) plainOps() {
	number := func(name string, op wire.Op, n uint64) {
		read, err := wire.ReadNumber(v.op(name, wire.AppendNumber(nil, op, n), object{"number": n}))
		v.same(read, n, err)
	}
	number("tick", wire.OpTick, someTick)
	number("welcome", wire.OpWelcome, 1<<53-1)
	number("pace", wire.OpPace, 2)
	number("leave", wire.OpLeave, 300)
	v.op("end", wire.AppendEmpty(nil, wire.OpEnd), object{})
	v.op("reset", wire.AppendEmpty(nil, wire.OpReset), object{})

	name, revision, err := wire.ReadMap(v.op("map", wire.AppendMap(nil, "maps/Höhle", 12), object{"name": "maps/Höhle", "revision": 12}))
	v.same([]any{name, revision}, []any{"maps/Höhle", uint64(12)}, err)

	view := wire.View{Distance: 32, Tiles: patch.Rect{X: -64, Width: 96, Height: 64}, Zones: patch.Rect{X: -2, Width: 3, Height: 2}}
	readView, err := wire.ReadView(v.op("view", wire.AppendView(nil, view), object{"distance": view.Distance, "tiles": rect(view.Tiles), "zones": rect(view.Zones)}))
	v.same(readView, view, err)

	zones := []feed.ZoneVersion{{Coord: patch.Coord{X: -2, Y: 1}, Version: 130, Hash: patch.Hash{1, 2, 15: 255}}, {Version: 1}}
	readZones, err := wire.ReadZones(v.op("zones", wire.AppendZones(nil, zones), object{"zones": each(zones, func(z feed.ZoneVersion) object {
		return object{"x": z.Coord.X, "y": z.Coord.Y, "version": z.Version, "hash": hexBytes(z.Hash[:])}
	})}))
	v.same(readZones, zones, err)

	m := feed.Message{Name: "chat", From: 7, JSON: []byte(`{"text":"héllo"}`)}
	readMessage, err := wire.ReadMessage(v.op("message", wire.AppendMessage(nil, m), object{"name": m.Name, "from": m.From, "json": string(m.JSON)}))
	v.same(readMessage, m, err)

	c := feed.Correction{Cause: feed.Placed, Epoch: 3, Tick: someTick, Body: move.Body{Position: move.Vec{X: -2688, Y: 640, Z: 3}, Size: 154, Speed: 128, MinZ: -1, MaxZ: 512, Spent: 99}}
	readCorrection, err := wire.ReadCorrection(v.op("correction", wire.AppendCorrection(nil, c), object{"cause": c.Cause, "epoch": c.Epoch, "tick": c.Tick, "body": bodyJSON(c.Body)}))
	v.same(readCorrection, c, err)
}

func (v *vectors) entityOps() {
	changes := []feed.Component{{Name: "health", JSON: []byte(`{"now":7}`)}, {Name: "removed"}}
	list := each(changes, func(c feed.Component) [2]string { return [2]string{c.Name, string(c.JSON)} })

	e := feed.Entity{Handle: 200, ID: 70_000, Kind: "player", Name: "Åsa", Components: changes[:1], Track: someTrack()}
	readEntity, err := wire.ReadEnter(v.op("enter", wire.AppendEnter(nil, someTick, &e), object{
		"now": someTick, "handle": e.Handle, "id": e.ID, "entityKind": e.Kind, "name": e.Name, "components": list[:1], "track": trackJSON(e.Track),
	}), someTick)
	v.same(readEntity, e, err)

	handle, read, err := wire.ReadComponents(v.op("components", wire.AppendComponents(nil, 200, changes), object{"handle": 200, "components": list}))
	v.same([]any{handle, read}, []any{uint32(200), changes}, err)

	for _, o := range []feed.Owned{{ID: 9, Components: changes}, {ID: 9, Lost: true}} {
		read, err := wire.ReadOwned(v.op("owned", wire.AppendOwned(nil, o), object{"id": o.ID, "lost": o.Lost, "components": list[:len(o.Components)]}))
		v.same(read, o, err)
	}
}

type legsByHandle map[uint32][]move.Leg

func (l legsByHandle) AddLeg(handle uint32, leg move.Leg) { l[handle] = append(l[handle], leg) }
func (l legsByHandle) LastLeg(handle uint32) (move.Leg, bool) {
	return l[handle][len(l[handle])-1], true
}

// moves has a leg in every form.
func (v *vectors) moves() {
	var changes []*feed.Change
	got, want := legsByHandle{}, legsByHandle{}
	for i, edit := range []func(*move.Leg){
		func(l *move.Leg) { l.Velocity = move.Vec{} },
		func(l *move.Leg) { l.Velocity = l.Velocity.Add(move.Vec{X: -32, Y: 31}) },
		func(l *move.Leg) { l.Velocity = move.Vec{X: -128, Y: 127} },
		func(l *move.Leg) { l.Velocity = move.Vec{X: -2048, Y: 2047, Z: -1} },
		func(l *move.Leg) { l.Velocity = move.Vec{X: move.MaxSpeed} },
		func(l *move.Leg) { l.From = move.Vec{X: -move.MaxCoordinate, Y: move.MaxCoordinate, Z: 77} },
		func(l *move.Leg) { l.Facing = move.Facing{} },
		func(l *move.Leg) { l.Facing = move.Facing{0, 0, -127, 0} },
		func(l *move.Leg) { l.Facing, l.Animation = move.Facing{64, -64, 63, -63}, 255 },
	} {
		before := move.Leg{Tick: someTick - 500, From: move.Vec{X: 1000, Y: -1000}, Velocity: move.Vec{X: 60, Y: -20}, Pose: move.Pose{Facing: move.Facing{0, 0, 0, 127}}}
		leg := before
		leg.Tick = someTick - int64(i*i) - 1
		leg.From = before.At(leg.Tick)
		edit(&leg)
		c := &feed.Change{Handle: uint32(1 + 3*i*i), Before: before, Legs: []move.Leg{leg}}
		if i%4 == 1 {
			c.Legs = append(c.Legs, move.Leg{Tick: someTick, From: leg.At(someTick), Pose: leg.Pose})
		}
		changes, got[c.Handle], want[c.Handle] = append(changes, c), []move.Leg{before}, append([]move.Leg{before}, c.Legs...)
	}
	err := wire.ReadMoves(v.op("moves", wire.AppendMoves(nil, someTick, changes), object{"now": someTick, "movers": each(changes, func(c *feed.Change) object {
		return object{"handle": c.Handle, "before": legJSON(c.Before), "legs": each(c.Legs, legJSON)}
	})}), someTick, got)
	v.same(got, want, err)
}
