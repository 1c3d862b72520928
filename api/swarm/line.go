package swarm

import "sync"

// line is the socket of one of a bot's sessions.
type line struct {
	send   func([]byte)
	hangUp func()
	port   *udpPort // nil over WebSocket

	mu    sync.Mutex
	isCut bool
}

// unlessCut keeps what is late on a line from reaching the bot's next session.
func (l *line) unlessCut(f func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.isCut {
		f()
	}
}

func (l *line) cut() {
	l.mu.Lock()
	wasCut := l.isCut
	l.isCut = true
	l.mu.Unlock()
	if !wasCut {
		l.hangUp()
	}
}
