package world_test

import (
	"strings"
	"testing"

	"github.com/everacre/everacre/world"
)

var (
	letter = world.NewPost[string]("letter")
	parcel = world.NewPost[string]("parcel")
)

// handleMail has posts written to a diary, unless outcome gives an error. Only
// letters have a handler for their return.
func handleMail(g *world.Game, d *diary, outcome map[string]error) {
	for _, post := range []world.Post[string]{letter, parcel} {
		post.Handle(g, func(_ *world.Tx, to *world.Entity, from world.ID, value string) error {
			secret.Set(to, value)
			if err := outcome[value]; err != nil {
				return err
			}
			return d.add("%s %s from %d to %d", post.Name(), value, from, to.ID())
		})
	}
	letter.HandleReturn(g, func(_ *world.Tx, sender *world.Entity, value, reason string) error {
		return d.add("letter %s returns to %d: %s", value, sender.ID(), reason)
	})
}

func mailRig(t *testing.T, outcome map[string]error) (r *rig, d *diary, ada, bob *world.Entity) {
	g, d := newGame(), new(diary)
	handleMail(g, d, outcome)
	r = newRig(t, g, flat("town"))
	return r, d, r.join("Ada"), r.character("Bob")
}

func TestPostsArriveOnceAndInOrderAcrossARestart(t *testing.T) {
	r, d, ada, bob := mailRig(t, nil)
	_ = r.Run(func(*world.Tx) error { letter.Send(ada, bob.ID(), "undone"); return errJammed })
	r.do(func(*world.Tx) {
		letter.Send(ada, bob.ID(), "a")
		parcel.SendToName(ada, "BOB", "b")
		letter.SendToName(ada, "bob", "c")
		parcel.Send(bob, ada.ID(), "d")
	})
	wantLines(t, d.take())
	r.now -= 500 // the machine's clock is put back
	r.restart(flat("town"))
	r.do(func(tx *world.Tx) { parcel.Send(tx.Entity(1), 2, "e") })
	r.ticks(1)
	r.restart(flat("town"))
	r.ticks(100)
	wantLines(t, d.take(), "letter a from 1 to 2", "parcel b from 1 to 2", "letter c from 1 to 2", "parcel d from 2 to 1", "parcel e from 1 to 2")
	want(t, "entities on disk", len(r.disk), 2)
}

func TestAPostThatFailsHoldsBackOnlyItsNameToItsRecipient(t *testing.T) {
	outcome := map[string]error{"a": errJammed}
	r, d, ada, bob := mailRig(t, outcome)
	r.do(func(*world.Tx) {
		for _, value := range []string{"a", "b", "withdrawn", "c"} {
			letter.Send(ada, bob.ID(), value)
		}
		letter.Send(ada, ada.ID(), "d")
		parcel.Send(ada, bob.ID(), "e")
	})
	r.ticks(100)
	wantLines(t, d.take(), "letter d from 1 to 1", "parcel e from 1 to 2")
	r.do(func(tx *world.Tx) { tx.Entity(5).Remove() })
	r.doze()
	delete(outcome, "a")
	r.ticks(1200)
	wantLines(t, d.take(), "letter a from 1 to 2", "letter b from 1 to 2", "letter c from 1 to 2")
}

func TestAPostThatNobodyTakesComesBack(t *testing.T) {
	r, d, ada, bob := mailRig(t, map[string]error{"a": world.Refusal("the box is full")})
	gone := r.character("Gone")
	r.do(func(*world.Tx) {
		letter.Send(ada, bob.ID(), "a")
		parcel.Send(ada, bob.ID(), "a")
		letter.SendToName(ada, "Nobody", "b")
		letter.Send(ada, gone.ID(), "c")
		gone.Remove()
		letter.Send(gone, gone.ID(), "d")
	})
	r.ticks(1)
	r.restart(flat("town"))
	r.ticks(5)
	wantLines(t, d.take(), "letter a returns to 1: the box is full",
		"letter b returns to 1: there is no such recipient", "letter c returns to 1: there is no such recipient")
	want(t, "entities", len(r.all()), 2)
	want(t, "components that a refusal left", len(r.disk[2].Components), 0)
	want(t, "the log", r.log.String(), "")
}

func TestTheLargestPostCanComeBack(t *testing.T) {
	value := strings.Repeat("x", 60<<10-2)
	r, d, ada, bob := mailRig(t, map[string]error{value: world.Refusal(strings.Repeat("<", 9000))})
	r.do(func(*world.Tx) { letter.Send(ada, bob.ID(), value) })
	r.ticks(2)
	want(t, "returns", len(d.take()), 1)
}

func TestEntitiesThatAnswerEachOtherTakeATickEach(t *testing.T) {
	g, answers := newGame(), 0
	letter.Handle(g, func(_ *world.Tx, to *world.Entity, from world.ID, _ string) error {
		answers++
		letter.Send(to, from, "")
		return nil
	})
	r := newRig(t, g)
	r.do(func(tx *world.Tx) { letter.Send(tx.Realm(), tx.Realm().ID(), "") })
	r.ticks(9)
	want(t, "answers", answers, 9)
}
