package api

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/everacre/everacre/api/script"
	"github.com/everacre/everacre/world"
)

// The backup's script labels a probe with a table's price, and a crop when its timer fires.
func TestASchema2DatabaseWithAWholeGame(t *testing.T) {
	t.Parallel()
	g := &folderGame{config: frozenConfig(t, "schema2")}
	g.config.Scripts = script.Engine{}
	g.running = runServer(t, New, g.config)
	has := func(path, part string) {
		t.Helper()
		if got := g.get(path); !strings.Contains(got, part) {
			t.Errorf("%s is %s, want %s", path, got, part)
		}
	}

	g.expectProbe("costs 25")
	has("/v1/admin/tables/items/revisions/1", `"price":1}`)
	has("/v1/game/client.js", "Frozen")
	var game struct{ Looks string }
	check(t, json.Unmarshal([]byte(g.get("/v1/game")), &game))
	has("/v1/assets/"+game.Looks, `"slime":[{"tileset":1}]`)

	const bed, crop = 16, 17
	check(t, g.Apply(func(tx *world.Tx) error {
		home, err := tx.Instance(world.Instance{Map: "house", Key: "of Ada", Saved: true})
		if err != nil {
			return err
		}
		wall, rug := world.Place{Map: "house", Point: world.Point{X: 1}}, world.Place{Map: home, Point: world.Point{Y: 1}}
		if tile := tx.Tile(wall, "Floor"); tile.Index != 3 || !tx.Solid(wall) {
			t.Errorf("the map's edit is %+v, and solid: %v", tile, tx.Solid(wall))
		}
		if tile := tx.Tile(rug, "Floor"); tile.Index != 5 {
			t.Errorf("the instance's edit is %+v", tile)
		}
		if e := tx.Entity(bed); e == nil || e.Kind() != "bed" || e.Place().Map != home {
			t.Errorf("the bed is not in %s", home)
		}
		return nil
	}))
	cropPath := fmt.Sprint("/v1/admin/entities/", crop)
	has(cropPath, `"everacre.look":{"name":"slime"}`)
	g.await(cropPath, `"label":"ripened"`)
}
