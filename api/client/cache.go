package client

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/everacre/everacre/api/internal/memo"
	"github.com/everacre/everacre/patch"
)

// decodedZoneBytes bounds the zones that a Cache keeps ready in memory.
const decodedZoneBytes = 64 << 20

var (
	emptyZoneHash, _ = (*patch.Zone)(nil).Hash()
	errCacheChanged  = errors.New("a cached zone is damaged, or was replaced")
)

// Cache is a client's copy of a server's maps, which a Syncer fills. Whatever in
// it is damaged counts as absent. Goroutines and processes may share one, and
// nobody may write to the values that it returns.
type Cache struct {
	files   cacheFiles
	decoded *memo.Cache[patch.Hash, *patch.Zone]

	mu   sync.Mutex
	maps map[string]*cachedMap
}

// cachedMap remembers what was last read from one map's files.
type cachedMap struct {
	files   cacheFiles
	folder  string
	syncing chan struct{} // a lock that a context can give up on

	mu     sync.Mutex
	head   cachedHead
	stamps map[patch.Coord]patch.Stamp
}

// OpenCache opens or makes a cache in a folder, or in memory if dir is empty.
func OpenCache(dir string) (*Cache, error) {
	c := &Cache{maps: map[string]*cachedMap{}, decoded: memo.New[patch.Hash](decodedZoneBytes, zoneMemory)}
	if dir == "" {
		c.files = &memoryFiles{folders: map[string]map[string][]byte{}}
		return c, nil
	}
	var err error
	if c.files, err = openDiskFiles(filepath.Join(dir, cacheFolder)); err != nil {
		return nil, fmt.Errorf("cannot use %s as a cache: %w", dir, err)
	}
	return c, nil
}

// IsCache reports whether a folder holds a cache.
func IsCache(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, cacheFolder))
	return err == nil && info.IsDir()
}

// zoneMemory is about how many bytes a decoded zone takes.
func zoneMemory(z *patch.Zone) int {
	return int(z.Size*z.Size)*(8*len(z.Planes)+1) + 4*len(z.Blocks) + 32*len(z.Decals) + 512*len(z.Entities)
}

func (c *Cache) entry(name string) *cachedMap {
	c.mu.Lock()
	defer c.mu.Unlock()
	m := c.maps[name]
	if m == nil {
		m = &cachedMap{files: c.files, folder: mapFolder(name), syncing: make(chan struct{}, 1), stamps: map[patch.Coord]patch.Stamp{}}
		c.maps[name] = m
	}
	return m
}

// Maps lists the maps of which the cache holds something, in order.
func (c *Cache) Maps() (names []string) {
	for _, folder := range c.files.list(mapsFolder) {
		if head := readHead(c.files, mapsFolder+"/"+folder); head.layout != nil {
			names = append(names, head.name)
		}
	}
	slices.Sort(names)
	return names
}

// Layout returns a map's layout and the revision that it came with, or nil.
func (c *Cache) Layout(mapName string) (*patch.Layout, uint64) {
	head := c.entry(mapName).getHead()
	return head.layout, head.revision
}

// Zone returns a zone, or nil if the cache holds none there. A zone that was
// read lately comes from memory.
func (c *Cache) Zone(mapName string, at patch.Coord) (*patch.Zone, patch.Stamp) {
	m := c.entry(mapName)
	for stamp := m.stamp(at); stamp.Version != 0; {
		zone, err := c.decoded.Get(stamp.Hash, func() (*patch.Zone, error) {
			if found, data := m.read(at); found == stamp {
				return patch.DecodeZone(data)
			}
			return nil, errCacheChanged
		})
		if err == nil {
			return zone, stamp
		}
		tried := stamp
		if stamp, _ = m.read(at); stamp == tried && !errors.Is(err, errCacheChanged) {
			break
		}
	}
	return nil, patch.Stamp{}
}

// Zones checks a map's files and lists its zones, by row and then column. It
// also reports whether they are the whole of one revision.
func (c *Cache) Zones(mapName string) (coords []patch.Coord, whole bool) {
	head, index := c.entry(mapName).scan()
	return index.Coords(), head.layout != nil && index.Hash() == head.hash
}

// Asset returns an image or a tileset's JSON by the hash that refers to it, or nil.
func (c *Cache) Asset(hash string) []byte {
	if want, err := patch.ParseHash(hash); err == nil {
		if data := c.files.read(assetFile(want)); patch.Sum(data) == want {
			return data
		}
	}
	return nil
}

func (m *cachedMap) lock(ctx context.Context) error {
	select {
	case m.syncing <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (m *cachedMap) unlock() { <-m.syncing }

func (m *cachedMap) getHead() cachedHead {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.head.layout == nil {
		m.head = readHead(m.files, m.folder)
	}
	return m.head
}

func (m *cachedMap) setHead(head cachedHead) error {
	old := m.getHead()
	if head.layout = old.layout; !slices.Equal(head.data, old.data) || old.layout == nil {
		var err error
		if head.layout, err = patch.DecodeLayout(head.data); err != nil {
			return err
		}
	} else if head.revision == old.revision && head.hash == old.hash {
		return nil
	}
	if err := writeHead(m.files, head); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.head = head
	return nil
}

// stamp is the zero Stamp for a zone that is not held.
func (m *cachedMap) stamp(at patch.Coord) patch.Stamp {
	m.mu.Lock()
	stamp, known := m.stamps[at]
	m.mu.Unlock()
	if !known {
		stamp, _ = m.read(at)
	}
	return stamp
}

// read goes to the zone's file, and notes what it finds.
func (m *cachedMap) read(at patch.Coord) (patch.Stamp, []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	stamp, data := readZoneFile(m.files, m.folder, at)
	m.stamps[at] = stamp
	return stamp, data
}

// write removes the zone if the version is 0.
func (m *cachedMap) write(at patch.Coord, stamp patch.Stamp, data []byte) (err error) {
	if stamp.Version == 0 {
		stamp, err = patch.Stamp{}, m.files.remove(zoneFile(m.folder, at))
	} else {
		err = writeRecord(m.files, zoneFile(m.folder, at), stamp.Version, data)
	}
	if err == nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.stamps[at] = stamp
	}
	return err
}

func (m *cachedMap) forget() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.head = cachedHead{}
	clear(m.stamps)
}

// scan reads all of the map's files anew, and indexes the sound ones.
func (m *cachedMap) scan() (cachedHead, patch.Index) {
	m.forget()
	head := m.getHead()
	index := patch.Index{Layout: head.layoutHash(), Zones: map[patch.Coord]patch.Stamp{}}
	for _, at := range listZoneFiles(m.files, m.folder) {
		if stamp, _ := m.read(at); stamp.Version != 0 && stamp.Hash != emptyZoneHash {
			index.Zones[at] = stamp
		}
	}
	return head, index
}
