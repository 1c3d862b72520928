package e2e

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

// rockTile is the one tile of the tileset "things" that blocks.
const rockTile = 2

// quarry is a Tiled map of 64 by 64 that lists a tileset of which it has no tile.
type quarry struct {
	dir, file          string
	ground             int // the gid of its first cells
	rocks              []patch.Coord
	fringe, furniture  string // their names; "" leaves one out
	moreLayers, things string
}

func newQuarry(t testing.TB) *quarry {
	q := &quarry{dir: t.TempDir(), file: "quarry", ground: 1, fringe: "Fringe", furniture: "furniture", things: "things"}
	for name, side := range map[string]int{"things": 1024, "furniture": 64} {
		var file bytes.Buffer
		if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, side, side))); err != nil {
			t.Fatal(err)
		}
		apptest.WriteFile(t, filepath.Join(q.dir, name+".png"), file.Bytes())
	}
	return q
}

func (q *quarry) save(t testing.TB) {
	layer := func(name string, gid func(at patch.Coord) int) string {
		cells := make([]string, 64*64)
		for i := range cells {
			cells[i] = fmt.Sprint(gid(patch.Coord{X: int32(i % 64), Y: int32(i / 64)}))
		}
		return fmt.Sprintf(`<layer name=%q width="64" height="64"><data encoding="csv">%s</data></layer>`, name, strings.Join(cells, ","))
	}
	text := fmt.Sprintf(`<map orientation="orthogonal" width="64" height="64" tilewidth="16" tileheight="16">
<tileset firstgid="1" name=%q tilewidth="16" tileheight="16"><image source="things.png"/>
<tile id="%d" type="rock"><properties><property name="collides" type="bool" value="true"/></properties></tile></tileset>`, q.things, rockTile)
	if q.furniture != "" {
		text += fmt.Sprintf(`<tileset firstgid="5000" name=%q tilewidth="16" tileheight="16"><image source="furniture.png"/></tileset>`, q.furniture)
	}
	text += layer("Ground", func(at patch.Coord) int {
		if at.Y < 8 {
			return q.ground
		}
		return 1
	})
	if q.fringe != "" {
		text += layer(q.fringe, func(at patch.Coord) int {
			if slices.Contains(q.rocks, at) {
				return 1 + rockTile
			}
			return 0
		})
	}
	apptest.WriteFile(t, filepath.Join(q.dir, q.file+".tmx"), []byte(text+q.moreLayers+"</map>"))
}

// sees describes a cell as a player has it: the tileset and index in each layer, and
// whether it blocks.
func (p sdkPlayer) sees(x, y int32) string {
	layout := p.Layout()
	zone := p.Zone(patch.Coord{X: x / 32, Y: y / 32})
	if layout == nil || zone == nil {
		return ""
	}
	cell, words := y%32*32+x%32, []string{}
	for _, layer := range layout.Layers {
		for _, plane := range zone.Planes {
			for _, ref := range layout.Tilesets {
				if tile := plane.Cells[cell]; plane.Layer == layer.ID && tile.Tileset == ref.ID {
					words = append(words, fmt.Sprintf("%s:%s/%d", layer.Name, ref.Name, tile.Index))
				}
			}
		}
	}
	if zone.Block(int(cell)) != 0 {
		words = append(words, "solid")
	}
	return strings.Join(words, " ")
}

func (p sdkPlayer) awaitCell(x, y int32, want string) {
	p.t.Helper()
	var got string
	defer func() {
		if got != want {
			p.t.Logf("it has %q", got)
		}
	}()
	apptest.Eventually(p.t, fmt.Sprintf("(%d, %d) has %q", x, y, want), func() bool { got = p.sees(x, y); return got == want })
}

func setCells(t testing.TB, url, mapName, cells string) {
	t.Helper()
	apptest.Expect(t, http.StatusOK, url, "PATCH /v1/admin/maps/"+mapName+"/cells", apptest.AdminToken, `{"cells":[`+cells+`]}`)
}

func TestEditsOutliveSavesRenamesAndRestarts(t *testing.T) {
	q := newQuarry(t)
	q.rocks = []patch.Coord{{X: 1, Y: 1}}
	q.save(t)
	db := filepath.Join(t.TempDir(), "world.db")
	server := apptest.Start(t, "serve", q.dir, "--db", db)
	ada := playAs(t, client.New(server.URL), "Ada", nil)
	admin := func(route string) string {
		return apptest.Expect(t, http.StatusOK, server.URL, route, apptest.AdminToken, "")
	}

	picture, _ := os.ReadFile(filepath.Join(q.dir, "furniture.png"))
	apptest.Expect(t, http.StatusNotFound, server.URL, "GET /v1/assets/"+patch.Sum(picture).String(), "", "")
	history := admin("GET /v1/admin/history")
	setCells(t, server.URL, "quarry", `{"x":1,"y":1,"layer":"Fringe"}, {"x":2,"y":1,"layer":"Fringe","class":"rock"},
		{"x":3,"y":1,"layer":"Fringe","tileset":"furniture","tile":5}, {"x":4,"y":1,"layer":"Ground","tileset":"things","tile":9,"solid":true}`)
	ada.awaitCell(1, 1, "Ground:things/0")
	ada.awaitCell(2, 1, "Ground:things/0 Fringe:things/2 solid")
	ada.awaitCell(3, 1, "Ground:things/0 Fringe:furniture/5")
	apptest.Expect(t, http.StatusOK, server.URL, "GET /v1/assets/"+patch.Sum(picture).String(), "", "")
	if admin("GET /v1/admin/history") != history {
		t.Error("edits changed the builders' history")
	}

	q.ground, q.fringe, q.furniture, q.things = 7, "Trees", "chairs", "stuff"
	q.save(t)
	ada.awaitCell(3, 1, "Ground:stuff/6 Trees:chairs/5")
	ada.awaitCell(4, 1, "Ground:stuff/9 solid")
	if edits := admin("GET /v1/admin/maps/quarry/edits"); !strings.Contains(edits, `"edited":[33,34,35,36],"hiding":[36],"dormant":[]`) {
		t.Errorf("the console gets %s", edits)
	}

	// What is gone stays away for a few revisions, in which others could take its id.
	q.fringe, q.furniture = "", ""
	q.save(t)
	ada.awaitCell(2, 1, "Ground:stuff/6")
	q.ground = 8
	q.save(t)
	ada.awaitCell(2, 1, "Ground:stuff/7")
	q.ground, q.moreLayers = 9, `<layer name="Roof" width="64" height="64"><data encoding="csv">`+strings.Repeat("0,", 64*64-1)+`1</data></layer>`
	q.save(t)
	ada.awaitCell(2, 1, "Ground:stuff/8")
	q.fringe, q.furniture = "Trees", "chairs"
	q.save(t)
	ada.awaitCell(3, 1, "Ground:stuff/8 Trees:chairs/5")

	if err := server.Stop(); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(filepath.Join(q.dir, "quarry.tmx"), filepath.Join(q.dir, "pit.tmx")); err != nil {
		t.Fatal(err)
	}
	server = apptest.Start(t, "serve", q.dir, "--db", db)
	bob := playAs(t, client.New(server.URL), "Bob", nil)
	if got, want := bob.sees(2, 1), "Ground:stuff/8 Trees:stuff/2 solid"; got != want {
		t.Errorf("on entering, Bob has %q; want %q", got, want)
	}
	if cleared := admin("DELETE /v1/admin/maps/pit/edits?x=-5&y=0&width=8&height=2"); !strings.Contains(cleared, `"cleared":2`) {
		t.Errorf("clearing answers %s", cleared)
	}
	bob.awaitCell(1, 1, "Ground:stuff/8 Trees:stuff/2 solid")
	bob.awaitCell(2, 1, "Ground:stuff/8")
	bob.awaitCell(3, 1, "Ground:stuff/8 Trees:chairs/5")
}

func TestWrongRequestsForEditsAreRefused(t *testing.T) {
	q := newQuarry(t)
	q.save(t)
	server := embed(t, q.dir, nil)
	const good = `{"x":1,"y":1,"solid":true},`
	for cell, want := range map[string]string{
		`{"y":1,"solid":true}`:                                          "cells[1]: it needs x and y",
		`{"x":1,"y":1}`:                                                 "it needs a layer, solid, or both",
		`{"x":1,"y":1,"tileset":"things","tile":1}`:                     "needs a layer",
		`{"x":1,"y":1,"layer":"Ground","tile":0}`:                       "needs a tileset",
		`{"x":1,"y":1,"layer":"Ground","tileset":"things"}`:             "needs a tile or a class",
		`{"x":1,"y":1,"layer":"Sky"}`:                                   `cells[1]: map \"quarry\" has no tile layer \"Sky\"`,
		`{"x":1,"y":1,"layer":"Ground","tileset":"things","tile":4096}`: "has no tile 4096",
		`{"x":1,"y":1,"layer":"Ground","tileset":"things","tile":-1}`:   "cannot be read",
		`{"x":1e12,"y":1,"solid":true}`:                                 "is outside map",
	} {
		answer := apptest.Expect(t, http.StatusBadRequest, server.URL(), "PATCH /v1/admin/maps/quarry/cells", apptest.AdminToken, `{"cells":[`+good+cell+`]}`)
		if !strings.Contains(answer, want) || strings.Contains(answer, "goroutine") {
			t.Errorf("%s: got %s, want %s", cell, answer, want)
		}
	}
	apptest.Expect(t, http.StatusNotFound, server.URL(), "PATCH /v1/admin/maps/moon/cells", apptest.AdminToken, `{"cells":[]}`)
	apptest.Expect(t, http.StatusBadRequest, server.URL(), "DELETE /v1/admin/maps/quarry/edits", apptest.AdminToken, "")
	apptest.Expect(t, http.StatusBadRequest, server.URL(), "DELETE /v1/admin/maps/quarry/edits?x=0&y=0&width=9", apptest.AdminToken, "")
	if edits := apptest.Expect(t, http.StatusOK, server.URL(), "GET /v1/admin/maps/quarry/edits", apptest.AdminToken, ""); !strings.Contains(edits, `"zones":[]`) {
		t.Errorf("a refused request left %s", edits)
	}
}

func TestOnlyThoseInAnInstanceGetItsEdits(t *testing.T) {
	q := newQuarry(t)
	q.save(t)
	server := embed(t, q.dir, nil)
	ada, bob := playAs(t, client.New(server.URL()), "Ada", nil), playAs(t, client.New(server.URL()), "Bob", nil)
	var house string
	err := server.Apply(func(tx *world.Tx) (err error) {
		if house, err = tx.OpenInstance("quarry"); err != nil {
			return err
		}
		tx.SetTile(world.Place{Map: house, Point: world.Point{X: 2, Y: 1}}, "Fringe", world.Tile{Class: "rock"})
		tx.SetSolid(world.Place{Map: "quarry", Point: world.Point{X: 3, Y: 1}}, true)
		return tx.Entity(ada.ID()).Teleport(world.Place{Map: house, Point: world.Point{X: 9, Y: 9}})
	})
	if err != nil {
		t.Fatal(err)
	}
	ada.awaitCell(2, 1, "Ground:things/0 Fringe:things/2 solid")
	ada.awaitCell(3, 1, "Ground:things/0")
	bob.awaitCell(3, 1, "Ground:things/0 solid")
	bob.awaitCell(2, 1, "Ground:things/0")
	_, pass, _ := bob.login.Pass(t.Context())
	apptest.Expect(t, http.StatusNotFound, server.URL(), "POST /v1/edits", pass, fmt.Sprintf(`{"map":%q,"zones":[{"x":0,"y":0}]}`, house))
}

// editsMeter notes each request for edits, and the size of its answer.
type editsMeter struct {
	mu    sync.Mutex
	asked []string
	bytes int
}

func (m *editsMeter) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Path != "/v1/edits" {
		return http.DefaultTransport.RoundTrip(r)
	}
	r = r.Clone(r.Context())
	r.Header.Set("Accept-Encoding", "gzip") // as it would by itself, but then it hides the size
	response, err := http.DefaultTransport.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	size := len(data)
	if unpacked, notPacked := gzip.NewReader(bytes.NewReader(data)); notPacked == nil {
		data, err = io.ReadAll(unpacked)
	}
	var reply struct{ Zones []struct{ Kind string } }
	_ = json.Unmarshal(data, &reply) // the client reports what is wrong with it
	m.mu.Lock()
	defer m.mu.Unlock()
	m.asked, m.bytes = append(m.asked, fmt.Sprint(reply.Zones)), m.bytes+size
	response.Body = io.NopCloser(bytes.NewReader(data))
	return response, err
}

func TestAClientThatReturnsGetsOnlyTheEditsThatItLacks(t *testing.T) {
	q := newQuarry(t)
	q.save(t)
	db, cacheDir, random := filepath.Join(t.TempDir(), "world.db"), t.TempDir(), rand.New(rand.NewPCG(1, 2))
	server := apptest.Start(t, "serve", q.dir, "--db", db)
	scatter := func(left, count int) {
		var cells []string
		for _, cell := range random.Perm(1024)[:count] {
			cells = append(cells, fmt.Sprintf(`{"x":%d,"y":%d,"layer":%q,"tileset":"things","tile":%d,"solid":%t}`,
				left+cell%32, cell/32, []string{"Ground", "Fringe"}[random.IntN(2)], random.IntN(4096), random.IntN(2) == 0))
		}
		setCells(t, server.URL, "quarry", strings.Join(cells, ","))
	}
	visit := func(meanwhile func(sdkPlayer)) *editsMeter {
		meter, login := &editsMeter{}, client.New(server.URL)
		login.HTTP = &http.Client{Transport: meter}
		cache, err := client.OpenCache(cacheDir)
		if err != nil {
			t.Fatal(err)
		}
		player := playAs(t, login, "", cache)
		meanwhile(player)
		if err := player.Close(); err != nil {
			t.Fatal(err)
		}
		return meter
	}
	scatter(0, 800)
	first := visit(func(p sdkPlayer) {
		scatter(32, 800)
		setCells(t, server.URL, "quarry", `{"x":40,"y":40,"solid":true}`)
		p.awaitCell(40, 40, "Ground:things/0 solid")
	})
	if got := fmt.Sprint(first.asked); got != "[[{snapshot}]]" {
		t.Errorf("the first visit fetched %s; want only the zone that was edited before it", got)
	}

	scatter(0, 100)
	if err := server.Stop(); err != nil {
		t.Fatal(err)
	}
	server = apptest.Start(t, "serve", q.dir, "--db", db)
	second := visit(func(sdkPlayer) {})
	t.Logf("100 scattered edits took %d bytes", second.bytes)
	if got := fmt.Sprint(second.asked); got != "[[{diff}]]" || second.bytes > 500 {
		t.Errorf("the second visit fetched %s in %d bytes; want one diff of at most 500", got, second.bytes)
	}
	if third := visit(func(sdkPlayer) {}); len(third.asked) > 0 {
		t.Errorf("with no change, it fetched %v", third.asked)
	}
}
