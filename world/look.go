package world

import (
	"bytes"
	"encoding/json"

	"github.com/everacre/everacre/patch"
)

// Appearance chooses an entity's picture. What it leaves out stays as it would be.
type Appearance struct {
	// Name is one of world.yaml's looks, or a tile's class or a tileset there or on the map.
	Name string `json:"name,omitempty"`
	// Tile is how many tiles further on the picture lies in its sheet, as for a crop's stages.
	Tile uint32 `json:"tile,omitempty"`
	// Animation is one of the look's, to play in place of "idle" and "walk".
	Animation string `json:"animation,omitempty"`
}

// Look is an entity's own picture. Without it, an entity shows its map object's
// tile, or else the look that is named like its kind.
var Look = builtIn[Appearance]("everacre.look", Everyone)

// An objectTile is how a map draws the object that an entity came from. Tile's
// tileset is that map's, wherever the entity has gone since.
type objectTile struct {
	Map      string         `json:"map"`
	Tile     patch.Tile     `json:"tile"`
	Width    float64        `json:"width"`
	Height   float64        `json:"height"`
	Rotation float64        `json:"rotation,omitempty"`
	Look     map[string]any `json:"look,omitempty"`
}

var tileComponent = builtIn[objectTile]("everacre.tile", Everyone)

// objectTileOf returns an object's tileComponent, or nil if it has no tile.
func objectTileOf(a *area, o *patch.Entity) json.RawMessage {
	if o.Tile.Tileset == 0 {
		return nil
	}
	data, _ := json.Marshal(objectTile{a.data.Name, o.Tile, o.Width, o.Height, o.Rotation, o.Look}) // it was published as JSON
	return data
}

// followTile keeps an entity's picture as its object's is.
func (w *World) followTile(e *Entity, tile json.RawMessage) {
	var had json.RawMessage
	if i, ok := e.find(tileComponent.name); ok {
		had = e.components[i].JSON
	}
	if !bytes.Equal(had, tile) {
		w.hook("repainting a spawn", func(*Tx) error { return e.setComponent(tileComponent.name, tile) })
	}
}
