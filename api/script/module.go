package script

import (
	"github.com/everacre/everacre/api/script/internal/bridge"
	"github.com/everacre/everacre/world"
)

const serverModule = "everacre/server"

// serverExports is the package world for scripts, by its names there less "New".
// Methods need no listing. A test fails for a name that is missing.
func serverExports(game *world.Game, tables []*world.TableData) map[string]any {
	return map[string]any{
		"Game":      game,
		"Component": newComponent,
		"Message":   world.NewMessage[bridge.JSON],
		"Timer":     world.NewTimer[bridge.JSON],
		"Post":      world.NewPost[bridge.JSON],
		"OnCreate":  world.OnCreate[bridge.JSON],
		"Table":     tablesOf(tables).open,
		"Refusal":   newRefusal,

		"Key": newKey, "Ranking": newRanking, "ReverseRanking": newReverseRanking,

		"Location": world.Location, "Velocity": world.Velocity, "NoWarps": world.NoWarps, "Blocks": world.Blocks, "StoppedBy": world.StoppedBy, "Look": world.Look,
		"Chat": world.Chat, "Failed": world.Failed, "Moved": world.Moved,
		"Say": world.Say, "Wander": world.Wander, "PlayerKind": world.PlayerKind, "MainShard": world.MainShard, "MaxEditsInHook": world.MaxEditsInHook,
	}
}

// newRefusal makes an error to throw that is the player's fault. Like any other it undoes
// the hook, but it is not logged, and the player is told its text.
func newRefusal(text string) world.Refusal { return world.Refusal(text) }

// newComponent declares a component. Its name is how it is saved, so it must stay the same.
func newComponent(game *world.Game, name string, visibility world.Visibility) world.Component[bridge.JSON] {
	c := world.NewComponent[bridge.JSON](name, visibility)
	game.Declare(c)
	return c
}
