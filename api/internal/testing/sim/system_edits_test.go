package sim

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
)

// The system's stones are tiles in the quarry, or a number that the first character
// holds. Nothing may change how many there are.
const stones = 6

var (
	quarry = patch.Rect{X: -2, Y: -1, Width: 4, Height: 2} // of the field, where four zones meet
	ore    = world.NewComponent[int]("ore", world.Server)

	// The first two block.
	systemTiles  = []world.Tile{{Tileset: "land", Index: 1}, {Tileset: "spare", Index: 1}, {Tileset: "land", Index: 2}, {}, {}}
	tilesetNames = []string{1: "land", 2: "spare"}
)

const builtLayer, quarryLayer = 1, 2

// editsSeen is what the system's edits have put to the test.
type editsSeen struct {
	cells []patch.Coord // that were edited on some map

	compared, diffs, refused int
}

func (e *editsSeen) add(s *system) {
	e.compared += s.editsSeen.compared
	for _, c := range s.clients {
		e.diffs, e.refused = e.diffs+c.EditsCache.Diffs, e.refused+c.EditsCache.Refused
	}
}

func (e *editsSeen) check(t *testing.T) {
	t.Logf("clients held %d edited cells, and got %d diffs of edits, of which a crash had spoilt %d", e.compared, e.diffs, e.refused)
	if *seeds >= 20 && min(e.compared, e.diffs) == 0 {
		t.Error("edits were not put to the test")
	}
}

// withTiles gives maps two empty layers, and a tileset in their layout and one outside it.
func withTiles(all []*world.MapData) []*world.MapData {
	rules, _ := json.Marshal(world.TilesetRules{Tiles: []world.TileRule{{Index: 1, Blocks: world.Blocking{Open: patch.Wall}}}})
	hash := patch.Sum(rules)
	for _, m := range all {
		m.Layout = &patch.Layout{Layers: []patch.Layer{{ID: builtLayer, Name: "Built", Kind: "tiles"}, {ID: quarryLayer, Name: "Quarry", Kind: "tiles"}}}
		m.TilesetRules = map[patch.Hash][]byte{hash: rules}
		m.Rules.Tiles.Tilesets = []world.ListedTileset{
			{TilesetRef: patch.TilesetRef{ID: 1, Name: "land"}, Rules: hash},
			{TilesetRef: patch.TilesetRef{ID: 2, Name: "spare"}, Rules: hash, Spare: true},
		}
	}
	return all
}

// dig is game code: it builds or digs near an entity, or works the quarry.
func (s *system) dig(tx *world.Tx, e *world.Entity) {
	place := e.Place()
	info, ok := tx.Map(place.Map)
	x, y := place.Vec().Tile()
	x, y = x+s.Random.Int32N(5)-2, y+s.Random.Int32N(5)-2
	b, cells := info.Bounds, patch.Rect{X: x, Y: y, Width: 1 + s.Random.Int32N(2), Height: 1}
	n := s.Random.IntN(16)
	switch {
	case n > 7:
		return
	case n > 5:
		s.workQuarry(tx)
		return
	case !ok || x < b.X || y < b.Y || x+cells.Width > b.X+b.Width || y >= b.Y+b.Height:
		return
	case n > 1:
		tx.FillTiles(place.Map, cells, "Built", pick(s, systemTiles))
	case n == 1:
		tx.FillSolid(place.Map, cells, s.Random.IntN(2) == 0)
	case place.Map != "field":
		tx.ClearEdits(place.Map, b)
	}
	s.note("cells", cells, "of", place.Map, "get", n)
	s.editsSeen.cells = append(s.editsSeen.cells, patch.Coord{X: x, Y: y}, patch.Coord{X: x + cells.Width - 1, Y: y})
}

func (s *system) workQuarry(tx *world.Tx) {
	if _, published := tx.Map("field"); !published {
		return
	}
	place := at(float64(quarry.X+s.Random.Int32N(quarry.Width)), float64(quarry.Y+s.Random.Int32N(quarry.Height)))
	miner := tx.Entity(s.characters[0])
	laid, _ := ore.Get(miner) // counted down from stones
	if tx.Tile(place, "Quarry") != (world.Tile{}) {
		tx.SetTile(place, "Quarry", world.Tile{})
		ore.Set(miner, laid+1)
	} else if stones+laid > 0 {
		tx.SetTile(place, "Quarry", world.Tile{Tileset: "land", Index: 2})
		ore.Set(miner, laid-1)
	}
}

func (s *system) countStones() {
	s.do(func(tx *world.Tx) {
		if _, published := tx.Map("field"); !published {
			return
		}
		total, _ := ore.Get(tx.Entity(s.characters[0]))
		for i := range quarry.Width * quarry.Height {
			if tx.Tile(at(float64(quarry.X+i%quarry.Width), float64(quarry.Y+i/quarry.Width)), "Quarry") != (world.Tile{}) {
				total++
			}
		}
		if total != 0 {
			s.Fatalf("there are %d stones of %d", stones+total, stones)
		}
	})
}

// auditEdits checks that each client has exactly the map as played.
func (s *system) auditEdits() (err error) {
	slices.SortFunc(s.editsSeen.cells, patch.Coord.Compare)
	s.editsSeen.cells = slices.Compact(s.editsSeen.cells)
	s.do(func(tx *world.Tx) {
		for _, c := range s.clients {
			if c.Playing() && tx.Entity(c.ID).Online() && err == nil { // a client may not have noticed a crash
				err = s.auditEditsOf(tx, c)
			}
		}
	})
	return err
}

func (s *system) auditEditsOf(tx *world.Tx, c *Client) error {
	place := tx.Entity(c.ID).Place().Map
	if place != c.Played.Place || c.Terrain() == nil {
		return fmt.Errorf("the client of %d has the edits of %q, and is on %q", c.ID, c.Played.Place, place)
	}
	editsOf := func(at patch.Coord) feed.EditList {
		if z := c.Played.Zones[at]; z != nil {
			return z.Edits
		}
		return nil
	}
	for view, i := c.View.Zones, int32(0); i < view.Width*view.Height; i++ {
		at := patch.Coord{X: view.X + i%view.Width, Y: view.Y + i/view.Width}
		if _, want, _ := s.World.EditsSince(place, at, 0); !slices.Equal(editsOf(at), want) {
			return fmt.Errorf("the client of %d has %v in zone %v of %s, and should have %v", c.ID, editsOf(at), at, place, want)
		}
	}
	for _, cell := range s.editsSeen.cells {
		zone, index := feed.Locate(cell.X, cell.Y)
		if !c.Holds(zone) {
			continue
		}
		var tile world.Tile
		if value, edited := editsOf(zone).Find(index, builtLayer); edited {
			tile = world.Tile{Tileset: tilesetNames[value.Tileset], Index: value.Index}
			s.editsSeen.compared++
		}
		spot := world.Place{Map: place, Point: world.Point{X: float64(cell.X), Y: float64(cell.Y)}}
		info, _ := tx.Map(place)
		switch want := tx.Tile(spot, "Built"); {
		case cell.X < info.Bounds.X || cell.X >= info.Bounds.X+info.Bounds.Width:
		case tile != want || tile.Tileset == "spare" && len(c.Played.Tilesets) != 1:
			return fmt.Errorf("the client of %d has %v at %v with the tilesets %v, and should have %v", c.ID, tile, spot, c.Played.Tilesets, want)
		case cell.Y != 3 && c.Terrain().Solid(cell.X, cell.Y) != tx.Solid(spot) && !doorReaches(tx, spot): // that row has a secret wall
			return fmt.Errorf("the client of %d is wrong on whether %v blocks", c.ID, spot)
		}
	}
	return nil
}
