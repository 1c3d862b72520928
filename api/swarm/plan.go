package swarm

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/bots"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/move"
)

func (s *swarm) findRealm(ctx context.Context) (client.Realm, error) {
	probe := client.New(s.URL)
	probe.HTTP = s.http
	realms, err := probe.Realms(ctx)
	if err != nil {
		return client.Realm{}, err
	}
	for _, realm := range realms {
		if s.Realm == "" || s.Realm == realm.Name {
			return realm, nil
		}
	}
	return client.Realm{}, fmt.Errorf("%s lists no such realm online", s.URL)
}

// plan gives each bot that is to be its place and its moves. Maps get bots in
// proportion to their free tiles.
func (s *swarm) plan(ctx context.Context, moves bots.Moves) (planned []*member, err error) {
	maps := append([]string{s.Map}, s.MoreMaps...)
	slices.Sort(maps)
	maps = slices.Compact(maps)
	grids, freeBefore := make([]*move.Grid, len(maps)), make([]int64, len(maps)+1)
	for i, name := range maps {
		if grids[i], err = s.fetchWalls(ctx, name); err != nil {
			return nil, err
		}
		free := freeTiles(grids[i])
		if free == 0 {
			return nil, fmt.Errorf("the map %q has no free tile", name)
		}
		freeBefore[i+1] = freeBefore[i] + free
	}
	random := rand.New(rand.NewPCG(s.Seed, 0))
	for i, grid := range grids {
		upTo := int(int64(s.Players) * freeBefore[i+1] / freeBefore[len(maps)])
		for _, start := range bots.Spread(grid, upTo-len(planned)) {
			m := &member{mapName: maps[i], grid: grid, watcher: bots.IsWatcher(len(planned), s.Players)}
			m.mover, m.start = moves(random, grid.Bounds, start)
			planned = append(planned, m)
		}
	}
	return planned, nil
}

func freeTiles(grid *move.Grid) (free int64) {
	b := grid.Bounds
	for y := range b.Height {
		for x := range b.Width {
			if !grid.Solid(b.X+x, b.Y+y) {
				free++
			}
		}
	}
	return free
}

func (s *swarm) fetchWalls(ctx context.Context, name string) (*move.Grid, error) {
	cache, err := client.OpenCache("")
	if err != nil {
		return nil, err
	}
	if _, err := client.NewSyncer(cache, s.realm.URL, s.http).SyncMap(ctx, name); err != nil {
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
