package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/everacre/everacre/api/swarm"
)

// reloadCounter counts, in its first tick, one more reload on every player and on a
// ledger. The ledger is made before any player, so its id is 1.
const reloadCounter = `import { component, game, message } from "everacre/server";
const version = %d;
const reloads = component<number>("reloads", "owner");
const tally = component<{ version: number; reloads: number; intact: number }>("tally", "server");
let counted = false;
game.onTick((tx) => {
	if (counted) return;
	counted = true;
	const ledger = tx.entity(1) ?? tx.spawn({ kind: "ledger" });
	let intact = 0;
	for (const player of tx.players()) {
		reloads.set(player, (reloads.get(player) ?? 0) + 1);
		if (reloads.get(player) === version) intact++;
	}
	tally.set(ledger, { version, reloads: (tally.get(ledger)?.reloads ?? -1) + 1, intact });
});
`

// reloadFiller is five lines, of which 400 copies give the script its size.
const reloadFiller = `const c%[1]d = component<number>("c%[1]d", "owner");
message<{ n: number }>("m%[1]d").handle((tx, player, { n }) => {
	const had: number = c%[1]d.get(player) ?? 0;
	c%[1]d.set(player, had + n * version);
});
`

// tally is what a version of the script found. Intact players have counted every reload.
type tally struct{ Version, Reloads, Intact int }

func (t tally) judge(players int) error {
	if t.Reloads != t.Version || t.Intact != players {
		return fmt.Errorf("state was lost: at reload %d the ledger had counted %d, and %d of %d players all of them", t.Version, t.Reloads, t.Intact, players)
	}
	return nil
}

func judgeReloads(f figures) error {
	if f["disconnects"]+f["corrections"]+f["wrong"] > 0 {
		return fmt.Errorf("the reloads cost %v disconnects, %v corrections, and %v ghosts and missing entities", f["disconnects"], f["corrections"], f["wrong"])
	}
	return nil
}

// reloads saves a script of 2,000 lines 1,000 times while 200 players walk. Each
// save follows as soon as the one before is being played.
func (b *bench) reloads(ctx context.Context) (figures, error) {
	l, saves := load{channel: overUDP, players: b.scaled(200), side: crowdSide, moves: "walk"}, b.scaled(1000)
	done := make(chan struct{})
	l.prepare = func(ctx context.Context, s *server, o *swarm.Options) error {
		o.Duration, o.Enough = time.Hour, done
		if err := os.WriteFile(filepath.Join(s.dir, "world.yaml"), []byte("script: main.ts\n"), 0o644); err != nil {
			return err
		}
		return s.reload(ctx, 0, 0)
	}
	var early, late float64
	var waits []float64
	l.during = func(ctx context.Context, s *server) (err error) {
		defer close(done)
		for version := 1; version <= saves && err == nil; version++ {
			began := time.Now()
			err = s.reload(ctx, version, l.players)
			waits = append(waits, time.Since(began).Seconds()*1000)
			if err == nil && version == max(saves/10, 1) {
				early, err = s.liveHeapMB(ctx)
			}
		}
		if err == nil {
			late, err = s.liveHeapMB(ctx)
		}
		return err
	}
	f, _, err := b.swarm(ctx, l)
	if err != nil {
		return nil, err
	}
	f["reloads"], f["reload"] = float64(len(waits)), median(waits)
	f["early heap"], f["late heap"], f["heap growth"] = early, late, late/early
	return f, judgeReloads(f)
}

// reload saves a version of the script, waits until it has run, and judges what it found.
func (s *server) reload(ctx context.Context, version, players int) error {
	var text strings.Builder
	fmt.Fprintf(&text, reloadCounter, version)
	for i := range 400 {
		fmt.Fprintf(&text, reloadFiller, i)
	}
	draft := filepath.Join(s.dir, "..", "draft")
	if err := errors.Join(os.WriteFile(draft, []byte(text.String()), 0o644), os.Rename(draft, filepath.Join(s.dir, "main.ts"))); err != nil {
		return err
	}
	for end := time.Now().Add(20 * time.Second); time.Now().Before(end) && ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
		var ledger struct{ Components struct{ Tally *tally } }
		data, err := s.get(ctx, "/v1/admin/entities/1") // there is none until the first version runs
		if err == nil && json.Unmarshal(data, &ledger) == nil {
			if t := ledger.Components.Tally; t != nil && t.Version == version {
				return t.judge(players)
			}
		}
	}
	problems, err := s.get(ctx, "/v1/admin/problems")
	return errors.Join(fmt.Errorf("version %d of the script never ran: %s", version, problems), err)
}

func (s *server) liveHeapMB(ctx context.Context) (float64, error) {
	for range 2 { // the second collection empties the pools
		if _, err := s.get(ctx, "/debug/pprof/heap?gc=1"); err != nil {
			return 0, err
		}
	}
	r, err := s.read(ctx)
	return r.metrics["go_memstats_heap_alloc_bytes"] / 1e6, err
}
