package swarm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/everacre/everacre/api/internal/bots"
	"github.com/everacre/everacre/api/internal/wire"
)

// webSocketClient returns a client whose connections the poller reads.
func (s *swarm) webSocketClient() *http.Client {
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return s.poller.stream(conn)
	}
	return &http.Client{Transport: &http.Transport{
		DialContext: dial, Proxy: http.ProxyFromEnvironment, TLSClientConfig: s.TLS.Clone(), DisableKeepAlives: true,
	}}
}

func (s *swarm) connectWebSocket(ctx context.Context, m *member, entry wire.Entry) error {
	ticket := url.QueryEscape(entry.Ticket)
	conn, _, err := websocket.Dial(ctx, entry.WebSocket+"?ticket="+ticket, &websocket.DialOptions{HTTPClient: s.webSockets}) //nolint:bodyclose // Dial owns the body
	if err != nil {
		return fmt.Errorf("a bot cannot open %s; a proxy must pass WebSockets on, and the server may need --public-url: %s",
			entry.WebSocket, strings.ReplaceAll(err.Error(), ticket, "…"))
	}
	conn.SetReadLimit(wire.MaxPacket)
	l := &line{hangUp: func() { _ = conn.CloseNow() }}
	l.send = s.impairStream(2*m.id+1, func(packet []byte) {
		_ = conn.Write(context.Background(), websocket.MessageBinary, packet) // the reader meets the same failure
	})
	if m.bot == nil {
		m.line, m.bot = l, bots.NewUnsealed(s.now(), m.id, m.grid, s.Seed, m.watcher)
		m.unanswered = errors.New("a bot's WebSocket ended before it was in the world")
	} else {
		s.locked(func() {
			m.line = l
			m.bot.ResumeUnsealed(s.now())
		})
	}
	if len(entry.Nodes) > 0 {
		m.bot.ExpectKeepAlives()
	}
	// An empty packet stands for the end, which must not overtake the tick that tells of a crossing.
	receive := s.impairStream(2*m.id, func(packet []byte) {
		l.unlessCut(func() {
			if len(packet) == 0 {
				m.bot.Unplug()
			} else {
				m.bot.Receive(s.now(), packet)
			}
		})
	})
	go func() {
		defer receive(nil)
		var packet bytes.Buffer
		for {
			packet.Reset()
			_, message, err := conn.Reader(context.Background())
			if err == nil {
				_, err = packet.ReadFrom(message)
			}
			if err != nil {
				return
			}
			receive(packet.Bytes())
		}
	}()
	return nil
}

// impairStream puts one direction of the bad network before deliver. As in TCP,
// a late packet holds up those behind it.
func (s *swarm) impairStream(seed uint64, deliver func([]byte)) func([]byte) {
	if s.Network == (Network{}) {
		return deliver
	}
	random := rand.New(rand.NewPCG(s.Seed, seed))
	var mu sync.Mutex
	var last chan struct{} // closed once the newest packet is delivered
	return func(packet []byte) {
		mu.Lock()
		defer mu.Unlock()
		s.Network.Carry(random, func(delay time.Duration) {
			held, ahead, done := bytes.Clone(packet), last, make(chan struct{})
			last = done
			time.AfterFunc(delay, func() {
				if ahead != nil {
					<-ahead
				}
				deliver(held)
				close(done)
			})
		})
	}
}
