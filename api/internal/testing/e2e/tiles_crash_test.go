package e2e

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

var killRounds = flag.Int("kills", 3, "how many times the server is killed while players mine")

// A miner takes a rock for an ore, or lays an ore as a rock. It says which once that is saved.
const miningScript = `
import { component, game, message } from "everacre/server";

const ore = component<number>("ore", "owner");
const mine = message<{ x: number; y: number }>("mine");
const mined = message<boolean>("mined");

mine.handle((tx, player, { x, y }) => {
  const at = { map: player.place().map, x, y };
  const wasRock = tx.tile(at, "Fringe").class === "rock";
  tx.setTile(at, "Fringe", wasRock ? {} : { class: "rock" });
  ore.set(player, (ore.get(player) ?? 0) + (wasRock ? 1 : -1));
  const id = player.id;
  tx.afterSave((tx) => mined.send(tx.entity(id), !wasRock));
});
`

var (
	ore   = world.NewComponent[int]("ore", world.Owner)
	mine  = world.NewMessage[patch.Coord]("mine")
	mined = world.NewMessage[bool]("mined")
)

// miner works a row of rocks that runs through two zones.
type miner struct {
	name, token string
	cache       *client.Cache
	row         int32

	isRock       map[int32]bool // by x, as acknowledged
	unanswered   int32          // the x that it last asked for, or -1
	acknowledged int
}

const firstRock, rocksInRow = 22, 20

// enter checks that the world is as the miner was promised.
func (m *miner) enter(t *testing.T, url string) sdkPlayer {
	login := client.New(url)
	login.SetToken(m.token)
	p := playAs(t, login, m.name, m.cache)
	m.token = login.Token()
	total, _ := client.Get(p.Me(), ore)
	for x := int32(firstRock); x < firstRock+rocksInRow; x++ {
		cell := p.sees(x, m.row)
		isRock := strings.Contains(cell, "Fringe:things/2")
		if isRock != m.isRock[x] && x != m.unanswered || isRock != strings.HasSuffix(cell, "solid") {
			t.Fatalf("(%d, %d) has %q, but was said to have a rock: %t", x, m.row, cell, m.isRock[x])
		}
		if m.isRock[x] = isRock; isRock {
			total++
		}
	}
	if total != rocksInRow {
		t.Fatalf("%s's rocks and ore are %d, and not %d", m.name, total, rocksInRow)
	}
	return p
}

// work mines until ctx ends. It calls started after the first answer.
func (m *miner) work(ctx context.Context, p sdkPlayer, started func()) {
	defer started()
	for {
		m.unanswered = firstRock + rand.Int32N(rocksInRow)
		_ = client.Send(p.Conn, mine, patch.Coord{X: m.unanswered, Y: m.row}) // one that is lost gets no answer
		for answered := false; !answered; {
			event, err := p.Next(ctx)
			if err != nil {
				return
			}
			var isRock bool
			if isRock, answered = client.Read(event, mined); answered {
				m.isRock[m.unanswered] = isRock
			}
		}
		m.acknowledged++
		started()
	}
}

func TestKillingTheServerLosesNoRockOrOre(t *testing.T) {
	q, db := newQuarry(t), filepath.Join(t.TempDir(), "world.db")
	var miners []*miner
	for row := range int32(4) {
		cache, err := client.OpenCache(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		m := &miner{name: fmt.Sprint("Miner ", row), cache: cache, row: row, isRock: map[int32]bool{}, unanswered: -1}
		for x := int32(firstRock); x < firstRock+rocksInRow; x++ {
			m.isRock[x], q.rocks = true, append(q.rocks, patch.Coord{X: x, Y: row})
		}
		miners = append(miners, m)
	}
	q.save(t)
	apptest.WriteFile(t, filepath.Join(q.dir, "main.ts"), []byte(miningScript))
	apptest.WriteFile(t, filepath.Join(q.dir, "world.yaml"), []byte("script: main.ts\n"))

	var closing sync.WaitGroup // a client waits for a server that is dead
	defer closing.Wait()
	for round := 0; ; round++ {
		server := apptest.Start(t, "serve", q.dir, "--db", db)
		var players []sdkPlayer
		for _, m := range miners {
			players = append(players, m.enter(t, server.URL))
		}
		if round > 0 {
			players[0].awaitCell(0, 40, fmt.Sprintf("Ground:things/%d", 10+round-1))
		}
		if round == *killRounds {
			break
		}
		ctx, stop := context.WithTimeout(t.Context(), apptest.Patience)
		var working, started sync.WaitGroup
		for i, m := range miners {
			started.Add(1)
			working.Go(func() { m.work(ctx, players[i], sync.OnceFunc(started.Done)) })
		}
		started.Wait()
		for range 2 {
			q.ground = 4 + rand.IntN(100)
			q.save(t)
			time.Sleep(rand.N(400 * time.Millisecond))
		}
		setCells(t, server.URL, "quarry", fmt.Sprintf(`{"x":0,"y":40,"layer":"Ground","tileset":"things","tile":%d}`, 10+round))
		time.Sleep(rand.N(60 * time.Millisecond))
		server.Kill()
		stop()
		working.Wait()
		for _, p := range players {
			closing.Go(func() { _ = p.Close() })
		}
	}
	for _, m := range miners {
		if t.Logf("%s had %d edits acknowledged", m.name, m.acknowledged); m.acknowledged < *killRounds {
			t.Errorf("%s hardly mined", m.name)
		}
	}
}
