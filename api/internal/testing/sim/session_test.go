package sim

import (
	"bytes"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// call is one line of a recorded session: a call on a replica, and what came out.
type call struct {
	Call string `json:"call"`
	Now  int64  `json:"now"`

	Packet    hexBytes    `json:"packet,omitempty"`
	Terrain   *plan       `json:"terrain,omitempty"`
	Vec       *[3]int32   `json:"vec,omitempty"`
	Speed     int32       `json:"speed,omitempty"`
	Position  [3]float64  `json:"position,omitzero"`
	Facing    move.Facing `json:"facing,omitzero"`
	Animation uint8       `json:"animation,omitempty"`
	Name      string      `json:"name,omitempty"`
	JSON      string      `json:"json,omitempty"`

	Out any `json:"out,omitempty"`
}

var eventNames = []string{"", "entered", "left", "changed", "ownedChanged", "received", "corrected", "mapChanged", "zonesChanged"}

// apply makes the call, and returns what came out.
func (c call) apply(t testing.TB, r *replica.Replica) any {
	var err error
	var out []any
	switch c.Call {
	case "receive":
		err = r.Receive(c.Now, c.Packet, false)
		for _, e := range r.Events {
			out = append(out, object{"kind": eventNames[e.Kind], "id": e.ID, "name": e.Name, "json": string(e.JSON), "cause": e.Cause})
		}
		r.Events = nil
	case "poll":
		r.Poll(c.Now, func(packet []byte) { out = append(out, hexBytes(bytes.Clone(packet))) })
	case "setTerrain":
		r.SetTerrain(c.Now, *c.Terrain)
	case "steer":
		r.Steer(c.Now, move.Vec{X: c.Vec[0], Y: c.Vec[1], Z: c.Vec[2]})
	case "walkTo":
		return r.WalkTo(c.Now, move.Vec{X: c.Vec[0], Y: c.Vec[1], Z: c.Vec[2]}, c.Speed)
	case "record":
		r.Record(r.ServerTime(c.Now), move.Point{X: c.Position[0], Y: c.Position[1], Z: c.Position[2]})
	case "setPose":
		r.SetPose(c.Now, move.Pose{Facing: c.Facing, Animation: c.Animation})
	case "send":
		err = r.Send(c.Name, []byte(c.JSON))
	case "look":
		return look(c.Now, r)
	}
	if err != nil {
		t.Fatalf("%s at %d: %v", c.Call, c.Now, err)
	}
	if out == nil {
		return nil
	}
	return out
}

func componentTexts(c replica.Components) map[string]string {
	texts := map[string]string{}
	for name, json := range c {
		texts[name] = string(json)
	}
	return texts
}

func look(now int64, r *replica.Replica) object {
	entities, owned := object{}, object{}
	for _, id := range slices.Sorted(maps.Keys(r.Entities)) {
		e := r.Entities[id]
		entities[strconv.FormatUint(id, 10)] = object{"sample": sampleJSON(r.Play(now, e)), "components": componentTexts(e.Components)}
	}
	for id, components := range r.Owned {
		owned[strconv.FormatUint(id, 10)] = componentTexts(components)
	}
	return object{
		"serverTime": r.ServerTime(now), "shown": r.Shown(now), "map": r.Map, "revision": r.Revision, "zones": len(r.Zones),
		"closed": r.Closed, "closedText": r.ClosedText, "entities": entities, "owned": owned,
	}
}

// TestRecordedSession replays a session that an earlier build recorded.
func TestRecordedSession(t *testing.T) {
	calls := readVectors(t, "session.json", func() []call { return recordSession(t) })
	r := replica.New(calls[0].Now)
	for i, c := range calls {
		if out := c.apply(t, r); !sameJSON(t, out, c.Out) {
			t.Fatalf("session.json:%d: %s gives\n%s\nwant\n%s", i+2, c.Call, marshal(t, out), marshal(t, c.Out))
		}
	}
	if r.Closed == 0 || len(r.Entities) == 0 {
		t.Error("the recording ends early")
	}
}

// tape is a client on a pipe that writes down its calls.
type tape struct {
	*rig
	test    *testing.T
	host    *Host
	replica *replica.Replica
	calls   []call
	ahead   int64
	up      func(packet []byte)
}

func (p *tape) now() int64 { return p.Now + p.ahead }

func (p *tape) call(c call) any {
	c.Now = p.now()
	c.Out = c.apply(p.test, p.replica)
	p.calls = append(p.calls, c)
	return c.Out
}

func (p *tape) Close() {}
func (p *tape) Flush() {}
func (p *tape) Send(packet []byte) {
	p.host.Carry(packet, func(packet []byte) { p.call(call{Call: "receive", Packet: packet}) })
}

func (p *tape) poll() {
	packets, _ := p.call(call{Call: "poll"}).([]any)
	for _, packet := range packets {
		p.host.Carry(packet.(hexBytes), p.up)
	}
	if p.replica.Ready && p.Now/move.TickMillis%8 == 0 {
		p.After(17, func() { p.call(call{Call: "look"}) })
	}
	p.After(move.TickMillis, p.poll)
}

// circle records a curve at about 60 frames a second.
func (p *tape) circle(frames int) {
	body, _ := p.replica.Body()
	for i := range frames {
		sin, cos := math.Sincos(float64(i) / 30)
		to := body.Position.Point().Add(move.Point{X: 2 * sin, Y: 2 - 2*cos}).Vec().Point()
		p.call(call{Call: "record", Position: point(to)})
		p.Run(17)
	}
}

func recordSession(t *testing.T) []call {
	wall, hidden := patch.Rect{X: 54, Y: 40, Width: 1, Height: 12}, patch.Rect{X: 40, Y: 56, Width: 30, Height: 1}
	field, cave := Painted(square("field", 128), true, wall), square("cave", 16)
	field.Rules.Walls = []patch.Rect{hidden}
	r := newRig(t, Options{Seed: 3, Network: bad, Maps: []*world.MapData{field, cave}})
	other, thing, me := r.join(at(45.5, 45.5)), r.spawn(at(90.5, 50.5)), r.character(at(50.5, 50.5))
	other.OnPoll = func() {
		sin, cos := math.Sincos(float64(r.Now/400) * 0.9)
		other.steer(4*cos, 4*sin)
	}
	p := &tape{rig: r, test: t, host: r.NewHost(), ahead: 5000 - r.Now}
	p.replica = replica.New(p.now())
	entry, err := r.HubOf(me).Admit(r.Now, me, 0, "")
	r.must(err)
	session, err := r.HubOf(me).Claim(entry.Ticket)
	r.must(err)
	r.HubOf(me).Plug(r.Now, session, p)
	p.up = func(packet []byte) { r.HubOf(me).ReceivePiped(r.Now, session, packet) }
	p.poll()
	r.Run(600)
	then := func(c call, millis int64) { p.call(c); r.Run(millis) }

	then(call{Call: "setTerrain", Terrain: &plan{rect(field.Bounds), [][4]int32{rect(wall)}}}, 110)
	then(call{Call: "steer", Vec: &[3]int32{60, -20, 0}}, 1200) // slides along the wall
	then(call{Call: "setPose", Facing: move.Facing{0, 0, 90, 90}, Animation: 2}, 100)
	r.edit(thing, func(e *world.Entity) { badge.Set(e, "new"); e.Steer(move.Point{X: 4}) })
	r.edit(me, func(e *world.Entity) { purse.Set(e, "3 coins"); e.SetSpeed(8) })
	then(call{Call: "send", Name: "echo", JSON: `"` + strings.Repeat("ab", 1500) + `"`}, 300)
	then(call{Call: "steer", Vec: &[3]int32{-30, 200, 0}}, 1500) // is corrected at the hidden wall
	then(call{Call: "steer", Vec: &[3]int32{}}, 600)
	then(call{Call: "walkTo", Vec: &[3]int32{46 * move.Unit, 50 * move.Unit, 0}, Speed: 64}, 2200)
	p.circle(90)
	r.Run(500)
	r.SetMap(Painted(field, true, patch.Rect{X: 1, Y: 1, Width: 1, Height: 1}))
	p.ahead += 3000 // the local clock jumps
	r.Run(2500)
	r.teleport(me, world.Place{Map: "cave", Point: move.Point{X: 3.5, Y: 3.5}})
	r.Run(700)
	then(call{Call: "setTerrain", Terrain: &plan{Bounds: rect(cave.Bounds), Walls: [][4]int32{}}}, 0)
	then(call{Call: "steer", Vec: &[3]int32{-64, 0, 0}}, 1000)
	r.edit(me, func(e *world.Entity) { e.Kick("The end.") })
	r.await("the kick", 3000, func() bool { return p.replica.Closed != 0 })
	then(call{Call: "look"}, 0)
	return p.calls
}
