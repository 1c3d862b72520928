package client

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// The wait between two tries doubles from firstRetry to lastRetry.
const (
	firstRetry = 100 * time.Millisecond
	lastRetry  = 3 * time.Second
)

// redialTimeout is how long a Conn that is reconnecting waits for each answer.
// It asks again anyway, and waiting on a lost request would only put that off.
const redialTimeout = 5 * time.Second

// redialing marks the context of such a Conn's requests. One deadline for all
// of them would let a silent gateway use up the realm's time.
type redialing struct{}

func requestTimeout(ctx context.Context) time.Duration {
	if ctx.Value(redialing{}) != nil {
		return redialTimeout
	}
	return loginTimeout
}

// session is one connection of a Conn, whose lock guards it.
type session struct {
	*replica.Sealed
	id     uint32
	socket *net.UDPConn
	server *net.UDPAddr
	syncer *Syncer

	poll, loadZones, loadAssets chan struct{}
	loadTables                  chan struct{}
	loadErr                     error
	assetsOf                    string             // the map whose assets were last asked for,
	assetsAt                    uint64             // at this revision,
	assetsWith                  []patch.TilesetRef // and with these tilesets of its edits
}

func nudge(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// backOff waits before another try, and reports whether to make it.
func backOff(ctx context.Context, try int) bool {
	wait := min(firstRetry<<min(try, 8), lastRetry)
	select {
	case <-time.After(wait/2 + rand.N(wait/2)):
		return true
	case <-ctx.Done():
		return false
	}
}

func (c *Conn) dial(ctx context.Context, resume uint32) (*session, error) {
	var entry wire.Entry
	request := wire.EntryRequest{Protocol: wire.Protocol, Resume: resume, Features: feed.FeatureNames()}
	realmURL, err := c.client.callRealm(ctx, http.MethodPost, fmt.Sprintf("/v1/characters/%d/enter", c.id), request, &entry)
	if err != nil {
		return nil, err
	}
	s := &session{
		id: entry.Session, syncer: NewSyncer(c.options.Cache, realmURL, c.client.HTTP),
		poll: make(chan struct{}, 1), loadZones: make(chan struct{}, 1), loadAssets: make(chan struct{}, 1),
		loadTables: make(chan struct{}, 1),
	}
	if s.Sealed, err = replica.NewSealed(c.now(), entry); err != nil {
		return nil, err
	}
	s.Played.Keep = c.leaveEdits
	if s.server, err = net.ResolveUDPAddr("udp", entry.UDP); err != nil {
		return nil, fmt.Errorf("the server's UDP address: %w", err)
	}
	// A connected socket would keep its source address when the machine's changes.
	local := &net.UDPAddr{}
	if s.server.IP.IsLoopback() {
		local.IP = s.server.IP
	}
	s.socket, err = net.ListenUDP("udp", local)
	return s, err
}

// run plays one session after another, until one ends for good.
func (c *Conn) run(ctx context.Context, s *session) {
	var err error
	for err == nil {
		c.play(ctx, s)
		c.cacheAllEdits(s)
		if err = c.lose(s); err == nil {
			s, err = c.redial(ctx, c.session.id)
		}
	}
	c.mu.Lock()
	c.err = err
	c.signal()
	c.mu.Unlock()
	close(c.done)
}

// lose returns why the Conn must end with a session, or nil to connect again.
func (c *Conn) lose(s *session) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	wasConnected := c.connected
	c.connected = false
	switch {
	case s.Closed == wire.Left:
		return ErrClosed
	case s.Closed == wire.Replaced:
		return ErrReplaced
	case s.Closed.Final() && s.ClosedText != "":
		return fmt.Errorf("%w: %s", ErrKicked, s.ClosedText)
	case s.Closed.Final():
		return ErrKicked
	case c.session == nil:
		return fmt.Errorf("no answer from the server at UDP %s; a firewall may block it, or the server may need --advertise-udp", s.server)
	case wasConnected:
		c.events.add(Event{Kind: Reconnecting})
		c.signal()
	}
	return nil
}

func (c *Conn) redial(ctx context.Context, lost uint32) (*session, error) {
	for try := 0; backOff(ctx, try); try++ {
		s, err := c.dial(context.WithValue(ctx, redialing{}, true), lost)
		refusal, refused := errors.AsType[*Problem](err)
		switch {
		case err == nil:
			return s, nil
		case refused && refusal.Code == "replaced":
			return nil, ErrReplaced
		case refused && refusal.Status < http.StatusInternalServerError && refusal.Status != http.StatusTooManyRequests:
			return nil, err
		}
	}
	return nil, ErrClosed
}

// play runs a session until it closes or ctx ends.
func (c *Conn) play(ctx context.Context, s *session) {
	ctx, cancel := context.WithCancel(ctx)
	var helpers sync.WaitGroup
	defer helpers.Wait()
	defer s.socket.Close()
	defer cancel()
	helpers.Go(func() { c.read(s) })
	helpers.Go(func() { c.keepLoading(ctx, s, s.loadZones, c.loadZones) })
	helpers.Go(func() { c.keepLoading(ctx, s, s.loadAssets, c.loadAssets) })
	helpers.Go(func() { c.keepLoading(ctx, s, s.loadTables, c.loadTables) })

	send := func(datagram []byte) {
		c.stats.BytesSent += uint64(len(datagram))
		_, _ = s.socket.WriteToUDP(datagram, s.server) // a failure is a loss like any other
	}
	timer := time.NewTimer(0)
	defer timer.Stop()
	for closed := false; !closed; {
		select {
		case <-timer.C:
		case <-s.poll:
		case <-ctx.Done():
		}
		c.mu.Lock()
		now := c.now()
		if ctx.Err() != nil && s.Closed == 0 {
			s.Goodbye(send)
		}
		s.Poll(now, send)
		c.advance()
		closed = s.Closed != 0
		untilTick := move.TickMillis - math.Mod(s.ServerTime(now), move.TickMillis)
		c.mu.Unlock()
		timer.Reset(time.Duration(min(untilTick, move.TickMillis)+1) * time.Millisecond)
	}
}

func (c *Conn) read(s *session) {
	buffer := make([]byte, wire.MaxDatagram+1)
	for {
		n, _, err := s.socket.ReadFromUDPAddrPort(buffer)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			continue
		}
		c.mu.Lock()
		c.stats.BytesReceived += uint64(n)
		s.Receive(c.now(), buffer[:n])
		if s.Ready {
			c.report(s)
		}
		if !s.Ready || s.Closed != 0 {
			nudge(s.poll)
		}
		c.signal()
		c.mu.Unlock()
	}
}
