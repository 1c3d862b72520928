package client

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/feed"
)

// frozenCache was made by the first release, by a sync of a map of one tile row
// and one object. Every later release must read it.
const frozenCache = "testdata/cache-v1"

func openCopy(t *testing.T, fixture string) *Cache {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(fixture)); err != nil {
		t.Fatal(err)
	}
	cache, err := OpenCache(dir)
	if err != nil {
		t.Fatal(err)
	}
	return cache
}

func TestCacheOfTheFirstRelease(t *testing.T) {
	cache := openCopy(t, frozenCache)
	coords, whole := cache.Zones("maps/town")
	layout, revision := cache.Layout("maps/town")
	zone, stamp := cache.Zone("maps/town", patch.Coord{})
	if !whole || len(coords) != 1 || revision != 1 || stamp.Version != 1 {
		t.Fatalf("got the zones %v of revision %d; whole: %v", coords, revision, whole)
	}
	if tile := zone.Cells(layout.Layers[0].ID)[1]; tile.Index != 2 || !zone.Solid[1] || zone.Entities[0].Name != "sign" ||
		cache.Tileset(layout.Tilesets[0]).Name != "tiles" {
		t.Errorf("got %+v and %+v", tile, zone.Entities)
	}
}

// The fixture holds a map's edits, an instance's, and a table. Every later release must read it.
func TestCacheWithEditsAndATable(t *testing.T) {
	cache := openCopy(t, "testdata/cache-v1-played")
	for place, want := range map[string]replica.HeldEdits{
		"maps/town": {Version: 7, Edits: feed.EditList{{Cell: 33, Layer: 2, Value: patch.Tile{Tileset: 1, Index: 5}}}},
		"_12":       {Version: 3, Edits: feed.EditList{{Cell: 33, Layer: 2, Value: feed.Emptied}}},
	} {
		if got := cache.edits(place, patch.Coord{X: 1, Y: -2}); !reflect.DeepEqual(got, want) {
			t.Errorf("%s has %+v", place, got)
		}
	}
	table := cache.Table("items")
	if table == nil {
		t.Fatal("the table is gone")
	}
	if axe, _ := Row[map[string]int](table, "axe"); axe["price"] != 12 {
		t.Errorf("the axe is %v", axe)
	}
}

// Whatever a cache's files hold, even under a right checksum, it returns sound
// values or none.
func FuzzCacheFiles(f *testing.F) {
	folder := mapFolder("maps/town")
	frozen := diskFiles{filepath.Join(frozenCache, cacheFolder)}
	_, head := readRecord(frozen, folder+headFile)
	_, zone := readRecord(frozen, zoneFile(folder, patch.Coord{}))
	f.Add(head, zone, true)
	f.Add(zone, head, true)
	f.Add(head, zone, false)
	f.Fuzz(func(t *testing.T, head, zone []byte, checksummed bool) {
		cache, _ := OpenCache("")
		for name, data := range map[string][]byte{folder + headFile: head, zoneFile(folder, patch.Coord{}): zone} {
			if _ = cache.files.write(name, data); checksummed {
				_ = writeRecord(cache.files, name, 1, data)
			}
		}
		cache.Maps()
		cache.Zones("maps/town")
		if layout, _ := cache.Layout("maps/town"); layout != nil && layout.ZoneSize < 1 {
			t.Errorf("got a layout with the zone size %d", layout.ZoneSize)
		}
		if zone, stamp := cache.Zone("maps/town", patch.Coord{}); zone != nil {
			if hash, err := zone.Hash(); err != nil || hash != stamp.Hash {
				t.Errorf("got a zone that does not match its stamp: %v", err)
			}
		}
	})
}
