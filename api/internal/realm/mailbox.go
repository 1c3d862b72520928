package realm

import (
	"net/netip"
	"sync"

	"github.com/everacre/everacre/api/internal/live"
)

// maxLetters is how many packets wait for a worker. Further ones are lost, as they
// would be in a socket's buffer.
const maxLetters = 16_384

// mailbox holds the packets that have come for a worker, by either transport. Any
// goroutine may post to it, which wakes nobody.
type mailbox struct {
	mu      sync.Mutex
	filling bundle
	opened  bundle // the worker's own
}

type bundle struct {
	letters []letter
	bytes   []byte
}

// letter is a datagram from an address, or a packet from a session's WebSocket.
type letter struct {
	from    netip.AddrPort
	session *live.Session
	broken  bool // in place of a packet: the WebSocket has ended
	end     int
}

func (m *mailbox) post(l letter, packet []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if b := &m.filling; len(b.letters) < maxLetters || l.broken {
		b.bytes = append(b.bytes, packet...)
		l.end = len(b.bytes)
		b.letters = append(b.letters, l)
	}
}

// open passes all that has come to a hub, and returns how much that was.
func (m *mailbox) open(now int64, hub *live.Hub) int {
	m.mu.Lock()
	m.opened, m.filling = m.filling, bundle{m.opened.letters[:0], m.opened.bytes[:0]}
	m.mu.Unlock()
	start := 0
	for _, l := range m.opened.letters {
		switch packet := m.opened.bytes[start:l.end]; {
		case l.session == nil:
			hub.Receive(now, l.from, packet)
		case l.broken:
			hub.Unplug(now, l.session)
		default:
			hub.ReceivePiped(now, l.session, packet)
		}
		start = l.end
	}
	clear(m.opened.letters)
	return len(m.opened.letters)
}
