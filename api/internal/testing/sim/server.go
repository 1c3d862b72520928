package sim

import (
	"encoding/binary"
	"maps"
	"math/rand/v2"
	"net/netip"
	"slices"

	"github.com/everacre/everacre/api/internal/live"
	"github.com/everacre/everacre/api/internal/shard"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// Server is one run of the server, from its start to its stop or crash. Tasks on
// the agenda stand for a realm's goroutines.
type Server struct {
	World *world.World
	Shard *shard.Shard
	Hubs  *live.Hubs

	workers []*worker
	inputs  []*shard.Inputs
}

type worker struct {
	hub    *live.Hub
	mail   []arrival
	pollAt int64
}

// arrival is a datagram from an address, or a packet from a session's pipe.
type arrival struct {
	from    netip.AddrPort
	session *live.Session
	packet  []byte
}

// HubOf returns the hub that has a character's sessions.
func (sv *Server) HubOf(character world.ID) *live.Hub {
	return sv.Hubs.List[sv.Hubs.OfCharacter(character)]
}

// Start starts the server from what was saved.
func (s *Sim) Start() {
	o := s.options
	w := world.New(o.Game, world.Options{Tick: s.Now / move.TickMillis, Seed: s.Random.Uint64(), Crowd: o.Crowd, Log: o.Log})
	w.SetClock(s.Disk.clock)
	for _, r := range s.Disk.Records() {
		w.Load(r)
	}
	s.Disk.edits.load(w)
	w.SetNextID(s.Disk.nextID)
	for _, name := range slices.Sorted(maps.Keys(s.Maps)) {
		w.SetMap(s.Maps[name])
	}
	var seed [32]byte
	binary.BigEndian.PutUint64(seed[:], s.Random.Uint64())
	s.Server = &Server{
		World: w, Shard: shard.New(w, s.Disk.nextID),
		Hubs: live.NewHubs(live.Options{Hubs: max(o.Hubs, 1), SendRate: o.SendRate, Log: o.Log, Random: rand.NewChaCha8(seed)}),
	}
	for _, hub := range s.Hubs.List {
		keeper := &worker{hub: hub}
		s.workers = append(s.workers, keeper)
		s.poll(keeper)
	}
	s.at(s.Now, s.step)
}

// at has this run of the server do something at a time, or once a stall is over.
func (s *Sim) at(when int64, f func()) {
	server := s.Server
	s.After(when-s.Now, func() {
		switch {
		case s.Server != server:
		case s.Now < s.stalledUntil:
			s.at(s.stalledUntil, f)
		default:
			f()
		}
	})
}

// Stall freezes the whole server. What is sent to it waits in its socket.
func (s *Sim) Stall(millis int64) { s.stalledUntil = s.Now + millis }

func (s *Sim) poll(w *worker) { s.work(w, nil) }

// work is a worker's round: it takes its packets and any frames, and sends.
func (s *Sim) work(w *worker, frames *shard.Frames) {
	received := len(w.mail)
	for _, a := range w.mail {
		if a.session != nil {
			w.hub.ReceivePiped(s.Now, a.session, a.packet)
		} else {
			w.hub.Receive(s.Now, a.from, a.packet)
		}
	}
	w.mail = w.mail[:0]
	if frames != nil {
		w.hub.Deliver(s.Now, frames)
	}
	s.flush(w.hub)
	next := s.Hubs.NextPoll(s.Now, received)
	w.pollAt = next
	s.at(next, func() {
		if w.pollAt == next {
			s.poll(w)
		}
	})
}

func (s *Sim) flush(hub *live.Hub) {
	for more := true; more; {
		more = hub.Flush(s.Now, s.send)
	}
	if inputs := hub.Inputs(); inputs != nil {
		s.inputs = append(s.inputs, inputs)
	}
}

func (s *Sim) step() {
	began, frames := s.Now, s.Shard.Step(s.Now, s.inputs)
	s.inputs = nil
	s.at(began+s.StepTime, func() {
		for _, w := range s.workers {
			s.work(w, frames)
		}
		s.at(shard.NextStep(began, s.Now), s.step)
		s.checkpoint()
		if s.AfterTick != nil {
			s.AfterTick()
		}
	})
}

func (s *Sim) checkpoint() {
	changes := s.Shard.Checkpoint(s.Now, false)
	if changes == nil {
		return
	}
	s.Disk.writing = changes
	s.at(s.Now+s.Random.Int64N(s.Disk.Slowest+1), func() {
		if s.Disk.writing == changes {
			s.Shard.Saved(s.Disk.finish(s.Random))
			s.checkpoint()
		}
	})
}

// Save writes all the world's changes now, and reports whether the disk took them.
func (s *Sim) Save() bool {
	for range 3 {
		if s.Disk.writing == nil {
			s.Disk.writing = s.Shard.Checkpoint(s.Now, true)
		}
		if s.Disk.writing == nil {
			continue
		}
		err := s.Disk.finish(s.Random)
		s.Shard.Saved(err)
		if err != nil {
			return false
		}
	}
	return true
}

// Stop shuts the server down cleanly, and reports whether all was saved.
func (s *Sim) Stop() bool {
	for _, w := range s.workers {
		s.poll(w)
		w.hub.Stop(s.Now)
		s.flush(w.hub)
	}
	s.Shard.Step(s.Now, s.inputs)
	saved := s.Save()
	s.Crash()
	return saved
}

// Crash ends the server. A checkpoint that was being written may or may not stand.
func (s *Sim) Crash() {
	s.Server = nil
	s.Disk.interrupt(s.Random)
}
