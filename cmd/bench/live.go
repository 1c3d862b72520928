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

// crowdSide is the side of the map on which all are in one place.
const crowdSide = 64

// load is a swarm on a square map, or on a game's own.
type load struct {
	channel
	players, side int
	moves         string
	dense         bool      // all see each other
	floor         bool      // is measured too
	game          gameOrder // with no Name, the built binary serves

	// prepare runs before the swarm, and during while it is measured.
	prepare func(context.Context, *server, *swarm.Options) error
	during  func(context.Context, *server) error
}

// spread has the density of 10,000 players on a map of 1,440 by 1,440.
func spread(players int, via channel) load {
	return load{channel: via, players: players, side: int(1440 * math.Sqrt(float64(players)/10_000)), moves: "walk"}
}

func (b *bench) live(l load) work {
	return func(ctx context.Context) (figures, error) {
		if err := need(l.moves); err != nil && strings.HasSuffix(l.moves, ".csv") {
			return nil, err
		}
		f, measured, err := b.swarm(ctx, l)
		if err != nil || !l.floor {
			return f, err
		}
		f["floor"], err = measureFloor(ctx, traffic{
			Clients: l.players,
			Sent:    int(measured.rate("sent_packets_total")), SentSize: int(measured.growth("sent_bytes_total") / measured.growth("sent_packets_total")),
			Received: int(measured.rate("received_packets_total")), ReceivedSize: int(measured.growth("received_bytes_total") / measured.growth("received_packets_total")),
		}, b.measure/2)
		f["times floor"] = f["cores"] / f["floor"]
		return f, err
	}
}

func (b *bench) serveLoad(ctx context.Context, l load) (*server, error) {
	if l.game.Name != "" {
		return b.serveGame(ctx, l.side, l.game)
	}
	var flags []string
	if l.dense {
		flags = append(flags, "--crowd", "0")
	}
	if l.rate > 0 {
		flags = append(flags, "--send-rate", fmt.Sprint(l.rate))
	}
	return b.serve(ctx, l.side, flags...)
}

// swarm runs a load against a new server.
func (b *bench) swarm(ctx context.Context, l load) (f figures, measured interval, err error) {
	s, err := b.serveLoad(ctx, l)
	if err != nil {
		return nil, measured, err
	}
	defer s.stop()
	if _, err := s.usage(); err != nil {
		return nil, measured, err
	}
	options := swarm.Options{
		URL: s.address, AdminToken: adminToken, Map: mapName, Transport: l.transport,
		Players: l.players, Moves: l.moves, Duration: b.measure, Seed: 1,
	}
	if l.prepare != nil {
		if err := l.prepare(ctx, s, &options); err != nil {
			return nil, measured, err
		}
	}

	var errs [5]error
	var aside sync.WaitGroup
	var joining time.Duration
	var peak float64
	began := time.Now()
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
				aside.Go(func() { errs[2] = b.profile(ctx, s) })
			}
		case swarm.Settling:
			measured.to, errs[3] = s.read(ctx)
			peak, errs[4] = s.memoryMB("VmHWM")
		}
	}
	var classic frameCodec
	if l.dense && l.channel == overUDP {
		options.OnTick = classic.tick
	}
	r, err := swarm.Run(ctx, options)
	aside.Wait()
	if err = errors.Join(append(errs[:], err)...); err != nil {
		return nil, measured, err
	}
	f = swarmFigures(r, measured, float64(l.players))
	f["join"], f["MB"], f["kB each"] = joining.Seconds(), peak, peak*1000/float64(l.players)
	if options.OnTick != nil {
		codec := classic.figures()
		f["codec mover"], f["codec client"] = codec["mover"], codec["client"]
	}
	return f, measured, nil
}

func swarmFigures(r swarm.Result, measured interval, players float64) figures {
	cores := measured.to.coresSince(measured.from.usage)
	f := figures{
		"cores": cores, "µs each": cores * 1e6 / players, "packets": measured.rate("sent_packets_total") / players,
		"tick": measured.millis("tick_seconds", 0.99), "longest": measured.millis("tick_seconds", 1),
		"checkpoint": measured.millis("checkpoint_seconds", 0.99), "bots": measured.to.bots.coresSince(measured.from.bots),

		"client": r.DownBytesPerClientSecond, "mover": r.DownBytesPerClientSecond / r.MeanVisible, "visible": r.MeanVisible,
		"samples": float64(r.Samples), "error": r.ErrorP99, "worst error": r.ErrorMax, "delay": r.PlaybackDelayMillis,
		"disconnects": float64(r.Disconnects), "corrections": float64(r.Corrections), "wrong": float64(r.Ghosts + r.Missing),
	}
	if r.ChatSaid > 0 {
		f["chat"], f["slowest chat"] = r.ChatDelayMillis, r.ChatDelayMaxMillis
		f["said"], f["unheard"] = float64(r.ChatSaid), float64(r.ChatSaid-r.ChatHeard)
	}
	return f
}

func (b *bench) profile(ctx context.Context, s *server) error {
	data, err := s.get(ctx, fmt.Sprint("/debug/pprof/profile?seconds=", max(int(b.measure.Seconds())-1, 1)))
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(b.profiles, strings.ReplaceAll(b.running, " ", "-")+".prof"), data, 0o644)
}
