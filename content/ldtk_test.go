package content

import (
	"fmt"
	"strings"
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

func project(layout string, levels ...string) string {
	return `{"defaultGridSize":16,"worldLayout":"` + layout + `","defs":{
		"layers":[{"uid":1,"intGridValues":[{"value":1,"identifier":"walls","color":"#112233"},{"value":2,"identifier":"water"},{"value":3,"identifier":"ladder"}]}],
		"tilesets":[{"uid":5,"identifier":"art","relPath":"art.png","pxWid":70,"tileGridSize":16},{"uid":6,"identifier":"icons","relPath":null,"pxWid":32,"tileGridSize":16},
			{"uid":7,"identifier":"fine","relPath":"art.png","pxWid":70,"tileGridSize":8}]},
		"levels":[` + strings.Join(levels, ",") + `]}`
}

func level(name string, x int, layers ...string) string {
	return fmt.Sprintf(`{"identifier":%q,"iid":"iid-%s","worldX":%d,"pxWid":64,"pxHei":16,"layerInstances":[%s]}`, name, name, x, strings.Join(layers, ","))
}

func instance(name, kind, members string) string {
	return fmt.Sprintf(`{"__identifier":%q,"__type":%q,"__gridSize":16,"__cWid":4,"layerDefUid":1,%s}`, name, kind, members)
}

func TestLDtkKeepsStacksAndOffsets(t *testing.T) {
	fine := strings.Replace(instance("Fine", "Tiles", `"__tilesetDefUid":7,"gridTiles":[{"px":[8,8],"src":[8,0]}]`), ":16", ":8", 1)
	m := files{"p.ldtk": project("Free", level("A", 0, fine, instance("L", "AutoLayer", `"__tilesetDefUid":5,"autoLayerTiles":[
		{"px":[0,0],"src":[48,0]},{"px":[0,0],"src":[16,0],"f":3},{"px":[0,0],"src":[0,16],"a":0.5},
		{"px":[21,-3],"src":[0,0]},{"px":[32,0],"src":[16,0]},{"px":[48,0],"src":[0,0]}]`)))}.sound(t)["p/A"]
	equal(t, "tiles", tiles(m), []string{
		"L 1,-1 art:0 +5,13/0", "L 0,0 art:3", "L 0,0 art:1hv +0,0/0", "L 0,0 art:5 +0,0/128",
		"L 2,0 art:1 +0,0/0", // over the tile that strays into its cell
		"L 3,0 art:0", "Fine 0,0 fine:1 +8,8/0",
	})
	equal(t, "offset", definition(t, m, "fine").Offset, patch.Point{Y: -8})
}

func TestLDtkIntGrid(t *testing.T) {
	const values = `"intGridCsv":[1,2,3,0]`
	all := files{"p.ldtk": project("LinearHorizontal",
		level("Art", -1, instance("Collisions", "IntGrid", values+`,"__tilesetDefUid":5,"autoLayerTiles":[{"px":[48,0],"src":[0,0]}]`)),
		level("Plain", -1, instance("Land", "IntGrid", values)), level("_Draft", -1)),
	}.sound(t)
	equal(t, "maps", len(all), 2)
	equal(t, "walls", walls(all["p/Art"]), "##..")
	equal(t, "art", tiles(all["p/Art"]), []string{"Collisions 3,0 art:0"})
	equal(t, "walls by value", walls(all["p/Plain"]), "#...")
	equal(t, "colours", tiles(all["p/Plain"]), []string{"Land 0,0 Land:1", "Land 1,0 Land:2", "Land 2,0 Land:3"})
	equal(t, "colour", definition(t, all["p/Plain"], "Land").Tiles[0].Color, "#112233")
	equal(t, "neighbours in a linear layout", all["p/Art"].Rules.Neighbours, nil)
}

func TestLDtkEntitiesAndExternalLevels(t *testing.T) {
	all := files{
		"p.ldtk": project("GridVania", level("A", 0, instance("E", "Entities", `"entityInstances":[
			{"__identifier":"Teleport","iid":"out","px":[24,16],"__pivot":[0.5,1],"width":16,"height":16,"__tile":{"tilesetUid":6,"w":16,"h":16},
			"fieldInstances":[{"__identifier":"destination","__value":{"entityIid":"in","levelIid":"iid-B"}}]}]`)),
			`{"identifier":"B","iid":"iid-B","worldX":64,"pxWid":64,"pxHei":16,"externalRelPath":"p/B.ldtkl","layerInstances":null}`),
		"p/B.ldtkl": level("B", 64, instance("E", "Entities", `"entityInstances":[{"__identifier":"Player","iid":"in","px":[32,0],"width":16,"height":16,
			"__tile":{"tilesetUid":5,"x":16,"y":0,"w":32,"h":16},"fieldInstances":[{"__identifier":"bag","__value":[1,null]}]}]`)),
	}.sound(t)
	equal(t, "warps", all["p/A"].Rules.Warps, []world.Warp{{X: 1, Width: 1, Height: 1, Map: "p/B", Object: "in"}})
	equal(t, "neighbours", all["p/A"].Rules.Neighbours, []world.Neighbour{{Map: "p/B", Origin: patch.Point{X: 4}}})
	equal(t, "start", all["p/B"].Rules.Start, patch.Point{X: 2.5, Y: .5})
	equal(t, "entity", entities(all["p/B"])["in"], patch.Entity{
		ID: "in", Layer: 1, Type: "Player", Name: "Player", X: 2, Width: 1, Height: 1, Tile: patch.Tile{Tileset: 1, Index: 1},
		Look:  map[string]any{"crop": map[string]any{"x": 16.0, "y": 0.0, "width": 32.0, "height": 16.0}},
		Props: map[string]any{"bag": []any{1.0, nil}},
	})
}

func TestAnOldEntityKeepsItsPicture(t *testing.T) {
	e := entities(files{"p.ldtk": project("Free", level("A", 0, instance("E", "Entities", `"entityInstances":[
		{"__identifier":"Chest","iid":"c","px":[0,0],"width":16,"height":16,"__tile":{"tilesetUid":5,"srcRect":[32,0,16,16]}}]`)))}.sound(t)["p/A"])["c"]
	equal(t, "tile", e.Tile, patch.Tile{Tileset: 1, Index: 2})
	equal(t, "crop", len(e.Look), 0)
}

func TestLDtkParallaxAndRepeatedBackground(t *testing.T) {
	a := strings.Replace(level("A", 0, instance("Far", "Tiles", `"gridTiles":[]`)), "{",
		`{"bgRelPath":"art.png","bgPos":"Repeat","__bgPos":{"scale":[1,1],"cropRect":[0,0,8,8]},`, 1)
	p := strings.Replace(project("Free", a), `"uid":1,`, `"uid":1,"parallaxFactorX":0.25,`, 1)
	layers := files{"p.ldtk": p, "art.png": sheet(8, 8, 0)}.sound(t)["p/A"].Layout.Layers
	equal(t, "repeats", layers[0].RepeatX && layers[0].RepeatY, true)
	equal(t, "parallax", layers[1].Parallax, &patch.Point{X: .75, Y: 1})
	equal(t, "offset, which cancels it at the level's middle", layers[1].Offset, patch.Point{X: -8})
}

func TestAnOldIntGridIsNotTakenForAnEmptyOne(t *testing.T) {
	const old = `"intGrid":[{"coordId":0,"v":0}]`
	all, problems := readDir(t, files{"p.ldtk": project("Free",
		level("Old", 0, instance("Collisions", "IntGrid", old)),
		level("Both", 64, instance("Collisions", "IntGrid", old+`,"intGridCsv":[1,0,0,0]`)))}.write(t))
	hasProblem(t, problems, "before version 0.8")
	equal(t, "maps", len(all), 1)
	equal(t, "walls", walls(all["p/Both"]), "#...")
}
