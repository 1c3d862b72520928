package gametest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/world"
)

// Entity is what a player knows of an entity at one moment.
type Entity struct {
	ID         world.ID                   `json:"id"`
	Kind       string                     `json:"kind"`
	Name       string                     `json:"name"`
	At         world.Place                `json:"at"` // zero if it is out of view
	Components map[string]json.RawMessage `json:"components"`
}

// Message is a message that a player was sent.
type Message struct {
	Name  string          `json:"name"`
	About world.ID        `json:"about"` // 0 unless it was broadcast
	Value json.RawMessage `json:"value"`
}

// Event is a change in what a player knows of an entity.
type Event struct {
	Kind      string   `json:"kind"` // "entered", "left" or "changed"
	Entity    world.ID `json:"entity"`
	Component string   `json:"component,omitempty"` // that changed
}

// readEvents keeps what the client has heard, and gives it its map's walls.
func (p *Player) readEvents() {
	client := p.session.replica
	for _, e := range client.Events {
		id := world.ID(e.ID)
		switch e.Kind {
		case replica.Received:
			p.messages = append(p.messages, Message{e.Name, id, bytes.Clone(e.JSON)})
		case replica.Entered:
			p.events = append(p.events, Event{Kind: "entered", Entity: id})
		case replica.Left:
			p.events = append(p.events, Event{Kind: "left", Entity: id})
		case replica.Changed, replica.OwnedChanged:
			p.events = append(p.events, Event{"changed", id, e.Name})
		}
	}
	client.Events = client.Events[:0]
	client.SetTerrain(p.realm.now, p.session.part.World.Terrain(cmp.Or(client.Instance.Name, client.Map)))
}

// Received takes the messages of a name that the player has been sent, oldest first.
// With "", it takes all.
func (p *Player) Received(name string) []Message {
	taken := []Message{}
	p.messages = slices.DeleteFunc(p.messages, func(m Message) bool {
		wanted := name == "" || m.Name == name
		if wanted {
			taken = append(taken, m)
		}
		return wanted
	})
	return taken
}

// Events takes the events since the last call, oldest first.
func (p *Player) Events() []Event {
	taken := append([]Event{}, p.events...)
	p.events = nil
	return taken
}

// Me returns the player's own entity.
func (p *Player) Me() Entity {
	p.realm.t.Helper()
	p.mustBeOnline()
	return p.describe(uint64(p.id))
}

// Entities returns the other entities in view, oldest first.
func (p *Player) Entities() []Entity {
	p.realm.t.Helper()
	p.mustBeOnline()
	return describeAll(p, p.session.replica.Entities)
}

// Owned returns the entities that the player owns, oldest first.
func (p *Player) Owned() []Entity {
	p.realm.t.Helper()
	p.mustBeOnline()
	return describeAll(p, p.session.replica.Items)
}

// Shared returns the other entities that are shared with its groups, oldest first.
func (p *Player) Shared() []Entity {
	p.realm.t.Helper()
	p.mustBeOnline()
	return describeAll(p, p.session.replica.Shared)
}

// Find returns the oldest entity in view with a name or of a kind, or nil.
func (p *Player) Find(nameOrKind string) *Entity {
	p.realm.t.Helper()
	for _, e := range p.Entities() {
		if e.Name == nameOrKind || e.Kind == nameOrKind {
			return &e
		}
	}
	return nil
}

func describeAll[V any](p *Player, byID map[uint64]V) []Entity {
	all := []Entity{}
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		if world.ID(id) != p.id {
			all = append(all, p.describe(id))
		}
	}
	return all
}

func (p *Player) describe(id uint64) Entity {
	client := p.session.replica
	out := Entity{ID: world.ID(id), Components: map[string]json.RawMessage{}}
	add := func(kind, name string, components replica.Components) {
		out.Kind, out.Name = kind, name
		for component, data := range components {
			out.Components[component] = bytes.Clone(data)
		}
	}
	add("", "", client.Owned[id])
	for _, distants := range []replica.Distants{client.Items, client.Shared} {
		if e, has := distants[id]; has {
			add(e.Kind, e.Name, e.Components)
		}
	}
	if e := client.Entities[id]; e != nil {
		add(e.Kind, e.Name, e.Components)
		out.At = world.Place{Map: client.Map, Point: e.Track.Play(float64(p.realm.now)).Position}
	}
	return out
}

// Get returns an entity's component, if the player was sent it. It panics if that
// does not fit T.
func Get[T any](e Entity, c world.Component[T]) (value T, ok bool) {
	data, ok := e.Components[c.Name()]
	if ok {
		if err := json.Unmarshal(data, &value); err != nil {
			panic(fmt.Errorf("component %q of entity %d: %w", c.Name(), e.ID, err))
		}
	}
	return value, ok
}

// Read is Player.Received for the values alone.
func Read[T any](p *Player, m world.Message[T]) []T {
	p.realm.t.Helper()
	received := p.Received(m.Name())
	values := make([]T, len(received))
	for i := range received {
		p.realm.check(json.Unmarshal(received[i].Value, &values[i]))
	}
	return values
}
