package content

import (
	"os"
	"strings"
	"testing"

	"github.com/everacre/everacre/patch"
)

const harbor = `tilesets:
  coast: coast.tsx
legend:
  ".": sand
  "~": {tile: water, solid: true, flip: h}
  "#": {color: "#f00", solid: true}
  "@": {tile: 0, entity: start}
rows: |
  .~#
  @.~
layers:
  - name: Over
    rows: ["", " ."]
entities:
  - {id: 7, type: npc, name: Ann, x: 1, y: 1.5, props: {says: [hi, 2], home: 007}}
`

const coast = `<tileset name="coast" tilewidth="8" tileheight="8"><tile id="0" type="sand"/><tile id="4" type="water"/></tileset>`

func TestYAMLMap(t *testing.T) {
	m := files{"m.yaml": harbor, "coast.tsx": coast}.one(t)
	equal(t, "tiles", tiles(m), []string{
		"Ground 0,0 coast:0", "Ground 1,0 coast:4h", "Ground 2,0 legend:35",
		"Ground 0,1 coast:0", "Ground 1,1 coast:0", "Ground 2,1 coast:4h", "Over 1,1 coast:0",
	})
	equal(t, "walls", walls(m), ".## ..#")
	equal(t, "tile size", m.Layout.TileWidth, 8)
	equal(t, "colours", definition(t, m, "legend").Tiles, []patch.TileInfo{{Index: '#', Color: "#ff0000"}})
	equal(t, "start", m.Rules.Start, patch.Point{X: .5, Y: 1.5})
	equal(t, "entity", m.Rules.Objects[1], patch.Entity{
		ID: "7", Layer: 3, Type: "npc", Name: "Ann", X: 1, Y: 1.5, Width: 1, Height: 1,
		Props: map[string]any{"says": []any{"hi", 2.0}, "home": "007"},
	})
}

func TestYAMLMapWithWordsAnchorsAndAnyCharacter(t *testing.T) {
	m := files{"m.yml": "x-rock: &rock {solid: true}\nlegend:\n  0: floor\n  1: wall\n  🌲: {<<: *rock, color: '#0a0'}\nrows:\n  - 0010\n  - 0🌲00\n"}.one(t)
	equal(t, "walls", walls(m), "..#. .#..")
	equal(t, "tiles", len(tiles(m)), 8)
}

func TestALargeYAMLMapIsWithinTheLimits(t *testing.T) {
	m := files{"m.yaml": "legend: {',': floor}\nrows: |\n" + strings.Repeat("  "+strings.Repeat(",", 800)+"\n", 800) +
		"entities:\n" + strings.Repeat("- x: 1\n  y: 2\n", 3000)}.one(t)
	equal(t, "size", m.Layout.Bounds, patch.Rect{Width: 800, Height: 800})
	equal(t, "entities", len(entities(m)), 3000)
}

func TestFaultyYAMLMaps(t *testing.T) {
	for _, c := range [][3]string{
		{"tile: water", "tile: watr", `m.yaml:5: tile "watr" is not in tileset "coast"; did you mean "water"?`},
		{"@.~", "@?~", `m.yaml:10: "?" in column 2 is not in the legend`},
		{"@.~", "@.", "m.yaml:10: this row has 2 characters, but others have 3"},
		{"solid: true, flip", "soild: true, flip", `m.yaml:5: key "soild" is unknown here; did you mean "solid"?`},
		{`"#f00"`, "red", `m.yaml:6: "red" is not a colour`},
		{`".": sand`, `".": #c2b280`, "m.yaml:4: YAML reads the colour #c2b280 as a comment"},
		{`".": sand`, `".": #FA0`, "m.yaml:4: YAML reads the colour #FA0 as a comment"},
		{`".": sand`, `"..": sand`, "m.yaml:4: the legend's key"},
		{"x: 1, ", "", "m.yaml:15: this entity has no position"},
		{"x: 1,", "x: left,", `m.yaml:15: "left" is the wrong kind of value here; write a number`},
		{"entity: start}", "entity: start", "the YAML is broken"},
		{"rows: |\n  .~#\n  @.~\nlayers:", "row:", `m.yaml:8: key "row" is unknown here; did you mean "rows"?`},
		{"legend:", "legnd:", `did you mean "legend"?`},
	} {
		all, problems := readDir(t, files{"m.yaml": strings.Replace(harbor, c[0], c[1], 1), "coast.tsx": coast}.write(t))
		hasProblem(t, problems, c[2])
		equal(t, c[1]+": maps", len(all), 0)
	}
}

// The guide's YAML examples make a world without problems.
func TestTheGuidesExamples(t *testing.T) {
	guide, err := os.ReadFile("../docs/builders.md")
	must(t, err)
	f := files{"art/coast.png": sheet(64, 64, 0)}
	for _, block := range strings.Split(strings.ReplaceAll(string(guide), "\r\n", "\n"), "```yaml\n# ")[1:] {
		name, text, _ := strings.Cut(block, "\n")
		f[name], _, _ = strings.Cut(text, "```")
	}
	all, problems := readDir(t, f.write(t))
	equal(t, "problems", problems, nil)
	equal(t, "maps", len(all), 2)
	equal(t, "warp", all["harbor"].Rules.Warps[0].Map, "cellar")
}
