package swarm

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/everacre/everacre/api/internal/failover"
	"github.com/everacre/everacre/api/internal/wire"
)

// followTimeout is how long a bot tries to get back in.
const followTimeout = 30 * time.Second

// follower is a member's way back after a crossing, or after a cluster has lost a node.
type follower struct {
	entry     wire.Entry // of its newest session
	resume    uint32     // the newest that got its first state
	outage    *failover.Outage
	giveUpAt  time.Time
	following bool
	gaveUp    bool
}

// checkSession has a bot enter again if its session has ended and it should. On a lone
// server, a lost session stays lost: that is what a swarm is there to find. The lock is held.
func (s *swarm) checkSession(ctx context.Context, m *member) {
	if m.following || m.gaveUp {
		return
	}
	reason, crossed := m.bot.Ending()
	if m.outage == nil && reason == 0 {
		return
	}
	joined, _ := m.bot.State()
	if joined {
		m.resume, m.outage = m.entry.Session, nil
	}
	if reason == 0 {
		return
	}
	if crossed {
		m.bot.Leave(m.send)
	}
	cluster := len(m.entry.Nodes) > 0
	if reason == wire.TimedOut {
		s.nodes.Silent(m.entry.WebSocket)
	}
	if m.outage == nil {
		crossed = crossed || !joined && reason == wire.Stopping
		m.outage, m.giveUpAt = failover.NewOutage(crossed, cluster), time.Now().Add(followTimeout)
		m.gaveUp = !crossed && (!cluster || !joined)
	}
	if m.gaveUp = m.gaveUp || reason.Final(); !m.gaveUp {
		m.following = true
		s.followers.Go(func() {
			back := s.follow(ctx, m)
			s.locked(func() { m.following, m.gaveUp = false, !back })
		})
	}
}

func (s *swarm) follow(ctx context.Context, m *member) (back bool) {
	ctx, cancel := context.WithDeadline(ctx, m.giveUpAt)
	defer cancel()
	for !back && m.outage.Wait(ctx) {
		try, cancel := context.WithTimeout(ctx, m.outage.Timeout())
		back = s.connect(try, m) == nil
		cancel()
	}
	return back
}

// connect enters a member's character, and opens the session's socket.
func (s *swarm) connect(ctx context.Context, m *member) error {
	_, pass, err := m.login.Pass(ctx)
	if err != nil {
		return err
	}
	var entry wire.Entry
	request := wire.EntryRequest{Protocol: wire.Protocol, Resume: m.resume, Features: []string{"crossing", "edits"}}
	if err := s.call(ctx, http.MethodPost, fmt.Sprint(s.realm.URL, "/v1/characters/", m.id, "/enter"), pass, request, &entry); err != nil {
		return err
	}
	s.nodes.Learn(entry.Nodes)
	if m.entry = entry; m.line != nil {
		m.cut()
	}
	if s.Transport == WebSocket {
		return s.connectWebSocket(ctx, m, entry)
	}
	return s.connectUDP(m, entry)
}
