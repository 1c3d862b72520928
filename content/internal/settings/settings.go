// Package settings reads world.yaml, which says what a builder's names mean.
package settings

import (
	"path"
	"slices"
	"strings"

	"github.com/everacre/everacre/content/internal/folder"
	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/content/internal/text"
	"github.com/everacre/everacre/content/internal/yamltree"
	"github.com/everacre/everacre/patch"
)

// Settings is a world's conventions.
type Settings struct {
	ZoneSize int32
	Start    Start
	Renamed  Renamed
	Game     Game

	CollisionLayers     Names // layers whose tiles and objects block
	CollisionMarkers    Names // those of them that are not drawn
	CollisionProperties Names
	CollisionTypes      Names
	CollisionValues     Names // IntGrid values that block in any layer
	FreeValues          Names // IntGrid values and tile types that never block
	OwnLayers           bool  // whether the builder has named the collision layers
	Collision           patch.Collision
	classNames          []Names // that stand for each of Collision.Classes

	StartTypes      Names
	WarpTypes       Names
	WarpUnits       string // "tiles", "pixels", or "" to tell by the destination's size
	OpenEdges       Names  // maps that players may walk between
	SpawnTypes      Names
	SpawnProperties Names
}

// Start is where new characters begin. All of it is optional.
type Start struct {
	Place  problem.Place
	Map    string
	At     *patch.Point
	Object string
}

// Names is a list of patterns, in which * stands for any text.
type Names []string

// Has reports whether a name matches, whatever its letter case.
func (n Names) Has(name string) bool {
	if name == "" {
		return false
	}
	name = plain(name)
	return slices.ContainsFunc(n, func(pattern string) bool {
		ok, _ := path.Match(pattern, name)
		return ok
	})
}

// unspecial leaves * as the only sign that path.Match acts on.
var unspecial = strings.NewReplacer("/", "\x01", "?", "\x02", "[", "\x03", `\`, "\x04")

func plain(name string) string { return unspecial.Replace(text.Fold(strings.TrimSpace(name))) }

// Default returns the conventions that hold without a world.yaml.
func Default() *Settings {
	return &Settings{
		ZoneSize:            32,
		CollisionLayers:     Names{"*collision*"},
		CollisionProperties: Names{"collides", "collide", "collision", "collidable", "solid", "blocked"},
		CollisionTypes:      Names{"collision", "collision-line", "collider", "solid"},
		CollisionValues:     Names{"wall", "walls", "solid", "collision"},
		FreeValues:          Names{"ladder", "ladders"},
		StartTypes:          Names{"start", "player", "player*start", "player*spawn", "spawn*point"},
		WarpTypes:           Names{"warp", "door", "teleport", "portal", "exit"},
		OpenEdges:           Names{"*"},
		SpawnTypes:          Names{"npc"},
		SpawnProperties:     Names{"live"},
	}
}

// Files are the names that the settings may have, at the top of the folder.
var Files = []string{"world.yaml", "world.yml"}

// Read returns a folder's settings, or nil after an error.
func Read(r *folder.Reading) *Settings {
	s, found := Default(), ""
	for _, name := range Files {
		data, err := r.Bytes(name, limit.YAMLBytes)
		at := problem.Place{File: r.Find(name)}
		if at.File == "" {
			continue
		}
		if found != "" {
			r.Error(at, "remove one", "%s and %s both hold the world's settings", found, at.File)
		}
		found = at.File
		var root *yamltree.Node
		if err == nil {
			root, err = yamltree.Parse(at.File, data)
		}
		if err != nil {
			r.Add(folder.Explain(at, "file", at.File, err))
		} else if root.Kind != yamltree.Null {
			s.read(yamltree.Fields{List: &r.List}, root)
		}
	}
	if r.Failed() {
		return nil
	}
	return s
}

func (s *Settings) read(f yamltree.Fields, root *yamltree.Node) {
	if root.Get("legend") != nil {
		f.Error(root.Place, "give the map another name", "this file holds a map, but its name is kept for the world's settings")
		return
	}
	f.Mapping(root, "start", "zone_size", "collision", "warp", "open_edges", "spawn", "renamed", "script", "client", "tables", "looks", "shards")
	s.Game = readGame(f, root)
	s.Renamed = readRenamed(f, root.Get("renamed"))
	s.ZoneSize = f.Whole(root.Get("zone_size"), s.ZoneSize, 4, patch.MaxZoneSize)
	names := func(n *yamltree.Node, into *Names) {
		if n != nil {
			*into = Names{}
		}
		for _, item := range f.Items(n) {
			*into = append(*into, plain(f.Text(item)))
		}
	}
	if n := root.Get("collision"); f.Mapping(n, "layers", "markers", "properties", "types", "values", "free", "precision", "classes", "walkable") {
		s.readCollision(f, n)
		s.OwnLayers = n.Get("layers") != nil
		names(n.Get("layers"), &s.CollisionLayers)
		names(n.Get("markers"), &s.CollisionMarkers)
		names(n.Get("properties"), &s.CollisionProperties)
		names(n.Get("types"), &s.CollisionTypes)
		names(n.Get("values"), &s.CollisionValues)
		names(n.Get("free"), &s.FreeValues)
	}
	if n := root.Get("warp"); f.Mapping(n, "types", "units") {
		names(n.Get("types"), &s.WarpTypes)
		s.WarpUnits = plain(f.Text(n.Get("units")))
		if !slices.Contains([]string{"", "tiles", "pixels"}, s.WarpUnits) {
			f.Error(n.Get("units").Place, "write tiles or pixels", "the unit %q is unknown", n.Get("units").Text)
		}
	}
	if n := root.Get("open_edges"); n != nil && n.Kind == yamltree.List {
		names(n, &s.OpenEdges)
	} else if n != nil && !f.Flag(n) {
		s.OpenEdges = nil
	}
	if n := root.Get("spawn"); f.Mapping(n, "types", "properties") {
		names(n.Get("types"), &s.SpawnTypes)
		names(n.Get("properties"), &s.SpawnProperties)
	}
	if n := root.Get("start"); n != nil && n.Kind == yamltree.Scalar {
		s.Start = Start{Place: n.Place, Map: n.Text}
	} else if f.Mapping(n, "map", "x", "y", "object", "types") {
		names(n.Get("types"), &s.StartTypes)
		s.readStart(f, n)
	}
}

func (s *Settings) readStart(f yamltree.Fields, n *yamltree.Node) {
	s.Start = Start{Place: n.Place, Map: f.Text(n.Get("map")), Object: f.Text(n.Get("object"))}
	x, y := n.Get("x"), n.Get("y")
	if (x == nil) != (y == nil) {
		f.Error(n.Place, "give both, or neither", "the start has only one of x and y")
	} else if x != nil {
		s.Start.At = &patch.Point{X: f.Number(x, 0), Y: f.Number(y, 0)}
	}
	if s.Start.Map == "" && (x != nil || s.Start.Object != "") {
		f.Error(n.Place, "add map: and its name", "the start names no map")
	}
}
