package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

const (
	// A character and the items in its bag are familySize entities.
	familySize = 20
	storeBatch = 2500 * familySize

	// storedRest is how long the server runs before its memory is read.
	storedRest = 2 * time.Second
)

// storedEntities times a start on a million entities. The database is made once.
func (b *bench) storedEntities() work {
	count := b.scaled(1_000_000/familySize) * familySize
	var s *server
	return func(ctx context.Context) (f figures, err error) {
		if s == nil {
			if s, err = b.fillDatabase(ctx, count); err != nil {
				return nil, err
			}
		}
		began := time.Now()
		if err := b.start(ctx, s); err != nil {
			return nil, err
		}
		defer s.stop()
		lastItem, err := s.get(ctx, fmt.Sprint("/v1/admin/entities/", count))
		if err != nil {
			return nil, err
		}
		ready := time.Since(began)
		if !bytes.Contains(lastItem, []byte("durability")) {
			return nil, fmt.Errorf("the last item has lost its components: %s", lastItem)
		}
		time.Sleep(storedRest)
		peak, memoryErr := s.memoryMB("VmHWM")
		file, err := os.Stat(s.db)
		if err = errors.Join(memoryErr, err); err != nil {
			return nil, err
		}
		return figures{"ready": ready.Seconds(), "MB": peak, "file MB": float64(file.Size()) / 1e6}, nil
	}
}

// fillDatabase returns a stopped server, whose map is already published.
func (b *bench) fillDatabase(ctx context.Context, count int) (*server, error) {
	s, err := b.newField(crowdSide)
	if err != nil {
		return nil, err
	}
	db, err := store.Open(s.db)
	if err != nil {
		return nil, err
	}
	for first := 0; first < count && err == nil; first += storeBatch {
		changes := world.Changes{NextID: world.ID(count + 1)}
		for i := first; i < min(first+storeBatch, count); i++ {
			changes.Saved = append(changes.Saved, storedEntity(i))
		}
		err = errors.Join(db.Save(changes), ctx.Err())
	}
	if err = errors.Join(err, db.Close()); err != nil {
		return nil, err
	}
	if err := b.start(ctx, s); err != nil {
		return nil, err
	}
	s.stop()
	return s, nil
}

// storedEntity returns an offline character, or an item in the last one's bag.
func storedEntity(i int) world.Record {
	r := world.Record{ID: world.ID(i + 1), Size: move.DefaultSize, Speed: 128}
	component := func(name, format string, values ...any) {
		r.Components = append(r.Components, world.RawComponent{Name: name, JSON: fmt.Appendf(nil, format, values...)})
	}
	slot := i % familySize
	if slot > 0 {
		r.Kind, r.Name, r.Owner = "item", fmt.Sprint("Item ", i%500), r.ID-world.ID(slot)
		component("item", `{"type":%d,"count":%d,"slot":%d}`, i%500, 1+i%7, slot)
		component("wear", `{"durability":%d,"max":100}`, i%100)
		return r
	}
	n := i / familySize
	r.Kind, r.Name, r.Account = world.PlayerKind, fmt.Sprint("Hero ", n), fmt.Sprintf("%022d", n)
	r.Map, r.Position = mapName, world.Point{X: float64(n%crowdSide) + 0.5, Y: float64(n/crowdSide%crowdSide) + 0.5}.Vec()
	component("health", `{"now":%d,"max":100}`, 1+n%100)
	component("stats", `{"level":%d,"experience":%d,"gold":%d,"strength":12,"agility":9}`, 1+n%60, n*37, n*11)
	return r
}
