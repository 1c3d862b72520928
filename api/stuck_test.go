package api

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/realm"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/world"
)

// stickyGame has a tick hook that blocks from a call of stick until one of release.
func stickyGame() (game *world.Game, stick, release func()) {
	asked, released := make(chan struct{}), make(chan struct{})
	game = &world.Game{}
	game.OnTick(func(*world.Tx) error {
		select {
		case <-asked:
			<-released
		default:
		}
		return nil
	})
	return game, func() { asked <- struct{}{} }, sync.OnceFunc(func() { close(released) })
}

func TestAStuckHookShowsEverywhereUntilItReturns(t *testing.T) {
	t.Parallel()
	for _, layout := range []string{"together", "apart"} {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			game, stick, release := stickyGame()
			defer release()
			config := testConfig(t)
			config.Game = game
			var gate running
			if layout == "apart" {
				gate = runServer(t, NewGateway, testConfig(t))
				config.Gateway = gate.URL()
			}
			s := runServer(t, New, config)
			if layout == "together" {
				gate = s
			}
			checkStuckRealm(t, gate, s, stick, release)
		})
	}
}

func checkStuckRealm(t *testing.T, gate, s running, stick, release func()) {
	ada, troll := client.New(gate.URL()), client.New(gate.URL())
	check(t, errors.Join(ada.Guest(t.Context()), troll.Guest(t.Context())))
	stays, banned := play(t, ada, "Ada"), play(t, troll, "Troll")
	_, pass, err := ada.Pass(t.Context())
	check(t, err)
	isListed := func() bool { return strings.Contains(gate.expect(200, "GET /v1/realms", "", ""), "main") }

	stick()
	s.expect(503, "GET /v1/characters", pass, "") // it waits until the hook counts as stuck
	if health := s.expect(503, "GET /healthz", "", ""); !strings.Contains(health, `"stuck"`) || !strings.Contains(health, "tick") || strings.Contains(health, ".go") {
		t.Errorf("/healthz should name the hook and no more: %s", health)
	}
	s.expect(503, "POST /v1/characters", pass, "")
	s.expect(503, "GET /v1/admin/players", apptest.AdminToken, "")
	s.expect(503, "POST /v1/admin/maps/village/rollback", apptest.AdminToken, `{"revision":1}`)
	s.expect(200, "GET /v1/maps/village", "", "")
	if metrics := s.expect(200, "GET /metrics", apptest.AdminToken, ""); !strings.Contains(metrics, "everacre_stuck 1") {
		t.Error("/metrics does not say so")
	}
	apptest.Eventually(t, "the realm is unlisted", func() bool { return !isListed() })
	gate.expect(503, "POST /v1/realms/main/pass", ada.Token(), "")
	account, _, _ := strings.Cut(troll.Token(), ".")
	s.expect(204, "PUT /v1/admin/accounts/"+account+"/ban", apptest.AdminToken, "")
	if err := s.member.Sync(t.Context()); err != nil {
		t.Errorf("the gateway is blamed: %v", err)
	}

	release()
	apptest.Eventually(t, "the realm is listed again", isListed)
	s.expect(200, "GET /healthz", "", "")
	s.expect(201, "POST /v1/characters", pass, "")
	apptest.Eventually(t, "the ban takes effect", func() bool { return banned.Err() != nil })
	check(t, stays.Err())
}

func TestAStuckHookDoesNotHoldUpRun(t *testing.T) {
	t.Parallel()
	game, stick, release := stickyGame()
	defer release()
	config := testConfig(t)
	config.Game = game
	s, err := New(config)
	check(t, err)
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() { ended <- s.Run(ctx) }()
	const kept = `{"map":"village","x":30,"y":26,"kind":"kept"}`
	apptest.Expect(t, 201, s.URL(), "POST /v1/admin/entities", apptest.AdminToken, kept)
	stick()
	stop()
	select {
	case err = <-ended:
	case <-time.After(time.Minute):
		t.Fatal("Run has not returned")
	}
	if !errors.Is(err, realm.ErrStuck) || !strings.Contains(err.Error(), "tick") {
		t.Errorf("Run returned %v", err)
	}
	config.Game = nil
	if list := runServer(t, New, config).expect(200, "GET /v1/admin/entities?map=village", apptest.AdminToken, ""); !strings.Contains(list, "kept") {
		t.Errorf("after a restart: %s", list)
	}
}
