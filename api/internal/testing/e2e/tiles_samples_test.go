package e2e

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/everacre/everacre/api"
	"github.com/everacre/everacre/api/internal/publish"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
)

func publishedMaps(t testing.TB, dir string, db *store.Store) (all []*world.MapData) {
	publisher, err := publish.Open(publish.Options{Dir: dir, Store: db, Set: func(m *world.MapData) { all = append(all, m) }})
	noError(t, err)
	noError(t, publisher.Close())
	return all
}

func openStore(t testing.TB, path string) *store.Store {
	db, err := store.Open(path)
	noError(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

// Game code moves every tile of a real map onto a blank copy. What blocks there, together
// with what still blocks on the map, must be what the builder's file says.
func TestRealTilesBlockWhereverGameCodePutsThem(t *testing.T) {
	dirs, _ := filepath.Glob(filepath.Join(apptest.Shared(t, "data/cases"), "*-*"))
	dirs = append(dirs, filepath.Join(apptest.Root(), "content/starter/world"), apptest.Shared(t, "data/formats/tiled"), apptest.Shared(t, "data/formats/ldtk"))
	precise := apptest.Copy(t, apptest.Shared(t, "data/cases/narrow-door"))
	apptest.WriteFile(t, filepath.Join(precise, "world.yaml"), []byte("collision: {precision: 4}\n"))
	dirs = append(dirs, precise, jumble(t, "{}"), jumble(t, "{precision: 4, classes: [water]}"))
	var maps, byTiles int
	for _, dir := range dirs {
		for _, m := range publishedMaps(t, dir, openStore(t, filepath.Join(t.TempDir(), "world.db"))) {
			if m.Bounds.Width*m.Bounds.Height <= 128*128 {
				maps, byTiles = maps+1, byTiles+moveAllTiles(t, m)
			}
		}
	}
	if t.Logf("on %d maps, tiles blocked %d cells", maps, byTiles); byTiles < 1000 {
		t.Error("too few tiles block")
	}
}

// jumble writes a map on which tiles block in every way, flipped and on top of each other.
func jumble(t *testing.T, collision string) string {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	layer := func(attributes, properties string) string {
		cells := make([]string, 40*40)
		for i := range cells {
			cells[i] = "0"
			if random.IntN(8) == 0 {
				cells[i] = fmt.Sprint([]uint32{1, 2, 3, 4, 5, 6, 10}[random.IntN(7)] | random.Uint32N(8)<<29)
			}
		}
		return fmt.Sprintf(`<layer %s width="40" height="40">%s<data encoding="csv">%s</data></layer>`, attributes, properties, strings.Join(cells, ","))
	}
	collides := func(value string) string {
		return `<properties><property name="collides" type="bool" value="` + value + `"/></properties>`
	}
	apptest.WriteFile(t, filepath.Join(dir, "world.yaml"), []byte("collision: "+collision+"\n"))
	apptest.WriteFile(t, filepath.Join(dir, "jumble.tmx"), []byte(`<map orientation="orthogonal" width="40" height="40" tilewidth="16" tileheight="16">
<tileset firstgid="1" name="small" tilewidth="16" tileheight="16" tilecount="9" columns="3">
<tile id="1">`+collides("true")+`</tile><tile id="2">`+collides("false")+`</tile><tile id="3" type="water"/>
<tile id="4"><objectgroup><object x="0" y="0" width="4" height="8"/></objectgroup></tile>
<tile id="5"><objectgroup><object type="water" x="8" y="8" width="8" height="8"/></objectgroup></tile></tileset>
<tileset firstgid="10" name="trees" tilewidth="48" tileheight="64" tilecount="1" columns="1">
<tile id="0"><objectgroup><object x="16" y="32" width="28" height="30"/></objectgroup></tile></tileset>`+
		layer(`name="Ground"`, "")+layer(`name="Walls"`, collides("true"))+layer(`name="water"`, "")+layer(`name="Roof"`, collides("false"))+
		layer(`name="Shifted" offsetx="32" offsety="-16"`, "")+layer(`name="Collision"`, "")+
		`<objectgroup name="Collision"><object id="1" x="100" y="100" width="90" height="70"/></objectgroup></map>`))
	return dir
}

func moveAllTiles(t *testing.T, m *world.MapData) (byTiles int) {
	blank, w := *m, world.New(nil, world.Options{})
	blank.Name, blank.Zones, blank.Rules = "blank", nil, world.Rules{Tiles: m.Rules.Tiles}
	blank.Rules.Tiles.Shared = nil
	w.SetMap(m)
	w.SetMap(&blank)
	base, stacked := map[patch.Coord]*patch.Zone{}, false
	for at, z := range m.Zones {
		base[at], _ = patch.DecodeZone(z.Bytes)
		stacked = stacked || len(base[at].Decals) > 0
	}
	b := m.Bounds
	noError(t, w.Run(func(tx *world.Tx) error {
		info, _ := tx.Map(m.Name)
		for _, layer := range info.Layers {
			for i := range b.Width * b.Height {
				at := world.Point{X: float64(b.X + i%b.Width), Y: float64(b.Y + i/b.Width)}
				tile := tx.Tile(world.Place{Map: m.Name, Point: at}, layer)
				if tile == (world.Tile{}) {
					continue
				}
				tx.SetTile(world.Place{Map: m.Name, Point: at}, layer, world.Tile{})
				func() {
					// Some samples draw tiles that their tilesets lack, which game code may not.
					defer func() {
						if cause := recover(); cause != nil && !strings.Contains(fmt.Sprint(cause), "has no tile") {
							panic(cause)
						}
					}()
					tx.SetTile(world.Place{Map: "blank", Point: at}, layer, tile)
				}()
			}
		}
		return nil
	}))
	left, placed := map[patch.Coord]feed.EditList{}, map[patch.Coord]feed.EditList{}
	for i := range b.Width * b.Height {
		x, y := b.X+i%b.Width, b.Y+i/b.Width
		live, cell := feed.Locate(x, y)
		if _, known := left[live]; !known {
			_, left[live], _ = w.EditsSince(m.Name, live, 0)
			_, placed[live], _ = w.EditsSince("blank", live, 0)
		}
		zoneX, inX := patch.Locate(x, m.ZoneSize)
		zoneY, inY := patch.Locate(y, m.ZoneSize)
		var want patch.Block
		if z := base[patch.Coord{X: zoneX, Y: zoneY}]; z != nil {
			want = z.Block(int(inY*m.ZoneSize + inX))
		}
		rest := want
		if value, edited := left[live].Find(cell, feed.CollisionLayer); edited {
			rest = patch.Block(value.Index)
		}
		value, _ := placed[live].Find(cell, feed.CollisionLayer)
		got := rest | patch.Block(value.Index)
		if value.Index != 0 {
			byTiles++
		}
		for quarter := range int32(16) {
			has, needs := got.At(quarter%4, quarter/4), want.At(quarter%4, quarter/4)
			if has&^needs != 0 || has != needs && !stacked { // only the lowest of a stack was moved
				t.Errorf("%s (%d, %d): its tiles block %#x and the rest %#x, but the builder's map %#x", m.Name, x, y, value.Index, rest, want)
				return byTiles
			}
		}
	}
	return byTiles
}

// BenchmarkStartWithAMillionEdits starts a server on a map of 2,048 by 2,048 with so many
// scattered rocks, each of which blocks.
func BenchmarkStartWithAMillionEdits(b *testing.B) {
	const side, edits = 2048, 1_000_000
	dir, path := b.TempDir(), filepath.Join(b.TempDir(), "world.db")
	apptest.WriteFile(b, filepath.Join(dir, "plain.tmx"), fmt.Appendf(nil, `<map orientation="orthogonal" width="%[1]d" height="%[1]d" tilewidth="16" tileheight="16">
<tileset firstgid="1" name="things" tilewidth="16" tileheight="16" tilecount="4" columns="2">
<tile id="1" type="rock"><properties><property name="collides" type="bool" value="true"/></properties></tile></tileset>
<layer name="Ground" width="%[1]d" height="%[1]d"><data encoding="csv">1%s</data></layer></map>`, side, strings.Repeat(",1", side*side-1)))
	db, w := openStore(b, path), world.New(nil, world.Options{})
	w.SetMap(publishedMaps(b, dir, db)[0])
	rocks := rand.New(rand.NewPCG(1, 1)).Perm(side * side)[:edits]
	place := func(cell int) world.Place {
		return world.Place{Map: "plain", Point: world.Point{X: float64(cell % side), Y: float64(cell / side)}}
	}
	noError(b, w.Run(func(tx *world.Tx) error {
		for _, cell := range rocks {
			tx.SetTile(place(cell), "Ground", world.Tile{Class: "rock"})
		}
		return nil
	}))
	noError(b, db.Save(w.Changes()))
	noError(b, db.Close())
	for b.Loop() {
		began := time.Now()
		server, err := api.New(api.Config{Dir: dir, DB: path, HTTP: "127.0.0.1:0", UDP: "127.0.0.1:0", Log: slog.New(slog.DiscardHandler)})
		noError(b, err)
		b.ReportMetric(time.Since(began).Seconds(), "s/start")
		noError(b, server.Apply(func(tx *world.Tx) error {
			if !tx.Solid(place(rocks[0])) || !tx.Solid(place(rocks[edits-1])) {
				b.Error("a rock is missing")
			}
			return nil
		}))
		stopped, stop := context.WithCancel(b.Context())
		stop()
		noError(b, server.Run(stopped))
	}
}
