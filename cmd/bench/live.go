package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/everacre/everacre/api/swarm"
)

// load is a swarm on a square map.
type load struct {
	players, side int
	moves         string
	dense         bool // all see each other

	// during runs while the swarm is measured.
	during func(context.Context, *server) error
}

// spread has the density of 10,000 players on a map of 1,440 by 1,440.
func spread(players int) load {
	return load{players: players, side: int(1440 * math.Sqrt(float64(players)/10_000)), moves: "walk"}
}

func (b *bench) live(l load) func(context.Context, string) error {
	return func(ctx context.Context, name string) error {
		if _, err := os.Stat(l.moves); err != nil && strings.HasSuffix(l.moves, ".csv") {
			return fmt.Errorf("there is no %s: %w", l.moves, errors.ErrUnsupported)
		}
		measured, err := b.swarm(ctx, name, l)
		if err != nil {
			return err
		}
		floor, err := measureFloor(ctx, traffic{
			Clients: l.players,
			Sent:    int(measured.rate("sent_packets_total")), SentSize: int(measured.growth("sent_bytes_total") / measured.growth("sent_packets_total")),
			Received: int(measured.rate("received_packets_total")), ReceivedSize: int(measured.growth("received_bytes_total") / measured.growth("received_packets_total")),
		}, b.measure/2)
		b.results.add(name, figures{"floor": floor, "times floor": measured.to.coresSince(measured.from.usage) / floor})
		return err
	}
}

// swarm runs a load against a new server, and records its figures.
func (b *bench) swarm(ctx context.Context, name string, l load) (measured interval, err error) {
	var flags []string
	if l.dense {
		flags = []string{"--crowd", "0"}
	}
	s, err := b.serve(ctx, l.side, flags...)
	if err != nil {
		return measured, err
	}
	defer s.stop()
	if _, err := s.usage(); err != nil {
		return measured, err
	}

	var errs [5]error
	var aside sync.WaitGroup
	var joining time.Duration
	var peak float64
	began := time.Now()
	options := swarm.Options{URL: s.address, AdminToken: adminToken, Map: mapName, Players: l.players, Moves: l.moves, Duration: b.measure, Seed: 1}
	options.OnPhase = func(phase swarm.Phase) {
		switch phase {
		case swarm.WarmingUp:
			joining = time.Since(began)
		case swarm.Measuring:
			measured.from, errs[0] = s.read(ctx)
			if l.during != nil {
				aside.Go(func() { errs[1] = l.during(ctx, s) })
			}
			if b.profiles != "" {
				aside.Go(func() { errs[2] = b.profile(ctx, s, name) })
			}
		case swarm.Settling:
			measured.to, errs[3] = s.read(ctx)
			peak, errs[4] = s.memoryMB("VmHWM")
		}
	}
	var classic frameCodec
	if l.dense {
		options.OnTick = classic.tick
	}
	r, err := swarm.Run(ctx, options)
	aside.Wait()
	if err = errors.Join(append(errs[:], err)...); err != nil {
		return measured, err
	}
	cores := measured.to.coresSince(measured.from.usage)
	b.results.add(name, figures{
		"cores": cores, "MB": peak, "join": joining.Seconds(),
		"µs each": cores * 1e6 / float64(l.players), "kB each": peak * 1000 / float64(l.players),
		"tick": measured.p99Millis("tick_seconds"), "checkpoint": measured.p99Millis("checkpoint_seconds"),
		"client": r.DownBytesPerClientSecond, "mover": r.DownBytesPerClientSecond / r.MeanVisible, "visible": r.MeanVisible,
		"error": r.ErrorP99, "delay": r.PlaybackDelayMillis,
		"faults": float64(r.Disconnects + r.Corrections + r.Ghosts + r.Missing),
	})
	if l.dense {
		b.results.add(name+" frame codec", classic.figures())
	}
	return measured, nil
}

func (b *bench) profile(ctx context.Context, s *server, name string) error {
	data, err := s.get(ctx, fmt.Sprint("/debug/pprof/profile?seconds=", max(int(b.measure.Seconds())-1, 1)))
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(b.profiles, strings.ReplaceAll(name, " ", "-")+".prof"), data, 0o644)
}
