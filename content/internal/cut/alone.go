package cut

import (
	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/patch"
)

// Tilesets makes assets of the public part of all of a map's tilesets, which keep their ids.
func Tilesets(m *model.Map, problems *problem.List) ([]patch.TilesetRef, map[patch.Hash]Asset) {
	c := &cutter{List: problems, m: m, Result: Result{Assets: map[patch.Hash]Asset{}}}
	refs := []patch.TilesetRef{}
	for i, set := range m.Tilesets {
		refs = append(refs, patch.TilesetRef{ID: patch.TilesetID(i + 1), Name: set.Name, Asset: c.define(set).String()})
	}
	return refs, c.Assets
}
