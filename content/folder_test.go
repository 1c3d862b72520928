package content

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

func TestOrdinaryFilesAreReadAlike(t *testing.T) {
	texts := files{
		"m.tmx":  tmx(2, 1, props("name", "Café"), grass, csvLayer("L", "\n\t1,\n\t2\n")),
		"m.json": tmj("\n\t"+`"properties":{"name":"Café"},`, `{"type":"tilelayer","name":"L","data":[1,`+"\n\t2,0,0]}"),
		"m.yaml": "name: Café\ntilesets:\n\tgrass: g.png\nlegend:\n\ta: 0\n\tb: 1\nlayers:\n- name: L\n\trows: |\n\t\tab\n",
	}
	for name, text := range texts {
		wide := "\xff\xfe"
		for _, unit := range utf16.Encode([]rune(text)) {
			wide += string([]byte{byte(unit), byte(unit >> 8)})
		}
		for what, variant := range map[string]string{
			"plain": text, "BOM": "\ufeff" + text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"),
			"no-break spaces": strings.ReplaceAll(text, ": ", ":\u00a0"), "UTF-16": wide, "Windows-1252": strings.ReplaceAll(text, "é", "\xe9"),
		} {
			m := files{"m" + strings.ToUpper(name[1:]): variant}.one(t)
			equal(t, name+" "+what, tiles(m), []string{"L 0,0 grass:0", "L 1,0 grass:1"})
			equal(t, name+" "+what, m.Layout.Props["name"], any("Café"))
		}
	}
}

func TestPathsAreFoundAsWindowsAndMacOSWould(t *testing.T) {
	all, problems := readDir(t, files{
		"my maps/Île 50%.tmx":       tmx(1, 1, `<tileset firstgid="1" source="..\Tile Sets\FORÊT.tsx"/>`, csvLayer("L", "1")),
		"tile sets/fore\u0302t.TSX": `<tileset name="t" tilewidth="16" tileheight="16"><image source=".\Art.PNG"/></tileset>`,
		"tile sets/art.png":         sheet(16, 16, 0),
	}.write(t))
	equal(t, "problems", len(problems), 0)
	equal(t, "assets", len(all["my maps/Île 50%"].Assets), 2)
}

func TestOtherFilesAreIgnored(t *testing.T) {
	f := files{
		"m.tmx": dot(0), "m.json": `{"type":"tileset","tilewidth":16}`, "package.json": `{"broken`, "list.json": `[1]`,
		"ci.yml": "jobs: [a]", "chart.yaml": "rows: 3", "bad.yaml": "a: [", "empty.json": "", "notes.txt": "<map>",
	}
	for _, name := range []string{
		"m.tmx~", "m.tmx.bak", "m.bak.tmx", ".#m.tmx", "._m.tmx", "#m.tmx#", "m_REMOTE_412.tmx", ".git/x.tmx",
		"_draft.tmx", "_old/m.tmx", "p/backups/p.ldtk", "node_modules/x/x.tmx",
	} {
		f[name] = "<map"
	}
	dir := f.write(t)
	all, problems := readDir(t, dir)
	equal(t, "maps", slices.Collect(maps.Keys(all)), []string{"m"})
	equal(t, "problems", len(problems), 0)
	names, err := Names(dir)
	must(t, err)
	equal(t, "names", names, []string{"m"})
}

func TestErrorsSayWhereAndHoldNoOtherMapBack(t *testing.T) {
	uses := func(source string) string {
		return tmx(1, 1, `<tileset firstgid="1" source="`+source+`"/>`, csvLayer("L", "1"))
	}
	for want, f := range map[string]files{
		`m.tmx:3: the XML is broken`:                                 {"m.tmx": tmx(1, 1, grass, "<layer></group>")},
		`m.tmx:1: the file is empty`:                                 {"m.tmx": "\n"},
		`m.tmx:1: the file holds a <html>`:                           {"m.tmx": "<html/>"},
		`m.tmx:5: layer "L" cannot be read: "x"`:                     {"m.tmx": tmx(2, 2, grass, csvLayer("L", "\n1,1,\n1,x"))},
		`m.tmx:3: layer "L" cannot be read: it has 3`:                {"m.tmx": tmx(2, 2, grass, csvLayer("L", "1,1,1"))},
		`"4294967296" is not a tile number`:                          {"m.tmx": tmx(1, 1, grass, csvLayer("L", "4294967296"))},
		`its zlib data is damaged`:                                   {"m.tmx": tmx(2, 1, grass, packedLayer("zlib", pack("zlib", 1, 2)[:12]))},
		`m.tmx:2: tile 5 at 0, 0 in layer "L" belongs to no tileset`: {"m.tmx": tmx(1, 1, csvLayer("L", "5"))},
		`m.tmx:2: x is "NaN"`:                                        {"m.tmx": tmx(1, 1, objectLayer("O", `<object x="NaN"/>`))},
		`m.tmx:2: tileset "t.tsx" is missing`:                        {"m.tmx": uses("t.tsx")},
		`t.tsx:2: the XML is broken`:                                 {"m.tmx": uses("t.tsx"), "t.tsx": "<tileset>\n<"},
		`"../t.tsx" lies outside the content folder`:                 {"m.tmx": uses("../t.tsx")},
		`t.tsx" lies outside the content folder`:                     {"m.tmx": uses(`C:\maps\t.tsx`)},
		`m.tmx:2: image "/t.png" lies outside`:                       {"m.tmx": tmx(1, 1, `<imagelayer><image source="/t.png"/></imagelayer>`)},
		`m.json:2: the JSON is broken`:                               {"m.json": "{\"layers\":[{\"type\":\"tilelayer\",\n,"},
		`m.tmj and m.tmx both hold a map named "m"`:                  {"m.tmx": dot(0), "m.tmj": tmj("", "")},
		`m.ldtk:1: the file is not an LDtk project`:                  {"m.ldtk": "{}"},
		`w.world:1: "(" is not a regular expression`:                 {"w.world": `{"patterns":[{"regexp":"("}]}`},
	} {
		f["good.tmx"] = dot(0)
		all, problems := readDir(t, f.write(t))
		hasProblem(t, problems, want)
		if CountErrors(problems) == 0 || len(all) != 1 || all["good"] == nil {
			t.Errorf("%s: maps %v, problems %v", want, all, problems)
		}
	}
}

func TestWarningsStillPublishAndServeOnlyImages(t *testing.T) {
	whole := sheet(16, 16, 0)
	all, problems := readDir(t, files{
		"m.tmx": tmx(1, 1, `<tileset firstgid="1" name="t" tilewidth="16" tileheight="16"><image source="gone.png"/></tileset>`,
			`<tileset firstgid="9" source="unused.tsx"/>`, `<imagelayer><image source="notes.txt"/></imagelayer>`,
			`<imagelayer><image source="half.png"/></imagelayer>`, csvLayer("L", "1")),
		"notes.txt": "not for players", "half.png": whole[:len(whole)-9],
	}.write(t))
	hasProblem(t, problems, `m.tmx:2: warning: image "gone.png" is missing`)
	hasProblem(t, problems, `m.tmx:3: warning: tileset "unused.tsx" is missing`)
	hasProblem(t, problems, `m.tmx:4: warning`, "not a PNG")
	hasProblem(t, problems, `m.tmx:5: warning`, "cut short")
	equal(t, "tiles", tiles(all["m"]), []string{"L 0,0 t:0"})
	equal(t, "assets", len(all["m"].Assets), 1)
}

func TestLinksAreFollowedOnlyInsideTheFolder(t *testing.T) {
	shows := func(source string) string { return tmx(1, 1, `<imagelayer><image source="`+source+`"/></imagelayer>`) }
	dir := files{"in.tmx": shows("alias/a.png"), "file.tmx": shows("b.png"), "folder.tmx": shows("up/b.png"), "art/a.png": sheet(1, 1, 0)}.write(t)
	files{"b.png": sheet(1, 1, 1), "m.tmx": dot(0)}.writeTo(t, filepath.Dir(dir))
	for name, target := range map[string]string{"alias": "art", "art/loop": "..", "b.png": "../b.png", "up": "..", "out.tmx": "../m.tmx"} {
		if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
			t.Skip(err)
		}
	}
	all, problems := readDir(t, dir)
	equal(t, "maps", slices.Collect(maps.Keys(all)), []string{"in"})
	equal(t, "assets", len(all["in"].Assets), 1)
	for _, file := range []string{"file.tmx", "folder.tmx", "out.tmx"} {
		hasProblem(t, problems, file+":", "outside the content folder")
	}
}

func TestReadMap(t *testing.T) {
	dir := files{"maps/town.tmx": dot(3), "maps/broken.tmx": "<map"}.write(t)
	m, err := ReadMap(dir, "maps/town")
	must(t, err)
	equal(t, "tiles", tiles(m), []string{"L 0,0 grass:3"})
	var p Problem
	if _, err = ReadMap(dir, "maps/broken"); !errors.As(err, &p) || p.File != "maps/broken.tmx" {
		t.Errorf("broken map: %v", err)
	}
	if _, err = ReadMap(dir, "town.tmx"); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), `did you mean "maps/town"`) {
		t.Errorf("unknown map: %v", err)
	}
	if _, err = Read(filepath.Join(dir, "nowhere"), nil); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("unknown folder: %v", err)
	}
}

func TestFingerprintFollowsTheMapsOwnFiles(t *testing.T) {
	f := files{"m.tmx": tmx(1, 1, `<tileset firstgid="1" source="t.tsx"/>`), "t.tsx": `<tileset name="a"/>`}
	first := f.one(t).Fingerprint
	f["other.tmx"] = dot(0)
	equal(t, "with another map", f.one(t).Fingerprint, first)
	if f["t.tsx"] = `<tileset name="b"/>`; f.one(t).Fingerprint == first {
		t.Error("an edited tileset kept the fingerprint")
	}
}
