package content

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/everacre/everacre/patch"
)

func pack(compression string, gids ...uint32) string {
	raw, _ := binary.Append(nil, binary.LittleEndian, gids)
	var out bytes.Buffer
	var w io.WriteCloser
	switch compression {
	case "gzip":
		w = gzip.NewWriter(&out)
	case "zlib":
		w = zlib.NewWriter(&out)
	case "zstd":
		w, _ = zstd.NewWriter(&out, zstd.WithEncoderConcurrency(1))
	default:
		return base64.StdEncoding.EncodeToString(raw)
	}
	_, _ = w.Write(raw)
	_ = w.Close()
	return base64.StdEncoding.EncodeToString(out.Bytes())
}

func packedLayer(compression, data string) string {
	return fmt.Sprintf("<layer name=\"L\"><data encoding=\"base64\" compression=%q>\n   %s\n  </data></layer>", compression, data)
}

func tmj(members, layers string) string {
	return `{"width":2,"height":2,"tilewidth":16,"tileheight":16,` + members +
		`"tilesets":[{"firstgid":1,"name":"grass","tilewidth":16,"tileheight":16}],"layers":[` + layers + `]}`
}

func TestEveryEncodingGivesTheSameZones(t *testing.T) {
	gids := []uint32{1, 0, 0x80000002, 0xf0000003}
	folders := []files{
		{"m.tmx": tmx(2, 2, grass, csvLayer("L", "1,0,\n2147483650,4026531843"))},
		{"m.tmx": tmx(2, 2, grass, csvLayer("L", "1, 0,<!-- x -->&#10;<![CDATA[2147483650]]>,4026531843,"))},
		{"m.tmx": tmx(2, 2, grass, `<layer name="L"><data> <tile gid="1"/> <tile/><tile gid="2147483650"></tile><tile gid="4026531843"/></data></layer>`)},
		{"m.json": tmj("", `{"type":"tilelayer","name":"L","data":[1.0, 0.0, 2147483650, 4026531843]}`)},
	}
	for _, c := range []string{"", "gzip", "zlib", "zstd"} {
		escaped := strings.ReplaceAll(pack(c, gids...), "/", `\/`)
		folders = append(folders,
			files{"m.tmx": tmx(2, 2, grass, packedLayer(c, pack(c, gids...)))},
			files{"m.tmj": tmj("", `{"type":"tilelayer","name":"L","encoding":"base64","compression":"`+c+`","data":"`+escaped+`"}`)})
	}
	first := folders[0].one(t)
	for _, f := range folders {
		m := f.one(t)
		// The last tile also shows that the fourth flip bit leaves the index.
		equal(t, fmt.Sprint(f), tiles(m), []string{"L 0,0 grass:0", "L 0,1 grass:1h", "L 1,1 grass:2hvdr"})
		equal(t, "zones", zoneHashes(t, m), zoneHashes(t, first))
		equal(t, "layout", m.Layout, first.Layout)
	}
}

func TestInfiniteJSONWithoutEncodingHasEveryChunk(t *testing.T) {
	m := files{"m.tmj": tmj(`"infinite":true,`, `{"type":"tilelayer","name":"L","startx":-34,"width":99,"height":99,"chunks":[
		{"x":-34,"y":-2,"width":2,"height":1,"data":[0,1]},{"x":63,"y":40,"width":2,"height":1,"data":[2,3]}]}`)}.one(t)
	equal(t, "tiles", tiles(m), []string{"L -33,-2 grass:0", "L 63,40 grass:1", "L 64,40 grass:2"})
	equal(t, "bounds", m.Layout.Bounds, patch.Rect{X: -33, Y: -2, Width: 98, Height: 43})
	equal(t, "zones", len(m.Zones), 3)
}

func TestEmptyCompressedLayer(t *testing.T) {
	for _, c := range []string{"gzip", "zlib", "zstd"} {
		for _, layer := range []string{packedLayer(c, ""), packedLayer(c, pack(c)), `<layer><data encoding="base64" compression="` + c + `"/></layer>`} {
			m := files{"m.tmx": tmx(1, 1, grass, layer, csvLayer("Next", "1"))}.one(t)
			equal(t, layer, tiles(m), []string{"Next 0,0 grass:0"})
		}
	}
}

func TestPropertiesAreTypedAndTheSameInBothForms(t *testing.T) {
	xml := files{"m.tmx": tmx(2, 2, "<properties><property name=\"lines\">one\r\n &lt;two&gt;</property>"+`
		<property name="n" type="int" value="3"/><property name="b" type="bool" value="true"/><property name="s" value="007"/>
		<property name="c" type="class"><properties><property name="f" type="float" value="1.5"/><property name="_x" value="y"/></properties></property>
		<property name="l" type="list"><item type="object" value="4"/><item type="list"><item value="a"/></item></property></properties>`)}.one(t)
	json := files{"m.tmj": tmj(`"properties":[{"name":"lines","type":"string","value":"one\n <two>"},{"name":"n","type":"int","value":3},
		{"name":"b","type":"bool","value":true},{"name":"s","value":"007"},{"name":"c","type":"class","value":{"f":1.5,"_x":"y"}},
		{"name":"l","type":"list","value":[{"type":"object","value":4},{"type":"list","value":[{"type":"string","value":"a"}]}]}],`, "")}.one(t)
	want := map[string]any{"lines": "one\n <two>", "n": 3.0, "b": true, "s": "007", "c": map[string]any{"f": 1.5}, "l": []any{4.0, []any{"a"}}}
	equal(t, "XML", xml.Layout.Props, want)
	equal(t, "JSON", json.Layout.Props, want)
}

func TestTilesetIsChosenByFirstGID(t *testing.T) {
	m := files{
		"m.tmx": tmx(5, 1, `<tileset firstgid="100" name="c" tilewidth="16" tileheight="16"/>`, grass,
			`<tileset firstgid="11" name="gaps" tilecount="2"><tile id="0"><image source="a.png"/></tile><tile id="70" x="1" width="4"><image source="a.png"/></tile></tileset>`,
			`<tileset firstgid="900" name="unused" tilewidth="16" tileheight="16"/>`, csvLayer("L", "10,11,81,100,2147483748")),
		"a.png": sheet(8, 9, 0),
	}.one(t)
	equal(t, "tiles", tiles(m), []string{"L 0,0 grass:9", "L 1,0 gaps:0", "L 2,0 gaps:70", "L 3,0 c:0", "L 4,0 c:0h"})
	equal(t, "tilesets", len(m.Layout.Tilesets), 3)
	equal(t, "crop", definition(t, m, "gaps").Tiles[1].Image.Crop, patch.Rect{X: 1, Width: 4, Height: 9})
}

func TestSheetIsCutByItsRealSize(t *testing.T) {
	def := definition(t, files{
		"m.tmx": tmx(1, 1, `<tileset firstgid="1" source="t.tsj"/>`, csvLayer("L", "1")),
		"t.tsj": `{"name":"t","tilewidth":16,"tileheight":16,"margin":1,"spacing":1,"columns":2,"image":"t.png","imagewidth":35,
			"transparentcolor":"#FF00FF","tiles":[{"id":0,"class":"sea","animation":[{"tileid":1,"duration":90}]}]}`,
		"t.png": sheet(69, 18, 0),
	}.one(t), "t")
	equal(t, "columns", def.Columns, 4)
	equal(t, "image", *def.Image, patch.Image{Asset: patch.Sum([]byte(sheet(69, 18, 0))).String(), Width: 69, Height: 18, Transparent: "#ff00ff"})
	equal(t, "tiles", def.Tiles, []patch.TileInfo{{Type: "sea", Animation: []patch.Frame{{Index: 1, Milliseconds: 90}}}})
}

func TestObjects(t *testing.T) {
	m := files{
		"m.tmx": tmx(9, 9, `<tileset firstgid="1" name="grass" tilewidth="16" tileheight="32"><tile id="1" type="tree">`+props("age", "9")+`</tile></tileset>`,
			objectLayer("O",
				`<object id="1" gid="3221225474" x="32" y="64"/>`,
				`<object id="2" gid="1" x="32" y="64" width="16" height="32" rotation="90"/>`,
				`<object id="3" class="path" x="16" y="8" visible="0"><polyline points="0,0 32,-8"/></object>`,
				`<object id="4" x="-8" y="0"><text bold="1" color="#80ff0000">Hi</text></object>`,
				object(`id="5" template="parts/chest.tx" x="0" y="16" width="32"`, "gold", "2"))),
		"parts/chest.tx":  `<template><tileset firstgid="7" source="items.tsx"/>` + object(`name="Chest" gid="9" width="16" height="16"`, "gold", "1", "key", "red") + `</template>`,
		"parts/items.tsx": `<tileset name="items" tilewidth="16" tileheight="16" objectalignment="center"/>`,
	}.one(t)
	equal(t, "entities", entities(m), map[string]patch.Entity{
		"1": {ID: "1", Layer: 1, Type: "tree", X: 2, Y: 2, Width: 1, Height: 2, Tile: patch.Tile{Tileset: 1, Index: 1, Flip: 3}, Props: map[string]any{"age": "9"}},
		"2": {ID: "2", Layer: 1, X: 4, Y: 4, Width: 1, Height: 2, Rotation: 90, Tile: patch.Tile{Tileset: 1}},
		"3": {ID: "3", Layer: 1, Type: "path", X: 1, Y: .5, Hidden: true, Shape: "polyline", Points: []patch.Point{{}, {X: 2, Y: -.5}}},
		"4": {ID: "4", Layer: 1, X: -.5, Shape: "text", Look: map[string]any{"text": "Hi", "bold": true, "color": "#ff000080"}},
		"5": {ID: "5", Layer: 1, Name: "Chest", X: -1, Y: .5, Width: 2, Height: 1, Tile: patch.Tile{Tileset: 2, Index: 2}, Props: map[string]any{"gold": "2", "key": "red"}},
	})
}

func TestFractionsSurviveAChangeOfForm(t *testing.T) {
	xml := files{"m.tmx": tmx(2, 2, `<objectgroup name="O" opacity="0.49"><object id="1" x="46.3333" y="136.667"/></objectgroup>`)}.one(t)
	json := files{"m.tmj": tmj("", `{"type":"objectgroup","name":"O","opacity":0.490000009536743,"objects":[{"id":1,"x":46.3333333333333,"y":136.666666666667}]}`)}.one(t)
	equal(t, "zones", zoneHashes(t, json), zoneHashes(t, xml))
	equal(t, "layout", json.Layout, xml.Layout)
}

func TestIsometricObjectsAreInTileHeights(t *testing.T) {
	m := files{"m.tmx": `<map orientation="isometric" width="9" height="9" tilewidth="64" tileheight="32">` + objectLayer("O", `<object id="1" x="96" y="64"/>`) + `</map>`}.one(t)
	equal(t, "entity", entities(m)["1"], patch.Entity{ID: "1", Layer: 1, X: 3, Y: 2})
}

func TestLayersInheritFromGroups(t *testing.T) {
	m := files{"m.tmx": tmx(1, 1, grass, `<group name="Town" opacity="0.5" visible="0" offsetx="2" parallaxx="2" tintcolor="#ff8000"><group name="In">
		<layer name="Floor" opacity="0.5" offsetx="3" tintcolor="#80ffff"/></group></group>`,
		csvLayer("Overworld", "1"), csvLayer("Fringe", "0"), csvLayer("Birds", "0"), csvLayer("Overworld", "2"))}.one(t)
	equal(t, "layer", m.Layout.Layers[0], patch.Layer{
		ID: 1, Name: "Town/In/Floor", Kind: "tiles", Hidden: true, Opacity: .25, Tint: "#808000",
		Offset: patch.Point{X: 5}, Parallax: &patch.Point{X: 2, Y: 1},
	})
	for i, want := range []string{"", "", "fringe", "over"} {
		equal(t, m.Layout.Layers[i].Name, m.Layout.Layers[i].Depth, want)
	}
	equal(t, "repeated names", tiles(m), []string{"Overworld 0,0 grass:0", "Overworld 0,0 grass:1"})
}

func TestAGroupsClassMakesItsLayersBlock(t *testing.T) {
	m := files{"m.tmx": tmx(2, 1, grass, `<group name="Rocks" class="collision">`, csvLayer("A", "1,0"), `</group>`, csvLayer("B", "0,1"))}.one(t)
	equal(t, "walls", walls(m), "#.")
}

func TestTheParallaxOriginMovesOnlyLayersWithParallax(t *testing.T) {
	text := tmx(1, 1, `<group parallaxx="0.5" offsetx="3"><layer parallaxx="0.5" parallaxy="2"/></group>`, `<layer offsety="1"/>`)
	m := files{"m.tmx": strings.Replace(text, "<map ", `<map parallaxoriginx="320" parallaxoriginy="-8" `, 1)}.one(t)
	equal(t, "offset", m.Layout.Layers[0].Offset, patch.Point{X: 3 - 240, Y: -8})
	equal(t, "offset without parallax", m.Layout.Layers[1].Offset, patch.Point{Y: 1})
}

func TestAWorldsMultiplierMayBeZero(t *testing.T) {
	all := files{
		"m_0_1.tmx": dot(0), "m_1_5.tmx": dot(0),
		"w.world": `{"patterns":[{"regexp":"m_(\\d+)_(\\d+)","multiplierX":16,"multiplierY":0}]}`,
	}.sound(t)
	if n := all["m_0_1"].Rules.Neighbours; len(n) != 1 || n[0].Origin != (patch.Point{X: 1}) {
		t.Errorf("got the neighbours %v", n)
	}
}
