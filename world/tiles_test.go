package world_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
)

// editsDisk holds saved edits as the store does.
type editsDisk map[string]map[patch.Coord][]byte

func (d editsDisk) save(c world.Changes) {
	for _, name := range c.DroppedEdits {
		delete(d, name)
	}
	for _, e := range c.Edits {
		if d[e.Map] == nil {
			d[e.Map] = map[patch.Coord][]byte{}
		}
		d[e.Map][e.Zone] = e.Data
		if e.Data == nil {
			delete(d[e.Map], e.Zone)
		}
		if len(d[e.Map]) == 0 {
			delete(d, e.Map)
		}
	}
}

func (d editsDisk) load(w *world.World) {
	for _, name := range slices.Sorted(maps.Keys(d)) {
		for _, zone := range slices.SortedFunc(maps.Keys(d[name]), patch.Coord.Compare) {
			w.LoadEdits(world.ZoneEdits{Map: name, Zone: zone, Data: d[name][zone]})
		}
	}
}

var (
	grass = world.Tile{Tileset: "land", Index: 0, Class: "grass"}
	sand  = world.Tile{Tileset: "land", Index: 1}
	rock  = world.Tile{Tileset: "land", Index: 2, Class: "rock"}
	oak   = world.Tile{Tileset: "land", Index: 3, Class: "oak"}  // blocks the cell to its right
	trap  = world.Tile{Tileset: "land", Index: 4, Class: "trap"} // blocks in secret
	chair = world.Tile{Tileset: "furniture", Index: 5}           // of a spare tileset
)

const (
	groundID patch.LayerID = 1
	fringeID patch.LayerID = 2
)

// farm is a builder's map of grass, 64 tiles a side.
type farm struct {
	revision uint64
	fringe   map[patch.Coord]world.Tile
	fences   []patch.Coord // walls that are no tile
	layout   patch.Layout
	noChairs bool
}

func newFarm() *farm {
	return &farm{fringe: map[patch.Coord]world.Tile{}, layout: patch.Layout{
		ZoneSize: 16, Bounds: patch.Rect{Width: 64, Height: 64}, Props: map[string]any{"music": "calm"},
		Layers:   []patch.Layer{{ID: groundID, Name: "Ground", Kind: "tiles"}, {ID: fringeID, Name: "Things/Fringe", Kind: "tiles"}, {ID: 3, Name: "Objects", Kind: "objects"}},
		Tilesets: []patch.TilesetRef{{ID: 1, Name: "land"}},
	}}
}

// publish returns the map's next revision, as package content would cut it.
func (f *farm) publish() *world.MapData {
	f.revision++
	layout, size := f.layout, f.layout.ZoneSize
	m := &world.MapData{Name: "farm", Revision: f.revision, ZoneSize: size, Bounds: layout.Bounds, Layout: &layout, Zones: map[patch.Coord]world.ZoneData{}}
	m.Rules.Start = patch.Point{X: 10.5, Y: 10.5}
	wall := world.Blocking{Open: patch.Wall}
	land, _ := json.Marshal(world.TilesetRules{Count: 8, Tiles: []world.TileRule{
		{Index: 0, Class: "grass"},
		{Index: 2, Class: "rock", Blocks: wall, Props: map[string]any{"_ore": 3}},
		{Index: 3, Class: "oak", Shapes: [][]world.ShapedCell{{{Coord: patch.Coord{X: 1}, Open: patch.Wall}}}},
		{Index: 4, Class: "trap", Blocks: world.Blocking{Secret: patch.Wall}},
		{Index: 5, Class: "stump"},
	}})
	m.TilesetRules = map[patch.Hash][]byte{patch.Sum(land): land}
	m.Rules.Tiles.Tilesets = []world.ListedTileset{{TilesetRef: layout.Tilesets[0], Rules: patch.Sum(land)}}
	if !f.noChairs {
		ref := patch.TilesetRef{ID: 2, Name: "furniture", Asset: patch.Sum([]byte("furniture")).String()}
		m.Rules.Tiles.Tilesets = append(m.Rules.Tiles.Tilesets, world.ListedTileset{TilesetRef: ref, Spare: true})
	}
	for i := range (64 / size) * (64 / size) {
		at := patch.Coord{X: i % (64 / size), Y: i / (64 / size)}
		ground, fringe, solid := make([]patch.Tile, size*size), make([]patch.Tile, size*size), make([]bool, size*size)
		for cell := range size * size {
			c := patch.Coord{X: at.X*size + cell%size, Y: at.Y*size + cell/size}
			one := patch.Rect{X: c.X, Y: c.Y, Width: 1, Height: 1}
			ground[cell] = patch.Tile{Tileset: 1}
			if tile, ok := f.fringe[c]; ok {
				fringe[cell] = patch.Tile{Tileset: 1, Index: tile.Index}
			}
			byTile, fenced := f.fringe[c] == rock || f.fringe[patch.Coord{X: c.X - 1, Y: c.Y}] == oak, slices.Contains(f.fences, c)
			solid[cell] = byTile || fenced
			if byTile && fenced {
				m.Rules.Tiles.Shared = append(m.Rules.Tiles.Shared, world.SharedWall{Rect: one, Blocking: wall})
			}
			if f.fringe[c] == trap {
				m.Rules.Walls = append(m.Rules.Walls, one)
			}
		}
		zone := patch.Zone{Size: size, Solid: solid, Planes: []patch.Plane{{Layer: groundID, Cells: ground}, {Layer: fringeID, Cells: fringe}}}
		data, _ := zone.Bytes()
		m.Zones[at] = world.ZoneData{Version: f.revision, Hash: patch.Sum(data), Solid: solid, Bytes: data}
	}
	return m
}

func (r *rig) expectCell(x, y float64, layer string, tile world.Tile, solid bool) {
	r.t.Helper()
	r.do(func(tx *world.Tx) {
		r.t.Helper()
		if got, blocks := tx.Tile(at("farm", x, y), layer), tx.Solid(at("farm", x, y)); got != tile || blocks != solid {
			r.t.Errorf("(%v, %v) has %+v and blocks: %t; want %+v and %t", x, y, got, blocks, tile, solid)
		}
	})
}

func (r *rig) setTile(x, y float64, layer string, tile world.Tile) {
	r.t.Helper()
	r.do(func(tx *world.Tx) { tx.SetTile(at("farm", x, y), layer, tile) })
}

func TestHooksReadAMap(t *testing.T) {
	f := newFarm()
	f.fringe[patch.Coord{X: 3, Y: 4}] = rock
	r := newRig(t, newGame(), f.publish())
	r.expectCell(3.9, 4.9, "Fringe", rock, true)
	r.expectCell(3, 4, "Ground", grass, true)
	r.expectCell(-1, 4, "Ground", world.Tile{}, true)
	r.do(func(tx *world.Tx) {
		info, _ := tx.Map("farm")
		got := fmt.Sprint(info, tx.TileProps("farm", world.Tile{Class: "rock"}))
		if want := "{{0 0 64 64} [Ground Things/Fringe] [land furniture] map[music:calm]} map[_ore:3]"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	})
}

func TestTilesBlockAsInTheBuildersMap(t *testing.T) {
	f := newFarm()
	f.fringe[patch.Coord{X: 1}], f.fringe[patch.Coord{X: 2}], f.fences = rock, rock, []patch.Coord{{X: 2}}
	r := newRig(t, newGame(), f.publish())
	r.setTile(1, 0, "Fringe", world.Tile{})
	r.setTile(2, 0, "Fringe", world.Tile{})
	r.setTile(5, 0, "Fringe", world.Tile{Class: "rock"})
	r.setTile(31, 0, "Fringe", oak)
	r.setTile(7, 0, "Fringe", trap)
	for range 2 {
		r.expectCell(1, 0, "Fringe", world.Tile{}, false)
		r.expectCell(2, 0, "Fringe", world.Tile{}, true)
		r.expectCell(5, 0, "Fringe", rock, true)
		r.expectCell(31, 0, "Fringe", oak, false)
		r.expectCell(32, 0, "Fringe", world.Tile{}, true)
		r.expectCell(7, 0, "Fringe", trap, true)
		r.restart(f.publish())
	}
	if _, edits, _ := r.EditsSince("farm", patch.Coord{}, 0); slices.ContainsFunc(edits, func(e feed.Edit) bool { return e.Cell == 7 && e.Layer == feed.CollisionLayer }) {
		t.Error("players are told of a secret wall")
	}
}

func TestSettingTheBaseRemovesAnEdit(t *testing.T) {
	f := newFarm()
	f.fringe[patch.Coord{X: 2}], f.fences = rock, []patch.Coord{{X: 2}}
	r := newRig(t, newGame(), f.publish())
	place := at("farm", 2, 0)
	r.do(func(tx *world.Tx) { tx.SetTile(place, "Fringe", sand); tx.SetSolid(place, false) })
	r.expectCell(2, 0, "Fringe", sand, false)
	r.save()
	r.setTile(2, 0, "Fringe", rock)
	r.expectCell(2, 0, "Fringe", rock, true)
	if r.save(); len(r.edits) != 0 {
		t.Errorf("the disk still holds %v", r.edits)
	}
}

func TestAWrongEditFailsItsHook(t *testing.T) {
	r := newRig(t, newGame(), newFarm().publish())
	here := at("farm", 1, 1)
	for want, edit := range map[string]func(*world.Tx){
		`no such map: "moon"`: func(tx *world.Tx) { tx.SetSolid(at("moon", 1, 1), true) },
		`no tile layer "Objects"; it has "Ground" "Things/Fringe"`: func(tx *world.Tx) { tx.SetTile(here, "Objects", rock) },
		`no tileset "sea"; it has "land" "furniture"`:              func(tx *world.Tx) { tx.SetTile(here, "Ground", world.Tile{Tileset: "sea"}) },
		`tileset "land" has no tile 8`:                             func(tx *world.Tx) { tx.SetTile(here, "Ground", world.Tile{Tileset: "land", Index: 8}) },
		`a tile of class "lava"`:                                   func(tx *world.Tx) { tx.SetTile(here, "Ground", world.Tile{Class: "lava"}) },
		`tile 3 needs a tileset`:                                   func(tx *world.Tx) { tx.SetTile(here, "Ground", world.Tile{Index: 3}) },
		`(64, 1) is outside map "farm"`:                            func(tx *world.Tx) { tx.SetTile(at("farm", 64, 1), "Ground", rock) },
		`(NaN, 1) is outside`:                                      func(tx *world.Tx) { tx.SetSolid(at("farm", math.NaN(), 1), true) },
		`5 by 1 tiles at (60, 0) are not within`:                   func(tx *world.Tx) { tx.FillSolid("farm", patch.Rect{X: 60, Width: 5, Height: 1}, true) },
		`no collision class "lava"`:                                func(tx *world.Tx) { tx.SetCollision(here, "lava") },
		`at most 2097152 cells`: func(tx *world.Tx) {
			for {
				tx.FillTiles("farm", patch.Rect{Width: 64, Height: 64}, "Fringe", world.Tile{})
			}
		},
	} {
		err := r.Run(func(tx *world.Tx) error {
			tx.SetTile(at("farm", 9, 9), "Ground", rock)
			edit(tx)
			return nil
		})
		if !errors.As(err, new(world.EditError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %.200v, want %s", err, want)
		}
		r.expectCell(9, 9, "Ground", grass, false)
	}
	r.Tick(r.now+1, func(news *feed.Tick) {
		if len(news.Edited) > 0 {
			t.Errorf("clients are told of %v", news.Edited)
		}
	})
}

func TestEditsOutliveTheBuildersChanges(t *testing.T) {
	f := newFarm()
	r := newRig(t, newGame(), f.publish())
	r.setTile(1, 1, "Fringe", rock)
	r.setTile(2, 1, "Fringe", chair)
	r.setTile(3, 1, "Fringe", sand)
	marks := func(want string) {
		t.Helper()
		survey, _ := r.SurveyEdits("farm", patch.Rect{}, 100)
		if z := survey.Zones[0]; fmt.Sprint(z.Edited, z.Hiding, z.Dormant) != want {
			t.Errorf("edited, hiding and dormant are %v %v %v, want %s", z.Edited, z.Hiding, z.Dormant, want)
		}
	}
	marks("[33 34 35] [] []")

	f.fringe[patch.Coord{X: 3, Y: 1}], f.layout.ZoneSize = rock, 64
	r.SetMap(f.publish())
	r.expectCell(3, 1, "Fringe", sand, false)
	marks("[33 34 35] [35] []")

	f.noChairs = true
	r.SetMap(f.publish())
	r.expectCell(2, 1, "Fringe", world.Tile{}, false)
	marks("[33 34 35] [35] [34]")

	clear(f.fringe)
	layers := f.layout.Layers
	f.layout.Layers = layers[:1]
	r.restart(f.publish())
	r.expectCell(1, 1, "Ground", grass, false)

	f.layout.Layers, f.noChairs = layers, false
	r.SetMap(f.publish())
	r.expectCell(1, 1, "Fringe", rock, true)
	r.expectCell(2, 1, "Fringe", chair, false)
}

func TestEditsFollowARenamedMap(t *testing.T) {
	named := func(name string) *world.MapData {
		m := newFarm().publish()
		m.Name = name
		return m
	}
	r := newRig(t, newGame(), named("farm"), named("barn"))
	r.do(func(tx *world.Tx) {
		tx.SetTile(at("barn", 1, 1), "Fringe", rock)
		tx.SetTile(at("farm", 40, 1), "Fringe", rock)
	})
	r.save()
	swap := world.Renaming{Number: 1, Names: map[string]string{"farm": "barn", "barn": "farm"}}
	r.boot() // it crashed before the renaming was saved
	r.RenameMaps(swap, []*world.MapData{named("farm"), named("barn")})
	for range 2 {
		r.expectCell(1, 1, "Fringe", rock, true)
		r.expectCell(40, 1, "Fringe", world.Tile{}, false)
		r.restart(named("farm"), named("barn"))
	}
}

func TestAnInstanceHasEditsOfItsOwn(t *testing.T) {
	r := newRig(t, newGame(), newFarm().publish())
	r.setTile(2, 2, "Fringe", rock)
	var name string
	ann, bob := r.join("Ann"), r.join("Bob")
	r.do(func(tx *world.Tx) {
		name, _ = tx.OpenInstance("farm")
		tx.SetTile(at(name, 1, 1), "Fringe", rock)
		r.check(ann.Teleport(at(name, 5, 5)))
		if !tx.Solid(at(name, 1, 1)) || tx.Solid(at(name, 2, 2)) {
			t.Error("the instance has not just its own rock")
		}
	})
	r.expectCell(1, 1, "Fringe", world.Tile{}, false)
	if !r.MayReadEdits(ann.Account(), name) || r.MayReadEdits(bob.Account(), name) || !r.MayReadEdits(bob.Account(), "farm") {
		t.Error("only Ann may read the instance's edits, and all the map's")
	}
	if r.save(); len(r.edits) != 1 {
		t.Errorf("the disk holds the edits of %d maps", len(r.edits))
	}
}

func TestAPlayerWhoIsWalledInMovesOut(t *testing.T) {
	r := newRig(t, newGame(), newFarm().publish())
	ann := r.join("Ann")
	r.do(func(tx *world.Tx) { tx.FillTiles("farm", patch.Rect{X: 8, Y: 5, Width: 3, Height: 11}, "Fringe", rock) })
	r.ticks(1)
	if got := ann.Position(); math.Floor(got.X) != 11 || math.Floor(got.Y) != 10 {
		t.Errorf("Ann is at %v", got)
	}
}

// Whatever is set, undone, repainted and restarted, the map blocks as a builder's map with
// those tiles would, and a client that follows the news or comes back has the same edits.
func TestEditsAgainstAModel(t *testing.T) {
	for seed := range uint64(20) {
		random, f := rand.New(rand.NewPCG(seed, 1)), newFarm()
		pick := func() (patch.Coord, world.Tile) {
			return patch.Coord{X: 29 + random.Int32N(6), Y: random.Int32N(2)}, []world.Tile{{}, sand, rock, oak, trap}[random.IntN(5)]
		}
		r, placed := newRig(t, newGame(), f.publish()), map[patch.Coord]world.Tile{}
		follower, returner, versions := map[patch.Coord]feed.EditList{}, map[patch.Coord]feed.EditList{}, map[patch.Coord]uint64{}
		tick := func() {
			r.now++
			r.Tick(r.now, func(news *feed.Tick) {
				for _, e := range news.Edited {
					follower[e.Zone] = follower[e.Zone].Apply(e.Changes)
				}
			})
		}
		for step := range 150 {
			switch c, tile := pick(); random.IntN(12) {
			case 0:
				if f.fringe[c] = tile; tile == (world.Tile{}) {
					delete(f.fringe, c)
					f.fences = append(f.fences[len(f.fences)/2:], c)
				}
				r.SetMap(f.publish())
			case 1:
				tick()
				r.restart(f.publish())
				clear(versions) // an emptied zone begins again, which a real client learns from the digest
			case 2:
				_ = r.Run(func(tx *world.Tx) error {
					tx.FillTiles("farm", patch.Rect{X: 30, Width: 4, Height: 2}, "Fringe", tile)
					tx.SetSolid(at("farm", 31, 0), true)
					tx.ClearEdits("farm", patch.Rect{X: c.X, Width: 2, Height: 2})
					return errors.New("undone")
				})
			case 3:
				r.do(func(tx *world.Tx) { tx.ClearEdits("farm", patch.Rect{X: c.X, Y: c.Y, Width: 1, Height: 1}) })
				delete(placed, c)
			default:
				r.setTile(float64(c.X), float64(c.Y), "Fringe", tile)
				if placed[c] = tile; tile == f.fringe[c] {
					delete(placed, c)
				}
			}
			played := maps.Clone(f.fringe)
			maps.Copy(played, placed)
			for i := range int32(16) {
				c := patch.Coord{X: 28 + i%8, Y: i / 8}
				solid := played[c] == rock || played[c] == trap || played[patch.Coord{X: c.X - 1, Y: c.Y}] == oak || slices.Contains(f.fences, c)
				r.expectCell(float64(c.X), float64(c.Y), "Fringe", played[c], solid)
			}
			if random.IntN(3) == 0 {
				tick()
				zone := patch.Coord{X: random.Int32N(2)}
				from, changes, now := r.EditsSince("farm", zone, versions[zone])
				if from == 0 {
					delete(returner, zone)
				}
				returner[zone], versions[zone] = returner[zone].Apply(changes), now.Version
				if returner[zone].Digest() != now.Digest || follower[zone].Digest() != now.Digest {
					t.Errorf("clients hold %v and %v", returner[zone], follower[zone])
				}
			}
			if t.Failed() {
				t.Fatalf("seed %d, step %d", seed, step)
			}
		}
	}
}

func FuzzSavedEdits(f *testing.F) {
	m := newFarm().publish()
	r := newRig(f, newGame(), m)
	r.do(func(tx *world.Tx) { tx.SetTile(at("farm", 1, 1), "Fringe", oak); tx.SetSolid(at("farm", 5, 5), true) })
	f.Add(r.Changes().Edits[0].Data)
	f.Fuzz(func(t *testing.T, data []byte) {
		w := world.New(nil, world.Options{})
		w.LoadEdits(world.ZoneEdits{Map: "farm", Data: data})
		w.SetMap(m)
		if err := w.Run(func(tx *world.Tx) error { tx.ClearEdits("farm", m.Bounds); return nil }); err != nil {
			t.Fatal(err)
		}
	})
}
