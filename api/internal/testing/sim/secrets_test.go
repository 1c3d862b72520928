package sim

import (
	"fmt"
	"slices"
	"testing"

	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/api/internal/shard"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// auditDistant checks what a client holds of an entity at any distance.
func auditDistant(c *Client, me, e *world.Entity) error {
	check := func(what string, all replica.Distants, due bool, kinds ...world.AnyComponent) error {
		got, held := all[uint64(e.ID())]
		if !held && !due {
			return nil
		}
		want := only(e, kinds...)
		if held != due || got.Kind != e.Kind() || got.Name != e.Name() || got.Components.Differences(want) != nil {
			return fmt.Errorf("it holds %d as %s: %v, with %.80q; want %v, with %.80q", e.ID(), what, held, got, due, want)
		}
		return nil
	}
	if err := check("an item", c.Items, e != me && e.Owner() == me, purse, banner); err != nil {
		return err
	}
	return check("shared", c.Shared, slices.ContainsFunc(e.SharedWith(), me.InGroup), badge, banner, world.Blocks)
}

// auditNoneRemoved checks that a client holds nothing at a distance that is gone.
func auditNoneRemoved(c *Client, all []*world.Entity) error {
	for _, distants := range []replica.Distants{c.Items, c.Shared} {
		for id := range distants {
			if !slices.ContainsFunc(all, func(e *world.Entity) bool { return uint64(e.ID()) == id }) {
				return fmt.Errorf("it still holds %d, which was removed", id)
			}
		}
	}
	return nil
}

func (r *rig) drop(place world.Place, to world.ID, text string) (id world.ID) {
	r.do(func(tx *world.Tx) {
		e, err := tx.Spawn(world.Spawn{Kind: "loot", At: place})
		r.must(err)
		e.ShowOnlyTo([]*world.Entity{tx.Entity(to)})
		badge.Set(e, text)
		id = e.ID()
	})
	return id
}

func TestARogueDoesNotBlinkForThoseWhoSeeIt(t *testing.T) {
	eachSeed(t, bad, func(t *testing.T, r *rig) {
		rogue, friend, guard := r.join(at(20, 20)), r.join(at(21, 20)), r.join(at(22, 20))
		r.edit(friend.ID, func(e *world.Entity) { e.JoinGroup("party") })
		rogue.steer(2, 0)
		for i := range 3 {
			r.edit(rogue.ID, func(e *world.Entity) { e.ShowOnlyToGroup("party"); shout.Broadcast(e, fmt.Sprint("hush ", i)) })
			r.Run(1000)
			r.edit(rogue.ID, func(e *world.Entity) { shout.Broadcast(e, fmt.Sprint("psst ", i)) })
			r.edit(rogue.ID, func(e *world.Entity) { e.ShowToAll(); shout.Broadcast(e, fmt.Sprint("boo ", i)) })
			r.Run(1000)
		}
		rogue.steer(0, 0)
		r.settle(2000)
		all := []string{`"hush 0"`, `"psst 0"`, `"boo 0"`, `"hush 1"`, `"psst 1"`, `"boo 1"`, `"hush 2"`, `"psst 2"`, `"boo 2"`}
		for _, want := range []struct {
			*Client
			left  int
			heard []string
		}{{rogue, 0, all}, {friend, 0, all}, {guard, 3, []string{all[2], all[5], all[8]}}} {
			if left := want.count(replica.Left, rogue.ID); left != want.left || !slices.Equal(want.messages(), want.heard) {
				t.Errorf("%d saw it leave %d times, and heard %v", want.ID, left, want.messages())
			}
		}
	})
}

func TestAHiddenMoverCostsOthersNoOperation(t *testing.T) {
	r := newRig(t, Options{Network: clean, Crowd: 20})
	owner, other := r.join(at(100, 100)), r.connect(r.character(at(100, 100)))
	ops := 0
	other.OnOp = func(wire.Op, []byte) { ops++ }
	r.arrived(other)
	r.settle(2000)
	before := ops
	for i := range 100 { // which would be a crowd
		r.edit(r.drop(at(101, 101), owner.ID, "mine"), func(e *world.Entity) {
			e.Steer(move.Point{X: float64(i % 3)})
			shout.Broadcast(e, "clink")
		})
	}
	r.Run(3000)
	if ops != before || len(owner.Entities) != 102 || len(owner.messages()) != 100 {
		t.Errorf("the other got %d operations; the owner holds %d, and heard %d", ops-before, len(owner.Entities), len(owner.messages()))
	}
}

func TestHiddenEntitiesFollowPacedRevealsNarrowViewsAndResets(t *testing.T) {
	r := newRig(t, Options{Network: bad, Crowd: 100})
	ada, bo := r.join(at(20, 20)), r.join(at(20, 20))
	var drops []world.ID
	for i := range 81 {
		place := at(168+float64(i%9)*8, 168+float64(i/9)*8)
		r.edit(r.spawn(place), func(e *world.Entity) { badge.Set(e, large[:3000]) })
		drops = append(drops, r.drop(place, []world.ID{ada.ID, bo.ID}[i%2], "mine"))
	}
	r.teleport(ada.ID, at(200, 200))
	r.teleport(bo.ID, at(200, 200))
	r.await("a first drop", 2000, func() bool { return ada.sees(drops[40]) })
	if ada.sees(drops[0]) {
		t.Error("the view was not revealed by steps")
	}
	r.settle(6000)

	ada.NoDown = true
	r.edit(ada.ID, func(e *world.Entity) {
		for range 6 {
			whisper.Send(e, large)
		}
	})
	r.Run(500)
	r.edit(drops[40], (*world.Entity).Remove)
	r.edit(drops[42], (*world.Entity).ShowToAll)
	r.drop(at(200, 200), ada.ID, "while behind")
	r.Run(500)
	ada.NoDown = false
	if r.settle(8000); r.Shard.Stats.Resets.Load() == 0 || ada.count(replica.Left, drops[0]) != 0 {
		t.Errorf("there were %d resets, and a drop left %d times", r.Shard.Stats.Resets.Load(), ada.count(replica.Left, drops[0]))
	}

	for range 100 {
		r.spawn(at(200, 200))
	}
	if r.settle(4000); ada.sees(drops[0]) {
		t.Errorf("in a crowd the view is %+v", ada.View)
	}
}

func TestAReconnectedClientHearsWhatItsGroupsDidMeanwhile(t *testing.T) {
	r := newRig(t, Options{Network: clean})
	ada, same, changed, gone := r.join(at(20, 20)), r.spawn(world.Place{}), r.spawn(at(300, 300)), r.spawn(world.Place{})
	r.edit(ada.ID, func(e *world.Entity) { e.JoinGroup("guild") })
	for _, id := range []world.ID{same, changed, gone} {
		r.edit(id, func(e *world.Entity) { e.ShareWith([]string{"guild"}) })
	}
	r.settle(1000)
	r.Stop()
	r.Start()
	r.edit(changed, func(e *world.Entity) { banner.Set(e, "new") })
	r.edit(gone, (*world.Entity).Remove)
	r.settle(3000)
	for id, want := range map[world.ID]int{same: 1, changed: 2, gone: 2} {
		if got := ada.count(replica.SharedChanged, id); got != want {
			t.Errorf("there were %d events for %d, want %d", got, id, want)
		}
	}
}

func TestAGroupsNewsIsEncodedOnce(t *testing.T) {
	const members = 10_000
	w := world.New(newGame(), world.Options{})
	w.SetMap(square("field", 12_800))
	s, in := shard.New(w, 1), &shard.Inputs{}
	var guild *world.Entity
	run := func(f func(tx *world.Tx) error) {
		if err := w.Run(f); err != nil {
			t.Fatal(err)
		}
	}
	run(func(tx *world.Tx) (err error) {
		for i := range members + 1 {
			e, _ := tx.CreateCharacter("account", "")
			world.Location.Set(e, at(float64(i%100*128+16), float64(i/100*120+16)))
			e.SetViewDistance(4)
			if i < members {
				e.JoinGroup("guild")
			}
			in.Seatings = append(in.Seatings, shard.Seating{Seat: shard.Seat(i), Character: e.ID()})
		}
		guild, err = tx.Spawn(world.Spawn{Kind: "guild"})
		guild.ShareWith([]string{"guild"})
		return err
	})
	s.Step(50, []*shard.Inputs{in})
	s.Step(100, nil)
	run(func(tx *world.Tx) error {
		banner.Set(guild, "red")
		shout.SendToGroup(tx, "guild", "hello")
		return nil
	})
	parts := s.Step(150, nil).Parts
	if len(parts) != 2 {
		t.Fatalf("there are %d parts", len(parts))
	}
	for i, op := range []wire.Op{wire.OpShared, wire.OpMessage} {
		if p := parts[i]; wire.Op(p.Ops[0]) != op || len(p.Ops) > 30 || len(p.To) != members || slices.Contains(p.To, members) {
			t.Errorf("%q goes to %d seats", p.Ops, len(p.To))
		}
	}
}

func TestALargeEntityIsNotSentAsTheOneWhoseHandleItTook(t *testing.T) {
	r := newRig(t, Options{Network: clean})
	ada, bo := r.join(at(20, 20)), r.join(at(300, 300))
	r.spawn(at(20, 21))
	r.settle(500)
	r.teleport(ada.ID, at(300, 300))
	r.Run(25_000) // so that the thing rests
	r.edit(r.spawn(at(300, 300)), func(e *world.Entity) { badge.Set(e, large[:200]) })
	r.settle(500)
	r.connect(bo.ID)
	r.settle(1500)
}

func TestSharedVectors(t *testing.T) {
	v := &vectors{t: t}
	changes := []feed.Component{{Name: "motto", JSON: []byte(`"Onward"`)}, {Name: "removed"}}
	list := each(changes, func(c feed.Component) [2]string { return [2]string{c.Name, string(c.JSON)} })
	add := func(name string, encode func([]byte, feed.Owned) []byte, o feed.Owned) {
		fields := object{"id": o.ID, "lost": o.Lost, "components": list[:len(o.Components)]}
		if o.First {
			fields["first"] = object{"kind": o.Kind, "name": o.Name}
		}
		read, err := wire.ReadOwned(v.op(name, encode(nil, o), fields))
		v.same(read, o, err)
	}
	add("owned", wire.AppendOwned, feed.Owned{ID: 9, First: true, Kind: "sword", Name: "Törn", Components: changes[:1]})
	add("owned", wire.AppendOwned, feed.Owned{ID: 9, First: true})
	add("shared", wire.AppendShared, feed.Owned{ID: 300, First: true, Kind: "guild", Name: "Owls", Components: changes[:1]})
	add("shared", wire.AppendShared, feed.Owned{ID: 300, Components: changes})
	add("shared", wire.AppendShared, feed.Owned{ID: 300, Lost: true})
	checkVectors(t, "shared.json", v.cases)
}
