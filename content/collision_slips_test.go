package content

import "testing"

func TestAMisspeltCollisionClassIsAWarning(t *testing.T) {
	const classes = "collision: {classes: [water]}"
	inTiled := func(value string) map[string]string {
		said := props("collides", value)
		return map[string]string{
			`tile 1 of tileset "t"`: `<tileset firstgid="9" name="t" tilewidth="16" tileheight="16"><tile id="1">` + said + `</tile></tileset>` + csvLayer("L", "10,0"),
			`layer "L"`:             `<layer name="L">` + said + `<data encoding="csv">1,0</data></layer>`,
			`a group round layer`:   `<group name="G">` + said + csvLayer("L", "1,0") + `</group>`,
			`object "Pond"`:         objectLayer("O", object(`name="Pond" width="16" height="16"`, "collides", value)),
		}
	}
	folder := func(part string) files {
		return files{"world.yaml": classes, "m.tmx": `<map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">` +
			`<tileset firstgid="1" name="g" tilewidth="16" tileheight="16" tilecount="4" columns="4"/>` + "\n\n" + part + "</map>"}
	}
	for owner, part := range inTiled("watr") {
		maps, problems := readDir(t, folder(part).write(t))
		hasProblem(t, problems, "m.tmx:3: warning", owner, `class "watr"`, `did you mean "water"`)
		equal(t, owner, walls(maps["m"]), "..")
	}
	for _, value := range []string{"Water", "true", "no", ""} {
		for _, part := range inTiled(value) {
			folder(part).flawless(t)
		}
	}

	maps, problems := readDir(t, files{"p.ldtk": project("Free", level("A", 0, instance("Things", "Entities",
		`"entityInstances":[{"__identifier":"Pond","iid":"a","px":[0,0],"width":16,"height":16,
		"fieldInstances":[{"__identifier":"collides","__value":"watr"}]}]`)))}.write(t))
	hasProblem(t, problems, "p.ldtk:", "warning", `object "Pond"`, `class "watr"`, "collision.classes")
	equal(t, "maps", len(maps), 1)
}
