package api

import (
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/world"
)

// In the backup, letters are on their way from main to deep. One has Ada, who is online and
// has a sword and a timer, bound for a saved instance. Others have a group's message, a post
// to a bat that is saved in deep, and the end of another instance.
func TestASchema3DatabaseWithLettersOnTheirWay(t *testing.T) {
	t.Parallel()
	const ada, sword, bat = 2, 3, 1024
	addToLabel := func(e *world.Entity, text string) error {
		before, _ := label.Get(e)
		label.Set(e, before+text)
		return nil
	}
	config := frozenConfig(t, "schema3")
	config.Game = &world.Game{}
	config.Game.Declare(label)
	world.NewPost[string]("gift").Handle(config.Game, func(_ *world.Tx, to *world.Entity, from world.ID, gift string) error {
		return addToLabel(to, fmt.Sprint(gift, " from ", from))
	})
	world.NewTimer[string]("nap").Handle(config.Game, func(_ *world.Tx, e *world.Entity, text string) error { return addToLabel(e, text) })
	var left atomic.Bool // as she does once no client has come for her
	config.Game.OnLeave(func(*world.Tx, *world.Entity) error { left.Store(true); return nil })
	s := runServer(t, New, config)

	var got string
	apptest.Eventually(t, "the letters are opened", func() bool {
		return s.On("cave").Apply(func(tx *world.Tx) error {
			e := tx.Entity(ada)
			woken, _ := label.Get(e)
			gift, _ := label.Get(tx.Entity(bat))
			if woken == "" || gift == "" {
				return world.Refusal("not yet")
			}
			in, _ := tx.InstanceAt(e.Place().Map)
			bag := tx.OwnedBy(e)
			got = fmt.Sprintln(tx.Shard(), e.Name(), e.Online() || left.Load(), in.Key, in.Saved, e.Position().X, len(bag), bag[0].ID() == sword, woken, gift, len(tx.Instances("")))
			return nil
		}) == nil
	})
	if want := "deep Ada true of Ada true 2.5 1 true awake a moth from 2 1\n"; got != want {
		t.Errorf("got  %swant %s", got, want)
	}
	c := client.New(s.URL())
	check(t, c.LogIn(t.Context(), "ada", testPassword))
	if list, err := c.Characters(t.Context()); err != nil || len(list) != 1 || list[0].Name != "Ada" {
		t.Errorf("got %v, %v", list, err)
	}
}
