package live

import (
	"errors"
	"net"
	"net/netip"
	"sync"

	"github.com/everacre/everacre/api/internal/wire"
)

const (
	// socketBuffer is asked of the system, which may give less.
	socketBuffer = 4 << 20

	// maxDrain bounds the datagrams of one Drain, so that a flood cannot hold up
	// a tick. The system drops what does not fit in the socket's buffer.
	maxDrain = 4096
)

// Socket is the server's UDP socket.
type Socket interface {
	// Drain passes on the datagrams that are waiting, without blocking, and
	// returns how many there were. One goroutine may call it at a time.
	Drain(receive func(from netip.AddrPort, datagram []byte)) int

	// NewSender returns a function that seals, sends and empties a batch. Each
	// such function serves one goroutine.
	NewSender() func(*Batch)

	Close() error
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

// NewPlainSocket takes over conn, and uses no call that is special to a system.
func NewPlainSocket(conn *net.UDPConn) Socket {
	enlarge(conn)
	s := &plainSocket{conn: conn}
	go s.read()
	return s
}

func enlarge(conn *net.UDPConn) {
	// Some systems refuse too large a buffer, rather than give their largest.
	for size := socketBuffer; size >= 1<<16; size /= 2 {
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

func (s *plainSocket) NewSender() func(*Batch) {
	return func(b *Batch) {
		b.Seal(func(to netip.AddrPort, datagram []byte) {
			_, _ = s.conn.WriteToUDPAddrPort(datagram, to) // a failure is a loss like any other
		})
	}
}

func (s *plainSocket) Close() error { return s.conn.Close() }
