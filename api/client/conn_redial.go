package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/everacre/everacre/api/internal/failover"
	"github.com/everacre/everacre/api/internal/wire"
)

// run plays one session after another, until one ends for good.
func (c *Conn) run(ctx context.Context, s *session) {
	var outage *failover.Outage
	var err error
	for err == nil {
		c.play(ctx, s)
		c.cacheAllEdits(s)
		if s.Ready || outage == nil {
			// A character that leaves a shard before its first state is told only that this stops.
			outage = failover.NewOutage(s.Crossed || !s.Ready && s.Closed == wire.Stopping, s.nodes.IsCluster())
		}
		if s.Closed == wire.TimedOut {
			s.nodes.Silent(s.webSocket)
		}
		if err = s.finalError(); err == nil {
			s, err = c.redial(ctx, s, outage)
		}
	}
	c.mu.Lock()
	c.connected, c.err = false, err
	c.signal()
	c.mu.Unlock()
	close(c.done)
}

// finalError returns why the Conn must end with a session, or nil to connect again.
func (s *session) finalError() error {
	switch {
	case s.Closed == wire.Left:
		return ErrClosed
	case s.Closed == wire.Replaced:
		return ErrReplaced
	case s.Closed.Final() && s.ClosedText != "":
		return fmt.Errorf("%w: %s", ErrKicked, s.ClosedText)
	case s.Closed.Final():
		return ErrKicked
	}
	return nil
}

// redial enters again. Until a crossing has taken too long, the Conn counts as connected.
func (c *Conn) redial(ctx context.Context, ended *session, outage *failover.Outage) (*session, error) {
	var resume uint32
	if c.session != nil {
		resume = c.session.id
	}
	failure := fmt.Errorf("no answer from the server at UDP %s; a firewall may block it, or the server may need --advertise-udp", ended.server)
	for {
		if !outage.IsCrossing() {
			if c.session == nil {
				return nil, failure
			}
			c.lose()
		}
		if !outage.Wait(ctx) {
			return nil, ErrClosed
		}
		s, err := c.dial(context.WithValue(ctx, redialing{}, outage.Timeout()), resume)
		refusal, refused := errors.AsType[*Problem](err)
		switch {
		case err == nil:
			if outage.IsCrossing() && s.nodes == ended.nodes {
				s.syncer = ended.syncer // what the realm has confirmed still holds
			}
			return s, nil
		case refused && refusal.Code == "replaced":
			return nil, ErrReplaced
		case refused && refusal.Status < http.StatusInternalServerError && refusal.Status != http.StatusTooManyRequests:
			return nil, err
		}
		failure = err
	}
}

func (c *Conn) lose() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.connected {
		c.connected = false
		c.events.add(Event{Kind: Reconnecting})
		c.signal()
	}
}
