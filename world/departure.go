package world

import (
	"cmp"
	"maps"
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
	slices.SortFunc(b.leaving, byID)
	leaving := keep(slices.Compact(b.leaving), func(e *Entity) bool { return w.addressOf(e) != address{} })
	b.leaving = nil
	waits := map[*Entity]bool{} // by the outermost carrier, so that none is parted from its cargo
	for _, e := range leaving {
		if w.mustWait(e) {
			waits[e.outermost()] = true
		}
	}
	var addresses []address
	parties := map[address][]*Entity{}
	for _, e := range leaving {
		to := w.addressOf(e)
		if len(waits) > 0 && waits[e.outermost()] {
			b.leaving = append(b.leaving, e)
			continue
		}
		if parties[to] == nil {
			addresses = append(addresses, to)
		}
		parties[to] = append(parties[to], e)
	}
	must(w.transact(func(*Tx) error {
		for _, to := range addresses {
			w.dispatch(Letter{To: to.shard, For: to.owner}, parties[to]...)
		}
		return nil
	}))
}

// mustWait reports whether a character stays for the next tick. Before the world's first,
// a letter may yet say that it is online. And a client that has not had its first state
// would take a hand-over for a failure.
func (w *World) mustWait(e *Entity) bool {
	return e.account != "" && !w.border.awake || e.player != nil && e.player.isNew && !e.player.awaited
}

// outermost returns the carrier that nothing carries, which may be the entity itself.
func (e *Entity) outermost() *Entity {
	if chain := e.carriers(); len(chain) > 0 {
		return chain[len(chain)-1]
	}
	return e
}

// findStrays notes what was loaded into the bag of an owner who is elsewhere, as all is
// that lay in an instance which has ended with its server.
func (w *World) findStrays() {
	if !w.isSharded() {
		return
	}
	for _, owner := range slices.Sorted(maps.Keys(w.directory.owned)) {
		if w.Holds(owner) {
			continue
		}
		for _, id := range slices.Sorted(slices.Values(w.directory.owned[owner])) {
			if _, rests := w.dormitory.bytes.get(id); rests {
				if r, _ := w.dormitory.read(id); r.Map != "" {
					continue
				}
			}
			w.checkBelonging(w.entity(id))
		}
	}
}

// dispatch takes entities, their bags and what those carry out of the world, and puts them
// in a letter. The open hook must not fail after it.
func (w *World) dispatch(l Letter, party ...*Entity) {
	for i := 0; i < len(party); i++ {
		e := party[i]
		party = append(party, keep(w.entities(w.directory.owned[e.id]), func(item *Entity) bool { return item.area == nil })...)
		party = append(party, keep(e.Cargo(), func(load *Entity) bool { return load.area == nil && load.owner == 0 })...)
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
	w.border.untold = w.border.untold || w.border.awake && party[0].kind != postKind
	w.send(l, n)
}

// travelRecord is an entity's record, with a place that any shard knows.
func (w *World) travelRecord(e *Entity) Record {
	r := e.record()
	if in := w.atlas.instanceAt(r.Map); in != nil && in.saved {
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
		who.Held, who.Kicked, who.KickReason = slices.Concat(p.held, n.Messages), n.Kicked, n.KickReason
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
func (w *World) Suspend() { w.border.suspended = true }

// embarkAll comes after the last tick's hooks, so that no message misses a player.
func (w *World) embarkAll() {
	n := note{Recent: w.border.channel.bequest()}
	for _, e := range w.players.list {
		if e.exists && !e.player.crossed {
			n.Passengers = append(n.Passengers, w.embark(e))
		}
	}
	if len(n.Passengers)+len(n.Recent) > 0 {
		w.send(Letter{To: w.border.shard}, n)
	}
}
