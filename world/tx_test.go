package world_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

var failures = map[string]func() error{
	"error": func() error { return errors.New("broken") },
	"panic": func() error { panic("broken") },
}

func TestEveryChangeIsUndone(t *testing.T) {
	var ada, bo, item, npc *world.Entity
	var instance string
	town := flat("town", patch.Entity{ID: "1", Type: "npc", X: 12, Y: 10})
	changes := map[string]func(tx *world.Tx){
		"set":         func(*world.Tx) { hat.Set(ada, "red"); purse.Set(ada, 1) },
		"unset":       func(*world.Tx) { purse.Remove(item) },
		"json":        func(*world.Tx) { _ = npc.SetComponent("other", []byte("1")) },
		"spawn":       func(tx *world.Tx) { _, _ = tx.Spawn(world.Spawn{Kind: "npc", At: ada.Place()}) },
		"listen":      func(tx *world.Tx) { _, _ = tx.Listen(ada.Place(), world.Behavior{Sight: 5}) },
		"create":      func(tx *world.Tx) { _, _ = tx.CreateCharacter("Ada's", "Cy") },
		"remove":      func(*world.Tx) { npc.Remove() },
		"delete":      func(tx *world.Tx) { ada.Remove(); _, _ = tx.CreateCharacter("other", "ADA") },
		"give":        func(*world.Tx) { item.SetOwner(bo) },
		"drop":        func(*world.Tx) { world.Location.Set(item, ada.Place()) },
		"teleport":    func(*world.Tx) { world.Location.Set(ada, at("cave", 100, 100)) },
		"steer":       func(*world.Tx) { world.Velocity.Set(npc, world.Point{X: 3}) },
		"walk":        func(*world.Tx) { npc.WalkTo(world.Point{X: 30, Y: 30}) },
		"speed":       func(*world.Tx) { npc.SetSpeed(1) },
		"size":        func(*world.Tx) { ada.SetSize(30) },
		"height":      func(*world.Tx) { ada.SetHeightRange(1, 2) },
		"pose":        func(*world.Tx) { npc.SetPose(move.Pose{Animation: 3}) },
		"send":        func(*world.Tx) { note.Send(ada, "hello") },
		"broadcast":   func(*world.Tx) { note.Broadcast(npc, "hello") },
		"kick":        func(*world.Tx) { ada.Kick("out") },
		"open":        func(tx *world.Tx) { name, _ := tx.OpenInstance("town"); world.Location.Set(ada, at(name, 5, 5)) },
		"close":       func(tx *world.Tx) { tx.CloseInstance(instance) },
		"after saves": func(tx *world.Tx) { tx.AfterSave(func(*world.Tx) error { hat.Set(ada, "late"); return nil }) },
	}
	// outcome is all that can be seen of the world after a hook.
	outcome := func(hook func(*world.Tx) error) string {
		r := newRig(t, newGame(), town)
		r.SetMap(flat("cave"))
		npc, ada, bo, item = r.all()[0], r.join("Ada"), r.join("Bo"), r.spawn("ring", world.Place{})
		r.teleport(ada, at("town", 10, 10))
		r.do(func(tx *world.Tx) {
			item.SetOwner(ada)
			purse.Set(item, 7)
			instance, _ = tx.OpenInstance("town")
			world.Location.Set(bo, at(instance, 12, 11))
		})
		r.heard()
		r.save()
		_ = r.Run(hook)
		seen := append(append(r.save(), r.heard()...), r.dump()...)
		r.do(func(tx *world.Tx) { _, open := tx.Start(instance); want(t, "open", open, bo.Place().Map == instance) })
		return strings.Join(seen, "\n")
	}
	untouched := outcome(func(*world.Tx) error { return nil })
	for name, change := range changes {
		if outcome(func(tx *world.Tx) error { change(tx); return nil }) == untouched {
			t.Errorf("%s changes nothing, even when it succeeds", name)
		}
		for how, fail := range failures {
			want(t, name+" undone by "+how, outcome(func(tx *world.Tx) error { change(tx); return fail() }), untouched)
		}
	}
}

func TestAFailureInTheMiddleOfATrade(t *testing.T) {
	for _, fail := range failures {
		g, broken := newGame(), true
		var seller, ring *world.Entity
		world.NewMessage[int]("buy").Handle(g, func(_ *world.Tx, buyer *world.Entity, price int) error {
			purse.Set(buyer, 10-price)
			ring.SetOwner(buyer)
			note.Send(seller, "sold")
			if broken {
				return fail()
			}
			purse.Set(seller, price)
			return nil
		})
		r := newRig(t, g, flat("town"))
		seller, ring = r.join("Ada"), r.spawn("ring", world.Place{})
		buyer := r.join("Bo")
		r.do(func(*world.Tx) { purse.Set(buyer, 10); ring.SetOwner(seller) })
		r.heard()
		r.save()
		before := r.dump()

		r.send(buyer, "buy", "4")
		wantLines(t, r.heard(), `to 3: error {"message":"buy","text":"the server could not handle it"}`)
		wantLines(t, r.dump(), before...)
		wantLines(t, r.save())
		want(t, "the cause is logged", strings.Contains(r.log.String(), "broken"), true)

		broken = false
		r.send(buyer, "buy", "4")
		wantLines(t, r.heard(), "to 1: loses 2", "to 1: owns 1 purse=4", `to 1: note "sold"`, "to 3: owns 3 purse=6", "to 3: owns 2")
	}
}

func TestAFailingHookStopsNoOtherAndFillsNoLog(t *testing.T) {
	g, ran := newGame(), 0
	g.OnTick(func(*world.Tx) error { panic("broken") })
	g.OnTick(func(*world.Tx) error { ran++; return nil })
	r := newRig(t, g)
	r.ticks(40)
	want(t, "ticks", ran, 40)
	want(t, "lines logged in two seconds", strings.Count(r.log.String(), "\n"), 2)
}

func TestMisuseIsAnErrorThatNamesTheCause(t *testing.T) {
	r := newRig(t, newGame(), flat("town"))
	ada, gone := r.join("Ada"), r.spawn("ring", world.Place{})
	r.do(func(*world.Tx) { gone.Remove() })
	for cause, hook := range map[string]func(tx *world.Tx) error{
		"after its removal":     func(*world.Tx) error { hat.Set(gone, ""); return nil },
		"not declared":          func(*world.Tx) error { world.NewComponent[int]("new", world.Owner).Set(ada, 1); return nil },
		"steered by its player": func(*world.Tx) error { ada.Steer(world.Point{}); return nil },
		"nobody can own":        func(*world.Tx) error { ada.SetOwner(ada); return nil },
		"must be on a map":      func(*world.Tx) error { return ada.Teleport(world.Place{}) },
		"no such map":           func(*world.Tx) error { return ada.Teleport(at("moon", 0, 0)) },
		"inside a hook":         func(*world.Tx) error { return r.Run(nil) },
		"the limit is":          func(*world.Tx) error { note.Send(ada, strings.Repeat("x", 64<<10)); return nil },
		"too large":             func(*world.Tx) error { hat.Set(ada, strings.Repeat("x", 64<<10)); return nil },
		"cannot be named":       func(*world.Tx) error { return ada.SetComponent("location", []byte("1")) },
		"cannot unmarshal":      func(*world.Tx) error { return ada.SetComponent("purse", []byte(`"x"`)) },
		"has that name":         func(tx *world.Tx) error { _, err := tx.CreateCharacter("x", "ADA"); return err },
		"is for characters":     func(tx *world.Tx) error { _, err := tx.Spawn(world.Spawn{Kind: world.PlayerKind}); return err },
		"KiB in all": func(*world.Tx) (err error) {
			for _, name := range strings.Fields("a b c d e") {
				err = ada.SetComponent(name, []byte(`"`+strings.Repeat("x", 60<<10)+`"`))
			}
			return err
		},
	} {
		if err := r.Run(hook); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %.200v", cause, err)
		}
	}
	defer func() { want(t, "a change outside a hook panics", recover() != nil, true) }()
	hat.Set(ada, "red")
}

func TestAfterSaveWaitsForTheSaveThatHoldsItsChanges(t *testing.T) {
	r, d := newRig(t, newGame(), flat("town")), diary{}
	wait := func(name string) {
		r.do(func(tx *world.Tx) { tx.AfterSave(func(*world.Tx) error { return d.add("%s", name) }) })
	}
	want(t, "a save is wanted", r.SaveWanted(), false)
	wait("first")
	want(t, "a save is wanted", r.SaveWanted(), true)
	r.Changes()
	wait("second") // while the first is being written
	r.ticks(3)
	wantLines(t, d.take())
	r.Saved()
	wantLines(t, d.take(), "first")
	r.save()
	wantLines(t, d.take(), "second")

	waiting := 0
	for r.Run(func(tx *world.Tx) error { tx.AfterSave(nil); return nil }) == nil && waiting < 1e6 {
		waiting++
	}
	want(t, "hooks that may wait", waiting, 100_000)
}

func TestJoinAndLeave(t *testing.T) {
	g, d := newGame(), diary{}
	g.Define(world.PlayerKind, world.Behavior{OnSpawn: func(_ *world.Tx, e *world.Entity) error { return d.add("new %s", e.Name()) }})
	g.OnJoin(func(tx *world.Tx, e *world.Entity) error { return d.add("join %s of %d", e.Name(), len(tx.Players())) })
	g.OnLeave(func(_ *world.Tx, e *world.Entity) error { hat.Set(e, "nightcap"); return d.add("leave %v", e.Online()) })
	r := newRig(t, g, flat("town"))
	ada := r.join("Ada")
	want(t, "joining twice fails", r.Join(ada.ID()) != nil, true)
	r.Leave(ada.ID())
	r.restart(flat("town"))
	r.check(r.Join(ada.ID()))
	wantLines(t, d.take(), "new Ada", "join Ada of 1", "leave true", "join Ada of 1")
	wantLines(t, r.heard(), `all: 1 arrives hat="nightcap"`, "to 1: owns 1")
}
