package swarm

import (
	"context"
	"math"
	"time"

	"github.com/everacre/everacre/api/internal/bots"
	"github.com/everacre/everacre/world/move"
)

const (
	// warmUp is how long the bots move before they are measured, and settle how
	// long they stand still before the watchers are checked.
	warmUp = 3 * time.Second
	settle = 2 * time.Second

	// stepPhase is how many milliseconds into a tick the bots are stepped, so
	// that it has begun by each bot's own clock.
	stepPhase = 12
)

func (s *swarm) measure(ctx context.Context) (result Result, err error) {
	var all []*bots.Bot
	s.locked(func() {
		for _, m := range s.members {
			m.bot.Move(m.mover)
			all = append(all, m.bot)
		}
	})
	s.phase(WarmingUp)
	if err := sleep(ctx, warmUp); err != nil {
		return result, err
	}

	var judge *bots.Judge
	s.locked(func() {
		judge = bots.NewJudge(s.now(), all)
		judge.Chat = s.Chat
		s.judge = judge
	})
	s.phase(Measuring)
	if err := s.awaitMeasurement(ctx); err != nil {
		return result, err
	}

	s.locked(func() {
		judge.Stop(s.now())
		s.judge = nil
	})
	s.phase(Settling)
	if err := sleep(ctx, settle); err != nil {
		return result, err
	}
	s.locked(func() { result = judge.Verdict(s.now()) })
	ghosts, err := s.countGhosts(ctx)
	result.Ghosts += ghosts
	if err == nil && result.Samples == 0 {
		err = ErrNoSamples
	}
	return result, err
}

func (s *swarm) awaitMeasurement(ctx context.Context) error {
	end := time.After(s.Duration)
	var halfWay <-chan time.Time
	if s.ChangePorts {
		halfWay = time.After(s.Duration / 2)
	}
	for {
		select {
		case <-halfWay:
			for _, m := range s.members {
				var port *udpPort
				s.locked(func() { port = m.port })
				if err := port.open(); err != nil {
					return err
				}
			}
		case <-end:
			return nil
		case <-s.Enough:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// step moves every bot once in each of the server's ticks.
func (s *swarm) step(ctx context.Context) {
	for ctx.Err() == nil {
		s.mu.Lock()
		for _, m := range s.members {
			m.bot.Step(s.now(), m.send)
			s.checkSession(ctx, m)
			if m.waiting != nil {
				s.checkJoined(m)
			}
		}
		if s.judge != nil {
			s.judge.Look(s.now())
			s.tellOfTick()
		}
		wait := int64(move.TickMillis)
		if s.clock != nil {
			wait -= (int64(s.clock.Clock(s.now())) - stepPhase) % move.TickMillis
		}
		s.mu.Unlock()
		time.Sleep(time.Duration(wait) * time.Millisecond)
	}
}

func (s *swarm) tellOfTick() {
	if s.OnTick != nil {
		s.positions = s.positions[:0]
		for _, m := range s.members {
			s.positions = append(s.positions, m.bot.Position())
		}
		s.OnTick(s.positions)
	}
	if s.OnViews != nil {
		fewest, most := math.MaxInt, 0
		for _, m := range s.members {
			held := m.bot.Held()
			fewest, most = min(fewest, held), max(most, held)
		}
		s.OnViews(fewest, most)
	}
}
