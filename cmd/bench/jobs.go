package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/everacre/everacre/api/swarm"
)

// work is run once, and returns its figures.
type work func(context.Context) (figures, error)

type job struct {
	name  string
	table string // that lists it
	run   work
	runs  int // if not one in each round
}

// channel is a transport, with the server's --send-rate or 0 for its default.
type channel struct {
	transport swarm.Transport
	rate      int
}

var (
	overUDP       = channel{transport: swarm.UDP}
	overWebSocket = channel{transport: swarm.WebSocket}

	bothTransports = []channel{overUDP, overWebSocket}
	// besidePeer adds the rate at which Colyseus sends.
	besidePeer = []channel{overUDP, {swarm.UDP, 20}, overWebSocket, {swarm.WebSocket, 20}}
)

func (c channel) String() string {
	if c.rate == 0 {
		return string(c.transport)
	}
	return fmt.Sprint(c.transport, " at ", c.rate)
}

// sparseCounts are the players in the runs of one density over UDP.
var sparseCounts = []int{1000, 3000, 10_000}

func sparseName(players int) string { return fmt.Sprint(players, " spread ", overUDP) }

func (b *bench) jobs() (jobs []job) {
	add := func(table, name string, run work) { jobs = append(jobs, job{name: name, table: table, run: run}) }
	dense := func(players int, label, moves string, variants ...string) {
		name, channels := fmt.Sprint(players, " ", label, " "), besidePeer
		if len(variants) == 0 {
			channels = []channel{overUDP}
		}
		for _, via := range channels {
			add("dense", name+via.String(), b.live(load{
				channel: via, players: b.scaled(players), side: crowdSide, moves: moves, dense: true, floor: via == overUDP,
			}))
		}
		for _, variant := range variants {
			add("dense", name+"colyseus "+variant, b.colyseus(b.scaled(players), moves, variant))
		}
	}
	dense(500, "idle", "idle")
	dense(500, "walk", "walk", "reckon", "stream")
	dense(500, "curve", "curve", "reckon", "stream")
	dense(500, "sprints", filepath.Join(b.shared, "data", "movement", "sprints.csv"))
	dense(2000, "walk", "walk", "reckon")
	for _, players := range sparseCounts {
		l := spread(b.scaled(players), overUDP)
		l.floor = true
		add("sparse", sparseName(players), b.live(l))
	}
	add("sparse", "5000 spread websocket", b.live(spread(b.scaled(5000), overWebSocket)))
	for _, via := range bothTransports {
		add("game", "game "+via.String(), b.realGame(via))
		add("teleport", "teleport "+via.String(), b.massTeleport(via))
		add("slow hook", "slow hook "+via.String(), b.slowHook(via))
	}
	add("drops", "no drops", b.privateDrops(0))
	add("drops", "1000 drops", b.privateDrops(1000))
	add("edits", "500 edit", b.editing(overUDP))
	add("reloads", "1000 reloads", b.reloads)
	add("stored", "stored entities", b.storedEntities())
	add("fetch", "2000 fetch", b.crowdFetches)
	add("ready", "ready diff", b.readyDiff)
	return append(jobs, job{name: "bad network", table: "bad network", run: b.badNetwork(), runs: 5})
}

// scaled returns how many stand in for n in a trial of the bench itself.
func (b *bench) scaled(n int) int { return max(int(float64(n)*b.scale), 2) }

// need has work skipped if it lacks a file.
func need(path string) error {
	if _, err := os.Stat(path); err != nil {
		return fmt.Errorf("there is no %s: %w", path, errors.ErrUnsupported)
	}
	return nil
}
