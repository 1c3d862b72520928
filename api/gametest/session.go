package gametest

import (
	"cmp"

	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/api/internal/shard"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// session joins a replica to a shard. Unlike one of package live, it has no delay,
// pace or time-out, so that the clock can jump.
type session struct {
	player  *Player
	replica *replica.Replica
	before  *replica.Replica // that crossed, until this one has followed it

	part *part // nil until it is seated
	seat shard.Seat

	link  wire.Link // the server's end
	tick  int64     // that it was last told of
	open  bool      // that tick awaits its end
	heard feed.Input

	received int // bytes of messages, since the server last answered
	ack      []byte
}

func newSession(now int64, player *Player) *session {
	return &session{player: player, replica: replica.New(now), link: wire.NewLink(now, 2<<20)}
}

// write queues a part of a tick for the client.
func (s *session) write(tick int64, ops []byte) {
	if !s.open {
		s.link.Write(wire.AppendNumber(nil, wire.OpTick, uint64(tick-s.tick)))
		if s.tick == 0 {
			s.link.Write(wire.AppendNumber(nil, wire.OpPace, 1))
		}
		s.open, s.tick = true, tick
	}
	s.link.Write(ops)
}

// deliver hands the client all that was written.
func (s *session) deliver(now int64) error {
	if s.open {
		s.link.Write(wire.AppendEmpty(nil, wire.OpEnd))
		s.open = false
	}
	for s.link.Unsent() > 0 && !s.replica.Crossed {
		if err := s.sendPacket(now); err != nil {
			return err
		}
		if s.link.Unsent() > 0 {
			// Its acknowledgement makes room. Moves that it leaves unheard come again.
			if err := s.poll(now, func([]byte) error { return nil }); err != nil {
				return err
			}
		}
	}
	return nil
}

// exchange passes on all that the client has to say.
func (s *session) exchange(now int64, to *shard.Inputs, hearMoves bool) error {
	takeMove := func(rider []byte) error {
		if !hearMoves {
			return nil
		}
		err := wire.ReadInput(rider, now/move.TickMillis, &s.heard)
		to.AddMove(s.player.id, now/move.TickMillis, s.heard)
		s.ack = wire.AppendInputAck(nil, s.heard.Epoch, s.heard.Complete)
		return err
	}
	for more := true; more; {
		// The server speaks first, or after a jump the client would give up on it.
		err := cmp.Or(s.sendPacket(now), s.poll(now, takeMove))
		if err != nil {
			return err
		}
		more, s.received = s.received > 0, 0
	}
	if err := s.sendPacket(now); err != nil {
		return err
	}
	return s.readMessages(to)
}

func (s *session) readMessages(to *shard.Inputs) error {
	for {
		op, body, err := s.link.ReadOp()
		if op != wire.OpMessage {
			return err
		}
		message, err := wire.ReadMessage(body)
		if err != nil {
			return err
		}
		to.Messages = append(to.Messages, shard.Message{Character: s.player.id, Message: message})
	}
}

func (s *session) sendPacket(now int64) error {
	var packet wire.Packet
	s.link.Next(now, &packet, s.ack)
	s.ack = nil
	return s.replica.Receive(now, packet.Append(nil), false)
}

func (s *session) poll(now int64, takeMove func(rider []byte) error) (err error) {
	s.replica.Poll(now, func(data []byte) {
		var packet wire.Packet
		err = cmp.Or(err, packet.Read(data))
		s.link.Receive(now, &packet)
		s.received += len(packet.Data)
		if len(packet.Rider) > 0 {
			err = cmp.Or(err, takeMove(packet.Rider))
		}
	})
	return err
}
