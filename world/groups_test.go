package world_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
)

var motto = world.NewComponent[string]("motto", world.Members)

func newGroupRig(t testing.TB, published ...*world.MapData) *rig {
	g := newGame()
	g.Declare(motto)
	return newRig(t, g, published...)
}

// groupsHear runs a tick, and returns what members of groups were told in it.
func (r *rig) groupsHear() (lines []string) {
	r.now++
	r.Tick(r.now, func(t *feed.Tick) {
		for _, s := range t.Shared {
			what := "changes"
			if s.Change.Lost {
				what = "goes"
			} else if s.Change.First {
				what = "is " + s.Change.Kind
			}
			lines = append(lines, fmt.Sprintf("to %v: %d %s%s", s.To, s.Change.ID, what, componentText(s.Change.Components)))
		}
		for _, m := range t.Multicasts {
			lines = append(lines, fmt.Sprintf("to %v: %s", m.To, m.JSON))
		}
	})
	return lines
}

func TestAGuildReachesItsMembersAndNoOthers(t *testing.T) {
	r := newGroupRig(t, flat("town"))
	ada, bo, cy, guild := r.join("Ada"), r.join("Bo"), r.character("Cy"), r.spawn("guild", world.Place{})
	r.do(func(tx *world.Tx) {
		ada.JoinGroup("owls")
		ada.JoinGroup("owls")
		cy.JoinGroup("owls")
		guild.ShareWith([]string{"owls", "allies"})
		motto.Set(guild, "hoot")
		hat.Set(guild, "red")
		purse.Set(guild, 9)
		secret.Set(guild, "x")
		want(t, "members", fmt.Sprint(ids(tx.Members("owls"))), "[1 3]")
	})
	wantLines(t, r.groupsHear(), `to [1]: 4 is guild hat="red" motto="hoot"`)

	r.do(func(tx *world.Tx) {
		note.SendToGroup(tx, "owls", "before")
		note.SendToGroup(tx, "nobody", "lost")
	})
	r.do(func(tx *world.Tx) {
		ada.LeaveGroup("owls")
		bo.JoinGroup("owls")
		bo.JoinGroup("allies")
		motto.Set(guild, "Ada is out")
		note.SendToGroup(tx, "owls", "after")
	})
	wantLines(t, r.groupsHear(), `to [2]: 4 is guild hat="red" motto="Ada is out"`, "to [1]: 4 goes", `to [1]: "before"`, `to [2]: "after"`)
	r.do(func(*world.Tx) { bo.LeaveGroup("allies"); hat.Remove(guild) })
	wantLines(t, r.groupsHear(), "to [2]: 4 changes hat=gone")

	_ = r.Run(func(tx *world.Tx) error {
		ada.JoinGroup("owls")
		bo.Remove()
		note.SendToGroup(tx, "owls", "undone")
		return errors.New("no")
	})
	wantLines(t, r.groupsHear())

	r.restart(flat("town"))
	r.check(r.Join(cy.ID()))
	r.check(r.Join(ada.ID()))
	wantLines(t, r.groupsHear(), `to [3]: 4 is guild motto="Ada is out"`)
	r.save()
	r.ticks(500) // so that the guild and Bo rest
	r.do(func(tx *world.Tx) {
		want(t, "members after a restart", fmt.Sprint(ids(tx.Members("owls"))), "[2 3]")
		tx.Character("Bo").Remove()
		want(t, "members after a deletion", fmt.Sprint(ids(tx.Members("owls"))), "[3]")
		tx.Entity(guild.ID()).Remove()
	})
	wantLines(t, r.groupsHear(), "to [3]: 4 goes")
}

func (r *rig) hiddenFor(player *world.Entity) string {
	var found []uint64
	r.now++
	r.Tick(r.now, func(t *feed.Tick) {
		r.listen(t)
		for _, e := range r.HiddenIn(r.views[player.ID()], uint64(player.ID())) {
			found = append(found, e.ID)
		}
	})
	return fmt.Sprint(found)
}

func TestAHiddenEntityStaysSoWhileItRestsAndAcrossRestarts(t *testing.T) {
	r := newGroupRig(t, flat("town"))
	ada, bo, loot := r.join("Ada"), r.join("Bo"), r.spawn("loot", at("town", 11, 11))
	r.do(func(*world.Tx) {
		loot.ShowOnlyTo([]*world.Entity{ada})
		bo.ShowOnlyTo(nil)
	})
	check := func() {
		t.Helper()
		wantLines(t, r.inView(bo), "Ada")
		want(t, "what Ada alone sees", r.hiddenFor(ada), "[3]")
		want(t, "what Bo alone sees", r.hiddenFor(bo), "[2]")
	}
	join := func() {
		r.check(r.Join(ada.ID()))
		r.check(r.Join(bo.ID()))
	}
	check()
	r.Leave(ada.ID())
	r.Leave(bo.ID())
	r.save()
	r.ticks(500)
	join()
	check()
	r.restart(flat("town"))
	join()
	check()
}

func TestTheGameCanShowAndHideAMapsObjectsForGood(t *testing.T) {
	cave := flat("cave", patch.Entity{ID: "1", Type: "trap", Name: "_pit", X: 11, Y: 10}, patch.Entity{ID: "2", Type: "trap", Name: "net", X: 12, Y: 10})
	r := newGroupRig(t, cave)
	ada := r.join("Ada")
	r.heard()
	r.do(func(tx *world.Tx) { note.Broadcast(tx.Entity(1), "click") })
	wantLines(t, r.heard())
	r.do(func(tx *world.Tx) {
		tx.Entity(1).ShowToAll()
		tx.Entity(2).ShowOnlyTo(nil)
	})
	r.restart(cave)
	r.check(r.Join(ada.ID()))
	wantLines(t, r.inView(ada), "_pit", "Ada")
}

func TestSavedTiesOpen(t *testing.T) {
	r := newGroupRig(t)
	tied := func(record world.Record, json string) {
		record.Map, record.Size = "town", 100
		if json != "" {
			record.Components = []world.RawComponent{{Name: "everacre.ties", JSON: []byte(json)}}
		}
		r.disk[record.ID] = record
	}
	tied(world.Record{ID: 1, Account: "a", Kind: world.PlayerKind, Name: "Ada"}, `{"groups":["owls"]}`)
	tied(world.Record{ID: 2, Kind: "hall"}, `{"sharedWith":["owls"],"audience":{"hidden":true,"groups":["owls"]}}`)
	tied(world.Record{ID: 3}, `{"audience":{"hidden":true,"players":[1]}}`)
	tied(world.Record{ID: 4, Name: "damaged"}, `{"audience":7}`)
	tied(world.Record{ID: 5, Name: "_from a withdrawn map", Source: "mine\x001"}, "")
	r.boot(flat("town"))
	r.check(r.Join(1))
	var ada *world.Entity
	r.do(func(tx *world.Tx) { ada = tx.Entity(1) })
	wantLines(t, r.inView(ada), "Ada")
	want(t, "what Ada alone sees", r.hiddenFor(ada), "[2 3]")
	r.do(func(tx *world.Tx) { motto.Set(tx.Entity(2), "hoot") })
	wantLines(t, r.groupsHear(), `to [1]: 2 changes motto="hoot"`)
}

func TestMistakesWithGroupsAreNamed(t *testing.T) {
	r := newGroupRig(t, flat("town"))
	ada, chest := r.join("Ada"), r.spawn("chest", world.Place{})
	written := func(json string) func(*world.Tx) error {
		return func(*world.Tx) error { return chest.SetComponent("everacre.ties", []byte(json)) }
	}
	for text, hook := range map[string]func(*world.Tx) error{
		"only a character can join": func(*world.Tx) error { chest.JoinGroup("owls"); return nil },
		"only to characters":        func(*world.Tx) error { ada.ShowOnlyTo([]*world.Entity{chest}); return nil },
		`cannot be named ""`:        func(tx *world.Tx) error { note.SendToGroup(tx, "", "hello"); return nil },
		"1 to 128 bytes":            func(*world.Tx) error { chest.ShowOnlyToGroup(strings.Repeat("x", 129)); return nil },
		`unknown field "hiden"`:     written(`{"audience":{"hiden":true}}`),
		`needs "hidden":true`:       written(`{"audience":{"players":[1]}}`),
		"at most 64 groups": func(*world.Tx) error {
			for i := range 65 {
				ada.JoinGroup(fmt.Sprint(i))
			}
			return nil
		},
		"at most 1000 players": func(tx *world.Tx) error {
			for range 1000 {
				_, _ = tx.CreateCharacter("crowd", "")
			}
			chest.ShowOnlyTo(append(tx.Characters("crowd"), ada))
			return nil
		},
	} {
		if err := r.Run(hook); err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("got %.200v, want %q", err, text)
		}
	}
	want(t, "components left", len(ada.Components())+len(chest.Components()), 0)
}

func TestAllChannelsShareOneRateOfChat(t *testing.T) {
	r := newGroupRig(t, flat("town"))
	ada := r.join("Ada")
	r.do(func(tx *world.Tx) {
		for range 4 {
			line, err := tx.CheckChat(ada, " a\nb ")
			r.check(err)
			want(t, "the line", line, world.ChatLine{Name: "Ada", Text: "a b"})
		}
	})
	_ = r.Run(func(tx *world.Tx) error {
		_, err := tx.CheckChat(ada, "to nobody")
		r.check(err)
		return world.Refusal("there is no such player")
	})
	r.do(func(tx *world.Tx) {
		r.check(world.Say(tx, ada, world.ChatLine{Text: "the fifth"}))
		_, err := tx.CheckChat(ada, "the sixth")
		want(t, "the sixth is refused", errors.As(err, new(world.Refusal)), true)
	})
}
