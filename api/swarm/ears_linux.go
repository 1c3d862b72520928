package swarm

import (
	"errors"
	"net"
	"sync"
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

	mu      sync.RWMutex
	sockets map[int32]func(now int64, datagram []byte)
	closed  bool
}

func newEars(now func() int64) (*ears, error) {
	epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	e := &ears{now: now, epoll: epoll, sockets: map[int32]func(int64, []byte){}}
	e.done.Go(e.listen)
	return e, nil
}

func (e *ears) listen() {
	events, buffer := make([]unix.EpollEvent, 256), make([]byte, wire.MaxDatagram+1)
	for closed := false; !closed; {
		ready, _ := unix.EpollWait(e.epoll, events, 0)
		e.mu.RLock()
		now := e.now()
		for _, event := range events[:max(ready, 0)] {
			if receive := e.sockets[event.Fd]; receive != nil {
				if n, err := unix.Read(int(event.Fd), buffer); err == nil {
					receive(now, buffer[:n])
				}
			}
		}
		closed = e.closed
		e.mu.RUnlock()
		if ready <= 0 {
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
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := unix.EpollCtl(e.epoll, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{Events: unix.EPOLLIN, Fd: int32(fd)}); err != nil {
		return nil, nil, errors.Join(err, unix.Close(fd))
	}
	e.sockets[int32(fd)] = receive
	open := true // a datagram that was held back must not go to a reused descriptor
	send = func(datagram []byte) {
		e.mu.RLock()
		defer e.mu.RUnlock()
		if open {
			_, _ = unix.Write(fd, datagram)
		}
	}
	return send, func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		open = false
		delete(e.sockets, int32(fd))
		unix.Close(fd)
	}, nil
}

func (e *ears) close() {
	e.mu.Lock()
	e.closed = true
	e.mu.Unlock()
	e.done.Wait()
	unix.Close(e.epoll)
}
