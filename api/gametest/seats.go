package gametest

import (
	"maps"
	"slices"

	"github.com/everacre/everacre/api/internal/shard"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
)

// players returns those who are online.
func (r *Realm) players() []*Player {
	r.joined = slices.DeleteFunc(r.joined, func(p *Player) bool { return !p.Online() })
	return slices.Clone(r.joined)
}

// seat gives a session to the shard that has its character, unless that is on its way.
func (r *Realm) seat(s *session) {
	if s.part = r.holder(s.player.id); s.part == nil {
		if r.hasLetters() {
			return
		}
		s.part = r.parts[0] // which says that it is gone
	}
	s.seat, s.part.seated = shard.Seat(len(s.part.seated)), append(s.part.seated, s)
	in := s.part.inputs
	in.Seatings = append(in.Seatings, shard.Seating{Seat: s.seat, Character: s.player.id, Features: feed.FeaturesNamed(feed.FeatureNames())})
}

func (p *Player) unseat() {
	if s := p.session; s.part != nil {
		s.part.inputs.Seatings = append(s.part.inputs.Seatings, shard.Seating{Seat: s.seat})
	}
	p.session = nil
}

func (s *session) isCurrent() bool { return s.player.session == s }

func (s *session) takeNote(note shard.Note) {
	switch p := s.player; {
	case !s.isCurrent():
	case note.Kind == shard.Dismissed:
		p.kicked = note.Text
		p.unseat()
	case note.Kind == shard.Crossed:
		p.cross()
	case note.Kind == shard.Awaits:
		s.part.inputs.Reports = append(s.part.inputs.Reports, shard.Report{Seat: note.Seat})
	}
}

// cross begins the session in which a player follows its character to another shard.
func (p *Player) cross() {
	old := p.session
	for _, id := range slices.Sorted(maps.Keys(old.replica.Entities)) {
		if world.ID(id) != p.id {
			p.events = append(p.events, Event{Kind: "left", Entity: world.ID(id)})
		}
	}
	p.unseat()
	p.session = newSession(p.realm.now, p)
	if p.session.before = old.before; old.replica.Crossed {
		p.session.before = old.replica
	}
}

// follow takes up what the session before this one left, once there is a first state. It
// reports whether that has given the game messages to handle.
func (s *session) follow(now int64) (sent bool) {
	if s.before == nil || !s.replica.Ready {
		return false
	}
	sent = len(s.before.Unhandled()) > 0
	s.replica.Follow(s.before)
	s.replica.Steer(now, s.player.velocity)
	s.before = nil
	return sent
}

// isCrossing reports whether a player is between two shards.
func (r *Realm) isCrossing() bool {
	return slices.ContainsFunc(r.players(), func(p *Player) bool { return p.session.before != nil || p.session.part == nil })
}
