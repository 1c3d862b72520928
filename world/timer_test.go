package world_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

var (
	bell = world.NewTimer[string]("bell")
	gong = world.NewTimer[string]("gong")

	errJammed = errors.New("it is jammed")
)

// ringing returns a game whose timers write to a diary, and then give what outcome says.
func ringing(d *diary, outcome func() error) *world.Game {
	g := newGame()
	for _, timer := range []world.Timer[string]{bell, gong} {
		timer.Handle(g, func(tx *world.Tx, e *world.Entity, value string) error {
			_ = d.add("%s %d %s at %d", timer.Name(), e.ID(), value, tx.Now().UnixMilli())
			coins, _ := purse.Get(e)
			purse.Set(e, coins+1)
			if outcome == nil {
				return nil
			}
			return outcome()
		})
	}
	return g
}

func (r *rig) coinsOf(id world.ID) (coins int) {
	r.do(func(tx *world.Tx) { coins, _ = purse.Get(tx.Entity(id)) })
	return coins
}

func (r *rig) wantFailure(cause string, f func(tx *world.Tx)) {
	r.t.Helper()
	if err := r.Run(func(tx *world.Tx) error { f(tx); return nil }); err == nil || !strings.Contains(err.Error(), cause) {
		r.t.Errorf("got %.200v, want a failure that says %q", err, cause)
	}
}

func TestTimersFireOnceAndEarliestFirst(t *testing.T) {
	var d diary
	r := newRig(t, ringing(&d, nil), flat("town"))
	var e [5]*world.Entity
	for i := range e {
		e[i] = r.spawn("clock", at("town", 1, 1))
	}
	r.do(func(*world.Tx) {
		bell.Start(e[0], time.Second, "replaced")
		gong.Start(e[0], -time.Hour, "soon")
		bell.Start(e[1], 90*time.Millisecond, "second")
		gong.Start(e[2], 60*time.Millisecond, "first")
		bell.Start(e[3], time.Second, "cancelled")
		bell.Start(e[4], time.Second, "removed")
	})
	r.do(func(*world.Tx) { bell.Start(e[0], 2*time.Second, "late"); bell.Cancel(e[3]); e[4].Remove() })
	_ = r.Run(func(*world.Tx) error {
		bell.Cancel(e[1])
		gong.Start(e[3], 0, "undone")
		return errJammed
	})
	r.ticks(10)
	r.do(func(*world.Tx) {
		want(t, "left", fmt.Sprint(bell.Left(e[0])), "1.5s true")
		want(t, "left once fired", fmt.Sprint(bell.Left(e[1])), "0s false")
	})
	r.ticks(100)
	wantLines(t, d.take(), "gong 1 soon at 50050", "gong 3 first at 50100", "bell 2 second at 50100", "bell 1 late at 52000")
}

func TestATimerFiresForOneThatRestsOrWasDueWhileTheServerWasDown(t *testing.T) {
	var d diary
	town := flat("town", patch.Entity{ID: "1", Type: "tree", X: 200, Y: 200})
	r := newRig(t, ringing(&d, nil), town)
	r.character("Ada")
	r.spawn("egg", world.Place{})
	start := func() {
		r.do(func(tx *world.Tx) {
			for _, e := range tx.All() {
				bell.Start(e, time.Minute, e.Kind())
			}
		})
	}
	start()
	r.doze()
	want(t, "unpacked while they wait", r.Unpacked(), 0)
	r.ticks(600)
	wantLines(t, d.take(), "bell 1 tree at 110000", "bell 2 player at 110000", "bell 3 egg at 110000")

	start()
	r.save()
	r.now = 9999
	for range 2 { // the first run crashes before it saves
		r.boot(town)
		r.ticks(1)
		want(t, "fired after a start", len(d.take()), 3)
	}
	r.restart(town)
	r.ticks(2000)
	wantLines(t, d.take())
	want(t, "firings that left their mark", r.coinsOf(1)+r.coinsOf(2)+r.coinsOf(3), 6)
}

func TestARealmsDailyTimerKeepsItsHourAndFiresOnceForMissedDays(t *testing.T) {
	const day = 24 * time.Hour
	var d diary
	g := ringing(&d, nil)
	g.OnStart(func(tx *world.Tx) error {
		bell.Repeat(tx.Realm(), tx.Now().Truncate(day).Add(day).Sub(tx.Now()), day, "daily")
		return nil
	})
	r := newRig(t, g)
	r.ticks(1)
	r.now = 3*86400*20 + 199
	r.restart()
	r.ticks(5)
	r.restart()
	r.ticks(5)
	r.now = 4*86400*20 - 5
	r.ticks(10)
	wantLines(t, d.take(), "bell 1 daily at 259210000", "bell 1 daily at 345600000")
	want(t, "entities", len(r.all()), 1)
}

func TestAHandlerMayRestartOrCancelItsTimer(t *testing.T) {
	g, fired := newGame(), map[string]int{}
	bell.Handle(g, func(_ *world.Tx, e *world.Entity, _ string) error { fired["bell"]++; bell.Start(e, 0, ""); return nil })
	gong.Handle(g, func(_ *world.Tx, e *world.Entity, _ string) error { fired["gong"]++; gong.Cancel(e); return nil })
	r := newRig(t, g)
	r.do(func(tx *world.Tx) { bell.Start(tx.Realm(), 0, ""); gong.Repeat(tx.Realm(), 0, 1, "") })
	r.ticks(7)
	want(t, "firings", fmt.Sprint(fired), "map[bell:7 gong:1]")
}

func TestATimerWhoseHandlerFailsIsTriedLessAndLessOften(t *testing.T) {
	var d diary
	outcome := func() error { panic(errJammed) }
	r := newRig(t, ringing(&d, func() error { return outcome() }))
	r.do(func(tx *world.Tx) { bell.Start(tx.Realm(), 0, "") })
	r.ticks(20 * 200)
	want(t, "tries, at 0, 1, 3, 7, 15, 31, 63, 123 and 183 s", len(d.take()), 9)
	want(t, "logged", strings.Contains(r.log.String(), "hook=everacre.timer.bell"), true)
	outcome = func() error { return nil }
	r.ticks(20 * 200)
	want(t, "tries once it works", len(d.take()), 1)

	outcome = func() error { return world.Refusal("no") }
	r.do(func(tx *world.Tx) { bell.Start(tx.Realm(), 0, ""); gong.Repeat(tx.Realm(), 0, time.Minute, "") })
	r.ticks(20 * 100)
	want(t, "refusals, of one timer and of two periods", len(d.take()), 3)
	want(t, "firings that left their mark", r.coinsOf(1), 1)
}

func TestWhatHasNoHandlerWaitsForABuildThatHasOne(t *testing.T) {
	var d diary
	full := ringing(&d, nil)
	handleMail(full, &d, nil)
	r := newRig(t, full)
	r.do(func(tx *world.Tx) { bell.Start(tx.Realm(), 0, "kept"); letter.Send(tx.Realm(), 1, "kept") })
	r.game = newGame()
	r.restart()
	r.ticks(1000)
	want(t, "unpacked", r.Unpacked(), 0)
	want(t, "warnings", strings.Count(r.log.String(), "a handler that this game lacks"), 2)
	r.game = full
	r.restart()
	r.ticks(100)
	wantLines(t, d.take(), "bell 1 kept at 100050", "letter kept from 1 to 1")
}

func TestTimersThatFallDueTogetherArePacedAndHoldUpNoPost(t *testing.T) {
	for value, ticks := range map[string]int{"": 3, strings.Repeat("x", 2400): 25} {
		var d, mail diary
		g := ringing(&d, nil)
		handleMail(g, &mail, nil)
		r := newRig(t, g)
		r.do(func(tx *world.Tx) {
			for range 2500 {
				e, _ := tx.Spawn(world.Spawn{})
				bell.Start(e, 0, value)
			}
			letter.Send(tx.Realm(), 1, "")
		})
		r.ticks(1)
		want(t, "posts in the first tick", len(mail), 1)
		for range ticks - 2 {
			r.save()
			r.ticks(1)
		}
		want(t, "some are left for the last tick", len(d) < 2500, true)
		r.ticks(1)
		want(t, "fired", len(d), 2500)
	}
}

func TestTimersSlowDownWhileCheckpointsAreLate(t *testing.T) {
	var d diary
	r := newRig(t, ringing(&d, nil))
	r.do(func(tx *world.Tx) {
		for range 12_000 {
			e, _ := tx.Spawn(world.Spawn{})
			bell.Start(e, 0, "")
		}
	})
	r.ticks(12)
	want(t, "fired with no checkpoint", len(d.take()), 10_200)
	r.save()
	r.ticks(1)
	want(t, "fired after one", len(d.take()), 1000)
}

func TestMistakesWithTimersNameTheirCause(t *testing.T) {
	r := newRig(t, ringing(new(diary), nil))
	r.wantFailure("has no handler", func(tx *world.Tx) { world.NewTimer[int]("other").Start(tx.Realm(), 0, 1) })
	r.wantFailure("has no handler", func(tx *world.Tx) { letter.Send(tx.Realm(), 1, "") })
	r.wantFailure("the limit is 61440", func(tx *world.Tx) { bell.Start(tx.Realm(), 0, strings.Repeat("x", 60<<10)) })
	r.wantFailure("cannot repeat every 0s", func(tx *world.Tx) { bell.Repeat(tx.Realm(), 0, 0, "") })
	r.wantFailure("1 to 48 bytes", func(*world.Tx) { world.NewTimer[int](strings.Repeat("x", 49)) })
	for _, bad := range []string{`5`, `{}`, `{"due":"noon"}`, `{"due":1,"every":-1}`, `{"due":9223372036854775807}`} {
		r.wantFailure(`component "everacre.timer.bell"`, func(tx *world.Tx) {
			panic(tx.Realm().SetComponent("everacre.timer.bell", json.RawMessage(bad)))
		})
	}
}

// The records are a fixture of the saved format.
func TestSavedTimersAndPostsAreRead(t *testing.T) {
	var d diary
	g := ringing(&d, nil)
	handleMail(g, &d, nil)
	r := newRig(t, g)
	for i, saved := range [][3]string{
		{"everacre.realm", "everacre.timer.bell", `{"due":50100,"every":1000,"value":"again"}`},
		{"everacre.post", "everacre.post.letter", `{"due":7,"from":9,"to":1,"value":"hello"}`},
		{"everacre.post", "everacre.post.letter", `{"due":7,"from":9,"to":1,"returned":"full","value":"back"}`},
		{"egg", "everacre.timer.gong", `{"due":7,"value":12}`},
		{"egg", "everacre.timer.bell", `"damaged"`},
		{"everacre.post", "everacre.post.letter", `[]`},
	} {
		id := world.ID(i + 1)
		r.disk[id] = world.Record{ID: id, Kind: saved[0], Components: []world.RawComponent{{Name: saved[1], JSON: []byte(saved[2])}}}
	}
	r.boot()
	r.ticks(30)
	wantLines(t, d.take(), "letter hello from 9 to 1", "letter back returns to 1: full", "bell 1 again at 50100", "bell 1 again at 51100")
	for _, cause := range []string{"add a migration", "of entity 5", "of entity 6"} {
		want(t, "the log has "+cause, strings.Contains(r.log.String(), cause), true)
	}
	wantLines(t, r.save(), "saved 1", "deleted 2", "deleted 3")
	r.do(func(tx *world.Tx) { want(t, "the realm", tx.Realm().ID(), 1) })
}

func FuzzSavedTimersAndPosts(f *testing.F) {
	f.Add([]byte(`{"due":1,"every":9007199254740992,"from":1,"to":1,"value":"x"}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var d diary
		g := ringing(&d, nil)
		handleMail(g, &d, nil)
		r := newRig(t, g)
		r.Load(world.Record{ID: 1, Components: []world.RawComponent{{Name: "everacre.post.letter", JSON: data}, {Name: "everacre.timer.bell", JSON: data}}})
		r.ticks(3)
		if len(d) > 4 || len(r.all()) != 1 {
			t.Errorf("one post and one timer gave %q, and left %d entities", d, len(r.all()))
		}
	})
}
