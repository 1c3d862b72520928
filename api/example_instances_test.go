package api_test

import (
	"fmt"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

func Example_instances() {
	game := &world.Game{}
	goHome, descend := world.NewMessage[struct{}]("home"), world.NewMessage[struct{}]("descend")

	goHome.Handle(game, func(tx *world.Tx, player *world.Entity, _ struct{}) error {
		home, err := tx.Instance(world.Instance{
			Map: "house", Maps: []string{"cellar"}, Key: fmt.Sprint(player.ID()), Saved: true,
		})
		if err != nil {
			return err
		}
		start, _ := tx.Start(home)
		return player.Teleport(start)
	})

	descend.Handle(game, func(tx *world.Tx, player *world.Entity, _ struct{}) error {
		level, err := tx.Instance(world.Instance{Map: "dungeon", Width: 64, Height: 64})
		if err != nil {
			return err
		}
		tx.FillTiles(level, patch.Rect{Width: 64, Height: 64}, "Ground", world.Tile{Class: "floor"})
		tx.FillTiles(level, patch.Rect{Width: 64, Height: 1}, "Walls", world.Tile{Class: "wall"})
		start, _ := tx.Start(level)
		return player.Teleport(start)
	})
}
