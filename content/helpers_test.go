package content

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/everacre/everacre/patch"
)

// files is a content folder: each file's text by its path.
type files map[string]string

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f files) writeTo(t testing.TB, dir string) {
	t.Helper()
	for name, text := range f {
		path := filepath.Join(dir, filepath.FromSlash(name))
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
}

func (f files) write(t testing.TB) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "world")
	must(t, os.Mkdir(dir, 0o755))
	f.writeTo(t, dir)
	return dir
}

// readDir reads a folder, and checks that all it yields could be published.
func readDir(t testing.TB, dir string) (map[string]*Map, []Problem) {
	t.Helper()
	all := map[string]*Map{}
	problems, err := Read(dir, func(m *Map) error {
		all[m.Name] = m
		checkMap(t, m)
		return nil
	})
	must(t, err)
	for _, p := range problems {
		if p.File == "" || p.Line < 1 || p.What == "" || p.Fix == "" || p.Fix == ourFault || strings.Contains(p.Error(), "\n") {
			t.Errorf("incomplete problem %+v", p)
		}
	}
	return all, problems
}

func checkMap(t testing.TB, m *Map) {
	t.Helper()
	_, err := m.Layout.Bytes()
	must(t, err)
	_, err = json.Marshal(m.Rules)
	must(t, err)
	for at, z := range m.Zones {
		if _, err := z.Bytes(); err != nil || z.Empty() {
			t.Fatalf("%s: zone %v is empty or invalid: %v", m.Name, at, err)
		}
	}
	for hash, asset := range m.Assets {
		if data, err := asset.Read(); err != nil || patch.Sum(data) != hash {
			t.Fatalf("%s: asset %v does not have its hash: %v", m.Name, hash, err)
		}
	}
}

// sound reads a folder that must have no errors.
func (f files) sound(t testing.TB) map[string]*Map {
	t.Helper()
	all, problems := readDir(t, f.write(t))
	if CountErrors(problems) > 0 {
		t.Fatalf("errors: %v", problems)
	}
	return all
}

// one reads a folder that must have no errors, and a map named "m".
func (f files) one(t testing.TB) *Map {
	t.Helper()
	m := f.sound(t)["m"]
	if m == nil {
		t.Fatal("there is no map m")
	}
	return m
}

// tiles lists "layer x,y tileset:index flips" by layer, row and column.
func tiles(m *Map) []string {
	type line struct {
		layer, y, x int
		text        string
	}
	var lines []line
	add := func(at patch.Coord, id patch.LayerID, x, y int32, tile patch.Tile, extra string) {
		layer := slices.IndexFunc(m.Layout.Layers, func(l patch.Layer) bool { return l.ID == id })
		set := slices.IndexFunc(m.Layout.Tilesets, func(s patch.TilesetRef) bool { return s.ID == tile.Tileset })
		x, y = at.X*m.Layout.ZoneSize+x, at.Y*m.Layout.ZoneSize+y
		text := fmt.Sprintf("%s %d,%d %s:%d", m.Layout.Layers[layer].Name, x, y, m.Layout.Tilesets[set].Name, tile.Index)
		for i, letter := range "hvdr" {
			if tile.Flip&(1<<i) != 0 {
				text += string(letter)
			}
		}
		lines = append(lines, line{layer, int(y), int(x), text + extra})
	}
	for at, z := range m.Zones {
		for _, plane := range z.Planes {
			for i, tile := range plane.Cells {
				if tile.Tileset != 0 {
					add(at, plane.Layer, int32(i)%z.Size, int32(i)/z.Size, tile, "")
				}
			}
		}
		for _, d := range z.Decals {
			add(at, d.Layer, d.X, d.Y, d.Tile, fmt.Sprintf(" +%d,%d/%d", d.DX, d.DY, d.Transparency))
		}
	}
	slices.SortStableFunc(lines, func(a, b line) int { return slices.Compare([]int{a.layer, a.y, a.x}, []int{b.layer, b.y, b.x}) })
	texts := []string{}
	for _, l := range lines {
		texts = append(texts, l.text)
	}
	return texts
}

func solidAt(m *Map, x, y int32) bool {
	zx, ix := patch.Locate(x, m.Layout.ZoneSize)
	zy, iy := patch.Locate(y, m.Layout.ZoneSize)
	z := m.Zones[patch.Coord{X: zx, Y: zy}]
	return z != nil && z.Solid != nil && z.Solid[iy*z.Size+ix]
}

// walls draws a map's collision, with its rows joined by spaces.
func walls(m *Map) string {
	var picture strings.Builder
	for b, y := m.Layout.Bounds, int32(0); y < b.Height; y++ {
		for x := range b.Width {
			picture.WriteByte(map[bool]byte{false: '.', true: '#'}[solidAt(m, b.X+x, b.Y+y)])
		}
		picture.WriteByte(' ')
	}
	return strings.TrimSpace(picture.String())
}

func entities(m *Map) map[string]patch.Entity {
	all := map[string]patch.Entity{}
	for _, z := range m.Zones {
		for _, e := range z.Entities {
			all[e.ID] = e
		}
	}
	return all
}

func zoneHashes(t testing.TB, m *Map) map[patch.Coord]patch.Hash {
	t.Helper()
	hashes := map[patch.Coord]patch.Hash{}
	for at, z := range m.Zones {
		hash, err := z.Hash()
		must(t, err)
		hashes[at] = hash
	}
	return hashes
}

func definition(t testing.TB, m *Map, name string) (def patch.Tileset) {
	t.Helper()
	for _, ref := range m.Layout.Tilesets {
		if ref.Name == name {
			hash, err := patch.ParseHash(ref.Asset)
			must(t, err)
			data, err := m.Assets[hash].Read()
			must(t, err)
			must(t, json.Unmarshal(data, &def))
			return def
		}
	}
	t.Fatalf("%s has no tileset %q", m.Name, name)
	return def
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

// hasProblem checks that some problem's text holds all the parts.
func hasProblem(t testing.TB, problems []Problem, parts ...string) {
	t.Helper()
	for _, p := range problems {
		if !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(p.Error(), part) }) {
			return
		}
	}
	t.Errorf("no problem says %q in %v", parts, problems)
}

// sheet returns a PNG whose bytes depend on shade.
func sheet(width, height int, shade byte) string {
	picture := image.NewGray(image.Rect(0, 0, width, height))
	picture.Pix[0] = shade
	var out bytes.Buffer
	if err := png.Encode(&out, picture); err != nil {
		panic(err)
	}
	return out.String()
}

const grass = `<tileset firstgid="1" name="grass" tilewidth="16" tileheight="16"/>`

// tmx returns a map of 16-pixel tiles whose first part is on line 2, and so on.
func tmx(width, height int, parts ...string) string {
	return fmt.Sprintf(`<map orientation="orthogonal" width="%d" height="%d" tilewidth="16" tileheight="16">`, width, height) +
		"\n" + strings.Join(parts, "\n") + "\n</map>\n"
}

func csvLayer(name, cells string) string {
	return fmt.Sprintf(`<layer name=%q><data encoding="csv">%s</data></layer>`, name, cells)
}

func objectLayer(name string, objects ...string) string {
	return fmt.Sprintf(`<objectgroup name=%q>%s</objectgroup>`, name, strings.Join(objects, ""))
}

// props returns untyped properties from names and values in turn.
func props(pairs ...string) string {
	text := "<properties>"
	for i := 0; i < len(pairs); i += 2 {
		text += fmt.Sprintf(`<property name=%q value=%q/>`, pairs[i], pairs[i+1])
	}
	return text + "</properties>"
}

func object(attrs string, pairs ...string) string {
	return "<object " + attrs + ">" + props(pairs...) + "</object>"
}

// dot returns a map of one cell, which holds the tile with the given index.
func dot(index int) string { return tmx(1, 1, grass, csvLayer("L", fmt.Sprint(index+1))) }

// shared returns a folder of samples that lies beside the repository.
func shared(t testing.TB, name string) string {
	t.Helper()
	dir := filepath.Join("..", "..", "shared", "data", name)
	if _, err := os.Stat(dir); err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("the samples are missing: %v", err)
	}
	return dir
}
