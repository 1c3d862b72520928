// Package swarm is the load generator. It brings real clients into a running
// server, each on a socket of its own, and measures what they are shown.
package swarm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/everacre/everacre/api/internal/bots"
	"github.com/everacre/everacre/world/move"
)

const (
	maxPlayers = 50_000

	// warmUp is how long the bots move before they are measured, and settle how
	// long they stand still before the watchers are checked.
	warmUp = 3 * time.Second
	settle = 2 * time.Second

	// stepPhase is how many milliseconds into a tick the bots are stepped, so
	// that it has begun by each bot's own clock.
	stepPhase = 12
)

// Result is what a swarm measured.
type Result = bots.Result

// Network describes a bad network, which the bots' own sockets then imitate.
type Network = bots.Network

// Phase is a stage of a run.
type Phase string

// The phases of a run, in order.
const (
	Joining   Phase = "joining"
	WarmingUp Phase = "warming up"
	Measuring Phase = "measuring"
	Settling  Phase = "settling"
	Leaving   Phase = "leaving"
)

// Options describe a run.
type Options struct {
	URL        string // of the server, or its gateway
	Realm      string // by default the first
	AdminToken string
	Map        string
	Players    int

	// Moves is "idle", "walk", "curve", or a CSV file with the columns track, t,
	// x and y.
	Moves    string
	Duration time.Duration // of the measurement
	Network  Network
	Seed     uint64

	// OnPhase, if set, is called as each phase begins.
	OnPhase func(Phase)
	// OnTick, if set, is called at each tick of the measurement with where every
	// bot really is. It must be quick, and must not keep the list.
	OnTick func(positions []move.Point)
}

type swarm struct {
	Options
	began time.Time
	ears  *ears

	mu      sync.Mutex
	members []*member // that have a socket
	judge   *bots.Judge
	clock   *bots.Bot // the first to get in
}

// Run brings the bots in, measures, and removes them again, even if ctx ends.
func Run(ctx context.Context, o Options) (result Result, err error) {
	moves, err := o.check()
	if err != nil {
		return result, err
	}
	s := &swarm{Options: o, began: time.Now()}
	s.phase(Joining)
	plan, err := s.plan(ctx, moves)
	if err != nil {
		return result, err
	}
	if s.ears, err = newEars(s.now); err != nil {
		return result, err
	}
	stepping, stopStepping := context.WithCancel(context.Background())
	var stepper sync.WaitGroup
	stepper.Go(func() { s.step(stepping) })
	defer func() {
		s.phase(Leaving)
		stopStepping()
		stepper.Wait()
		err = errors.Join(err, s.leave(plan))
	}()
	if err := s.join(ctx, plan); err != nil {
		return result, err
	}
	return s.measure(ctx)
}

func (o *Options) check() (bots.Moves, error) {
	n := o.Network
	switch {
	case o.Players < 1 || o.Players > maxPlayers:
		return nil, fmt.Errorf("a swarm has 1 to %d players", maxPlayers)
	case o.Duration <= 0:
		return nil, errors.New("a swarm must be measured for more than 0 seconds")
	case o.AdminToken == "":
		return nil, errors.New("a swarm needs the server's admin token; give --admin-token or EVERACRE_ADMIN_TOKEN")
	case !(n.Loss >= 0 && n.Loss < 1 && n.Duplicates >= 0 && n.Duplicates <= 1) || n.RoundTrip < 0 || n.Jitter < 0:
		return nil, errors.New("loss and duplicates are shares from 0 to 1, such as 0.05, and delays cannot be negative")
	}
	if !strings.Contains(o.URL, "://") {
		o.URL = "http://" + o.URL
	}
	if moves := map[string]bots.Moves{"idle": bots.Idle, "walk": bots.Walk, "curve": bots.Curve}[cmp.Or(o.Moves, "walk")]; moves != nil {
		return moves, nil
	}
	file, err := os.Open(o.Moves)
	if err != nil {
		return nil, fmt.Errorf("the moves are idle, walk, curve or a CSV file: %w", err)
	}
	defer file.Close()
	moves, err := bots.ReadTracks(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", o.Moves, err)
	}
	return moves, nil
}

func (s *swarm) now() int64 { return time.Since(s.began).Milliseconds() }

func (s *swarm) phase(p Phase) {
	if s.OnPhase != nil {
		s.OnPhase(p)
	}
}

func (s *swarm) measure(ctx context.Context) (result Result, err error) {
	var judge *bots.Judge
	var all []*bots.Bot
	for _, stage := range []struct {
		phase Phase
		lasts time.Duration
		begin func()
	}{
		{WarmingUp, warmUp, func() {
			for _, m := range s.members {
				m.bot.Move(m.mover)
				all = append(all, m.bot)
			}
		}},
		{Measuring, s.Duration, func() { judge = bots.NewJudge(s.now(), all); s.judge = judge }},
		{Settling, settle, func() { judge.Stop(s.now()); s.judge = nil }},
	} {
		s.mu.Lock()
		stage.begin()
		s.mu.Unlock()
		s.phase(stage.phase)
		select {
		case <-time.After(stage.lasts):
		case <-ctx.Done():
			return result, ctx.Err()
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return judge.Verdict(s.now()), nil
}

// step moves every bot once in each of the server's ticks.
func (s *swarm) step(ctx context.Context) {
	var positions []move.Point
	for ctx.Err() == nil {
		s.mu.Lock()
		for _, m := range s.members {
			m.bot.Step(s.now(), m.send)
			if m.waiting != nil {
				s.checkJoined(m)
			}
		}
		if s.judge != nil {
			s.judge.Look(s.now())
		}
		if s.judge != nil && s.OnTick != nil {
			positions = positions[:0]
			for _, m := range s.members {
				positions = append(positions, m.bot.Position())
			}
			s.OnTick(positions)
		}
		wait := int64(move.TickMillis)
		if s.clock != nil {
			wait -= (int64(s.clock.Clock(s.now())) - stepPhase) % move.TickMillis
		}
		s.mu.Unlock()
		time.Sleep(time.Duration(wait) * time.Millisecond)
	}
}
