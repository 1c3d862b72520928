package swarm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/api/internal/bots"
)

const (
	// A player who has left may be shown for ghostWait, and the watchers are
	// looked at every ghostLook meanwhile.
	ghostWait = 5 * time.Second
	ghostLook = 200 * time.Millisecond

	leaveTimeout = 2 * time.Minute
)

// countGhosts has all bots but every other watcher leave. It returns how often
// those that stay go on being shown one of them, or any other offline player.
func (s *swarm) countGhosts(ctx context.Context) (int, error) {
	var stayers []*bots.Bot
	known, leavers := map[uint64]bool{}, map[uint64]*member{}
	watchers := 0
	for _, m := range s.members {
		known[m.bot.ID] = true
		if _, closed := m.bot.State(); closed {
			continue // the verdict has counted it
		}
		if m.watcher {
			watchers++
		}
		if m.watcher && watchers%2 == 1 {
			stayers = append(stayers, m.bot)
		} else {
			leavers[m.bot.ID] = m
		}
	}
	strangers := slices.DeleteFunc(shownPlayers(stayers), func(id uint64) bool { return known[id] })
	offline, err := s.offline(ctx, strangers)
	if err != nil {
		return 0, err
	}
	for _, m := range leavers {
		s.dismiss(m)
	}
	var ghosts []uint64
	for deadline := time.Now().Add(ghostWait); time.Now().Before(deadline); {
		if err := sleep(ctx, ghostLook); err != nil {
			return 0, err
		}
		ghosts = slices.DeleteFunc(shownPlayers(stayers), func(id uint64) bool { return leavers[id] == nil && !offline[id] })
		if len(ghosts) == 0 {
			return 0, nil
		}
		for _, id := range slices.Compact(slices.Clone(ghosts)) {
			if m := leavers[id]; m != nil {
				s.dismiss(m) // the network may have lost its goodbye
			}
		}
	}
	// A stranger may have come back meanwhile.
	offline, err = s.offline(ctx, slices.DeleteFunc(slices.Clone(ghosts), func(id uint64) bool { return known[id] }))
	return len(slices.DeleteFunc(ghosts, func(id uint64) bool { return !known[id] && !offline[id] })), err
}

func (s *swarm) dismiss(m *member) { s.locked(func() { m.bot.Leave(m.send) }) }

// shownPlayers lists in order the players that some watchers hold, once for each.
func shownPlayers(watchers []*bots.Bot) (ids []uint64) {
	for _, watcher := range watchers {
		ids = append(ids, watcher.ShownPlayers()...)
	}
	slices.Sort(ids)
	return ids
}

// offline asks the server which of some characters are offline or deleted.
func (s *swarm) offline(ctx context.Context, ids []uint64) (map[uint64]bool, error) {
	offline := map[uint64]bool{}
	for _, id := range ids {
		if _, asked := offline[id]; asked {
			continue
		}
		var character struct {
			Online bool `json:"online"`
		}
		var problem *body.Problem
		err := s.call(ctx, http.MethodGet, fmt.Sprint(s.realm.URL, "/v1/admin/entities/", id), s.AdminToken, nil, &character)
		deleted := errors.As(err, &problem) && problem.Status == http.StatusNotFound
		if err != nil && !deleted {
			return nil, err
		}
		offline[id] = !character.Online
	}
	return offline, nil
}

// leave ends the bots' sessions, and deletes their accounts and characters.
func (s *swarm) leave(planned []*member) error {
	for _, m := range s.members {
		if _, closed := m.bot.State(); !closed {
			m.bot.Leave(m.send)
		}
		m.cut()
	}
	s.poller.close()
	ctx, cancel := context.WithTimeout(context.Background(), leaveTimeout)
	defer cancel()
	var group errgroup.Group
	group.SetLimit(joiners)
	for _, m := range planned {
		if m.login != nil {
			group.Go(func() error { return m.login.DeleteAccount(ctx, "") })
		}
	}
	if err := group.Wait(); err != nil {
		return errors.Join(errors.New("some bots could not be removed"), err)
	}
	return nil
}
