// Package socket carries packets over UDP and WebSocket, without ever making the
// goroutine that serves thousands of sessions wait for one of them.
package socket

import (
	"errors"
	"net"
	"net/netip"
	"sync"

	"github.com/everacre/everacre/api/internal/wire"
)

const (
	// Buffer is the bytes that are asked of the system each way. It may give less.
	Buffer = 4 << 20

	// maxDrain bounds the datagrams of one Drain, so that a flood cannot hold up
	// a tick. The system drops what does not fit in the socket's buffer.
	maxDrain = 4096
)

// UDP is the server's socket.
type UDP interface {
	// Drain passes on the datagrams that are waiting, without blocking, and
	// returns how many there were. One goroutine may call it at a time.
	Drain(receive func(from netip.AddrPort, datagram []byte)) int

	// NewSender returns a Sender for one goroutine.
	NewSender() Sender

	// ReadBuffer returns the bytes that the system gave, or 0 if it does not say.
	ReadBuffer() int

	Close() error
}

// Sender sends datagrams. One that fails is a loss like any other.
type Sender interface {
	// Send does not keep the datagram, and may hold a copy back until Flush.
	Send(to netip.AddrPort, datagram []byte)
	Flush()
}

// plainSocket works on every system, with one call for each datagram.
type plainSocket struct {
	conn *net.UDPConn

	mu             sync.Mutex
	waiting, spare []arrival
}

type arrival struct {
	from   netip.AddrPort
	length int
	bytes  [wire.MaxDatagram + 1]byte
}

// NewPlainUDP takes over conn, and uses no call that is special to a system.
func NewPlainUDP(conn *net.UDPConn) UDP {
	enlarge(conn)
	s := &plainSocket{conn: conn}
	go s.read()
	return s
}

func enlarge(conn *net.UDPConn) {
	// Some systems refuse too large a buffer, rather than give their largest.
	for size := Buffer; size >= 1<<16; size /= 2 {
		if conn.SetReadBuffer(size) == nil && conn.SetWriteBuffer(size) == nil {
			return
		}
	}
}

func (s *plainSocket) read() {
	var a arrival
	for {
		var err error
		if a.length, a.from, err = s.conn.ReadFromUDPAddrPort(a.bytes[:]); errors.Is(err, net.ErrClosed) {
			return
		}
		s.mu.Lock()
		if err == nil && len(s.waiting) < maxDrain {
			s.waiting = append(s.waiting, a)
		}
		s.mu.Unlock()
	}
}

func (s *plainSocket) Drain(receive func(netip.AddrPort, []byte)) int {
	s.mu.Lock()
	s.waiting, s.spare = s.spare[:0], s.waiting
	s.mu.Unlock()
	for i := range s.spare {
		a := &s.spare[i]
		receive(a.from, a.bytes[:a.length])
	}
	return len(s.spare)
}

func (s *plainSocket) Send(to netip.AddrPort, datagram []byte) {
	_, _ = s.conn.WriteToUDPAddrPort(datagram, to)
}

func (s *plainSocket) NewSender() Sender { return s }
func (s *plainSocket) Flush()            {}
func (s *plainSocket) ReadBuffer() int   { return 0 }
func (s *plainSocket) Close() error      { return s.conn.Close() }
