// Package swarm is the load generator. It brings real clients into a running
// server, each on a socket of its own, and measures what they are shown.
package swarm

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/bots"
	"github.com/everacre/everacre/api/internal/failover"
	"github.com/everacre/everacre/world/move"
)

const maxPlayers = 50_000

// ErrNoSamples comes with a Result whose errors mean nothing.
var ErrNoSamples = errors.New("no watcher saw another bot, so no error was measured; use more players or a smaller map")

// Transport is the bots' way in.
type Transport string

// The transports.
const (
	UDP       Transport = "udp"
	WebSocket Transport = "websocket"
)

// Result is what a swarm measured.
type Result = bots.Result

// Network describes a bad network, which the bots' own sockets then imitate.
type Network = bots.Network

// Phase is a stage of a run.
type Phase string

// The phases of a run, in order.
const (
	Joining   Phase = "joining"
	WarmingUp Phase = "warming up"
	Measuring Phase = "measuring"
	Settling  Phase = "settling"
	Leaving   Phase = "leaving"
)

// Options describe a run.
type Options struct {
	URL        string // of the server, or its gateway
	Realm      string // by default the first
	AdminToken string
	Map        string
	Players    int

	// Moves is "idle", "walk", "curve", or a CSV file with the columns track, t,
	// x and y.
	Moves    string
	Duration time.Duration // of the measurement
	Network  Network
	Seed     uint64

	// MoreMaps share the bots with Map, in proportion to their free tiles.
	MoreMaps []string
	// Transport is UDP by default. Over WebSocket, Network may only delay.
	Transport Transport
	// TLS, if set, is used for https and wss, such as to trust a certificate.
	TLS *tls.Config
	// ChangePorts moves every bot to another UDP port half-way through the
	// measurement, as a NAT may.
	ChangePorts bool
	// Chat has each watcher say a line about once a second, and time it.
	Chat bool
	// Enough, once closed, ends the measurement before Duration is over.
	Enough <-chan struct{}

	// OnPhase, if set, is called as each phase begins.
	OnPhase func(Phase)
	// OnTick, if set, is called at each tick of the measurement with where every
	// bot really is. It must be quick, and must not keep the list.
	OnTick func(positions []move.Point)
	// OnViews, if set, is called as often with the fewest and the most entities
	// that a bot has in view, counting its own. It must be quick.
	OnViews func(fewest, most int)
}

type swarm struct {
	Options
	began  time.Time
	realm  client.Realm
	nodes  *failover.Nodes // the realm's
	poller *poller

	followers sync.WaitGroup

	http, webSockets *http.Client

	mu      sync.Mutex
	members []*member // that have a socket
	judge   *bots.Judge
	clock   *bots.Bot // the first to get in

	positions []move.Point // for OnTick
}

// Run brings the bots in, measures, and removes them again, even if ctx ends.
// It fails with ErrNoSamples if it could judge nothing.
func Run(ctx context.Context, o Options) (result Result, err error) {
	moves, err := o.check()
	if err != nil {
		return result, err
	}
	s := &swarm{Options: o, began: time.Now()}
	s.http = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: joiners, Proxy: http.ProxyFromEnvironment, TLSClientConfig: o.TLS.Clone()}}
	defer s.http.CloseIdleConnections()
	s.webSockets = s.webSocketClient()
	s.phase(Joining)
	if s.realm, err = s.findRealm(ctx); err != nil {
		return result, err
	}
	s.nodes = failover.New(s.realm.URL)
	planned, err := s.plan(ctx, moves)
	if err != nil {
		return result, err
	}
	if s.poller, err = newPoller(); err != nil {
		return result, err
	}
	stepping, stopStepping := context.WithCancel(context.Background())
	var stepper sync.WaitGroup
	stepper.Go(func() { s.step(stepping) })
	defer func() {
		s.phase(Leaving)
		stopStepping()
		stepper.Wait()
		s.followers.Wait()
		err = errors.Join(err, s.leave(planned))
	}()
	if err := s.join(ctx, planned); err != nil {
		return result, err
	}
	return s.measure(ctx)
}

func (o *Options) check() (bots.Moves, error) {
	n := o.Network
	switch {
	case o.Players < 1 || o.Players > maxPlayers:
		return nil, fmt.Errorf("a swarm has 1 to %d players", maxPlayers)
	case o.Duration <= 0:
		return nil, errors.New("a swarm must be measured for more than 0 seconds")
	case o.AdminToken == "":
		return nil, errors.New("a swarm needs the server's admin token; give --admin-token or EVERACRE_ADMIN_TOKEN")
	case !(n.Loss >= 0 && n.Loss < 1 && n.Duplicates >= 0 && n.Duplicates <= 1) || n.RoundTrip < 0 || n.Jitter < 0:
		return nil, errors.New("loss and duplicates are shares from 0 to 1, such as 0.05, and delays cannot be negative")
	case o.Transport != "" && o.Transport != UDP && o.Transport != WebSocket:
		return nil, fmt.Errorf("the transport is udp or websocket, not %q", o.Transport)
	case o.Transport == WebSocket && n.Loss+n.Duplicates > 0:
		return nil, errors.New("--loss and --duplicates need --transport udp: TCP turns a loss into a delay, which --jitter imitates")
	case o.Transport == WebSocket && o.ChangePorts:
		return nil, errors.New("--change-ports needs --transport udp: a WebSocket does not outlive its port")
	}
	if !strings.Contains(o.URL, "://") {
		o.URL = "http://" + o.URL
	}
	if moves := map[string]bots.Moves{"idle": bots.Idle, "walk": bots.Walk, "curve": bots.Curve}[cmp.Or(o.Moves, "walk")]; moves != nil {
		return moves, nil
	}
	file, err := os.Open(o.Moves)
	if err != nil {
		return nil, fmt.Errorf("the moves are idle, walk, curve or a CSV file: %w", err)
	}
	defer file.Close()
	moves, err := bots.ReadTracks(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", o.Moves, err)
	}
	return moves, nil
}

func (s *swarm) now() int64 { return time.Since(s.began).Milliseconds() }

func (s *swarm) phase(p Phase) {
	if s.OnPhase != nil {
		s.OnPhase(p)
	}
}

func (s *swarm) locked(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
}
