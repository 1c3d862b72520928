package sim

import (
	"bytes"
	"net/netip"
	"time"

	"github.com/everacre/everacre/api/internal/bots"
	"github.com/everacre/everacre/api/internal/live"
	"github.com/everacre/everacre/world"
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

// NewHost adds a host that ignores what it receives.
func (s *Sim) NewHost() *Host {
	h := &Host{Network: s.options.Network, Receive: func([]byte) {}, sim: s}
	h.Readdress()
	return h
}

// Readdress gives the host a new address. Nothing reaches it at the old one.
func (h *Host) Readdress() {
	h.sim.addresses++
	n := h.sim.addresses
	h.moveTo(netip.AddrPortFrom(netip.AddrFrom4([4]byte{10, byte(n >> 16), byte(n >> 8), byte(n)}), 4000))
}

// ChangePort is Readdress as a NAT does it.
func (h *Host) ChangePort() { h.moveTo(netip.AddrPortFrom(h.Address.Addr(), h.Address.Port()+1)) }

func (h *Host) moveTo(address netip.AddrPort) {
	delete(h.sim.hosts, h.Address)
	h.Address, h.sim.hosts[address] = address, h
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
			if s.Server != nil {
				w := s.workers[s.Hubs.OfDatagram(datagram)]
				w.mail = append(w.mail, arrival{from: from, packet: datagram})
			}
		})
	}
}

// send carries one of the server's datagrams.
func (s *Sim) send(to netip.AddrPort, datagram []byte) {
	if h := s.hosts[to]; h != nil && !h.NoDown {
		h.Carry(datagram, func(datagram []byte) {
			if h.Address == to {
				h.Received += len(datagram)
				h.Receive(datagram)
			}
		})
	}
}

// Pipe is a host's WebSocket. It keeps packets in order, and loses them only while
// the host is cut off.
type Pipe struct {
	host    *Host
	worker  *worker
	session *live.Session
	receive func(packet []byte)
	lag     int64
}

// Dial spends a character's ticket on a pipe.
func (h *Host) Dial(character world.ID, ticket string, receive func(packet []byte)) (*Pipe, error) {
	w := h.sim.workers[h.sim.Hubs.OfCharacter(character)]
	session, err := w.hub.Claim(ticket)
	if err != nil {
		return nil, err
	}
	p := &Pipe{h, w, session, receive, h.Network.RoundTrip.Milliseconds() / 2}
	w.hub.Plug(h.sim.Now, session, p)
	return p, nil
}

// Write sends a packet to the server.
func (p *Pipe) Write(packet []byte) {
	s, packet := p.host.sim, bytes.Clone(packet)
	p.host.Sent += len(packet)
	if !p.host.NoUp {
		s.After(p.lag, func() { p.worker.mail = append(p.worker.mail, arrival{session: p.session, packet: packet}) })
	}
}

// Send is the server's side of the pipe, with Flush and Close.
func (p *Pipe) Send(packet []byte) {
	packet = bytes.Clone(packet)
	if !p.host.NoDown {
		p.host.sim.After(p.lag, func() {
			p.host.Received += len(packet)
			p.receive(packet)
		})
	}
}

// Flush has nothing to do.
func (*Pipe) Flush() {}

// Close has nothing to do: the last packet says that the session has ended.
func (*Pipe) Close() {}
