package sim

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/everacre/everacre/api/internal/live"
	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
)

func TestSessionsAreLimitedUntilTheyExpire(t *testing.T) {
	for _, c := range []struct {
		network string
		most    int
		refusal error
	}{{"192.0.2.1", live.MaxPerNetwork, live.ErrCrowded}, {"", live.MaxSessions, live.ErrFull}} {
		r := newRig(t, Options{})
		admit := func(id int) error {
			_, err := r.HubOf(world.ID(id)).Admit(r.Now, world.ID(id), 0, c.network)
			return err
		}
		for id := range c.most {
			r.must(admit(id + 1))
		}
		if err := admit(0); !errors.Is(err, c.refusal) {
			t.Errorf("session %d got %v, want %v", c.most+1, err, c.refusal)
		}
		r.Stall(30_000)
		r.Run(31_000)
		r.must(admit(0))
	}
}

func TestTicketsAreFewShortLivedAndUsedOnce(t *testing.T) {
	r := newRig(t, Options{})
	id := r.character(at(50, 50))
	var tickets []string
	for range 5 {
		tickets = append(tickets, r.admit(id, 0).entry.Ticket)
	}
	claim := func(what, ticket string, want error) {
		if _, err := r.HubOf(id).Claim(ticket); !errors.Is(err, want) {
			t.Errorf("%s got %v, want %v", what, err, want)
		}
	}
	claim("the oldest of five", tickets[0], live.ErrTicket)
	claim("a good ticket", tickets[1], nil)
	claim("a used one", tickets[1], live.ErrTicket)
	r.Run(29_000)
	claim("one of 29 s", tickets[2], nil)
	r.Run(2100)
	claim("one of 31 s", tickets[3], live.ErrTicket)
}

func TestBreakingTheProtocolEndsOnlyThatSession(t *testing.T) {
	for name, send := range map[string]func(p *puppet){
		"input":        func(p *puppet) { p.ride([]byte{1}) },
		"operation":    func(p *puppet) { p.link.Write([]byte{0, 0}) },
		"lying length": func(p *puppet) { p.link.Write([]byte{byte(wire.OpMessage), 0xff, 0xff, 0xff, 0x7f}) },
		"large message": func(p *puppet) {
			p.link.Write(wire.AppendMessage(nil, feed.Message{Name: "echo", JSON: make([]byte, feed.MaxMessage+1)}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, Options{Network: clean})
			r.join(at(50, 50)).circle()
			p := r.puppet(at(50, 50))
			send(p)
			r.await("the refusal", 9000, func() bool { p.ride(nil); return p.closed != 0 })
			if r.blameless(); p.closed != wire.Violation || r.online(p.id) {
				t.Errorf("it ended for reason %d", p.closed)
			}
		})
	}
}

var large = strings.Repeat("x", 60<<10)

func TestClientThatCannotKeepUpWithItsMessagesIsDropped(t *testing.T) {
	r := newRig(t, Options{Network: clean})
	c := r.join(at(50, 50))
	r.edit(c.ID, func(e *world.Entity) {
		for range 70 {
			echo.Send(e, large)
		}
	})
	if r.Run(60); c.Closed != wire.TooSlow {
		t.Errorf("it ended for reason %d", c.Closed)
	}
	r.settle(2000)
}

func TestFirstStateMayBeLargerThanABacklog(t *testing.T) {
	r := newRig(t, Options{Network: clean})
	id := r.character(at(50, 50))
	for range 70 {
		item := r.spawn(at(50, 50))
		r.do(func(tx *world.Tx) {
			e := tx.Entity(item)
			e.SetOwner(tx.Entity(id))
			purse.Set(e, large)
			badge.Set(e, large)
		})
	}
	c := r.connect(id)
	first := c.Entry
	if r.settle(30_000); c.Entry.Session != first.Session {
		t.Error("its first session ended")
	}
}

func TestClientRefusesMessagesBeyondItsBacklog(t *testing.T) {
	r := newRig(t, Options{Network: clean})
	c := r.join(at(50, 50))
	for range 18 {
		r.must(c.Say("nothing", strconv.Quote(large)))
	}
	if err := c.Say("nothing", "0"); !errors.Is(err, replica.ErrBacklog) {
		t.Errorf("got %v", err)
	}
	r.await("sending", 20_000, c.Settled)
	r.must(c.Say("nothing", "0"))
}

func TestOtherProtocolIsNamed(t *testing.T) {
	if _, err := replica.NewSealed(0, wire.Entry{Protocol: 99}); err == nil || !strings.Contains(err.Error(), "protocol 99 and this client 1") {
		t.Errorf("got %v", err)
	}
}
