package e2e

import (
	"bufio"
	"bytes"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/api/internal/testing/clustertest"
	"github.com/everacre/everacre/api/swarm"
	"github.com/everacre/everacre/world"
)

// direct runs a script, and calls cue when that prints "now". The script ends with "done".
func direct(t *testing.T, script *exec.Cmd, cue func()) {
	var printed, complaints bytes.Buffer
	script.Stderr = &complaints
	output, err := script.StdoutPipe()
	noError(t, err)
	noError(t, script.Start())
	done := false
	for lines := bufio.NewScanner(output); lines.Scan(); {
		printed.WriteString(lines.Text() + "\n")
		if done = done || lines.Text() == "done"; lines.Text() == "now" {
			cue()
		}
	}
	if err := script.Wait(); err != nil || !done {
		t.Errorf("the script ended with %v\n%s%s", err, &printed, &complaints)
	}
}

// startOnOneNode starts a cluster whose first node holds the gateway and the shard main.
func startOnOneNode(t *testing.T, dir string) (*clustertest.Cluster, *clustertest.Node) {
	c := clustertest.Start(t, 1, dir)
	c.Move("gateway", c.Nodes[0])
	c.Move(world.MainShard, c.Nodes[0])
	return c, c.Nodes[0]
}

func TestBothSDKsLeaveAFrozenNode(t *testing.T) {
	t.Parallel()
	needPackages(t)
	_, given := startOnOneNode(t, shardedFolder(t))
	p := playAs(t, client.New(given.URL), "Ada", nil)
	direct(t, nodeCommand(t, "failover.js", "EVERACRE_URL="+given.URL), func() {
		given.Freeze()
		t.Cleanup(given.Kill)
		began := time.Now()
		p.await("the player is back", func(e client.Event) bool { return e.Kind == client.Reconnected })
		p.await("the player can move", func(e client.Event) bool { return e.Kind == client.ZonesLoaded })
		t.Log("the Go client could move again after", time.Since(began))
	})
	p.Steer(world.Point{X: 8})
	p.await("the next map", func(e client.Event) bool { return e.Kind == client.ZonesLoaded && e.Name == "east" })
	noError(t, p.login.Register(t.Context(), "ada", "a long password"))
	if url, _, err := p.login.Pass(t.Context()); err != nil || url == given.URL {
		t.Errorf("a game's own requests would go to %s: %v", url, err)
	}
}

func TestAPagePlaysOnWithoutTheNodeThatServedIt(t *testing.T) {
	t.Parallel()
	chromium, dir := needChromium(t), filepath.Join(t.TempDir(), "world")
	if _, log, err := apptest.Run(t, "init", dir); err != nil {
		t.Fatalf("%v\n%s", err, log)
	}
	c, given := startOnOneNode(t, dir)
	direct(t, nodeCommand(t, "cluster.js", chromium, "EVERACRE_URL="+given.URL, "EVERACRE_OTHER="+c.Nodes[1].URL), given.Kill)
}

func TestSwarmsFollowAMoveAndAFailOver(t *testing.T) {
	t.Parallel()
	c, given := startOnOneNode(t, shardedFolder(t))
	const players = 4
	var measuring, running sync.WaitGroup
	enough := make(chan struct{})
	for transport, name := range map[swarm.Transport]string{swarm.UDP: "cellar", swarm.WebSocket: "north"} {
		measuring.Add(1)
		begun := sync.OnceFunc(measuring.Done)
		running.Go(func() {
			defer begun()
			ticks := 0
			r, err := swarm.Run(t.Context(), swarm.Options{
				URL: given.URL, AdminToken: apptest.AdminToken, Map: name, Players: players, Transport: transport,
				Duration: time.Hour, Enough: enough,
				OnTick: func([]world.Point) {
					if ticks++; ticks == 10 { // so that it has samples, however soon the rest is over
						begun()
					}
				},
			})
			if err != nil || r.Players != players || r.Disconnects != players {
				t.Errorf("over %s: %+v, %v", transport, r, err)
			}
		})
	}
	defer running.Wait()
	defer close(enough)
	measuring.Wait()
	awaitPlayers := func(nodes ...*clustertest.Node) {
		apptest.Eventually(t, "the bots have followed", func() bool {
			status, _ := nodes[0].Status()
			total := 0
			for _, member := range status.Nodes {
				if slices.Contains(nodes, c.Named(member.Name)) {
					total += member.Players
				}
			}
			return total == 2*players
		})
	}
	for _, to := range []*clustertest.Node{c.Nodes[1], given} {
		c.Move(world.MainShard, to)
		c.Move("north", to)
		awaitPlayers(to)
	}
	given.Kill()
	awaitPlayers(c.Without(given)...)
}
