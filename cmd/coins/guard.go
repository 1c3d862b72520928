package main

import (
	"time"

	"github.com/everacre/everacre/world"
)

const guardSight = 5

func addGuard(game *world.Game) {
	// The stock browser client draws the kind "npc" as a person.
	game.Define("npc", world.Behavior{
		OnSpawn: func(_ *world.Tx, guard *world.Entity) error {
			guard.SetSpeed(3)
			return nil
		},
		Sight: guardSight,
		OnSee: func(_ *world.Tx, guard, other *world.Entity) error {
			if other.Online() {
				world.Chat.Broadcast(guard, world.ChatLine{Name: guard.Name(), Text: "I am watching you, " + other.Name() + "."})
			}
			return nil
		},
		ThinkEvery: 250 * time.Millisecond,
		Think:      follow,
	})
}

// follow keeps the guard at the heels of the nearest player, or else at its post.
func follow(tx *world.Tx, guard *world.Entity) error {
	for _, other := range tx.Near(guard.Place(), guardSight) {
		if !other.Online() {
			continue
		}
		if guard.Distance(other) > 1.5 {
			guard.WalkTo(other.Position())
		} else {
			guard.Steer(world.Point{})
		}
		return nil
	}
	if post, ok := guard.Home(); ok && !guard.Walking() && guard.Position().Distance(post.Point) > 0.5 {
		guard.WalkTo(post.Point)
	}
	return nil
}
