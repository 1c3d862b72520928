package gateway

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/everacre/everacre/store"
)

const testLife = 80 * time.Second

// guestRig runs a gateway a second at a time, as Run does.
type guestRig struct {
	*fixture
	log    bytes.Buffer
	realms []*Member
}

func newGuestRig(t *testing.T) *guestRig {
	r := &guestRig{fixture: newFixture(t)}
	r.GuestLife, r.Log = testLife, slog.New(slog.NewTextHandler(&r.log, nil))
	return r
}

func (r *guestRig) run(d time.Duration) {
	for range d / uptimeStep {
		r.step(uptimeStep)
	}
}

func (r *guestRig) step(d time.Duration) {
	r.wait(d)
	for _, realm := range r.realms {
		r.want("", realm.Sync(r.t.Context()))
	}
	if r.countUptime(d) {
		r.want("", r.sweepGuests(r.t.Context()))
	}
}

func (r *guestRig) restartAfter(downtime time.Duration) {
	r.want("", r.saveUptime())
	r.wait(downtime)
	r.Gateway = must(New(r.Options))
}

// wantLife checks that a guest is kept for so much longer, and then not for long.
func (r *guestRig) wantLife(id string, left time.Duration) {
	r.t.Helper()
	r.run(left)
	if _, err := r.Store.Account(id); err != nil {
		r.t.Fatalf("too early: %v", err)
	}
	r.run(testLife / 2)
	if _, err := r.Store.Account(id); err == nil {
		r.t.Fatal("the guest is never deleted")
	}
}

func TestOnlyUptimeCountsAgainstAGuest(t *testing.T) {
	const year = 365 * 24 * time.Hour
	for name, event := range map[string]func(*guestRig){
		"downtime, or an old backup": func(r *guestRig) { r.restartAfter(year) },
		"a clock put forward":        func(r *guestRig) { r.step(year) },
		"a clock put back":           func(r *guestRig) { r.step(-year) },
		"a realm that is stuck": func(r *guestRig) {
			east, roster := r.member("east")
			r.realms, roster.stuck = append(r.realms, east), errors.New("stuck")
			r.run(5 * testLife)
			roster.stuck = nil
		},
		"a realm that is down": func(r *guestRig) {
			east, _ := r.member("east")
			r.run(5 * testLife)
			r.realms = append(r.realms, east)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newGuestRig(t)
			guest := must(r.Guest(home))
			r.run(testLife * 3 / 4)
			event(r)
			r.wantLife(guest.ID, testLife/4)
			if !strings.Contains(r.log.String(), "deleted=0 kept=1") || !strings.Contains(r.log.String(), "deleted=1 kept=0") {
				t.Errorf("the log:\n%s", &r.log)
			}
		})
	}
}

func TestAGuestWithNoMarkGetsAWholeLife(t *testing.T) {
	r := newGuestRig(t)
	r.run(2 * testLife)
	r.want("", r.Store.CreateAccount(store.Account{ID: "released", Seen: r.clock.AddDate(-1, 0, 0)}))
	r.wantLife("released", testLife+2*r.markEvery())
}

func TestAGuestsTimeAwayStartsWhenItLeaves(t *testing.T) {
	r := newGuestRig(t)
	east, roster := r.member("east")
	r.realms = append(r.realms, east)
	guest := must(r.Guest(home))
	roster.connected = []string{guest.ID}
	r.run(3*testLife - time.Second)
	roster.connected = nil
	r.wantLife(guest.ID, testLife)
}

func TestAForgottenRealmHoldsNoSweepUp(t *testing.T) {
	r := newGuestRig(t)
	r.member("retired")
	guest := must(r.Guest(home))
	r.restartAfter(forgetAfter)
	r.wantLife(guest.ID, testLife)
}

func TestAFullRealmReportsEveryoneInSmallParts(t *testing.T) {
	r := newGuestRig(t)
	east, roster := r.member("east")
	r.realms = append(r.realms, east)
	guest := must(r.Guest(home))
	for i := range 3 * connectedPage {
		roster.connected = append(roster.connected, fmt.Sprintf("%0*d", len(guest.ID), i))
	}
	roster.connected = append(roster.connected, guest.ID)
	r.run(r.markEvery())
	if seen := must(r.Store.Account(guest.ID)); !seen.Seen.After(seen.Created) {
		t.Error("the last of the list was not marked")
	}
	if size := len(must(json.Marshal(Report{Connected: roster.connected[:connectedPage]}))); size > 48<<10 {
		t.Errorf("a report of %d bytes is too near the route's limit", size)
	}
}
