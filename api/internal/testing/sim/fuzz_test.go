package sim

import (
	"bytes"
	"slices"
	"testing"

	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// A fuzzer's bytes are a script. Each step is a kind, a length and that many bytes.
func step(kind byte, data ...byte) []byte { return append([]byte{kind, byte(len(data))}, data...) }

func steps(script []byte, play func(kind byte, data []byte)) {
	for n := 0; len(script) >= 2 && n < 100; n++ {
		end := min(2+int(script[1]), len(script))
		play(script[0], bytes.Clone(script[2:end]))
		script = script[end:]
	}
}

// signed returns a script's byte as a number from -128 to 127, or 0 if it lacks it.
func signed(data []byte, i int) int32 {
	if i < len(data) {
		return int32(int8(data[i]))
	}
	return 0
}

func scriptVec(data []byte) move.Vec {
	shift := signed(data, 3) & 31
	return move.Vec{X: signed(data, 0) << shift, Y: signed(data, 1) << shift, Z: signed(data, 2) << shift}
}

// FuzzServer has a player send anything at all. It must keep to its speed and
// the walls, and a bystander must go on seeing the truth.
func FuzzServer(f *testing.F) {
	const (
		wait = iota
		datagram
		packet
		rider
		stream
		message
		legs
		readdress
		kinds
	)
	input := wire.AppendInput(nil, &feed.Input{Epoch: 1, Complete: someTick + 6, Legs: []move.Leg{{Tick: someTick + 4, Velocity: move.Vec{X: 900}, Pose: move.Pose{Animation: 1}}}})
	f.Add(slices.Concat(step(rider, input...), step(wait, 30)))
	f.Add(slices.Concat(step(legs, 100, 10, 0, 3, 20, 10), step(wait, 10), step(legs, 200, 0, 9, 0, 3, 40), step(readdress), step(wait, 9)))
	f.Add(slices.Concat(step(message, []byte(`"hi"`)...), step(stream, byte(wire.OpMessage), 3, 1, 'x'), step(wait, 2), step(stream, 0, 0)))
	f.Add(slices.Concat(step(datagram, 1, 2, 3), step(packet, (&wire.Packet{Ack: 9, Lossy: true, Gaps: []wire.Span{{Start: 0, End: 50}}, Offset: 7, Data: []byte{1}}).Append(nil)...)))
	f.Add(append(bytes.Repeat(step(wait, 31), 4), step(wait, 20)...)) // it times out in the last tick
	f.Fuzz(func(t *testing.T, script []byte) {
		const wallX = 12
		r := newRig(t, Options{Maps: corridor(wallX)})
		bystander, p := r.join(at(2.5, 2.5)), r.puppet(at(4.5, 4.5))
		r.police(p.id, wallX)
		steps(script, func(kind byte, data []byte) {
			switch kind % kinds {
			case wait:
				r.Run(int64(signed(data, 0)&31) * move.TickMillis)
			case datagram:
				p.Send(append(p.sealer.Seal(nil, nil)[:6], data...))
			case packet:
				p.send(data)
			case rider:
				p.ride(data)
			case stream:
				p.link.Write(data)
				p.ride(nil)
			case message:
				p.link.Write(wire.AppendMessage(nil, feed.Message{Name: echo.Name(), JSON: data}))
				p.ride(nil)
			case legs:
				to := int64(signed(data, 5))
				p.claim(to-1-int64(signed(data, 4)&127), to, scriptVec(data))
			case readdress:
				p.Readdress()
			}
		})
		if r.Run(3500); !r.online(p.id) {
			r.Run(500) // it may have timed out just now, and the news is on its way
		}
		r.must(r.audit())
		if bystander.Sessions != 1 || bystander.corrections() != 0 {
			t.Error("the bystander was disturbed")
		}
	})
}

// FuzzClient has a server send anything at all, while the game goes on using
// the replica. It must neither panic nor hang, and its packets must stay valid.
func FuzzClient(f *testing.F) {
	const (
		wait = iota
		packet
		stream
		op
		steer
		record
		walk
		terrain
		kinds
	)
	body := move.Body{Position: move.Vec{X: 640, Y: 640}, Size: move.DefaultSize, Speed: 128}
	welcome := slices.Concat(
		wire.AppendNumber(nil, wire.OpTick, someTick), wire.AppendNumber(nil, wire.OpWelcome, 1), wire.AppendMap(nil, "field", 1),
		wire.AppendEnter(nil, someTick, &feed.Entity{Handle: 1, ID: 1, Track: someTrack()}),
		wire.AppendEnter(nil, someTick, &feed.Entity{Handle: 200, ID: 2, Track: someTrack()}),
		wire.AppendCorrection(nil, feed.Correction{Cause: feed.Placed, Epoch: 1, Tick: someTick, Body: body}), wire.AppendEmpty(nil, wire.OpEnd),
	)
	begin := slices.Concat(step(stream, welcome...), step(terrain), step(record, 3, 3, 0, 8), step(wait, 20))
	for _, v := range readVectors[struct{ Bytes hexBytes }](f, "wire.json", nil) {
		f.Add(slices.Concat(begin, step(stream, v.Bytes...), step(wait, 30), step(op, byte(wire.OpEnd)), step(steer, 50, 9), step(walk, 9, 2, 0, 8), step(packet, v.Bytes...)))
	}
	// The map changes under a recorded path, and the correction is yet to come.
	f.Add(slices.Concat(begin, step(record, 4, 3, 0, 8), step(stream, wire.AppendMap(nil, "cave", 1)...), step(wait, 60)))
	walls := plan{Bounds: [4]int32{0, 0, 16, 16}, Walls: [][4]int32{{6, 0, 1, 9}}}
	f.Fuzz(func(t *testing.T, script []byte) {
		now, offset, r := int64(0), 0, replica.New(0)
		var err error
		feedStream := func(data []byte) {
			err = r.Receive(now, (&wire.Packet{Time: uint16(epoch + now), Offset: uint32(offset), Data: data}).Append(nil), false)
			offset += len(data)
		}
		steps(script, func(kind byte, data []byte) {
			if err != nil {
				return
			}
			switch kind % kinds {
			case wait:
				now += int64(signed(data, 0)&127) * 10
			case packet:
				err = r.Receive(now, data, kind >= 128)
			case stream:
				feedStream(data)
			case op:
				if len(data) > 0 && len(data) < 128 {
					feedStream(slices.Insert(data, 1, byte(len(data)-1)))
				}
			case steer:
				r.Steer(now, scriptVec(data))
			case record:
				r.Record(r.ServerTime(now), scriptVec(data).Point())
			case walk:
				r.WalkTo(now, scriptVec(data), 64)
			case terrain:
				r.SetTerrain(now, walls)
			}
			if err == nil {
				use(t, now, r)
			}
		})
	})
}

func use(t *testing.T, now int64, r *replica.Replica) {
	for _, e := range r.Entities {
		r.Play(now, e)
	}
	r.Poll(now, func(packet []byte) {
		var p wire.Packet
		if len(packet) > wire.MaxPacket || p.Read(packet) != nil || len(p.Rider) > 0 && wire.ReadInput(p.Rider, someTick, new(feed.Input)) != nil {
			t.Fatalf("it sent %x", packet)
		}
	})
}
