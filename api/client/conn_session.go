package client

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/everacre/everacre/api/internal/failover"
	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// redialing keys, in the context of a Conn that is reconnecting, how long to wait for
// each answer. One deadline for all would let a silent gateway use up the realm's time.
type redialing struct{}

func requestTimeout(ctx context.Context) time.Duration {
	if timeout, ok := ctx.Value(redialing{}).(time.Duration); ok {
		return timeout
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

	nodes     *failover.Nodes
	webSocket string // says which of them it is with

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

func (c *Conn) dial(ctx context.Context, resume uint32) (*session, error) {
	var entry wire.Entry
	request := wire.EntryRequest{Protocol: wire.Protocol, Resume: resume, Features: feed.FeatureNames()}
	realmURL, err := c.client.callRealm(ctx, http.MethodPost, fmt.Sprintf("/v1/characters/%d/enter", c.id), request, &entry)
	if err != nil {
		return nil, err
	}
	nodes := c.client.nodesOf(realmURL)
	nodes.Learn(entry.Nodes)
	s := &session{
		id: entry.Session, syncer: NewSyncer(c.options.Cache, realmURL, nodes.Client(c.client.HTTP)),
		nodes: nodes, webSocket: entry.WebSocket,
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
		if ctx.Err() != nil && s.Closed == 0 || s.Crossed {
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
