package script

import (
	"github.com/everacre/everacre/api/script/internal/bridge"
	"github.com/everacre/everacre/world"
)

// newKey declares a text in a component that no two entities may share. The field is
// such as "name" or "crest.motto", or "" for the whole.
func newKey(game *world.Game, component world.Component[bridge.JSON], field string) world.Key {
	return indexed(game, world.NewKey(component, field))
}

// newRanking declares a ranking by a number in a component, highest first. The field is
// such as "kills" or "duels.won", or "" for the whole.
func newRanking(game *world.Game, component world.Component[bridge.JSON], field string) world.Ranking {
	return indexed(game, world.NewRanking(component, field))
}

// newReverseRanking declares a ranking with the lowest first, as for a race.
func newReverseRanking(game *world.Game, component world.Component[bridge.JSON], field string) world.Ranking {
	return indexed(game, world.NewReverseRanking(component, field))
}

func indexed[T world.AnyIndex](game *world.Game, index T) T {
	game.Index(index)
	return index
}
