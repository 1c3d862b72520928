package cluster_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/node"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/api/internal/testing/clustertest"
)

func TestAnyNodeAnswersAnyRoute(t *testing.T) {
	t.Parallel()
	dir, c := market(t), clustertest.New(t, 1)
	a, b, withFolder := c.Add("a"), c.Add("b"), c.Add("c", dir)
	a.Launch()
	apptest.Eventually(t, "a node with nothing waits", func() bool { return strings.Contains(a.Log(), "start a node that has the folder") })
	withFolder.Start()
	b.Start()
	a.AwaitReady(t)
	apptest.Eventually(t, "each node has a shard", func() bool {
		s, _ := a.Status()
		return len(s.Roles) == 5 && !slices.ContainsFunc(s.Nodes, func(n node.Member) bool {
			return !slices.Contains(n.Roles, "main") && !slices.Contains(n.Roles, "east") && !slices.Contains(n.Roles, "west")
		})
	})
	for role, to := range map[string]*clustertest.Node{"main": a, "east": b, "west": withFolder, "gateway": withFolder} {
		c.Move(role, to)
	}
	c.AwaitWell()
	admin(t, http.StatusConflict, b.URL, "PUT /v1/admin/cluster/roles/main", `{"node":"nobody"}`)
	admin(t, http.StatusNotFound, b.URL, "PUT /v1/admin/cluster/roles/north", `{"node":"a"}`)
	apptest.Expect(t, http.StatusUnauthorized, b.URL, "GET /v1/admin/accounts", "wrong", "")

	ada := enter(t, b.URL, "Ada", "")
	ada.do(deed{ID: 1, Kind: "buy"})
	ada.goTo("east")
	ada.goTo("west")
	if p := ada.purse(); p.Joins != 1 || len(ada.Owned()) != 1 {
		t.Errorf("after two crossings, Ada has %+v and %d gems", p, len(ada.Owned()))
	}
	for i, n := range c.Nodes {
		admin(t, http.StatusOK, n.URL, fmt.Sprint("PATCH /v1/admin/entities/", ada.ID()), fmt.Sprintf(`{"components":{"rank":%d}}`, i))
		for route, want := range map[string]string{
			fmt.Sprint("GET /v1/admin/entities/", ada.ID()): fmt.Sprint(`"rank":`, i), "GET /v1/admin/players": `"map":"west"`,
			"GET /v1/admin/entities?map=west": "Ada", "GET /v1/admin/accounts": "Ada", "GET /v1/admin/characters?name=ad": "Ada",
			"GET /v1/maps": "east", "GET /v1/admin/problems": "problems", "GET /v1/realms": n.URL,
		} {
			if got := admin(t, http.StatusOK, n.URL, route, ""); !strings.Contains(got, want) {
				t.Errorf("%s at %s lacks %s: %s", route, n.Name, want, got)
			}
		}
	}

	t.Log("a request and an entry that are larger than a message of NATS")
	admin(t, http.StatusOK, a.URL, "PATCH /v1/admin/maps/east/cells", `{"cells":[`+strings.Repeat(`{"x":1,"y":1,"solid":true},`, 50_000)+`{"x":2,"y":1,"solid":true}]}`)
	var noise strings.Builder
	for range 90_000 {
		noise.WriteString(rand.Text())
	}
	apptest.WriteFile(t, filepath.Join(dir, "client.ts"), []byte(`console.log("`+noise.String()+`")`))
	apptest.WriteFile(t, filepath.Join(dir, "world.yaml"), []byte("script: main.ts\nclient: client.ts\nstart: town\nshards: {east: [east], west: [west]}\n"))
	apptest.Eventually(t, "a node with no folder serves the module", func() bool {
		_, module := apptest.Request(t, a.URL, "GET /v1/game/client.js", "", "")
		return strings.Contains(module, noise.String())
	})

	t.Log("a builder renames the map that Ada is on, which is then main's")
	check(t, os.Rename(filepath.Join(dir, "west.yaml"), filepath.Join(dir, "harbor.yaml")))
	apptest.Eventually(t, "Ada follows the map", func() bool { return ada.mapName() == "harbor" })
	apptest.WriteFile(t, filepath.Join(dir, "world.yaml"), []byte("script: main.ts\nstart: town\nshards: {port: [harbor]}\n"))
	apptest.Eventually(t, "the new shard runs Ada", func() bool {
		status, entity := apptest.Request(t, b.URL, "GET /v1/admin/entities?map=harbor", apptest.AdminToken, "")
		s, _ := b.Status()
		return status == http.StatusOK && strings.Contains(entity, "Ada") && len(s.Roles) == 4 && s.Roles[1].Name == "port"
	})
	if got := admin(t, http.StatusOK, b.URL, "GET /v1/admin/maps/east/edits", ""); !strings.Contains(got, "[33,34]") || len(ada.Owned()) != 1 {
		t.Errorf("Ada has %d gems, and the edits of a shard that is gone are %s", len(ada.Owned()), got)
	}

	admin(t, http.StatusNoContent, b.URL, fmt.Sprintf("POST /v1/admin/players/%d/ban", ada.ID()), `{}`)
	apptest.Eventually(t, "the ban reaches her node", func() bool { return ada.Err() != nil })
	bob := enter(t, a.URL, "Bob", "")
	bob.goTo("harbor")
	check(t, bob.login.DeleteAccount(t.Context(), ""))
	apptest.Eventually(t, "his character is erased", func() bool {
		return !strings.Contains(admin(t, http.StatusOK, b.URL, "GET /v1/admin/characters", ""), "Bob")
	})
	awaitSameData(t, c.Nodes...)
}

// chatter has a trader send numbers until stop, which checks that each has come back once and
// in order. It returns the longest wait between two.
func chatter(p *trader) (stop func() time.Duration) {
	ctx, cancel := context.WithCancel(p.t.Context())
	var running sync.WaitGroup
	var longest time.Duration
	running.Go(func() {
		ticker := time.NewTicker(20 * time.Millisecond)
		defer ticker.Stop()
		for n := 1; ctx.Err() == nil; n++ {
			if <-ticker.C; client.Send(p.Conn, echo, n) != nil {
				p.t.Errorf("%s could not send %d", p.name, n)
				break
			}
		}
		_ = client.Send(p.Conn, echo, 0) // if this fails, it is never heard
	})
	running.Go(func() {
		for want, heardAt := 1, time.Now(); ; {
			waiting, giveUp := context.WithTimeout(p.t.Context(), apptest.Patience/2)
			event, err := p.Next(waiting)
			giveUp()
			switch n, ok := client.Read(event, echo); {
			case err != nil || ok && n != want && n != 0:
				p.t.Errorf("%s heard %d and not %d: %v", p.name, n, want, err)
				return
			case ok && n == 0:
				return
			case ok:
				want, longest, heardAt = want+1, max(longest, time.Since(heardAt)), time.Now()
			}
		}
	})
	return func() time.Duration {
		cancel()
		running.Wait()
		return longest
	}
}

// restartAll returns the longest pause of a player in any shard.
func restartAll(t testing.TB, c *clustertest.Cluster, traders []*trader, settle time.Duration) (longest time.Duration) {
	var stops []func() time.Duration
	for _, p := range traders {
		stops = append(stops, chatter(p))
	}
	for _, n := range c.Nodes {
		check(t, n.Stop())
		n.Start()
		time.Sleep(settle)
		c.AwaitWell()
	}
	for i, stop := range stops {
		if longest = max(longest, stop()); traders[i].purse().Joins != 1 {
			t.Errorf("%s joined %d times", traders[i].name, traders[i].purse().Joins)
		}
	}
	return longest
}

func oneInEachShard(t testing.TB, c *clustertest.Cluster) (traders []*trader) {
	for i, mapName := range marketMaps {
		p := enter(t, c.Nodes[i].URL, "Of "+mapName, "")
		p.goTo(mapName)
		traders = append(traders, p)
	}
	return traders
}

func TestARollingRestartLosesNothing(t *testing.T) {
	t.Parallel()
	c := clustertest.Start(t, 1, market(t))
	t.Log("the longest pause was", restartAll(t, c, oneInEachShard(t, c), 0))
	awaitSameData(t, c.Nodes...)
}

func TestOrdersThatComeWhileARoleIsMovingLeaveItRunning(t *testing.T) {
	t.Parallel()
	c := clustertest.New(t, 1)
	a := c.Add("a", market(t)).Start()
	c.AwaitWell()
	var operators sync.WaitGroup
	var moves atomic.Int64
	patience := time.Now().Add(apptest.Patience)
	for range 8 {
		operators.Go(func() {
			for moves.Load() < 100 && time.Now().Before(patience) {
				if status, _, _ := a.Call("PUT /v1/admin/cluster/roles/west", `{"node":"a"}`); status == http.StatusOK {
					moves.Add(1)
				}
			}
		})
	}
	operators.Wait()
	c.AwaitWell()
	admin(t, http.StatusCreated, a.URL, "POST /v1/admin/entities", `{"map":"west"}`)
	if log := a.Log(); moves.Load() < 100 || strings.Contains(log, "level=WARN") {
		t.Errorf("after %d moves, the log is %s", moves.Load(), log)
	}
}

func TestWhileNATSIsUnreachableWritesAreRefusedWithTheReason(t *testing.T) {
	t.Parallel()
	c := clustertest.New(t, 1)
	a := c.Add("a", market(t)).Start()
	c.AwaitWell()
	c.NATS[0].Kill()
	apptest.Eventually(t, "its health says so", func() bool {
		status, answer := apptest.Request(t, a.URL, "GET /healthz", "", "")
		return status == http.StatusServiceUnavailable && strings.Contains(answer, "NATS is unreachable")
	})
	for route, content := range map[string]string{
		"POST /v1/sessions": `{"guest":true}`, "POST /v1/admin/entities": `{"map":"east"}`,
		"PATCH /v1/admin/maps/town/cells": `{"cells":[{"x":1,"y":1,"solid":true}]}`,
	} {
		if answer := admin(t, http.StatusServiceUnavailable, a.URL, route, content); !strings.Contains(answer, "NATS is unreachable") {
			t.Errorf("%s: %s", route, answer)
		}
	}
	admin(t, http.StatusOK, a.URL, "GET /v1/maps/east", "")
	c.NATS[0].Start()
	c.AwaitWell()
	admin(t, http.StatusCreated, a.URL, "POST /v1/admin/entities", `{"map":"east"}`)
}

func TestANodeThatIsWipedOrFarBehindCatchesUpFromASnapshot(t *testing.T) {
	t.Parallel()
	c := clustertest.New(t, 1)
	a := c.Add("a", market(t), "--cluster-log-bytes=100000").Start()
	down, cut, wiped := c.Add("down").Start(), c.Add("cut").Start(), c.Add("wiped").Start()
	check(t, down.Stop())
	check(t, wiped.Stop())
	check(t, os.Remove(wiped.DB))
	cut.Kill()
	cut.Start().Cut()
	c.AwaitWell(a)
	for range 5 {
		admin(t, http.StatusCreated, a.URL, "POST /v1/admin/entities", `{"map":"west","components":{"text":"`+strings.Repeat("x", 50_000)+`"}}`)
	}
	apptest.Eventually(t, "the stream is trimmed", func() bool { return c.Stream("EVERACRE_main").State.Bytes < 150_000 })
	cut.Mend()
	down.Start()
	wiped.Start()
	awaitSameData(t, c.Nodes...)
	for _, n := range c.Without(a) {
		if !strings.Contains(n.Log(), "catching up from a snapshot") {
			t.Errorf("%s needed no snapshot", n.Name)
		}
	}
	// Each subject has kept its fence.
	check(t, a.Stop())
	c.AwaitWell(c.Without(a)...)
	if got := admin(t, http.StatusOK, cut.URL, "GET /v1/admin/entities?map=west", ""); !strings.Contains(got, `"total":5`) {
		t.Error(got)
	}
}
