package content

import (
	"fmt"
	"strings"
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

// blocks lists the first zone's first cells in hex.
func blocks(m *Map, count int) string {
	var cells []string
	for i := range count {
		cells = append(cells, fmt.Sprintf("%x", m.Zones[patch.Coord{}].Block(i)))
	}
	return strings.Join(cells, " ")
}

const (
	withClasses = "collision:\n  classes: {water: [\"sea*\"], land: []}\n  walkable: [land]\n"

	shores = `<tileset firstgid="1" name="shores" tilewidth="16" tileheight="16">
<tile id="0"/><tile id="1" type="Seaweed"/>
<tile id="2"><properties><property name="collides" value="water"/></properties></tile>
<tile id="3"><properties><property name="collides" type="bool" value="true"/></properties></tile>
<tile id="4"><objectgroup><object id="1" x="0" y="0" width="3" height="16"/></objectgroup></tile>
<tile id="5"><objectgroup><object id="1" type="water" x="0" y="8" width="16" height="8"/></objectgroup></tile>
</tileset>`
)

func TestClassesOfTilesLayersAndObjects(t *testing.T) {
	m := files{"world.yaml": withClasses, "m.tmx": tmx(8, 1, shores,
		csvLayer("Ground", "1,2,3,4,0,0,0,0"), csvLayer("Collision", "0,2,0,0,0,0,0,0"), csvLayer("Land", "0,0,0,1,1,0,0,0"),
		objectLayer("Things", object(`id="1" type="water" x="80" y="0" width="16" height="16"`),
			object(`id="2" name="_pit" type="water" x="96" y="0" width="16" height="16"`)),
	)}.one(t)
	equal(t, "blocks", blocks(m, 8), "0 2 2 5 4 2 0 0")
	equal(t, "what released clients see", walls(m), ".###.#..")
	equal(t, "secret", m.Rules.Blocks, []world.BlockedRect{{Rect: patch.Rect{X: 6, Width: 1, Height: 1}, Block: 2}})
	equal(t, "layout", m.Layout.Collision, patch.Collision{Classes: []string{"water", "land"}, Walkable: 4})
}

func TestClassesInYAMLMaps(t *testing.T) {
	m := files{"world.yaml": withClasses, "m.yaml": "legend:\n  .: floor\n  w: water\n  o: {solid: water}\n  x: {solid: yes}\nrows: [.wox]\n"}.one(t)
	equal(t, "blocks", blocks(m, 4), "0 2 2 1")
}

func TestClassesOfLDtkValues(t *testing.T) {
	maps := files{"world.yaml": withClasses, "w.ldtk": `{"jsonVersion":"1.5.3","defaultGridSize":16,
"defs":{"layers":[{"uid":1,"identifier":"Floor","type":"IntGrid","intGridValues":[{"value":1,"identifier":"wall"},{"value":2,"identifier":"water"}]}]},
"levels":[{"identifier":"L","iid":"l","pxWid":48,"pxHei":16,"layerInstances":[
{"__identifier":"Floor","__type":"IntGrid","__cWid":3,"__cHei":1,"__gridSize":16,"layerDefUid":1,"visible":true,"intGridCsv":[0,1,2]}]}]}`}.sound(t)
	equal(t, "maps", len(maps), 1)
	for _, m := range maps {
		equal(t, "blocks", blocks(m, 3), "0 1 2")
	}
}

func TestShapesAndLinesInQuarters(t *testing.T) {
	folder := files{"m.tmx": tmx(8, 1, shores,
		csvLayer("Ground", fmt.Sprint("1,5,", 5|1<<31, ",6,0,0,0,0")), csvLayer("Collision", "0,0,0,0,5,0,0,0"),
		objectLayer("Collision", `<object id="1" x="80" y="0"><polyline points="0,0 16,0"/></object>`, object(`id="2" x="96" y="0" width="24" height="17"`)),
	)}
	smallShapes := func() []string {
		found, err := Check(folder.write(t), func(*Map) error { return nil })
		must(t, err)
		return found.SmallShapes
	}
	equal(t, "on whole cells", blocks(folder.one(t), 8), "0 1 1 1 1 1 1 1")
	equal(t, "maps that would gain", smallShapes(), []string{"m"})

	folder["world.yaml"] = withClasses + "  precision: 4\n"
	equal(t, "in quarters", blocks(folder.one(t), 8), "0 11110100 88880100 ff000200 11110100 f0100 1 33330100")
	equal(t, "what released clients see", walls(folder.one(t)), ".#######")
	equal(t, "maps that would still gain", len(smallShapes()), 0)
}

func TestSlipsInCollisionSettings(t *testing.T) {
	for settings, says := range map[string]string{
		"precision: 2":                        `precision "2" is unknown`,
		"classes: [a, b, c, d, e, f, g, h]":   "more than 7 collision classes",
		"classes: [water, water]":             `"water" cannot be a new`,
		"classes: [water], walkable: [watr]":  `"watr" is no class`,
		"classes: [waters], walkable: waters": `there is no collision class "water"`,
	} {
		_, problems := readDir(t, files{"world.yaml": "collision: {" + settings + "}", "m.yaml": "legend:\n  o: {solid: water}\nrows: [' o']\n"}.write(t))
		hasProblem(t, problems, says)
	}
}
