package sim

import (
	"encoding/json"
	"fmt"

	"github.com/everacre/everacre/api/internal/bots"
	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// follower is a client that follows its character from shard to shard.
type follower struct {
	realm   *shardedRealm
	id      world.ID
	network bots.Network
	steady  bool // it never logs out, and is in the group
	resting bool

	*replica.Sealed // nil between sessions
	host            *Host
	holder          *holder
	crossed         *replica.Replica // whose messages the next session must send
	session, resume uint32
	ready           bool
	heading         move.Point

	said          int
	got, expected map[string][]int // by the message's name
	joins, leaves int
}

func (f *follower) playing() bool { return f.Sealed != nil && f.ready && f.Closed == 0 }

func (f *follower) enter() {
	r := f.realm
	name, _, err := oneOf(r, r.machines).db.ShardOf(f.id)
	r.must(err)
	h := r.current[name]
	if h == nil {
		return
	}
	entry, err := h.hub.Admit(r.Now, f.id, f.resume, "", "collision", "crossing")
	if err != nil {
		f.resume = 0 // a session that it gave up on has the character
		return
	}
	session, err := replica.NewSealed(r.Now, entry)
	r.must(err)
	f.Sealed, f.holder, f.session, f.ready, f.host = session, h, entry.Session, false, r.NewHost()
	f.host.Network = f.network
	f.host.Receive = func(datagram []byte) {
		if f.Sealed == session {
			session.Receive(r.Now, datagram)
			f.react()
			if !f.ready {
				session.Poll(r.Now, f.send)
			}
		}
	}
}

func (f *follower) send(datagram []byte) {
	h, from := f.holder, f.host.Address
	f.host.Carry(datagram, func(datagram []byte) {
		if !h.dead {
			h.hub.Receive(f.realm.Now, from, datagram)
			h.flush()
		}
	})
}

func (f *follower) react() {
	if f.Ready && !f.ready {
		if f.ready, f.resume = true, f.session; f.crossed != nil {
			if len(f.crossed.Unhandled()) > 0 {
				f.realm.see("a message follows a crossing")
			}
			if f.realm.planted != "dropped message" {
				f.Follow(f.crossed)
			}
			f.crossed = nil
		}
	}
	for _, e := range f.Events {
		if e.Kind == replica.Received {
			var n int
			f.realm.must(json.Unmarshal(e.JSON, &n))
			f.got[e.Name] = append(f.got[e.Name], n)
		}
	}
	f.Events = f.Events[:0]
}

func (f *follower) poll() {
	r := f.realm
	if r.idle > 0 {
		return
	}
	r.After(move.TickMillis, f.poll)
	if f.Sealed != nil && (f.Closed != 0 || f.holder.dead) {
		if f.Crossed {
			r.see("a client follows a crossing")
			f.crossed = f.Replica
		}
		f.logOut()
	}
	if f.Sealed == nil && !f.resting {
		f.enter()
	}
	if f.playing() {
		f.play()
	}
	if f.Sealed != nil {
		f.Poll(r.Now, f.send)
	}
}

// play heads for a warp or an edge, and has the game do things.
func (f *follower) play() {
	r := f.realm
	if f.Terrain() == nil {
		f.SetTerrain(r.Now, openGround{})
	}
	if r.chance(10) {
		f.heading = oneOf(r, []move.Point{{X: 10}, {Y: -10}, {}})
	}
	if r.quiet {
		f.heading = move.Point{}
	}
	f.Steer(r.Now, f.heading.PerTick())
	if !r.quiet && r.chance(3) {
		f.said++
		r.must(f.Send(request.Name(), fmt.Append(nil, f.said)))
		f.expected[request.Name()] = append(f.expected[request.Name()], f.said)
	}
}

func (f *follower) logOut() {
	if f.Sealed != nil {
		f.Goodbye(f.send)
		f.Sealed = nil
	}
}
