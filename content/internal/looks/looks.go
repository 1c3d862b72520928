// Package looks reads the pictures that world.yaml gives to entities, and makes
// assets of them. One of those, a Document, leads to all the others.
package looks

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/everacre/everacre/content/internal/cut"
	"github.com/everacre/everacre/content/internal/folder"
	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/content/internal/tiled"
	"github.com/everacre/everacre/content/internal/yamltree"
	"github.com/everacre/everacre/patch"
)

// A Document is what players get.
type Document struct {
	Tilesets []patch.TilesetRef `json:"tilesets"`
	// Looks are by name, in lower case. An entity's id picks one of several.
	Looks map[string][]Look `json:"looks"`
}

// A Look is a tile and the ones after it, or one of the renderer's own pictures.
type Look struct {
	Stock      string               `json:"stock,omitempty"`
	Tileset    patch.TilesetID      `json:"tileset,omitempty"`
	Tile       uint32               `json:"tile,omitempty"`
	Directions map[string]uint32    `json:"directions,omitempty"` // each is added to Tile
	Animations map[string]Animation `json:"animations,omitempty"`
	Scale      float64              `json:"scale,omitempty"`
	Offset     patch.Point          `json:"offset,omitzero"`
}

// An Animation is tiles in turn, each of which is added to its look's.
type Animation struct {
	Frames       []uint32 `json:"frames"`
	Milliseconds int32    `json:"ms"`
	Once         bool     `json:"once,omitempty"`
}

type node = yamltree.Node

type reader struct {
	yamltree.Fields
	files   *folder.Reading
	project *tiled.Project
	m       *model.Map // only to hold tilesets and their images
	tiled   map[string]patch.TilesetID
}

var (
	stock        = []string{"person", "token"}
	tiledEndings = []string{".tsx", ".tsj", ".json"}
)

// Read returns the assets of the value of "looks", and the Document's hash. They
// are unusable if r has then failed. The project may be nil.
func Read(r *folder.Reading, project *tiled.Project, n *node) (patch.Hash, map[patch.Hash]cut.Asset) {
	l := &reader{yamltree.Fields{List: &r.List}, r, project, model.New(r, n.Place), map[string]patch.TilesetID{}}
	if !l.Mapping(n) {
		return patch.Hash{}, nil
	}
	if len(n.Keys) > limit.Looks {
		l.Error(n.Place, "give tiles classes, and list their tileset once", "there are more than %d looks", limit.Looks)
		return patch.Hash{}, nil
	}
	doc, named := Document{Looks: map[string][]Look{}}, map[string]bool{}
	for i, key := range n.Keys {
		name := strings.ToLower(key.Text)
		if strings.HasPrefix(name, "_") {
			continue
		}
		if named[name] {
			l.Error(key.Place, "rename or remove one", "two looks are named %q, whatever the letter case", key.Text)
		}
		named[name] = true
		for _, item := range l.Items(n.Items[i]) {
			if look, ok := l.look(item); ok {
				doc.Looks[name] = append(doc.Looks[name], look)
			}
		}
	}
	var assets map[patch.Hash]cut.Asset
	doc.Tilesets, assets = cut.Tilesets(l.m, &r.List)
	data, _ := json.Marshal(doc) // its numbers are finite
	hash := patch.Sum(data)
	assets[hash] = cut.Asset{MediaType: "application/json", Read: func() ([]byte, error) { return data, nil }}
	return hash, assets
}

// look reads a path, a stock picture's name, or a mapping.
func (l *reader) look(n *node) (look Look, ok bool) {
	file := n
	if n.Kind == yamltree.Scalar {
		if name := strings.ToLower(n.Text); slices.Contains(stock, name) {
			return Look{Stock: name}, true
		}
		n = &node{Kind: yamltree.Mapping, Place: n.Place}
	} else if l.Mapping(n, "image", "tileset", "tile", "tile_width", "tile_height", "margin", "spacing", "directions", "animations", "scale", "offset") {
		if file = cmp.Or(n.Get("image"), n.Get("tileset")); file == nil || n.Get("image") != nil && n.Get("tileset") != nil {
			l.Error(n.Place, "give it either image: or tileset:, and a path", "a look needs one file")
			return look, false
		}
	} else {
		return look, false
	}
	if look.Tileset = l.tileset(n, file); look.Tileset == 0 {
		return look, false
	}
	set := l.m.Tilesets[look.Tileset-1]
	look.Tile = l.tile(set, n.Get("tile"))
	look.Directions = l.directions(set, n.Get("directions"))
	look.Animations = l.animations(n.Get("animations"))
	if rows := n.Get("directions"); look.Animations == nil && rows != nil && rows.Kind == yamltree.List && n.Get("tile") == nil {
		look.Animations = walkAlongRow(set)
	}
	l.checkFrames(set, look, n)
	if look.Scale = l.Number(n.Get("scale"), 0); n.Get("scale") != nil && (look.Scale <= 0 || look.Scale > limit.LookScale) {
		l.Error(n.Get("scale").Place, "correct the value", "a scale is above 0, and at most %d", limit.LookScale)
	}
	if offset := n.Get("offset"); l.Mapping(offset, "x", "y") {
		look.Offset = patch.Point{X: l.Number(offset.Get("x"), 0), Y: l.Number(offset.Get("y"), 0)}
	}
	return look, true
}

// tileset reads a Tiled tileset, or cuts an image as n says. It returns 0 after noting a problem.
func (l *reader) tileset(n, file *node) patch.TilesetID {
	written := strings.TrimSpace(l.Text(file))
	ending := strings.ToLower(path.Ext(written))
	if ending == "" {
		l.Error(file.Place, "write the path of an image or a Tiled tileset, or person or token", "%q is not a picture", written)
		return 0
	}
	if !slices.Contains(tiledEndings, ending) {
		return l.sheet(n, file.Place, written)
	}
	for _, key := range []string{"tile_width", "tile_height", "margin", "spacing"} {
		if n.Get(key) != nil {
			l.Error(n.Get(key).Place, "set it in Tiled, or name the image itself", "%s does not apply to a Tiled tileset", key)
		}
	}
	if _, known := l.tiled[written]; !known {
		l.tiled[written] = tiled.ReadTileset(l.files, l.project, l.m, file.Place, written)
	}
	return l.tiled[written]
}
