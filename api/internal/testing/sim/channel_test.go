package sim

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/everacre/everacre/api/internal/bots"
	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
)

func TestChangeOfAddressKeepsTheSession(t *testing.T) {
	eachSeed(t, bad, func(_ *testing.T, r *rig) {
		mover, idler := r.join(at(50, 50)), r.join(at(50, 50))
		mover.circle()
		for range 5 {
			r.Run(3000)
			mover.Readdress()
			idler.Readdress()
		}
		r.Run(2000)
		r.blameless()
	})
}

func TestStrayDatagramsGetNoAnswer(t *testing.T) {
	r := newRig(t, Options{Network: clean})
	player, stranger := r.connect(r.character(at(50, 50))), r.NewHost()
	player.circle()
	var taped [][]byte
	player.Tap = func(datagram []byte) { taped = append(taped, bytes.Clone(datagram)) }
	r.Run(10_000)
	player.Tap = nil
	r.Run(100)
	strays := uint64(0)
	for _, datagram := range taped {
		random := make([]byte, r.Random.IntN(1500))
		for i := range random {
			random[i] = byte(r.Random.Uint32())
		}
		flipped, ahead := bytes.Clone(datagram), bytes.Clone(datagram)
		flipped[r.Random.IntN(len(flipped))] ^= 1 << r.Random.IntN(8)
		ahead[4] += 0x40 // must not move the replay window
		for _, stray := range [][]byte{datagram, datagram[:r.Random.IntN(len(datagram))], flipped, ahead, random, slices.Concat(datagram[:6], random)} {
			stranger.Send(stray)
			player.Host.Receive(bytes.Clone(stray))
			strays++
		}
		r.Run(20)
	}
	if r.blameless(); stranger.Received > 0 || r.Hubs.Stats.Refused.Load() != strays {
		t.Errorf("%d of %d were refused, and %d bytes came back", r.Hubs.Stats.Refused.Load(), strays, stranger.Received)
	}
}

// Even a player with keys cannot aim the server's traffic at someone else.
func TestUnprovedAddressGetsNoMoreThanItSent(t *testing.T) {
	r := newRig(t, Options{Network: clean})
	for range 200 {
		r.spawn(at(50, 50))
	}
	waiting, playing := r.admit(r.character(at(50, 50)), 0), r.puppet(at(50, 50))
	kicked := r.puppet(at(50, 50))
	r.edit(kicked.id, func(e *world.Entity) { e.Kick(strings.Repeat("Out. ", 100)) })
	for _, p := range []*puppet{waiting, playing, kicked} {
		p.Host = r.NewHost() // which never answers
		for i := range 50 {
			p.send([]byte{0, 0, 0, 0, 0, 0})
			if i%2 == 0 {
				p.hello()
			}
			if r.Run(60); p.Received > p.Sent {
				t.Fatalf("it sent %d bytes and got %d", p.Sent, p.Received)
			}
		}
		if p.Received == 0 {
			t.Error("it was never probed")
		}
	}
	if r.online(waiting.id) {
		t.Error("a character joined from an unproved address")
	}
}

func TestLargeMessagesBothWaysUnderLoss(t *testing.T) {
	eachSeed(t, awful, func(t *testing.T, r *rig) {
		c := r.join(at(50, 50))
		var want []string
		for i, size := range []int{feed.MaxMessage - 2, 1, 30_000, feed.MaxMessage - 2, 1200} {
			want = append(want, strconv.Quote(strings.Repeat(fmt.Sprint(i), size)))
			r.must(c.Say(echo.Name(), want[i]))
		}
		began := r.Now
		r.await("the echo", 30_000, func() bool { return len(c.messages()) >= len(want) })
		if t.Logf("it took %d ms", r.Now-began); !slices.Equal(c.messages(), want) {
			t.Error("the messages came back changed")
		}
	})
}

func TestMessageFloodIsHeldBackWithoutLoss(t *testing.T) {
	r := newRig(t, Options{Network: bad})
	flooder, other := r.join(at(50, 50)), r.join(at(50, 50))
	flooder.circle()
	var want []string
	for i := range 3000 { // more than the server's inbox holds
		want = append(want, fmt.Sprintf(`"%0100d"`, i))
		r.must(flooder.Say(echo.Name(), want[i]))
	}
	r.Run(4000)
	r.must(other.Say(echo.Name(), `"me too"`))
	if r.Run(1000); len(flooder.messages()) > 200+5*100 || len(flooder.messages()) < 500 || len(other.messages()) != 1 {
		t.Errorf("after 5 s, the flooder has had %d answers and another player %d", len(flooder.messages()), len(other.messages()))
	}
	r.await("the flood", 30_000, func() bool { return len(flooder.messages()) >= len(want) })
	if r.blameless(); !slices.Equal(flooder.messages(), want) {
		t.Error("messages were lost or reordered")
	}
}

func TestSlowClientIsPacedAndThenRefreshed(t *testing.T) {
	r := newRig(t, Options{Network: clean})
	slow, quick := r.join(at(50, 50)), r.join(at(50, 50))
	noisy, doomed := r.spawn(at(51, 51)), r.spawn(at(52, 52))
	r.settle(500)
	r.AfterTick = func() {
		r.edit(noisy, func(e *world.Entity) { badge.Set(e, fmt.Sprintf("%08000d", r.Now)) })
	}
	slow.NoUp = true // so it acknowledges nothing
	r.Run(3000)
	r.edit(doomed, (*world.Entity).Remove)
	r.edit(slow.ID, func(e *world.Entity) { echo.Send(e, "kept"); purse.Set(e, "kept") })
	r.Run(3000)
	if slow.Received > quick.Received/8 {
		t.Errorf("the slow client was sent %d bytes, and the quick one %d", slow.Received, quick.Received)
	}
	r.AfterTick, slow.NoUp = nil, false
	r.Run(5000)
	r.blameless()
	if r.Shard.Stats.Resets.Load() != 1 || slow.Received > quick.Received/2 || len(slow.messages()) != 1 || slow.count(replica.Entered, noisy) != 1 {
		t.Errorf("%d resets, %d bytes against %d, and the messages %q", r.Shard.Stats.Resets.Load(), slow.Received, quick.Received, slow.messages())
	}
}

func TestSteadyMessagesDoNotHoldBackARefresh(t *testing.T) {
	r := newRig(t, Options{Network: bots.Network{RoundTrip: 200 * time.Millisecond}})
	c := r.join(at(50, 50))
	r.edit(c.ID, func(e *world.Entity) {
		for range 5 {
			echo.Send(e, large)
		}
	})
	r.AfterTick = func() { r.edit(c.ID, func(e *world.Entity) { echo.Send(e, large[:4000]) }) }
	r.Run(100)
	r.spawn(at(51, 51))
	if r.settle(5000); r.Shard.Stats.Resets.Load() != 1 {
		t.Errorf("it had %d resets", r.Shard.Stats.Resets.Load())
	}
}

func TestKickedAndDeletedPlayersAreToldWhy(t *testing.T) {
	for text, end := range map[string]func(r *rig, id world.ID){
		"Rude.":                       func(r *rig, id world.ID) { r.edit(id, func(e *world.Entity) { e.Kick("Rude.") }) },
		"Banned.":                     func(r *rig, id world.ID) { r.HubOf(id).Expel(r.Now, id, "Banned.") },
		"This character was deleted.": func(r *rig, id world.ID) { r.edit(id, (*world.Entity).Remove) },
	} {
		eachSeed(t, bad, func(t *testing.T, r *rig) {
			c, watcher := r.join(at(50, 50)), r.join(at(50, 50))
			c.circle()
			c.NoDown = true // so that it misses the first goodbye
			r.Run(500)
			end(r, c.ID)
			r.Run(500)
			c.NoDown = false
			if r.settle(2000); !c.Gone || c.ClosedText != text || watcher.count(replica.Left, c.ID) != 1 {
				t.Errorf("it ended for reason %d %q, want %q", c.Closed, c.ClosedText, text)
			}
		})
	}
}

func TestSilenceEndsASessionAndTheClientResumes(t *testing.T) {
	eachSeed(t, bad, func(t *testing.T, r *rig) {
		c, stays, goes := r.join(at(50, 50)), r.spawn(at(51, 51)), r.spawn(at(52, 52))
		r.settle(1500)
		c.NoUp, c.NoDown = true, true
		if r.Run(wire.Timeout - 3000); !r.online(c.ID) || !c.Playing() {
			t.Fatal("the session ended early")
		}
		r.edit(goes, (*world.Entity).Remove)
		if r.Run(4500); r.online(c.ID) || c.Closed != wire.TimedOut {
			t.Fatal("the session outlived its time-out")
		}
		c.NoUp, c.NoDown = false, false
		if r.settle(4000); c.Sessions != 2 || c.count(replica.Entered, stays) != 1 || c.count(replica.Left, goes) != 1 {
			t.Errorf("%d sessions, with the events %+v", c.Sessions, c.Log)
		}
	})
}

func TestTakeoverDoesNotBlink(t *testing.T) {
	for _, oldHears := range []bool{true, false} {
		eachSeed(t, bad, func(t *testing.T, r *rig) {
			old, watcher := r.join(at(50, 50)), r.join(at(50, 50))
			old.circle()
			old.NoDown = !oldHears
			next := r.arrived(r.connect(old.ID))
			r.Run(wire.Timeout + 1000)
			old.NoDown = false
			if r.settle(2000); !old.Gone || next.Sessions != 1 || watcher.count(replica.Left, old.ID) != 0 {
				t.Errorf("the old client is gone: %v; the new had %d sessions; the watcher got %+v", old.Gone, next.Sessions, watcher.Log)
			}
		})
	}
}

func TestLateResumeDoesNotEvictANewerSession(t *testing.T) {
	r := newRig(t, Options{Network: clean})
	lost := r.puppet(at(50, 50))
	resumed := r.admit(lost.id, lost.entry.Session)
	r.arrived(r.connect(lost.id))
	resumed.hello()
	if r.blameless(); resumed.closed != wire.Replaced {
		t.Errorf("the resumed session ended for reason %d", resumed.closed)
	}
}
