package swarm

import (
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/everacre/everacre/api/internal/wire"
)

// listenWait is the time between two looks at the sockets. Waking for each
// datagram instead would cost both the swarm and the server that sent it.
const listenWait = 2 * time.Millisecond

// ears listen to all the bots' sockets from one goroutine.
type ears struct {
	now   func() int64
	epoll int
	done  sync.WaitGroup

	sockets sync.Map // of *socket, by descriptor
	closed  atomic.Bool
}

// socket is one bot's. Its lock keeps a late call from a reused descriptor.
type socket struct {
	mu      sync.Mutex
	fd      int // -1 once closed
	receive func(now int64, datagram []byte)
}

func (s *socket) read(buffer []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return unix.Read(s.fd, buffer)
}

func (s *socket) send(datagram []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, _ = unix.Write(s.fd, datagram) // a failure is a loss like any other
}

func (s *socket) hangUp() {
	s.mu.Lock()
	defer s.mu.Unlock()
	unix.Close(s.fd)
	s.fd = -1
}

func newEars(now func() int64) (*ears, error) {
	epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	e := &ears{now: now, epoll: epoll}
	e.done.Go(e.listen)
	return e, nil
}

func (e *ears) listen() {
	events, buffer := make([]unix.EpollEvent, 256), make([]byte, wire.MaxDatagram+1)
	for !e.closed.Load() {
		ready, _ := unix.EpollWait(e.epoll, events, 0)
		now := e.now()
		for _, event := range events[:max(ready, 0)] {
			found, _ := e.sockets.Load(event.Fd)
			s := found.(*socket)
			if n, err := s.read(buffer); err == nil {
				s.receive(now, buffer[:n])
			}
		}
		if ready < len(events) {
			time.Sleep(listenWait)
		}
	}
}

func (e *ears) dial(server *net.UDPAddr, receive func(now int64, datagram []byte)) (send func([]byte), hangUp func(), err error) {
	conn, err := net.DialUDP("udp", nil, server)
	if err != nil {
		return nil, nil, err
	}
	defer conn.Close() // which takes the socket out of the runtime's own poller
	raw, err := conn.SyscallConn()
	if err != nil {
		return nil, nil, err
	}
	var fd int
	var dupErr error
	err = raw.Control(func(original uintptr) { fd, dupErr = unix.FcntlInt(original, unix.F_DUPFD_CLOEXEC, 0) })
	if err = errors.Join(err, dupErr); err != nil {
		return nil, nil, err
	}
	s := &socket{fd: fd, receive: receive}
	e.sockets.Store(int32(fd), s)
	if err := unix.EpollCtl(e.epoll, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{Events: unix.EPOLLIN, Fd: int32(fd)}); err != nil {
		return nil, nil, errors.Join(err, unix.Close(fd))
	}
	return s.send, s.hangUp, nil
}

func (e *ears) close() {
	e.closed.Store(true)
	e.done.Wait()
	unix.Close(e.epoll)
}
