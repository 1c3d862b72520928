package sim

import (
	"bytes"
	"net/netip"
	"time"

	"github.com/everacre/everacre/api/internal/bots"
	"github.com/everacre/everacre/api/internal/live"
)

// Host is a machine on the network, with one socket.
type Host struct {
	Address netip.AddrPort
	Network bots.Network

	// NoUp and NoDown lose all that goes to the server, and comes from it.
	NoUp, NoDown bool

	Receive func(datagram []byte)

	// Sent and Received count bytes. Tap, if not nil, sees what is sent.
	Sent, Received int
	Tap            func(datagram []byte)

	sim *Sim
}

type arrival struct {
	from     netip.AddrPort
	datagram []byte
}

// NewHost adds a host that ignores what it receives.
func (s *Sim) NewHost() *Host {
	h := &Host{Network: s.options.Network, Receive: func([]byte) {}, sim: s}
	h.Readdress()
	return h
}

// Readdress gives the host a new address. Nothing reaches it at the old one.
func (h *Host) Readdress() {
	s := h.sim
	delete(s.hosts, h.Address)
	s.addresses++
	n := s.addresses
	h.Address = netip.AddrPortFrom(netip.AddrFrom4([4]byte{10, byte(n >> 16), byte(n >> 8), byte(n)}), 4000)
	s.hosts[h.Address] = h
}

// Carry passes on a copy of some bytes as the host's network would.
func (h *Host) Carry(data []byte, deliver func([]byte)) {
	h.Network.Carry(h.sim.Random, func(delay time.Duration) {
		data := bytes.Clone(data)
		h.sim.After(delay.Milliseconds(), func() { deliver(data) })
	})
}

// Send sends a datagram to the server.
func (h *Host) Send(datagram []byte) {
	if h.Sent += len(datagram); h.Tap != nil {
		h.Tap(datagram)
	}
	if s, from := h.sim, h.Address; !h.NoUp {
		h.Carry(datagram, func(datagram []byte) {
			if s.Hub != nil {
				s.socket = append(s.socket, arrival{from, datagram})
			}
		})
	}
}

func (s *Sim) flush() {
	s.Hub.Flush(s.Now, []*live.Batch{&s.batch})
	s.batch.Seal(func(to netip.AddrPort, datagram []byte) {
		if h := s.hosts[to]; h != nil && !h.NoDown {
			h.Carry(datagram, func(datagram []byte) {
				if h.Address == to {
					h.Received += len(datagram)
					h.Receive(datagram)
				}
			})
		}
	})
}
