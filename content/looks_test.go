package content

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/everacre/everacre/content/internal/looks"
	"github.com/everacre/everacre/patch"
)

type lookReceiver struct {
	receiver
	looks *Looks
}

func (r *lookReceiver) PublishLooks(l Looks) error { r.looks = &l; return nil }

func readLooks(t *testing.T, yaml string) (*Looks, []Problem) {
	t.Helper()
	maps := 0
	sink := &lookReceiver{receiver: receiver{use: func(*Map) error { maps++; return nil }}}
	l := newLibrary(files{
		"m.tmx": dot(0), "world.yaml": yaml, "art/sheet.png": sheet(64, 32, 0),
		"art/crops.tsx": `<tileset name="crops" tilewidth="16" tileheight="16"><image source="sheet.png"/>
			<tile id="3" type="Wheat"><properties><property name="_price" value="7"/></properties></tile></tileset>`,
	}.write(t), nil, sink)
	must(t, scan(l.folder))
	problems := l.update(time.Now(), nil)
	equal(t, "maps that are published whatever the looks", maps, 1)
	return sink.looks, problems
}

func TestLooksBecomeAssets(t *testing.T) {
	got, problems := readLooks(t, `looks:
  _sheet: &sheet {image: art\Sheet.png, tile-width: 16}
  Slime: {<<: *sheet, directions: [down, Up Left]}
  bat: {<<: *sheet, tile: 1, directions: {right: 4}, animations: {Hurt: {frames: [1, 2], ms: 80, once: yes}}, scale: 2, offset: {y: -3}}
  wheat: {tileset: art/crops.tsx, tile: wheat}
  player: [person, art/sheet.png]
`)
	equal(t, "problems", problems, nil)
	read := func(hash patch.Hash, into any) {
		data, err := got.Assets[hash].Read()
		must(t, err)
		must(t, json.Unmarshal(data, into))
	}
	var doc looks.Document
	read(got.Document, &doc)
	equal(t, "looks", doc.Looks, map[string][]looks.Look{
		"slime": {{
			Tileset: 1, Directions: map[string]uint32{"down": 0, "up_left": 4},
			Animations: map[string]looks.Animation{"walk": {Frames: []uint32{0, 1, 2, 3}, Milliseconds: 150}},
		}},
		"bat": {{
			Tileset: 2, Tile: 1, Directions: map[string]uint32{"right": 4}, Scale: 2, Offset: patch.Point{Y: -3},
			Animations: map[string]looks.Animation{"hurt": {Frames: []uint32{1, 2}, Milliseconds: 80, Once: true}},
		}},
		"wheat":  {{Tileset: 3, Tile: 3}},
		"player": {{Stock: "person"}, {Tileset: 4}},
	})
	hash, err := patch.ParseHash(doc.Tilesets[2].Asset)
	must(t, err)
	var crops patch.Tileset
	read(hash, &crops)
	equal(t, "the public part of a tile", crops.Tiles, []patch.TileInfo{{Index: 3, Type: "Wheat"}})
}

func TestAMistakeInALookHasItsLine(t *testing.T) {
	const cut = "image: art/sheet.png, tile_width: 16, "
	for look, what := range map[string]string{
		"art/shet.png":                              "is missing",
		"../sheet.png":                              "outside",
		"art/none.tsx":                              "is missing",
		"dragon":                                    "is not a picture",
		"{tile: 1}":                                 "needs one file",
		"{image: art/sheet.png, tile: 1}":           "how to cut",
		"{image: art/sheet.png, sacle: 1}":          `did you mean "scale"`,
		"{tileset: art/crops.tsx, tile: weat}":      `did you mean "Wheat"`,
		"{tileset: art/crops.tsx, margin: 1}":       "does not apply",
		"{image: art/sheet.png, tile_width: 65}":    "holds no tile",
		"{" + cut + "tile: 8}":                      "needs tile 8, and the picture has 8",
		"{" + cut + "directions: [down, left, up]}": "needs tile 8",
		"{" + cut + "directions: [donw]}":           "is not a direction",
		"{" + cut + "animations: {walk: [0, 9]}}":   "needs tile 9",
		"{" + cut + "animations: {walk: []}}":       "needs 1 to 256 frames",
		"{" + cut + "animations: {walk: [0, -1]}}":  "is not a whole number",
		"{" + cut + "scale: 0}":                     "a scale is above 0",
	} {
		got, problems := readLooks(t, "looks:\n  ok: token\n  bad: "+look+"\n")
		hasProblem(t, problems, "world.yaml:3", what)
		equal(t, look+" is published", got != nil, CountErrors(problems) == 0)
	}
}

func FuzzLooks(f *testing.F) {
	fuzzFile(f, "world.yaml", "looks: {a: [art.png, token], b: {tileset: coast.tsx, tile: 1, directions: [up]}}",
		"looks: {a: {image: art.png, tile_width: 8, directions: {left: 1}, animations: {w: {frames: [1], ms: 1}}}}")
}
