package world

import (
	"slices"

	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

const (
	// followTicks is how long a player who has arrived waits for its client.
	followTicks = 10_000 / move.TickMillis

	// maxHeld bounds the messages that wait with it. A session would end at fewer.
	maxHeld = 100_000
)

// welcome brings in a letter's entities. None of that can fail, apart from the opening
// of an instance: those who were bound for it then go back to where they came from.
func (w *World) welcome(l *Letter, n *note) {
	// Only a world that has lost its shard can be sent what it has. Nothing of it is saved.
	if slices.ContainsFunc(l.Records, func(r Record) bool { return w.Holds(r.ID) }) {
		return
	}
	w.holdBorder()
	defer w.releaseBorder()
	var party []*Entity
	must(w.Run(func(*Tx) error {
		for _, r := range l.Records {
			party = append(party, w.naturalize(r, false))
		}
		for _, t := range n.Transients {
			if r := (Record{ID: t.ID}); r.ReadFields(t.Fields) == nil {
				party = append(party, w.naturalize(r, true))
			}
		}
		return nil
	}))
	w.inherit(n.Recent)
	for _, who := range n.Passengers {
		if e := w.entity(who.ID); e != nil && e.player == nil {
			w.disembark(e, who)
			party = append(party, e)
		}
	}
	for _, en := range n.Entrances {
		w.hook("opening an instance for those from another shard", en.run)
	}
	for _, e := range party {
		switch {
		case !e.exists:
		case e.player != nil:
			w.placePlayer(e)
		case l.For == 0 || w.Holds(l.For):
		case l.Lost:
			w.hook("ending what has no recipient", e.loseRecipient)
		case e.owner == l.For:
			// Only the database knows whether its owner has moved on, or is deleted.
			must(w.Run(func(*Tx) error { w.dispatch(Letter{For: l.For}, e); return nil }))
		}
	}
}

// naturalize adds an entity from another shard in the open hook.
func (w *World) naturalize(r Record, isTransient bool) *Entity {
	e := w.entityOf(r)
	e.exists, e.transient, e.stored = false, isTransient, !isTransient
	e.journal()
	e.exists = true
	w.reindex(e)
	delete(w.border.departed, e.id)
	return e
}

// loseRecipient has a post return. A bag goes with its owner.
func (e *Entity) loseRecipient(*Tx) error {
	if e.kind != postKind {
		e.Remove()
		return nil
	}
	for _, c := range e.components {
		if isAppointment(c.Name) {
			a, _ := e.appointment(c.Name)
			a.Lost = true
			e.setAppointment(c.Name, a)
		}
	}
	return nil
}

// disembark brings a character online with no hook, to wait for its client.
func (w *World) disembark(e *Entity, who passenger) {
	p := &player{
		features: who.Features, chatPaidAt: who.ChatPaidAt, pushFrom: who.PushFrom, held: who.Held, heard: who.Heard,
		awaited: true, arrivedAt: w.tick,
	}
	if from := w.atlas.published(who.InsideMap); from != nil {
		p.insideArea = from.id
		for _, id := range who.Inside {
			if object := from.objects[id]; object != nil {
				p.inside = append(p.inside, &trigger{shape: object})
			}
		}
	}
	e.viewDistance = who.ViewDistance
	w.seat(e, p)
	p.notice.Kicked, p.notice.KickReason = who.Kicked, who.KickReason
	w.border.newcomers = append(w.border.newcomers, e)
	w.replayChannel(e)
}

// Awaits reports whether a character has arrived, and waits for its client to Join.
func (w *World) Awaits(id ID) bool {
	e := w.online(id)
	return e != nil && e.player.awaited
}

// resume gives a player who has arrived to its client.
func (w *World) resume(e *Entity, features feed.Features) {
	old := e.player
	w.unseat(e)
	w.seat(e, &player{
		features: features, chatPaidAt: old.chatPaidAt, pushFrom: old.pushFrom, inside: old.inside, insideArea: old.insideArea,
		heard: old.heard, arrivedAt: old.arrivedAt,
	})
	n := e.notice()
	n.Messages, n.Kicked, n.KickReason = slices.Concat(old.held, old.notice.Messages), old.notice.Kicked, old.notice.KickReason
	w.placePlayer(e)
}

// hold keeps what a player who waits for its client must not miss.
func (p *player) hold() {
	n := p.notice
	p.held = append(p.held, n.Messages[:min(len(n.Messages), maxHeld-len(p.held))]...)
	p.notice, p.isNoticed, p.isNew = feed.Notice{Kicked: n.Kicked, KickReason: n.KickReason}, false, false
}

// endTickAtBorder gives up on clients that have not followed, and opens more letters.
func (w *World) endTickAtBorder() {
	b := &w.border
	b.untold, b.opened = false, 0
	var late []ID
	b.newcomers = keep(b.newcomers, func(e *Entity) bool {
		if !e.exists || e.player == nil {
			return false
		}
		settled := w.tick-e.player.arrivedAt >= followTicks
		if settled && e.player.awaited {
			late = append(late, e.id)
		}
		return !settled
	})
	for _, id := range late {
		w.Leave(id)
	}
	w.sendAbroad()
	w.dropTickets()
	b.channel.forget(w.tick)
	w.openLetters()
}
