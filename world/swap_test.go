package world_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

func TestJoinedGamesPlaySideBySide(t *testing.T) {
	var d diary
	speaking := func(name string) *world.Game {
		g := newGame()
		g.OnJoin(func(*world.Tx, *world.Entity) error { return d.add("%s greets", name) })
		note.Handle(g, func(*world.Tx, *world.Entity, string) error { return d.add("%s handles", name) })
		return g
	}
	first, second := speaking("first"), speaking("second")
	_, err := world.Join(first, second)
	want(t, "two handlers", fmt.Sprint(err), `two games handle the message "note"`)

	first.GiveWay()
	joined, err := world.Join(first, nil, second)
	r := newRig(t, joined, flat("town"))
	r.check(err)
	r.send(r.join("Ada"), "note", `""`)
	r.ticks(1)
	wantLines(t, d.take(), "first greets", "second greets", "second handles")

	public := &world.Game{}
	public.Declare(world.NewComponent[int]("purse", world.Everyone))
	_, err = world.Join(first, public)
	want(t, "two audiences", fmt.Sprint(err), `two games declare the component "purse" for different audiences`)
}

func TestEntitiesFollowASwappedGame(t *testing.T) {
	var d diary
	version := func(name string, every time.Duration) *world.Game {
		g := newGame()
		g.Define("guard", world.Behavior{
			Sight: 5, OnSee: func(*world.Tx, *world.Entity, *world.Entity) error { return d.add("%s sees", name) },
			ThinkEvery: every, Think: func(*world.Tx, *world.Entity) error { return d.add("%s thinks", name) },
		})
		g.OnEnterArea(func(*world.Tx, *world.Entity, patch.Entity) error { return d.add("%s notices", name) })
		g.OnStart(func(*world.Tx) error { return errors.New("a swap is no start") })
		return g
	}
	town := flat("town")
	town.Rules.Objects = []patch.Entity{{ID: "1", X: 12, Y: 8, Width: 2, Height: 5}}
	r := newRig(t, newGame(), town)
	ada := r.join("Ada")
	r.spawn("guard", at("town", 11, 11))
	far := r.spawn("guard", at("town", 200, 200))
	r.doze()

	r.SetGame(version("one", time.Hour))
	r.walk(ada, 5, 0, 10)
	wantLines(t, d.take(), "one sees", "one thinks", "one notices")
	r.SetGame(version("two", time.Second))
	r.ticks(20)
	wantLines(t, d.take(), "two thinks")
	r.SetGame(nil)
	r.ticks(20)
	wantLines(t, d.take())

	r.SetGame(version("three", time.Hour))
	r.teleport(ada, far.Place())
	r.ticks(1)
	wantLines(t, d.take(), "three sees")
	want(t, "the log", r.log.String(), "")
}

func TestClientsFollowAComponentsNewAudience(t *testing.T) {
	r := newRig(t, newGame(), flat("town"))
	ada := r.join("Ada")
	r.do(func(*world.Tx) { hat.Set(ada, "cap"); purse.Set(ada, 5); secret.Set(ada, "spy") })
	r.heard()

	g := &world.Game{}
	g.Declare(world.NewComponent[int]("purse", world.Everyone), world.NewComponent[string]("secret", world.Owner))
	r.SetGame(newGame())
	r.SetGame(g)
	wantLines(t, r.heard(), `all: 1 has purse=5 hat=gone`, `to 1: owns 1 secret="spy" purse=gone`)
	r.SetGame(g)
	wantLines(t, r.heard())
}
