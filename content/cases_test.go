package content

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

func caseDir(name string) string { return filepath.Join("testdata", "cases", filepath.FromSlash(name)) }

// caseFiles returns a case's files, for a test to vary.
func caseFiles(t *testing.T, name string) files {
	t.Helper()
	f, dir := files{}, caseDir(name)
	must(t, filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		f[filepath.ToSlash(path[len(dir)+1:])] = string(data)
		return err
	}))
	return f
}

// with returns the folder with a text replaced in one file.
func (f files) with(t *testing.T, name, old, replacement string) files {
	t.Helper()
	if !strings.Contains(f[name], old) {
		t.Fatalf("%s does not hold %q", name, old)
	}
	changed := maps.Clone(f)
	changed[name] = strings.Replace(f[name], old, replacement, 1)
	return changed
}

// flawless reads a folder that must have no problems at all.
func (f files) flawless(t *testing.T) map[string]*Map {
	t.Helper()
	all, problems := readDir(t, f.write(t))
	equal(t, "problems", problems, nil)
	return all
}

func namesOf(all map[string]*Map) []string { return slices.Sorted(maps.Keys(all)) }

func TestAnAsepriteFileIsNamedAsOne(t *testing.T) {
	_, problems := readDir(t, caseDir("aseprite"))
	hasProblem(t, problems, `"t.aseprite" is an Aseprite file`, "export it as a PNG")
	_, problems = readDir(t, files{"m.tmx": tmx(1, 1, `<imagelayer><image source="a.png"/></imagelayer>`), "a.png": "8BPS\x00\x01"}.write(t))
	hasProblem(t, problems, `"a.png" is a Photoshop file`, "export it as a PNG")
}

func TestOneErrorNamesTheFolderToServe(t *testing.T) {
	_, problems := readDir(t, caseDir("maps-folder/maps"))
	equal(t, "problems", len(problems), 1)
	hasProblem(t, problems, `image "../art/t.png" lies outside`, "2 more files", "serve "+caseDir("maps-folder")+" instead")
	all, problems := readDir(t, caseDir("maps-folder"))
	equal(t, "maps and problems there", [2]int{len(all), len(problems)}, [2]int{3, 0})

	uses := func(source string) string { return tmx(1, 1, `<tileset firstgid="1" source="`+source+`"/>`) }
	dir := files{"x/y/a.tmx": uses("../t.tsx"), "x/y/z/b.tmx": uses(`..\..\..\t.tsx`), "x/y/c.tmx": uses("/t.tsx")}.write(t)
	_, problems = readDir(t, filepath.Join(dir, "x", "y"))
	equal(t, "problems", len(problems), 2)
	hasProblem(t, problems, "z/b.tmx:2:", "1 more file ", "serve "+dir+" instead")
	hasProblem(t, problems, "c.tmx:2:", "copy it into the folder")
}

func TestSkippedDraftsAreNamed(t *testing.T) {
	f := caseFiles(t, "ldtk-digit")
	f["_old/a.tmx"], f["_b.json"], f["_data.json"], f["_config.yml"], f["c.bak.tmx"], f[".d.tmx"] = dot(0), tmj("", ""), "{}", "a: 1", "", ""
	found, err := Check(f.write(t), func(*Map) error { return nil })
	must(t, err)
	equal(t, "skipped", found.Skipped, []Skipped{{"_b.json", asDraft}, {"_old/a.tmx", asDraft}, {"c.bak.tmx", asBackup}, {"game/_nd_floor", asDraft}})
}

func TestAFolderOfNothingButSkippedMapsSaysSo(t *testing.T) {
	_, problems := readDir(t, caseDir("ldtk-underscore"))
	equal(t, "problems", len(problems), 1)
	hasProblem(t, problems, `"p/_Forest" is skipped as a draft`, "rename it")
	_, problems = readDir(t, files{"A.bak.tmx": dot(0), "_old/m.tmx": dot(0)}.write(t))
	hasProblem(t, problems, `"_old/m.tmx" is skipped as a draft`)
	_, problems = readDir(t, files{"rules.txt": "m.tmx", "m.tmx": dot(0)}.write(t))
	hasProblem(t, problems, `"m.tmx" is skipped as an automapping rule`, "add a Tiled")
}

func TestAMapWithNoFreeTileIsNamed(t *testing.T) {
	_, problems := readDir(t, files{"rock.yaml": "legend: {x: wall}\nrows: x"}.write(t))
	hasProblem(t, problems, `map "rock" has no free tile`)
}

func TestAnEventIsAWarpOnlyIfItWaitsForThePlayersPosition(t *testing.T) {
	f := caseFiles(t, "scripted-event")
	const fare = `name="cond1" value="is variable_set ferry:paid"`
	for condition, warps := range map[string]int{
		fare:                                                       0,
		`name="cond1" value="is player_at"`:                        1,
		`name="COND2" value=" is  player_moved"`:                   1,
		`name="cond1" value="is char_at player"`:                   1,
		`name="cond1" value="is char_at guard"`:                    0,
		`name="cond1" value="not player_at"`:                       0,
		`name="behav1" value="talk ferryman"`:                      0,
		`name="conductor" value="Ann"`:                             1,
		fare + `/><property name="cond2" value="is player_at 4,2"`: 1,
	} {
		equal(t, condition, len(f.with(t, "a.tmx", fare, condition).flawless(t)["a"].Rules.Warps), warps)
	}
}

func TestObjectZeroIsNoDestination(t *testing.T) {
	f := caseFiles(t, "unset-object")
	m := f.flawless(t)["town"]
	equal(t, "warps", len(m.Rules.Warps), 0)
	equal(t, "walls", walls(m), ".... .#.. .... ....")
	m = f.with(t, "town.tmx", "<properties>", `<properties><property name="to_object" type="object" value="1"/>`).flawless(t)["town"]
	equal(t, "a later spelling", m.Rules.Warps, []world.Warp{{X: 1, Y: 1, Width: 1, Height: 1, Map: "town", Object: "1"}})
}

func TestAnInheritedFileIsRelativeToWhereItIsWritten(t *testing.T) {
	warps := caseFiles(t, "template-file").flawless(t)["town"].Rules.Warps
	equal(t, "from a template", warps, []world.Warp{{X: 1, Y: 1, Width: 1, Height: 1, Map: "cave"}})

	const door = `<tile id="0" type="door"><properties><property name="dest_map" type="file" value="../far/cave.tmx"/>
		<property name="note" value="../a"/><property name="unset" type="file" value=""/></properties></tile>`
	m := files{
		"maps/in/m.tmx": tmx(1, 1, `<tileset firstgid="1" source="../../art/t.tsx"/>`, objectLayer("O", `<object gid="1" y="16"/>`)),
		"art/t.tsx":     `<tileset tilewidth="16" tileheight="16">` + door + `</tileset>`, "far/cave.tmx": dot(0),
	}.flawless(t)["maps/in/m"]
	equal(t, "from a tile", m.Rules.Objects[0].Props, map[string]any{"dest_map": "../../far/cave.tmx", "note": "../a", "unset": ""})
}

func TestOpenEdgesCanBeTurnedOff(t *testing.T) {
	f := caseFiles(t, "world-layout")
	for settings, want := range map[string]int{
		"": 1, "open_edges: true": 1, "open_edges: false": 0, "open_edges: Off": 0, "open_edges: []": 0,
		"open_edges: [inn]": 0, "open_edges: [INN, v*]": 1,
	} {
		f["world.yaml"] = settings
		for name, m := range f.flawless(t) {
			equal(t, settings+": neighbours of "+name, len(m.Rules.Neighbours), want)
		}
	}
}

func TestIsometricMapsMeetAsTiledDrawsThem(t *testing.T) {
	f := caseFiles(t, "world-isometric")
	all := f.flawless(t)
	equal(t, "of a", all["a"].Rules.Neighbours, []world.Neighbour{{Map: "b", Origin: patch.Point{X: 8}}})
	equal(t, "of b", all["b"].Rules.Neighbours, []world.Neighbour{{Map: "a", Origin: patch.Point{X: -8}}})

	// A map's top corner lies further right the more rows it has.
	f["b.tmx"] = `<map orientation="isometric" width="8" height="4" tilewidth="64" tileheight="32"/>`
	equal(t, "fewer rows", f.flawless(t)["a"].Rules.Neighbours, []world.Neighbour{{Map: "b", Origin: patch.Point{X: 6, Y: 2}}})
	f["b.tmx"] = `<map orientation="orthogonal" width="8" height="8" tilewidth="32" tileheight="32"/>`
	equal(t, "another grid", f.flawless(t)["a"].Rules.Neighbours, nil)
}

func TestSlipsInRowsAreNamed(t *testing.T) {
	f := caseFiles(t, "yaml-rows")
	const legend = "legend: {.: floor, '#': wall}\n"
	f["walls.yaml"] = legend + "rows:\n  ###\n  ###\n"
	f["quoted.yaml"] = legend + "rows: \"###\n  ...\"\n"
	f["layer.yaml"] = legend + "rows: ..\nlayers:\n  - name: Over\n    rows:\n      ##\n"
	f["fine.yaml"] = legend + "rows: |2\n   ..\n  ###\n  ###\n# the end\nlayers:\n  - rows:\n      # one row will do\n      \"..\"\n"
	all, problems := readDir(t, f.write(t))
	equal(t, "maps", namesOf(all), []string{"fine"})
	equal(t, "problems", len(problems), 6)
	hasProblem(t, problems, "folded.yaml:2:", "> joins", "write rows: |")
	hasProblem(t, problems, "space.yaml:2:", "first row starts with a space", "list")
	for _, at := range []string{"nobar.yaml:2:", "walls.yaml:2:", "quoted.yaml:2:", "layer.yaml:5:"} {
		hasProblem(t, problems, at, "without |", "write rows: |")
	}
}

func TestATilesetsDrawingOffsetMovesItsShapes(t *testing.T) {
	f := caseFiles(t, "drawing-offset")
	const want = "...... ...... ...... ..#... ...... ......"
	for name, m := range f.flawless(t) {
		equal(t, name, walls(m), want)
	}
	small := f.with(t, "as_tile.tmx", `name="r" tilewidth="32"`, `name="r" tilewidth="16"`)
	equal(t, "a tile of the grid's size", walls(small.flawless(t)["as_tile"]), want)
	doubled := f.with(t, "as_object.tmx", `x="48" y="48" width="32" height="16"`, `x="48" y="48" width="64" height="32"`)
	equal(t, "a scaled object", walls(doubled.flawless(t)["as_object"]), "...... ...... ...... .##... .##... ......")
}

func TestTileZeroWithAShapeIsNotCalledFree(t *testing.T) {
	equal(t, "walls", walls(caseFiles(t, "false-tile0-warning").flawless(t)["m"]), ".##. ....")
}

func TestAnLDtkLayersOffsetMovesWhatItHolds(t *testing.T) {
	m := caseFiles(t, "ldtk-layer-offset").flawless(t)["p/A"]
	equal(t, "walls", walls(m), "....#... ........ ........")
	equal(t, "door", m.Rules.Warps[0].X, 5)
	equal(t, "start", m.Rules.Start, patch.Point{X: 2.5, Y: 1.5})
	for _, layer := range m.Layout.Layers {
		equal(t, layer.Name+" is moved once more", layer.Kind == "objects" && layer.Offset != patch.Point{}, false)
	}
}

func TestLDtkTileRenderModes(t *testing.T) {
	rect := func(x, y, width, height float64) map[string]any {
		return map[string]any{"x": x, "y": y, "width": width, "height": height}
	}
	whole := rect(0, 0, 48, 64)
	for mode, want := range map[string]map[string]any{
		// The entity lies at (56, 80) px, so this covers (40, 32) to (88, 96).
		`"FullSizeUncropped"`: {"crop": whole, "box": rect(-16, -48, 48, 64)},
		`"FullSizeCropped"`:   {"crop": rect(16, 48, 16, 16)},
		`"FitInside"`:         {"crop": whole, "box": rect(2, 0, 12, 16)},
		`"Cover"`:             {"crop": rect(0, 16, 48, 48)},
		`"Stretch"`:           {"crop": whole},
		`"Repeat"`:            {"crop": whole, "fill": "repeat"},
		`"NineSlice", "nineSliceBorders": [1, 2, 3, 4]`: {"crop": whole, "fill": "nine_slice", "borders": []any{1.0, 2.0, 3.0, 4.0}},
	} {
		tree := entities(caseFiles(t, "ldtk-render-mode").with(t, "game.ldtk", `"FullSizeUncropped"`, mode).flawless(t)["game/Level_0"])["t"]
		equal(t, mode, tree.Look, want)
		equal(t, mode+": place", [4]float64{tree.X, tree.Y, tree.Width, tree.Height}, [4]float64{3.5, 5, 1, 1})
	}
}

func TestAnLDtkEntityIsNotMovedByItsTilesetsGrid(t *testing.T) {
	entity := instance("E", "Entities", `"entityInstances":[{"iid":"e","width":8,"height":8,"__tile":{"tilesetUid":7,"x":8,"w":8,"h":8}}]`)
	m := files{"p.ldtk": project("Free", level("A", 0, entity))}.sound(t)["p/A"]
	// Players add a tileset's offset to its tiles, but not to a crop.
	equal(t, "look", entities(m)["e"].Look, map[string]any{"crop": map[string]any{"x": 8.0, "y": 0.0, "width": 8.0, "height": 8.0}})
}

func TestAlignmentOnAnIsometricMap(t *testing.T) {
	all := caseFiles(t, "iso-alignment").flawless(t)
	for name, want := range map[string]patch.Point{
		"unspecified": {X: 224, Y: 64}, "bottom": {X: 224, Y: 64},
		"bottomleft": {X: 256, Y: 64}, "center": {X: 224, Y: 96}, "topleft": {X: 256, Y: 128},
	} {
		// Players stand the picture, of 64 by 64 px, on the middle of the object's lower edge.
		e := entities(all[name])["1"]
		x, y := e.X+e.Width/2, e.Y+e.Height
		equal(t, name, patch.Point{X: 256 + (x-y)*32 - 32, Y: (x+y)*16 - 64}, want)
	}

	// On an oblique map they stand it on its lower left corner, which is 64 px under (192, 128).
	oblique := caseFiles(t, "iso-alignment").with(t, "topleft.tmx", `"isometric"`, `"oblique" skewx="16"`)
	e := entities(oblique.flawless(t)["topleft"])["1"]
	equal(t, "oblique", patch.Point{X: 64*e.X + 16*(e.Y+e.Height), Y: 32 * (e.Y + e.Height)}, patch.Point{X: 192, Y: 192})
}
