package swarm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/api/internal/bots"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

const (
	// joiners is how many bots log in at once. They share the server's commits.
	joiners = 128

	botSpeed = 10
)

// member is a bot, with its account and its connection.
type member struct {
	mapName string
	grid    *move.Grid
	start   move.Point
	mover   bots.Mover
	watcher bool

	id    uint64
	login *client.Client
	bot   *bots.Bot
	*line // replaced under the swarm's lock
	follower

	waiting    chan<- error // until it is in,
	unanswered error        // or gets this
}

func (s *swarm) join(ctx context.Context, planned []*member) error {
	joined := make(chan error, len(planned))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(joiners)
	for _, m := range planned {
		m.waiting = joined
		if groupCtx.Err() == nil {
			// A login that was cut off would leave an account that cannot be removed.
			group.Go(func() error { return s.enter(context.WithoutCancel(ctx), m) })
		}
	}
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
		return err
	}
	for range planned {
		if err := <-joined; err != nil {
			return err
		}
	}
	return nil
}

func (s *swarm) checkJoined(m *member) {
	switch joined, _ := m.bot.State(); {
	case joined:
		s.clock = cmp.Or(s.clock, m.bot)
		m.waiting <- nil
	case m.gaveUp:
		m.waiting <- m.unanswered
	default:
		return
	}
	m.waiting = nil
}

func (s *swarm) enter(ctx context.Context, m *member) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	login := client.New(s.URL)
	login.HTTP, login.AdminToken, login.Realm = s.nodes.Client(s.http), s.AdminToken, s.realm.Name
	if err := login.Guest(ctx); err != nil {
		return err
	}
	m.login = login
	character, err := login.CreateCharacter(ctx, "")
	if err != nil {
		return err
	}
	m.id = uint64(character.ID)
	placing := map[string]any{
		"map": m.mapName, "x": m.start.X, "y": m.start.Y, "speed": botSpeed, "components": map[string]bool{world.NoWarps.Name(): true},
	}
	if err := s.call(ctx, http.MethodPatch, fmt.Sprint(s.realm.URL, "/v1/admin/entities/", character.ID), s.AdminToken, placing, nil); err != nil {
		return err
	}
	if err := s.connect(ctx, m); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.members = append(s.members, m)
	return nil
}

// call sends request as JSON, unless it is nil, and decodes the answer.
func (s *swarm) call(ctx context.Context, method, url, bearer string, request, answer any) error {
	var data bytes.Buffer
	if request != nil {
		if err := json.NewEncoder(&data).Encode(request); err != nil {
			return err
		}
	}
	r, err := http.NewRequestWithContext(ctx, method, url, &data)
	if err != nil {
		return err
	}
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Authorization", "Bearer "+bearer)
	r.Header.Set("X-Admin-Token", s.AdminToken)
	r.Header["Idempotency-Key"] = nil // not sent; none of the swarm's calls does harm twice
	response, err := s.nodes.Client(s.http).Do(r)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return body.ReadResponse(response, 1<<20, answer)
}
