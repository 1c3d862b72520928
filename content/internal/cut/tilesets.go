package cut

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/patch"
)

// listTilesets numbers tilesets by name, which outlives any order in the file.
func (c *cutter) listTilesets(needed []bool) {
	for i, set := range c.m.Tilesets {
		if needed[i+1] {
			ref := patch.TilesetRef{ID: patch.TilesetID(i + 1), Name: set.Name, Asset: c.define(set).String()}
			c.Layout.Tilesets = append(c.Layout.Tilesets, ref)
		}
	}
	slices.SortStableFunc(c.Layout.Tilesets, func(a, b patch.TilesetRef) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Asset, b.Asset))
	})
	c.tilesetIDs = make([]patch.TilesetID, len(needed))
	for i := range c.Layout.Tilesets {
		ref := &c.Layout.Tilesets[i]
		c.tilesetIDs[ref.ID] = patch.TilesetID(i + 1)
		ref.ID = patch.TilesetID(i + 1)
	}
}

// define makes an asset of the public part of a tileset.
func (c *cutter) define(set *model.Tileset) patch.Hash {
	definition := publicPart(set)
	c.offer(c.Assets, definition)
	hash, err := addJSON(c.Assets, definition)
	if err != nil {
		c.Error(set.Place, "correct its values", "tileset %q cannot be published: %v", set.Name, err)
	}
	return hash
}

func publicPart(set *model.Tileset) patch.Tileset {
	def := set.Tileset
	def.Props, def.Tiles = public(def.Props), nil
	for _, info := range set.Tiles {
		info.Props = public(info.Props)
		if info.Type != "" || info.Color != "" || info.Image != nil || info.Animation != nil || info.Props != nil {
			def.Tiles = append(def.Tiles, info)
		}
	}
	return def
}

func addJSON(assets map[patch.Hash]Asset, v any) (patch.Hash, error) {
	data, err := json.Marshal(v)
	if err != nil {
		return patch.Hash{}, err
	}
	hash := patch.Sum(data)
	assets[hash] = Asset{"application/json", func() ([]byte, error) { return data, nil }}
	return hash, nil
}

// offer adds a tileset's images to some assets, and returns their hashes.
func (c *cutter) offer(assets map[patch.Hash]Asset, def patch.Tileset) (hashes []string) {
	images := []*patch.Image{def.Image}
	for _, info := range def.Tiles {
		images = append(images, info.Image)
	}
	for _, image := range images {
		if image != nil {
			picture := c.m.Pictures[image.Asset]
			assets[picture.Hash], hashes = Asset{picture.MediaType, picture.Read}, append(hashes, image.Asset)
		}
	}
	return hashes
}

func (c *cutter) serve(image *patch.Image) { c.offer(c.Assets, patch.Tileset{Image: image}) }

func (c *cutter) renumber(tile patch.Tile) patch.Tile {
	if tile.Tileset = c.tilesetIDs[tile.Tileset]; tile.Tileset == 0 {
		return patch.Tile{}
	}
	return tile
}
