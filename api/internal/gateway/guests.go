package gateway

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/everacre/everacre/store"
)

// A guest's absence is measured in uptime: the time in which this database's
// gateway ran, could save, and heard from all its realms. It is counted in short
// steps and saved with the accounts, so downtime, an old backup or a clock that
// jumps adds nothing to it.
const (
	uptimeSetting = "uptime"
	uptimeStep    = time.Second
	maxUptimeStep = 2 * uptimeStep

	// silentAfter is how long a realm may go unheard before uptime stops.
	silentAfter = 3 * reportEvery
)

var errUnchanged = errors.New("the account needs no change")

func (g *Gateway) loadUptime() error {
	saved, err := g.Store.Setting(uptimeSetting)
	// Zero is left to mean that an account has no mark. An unreadable value only
	// keeps guests for longer.
	uptime, _ := time.ParseDuration(string(saved))
	g.uptimeNanos.Store(int64(max(uptime, 1)))
	return err
}

func (g *Gateway) saveUptime() error {
	return g.Store.SetSetting(uptimeSetting, []byte(g.uptime().String()))
}

func (g *Gateway) uptime() time.Duration { return time.Duration(g.uptimeNanos.Load()) }

// countUptime adds a step to the uptime, unless guests cannot play or be noticed.
// It reports whether a sweep is due.
func (g *Gateway) countUptime(step time.Duration) (sweep bool) {
	if g.Store.Health() != nil || len(g.silentRealms()) > 0 {
		return false
	}
	before := g.uptime()
	g.uptimeNanos.Add(int64(min(max(step, 0), maxUptimeStep)))
	every := 2 * g.markEvery()
	return g.uptime()/every != before/every
}

// silentRealms lists the realms whose players the gateway cannot know.
func (g *Gateway) silentRealms() (names []string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	now := g.Now()
	for name, r := range g.realms {
		if (now.Sub(r.heard) > silentAfter || r.last.Stuck) && !r.forgotten(now) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// markEvery is how often an account that is in use is marked as seen.
func (g *Gateway) markEvery() time.Duration {
	return max(min(30*time.Minute, g.GuestLife/8), time.Millisecond)
}

func (g *Gateway) markSeen(a *store.Account) { a.Seen, a.SeenUptime = g.Now(), g.uptime() }

// markConnected notes that a realm has these accounts playing.
func (g *Gateway) markConnected(accounts []string) error {
	_, err := g.editGuests(accounts, func(a *store.Account) (*store.Notice, error) {
		g.markSeen(a)
		return nil, nil
	})
	return err
}

// editGuests edits those of the accounts that are guests, and counts the changed.
func (g *Gateway) editGuests(ids []string, edit func(*store.Account) (*store.Notice, error)) (int, error) {
	var edits errgroup.Group // in parallel, so that they share commits
	var changed atomic.Int64
	for _, id := range ids {
		edits.Go(func() error {
			err := g.Store.EditAccount(id, func(a *store.Account) (*store.Notice, error) {
				if a.Login != "" {
					return nil, errUnchanged
				}
				return edit(a)
			})
			if err == nil {
				changed.Add(1)
			} else if !errors.Is(err, errUnchanged) && !errors.Is(err, store.ErrNotFound) {
				return err
			}
			return nil
		})
	}
	err := edits.Wait()
	return int(changed.Load()), err
}

// isAbandoned allows for a mark that is as late as one can be.
func (g *Gateway) isAbandoned(guest *store.Account) bool {
	return guest.SeenUptime != 0 && g.uptime()-guest.SeenUptime-g.markEvery()-silentAfter > g.GuestLife
}

// sweepGuests deletes the guests that have stayed away for GuestLife of uptime.
func (g *Gateway) sweepGuests(ctx context.Context) (err error) {
	var guests, deleted int
	defer func() {
		g.Log.Info("swept guests who stayed away", "deleted", deleted, "kept", guests-deleted, "guest_life", g.GuestLife)
	}()
	for after := ""; ctx.Err() == nil; {
		page, err := g.Store.Accounts(after, accountPage)
		if err != nil || len(page) == 0 {
			return err
		}
		after = page[len(page)-1].ID
		page = slices.DeleteFunc(page, func(a store.Account) bool { return a.Login != "" })
		n, err := g.sweepPage(page)
		guests, deleted = guests+len(page), deleted+n
		if err != nil {
			return fmt.Errorf("sweeping guests: %w", err)
		}
	}
	return nil
}

func (g *Gateway) sweepPage(guests []store.Account) (deleted int, err error) {
	var unmarked, abandoned []string
	for _, a := range guests {
		if a.SeenUptime == 0 {
			unmarked = append(unmarked, a.ID)
		} else if g.isAbandoned(&a) {
			abandoned = append(abandoned, a.ID)
		}
	}
	// Nobody knows how long these have been away, so their time starts here.
	_, err = g.editGuests(unmarked, func(a *store.Account) (*store.Notice, error) {
		a.SeenUptime = g.uptime()
		return nil, nil
	})
	if err != nil {
		return 0, err
	}
	return g.editGuests(abandoned, func(a *store.Account) (*store.Notice, error) {
		if !g.isAbandoned(a) {
			return nil, errUnchanged // it has just come back
		}
		return &store.Notice{At: g.Now(), Deleted: true}, nil
	})
}
