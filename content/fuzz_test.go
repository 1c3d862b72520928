package content

import "testing"

// fuzzFile puts any bytes into one file of a folder. They must give problems or
// maps that can be published, and the same again on a second reading.
func fuzzFile(f *testing.F, name string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	dir := files{
		"user.tmx": tmx(2, 1, `<tileset firstgid="1" source="coast.tsx"/>`, csvLayer("L", "1,2"),
			objectLayer("O", `<object template="o.tx"/>`, object(`type="warp"`, "dest_map", "m", "dest_x", "1", "dest_y", "1"))),
		"coast.tsx": coast, "o.tx": `<template><object/></template>`, "art.png": sheet(70, 32, 0),
	}.write(f)
	f.Fuzz(func(t *testing.T, text string) {
		files{name: text}.writeTo(t, dir)
		first, _ := readDir(t, dir)
		second, _ := readDir(t, dir)
		equal(t, "maps", len(second), len(first))
		for name, m := range second {
			follow(m, first[name])
			equal(t, "zones", zoneHashes(t, m), zoneHashes(t, first[name]))
			equal(t, "rules", m.Rules, first[name].Rules)
		}
	})
}

func FuzzTMX(f *testing.F) {
	fuzzFile(f, "m.tmx", dot(0), tmx(2, 1, grass, packedLayer("zstd", pack("zstd", 1, 2))),
		tmx(4, 4, grass, `<group name="g" tintcolor="#102030"><layer name="Collision"><data encoding="csv"><chunk x="-1" y="0" width="2" height="1">1,2</chunk></data></layer></group>`,
			objectLayer("Collisions", `<object x="3" rotation="30"><polygon points="0,0 9,40 40,2"/></object><object gid="1"/><object width="9" height="30"><capsule/></object>`)))
}

func FuzzTiledJSON(f *testing.F) {
	fuzzFile(f, "m.json", tmj(`"infinite":true,"properties":[{"name":"a","type":"list","value":[{"type":"class","value":{"b":1}}]}],`,
		`{"type":"tilelayer","chunks":[{"x":-1,"width":1,"height":1,"data":[1]}]},
		{"type":"group","layers":[{"type":"objectgroup","objects":[{"polygon":[{"x":1,"y":2}],"type":"collision"},{"text":{"text":"a"}}]}]}`))
}

func FuzzTileset(f *testing.F) {
	fuzzFile(f, "coast.tsx", coast,
		`<tileset tilewidth="32" tileheight="32"><image source="art.png"/><tile id="0"><objectgroup><object width="20" height="9"><ellipse/></object></objectgroup></tile></tileset>`,
		`{"tiles":{"0":{"image":"art.png","animation":[{"tileid":1,"duration":2}]}},"tileproperties":{"1":{"collides":true}}}`)
}

func FuzzTemplate(f *testing.F) {
	fuzzFile(f, "o.tx", `<template><tileset firstgid="1" source="coast.tsx"/><object gid="5"/></template>`, `{"object":{"point":true}}`)
}

func FuzzTiledProject(f *testing.F) {
	fuzzFile(f, "g.tiled-project", `{"automappingRulesFile":"user.tmx"}`, `{"objectTypesFile":"o.tx","folders":["."]}`,
		tiledProject(class("warp", "object", collides, `{"name":"a","type":"class","propertyType":"B","value":{"c":[{"type":"file","value":"x"}]}}`), class("B", "property")))
}

func FuzzRules(f *testing.F) {
	fuzzFile(f, "rules.txt", "# a\n[b*]\nrules.txt\n..\\user.tmx\r\nuser.tmx")
}

func FuzzWorld(f *testing.F) {
	fuzzFile(f, "w.world", `{"maps":[{"fileName":"user.tmx","x":1}],"patterns":[{"regexp":"(u)(s)","multiplierX":2}]}`)
}

func FuzzLDtk(f *testing.F) {
	fuzzFile(f, "m.ldtk", project("Free", level("A", 0,
		instance("Collisions", "IntGrid", `"intGridCsv":[1,2,3,0],"__tilesetDefUid":5,"autoLayerTiles":[{"px":[3,0],"src":[16,0],"f":1}]`),
		instance("E", "Entities", `"entityInstances":[{"__identifier":"Player","px":[1,1],"width":16,"__tile":{"tilesetUid":5,"w":16,"h":16}}]`))))
}

func FuzzYAMLMap(f *testing.F) {
	fuzzFile(f, "m.yaml", harbor, "a: &a {solid: yes}\nlegend: {x: {<<: *a}}\nrows: x")
}

func FuzzSettings(f *testing.F) {
	fuzzFile(f, "world.yaml", "zone_size: 8\nstart: {map: user, x: 1, y: 0}\ncollision: {layers: [L*]}\nwarp: {units: pixels}")
}
