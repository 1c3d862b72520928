package swarm

import (
	"bytes"
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// pollWait is the time between two looks at the sockets. Waking for each packet
// instead would cost both the swarm and the server that sent it.
const pollWait = 2 * time.Millisecond

const largeRead, maxReads = 1000, 64

// poller reads all the bots' sockets from one goroutine.
type poller struct {
	epoll int
	done  sync.WaitGroup

	sockets sync.Map // of *socket, by descriptor
	closed  atomic.Bool
}

func newPoller() (*poller, error) {
	epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	p := &poller{epoll: epoll}
	p.done.Go(p.poll)
	return p, nil
}

func (p *poller) poll() {
	events, buffer := make([]unix.EpollEvent, 256), make([]byte, 64<<10)
	for !p.closed.Load() {
		ready, _ := unix.EpollWait(p.epoll, events, 0)
		for _, event := range events[:max(ready, 0)] {
			found, _ := p.sockets.Load(event.Fd)
			found.(*socket).drain(buffer)
		}
		if ready < len(events) {
			time.Sleep(pollWait)
		}
	}
}

func (p *poller) close() {
	p.closed.Store(true)
	p.done.Wait()
	unix.Close(p.epoll)
}

// adopt moves a connection from the runtime's poller to this one, as s.
func (p *poller) adopt(conn net.Conn, s *socket) error {
	defer conn.Close()
	raw, err := conn.(syscall.Conn).SyscallConn()
	if err != nil {
		return err
	}
	var fd int
	var dupErr error
	err = raw.Control(func(original uintptr) { fd, dupErr = unix.FcntlInt(original, unix.F_DUPFD_CLOEXEC, 0) })
	if err = errors.Join(err, dupErr); err != nil {
		return err
	}
	s.fd = fd
	p.sockets.Store(int32(fd), s)
	if err := unix.EpollCtl(p.epoll, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{Events: unix.EPOLLIN, Fd: int32(fd)}); err != nil {
		return errors.Join(err, s.Close())
	}
	return nil
}

// datagrams takes over a UDP socket, and passes on what comes to it.
func (p *poller) datagrams(conn net.Conn, receive func(datagram []byte)) (io.WriteCloser, error) {
	s := &socket{receive: func(datagram []byte) {
		if len(datagram) > 0 {
			receive(datagram)
		}
	}}
	return s, p.adopt(conn, s)
}

// stream takes over a TCP connection.
func (p *poller) stream(conn net.Conn) (net.Conn, error) {
	s := &stream{Conn: conn}
	s.arrived.L, s.socket.receive = &s.mu, s.receive
	return s, p.adopt(conn, &s.socket)
}

// socket never blocks. Its lock keeps a late call from a reused descriptor.
type socket struct {
	mu      sync.Mutex
	fd      int               // -1 once closed
	receive func(data []byte) // gets no bytes for an error or the end
}

// drain reads on while the reads are large, since more then follows. With one datagram
// for each look, a burst would overflow a socket that a real client keeps empty.
func (s *socket) drain(buffer []byte) {
	for range maxReads {
		n, err := s.read(buffer)
		if errors.Is(err, unix.EAGAIN) {
			return
		}
		if s.receive(buffer[:max(n, 0)]); n < largeRead {
			return
		}
	}
}

func (s *socket) read(buffer []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return unix.Read(s.fd, buffer)
}

func (s *socket) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return unix.Write(s.fd, data)
}

func (s *socket) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	fd := s.fd
	s.fd = -1
	return unix.Close(fd)
}

// stream is a connection that the poller reads ahead. It has no deadlines.
type stream struct {
	net.Conn // closed, and kept for its addresses
	socket   socket

	mu      sync.Mutex
	arrived sync.Cond
	unread  bytes.Buffer
	ended   bool
}

func (s *stream) receive(data []byte) {
	if len(data) == 0 {
		s.Close()
		return
	}
	s.mu.Lock()
	s.unread.Write(data)
	s.mu.Unlock()
	s.arrived.Signal()
}

func (s *stream) Read(buffer []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.unread.Len() == 0 && !s.ended {
		s.arrived.Wait()
	}
	return s.unread.Read(buffer)
}

// Write ends the connection if the kernel has no room. A bot sends so little
// that the server has then stopped reading for longer than a session lasts.
func (s *stream) Write(data []byte) (int, error) {
	if n, err := s.socket.Write(data); n < len(data) {
		s.Close()
		return max(n, 0), errors.Join(io.ErrShortWrite, err)
	}
	return len(data), nil
}

func (s *stream) Close() error {
	s.mu.Lock()
	s.ended = true
	s.mu.Unlock()
	s.arrived.Broadcast()
	return s.socket.Close()
}
