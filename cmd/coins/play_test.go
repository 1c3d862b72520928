package main

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/world"
)

// request sends a route such as "GET /healthz" to the game.
func (m *market) request(route, bearer, content string) (status int, answer []byte, err error) {
	method, path, _ := strings.Cut(route, " ")
	r, err := http.NewRequest(method, "http://"+m.host+path, strings.NewReader(content))
	if err != nil {
		return 0, nil, err
	}
	r.Header.Set("Authorization", "Bearer "+bearer)
	r.Close = true
	response, err := (&http.Client{Timeout: patience}).Do(r)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	answer, err = io.ReadAll(response.Body)
	return response.StatusCode, answer, err
}

func TestTheBotFindsEveryCoin(t *testing.T) {
	t.Parallel()
	m := openMarket(t)
	ctx, cancel := context.WithTimeout(t.Context(), 2*patience)
	defer cancel()
	output, err := exec.CommandContext(ctx, m.process.Path, "-bot", "-http", m.host).CombinedOutput()
	if err != nil || !strings.HasSuffix(string(output), "Coins in my purse: 10\n") {
		t.Errorf("%v: %s", err, output)
	}
}

func TestThePurseRoute(t *testing.T) {
	t.Parallel()
	m := openMarket(t)
	_, bo, _ := m.traders()
	_, pass, err := bo.login.Pass(t.Context())
	check(t, err)
	for _, c := range [][3]string{{"Bo", pass, `{"coins":2}`}, {"Ada", pass, "no such character"}, {"Bo", "", "pass"}} {
		if _, answer, err := m.request("GET /purse/"+c[0], c[1], ""); !strings.Contains(string(answer), c[2]) {
			t.Errorf("%s's purse: got %s, %v; want %s", c[0], answer, err, c[2])
		}
	}
}

func TestPlayersComeBackAfterSIGTERMWithEverything(t *testing.T) {
	t.Parallel()
	m := openMarket(t)
	ada, bo, ruby := m.traders()
	for range 2 {
		coins := ada.coins()
		ada.walkTo([]float64{1.5, 9.5}[coins], 1.5)
		ada.say("here") // comes after her last step
		ada.hear("here")
		stood := ada.Me().Position
		m.terminate()
		m.start()
		for _, p := range []*player{ada, bo} {
			p.await("the restart", func(e client.Event) bool { return e.Kind == client.Reconnected })
		}
		_, owns := ada.Entity(ruby)
		if ada.Me().Position != stood || ada.coins() != coins+1 || !owns || bo.coins() != 2 {
			t.Fatalf("Ada is at %v, not %v; coins %d and %d; the gem %v", ada.Me().Position, stood, ada.coins(), bo.coins(), owns)
		}
		eventually(t, "Bo sees her there", func() bool { return bo.find("Ada").Position == stood })
	}
}

func TestLoggingInTwiceOrAgainAtOnceLosesAndDuplicatesNothing(t *testing.T) {
	t.Parallel()
	m := openMarket(t)
	ada, bo, ruby := m.traders()
	deal := Deal{ada.ID(), bo.ID(), ruby, 1}
	check(t, client.Send(ada.Conn, offer, deal))
	bo.hear("Ada offers")

	// Each of several logins at once tries to buy.
	conns := make([]*client.Conn, 3)
	var logins sync.WaitGroup
	for i := range conns {
		logins.Go(func() {
			conn, err := bo.login.Enter(t.Context(), bo.ID(), client.Options{SkipAssets: true})
			if err == nil {
				conns[i] = conn
				_ = client.Send(conn, accept, deal) // it may have been replaced already
			} else if !errors.Is(err, client.ErrReplaced) {
				t.Error(err)
			}
		})
	}
	logins.Wait()
	ada.hear("Bo has bought")
	eventually(t, "one session is left", func() bool {
		left := 0
		for _, conn := range append(conns, bo.Conn) {
			if conn != nil && !errors.Is(conn.Err(), client.ErrReplaced) {
				left++
			}
		}
		return left == 1
	})

	for i := range 6 {
		if i%2 == 1 {
			check(t, bo.Close())
		}
		bo = bo.again()
		stone, _ := bo.Entity(ruby)
		if g, _ := client.Get(stone, gem); g.Sales != 1 || bo.coins() != 1 || ada.coins() != 1 || bo.Me().Position != (world.Point{X: 2.5, Y: 5.5}) {
			t.Fatalf("login %d: %+v; coins %d and %d; at %v", i, g, bo.coins(), ada.coins(), bo.Me().Position)
		}
	}
	bo.say("still me")
	ada.hear("still me")
	players := 0
	for _, e := range ada.Entities() {
		if e.Kind == world.PlayerKind {
			players++
		}
	}
	if players != 1 {
		t.Errorf("Ada sees %d other players", players)
	}
}
