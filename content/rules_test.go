package content

import (
	"strings"
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

func TestWaysToMarkCollision(t *testing.T) {
	tileset := func(attrs, tile string) string {
		return `<tileset firstgid="1" name="t" tilewidth="16" ` + attrs + `><tile id="1">` + tile + `</tile></tileset>`
	}
	const small, shape = `tileheight="16"`, `<objectgroup><object y="12" width="16" height="4"/></objectgroup>`
	const row = "1,2,0,0,0,0,0,0,0"
	for what, c := range map[string]struct {
		parts []string
		walls string
		drawn int
	}{
		"marker layer":  {[]string{grass, csvLayer("Collision", row)}, "##. ... ...", 0},
		"plural":        {[]string{grass, csvLayer("collisions", row)}, "##. ... ...", 0},
		"visible art":   {[]string{grass, csvLayer("house-collisions", row)}, "##. ... ...", 2},
		"negated":       {[]string{grass, csvLayer("no collision", row)}, "... ... ...", 2},
		"group":         {[]string{grass, `<group name="Collision">` + csvLayer("trees", row) + `</group>`}, "##. ... ...", 2},
		"layer's flag":  {[]string{grass, `<layer>` + props("solid", "true") + `<data encoding="csv">` + row + `</data></layer>`}, "##. ... ...", 2},
		"tile's flag":   {[]string{tileset(small, props("collides", "true")), csvLayer("L", row)}, ".#. ... ...", 2},
		"tile opts out": {[]string{tileset(small, props("collides", "false")), csvLayer("Collision", row)}, "#.. ... ...", 0},
		"tile's shape":  {[]string{tileset(small, shape), csvLayer("L", row)}, ".#. ... ...", 2},
		"tall tile":     {[]string{tileset(`tileheight="48"`, shape), csvLayer("L", "0,0,0,0,0,0,2,0,1073741826")}, "#.. ... ..#", 2},
		"tile object":   {[]string{tileset(small, shape), objectLayer("O", `<object gid="2" x="16" y="32" width="32" height="32"/>`)}, "... .## ...", 0},
		"free tile 0":   {[]string{strings.Replace(grass, "grass", "collision", 1), csvLayer("Collision", row)}, ".#. ... ...", 0},
		"only tile 0":   {[]string{strings.Replace(grass, "grass", "collision", 1), csvLayer("Collision", "1,0,0,0,0,0,0,0,0")}, "#.. ... ...", 0},
		"sloppy box":    {[]string{objectLayer("O", `<object type="collision" x="15" y="-1" width="18" height="34"/>`)}, ".#. .#. ...", 0},
		"thin box":      {[]string{objectLayer("Collisions", `<object x="0" y="17" width="32" height="2"/>`)}, "... ##. ...", 0},
		"turned box":    {[]string{objectLayer("Collisions", `<object x="48" y="0" width="48" height="16" rotation="90"/>`)}, "..# ..# ..#", 0},
		"line":          {[]string{objectLayer("O", `<object type="collision-line" x="16" y="16"><polyline points="0,0 32,0"/></object>`)}, "... .## ...", 0},
		"triangle":      {[]string{objectLayer("Collisions", `<object><polygon points="0,0 48,48 0,48"/></object>`)}, "#.. ##. ###", 0},
		"circle":        {[]string{objectLayer("Collisions", `<object x="8" y="8" width="32" height="32"><ellipse/></object>`)}, ".#. ### .#.", 0},
	} {
		m := files{"m.tmx": tmx(3, 3, c.parts...)}.one(t)
		equal(t, what, walls(m), c.walls)
		equal(t, what+": drawn", len(tiles(m)), c.drawn)
	}
}

func TestTheServersThingsChangeNothingThatPlayersGet(t *testing.T) {
	plain := files{"m.tmx": tmx(3, 2, grass, csvLayer("L", "1,2,0,0,0,0"), objectLayer("O", `<object name="a" x="1"/>`))}.one(t)
	secret := files{
		"m.tmx": tmx(3, 2, props("_seed", "4"),
			`<tileset firstgid="1" name="grass" tilewidth="16" tileheight="16"><tile id="1">`+props("_collides", "true")+`</tile></tileset>`,
			`<tileset firstgid="50" name="aaa" tilewidth="16" tileheight="16"><image source="a.png"/></tileset>`,
			csvLayer("_collision", "0,0,50,0,0,50"), `<group name="_gm">`+csvLayer("X", "50,0,0,0,0,0")+objectLayer("Y", `<object name="a" x="1"/>`)+`</group>`,
			csvLayer("L", "1,2,0,0,0,0"), objectLayer("O", `<object name="_trap" gid="50"/>`, object(`name="a" x="1"`, "_loot", "gold"))),
		"a.png": sheet(16, 16, 0),
	}.one(t)
	equal(t, "zones", zoneHashes(t, secret), zoneHashes(t, plain))
	equal(t, "layout", secret.Layout, plain.Layout)
	equal(t, "assets", len(secret.Assets), 1)
	equal(t, "objects", len(secret.Rules.Objects), 3)
	equal(t, "properties", secret.Rules.Objects[2].Props, map[string]any{"_loot": "gold"})
	equal(t, "walls", secret.Rules.Walls, []patch.Rect{{X: 1, Width: 2, Height: 1}, {X: 2, Y: 1, Width: 1, Height: 1}})
}

func TestWaysToWriteAWarp(t *testing.T) {
	at := func(x, y float64) *patch.Point { return &patch.Point{X: x, Y: y} }
	const cave = "far/cave"
	for what, c := range map[string]struct {
		kind    string
		props   []string
		want    *world.Warp
		warning string
	}{
		"bare name":   {"warp", []string{"dest_map", "cave", "dest_x", "3", "dest_y", "4"}, &world.Warp{Map: cave, To: at(3.5, 4.5)}, ""},
		"pixels":      {"WARP", []string{"DEST_MAP", "Cave", "DEST_X", "56", "DEST_Y", "64"}, &world.Warp{Map: cave, To: at(3.5, 4)}, "read as pixels"},
		"tile_x":      {"warp", []string{"dest_map", `far\cave.tmx`, "dest_tile_x", "1", "dest_tile_y", "2"}, &world.Warp{Map: cave, To: at(1.5, 2.5)}, ""},
		"title":       {"Warp", []string{"dest_map", "Dark Cave", "dest_pos_x", "1", "dest_pos_y", "2"}, &world.Warp{Map: cave, To: at(1.5, 2.5)}, ""},
		"door":        {"door", []string{"level", "cave", "to", "main"}, &world.Warp{Map: cave, Object: "main"}, ""},
		"to":          {"warp", []string{"_to", "cave"}, &world.Warp{Map: cave}, ""},
		"same map":    {"teleport", []string{"to", "w"}, &world.Warp{Map: "m", Object: "w"}, ""},
		"script":      {"event", []string{"act1", "transition_teleport cave.tmx,0,2,0.3"}, &world.Warp{Map: cave, To: at(.5, 2.5)}, ""},
		"off the map": {"warp", []string{"dest_map", "cave", "dest_x", "999", "dest_y", "4"}, &world.Warp{Map: cave}, "arrive at that map's start"},
		"no object":   {"warp", []string{"dest_map", "cave", "dest_name", "back"}, &world.Warp{Map: cave}, `object "back"`},
		"no map":      {"warp", []string{"dest_map", "cav"}, nil, `did you mean "cave"?`},
		"two maps":    {"warp", []string{"dest_map", "inn"}, nil, "a/inn or b/inn"},
		"nothing":     {"warp", []string{"dest_map", ""}, nil, "has no destination"},
		"plain door":  {"door", nil, nil, ""},
	} {
		all, problems := readDir(t, files{
			"m.tmx":       tmx(9, 9, objectLayer("O", object(`name="w" x="16" y="32" width="32" height="16" type="`+c.kind+`"`, c.props...))),
			cave + ".tmx": tmx(9, 9, props("name", "Dark Cave"), objectLayer("O", `<object name="main"/>`)),
			"a/inn.tmx":   dot(0), "b/inn.tmx": dot(0),
		}.write(t))
		var want []world.Warp
		if w := c.want; w != nil {
			want = append(want, world.Warp{X: 1, Y: 2, Width: 2, Height: 1, Map: w.Map, To: w.To, Object: w.Object})
		}
		equal(t, what, all["m"].Rules.Warps, want)
		if c.warning != "" {
			hasProblem(t, problems, "m.tmx:2: warning", c.warning)
		} else {
			equal(t, what+": problems", len(problems), 0)
		}
	}
}

func TestStart(t *testing.T) {
	wall := csvLayer("Collision", "0,1,0,0,0,0,1,0,0,0,0,1,0,0,0")
	for what, c := range map[string]struct {
		part, settings string
		at             patch.Point
		rank           int
	}{
		"largest area": {objectLayer("O", `<object type="spawn" width="16" height="16"/>`), "", patch.Point{X: 3.5, Y: 1.5}, 0},
		"with a floor": {csvLayer("L", "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0"), "", patch.Point{X: .5, Y: 1.5}, 0},
		"object":       {objectLayer("O", `<object type="Start" width="16" height="16"/>`), "", patch.Point{X: .5, Y: .5}, 1},
		"in a wall":    {objectLayer("O", `<object name="player_start" x="30" y="8"/>`), "", patch.Point{X: 2.5, Y: .5}, 1},
		"tile layer":   {csvLayer("start", "0,0,0,0,1,0,0,0,0,0,0,0,0,0,0"), "", patch.Point{X: 4.5, Y: .5}, 1},
		"named map":    {"", "start: m", patch.Point{X: 3.5, Y: 1.5}, 3},
		"named place":  {"", "start: {map: M.tmx, x: 0, y: 2}", patch.Point{X: .5, Y: 2.5}, 2},
		"named object": {objectLayer("O", `<object name="well" x="40" y="40"/>`), "start: {map: m, object: well}", patch.Point{X: 2.5, Y: 2.5}, 3},
	} {
		r := files{"m.tmx": tmx(5, 3, grass, wall, c.part), "world.yaml": c.settings}.one(t).Rules
		equal(t, what, r.Start, c.at)
		equal(t, what+": rank", r.StartRank, c.rank)
	}
}

func TestSpawnsAreNotDrawnTwice(t *testing.T) {
	m := files{"m.tmx": tmx(1, 1, objectLayer("O", `<object id="1" type="NPC"/>`, object(`id="2"`, "live", "true"),
		object(`id="3" type="npc"`, "live", "false"), `<object id="4" type="spawn"/>`))}.one(t)
	equal(t, "spawns", m.Rules.Spawns, []string{"1", "2"})
	equal(t, "entities", len(entities(m)), 4)
	for id, e := range entities(m) {
		equal(t, id+" is hidden", e.Hidden, id <= "2")
	}
}

func TestSettingsReplaceTheConventions(t *testing.T) {
	m := files{
		"world.yaml": "zone_size: 4\ncollision:\n  layers: [Wall*]\n  markers: Nav\nwarp: {types: [stairs], units: pixels}\nspawn: {types: [orc]}\n",
		"m.tmx": tmx(5, 1, grass, csvLayer("walls 2", "1,0,0,0,0"), csvLayer("Nav", "0,1,0,0,0"), csvLayer("Collision", "0,0,0,0,1"),
			objectLayer("O", `<object id="1" type="orc"/><object id="2" type="npc"/>`, object(`type="stairs"`, "dest_x", "4", "dest_y", "8"))),
	}.one(t)
	equal(t, "zones", len(m.Zones), 2)
	equal(t, "walls", walls(m), "##...")
	equal(t, "tiles", tiles(m), []string{"walls 2 0,0 grass:0", "Collision 4,0 grass:0"})
	equal(t, "spawns", m.Rules.Spawns, []string{"1"})
	equal(t, "warps", m.Rules.Warps, []world.Warp{{Width: 1, Height: 1, Map: "m", To: &patch.Point{X: .25, Y: .5}}})
}

func TestFaultySettings(t *testing.T) {
	for text, want := range map[string]string{
		"start: m\nzone_sise: 8":   `world.yaml:2: key "zone_sise" is unknown here; did you mean "zone_size"?`,
		"zone_size: 1000":          "from 4 to 256",
		"start: {map: m, x: 1}":    "only one of x and y",
		"warp:\n  units: furlongs": "world.yaml:2: the unit",
		"start: [":                 "the YAML is broken",
		"start: nowhere":           `warning: the start is on map "nowhere"`,
	} {
		all, problems := readDir(t, files{"world.yaml": text, "m.tmx": dot(0)}.write(t))
		hasProblem(t, problems, want)
		equal(t, text+": published", len(all) == 1, CountErrors(problems) == 0)
	}
}

func TestNeighboursShareAnEdge(t *testing.T) {
	all := files{
		"w.world": `{"maps":[{"fileName":"m.tmx","x":0,"y":0},{"fileName":"a/West.tmx","x":-32,"y":16},
			{"fileName":"corner.tmx","x":32,"y":32},{"fileName":"far.tmx","x":48,"y":0}]}`,
		"m.tmx": tmx(2, 2), "a/west.tmx": tmx(2, 2), "corner.tmx": tmx(2, 2), "far.tmx": tmx(2, 1),
	}.sound(t)
	equal(t, "neighbours", all["m"].Rules.Neighbours, []world.Neighbour{{Map: "a/west", Origin: patch.Point{X: -2, Y: 1}}})
}
