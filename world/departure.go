package world

import (
	"cmp"
	"slices"
)

// An entity that a hook puts on another shard's map is this shard's until the hook has
// committed. It is then taken out, with its bag, and sent in a letter.

// address is where an entity belongs: in a shard, or with its owner.
type address struct {
	shard string
	owner ID
}

// addressOf returns the zero address for an entity that belongs here.
func (w *World) addressOf(e *Entity) address {
	switch {
	case !e.exists:
	case e.area != nil:
		return address{shard: e.area.foreign}
	case e.owner != 0 && !w.Holds(e.owner):
		if _, ok := w.abroad(e.owner); ok {
			return address{owner: e.owner}
		}
	}
	return address{}
}

// checkBelonging notes an entity that must leave.
func (w *World) checkBelonging(e *Entity) {
	if w.isSharded() && w.addressOf(e) != (address{}) {
		w.border.leaving = append(w.border.leaving, e)
	}
}

// holdBorder keeps entities from leaving until release is called, so that a series of
// hooks is not cut short.
func (w *World) holdBorder() { w.border.holds++ }

func (w *World) releaseBorder() {
	w.border.holds--
	w.sendAbroad()
}

// sendAbroad sends one letter to each address that entities are bound for.
func (w *World) sendAbroad() {
	b := &w.border
	if len(b.leaving) == 0 || b.holds > 0 || !w.lifecycle.started {
		return
	}
	// A client that has yet to get its first state would take a hand-over for a failure.
	if slices.ContainsFunc(b.leaving, func(e *Entity) bool { return e.exists && e.player != nil && e.player.isNew && !e.player.awaited }) {
		return
	}
	leaving := b.leaving
	b.leaving = nil
	slices.SortFunc(leaving, byID)
	var addresses []address
	parties := map[address][]*Entity{}
	for _, e := range slices.Compact(leaving) {
		if to := w.addressOf(e); to != (address{}) {
			if parties[to] == nil {
				addresses = append(addresses, to)
			}
			parties[to] = append(parties[to], e)
		}
	}
	must(w.Run(func(*Tx) error {
		for _, to := range addresses {
			w.dispatch(Letter{To: to.shard, For: to.owner}, parties[to]...)
		}
		return nil
	}))
}

// dispatch takes entities and their bags out of the world, and puts them in a letter. The
// open hook must not fail after it.
func (w *World) dispatch(l Letter, party ...*Entity) {
	for _, e := range party {
		for _, item := range w.entities(w.directory.owned[e.id]) {
			if item.area == nil {
				party = append(party, item)
			}
		}
	}
	var n note
	for _, e := range party {
		w.leaveOrigin(e)
		r := w.travelRecord(e)
		if e.transient {
			n.Transients = append(n.Transients, transient{e.id, r.AppendFields(nil)})
		} else {
			l.Records = append(l.Records, r)
		}
		if e.area != nil && e.area.ticket != nil {
			n.bind(e)
		}
		if e.account != "" {
			p := e.presence()
			p.Shard, p.Crossing = l.To, true
			w.border.departed[e.id] = departure{p, w.options.NameKey(e.name), w.border.checkpoints + 1}
		}
		if e.player != nil {
			n.Passengers = append(n.Passengers, w.embark(e))
		}
	}
	for _, e := range party {
		e.edit().exists = false
		w.reindex(e)
	}
	w.border.untold = w.border.untold || party[0].kind != postKind
	w.send(l, n)
}

// travelRecord is an entity's record, with a place that any shard knows.
func (w *World) travelRecord(e *Entity) Record {
	r := e.record()
	if in := w.atlas.instanceAt(r.Map); in != nil && in.saved && e.account != "" {
		exit, at := w.exitOf(in)
		r.Map, r.Position = exit.name, at
	} else if isRoomName(r.Map) {
		r.Map = ""
	}
	return r
}

// leaveOrigin leaves a mark with the map object that spawned an entity, so that it
// spawns no other.
func (w *World) leaveOrigin(e *Entity) {
	o := e.origin
	if o == nil {
		return
	}
	e.origin = nil
	a := w.atlas.byID[o.area]
	if w.unpackRoom(a); a == nil || a.spawned[o.object] != e.id {
		return
	}
	mark := &Entity{w: w, id: w.takeID(), origin: o}
	if a.spawned[o.object] = mark.id; o.instance == "" {
		w.directory.remember(mark)
		w.markUnsaved(mark, saveAll)
	}
}

// embark ends a player's time in this shard with no hook, and returns what the next needs.
func (w *World) embark(e *Entity) passenger {
	p, n := e.player, e.notice()
	p.crossed, n.Crossed, n.Handled, n.Corrected = true, !p.awaited, p.handled, false
	who := passenger{
		ID: e.id, Features: p.features, ViewDistance: e.viewDistance, ChatPaidAt: p.chatPaidAt, PushFrom: p.pushFrom,
		Heard: w.border.channel.heard.joined(p.heard),
	}
	if p.awaited {
		who.Held = slices.Concat(p.held, n.Messages)
	}
	if a := w.atlas.byID[p.insideArea]; a != nil && len(p.inside) > 0 {
		if who.InsideMap = a.name; a.instance {
			who.InsideMap = cmp.Or(a.room.template, a.name)
		}
		for _, t := range p.inside {
			who.Inside = append(who.Inside, t.shape.ID)
		}
	}
	return who
}

// Suspend has each player wait, with no hook, for the next world that runs this shard.
// Run one more tick, which tells their clients, and save.
func (w *World) Suspend() {
	var n note
	for _, e := range w.players.list {
		if e.exists && !e.player.crossed {
			n.Passengers = append(n.Passengers, w.embark(e))
		}
	}
	if n.Passengers != nil {
		w.send(Letter{To: w.border.shard}, n)
	}
}
