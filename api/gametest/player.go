package gametest

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// longestWalk is how long WalkTo may take.
const longestWalk = time.Hour

// Player is one session of a character. It knows only what a client would.
type Player struct {
	realm   *Realm
	id      world.ID
	session *session // nil once it has ended
	kicked  string

	velocity move.Vec // that it steers by

	messages []Message
	events   []Event
}

// Create makes a character, with options for the game's OnCreate hooks. Its account
// is "account of " and its name.
func (r *Realm) Create(name string, options any) (refusal error) {
	r.t.Helper()
	var data json.RawMessage
	if options != nil {
		data = r.encode(options)
	}
	return r.Do(func(tx *world.Tx) error {
		_, err := tx.CreateCharacterWith("account of "+name, name, data)
		return err
	})
}

// Join brings a character online, and makes it first if there is none of that name.
// One who is online already is taken over. If the game keeps it out, Kicked says why.
func (r *Realm) Join(name string) *Player {
	r.t.Helper()
	var id world.ID
	r.check(r.parts[0].World.Run(func(tx *world.Tx) error {
		if found, ok := tx.LocateName(name); ok {
			id = found.ID
			return nil
		}
		character, err := tx.CreateCharacter("account of "+name, name)
		if err != nil {
			return fmt.Errorf("cannot make the character %q: %w", name, err)
		}
		id = character.ID()
		return nil
	}))
	for _, other := range r.players() {
		if other.id == id {
			other.unseat()
		}
	}
	p := &Player{realm: r, id: id}
	p.session, r.joined = newSession(r.now, p), append(r.joined, p)
	r.tick() // it joins after this one
	r.arrive()
	r.settle()
	r.check(nil)
	return p
}

func (r *Realm) encode(value any) json.RawMessage {
	r.t.Helper()
	data, err := json.Marshal(value)
	r.check(err)
	return data
}

// ID returns the character's id.
func (p *Player) ID() world.ID { return p.id }

// Online reports whether the session still lasts.
func (p *Player) Online() bool { return p.session != nil }

// Kicked returns the reason that the game gave for ending or refusing the session.
func (p *Player) Kicked() string { return p.kicked }

// Leave ends the session. What it was sent can still be read.
func (p *Player) Leave() {
	r := p.realm
	r.t.Helper()
	p.mustBeOnline()
	p.unseat()
	r.tick() // it leaves after this one
	r.settle()
	r.check(nil)
}

func (p *Player) mustBeOnline() {
	p.realm.t.Helper()
	switch {
	case p.Online():
	case p.kicked != "":
		p.realm.check(fmt.Errorf("player %d was sent away: %s", p.id, p.kicked))
	default:
		p.realm.check(fmt.Errorf("player %d is offline; use the player that Join returns", p.id))
	}
}

// Send sends a message with a value as its JSON, and plays the tick that handles it.
// It returns the text of a world.Failed that answers it, as a world.Refusal.
func (p *Player) Send(name string, value any) (refusal error) {
	r := p.realm
	r.t.Helper()
	p.mustBeOnline()
	data, before := r.encode(value), len(p.messages)
	if len(data) > feed.MaxMessage {
		r.check(fmt.Errorf("message %q has %d bytes of JSON; the limit is %d", name, len(data), feed.MaxMessage))
	}
	r.check(p.session.replica.Send(name, data))
	r.settle()
	r.check(nil)
	for _, m := range p.messages[before:] {
		var failure world.Failure
		if m.Name == world.Failed.Name() && json.Unmarshal(m.Value, &failure) == nil && failure.Message == name {
			return world.Refusal(failure.Text)
		}
	}
	return nil
}

// Steer sets the player's velocity, in tiles a second, for the time that passes next.
func (p *Player) Steer(velocity world.Point) {
	p.realm.t.Helper()
	p.mustBeOnline()
	p.steer(velocity.PerTick())
}

func (p *Player) steer(velocity move.Vec) {
	p.velocity = velocity
	p.session.replica.Steer(p.realm.now, velocity)
}

// WalkTo walks round the walls at full speed, and plays the ticks that it takes. It
// ends early if a warp or a hook moves the player, and fails if there is no way.
func (p *Player) WalkTo(to world.Point) {
	r := p.realm
	r.t.Helper()
	p.mustBeOnline()
	p.velocity = move.Vec{}
	walker, client := p.session, p.session.replica
	if !client.WalkTo(r.now, to.Vec(), math.MaxInt32) {
		from := p.Me().At
		r.check(fmt.Errorf("there is no way from (%g, %g) to (%g, %g) on the map %q", from.X, from.Y, to.X, to.Y, from.Map))
	}
	for n := ticksIn(longestWalk); walker.isCurrent() && client.Walking() && len(r.failures) == 0; n-- {
		if n == 0 {
			r.note(errors.New("the player has not arrived after an hour"))
		}
		r.tick()
	}
	client.Steer(r.now, move.Vec{})
	r.Wait(stoppingTicks * tick)
}
