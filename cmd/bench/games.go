package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"

	"github.com/VictoriaMetrics/metrics"

	"github.com/everacre/everacre/api"
	"github.com/everacre/everacre/world"
)

// The routes that every game has: one runs its cue, and one gives its counters.
const (
	cuePath      = "/bench/cue"
	countersPath = "/bench/counters"
)

// game is a Go game that this program serves when it starts itself.
type game struct {
	world.Game
	counters *metrics.Set

	// cue is a hook that the bench runs. Its answer is sent as JSON.
	cue func(*world.Tx) (answer any, err error)
}

// gameOrder says which game to serve, and from where.
type gameOrder struct {
	Name, Dir, DB string
	Monsters      int
	Drops, Crowd  int
}

func serveGame(ctx context.Context) error {
	var order gameOrder
	if err := json.NewDecoder(os.Stdin).Decode(&order); err != nil {
		return err
	}
	g := &game{counters: metrics.NewSet()}
	switch order.Name {
	case "monsters":
		addMonsters(g, order.Monsters)
	case "drops":
		addDrops(g, order.Drops)
	case "editing", "not editing":
		addEditing(g, order.Name == "editing")
	case "teleport":
		addMassTeleport(g)
	case "slow hook":
		addSlowHook(g)
	default:
		return fmt.Errorf("there is no game %q", order.Name)
	}
	server, err := api.New(api.Config{
		Game: &g.Game, Dir: order.Dir, DB: order.DB, HTTP: anyLoopbackPort, UDP: anyLoopbackPort, AdminToken: adminToken,
		Crowd: order.Crowd,
	})
	if err != nil {
		return err
	}
	server.HandleFunc("GET "+countersPath, func(w http.ResponseWriter, _ *http.Request) { g.counters.WritePrometheus(w) })
	server.HandleFunc("POST "+cuePath, func(w http.ResponseWriter, _ *http.Request) {
		var answer any
		err := server.Apply(func(tx *world.Tx) (err error) {
			answer, err = g.cue(tx)
			return err
		})
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		_ = json.NewEncoder(w).Encode(answer) // the bench notices a failure
	})
	fmt.Println(server.URL())
	return server.Run(ctx)
}
