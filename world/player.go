package world

import (
	"errors"

	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// players are the characters that are online.
type players struct {
	list     []*Entity
	outdated []*Entity // they have yet to hear that their map changed
	inbox    []delivery
}

func (ps *players) add(e *Entity, p *player) {
	e.player, p.slot, ps.list = p, len(ps.list), append(ps.list, e)
}

func (ps *players) drop(e *Entity) {
	slot, last := e.player.slot, ps.list[len(ps.list)-1]
	ps.list[slot], last.player.slot = last, slot
	ps.list, e.player = shortened(ps.list, len(ps.list)-1), nil
}

// player is what a character has while it is online.
type player struct {
	slot     int // in players.list
	features feed.Features

	queue    []move.Leg // received, and not yet played
	complete int64      // its record is whole up to this tick
	velocity move.Vec   // that it asks for
	pose     move.Pose  // that it last asked for
	stirred  bool       // it has asked for a pose, or to move
	shown    int64

	epoch      uint32 // counts corrections
	voidBefore uint32 // inputs of an earlier epoch count for nothing
	claim      claim

	view       view
	inside     []*trigger
	insideArea uint32
	pushFrom   int64 // the first tick at which it can push into a warp
	chatPaidAt int64
	shared     []ID // that it has been sent as a member of groups, in rising order

	notice    feed.Notice
	isNoticed bool
	isNew     bool

	isOutdated bool // it is in players.outdated

	handled   uint64 // counts its session's messages
	crossed   bool   // it is to be played elsewhere
	awaited   bool   // it has arrived, and its client has yet to follow
	held      []feed.Message
	heard     serials // when it arrived,
	arrivedAt int64   // at this tick
}

// claim is where a client says that it is at a tick.
type claim struct {
	tick     int64
	position move.Vec
	open     bool
}

// Join brings a character online, and runs the game's join hooks. If the game keeps
// it out, the error is a Refusal.
func (w *World) Join(id ID) error { return w.JoinWith(id, ^feed.Features(0)) }

// JoinWith is Join for a client that knows only some features.
func (w *World) JoinWith(id ID, features feed.Features) error {
	w.Start()
	e := w.entity(id)
	w.holdBorder()
	defer w.releaseBorder()
	switch _, abroad := w.abroad(id); {
	case e == nil && abroad || w.border.suspended:
		return ErrElsewhere
	case w.Awaits(id):
		w.resume(e, features)
		return nil
	case e == nil || e.account == "" || e.player != nil:
		return errors.New("there is no such offline character")
	case e.area.terrain == nil && w.atlas.start() == nil:
		return ErrNoMap
	}
	if err := w.admit(e); err != nil {
		return err
	}
	w.seat(e, &player{features: features})
	w.placePlayer(e)
	for _, hook := range w.game.onJoin {
		if e.exists {
			w.hook("join", func(tx *Tx) error { return hook(tx, e) })
		}
	}
	return nil
}

func (w *World) seat(e *Entity, p *player) {
	p.isNew, p.pose = true, move.Pose{Facing: e.pose.Facing}
	w.players.add(e, p)
	e.body.WholeCells = !p.features.Has(feed.Collision)
	w.retie(e)
	w.noteOnline(e.id, true)
}

func (w *World) placePlayer(e *Entity) {
	w.hook("placing a player", func(*Tx) error {
		e.SetPose(e.player.pose) // a lost session may have left it running
		e.checkBerth()
		e.rescue()
		e.place(e.area, e.body.Position)
		return nil
	})
}

// Leave runs the game's leave hooks, and takes a character offline.
func (w *World) Leave(id ID) {
	e := w.online(id)
	if e == nil || e.player.crossed {
		return
	}
	w.holdBorder()
	defer w.releaseBorder()
	w.crossAreas(e, nil, Point{})
	for _, hook := range w.game.onLeave {
		if e.exists {
			w.hook("leave", func(tx *Tx) error { return hook(tx, e) })
		}
	}
	if e.exists && e.haul != nil {
		w.hook("setting down passengers", func(*Tx) error { e.dropPassengers(maxCarriers); return nil })
	}
	w.checkVacancy(e.area)
	w.startMotion(e, &e.state)
	w.halt(e, e.body.Position)
	w.unseat(e)
}

func (w *World) unseat(e *Entity) {
	if !e.player.crossed {
		w.noteOnline(e.id, false)
	}
	w.listen(&e.player.view, nil, feed.View{})
	w.players.drop(e)
	w.refileBlocker(e)
	w.retie(e)
	w.rezone(e)
	w.markChanged(e)
}

// Input takes what a player's client says of its movement, at a tick of the
// server's clock. It returns the acknowledgement to send back.
func (w *World) Input(now int64, id ID, in *feed.Input) (epoch uint32, complete int64) {
	e := w.online(id)
	if e == nil || e.player.awaited {
		return 0, 0
	}
	p := e.player
	switch {
	case in.Epoch < p.voidBefore || in.Epoch > p.epoch || in.Complete < p.complete:
	case in.Complete > now+feed.Window:
		w.startMotion(e, &e.state)
		if !e.pushAhead() && !e.isCarried() {
			w.halt(e, e.body.Position)
		}
		e.correct(feed.TooEarly)
	default:
		for _, leg := range in.Legs {
			if n := len(p.queue); leg.Tick >= p.complete && (n == 0 || leg.Tick > p.queue[n-1].Tick) {
				p.queue = append(p.queue, leg)
			}
		}
		p.complete, p.shown = in.Complete, in.Shown
		// A claim about the future must not keep putting off the one before it.
		if in.Epoch == p.epoch && (!p.claim.open || in.Complete <= now) {
			p.claim = claim{in.Complete, in.Position, true}
		}
		w.startMotion(e, &e.state)
	}
	return p.epoch, p.complete
}

// confirm plays a player's record as far as it is complete. A player who has
// been silent for the whole window stands still, so that nothing happens to it
// where it never went.
func (w *World) confirm(e *Entity) {
	p, m := e.player, e.motion
	if earliest := w.tick - maxCatchUp; m.tick < earliest {
		// It stood still for all of a long stall but the end.
		w.logStop(e, e.body.Position)
		e.body.Rest(earliest - m.tick)
		m.tick = earliest
	}
	w.crossAreas(e, e.area, e.Position())
	for void := p.voidBefore; e.exists && p.voidBefore == void; {
		carried := e.isCarried()
		if carried {
			w.ride(e)
		}
		played := 0
		for ; played < len(p.queue) && p.queue[played].Tick <= m.tick; played++ {
			leg := p.queue[played]
			// A new session's first leg leaves the character looking as it last did.
			p.stirred = p.stirred || leg.Velocity != move.Vec{} || leg.Pose != move.Pose{}
			if p.velocity = leg.Velocity; p.stirred && leg.Pose != p.pose {
				p.pose, e.pose = leg.Pose, leg.Pose
				w.markUnsaved(e, savePlacement)
			}
		}
		p.queue = p.queue[:copy(p.queue, p.queue[played:])]
		if p.claim.open && p.claim.tick <= m.tick {
			if p.claim.open = false; p.claim.position != e.positionAt(p.claim.tick) {
				e.correct(feed.Disagreed)
			}
		}
		switch {
		case carried:
			w.log(e, e.body.Position, m.track.Last().Velocity) // for its pose
			return
		case e.pushAhead() && m.tick < w.tick:
			w.pushPlayer(e)
		case m.tick < min(p.complete, w.tick):
			before := e.body
			w.step(e, p.velocity)
			w.followStep(e, before, p.velocity)
		case m.tick < w.movers.floor:
			w.step(e, move.Vec{})
		default:
			return
		}
	}
}

// correct tells a player's client the truth about its body.
func (e *Entity) correct(cause feed.Cause) {
	p, n := e.player, e.notice()
	p.epoch++
	p.claim.open = false
	if cause.Forgets() {
		p.voidBefore, p.complete, p.queue, p.velocity = p.epoch, e.w.tick, p.queue[:0], move.Vec{}
	} else if n.Corrected && n.Correction.Cause.Forgets() {
		cause = n.Correction.Cause // the client has yet to hear of that one
	}
	e.w.startMotion(e, &e.state)
	n.Corrected, n.Correction = true, feed.Correction{Cause: cause, Epoch: p.epoch, Tick: e.motion.tick, Body: e.body}
	if e.pushAhead() {
		n.Correction.Push = *e.push
	}
	if e.isCarried() {
		n.Correction.Body.Speed = 0
	}
}

// notice returns what the player will be told at the end of this tick.
func (e *Entity) notice() *feed.Notice {
	if !e.player.isNoticed {
		e.player.isNoticed, e.w.news.noticed = true, append(e.w.news.noticed, e)
	}
	return &e.player.notice
}
