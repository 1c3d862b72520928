package swarm

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"sync"
	"time"

	"github.com/everacre/everacre/api/internal/bots"
	"github.com/everacre/everacre/api/internal/wire"
)

// udpPort is a bot's UDP socket, which can be swapped for another.
type udpPort struct {
	poller  *poller
	server  *net.UDPAddr
	receive func(datagram []byte)

	mu     sync.Mutex
	socket io.WriteCloser
}

func (s *swarm) connectUDP(m *member, entry wire.Entry) error {
	server, err := net.ResolveUDPAddr("udp", entry.UDP)
	if err != nil {
		return err
	}
	l := &line{}
	receive := func(datagram []byte) { m.bot.Receive(s.now(), datagram) } // another session's do not open
	l.port = &udpPort{poller: s.poller, server: server, receive: s.impairDatagrams(2*m.id, receive)}
	l.send, l.hangUp = s.impairDatagrams(2*m.id+1, l.port.send), l.port.close
	if m.bot == nil {
		if m.bot, err = bots.New(s.now(), m.id, entry, m.grid, s.Seed, m.watcher); err != nil {
			return err
		}
		m.unanswered = fmt.Errorf("a bot got no answer from UDP %s; a firewall may block it, or the server may need --advertise-udp", entry.UDP)
		m.line = l
		return l.port.open()
	}
	if err := l.port.open(); err != nil {
		return err
	}
	s.locked(func() { m.line, err = l, m.bot.Resume(s.now(), entry) })
	return err
}

// open takes a new port. What is still sent to the last one is lost.
func (p *udpPort) open() error {
	var socket io.WriteCloser
	conn, err := net.DialUDP("udp", nil, p.server)
	if err == nil {
		socket, err = p.poller.datagrams(conn, p.receive)
	}
	if err != nil {
		return fmt.Errorf("a bot has no socket; the limit on open files may be too low: %w", err)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.socket != nil {
		p.socket.Close()
	}
	p.socket = socket
	return nil
}

func (p *udpPort) send(datagram []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	_, _ = p.socket.Write(datagram) // a failure is a loss like any other
}

func (p *udpPort) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.socket.Close()
}

// impairDatagrams puts one direction of the bad network before deliver.
func (s *swarm) impairDatagrams(seed uint64, deliver func([]byte)) func([]byte) {
	if s.Network == (Network{}) {
		return deliver
	}
	var mu sync.Mutex
	random := rand.New(rand.NewPCG(s.Seed, seed))
	return func(datagram []byte) {
		mu.Lock()
		defer mu.Unlock()
		s.Network.Carry(random, func(delay time.Duration) {
			held := bytes.Clone(datagram)
			time.AfterFunc(delay, func() { deliver(held) })
		})
	}
}
