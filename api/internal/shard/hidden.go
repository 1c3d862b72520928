package shard

import (
	"cmp"
	"slices"

	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
)

// A hidden entity is in no zone's frames or roster. It goes to each seat that may
// see it and knows its zone, by the same operations as any other.

// hiddenView is the hidden entities of one seat.
type hiddenView struct {
	held []heldEntity // by rising id

	// What it is due at the end of this tick.
	arriving []uint64
	review   bool // of its whole view
}

type heldEntity struct {
	id     uint64
	handle uint32
}

func (h *hiddenView) find(id uint64) (int, bool) {
	return slices.BinarySearchFunc(h.held, id, func(e heldEntity, id uint64) int { return cmp.Compare(e.id, id) })
}

// hiddenNews is a shard's work on hidden entities within one tick.
type hiddenNews struct {
	due    []Seat
	enters map[uint64]hiddenEnter
	seats  []Seat
}

type hiddenEnter struct {
	handle uint32
	ops    []byte
}

func (s *Shard) dueHidden(seat Seat) *hiddenView {
	h := &s.viewers[seat].hidden
	if !h.review && len(h.arriving) == 0 {
		s.hidden.due = append(s.hidden.due, seat)
	}
	return h
}

// reviewHidden notes that a seat knows other zones, or may see other entities.
func (s *Shard) reviewHidden(seat Seat) { s.dueHidden(seat).review = true }

// seatsOf returns the seats of some players, until it is called again.
func (s *Shard) seatsOf(players []uint64) []Seat {
	seats := s.hidden.seats[:0]
	for _, id := range players {
		if seat, seated := s.seats[world.ID(id)]; seated {
			seats = append(seats, seat)
		}
	}
	s.hidden.seats = seats
	return seats
}

// updateHidden changes or takes away the hidden entities that seats hold. It comes
// before the zones' frames, in which one that is shown to all enters again.
func (s *Shard) updateHidden(t *feed.Tick) {
	for _, seat := range s.seatsOf(t.Regrouped) {
		s.keepOnly(seat, s.dueTo(seat))
		s.reviewHidden(seat)
	}
	for i := range t.Hidden {
		c := &t.Hidden[i]
		for _, seat := range s.seatsOf(c.Former) {
			s.takeHidden(seat, c.ID)
		}
		holders := slices.DeleteFunc(s.seatsOf(c.Viewers), func(seat Seat) bool { return !s.followHidden(seat, &c.Change) })
		if len(holders) == 0 {
			continue
		}
		ops := s.scratch[:0]
		if len(c.Components) > 0 {
			ops = wire.AppendComponents(ops, c.Handle, c.Components)
		}
		if len(c.Legs) > 0 {
			ops = wire.AppendMoves(ops, s.tick, []*feed.Change{&c.Change})
		}
		s.out.add(Part{Ops: s.out.keep(ops), Kind: News}, holders)
		s.scratch = ops
	}
}

// followHidden reports whether a seat goes on holding an entity that it may see.
func (s *Shard) followHidden(seat Seat, c *feed.Change) bool {
	v := &s.viewers[seat]
	inView := v.knows(c.To)
	if _, held := v.hidden.find(c.ID); held && inView && c.From.Area == c.To.Area {
		return true
	}
	s.takeHidden(seat, c.ID)
	if inView {
		h := s.dueHidden(seat)
		h.arriving = append(h.arriving, c.ID)
	}
	return false
}

func (s *Shard) takeHidden(seat Seat, id uint64) {
	h := &s.viewers[seat].hidden
	if i, held := h.find(id); held {
		s.scratch = appendLeave(s.scratch[:0], h.held[i].handle)
		s.out.tell(seat, News, s.scratch)
		h.held = slices.Delete(h.held, i, i+1)
	}
}

// dueTo returns the hidden entities that a seat should hold, by rising id.
func (s *Shard) dueTo(seat Seat) (ids []uint64) {
	v := &s.viewers[seat]
	for _, e := range s.World.HiddenIn(v.view, uint64(v.character)) {
		if v.knows(e.Spot) {
			ids = append(ids, e.ID)
		}
	}
	return ids
}

func (s *Shard) keepOnly(seat Seat, ids []uint64) {
	h, ops := &s.viewers[seat].hidden, s.scratch[:0]
	h.held = slices.DeleteFunc(h.held, func(e heldEntity) bool {
		_, stays := slices.BinarySearch(ids, e.id)
		if !stays {
			ops = appendLeave(ops, e.handle)
		}
		return !stays
	})
	s.out.tell(seat, News, ops)
	s.scratch = ops
}

// showHidden brings in the hidden entities that seats are due, once their views are
// as the tick leaves them.
func (s *Shard) showHidden() {
	for _, seat := range s.hidden.due {
		h := &s.viewers[seat].hidden
		if h.review {
			h.arriving = s.dueTo(seat)
			s.keepOnly(seat, h.arriving)
		}
		ops := s.scratch[:0]
		for _, id := range h.arriving {
			if i, held := h.find(id); !held {
				enter := s.enterHidden(id)
				ops, h.held = append(ops, enter.ops...), slices.Insert(h.held, i, heldEntity{id, enter.handle})
			}
		}
		s.out.tell(seat, Arrivals, ops)
		s.scratch, h.arriving, h.review = ops, nil, false
	}
	s.hidden.due, s.hidden.enters = s.hidden.due[:0], nil
}

func (s *Shard) enterHidden(id uint64) hiddenEnter {
	enter, encoded := s.hidden.enters[id]
	if !encoded {
		if s.hidden.enters == nil {
			s.hidden.enters = map[uint64]hiddenEnter{}
		}
		e := s.World.Describe(id)
		enter = hiddenEnter{e.Handle, wire.AppendEnter(nil, s.tick, &e)}
		s.hidden.enters[id] = enter
	}
	return enter
}

// broadcastHidden sends a hidden entity's event to those of a zone who may see it.
func (s *Shard) broadcastHidden(z *zone, event *feed.Event) {
	seats := slices.DeleteFunc(s.seatsOf(event.Only), func(seat Seat) bool {
		_, told := slices.BinarySearch(z.told, seat)
		_, untold := slices.BinarySearch(z.untold, seat)
		return !told && !untold
	})
	s.multicast(event.Message, seats)
}
