package replica

import (
	"fmt"

	"github.com/everacre/everacre/api/internal/wire"
)

// Sealed is a Replica whose packets travel in datagrams.
type Sealed struct {
	*Replica
	sealer   *wire.Sealer
	opener   *wire.Opener
	datagram []byte
}

// NewSealed returns the replica of the session that an entry opens.
func NewSealed(now int64, entry wire.Entry) (*Sealed, error) {
	if entry.Protocol != wire.Protocol {
		return nil, fmt.Errorf("the server speaks live protocol %d and this client %d; update the older one", entry.Protocol, wire.Protocol)
	}
	sealer, opener, err := wire.ClientEnd(entry.Session, entry.Keys)
	s := &Sealed{Replica: New(now), sealer: sealer, opener: opener}
	if len(entry.Nodes) > 0 {
		s.Patience = ClusterPatience
	}
	return s, err
}

// Receive takes a datagram, which it overwrites. It ignores one that does not
// open, and closes the session on one that opens and makes no sense.
func (s *Sealed) Receive(now int64, datagram []byte) {
	packet, ahead, ok := s.opener.Open(datagram)
	if !ok || s.Closed != 0 {
		return
	}
	if err := s.Replica.Receive(now, packet, ahead > 1); err != nil {
		s.Closed, s.ClosedText = wire.Violation, "the server sent a "+err.Error()
	}
}

// Poll is Replica.Poll, with datagrams.
func (s *Sealed) Poll(now int64, send func(datagram []byte)) {
	s.Replica.Poll(now, func(packet []byte) {
		s.datagram = s.sealer.Seal(s.datagram[:0], packet)
		send(s.datagram)
	})
}

// Goodbye ends the session, and tells the server so more than once.
func (s *Sealed) Goodbye(send func(datagram []byte)) {
	for range 2 {
		send(s.sealer.Seal(nil, s.Replica.Goodbye()))
	}
}
