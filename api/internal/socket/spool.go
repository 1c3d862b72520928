package socket

import (
	"bytes"
	"errors"
	"net"
	"sync"
	"time"
)

const (
	// maxSpooled fails a connection whose peer asks for answers and reads none.
	maxSpooled = 1 << 20

	// linger is how long a closed connection's last bytes may take.
	linger = time.Second
)

var errSpoolFull = errors.New("the peer does not read")

var spareBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// spool is a connection whose Write never waits. What the system takes at once
// costs one call and wakes nobody; a goroutine writes the rest.
type spool struct {
	net.Conn
	writeNow func([]byte) int // as much as can be without waiting
	read     func([]byte) (int, error)

	mu       sync.Mutex
	waiting  *bytes.Buffer // nil when empty
	holding  bool          // writes collect until release
	draining bool
	closed   bool
}

func newSpool(conn net.Conn) *spool {
	return &spool{Conn: conn, writeNow: immediateWriter(conn), read: cheapReader(conn)}
}

func (s *spool) Read(b []byte) (int, error) { return s.read(b) }

// hold collects writes until release, and returns how many bytes wait already.
func (s *spool) hold() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.holding = true
	if s.waiting == nil {
		return 0
	}
	return s.waiting.Len()
}

func (s *spool) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.holding = false
	s.flush()
}

func (s *spool) Write(b []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return 0, net.ErrClosed
	}
	if s.waiting == nil {
		s.waiting = spareBuffers.Get().(*bytes.Buffer)
	}
	if s.waiting.Len() > maxSpooled {
		return 0, errSpoolFull
	}
	s.waiting.Write(b)
	if !s.holding {
		s.flush()
	}
	return len(b), nil
}

func (s *spool) flush() {
	if s.waiting == nil || s.draining {
		return
	}
	s.waiting.Next(s.writeNow(s.waiting.Bytes()))
	if s.waiting.Len() == 0 {
		recycle(s.waiting)
		s.waiting = nil
		return
	}
	s.draining = true
	go s.drain()
}

func recycle(b *bytes.Buffer) {
	b.Reset()
	spareBuffers.Put(b)
}

func (s *spool) drain() {
	for b := s.next(); b != nil; b = s.next() {
		if _, err := b.WriteTo(s.Conn); err != nil {
			s.Conn.Close() // which the reader notices
		}
		recycle(b)
	}
}

// next takes what waits. With nothing, the draining is over.
func (s *spool) next() *bytes.Buffer {
	s.mu.Lock()
	b, closed := s.waiting, s.closed
	s.waiting, s.draining = nil, b != nil
	s.mu.Unlock()
	if b == nil && closed {
		s.Conn.Close()
	}
	return b
}

// Close ends reading at once, and lets what was written linger.
func (s *spool) Close() error {
	s.mu.Lock()
	s.closed = true
	s.flush()
	draining := s.draining
	s.mu.Unlock()
	if !draining {
		return s.Conn.Close()
	}
	now := time.Now()
	return errors.Join(s.SetReadDeadline(now), s.SetWriteDeadline(now.Add(linger)))
}
