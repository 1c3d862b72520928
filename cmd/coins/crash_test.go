package main

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
)

var killRounds = flag.Int("kills", 3, "how many times the crash test kills the game")

// promises are what the game has acknowledged, and so must never lose.
type promises struct {
	sales    int
	entities []world.ID
	revision uint64
}

// saved is what a database holds of the game.
type saved struct {
	records map[world.ID]world.Record
	coins   int // in purses and on the ground
}

func (m *market) readDatabase() saved {
	db, err := bolt.Open(m.dir+".db", 0, &bolt.Options{ReadOnly: true})
	check(m.t, err)
	check(m.t, db.View(func(tx *bolt.Tx) (err error) {
		for problem := range tx.Check() {
			err = problem
		}
		return err
	}))
	check(m.t, db.Close())

	// A copy is read, so that the game itself recovers from the crash.
	data, err := os.ReadFile(m.dir + ".db")
	check(m.t, err)
	check(m.t, os.WriteFile(m.dir+".copy", data, 0o600))
	copied, err := store.Open(m.dir + ".copy")
	check(m.t, err)
	defer copied.Close()
	s := saved{records: map[world.ID]world.Record{}}
	_, err = copied.Load(func(r world.Record) error {
		if s.records[r.ID] = r; r.Kind == "coin" {
			s.coins++
		}
		s.coins += savedComponent(r, purse).Coins
		return nil
	})
	check(m.t, err)
	return s
}

func savedComponent[T any](r world.Record, c world.Component[T]) (value T) {
	for _, raw := range r.Components {
		if raw.Name == c.Name() {
			_ = json.Unmarshal(raw.JSON, &value) // a zero value fails the test
		}
	}
	return value
}

// tradeBackAndForth sells a gem for a coin, again and again.
func tradeBackAndForth(ctx context.Context, a, b *player, stone world.ID, made *promises) {
	for ctx.Err() == nil {
		if len(b.Owned()) > 0 {
			a, b = b, a
		}
		deal := Deal{a.ID(), b.ID(), stone, 1}
		_ = client.Send(a.Conn, offer, deal)
		for done := false; !done; {
			event, err := b.Next(ctx)
			if err != nil {
				return
			}
			if line, _ := client.Read(event, world.Chat); strings.Contains(line.Text, " offers ") {
				_ = client.Send(b.Conn, accept, deal)
			}
			receipt, _ := client.Read(event, sold)
			done = receipt == deal
		}
		e, _ := b.Entity(stone)
		g, _ := client.Get(e, gem)
		made.sales = g.Sales
	}
}

func (m *market) addEntities(ctx context.Context, made *promises) {
	for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		var e struct{ ID world.ID }
		status, answer, err := m.request("POST /v1/admin/entities", m.admin, `{"map":"lane","x":1,"y":500}`)
		if err == nil && status == http.StatusCreated && json.Unmarshal(answer, &e) == nil {
			made.entities = append(made.entities, e.ID)
		}
	}
}

func (m *market) revision() uint64 {
	var manifest struct{ Revision uint64 }
	_, answer, _ := m.request("GET /v1/maps/market", "", "")
	_ = json.Unmarshal(answer, &manifest) // 0 while the game is down
	return manifest.Revision
}

// repaint saves the market, with its coins, again and again.
func (m *market) repaint(ctx context.Context, made *promises) {
	original, _ := maps.ReadFile("maps/market.yaml")
	for ctx.Err() == nil {
		before := m.revision()
		if err := m.saveMap("market", bytes.ReplaceAll(original, []byte("7fa65a"), fmt.Appendf(nil, "%06x", rand.N(1<<24)))); err != nil {
			m.t.Error(err)
		}
		for now := before; now == before && ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
			now = m.revision()
			made.revision = max(made.revision, now)
		}
	}
}

func (m *market) saveMap(name string, text []byte) error {
	path := filepath.Join(m.dir, name+".yaml")
	if err := os.WriteFile(path+"~", text, 0o644); err != nil {
		return err
	}
	return os.Rename(path+"~", path)
}

func TestKilledAtRandomMoments(t *testing.T) {
	const runnerSpeed = 5.0
	m := openMarket(t)
	ada, bo, ruby := m.traders()
	runner := m.join("Runner")
	check(t, m.saveMap("lane", fmt.Appendf(nil, "legend: {\".\": floor}\nrows: [%s]\n", bytes.Repeat([]byte(`"...",`), 600))))
	toTheLane := func() bool {
		status, _, _ := m.request(fmt.Sprint("PATCH /v1/admin/entities/", runner.ID()), m.admin, `{"map":"lane","x":1.5,"y":1}`)
		return status == http.StatusOK
	}

	var made promises
	var mostLost float64
	for round := range *killRounds {
		eventually(t, "the runner is sent to the lane", toTheLane)
		eventually(t, "the runner is there", func() bool { return runner.View().Map == "lane" && runner.Me().Position.Y == 1 })
		runner.Steer(world.Point{Y: runnerSpeed})
		// A loss of over a second shows only after a longer run than that.
		eventually(t, "the runner is under way", func() bool { return runner.Me().Position.Y > 1+1.1*runnerSpeed })

		ctx, stop := context.WithCancel(t.Context())
		var busy sync.WaitGroup
		busy.Go(func() { m.repaint(ctx, &made) })
		if round%3 < 2 { // these hurry the saves, so movement fares worst without them
			busy.Go(func() { tradeBackAndForth(ctx, ada, bo, ruby, &made) })
			busy.Go(func() { m.addEntities(ctx, &made) })
		}
		time.Sleep(rand.N(1200 * time.Millisecond))
		reached := runner.Me().Position.Y
		m.kill()
		stop()
		busy.Wait()

		s := m.readDatabase()
		stone := s.records[ruby]
		sales := savedComponent(stone, gem).Sales
		owner := []world.ID{ada.ID(), bo.ID()}[sales%2]
		if adas := savedComponent(s.records[ada.ID()], purse).Coins; s.coins != 10 || stone.Owner != owner || adas != sales%2 || sales < made.sales {
			t.Fatalf("round %d: %d coins, of which Ada has %d; %d owns the gem after %d sales of %d acknowledged", round, s.coins, adas, stone.Owner, sales, made.sales)
		}
		for _, id := range made.entities {
			if _, ok := s.records[id]; !ok {
				t.Fatalf("round %d: entity %d is lost", round, id)
			}
		}
		lost := (reached - s.records[runner.ID()].Position.Point().Y) / runnerSpeed
		if mostLost = max(mostLost, lost); lost > 1 {
			t.Errorf("round %d: %.2f s of movement is lost", round, lost)
		}

		// Without a goodbye, clients take ten seconds to notice, so enter anew.
		for _, p := range []*player{ada, bo, runner} {
			go p.Close()
		}
		m.start()
		if revision := m.revision(); revision < made.revision {
			t.Fatalf("round %d: the map is at revision %d, after serving %d", round, revision, made.revision)
		}
		ada, bo, runner = ada.again(), bo.again(), runner.again()
	}
	t.Logf("%d kills, %d sales, %d entities, %d revisions; at most %.2f s of movement lost", *killRounds, made.sales, len(made.entities), made.revision, mostLost)
}
