package client

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/everacre/everacre/patch"
)

// assetRequests is how many assets are fetched at once.
const assetRequests = 4

// SyncAssets fetches the tilesets and images that the cached layout of a map
// needs and the cache lacks.
func (s *Syncer) SyncAssets(ctx context.Context, mapName string) error {
	return s.syncAssets(ctx, mapName, nil)
}

func (s *Syncer) syncAssets(ctx context.Context, mapName string, more []patch.TilesetRef) error {
	cached, _ := s.cache.Layout(mapName)
	if cached == nil {
		return fmt.Errorf("the cache has no layout of map %q; sync that first", mapName)
	}
	layout := &patch.Layout{Layers: cached.Layers, Tilesets: slices.Concat(cached.Tilesets, more)}
	// Tilesets name their images, which are known only in the second pass.
	present := map[string]bool{}
	for range 2 {
		var missing []string
		for _, hash := range s.cache.assetsOf(layout) {
			if !present[hash] && s.cache.Asset(hash) == nil {
				missing = append(missing, hash)
			}
			present[hash] = true
		}
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(assetRequests)
		var done atomic.Int64
		for _, hash := range missing {
			group.Go(func() error {
				if err := s.fetchAsset(ctx, hash); err != nil {
					return fmt.Errorf("asset %.32s: %w", hash, err)
				}
				s.report(mapName, "assets", int(done.Add(1)), len(missing))
				return nil
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
	}
	return nil
}

func (s *Syncer) fetchAsset(ctx context.Context, name string) error {
	hash, err := patch.ParseHash(name)
	if err != nil {
		return err
	}
	data, _, err := s.download(ctx, "/v1/assets/"+hash.String(), nil, nil)
	if err != nil {
		return err
	}
	if patch.Sum(data) != hash {
		return errWrongHash
	}
	return s.cache.files.write(assetFile(hash), data)
}

// Tileset returns the definition that a layout refers to, or nil.
func (c *Cache) Tileset(ref patch.TilesetRef) *patch.Tileset {
	tileset := new(patch.Tileset)
	if json.Unmarshal(c.Asset(ref.Asset), tileset) != nil {
		return nil
	}
	return tileset
}

// assetsOf lists what a layout needs, as far as the cached tilesets tell.
func (c *Cache) assetsOf(layout *patch.Layout) []string {
	hashes := map[string]bool{}
	add := func(image *patch.Image) {
		if image != nil && image.Asset != "" {
			hashes[image.Asset] = true
		}
	}
	for _, layer := range layout.Layers {
		add(layer.Image)
	}
	for _, ref := range layout.Tilesets {
		hashes[ref.Asset] = true
		if tileset := c.Tileset(ref); tileset != nil {
			add(tileset.Image)
			for _, tile := range tileset.Tiles {
				add(tile.Image)
			}
		}
	}
	return slices.Sorted(maps.Keys(hashes))
}

func (c *Cache) dropUnusedAssets() error {
	// Listing comes first, so what another sync adds meanwhile is safe.
	held, used := c.files.list(assetsFolder), map[string]bool{}
	for _, folder := range c.files.list(mapsFolder) {
		if layout := readHead(c.files, mapsFolder+"/"+folder).layout; layout != nil {
			for _, hash := range c.assetsOf(layout) {
				used[hash] = true
			}
		}
	}
	for _, hash := range held {
		if !used[hash] {
			if err := c.files.remove(assetsFolder + "/" + hash); err != nil {
				return err
			}
		}
	}
	return nil
}
