package world_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/everacre/everacre/world"
)

func TestNowGoesOnAfterTheClockWasSetBack(t *testing.T) {
	r := newRig(t, newGame(), flat("a"))
	now := func() (now time.Time) {
		r.do(func(tx *world.Tx) { now = tx.Now() })
		return now
	}
	r.ticks(100)
	before := now()
	for range 2 {
		r.now -= 500
		r.restart(flat("a"))
		r.ticks(20)
		after := now()
		want(t, "a second after a restart", after.Sub(before), time.Second)
		before = after
	}
	r.now += 5000
	r.restart(flat("a"))
	want(t, "once the clock is right", now(), time.UnixMilli(r.now*50))
}

func TestCharactersThatAMigrationDamagedStillPlay(t *testing.T) {
	r := newRig(t, newGame(), flat("a"))
	ada, twin := r.character("Ada").ID(), r.character("Bo").ID()
	r.save()
	damaged := r.disk[twin]
	damaged.Name, damaged.Map = "ADA", ""
	r.disk[twin] = damaged
	r.boot(flat("a"))
	r.check(r.Join(twin))
	r.do(func(tx *world.Tx) {
		want(t, "its place", tx.Entity(twin).Place(), at("a", 10.5, 10.5))
		tx.Entity(ada).Remove()
		want(t, "its name finds it", tx.Character("ada"), tx.Entity(twin))
	})
}

func TestAPlayerIsToldThatItsMapWasWithdrawn(t *testing.T) {
	r := newRig(t, newGame(), flat("home"), flat("mine"))
	ada, bo, cy, di, ed := r.join("Ada"), r.character("Bo"), r.join("Cy"), r.join("Di"), r.join("Ed")
	for _, e := range []*world.Entity{ada, bo, di} {
		r.teleport(e, at("mine", 50, 50))
	}
	r.enterInstance(cy, "mine")
	r.enterInstance(di, "mine")
	told := func() []string {
		lines := slices.DeleteFunc(r.heard(), func(line string) bool { return !strings.Contains(line, "everacre.moved") })
		slices.Sort(lines)
		return lines
	}
	const moved = `: everacre.moved {"reason":"withdrawn","from":"mine"}`
	r.WithdrawMap("mine")
	wantLines(t, told(), "to 1"+moved, "to 3"+moved, "to 4"+moved)
	r.restart(flat("home"))
	for _, e := range []*world.Entity{ada, bo, ed} {
		r.check(r.Join(e.ID()))
	}
	wantLines(t, told(), "to 2"+moved)
}
