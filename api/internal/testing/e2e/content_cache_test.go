package e2e

import (
	"bytes"
	"io"
	"io/fs"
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
)

func (r *contentRig) openCache(dir string) *client.Cache {
	cache, err := client.OpenCache(dir)
	r.check(err)
	return cache
}

// syncTown syncs the map "town", checks the result, and counts the requests.
func (r *contentRig) syncTown(cache *client.Cache) (client.SyncCounts, int64) {
	r.t.Helper()
	before := r.requests.Load()
	counts, err := client.NewSyncer(cache, r.url, nil).SyncMap(r.t.Context(), "town")
	r.check(err)
	r.expectCurrent(cache)
	return counts, r.requests.Load() - before
}

func (r *contentRig) expectCurrent(cache *client.Cache) {
	r.t.Helper()
	m := r.publisher.Map("town")
	coords, whole := cache.Zones("town")
	layout, revision := cache.Layout("town")
	if !whole || !slices.Equal(coords, m.Index.Coords()) || revision != m.Revision {
		r.t.Fatalf("the cache has revision %d with zones %v; whole: %v", revision, coords, whole)
	}
	for at, want := range m.Index.Zones {
		zone, stamp := cache.Zone("town", at)
		if hash, _ := zone.Hash(); stamp != want || hash != want.Hash {
			r.t.Fatalf("zone %v is %v; want %v", at, stamp, want)
		}
	}
	if tileset := cache.Tileset(layout.Tilesets[0]); tileset == nil || cache.Asset(tileset.Image.Asset) == nil {
		r.t.Fatal("the cache lacks an asset")
	}
}

func TestSyncTransfersOnlyWhatChanged(t *testing.T) {
	for _, dir := range []string{"", t.TempDir()} {
		r, town := newContentRig(t), apptest.NewMap(70, "Ground")
		r.history = 3
		cache := r.openCache(dir)
		for _, step := range []struct {
			name     string
			change   func()
			want     client.SyncCounts
			requests int64
		}{
			{"first", func() {}, client.SyncCounts{Fetched: 9}, 3},
			{"nothing", func() {}, client.SyncCounts{Current: 9}, 1},
			{"one tile", func() { town.Set(0, 0, 0, 99) }, client.SyncCounts{Current: 8, Patched: 1}, 1},
			{"renamed layer", func() { town.Layers[0].Name = "Floor" }, client.SyncCounts{Current: 9}, 1},
			{"repainted", func() { r.paint(1) }, client.SyncCounts{Current: 9}, 3},
			{"pruned", func() {
				for tile := range 4 {
					r.save("town", town.Set(0, 40, 0, 50+tile))
				}
			}, client.SyncCounts{Current: 8, Fetched: 1}, 2},
			{"new database", func() { r.newDatabase(); town.Set(0, 0, 40, 77) }, client.SyncCounts{Current: 8, Fetched: 1}, 2},
			{"shrunk", func() { town = apptest.NewMap(33, "Floor") }, client.SyncCounts{Patched: 4, Removed: 5}, 1},
			{"grown", func() { town = apptest.NewMap(70, "Floor") }, client.SyncCounts{Patched: 4, Fetched: 5}, 1},
			{"other zone size", func() {
				apptest.WriteFile(t, filepath.Join(r.dir, "world.yaml"), []byte("zone_size: 64\n"))
			}, client.SyncCounts{Patched: 4, Removed: 5}, 1},
		} {
			step.change()
			r.save("town", town)
			if got, requests := r.syncTown(cache); got != step.want || requests != step.requests {
				t.Errorf("%s: got %+v in %d requests; want %+v in %d", step.name, got, requests, step.want, step.requests)
			}
		}
		if assets, _ := filepath.Glob(filepath.Join(dir, "*", "assets", "*")); dir != "" && len(assets) != 2 {
			t.Errorf("the cache holds the assets %v", assets)
		}
	}
}

func TestSyncAllDropsWithdrawnMaps(t *testing.T) {
	r, dir := newContentRig(t), t.TempDir()
	apptest.WriteFile(t, filepath.Join(dir, "maps", "notes.txt"), []byte("not the cache's"))
	r.save("town", apptest.NewMap(8, "Ground"))
	r.save("cave", apptest.NewMap(40, "Ground"))
	cache := r.openCache(dir)
	syncer := client.NewSyncer(cache, r.url, nil)
	_, err := syncer.SyncAll(t.Context())
	r.check(err)
	r.check(os.Remove(filepath.Join(r.dir, "cave.tmx")))
	r.reload()
	counts, err := syncer.SyncAll(t.Context())
	r.check(err)
	if zone, _ := cache.Zone("cave", patch.Coord{}); counts != (client.SyncCounts{Current: 1, Removed: 4}) || zone != nil || len(cache.Maps()) != 1 {
		t.Errorf("got %+v and the maps %v", counts, cache.Maps())
	}
	_, err = os.Stat(filepath.Join(dir, "maps", "notes.txt"))
	r.check(err)
}

// A killed sync leaves each file old, new or absent. A bad disk leaves anything.
func TestSyncHealsAnyMixOfFiles(t *testing.T) {
	r, town, older, newer := newContentRig(t), apptest.NewMap(70, "Ground"), t.TempDir(), t.TempDir()
	r.save("town", town)
	r.syncTown(r.openCache(older))
	town.Layers[0].Name = "Floor"
	r.save("town", town.Set(0, 0, 0, 99).Set(0, 69, 69, 99))
	r.syncTown(r.openCache(newer))
	for seed := range uint64(30) {
		random, dir := rand.New(rand.NewPCG(seed, 0)), apptest.Copy(t, newer)
		var other []byte
		r.check(fs.WalkDir(os.DirFS(newer), ".", func(name string, entry fs.DirEntry, err error) error {
			path := filepath.Join(dir, name)
			if err == nil && entry.IsDir() && strings.Contains(name, "/") && random.IntN(12) == 0 {
				r.check(os.RemoveAll(path))
				r.check(os.WriteFile(path, nil, 0o644))
				return fs.SkipDir
			}
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := os.ReadFile(path)
			r.check(err)
			switch random.IntN(12) {
			case 0:
				return os.Remove(path)
			case 1:
				r.check(os.Remove(path))
				return os.MkdirAll(filepath.Join(path, "folder"), 0o755)
			case 2:
				data = data[:random.IntN(len(data))]
			case 3:
				data[random.IntN(len(data))] ^= 1 << random.IntN(8)
			case 4:
				data = other
			case 5, 6, 7:
				data, _ = os.ReadFile(filepath.Join(older, name))
			}
			other = data
			return os.WriteFile(path, data, 0o644)
		}))
		r.syncTown(r.openCache(dir))
		if got, requests := r.syncTown(r.openCache(dir)); got != (client.SyncCounts{Current: 9}) || requests != 1 {
			t.Fatalf("seed %d: after healing, got %+v in %d requests", seed, got, requests)
		}
	}
}

func TestSyncZones(t *testing.T) {
	r, town := newContentRig(t), apptest.NewMap(70, "Ground")
	r.save("town", town)
	cache, a, b, outside := r.openCache(t.TempDir()), patch.Coord{}, patch.Coord{X: 1}, patch.Coord{X: 2, Y: 2}
	syncer := client.NewSyncer(cache, r.url, nil)
	hear := func(step string, withHashes bool, wantRequests int64, want ...patch.Coord) {
		t.Helper()
		m, heard, before := r.publisher.Map("town"), map[patch.Coord]patch.Stamp{}, r.requests.Load()
		for _, at := range []patch.Coord{a, b, outside} {
			if heard[at] = m.Stamp(at); !withHashes {
				heard[at] = patch.Stamp{Version: heard[at].Version}
			}
		}
		changed, err := syncer.SyncZones(t.Context(), "town", m.Revision, heard)
		r.check(err)
		if layout, _ := cache.Layout("town"); !slices.Equal(changed, want) || r.requests.Load()-before != wantRequests || layout.Layers[0].Name != town.Layers[0].Name {
			t.Errorf("%s: %v changed in %d requests", step, changed, r.requests.Load()-before)
		}
		for at := range heard {
			if _, stamp := cache.Zone("town", at); stamp != m.Stamp(at) {
				t.Errorf("%s: zone %v is %v; want %v", step, at, stamp, m.Stamp(at))
			}
		}
	}
	hear("first", false, 1, a, b, outside)
	hear("again", false, 0)
	r.save("town", town.Set(0, 33, 0, 99))
	hear("a save", true, 1, b)
	town.Layers[0].Name = "Floor"
	r.save("town", town)
	hear("the layout alone", true, 1)

	r.newDatabase()
	town = apptest.NewMap(40, "Ground")
	r.save("town", town)
	syncer = client.NewSyncer(cache, r.url, nil)
	hear("versions that lie", false, 1, a, b, outside)
	r.syncTown(cache)
}

// garbler damages the last byte but one of some answers to a sync.
type garbler struct{ left int }

func (g *garbler) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil || request.Method != http.MethodPost || g.left == 0 {
		return response, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	g.left--
	data[len(data)-2] ^= 0x55
	garbled := *response
	garbled.Body = io.NopCloser(bytes.NewReader(data))
	return &garbled, err
}

func TestWrongPatchIsCaughtByItsHash(t *testing.T) {
	r, town := newContentRig(t), apptest.NewMap(8, "Ground")
	r.save("town", town)
	cache := r.openCache("")
	r.syncTown(cache)
	for i, sync := range []func(*client.Syncer) error{
		func(s *client.Syncer) error {
			_, err := s.SyncMap(t.Context(), "town")
			return err
		},
		func(s *client.Syncer) error {
			_, err := s.SyncZones(t.Context(), "town", 0, map[patch.Coord]patch.Stamp{{}: {Version: 9}})
			return err
		},
	} {
		r.save("town", town.Set(0, 0, 0, 90+i))
		r.check(sync(client.NewSyncer(cache, r.url, &http.Client{Transport: &garbler{1}})))
		r.expectCurrent(cache)

		_, before := cache.Zone("town", patch.Coord{})
		r.save("town", town.Set(0, 0, 0, 80+i))
		err := sync(client.NewSyncer(cache, r.url, &http.Client{Transport: &garbler{100}}))
		if _, after := cache.Zone("town", patch.Coord{}); err == nil || !strings.Contains(err.Error(), "hash") || after != before {
			t.Errorf("when every answer is wrong: %v, and the zone is %v", err, after)
		}
		r.syncTown(cache)
	}
}

func TestCacheIsSharedWhileABuilderSaves(t *testing.T) {
	r, town, dir := newContentRig(t), apptest.NewMap(40, "Ground"), t.TempDir()
	r.save("town", town)
	caches := []*client.Cache{r.openCache(dir), r.openCache(dir)} // as two processes would
	var clients sync.WaitGroup
	for i := range 4 {
		clients.Go(func() {
			cache := caches[i%2]
			for range 15 {
				syncer := client.NewSyncer(cache, r.url, nil)
				_, err := syncer.SyncZones(t.Context(), "town", 1, map[patch.Coord]patch.Stamp{{}: {Version: 1}})
				if err == nil && i < 2 {
					_, err = syncer.SyncMap(t.Context(), "town")
				}
				zone, stamp := cache.Zone("town", patch.Coord{})
				if hash, _ := zone.Hash(); err != nil || hash != stamp.Hash {
					t.Errorf("got %v, and zone %v with the hash %v", err, stamp, hash)
				}
			}
		})
	}
	for tile := range 10 {
		r.save("town", town.Set(0, tile, 0, 99))
	}
	clients.Wait()
	r.syncTown(caches[0])
}

func TestMoreStaleZonesThanOneSyncMayNameGetASnapshot(t *testing.T) {
	r, town := newContentRig(t), apptest.NewMap(4*65, "Ground")
	apptest.WriteFile(t, filepath.Join(r.dir, "world.yaml"), []byte("zone_size: 4"))
	cache := r.openCache("")
	r.save("town", town)
	r.syncTown(cache)
	for i := range town.Layers[0].Cells {
		town.Layers[0].Cells[i]++
	}
	r.newDatabase()
	r.save("town", town)
	if counts, requests := r.syncTown(cache); counts != (client.SyncCounts{Fetched: 65 * 65}) || requests != 2 {
		t.Errorf("got %+v in %d requests; want the index, then a snapshot", counts, requests)
	}
}
