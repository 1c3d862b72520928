package content

import (
	"strings"
	"testing"
	"time"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

func tiledProject(classes ...string) string {
	return `{"folders":["../maps"],"propertyTypes":[` + strings.Join(classes, ",") + `]}`
}

func class(name, use string, members ...string) string {
	return `{"type":"class","name":"` + name + `","useAs":["` + use + `"],"members":[` + strings.Join(members, ",") + `]}`
}

const collides = `{"name":"collides","type":"bool","value":true}`

func TestAClassGivesItsDefaults(t *testing.T) {
	equal(t, "walls", walls(caseFiles(t, "class-defaults").flawless(t)["m"]), "...... ..#... ......")

	const rock = `<tileset firstgid="1" name="t" tilewidth="16" tileheight="16"><tile id="1" class="Rock"/></tileset>`
	for what, c := range map[string]struct{ use, part, walls string }{
		"tile":        {"tile", csvLayer("L", "1,2"), ".#"},
		"layer":       {"layer", `<layer class="Rock"><data encoding="csv">1,0</data></layer>`, "#."},
		"group":       {"layer", `<group class="Rock">` + csvLayer("L", "1,0") + `</group>`, "#."},
		"tile object": {"tile", objectLayer("O", `<object gid="2" y="16"/>`), "#."},
		"own class":   {"tile", objectLayer("O", `<object gid="2" y="16" type="Ghost"/>`), ".."},
		"overridden":  {"object", objectLayer("O", object(`type="Rock" width="16" height="16"`, "collides", "false")), ".."},
		"another use": {"map", csvLayer("L", "1,2"), ".."},
	} {
		all := files{
			"editor/g.tiled-project": tiledProject(class("Rock", c.use, collides)), "a.tiled-project": "{}",
			"maps/m.tmx": tmx(2, 1, rock, c.part),
		}.flawless(t)
		equal(t, what, walls(all["maps/m"]), c.walls)
	}
	equal(t, "a text map's tile", walls(files{
		"g.tiled-project": tiledProject(class("Rock", "tile", collides)), "t.tsx": rock,
		"m.yaml": "tilesets: {t: t.tsx}\nlegend: {.: 0, o: Rock}\nrows: .o",
	}.one(t)), ".#")
	equal(t, "object types of old projects", walls(files{
		"g.tiled-project": `{"objectTypesFile":"types.xml"}`, "m.tmx": tmx(2, 1, rock, csvLayer("L", "1,2")),
		"types.xml": `<objecttypes><objecttype name="Rock"><property name="collides" type="bool" default="true"/></objecttype></objecttypes>`,
	}.one(t)), ".#")
}

func TestClassesWithinClasses(t *testing.T) {
	m := files{
		"editor/g.tiled-project": tiledProject(
			class("Loot", "property", `{"name":"gold","type":"int","value":1}`, `{"name":"key","type":"string","value":"none"}`),
			class("Chest", "object", `{"name":"loot","type":"class","propertyType":"Loot","value":{"gold":5}}`, `{"name":"sound","type":"file","value":"open.ogg"}`),
			class("Cave", "map", `{"name":"dark","type":"bool","value":true}`)),
		"m.tmj": tmj(`"class":"Cave",`, `{"type":"objectgroup","objects":[{"type":"Chest","properties":[
			{"name":"loot","type":"class","propertytype":"Loot","value":{"key":"red"}},
			{"name":"spare","type":"class","propertytype":"Loot","value":{}}]}]}`),
	}.one(t)
	equal(t, "map", m.Layout.Props, map[string]any{"dark": true})
	equal(t, "object", m.Rules.Objects[0].Props, map[string]any{
		"loot": map[string]any{"gold": 5.0, "key": "red"}, "spare": map[string]any{"gold": 1.0, "key": "none"}, "sound": "editor/open.ogg",
	})

	self := `{"name":"a","type":"class","propertyType":"A","value":{}}`
	_, problems := readDir(t, files{
		"g.tiled-project": tiledProject(class("A", `object","property`, self, strings.Replace(self, `"a"`, `"b"`, 1))),
		"m.tmx":           tmx(1, 1, objectLayer("O", `<object type="A"/>`)),
	}.write(t))
	hasProblem(t, problems, "g.tiled-project:1:", "nest more than")
}

func TestBlankDefaultsAreNoDestination(t *testing.T) {
	door := class("door", "object", `{"name":"dest_map","type":"string","value":""}`, `{"name":"level","type":"int","value":0}`,
		`{"name":"dest_x","type":"int","value":0}`, `{"name":"dest_y","type":"int","value":0}`)
	m := files{"g.tiled-project": tiledProject(door), "m.tmx": tmx(9, 9, objectLayer("O",
		object(`type="door"`), object(`type="door"`, "dest_map", "m"), object(`type="door"`, "dest_x", "3")))}.flawless(t)["m"]
	equal(t, "warps", m.Rules.Warps, []world.Warp{{Width: 1, Height: 1, Map: "m"}, {Width: 1, Height: 1, Map: "m", To: &patch.Point{X: 3.5, Y: .5}}})
}

func TestAChangeToTheProjectTakesEffect(t *testing.T) {
	const file = "g.tiled-project"
	b := newBench(t, files{"m.tmx": tmx(1, 1, objectLayer("O", `<object type="Rock" width="16" height="16"/>`)), "p.ldtk": project("Free", level("A", 0))})
	b.after(0, "m", "p/A")
	b.write(files{file: tiledProject(class("Rock", "object", collides))})
	b.after(0, "m")
	equal(t, "with the class", walls(b.maps["m"]), "#")
	b.write(files{file: `{"propertyTypes":[`})
	b.after(0)
	b.after(time.Hour)
	hasProblem(t, b.problems, file+":1: warning: the JSON is broken")
	b.write(files{file: ""})
	b.after(0)
	hasProblem(t, b.problems, file+":1: warning: the project is empty")
	b.remove(file)
	b.after(0)
	b.after(grace, "m")
	equal(t, "without it", walls(b.maps["m"]), ".")
	equal(t, "problems", b.problems, nil)
}
