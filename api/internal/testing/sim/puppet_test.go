package sim

import (
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// puppet is a client that holds a session's keys, and sends whatever it is told.
type puppet struct {
	*Host
	id     world.ID
	entry  wire.Entry
	sealer *wire.Sealer
	link   wire.Link
	epoch  uint32
	closed wire.Reason
}

// admit returns a puppet that has yet to send anything.
func (r *rig) admit(id world.ID, resume uint32) *puppet {
	r.t.Helper()
	entry, err := r.HubOf(id).Admit(r.Now, id, resume, "")
	r.must(err)
	sealer, opener, err := wire.ClientEnd(entry.Session, entry.Keys)
	r.must(err)
	p := &puppet{Host: r.NewHost(), id: id, entry: entry, sealer: sealer, link: wire.NewLink(r.Now, 2<<20)}
	p.Receive = func(datagram []byte) {
		var packet wire.Packet
		if plain, _, ok := opener.Open(datagram); ok && packet.Read(plain) == nil {
			p.take(&packet)
		}
	}
	return p
}

func (r *rig) puppet(place world.Place) *puppet {
	p := r.admit(r.character(place), 0)
	r.await("a puppet's joining", 5000, func() bool { p.hello(); return p.epoch != 0 })
	return p
}

func (p *puppet) take(packet *wire.Packet) {
	switch {
	case packet.Close != 0:
		p.closed = packet.Close
	case packet.Probe != nil:
		p.send((&wire.Packet{Probe: packet.Probe}).Append(nil))
	default:
		p.link.Receive(p.sim.Now, packet)
		for op, body, _ := p.link.ReadOp(); op != 0; op, body, _ = p.link.ReadOp() {
			if c, err := wire.ReadCorrection(body); op == wire.OpCorrection && err == nil {
				p.epoch = c.Epoch
			}
		}
	}
}

func (p *puppet) send(packet []byte) { p.Send(p.sealer.Seal(nil, packet)) }
func (p *puppet) hello()             { p.send((&wire.Packet{Probe: make([]byte, wire.ProbeBytes)}).Append(nil)) }

// ride sends the link's next packet, with a rider.
func (p *puppet) ride(rider []byte) {
	var packet wire.Packet
	p.link.Due(p.sim.Now)
	p.link.Next(p.sim.Now, &packet, rider)
	p.send(packet.Append(nil))
}

// claim says that it moved at a velocity between two ticks, counted from now.
func (p *puppet) claim(from, to int64, velocity move.Vec) {
	now := p.sim.Now / move.TickMillis
	in := feed.Input{Epoch: p.epoch, Complete: now + to}
	for tick := from; tick < min(to, from+feed.MaxInputLegs); tick++ {
		in.Legs = append(in.Legs, move.Leg{Tick: now + tick, Velocity: velocity})
	}
	p.ride(wire.AppendInput(nil, &in))
}

// corridor is a map with a wall, one tile thick, all the way across at an x.
func corridor(wallX int32) []*world.MapData {
	return []*world.MapData{Painted(NewMap("field", patch.Rect{Width: wallX + 20, Height: 8}), true, patch.Rect{X: wallX, Width: 1, Height: 8})}
}

// police fails the test once a character in a corridor has gone further than 10
// tiles a second allow, plus one tile, or has got into or past the wall.
func (r *rig) police(id world.ID, wallX int32) (travelled *float64) {
	began, last := r.Now, r.position(id)
	travelled = new(float64)
	r.AfterTick = func() {
		p := r.position(id)
		*travelled, last = *travelled+p.Distance(last), p
		if seconds := float64(r.Now-began) / 1000; *travelled > 10*seconds+1 {
			r.t.Fatalf("it travelled %.2f tiles in %.2f s", *travelled, seconds)
		}
		if p.X < 0.3 || p.X > float64(wallX)-0.3 || p.Y < 0.3 || p.Y > 7.7 || p.Z != 0 {
			r.t.Fatalf("it got to %v", p)
		}
	}
	return travelled
}
