package content

import (
	"strings"
	"testing"

	"github.com/everacre/everacre/patch"
)

const twoTiles = `<tileset firstgid="5" name="t" tilewidth="16" tileheight="16"><image source="t.png"/></tileset>`

func TestATileInNoTilesetIsReportedWithItsCellAndLine(t *testing.T) {
	for want, text := range map[string]string{
		`m.tmx:5: tile 3 at 1, 1 in layer "L" belongs to no tileset`:                                                     csvLayer("L", "\n5,5,\n5,3\n"),
		`m.tmx:5: warning: the tile at 0, 1 in layer "L" is number 4 of tileset "t", which has no such tile, and 1 more`: csvLayer("L", "\n5,6,\n9,7\n"),
		`m.tmx:4: warning: the tile at 1, 0 in layer "Collision"`:                                                        csvLayer("Collision", "0,\n99,0,0"),
		`m.tmx:6: warning: the tile at 0, 1 `:                                                                            "<layer><data>\n<tile/>\n<tile/>\n<tile gid=\"9\"/>\n<tile/></data></layer>",
		`m.tmx:4: warning: the tile at -15, 16 `:                                                                         `<layer><data encoding="csv"><chunk x="-16" y="16" width="2" height="1">` + "\n5,9</chunk></data></layer>",
		`m.tmx:3: warning: the tile at 1, 1 `:                                                                            packedLayer("zlib", pack("zlib", 5, 5, 5, 9)),
		`m.tmx:4: warning: object "o" shows number 4 of tileset`:                                                         objectLayer("O", "\n"+`<object name="o" gid="9"/>`),
	} {
		_, problems := readDir(t, files{"m.tmx": tmx(2, 2, twoTiles, text), "t.png": sheet(32, 16, 0)}.write(t))
		hasProblem(t, problems, want)
		equal(t, want+": problems", len(problems), 1)
	}
	_, problems := readDir(t, files{
		"t.png": sheet(32, 16, 0), "y.yaml": "tilesets: {t: t.png}\nlegend: {.: 0, x: 7}\nrows: |\n  ..\n  .x\n",
		"j.tmj": `{"width":1,"height":2,"tilewidth":16,"tileheight":16,"layers":[{"type":"tilelayer","data":[0,` + "\n\n7]}]}",
	}.write(t))
	hasProblem(t, problems, "y.yaml:5: warning: the tile at 1, 1 ")
	hasProblem(t, problems, "j.tmj:3: tile 7 at 0, 1 ")
	equal(t, "problems", len(problems), 2)
}

func TestAFrameThatNamesNoTileIsLeftOut(t *testing.T) {
	all, problems := readDir(t, files{
		"m.tmx": tmx(1, 1, `<tileset firstgid="1" source="t.tsx"/>`, csvLayer("L", "1")), "t.png": sheet(32, 16, 0),
		"t.tsx": `<tileset name="t" tilewidth="16" tileheight="16"><image source="t.png"/><tile id="0"><animation>
			<frame tileid="1" duration="90"/>
			<frame tileid="2" duration="90"/></animation></tile><tile id="1"><animation>
			<frame duration="90"/></animation></tile></tileset>`,
	}.write(t))
	hasProblem(t, problems, `t.tsx:3: warning: a frame of tile 0 shows tile 2, which tileset "t" does not have`, "1 of its 2 frames")
	hasProblem(t, problems, `t.tsx:4: warning: a frame of tile 1 names no tile`)
	equal(t, "frames", definition(t, all["m"], "t").Tiles[0].Animation, []patch.Frame{{Index: 1, Milliseconds: 90}})
}

func TestAJSONValueOfTheWrongKindIsNamed(t *testing.T) {
	f := caseFiles(t, "ldtk-layer-offset").with(t, "p.ldtk", `"defaultGridSize": 16`, `"defaultGridSize": "n/a"`)
	_, problems := readDir(t, f.write(t))
	hasProblem(t, problems, "p.ldtk:3: this string is the wrong kind of value")
}

func TestLetterCaseNeverMattersInAChoice(t *testing.T) {
	write := func(spell func(string) string) files {
		f := files{
			"world.yaml": "warp: {units: ‹pixels›}",
			"t.tsx": `<tileset name="t" tilewidth="16" tileheight="16" objectalignment="‹center›" tilerendersize="‹grid›">
				<tile id="0" type="sea"/></tileset>`,
			"a.tmx": `<map orientation="‹staggered›" staggeraxis="‹x›" renderorder="‹left-up›" width="1" height="1" tilewidth="16" tileheight="16">
				<tileset firstgid="1" source="t.tsx"/>
				<layer>` + props("‹depth›", "‹over›") + `<data encoding="‹base64›" compression="‹zlib›">` + pack("zlib", 1) + `</data></layer>
				<objectgroup draworder="‹index›"><object gid="1"><properties><property name="n" type="‹int›" value="1"/></properties></object>
				<object><text halign="‹right›">a</text></object>` + object(`type="warp"`, "dest_x", "4", "dest_y", "4") + `</objectgroup></map>`,
			"b.tmj":  `{"type":"‹map›","width":1,"height":1,"tilewidth":16,"tileheight":16,"layers":[{"type":"‹objectgroup›"}]}`,
			"c.yaml": "tilesets: {t: t.tsx}\nlegend: {x: {tile: ‹sea›, flip: ‹hv›}}\nrows: x",
		}
		for name, text := range f {
			parts := strings.FieldsFunc(text, func(r rune) bool { return r == '‹' || r == '›' })
			for i := 1; i < len(parts); i += 2 {
				parts[i] = spell(parts[i])
			}
			f[name] = strings.Join(parts, "")
		}
		return f
	}
	lower, upper := write(strings.ToLower).flawless(t), write(strings.ToUpper).flawless(t)
	equal(t, "maps", namesOf(upper), []string{"a", "b", "c"})
	for name, m := range upper {
		m.Layout.Layers[0].Props, lower[name].Layout.Layers[0].Props = nil, nil // kept as they are spelt
		equal(t, name+": layout", m.Layout, lower[name].Layout)
		equal(t, name+": zones", zoneHashes(t, m), zoneHashes(t, lower[name]))
		equal(t, name+": rules", m.Rules, lower[name].Rules)
	}
}
