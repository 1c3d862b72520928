package world_test

import (
	"encoding/json"
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

func TestALiveObjectKeepsItsTileAndFollowsItsEdits(t *testing.T) {
	withTile := func(tile patch.Tile) *world.MapData {
		return flat("yard", patch.Entity{ID: "1", Type: "tree", X: 4, Y: 4, Width: 2, Height: 3, Tile: tile})
	}
	r := newRig(t, newGame(), withTile(patch.Tile{Tileset: 2, Index: 7}))
	component := func(name string) string { return string(r.all()[0].Components()[name]) }
	first := component("everacre.tile")
	want(t, "the tile", first, `{"map":"yard","tile":{"tileset":2,"index":7},"width":2,"height":3}`)

	tree := r.all()[0]
	r.do(func(*world.Tx) { world.Look.Set(tree, world.Appearance{Tile: 1}) })
	r.save()
	r.restart(withTile(patch.Tile{Tileset: 2, Index: 8}))
	want(t, "the edited tile", component("everacre.tile"), `{"map":"yard","tile":{"tileset":2,"index":8},"width":2,"height":3}`)
	want(t, "the game's choice", component("everacre.look"), `{"tile":1}`)

	r.SetMap(withTile(patch.Tile{}))
	want(t, "no tile", component("everacre.tile"), "")
	want(t, "a look of the wrong type is refused", world.CheckBuiltIn("everacre.look", json.RawMessage(`"tree"`)) != nil, true)
}
