package main

import (
	"fmt"

	"github.com/everacre/everacre/world"
)

// Purse is a player's money.
type Purse struct {
	Coins int `json:"coins"`
}

// Gem is what only a gem's owner knows of it.
type Gem struct {
	Carats float64 `json:"carats"`
	Sales  int     `json:"sales"`
}

var (
	purse = world.NewComponent[Purse]("purse", world.Owner)
	gem   = world.NewComponent[Gem]("gem", world.Owner)
)

func addTreasure(game *world.Game) {
	game.Declare(purse, gem)
	game.Define("coin", world.Behavior{Sight: 0.7, OnSee: takeCoin})
	game.Define("gem", world.Behavior{Sight: 0.7, OnSee: takeGem, OnSpawn: cutGem})
}

func takeCoin(_ *world.Tx, coin, finder *world.Entity) error {
	if finder.Kind() != world.PlayerKind {
		return nil
	}
	coin.Remove()
	tell(finder, "You found a coin.")
	return addCoins(finder, 1)
}

func addCoins(player *world.Entity, coins int) error {
	p, _ := purse.Get(player)
	if p.Coins += coins; p.Coins < 0 {
		return world.Refusal("You do not have enough coins.")
	}
	purse.Set(player, p)
	return nil
}

func cutGem(_ *world.Tx, stone *world.Entity) error {
	object, _ := stone.Object()
	carats, _ := object.Props["_carats"].(float64)
	gem.Set(stone, Gem{Carats: carats})
	return nil
}

func takeGem(_ *world.Tx, stone, finder *world.Entity) error {
	if finder.Kind() != world.PlayerKind {
		return nil
	}
	stone.SetOwner(finder)
	tell(finder, "You found the %s.", stone.Name())
	return stone.Teleport(world.Place{}) // nowhere, as in a pocket
}

// tell writes a line in one player's chat.
func tell(player *world.Entity, format string, args ...any) {
	world.Chat.Send(player, world.ChatLine{Text: fmt.Sprintf(format, args...)})
}
