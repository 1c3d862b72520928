package api_test

import (
	"fmt"
	"time"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

// startYard returns a function that runs a hook in a small world, and then lets time pass.
func startYard(game *world.Game) func(time.Duration, func(*world.Tx)) {
	w, tick := world.New(game, world.Options{}), int64(0)
	yard := &world.MapData{Name: "yard", ZoneSize: 32, Bounds: patch.Rect{Width: 64, Height: 64}}
	yard.Rules.Objects, yard.Rules.Spawns = []patch.Entity{{ID: "1", Type: "slime", X: 5, Y: 5}}, []string{"1"}
	w.SetMap(yard)
	w.Start()
	return func(wait time.Duration, hook func(*world.Tx)) {
		if err := w.Run(func(tx *world.Tx) error { hook(tx); return nil }); err != nil {
			fmt.Println(err)
		}
		tick += int64(wait / (50 * time.Millisecond))
		w.Tick(tick, nil)
	}
}

func Example_respawn() {
	game := &world.Game{}
	game.Declare(health)

	respawn := world.NewTimer[world.Place]("respawn")
	respawn.Handle(game, func(tx *world.Tx, monster *world.Entity, home world.Place) error {
		health.Set(monster, Health{10})
		return monster.Teleport(home)
	})
	kill := func(monster *world.Entity) error {
		home, _ := monster.Home()
		respawn.Start(monster, 30*time.Second, home)
		return monster.Teleport(world.Place{}) // nowhere, meanwhile
	}

	step := startYard(game)
	step(29*time.Second, func(tx *world.Tx) { fmt.Println(kill(tx.OnMap("yard")[0])) })
	step(time.Second, func(tx *world.Tx) { fmt.Println(len(tx.OnMap("yard"))) })
	step(0, func(tx *world.Tx) { fmt.Println(health.Get(tx.OnMap("yard")[0])) })
	// Output:
	// <nil>
	// 0
	// {10} true
}

func Example_daily() {
	game := &world.Game{}
	daily := world.NewTimer[struct{}]("daily")
	daily.Handle(game, func(tx *world.Tx, _ *world.Entity, _ struct{}) error {
		fmt.Println(tx.Now().UTC())
		return nil
	})

	game.OnStart(func(tx *world.Tx) error {
		const day = 24 * time.Hour
		midnight := tx.Now().Truncate(day).Add(day) // UTC
		daily.Repeat(tx.Realm(), midnight.Sub(tx.Now()), day, struct{}{})
		return nil
	})

	step := startYard(game)
	for range 48 {
		step(time.Hour, func(*world.Tx) {})
	}
	// Output:
	// 1970-01-02 00:00:00 +0000 UTC
	// 1970-01-03 00:00:00 +0000 UTC
}

func Example_posts() {
	game, gold := &world.Game{}, world.NewComponent[int]("gold", world.Owner)
	game.Declare(gold)
	earn := func(e *world.Entity, coins int) { held, _ := gold.Get(e); gold.Set(e, held+coins) }

	gift := world.NewPost[int]("gift")
	gift.Handle(game, func(tx *world.Tx, to *world.Entity, from world.ID, coins int) error {
		earn(to, coins)
		return nil
	})
	gift.HandleReturn(game, func(tx *world.Tx, sender *world.Entity, coins int, reason string) error {
		earn(sender, coins)
		return nil
	})
	give := func(giver *world.Entity, name string, coins int) {
		earn(giver, -coins)
		gift.SendToName(giver, name, coins)
	}

	step := startYard(game)
	step(time.Second, func(tx *world.Tx) {
		ada, _ := tx.CreateCharacter("a", "Ada")
		_, _ = tx.CreateCharacter("b", "Bob")
		earn(ada, 10)
		give(ada, "Bob", 3)
		give(ada, "Nobody", 5)
	})
	step(time.Second, func(*world.Tx) {})
	step(0, func(tx *world.Tx) {
		fmt.Println(gold.Get(tx.Character("Ada")))
		fmt.Println(gold.Get(tx.Character("Bob")))
	})
	// Output:
	// 7 true
	// 3 true
}
