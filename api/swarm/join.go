package swarm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/api/internal/bots"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

const (
	// joiners is how many bots log in at once. They share the server's commits.
	joiners = 128

	botSpeed     = 10
	leaveTimeout = 2 * time.Minute
)

// plan is what the bots share, and each bot that is to be.
type plan struct {
	http    *http.Client
	realm   client.Realm
	grid    *move.Grid
	members []*member
}

type member struct {
	start   move.Point
	mover   bots.Mover
	watcher bool

	login   *client.Client
	bot     *bots.Bot
	send    func([]byte)
	hangUp  func()
	server  string
	waiting chan<- error // until it is in
}

func (s *swarm) plan(ctx context.Context, moves bots.Moves) (*plan, error) {
	p := &plan{http: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: joiners, Proxy: http.ProxyFromEnvironment}}}
	probe := client.New(s.URL)
	probe.HTTP = p.http
	realms, err := probe.Realms(ctx)
	if err != nil {
		return nil, err
	}
	for _, realm := range realms {
		if p.realm.Name == "" && (s.Realm == "" || s.Realm == realm.Name) {
			p.realm = realm
		}
	}
	if p.realm.Name == "" {
		return nil, fmt.Errorf("%s lists no such realm online", s.URL)
	}
	if p.grid, err = fetchWalls(ctx, p, s.Map); err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(s.Seed, 0))
	for i, start := range bots.Spread(p.grid, s.Players) {
		m := &member{watcher: bots.IsWatcher(i, s.Players)}
		m.mover, m.start = moves(random, p.grid.Bounds, start)
		p.members = append(p.members, m)
	}
	if len(p.members) == 0 {
		return nil, fmt.Errorf("the map %q has no free tile", s.Map)
	}
	return p, nil
}

func fetchWalls(ctx context.Context, p *plan, name string) (*move.Grid, error) {
	cache, err := client.OpenCache("")
	if err != nil {
		return nil, err
	}
	if _, err := client.NewSyncer(cache, p.realm.URL, p.http).SyncMap(ctx, name); err != nil {
		return nil, err
	}
	layout, _ := cache.Layout(name)
	if layout == nil {
		return nil, fmt.Errorf("the server has no map %q", name)
	}
	grid := &move.Grid{Bounds: layout.Bounds, ZoneSize: layout.ZoneSize, Zones: map[patch.Coord][]bool{}}
	coords, _ := cache.Zones(name)
	for _, at := range coords {
		if zone, _ := cache.Zone(name, at); zone != nil && zone.Solid != nil {
			grid.Zones[at] = zone.Solid
		}
	}
	return grid, nil
}

func (s *swarm) join(ctx context.Context, p *plan) error {
	joined := make(chan error, len(p.members))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(joiners)
	for _, m := range p.members {
		m.waiting = joined
		if groupCtx.Err() == nil {
			// A login that was cut off would leave an account that cannot be removed.
			group.Go(func() error { return s.enter(context.WithoutCancel(ctx), p, m) })
		}
	}
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
		return err
	}
	for range p.members {
		if err := <-joined; err != nil {
			return err
		}
	}
	return nil
}

func (s *swarm) checkJoined(m *member) {
	switch joined, closed := m.bot.State(); {
	case joined:
		s.clock = cmp.Or(s.clock, m.bot)
		m.waiting <- nil
	case closed:
		m.waiting <- fmt.Errorf("a bot got no answer from UDP %s; a firewall may block it, or the server may need --advertise-udp", m.server)
	default:
		return
	}
	m.waiting = nil
}

func (s *swarm) enter(ctx context.Context, p *plan, m *member) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	login := client.New(s.URL)
	login.HTTP, login.AdminToken, login.Realm = p.http, s.AdminToken, p.realm.Name
	if err := login.Guest(ctx); err != nil {
		return err
	}
	m.login = login
	character, err := login.CreateCharacter(ctx, "")
	if err != nil {
		return err
	}
	url, pass, err := login.Pass(ctx)
	if err != nil {
		return err
	}
	placing := map[string]any{
		"map": s.Map, "x": m.start.X, "y": m.start.Y, "speed": botSpeed, "components": map[string]bool{world.NoWarps.Name(): true},
	}
	if err := s.call(ctx, p, http.MethodPatch, fmt.Sprint(url, "/v1/admin/entities/", character.ID), s.AdminToken, placing, nil); err != nil {
		return err
	}
	var entry wire.Entry
	if err := s.call(ctx, p, http.MethodPost, fmt.Sprint(url, "/v1/characters/", character.ID, "/enter"), pass, wire.EntryRequest{Protocol: wire.Protocol}, &entry); err != nil {
		return err
	}
	if m.bot, err = bots.New(s.now(), uint64(character.ID), entry, p.grid, s.Seed, m.watcher); err != nil {
		return err
	}
	server, err := net.ResolveUDPAddr("udp", entry.UDP)
	if err != nil {
		return err
	}
	m.server = entry.UDP
	if err := s.plugIn(m, server); err != nil {
		return fmt.Errorf("a bot has no socket; the limit on open files may be too low: %w", err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.members = append(s.members, m)
	return nil
}

// plugIn gives a bot its socket, behind the imitation of a bad network.
func (s *swarm) plugIn(m *member, server *net.UDPAddr) (err error) {
	if s.Network == (Network{}) {
		m.send, m.hangUp, err = s.ears.dial(server, m.bot.Receive)
		return err
	}
	var mu sync.Mutex
	random := rand.New(rand.NewPCG(s.Seed, m.bot.ID))
	impair := func(datagram []byte, deliver func([]byte)) {
		mu.Lock()
		defer mu.Unlock()
		s.Network.Carry(random, func(delay time.Duration) {
			held := bytes.Clone(datagram)
			time.AfterFunc(delay, func() { deliver(held) })
		})
	}
	send, hangUp, err := s.ears.dial(server, func(_ int64, datagram []byte) {
		impair(datagram, func(held []byte) { m.bot.Receive(s.now(), held) })
	})
	m.send, m.hangUp = func(datagram []byte) { impair(datagram, send) }, hangUp
	return err
}

func (s *swarm) call(ctx context.Context, p *plan, method, url, bearer string, request, answer any) error {
	data, err := json.Marshal(request)
	if err != nil {
		return err
	}
	r, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(data))
	if err != nil {
		return err
	}
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Authorization", "Bearer "+bearer)
	r.Header.Set("X-Admin-Token", s.AdminToken)
	response, err := p.http.Do(r)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return body.ReadResponse(response, 1<<20, answer)
}

// leave ends the bots' sessions, and deletes their accounts and characters.
func (s *swarm) leave(p *plan) error {
	defer p.http.CloseIdleConnections()
	for _, m := range s.members {
		m.bot.Leave(m.send)
		m.hangUp()
	}
	s.ears.close()
	ctx, cancel := context.WithTimeout(context.Background(), leaveTimeout)
	defer cancel()
	var group errgroup.Group
	group.SetLimit(joiners)
	for _, m := range p.members {
		if m.login != nil {
			group.Go(func() error { return m.login.DeleteAccount(ctx, "") })
		}
	}
	if err := group.Wait(); err != nil {
		return errors.Join(errors.New("some bots could not be removed"), err)
	}
	return nil
}
