package world_test

import (
	"fmt"
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

var smith = patch.Entity{ID: "1", Type: "npc", Name: "Smith", X: 12, Y: 12}

// revisionOf returns a town whose history keeps three revisions.
func revisionOf(revision uint64, objects ...patch.Entity) *world.MapData {
	m := flat("town", objects...)
	m.Revision, m.Oldest = revision, max(revision, 3)-2
	return m
}

func TestAnEntityComesBackWithItsObject(t *testing.T) {
	renamed := smith
	renamed.Name = "Smtih"
	for name, slip := range map[string][]patch.Entity{"deleted": nil, "renamed": {renamed}} {
		for _, when := range []string{"running", "restarted", "stopped"} {
			t.Run(name+" "+when, func(t *testing.T) {
				r := newRig(t, newGame(), revisionOf(1, smith))
				npc := r.all()[0]
				r.do(func(*world.Tx) { purse.Set(npc, 99); npc.SetSpeed(2); npc.Steer(world.Point{X: 2}) })
				r.ticks(10)
				was := describe(npc, npc.Place())
				if when == "stopped" {
					r.restart()
				}
				r.SetMap(revisionOf(2, slip...))
				r.ticks(10)
				want(t, "entities meanwhile", len(r.all()), len(slip))
				if when != "running" {
					r.restart(revisionOf(2, slip...))
				}
				r.heard()
				r.SetMap(revisionOf(3, smith))
				r.ticks(10)
				for range 2 {
					all := r.all()
					want(t, "entities", len(all), 1)
					want(t, "the NPC", describe(all[0], all[0].Place()), was)
					r.restart(revisionOf(3, smith))
				}
				want(t, "the log", r.log.String(), "")
			})
		}
	}
}

func TestPlayersSeeAnEntityComeBack(t *testing.T) {
	r := newRig(t, newGame(), revisionOf(1, smith))
	ada := r.join("Ada")
	r.do(func(tx *world.Tx) { hat.Set(tx.Entity(1), "cap"); tx.Entity(1).SetOwner(ada) })
	r.heard()
	r.SetMap(revisionOf(2))
	wantLines(t, r.heard(), "all: 1 leaves", "to 2: loses 1")
	r.SetMap(revisionOf(3, smith))
	wantLines(t, r.heard(), `all: 1 arrives hat="cap"`, "to 2: owns 1")
}

func TestWhatWasGoneStaysGoneWhenItsObjectReturns(t *testing.T) {
	for _, how := range []string{"looted", "in the bag of a deleted character"} {
		r := newRig(t, newGame(), revisionOf(1, smith))
		item, ada := r.all()[0], r.character("Ada")
		r.do(func(*world.Tx) {
			item.SetOwner(ada)
			if r.check(item.Teleport(world.Place{})); how == "looted" {
				item.Remove()
			}
		})
		r.SetMap(revisionOf(2))
		r.do(func(*world.Tx) { ada.Remove() })
		r.restart(revisionOf(3, smith))
		r.restart(revisionOf(3, smith))
		want(t, how, len(r.all()), 0)
	}
}

func TestAnEntityIsKeptOnlyAsLongAsTheHistory(t *testing.T) {
	r := newRig(t, newGame(), revisionOf(1, smith))
	var records []int
	for revision := uint64(2); revision <= 5; revision++ {
		r.restart(revisionOf(revision))
		r.save()
		records = append(records, len(r.disk))
	}
	want(t, "records", fmt.Sprint(records), "[1 1 1 0]")
	r.SetMap(revisionOf(6, smith))
	want(t, "a new entity", r.all()[0].ID(), 2)
}

func TestAnEntityThatComesBackThinksAgain(t *testing.T) {
	game, thoughts := newGame(), 0
	game.Define("npc", world.Behavior{Think: func(*world.Tx, *world.Entity) error { thoughts++; return nil }})
	r := newRig(t, game, revisionOf(1, smith))
	r.join("Ada")
	r.ticks(2)
	for i, objects := range [][]patch.Entity{nil, {smith}} {
		r.SetMap(revisionOf(uint64(2+i), objects...))
		thoughts = 0
		r.ticks(10)
		want(t, "thoughts", thoughts, 10*len(objects))
	}
}
