// Package link joins maps to each other by their warps and their places in a
// world. It works on summaries, so that no map's cells need be kept.
package link

import (
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/content/internal/text"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

// A Summary is what other maps need to know of a map, and it of them.
type Summary struct {
	Name    string
	File    string
	Title   string // the map's "name" property
	Key     string // as in model.Map
	Bounds  patch.Rect
	Tile    patch.Point     // pixels in a tile
	Objects map[string]bool // ids and names
	Site    *model.Site
	Grid    model.Grid
	OriginX float64 // as in model.Map
	Closed  bool    // whether players may not walk over its edges
	Warps   []Warp
	IsStart bool // whether world.yaml's start names this map
}

// A Warp is a world.Warp whose destination is still as the builder wrote it.
type Warp struct {
	world.Warp
	Place problem.Place
	Name  string
	Units string // of To: "tiles", "pixels", or "" if not known
	// OrObject is set when Map may also name an object in the warp's own map.
	OrObject bool
}

// Links is the part of a map's rules that depends on other maps.
type Links struct {
	Warps      []world.Warp
	Neighbours []world.Neighbour
}

// An Index finds maps by any of their names.
type Index struct {
	maps   map[string]*Summary
	byName map[string][]string   // by each way to write a name, folded
	byKey  map[string][]string   // by title and by key
	placed map[string]*placement // by name
	worlds map[worldKey]*atlas

	suggestions map[string]string // by what was written
}

// NewIndex indexes maps. A summary is nil for a map that has never been read.
// The function site places the maps that do not place themselves.
func NewIndex(all map[string]*Summary, site func(file string) (model.Site, bool)) *Index {
	x := &Index{all, map[string][]string{}, map[string][]string{}, map[string]*placement{}, map[worldKey]*atlas{}, map[string]string{}}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		for tail, more := text.Fold(name), true; more; _, tail, more = strings.Cut(tail, "/") {
			x.byName[tail] = append(x.byName[tail], name)
		}
		s := all[name]
		if s == nil {
			continue
		}
		for _, key := range []string{text.Fold(s.Title), text.Fold(s.Key)} {
			if key != "" {
				x.byKey[key] = append(x.byKey[key], name)
			}
		}
		at, placed := site(s.File)
		if s.Site != nil {
			at, placed = *s.Site, true
		}
		if placed && !s.Closed {
			x.place(s, at)
		}
	}
	return x
}

var extensions = []string{".tmx", ".tmj", ".json", ".yaml", ".yml"}

// plainName turns what a builder wrote for a map into the form of a map's name.
func plainName(written string) string {
	written = strings.ReplaceAll(strings.TrimSpace(written), `\`, "/")
	if ext := path.Ext(written); slices.Contains(extensions, strings.ToLower(ext)) {
		return strings.TrimSuffix(written, ext)
	}
	return written
}

// Means reports whether what a builder wrote can mean this map.
func (s *Summary) Means(written string) bool {
	name := text.Fold(path.Clean(plainName(written)))
	return written != "" && (strings.HasSuffix("/"+text.Fold(s.Name), "/"+name) || name == text.Fold(s.Title))
}

// mostSuggestions bounds the names for which an Index searches through all maps.
const mostSuggestions = 100

// Suggest proposes a map's name in place of one that means none.
func (x *Index) Suggest(written string) string {
	if known, ok := x.suggestions[written]; ok {
		return known
	}
	// Among numbered maps, a near name is just another map.
	const fallback = "add that map or correct the name"
	if strings.ContainsAny(written, "0123456789") || len(x.suggestions) >= mostSuggestions {
		return fallback
	}
	var names []string
	for name := range x.maps {
		if !strings.Contains(written, "/") {
			name = path.Base(name)
		}
		names = append(names, name)
	}
	x.suggestions[written] = problem.Suggest(plainName(written), names, fallback)
	return x.suggestions[written]
}

// find returns the maps that a name, written in the map from, could mean. The
// nearest meaning wins: a path from there, a full name, a bare name, a title.
func (x *Index) find(from, written string) []string {
	name := plainName(written)
	for _, full := range []string{path.Join(path.Dir(from), name), strings.TrimPrefix(path.Clean(name), "/")} {
		if _, ok := x.maps[full]; ok {
			return []string{full}
		}
		for _, other := range x.byName[text.Fold(full)] {
			if text.Fold(other) == text.Fold(full) {
				return []string{other}
			}
		}
	}
	if found := x.byName[text.Fold(name)]; found != nil {
		return found
	}
	found := x.byKey[text.Fold(strings.TrimSpace(written))]
	// A copied LDtk project repeats its levels' keys.
	if beside := slices.DeleteFunc(slices.Clone(found), func(n string) bool { return path.Dir(n) != path.Dir(from) }); len(beside) > 0 {
		return beside
	}
	return found
}

// Links resolves a map's warps, leaving out those that lead nowhere, and finds
// its neighbours.
func (x *Index) Links(s *Summary, problems *problem.List) Links {
	links := Links{Neighbours: x.neighbours(s)}
	for _, w := range s.Warps {
		found := []string{s.Name}
		if w.Map != "" {
			found = x.find(s.Name, w.Map)
		}
		if len(found) == 0 && w.OrObject && s.Objects[w.Map] {
			found, w.Object = []string{s.Name}, w.Map
		}
		switch len(found) {
		case 0:
			problems.Warn(w.Place, x.Suggest(w.Map), "warp %q leads to map %q, which is not in the folder", w.Name, w.Map)
		case 1:
			w.Map = found[0]
			links.Warps = append(links.Warps, arrive(w, x.maps[w.Map], problems))
		default:
			problems.Warn(w.Place, "write the full name", "warp %q leads to %q, which could be %s", w.Name, w.Map, strings.Join(found, " or "))
		}
	}
	return links
}

// arrive settles where in its destination, which may be nil, a warp ends.
func arrive(w Warp, to *Summary, problems *problem.List) world.Warp {
	if to != nil && w.Object != "" && !to.Objects[w.Object] {
		problems.Warn(w.Place, "add the object or correct the name", "warp %q leads to object %q, which is not in %s", w.Name, w.Object, to.Name)
		w.Object = ""
	}
	if w.To == nil {
		return w.Warp
	}
	written, at := *w.To, Middle(*w.To)
	if to != nil {
		pixels := patch.Point{X: written.X / to.Tile.X, Y: written.Y / to.Tile.Y}
		if w.Units == "" && !Inside(to.Bounds, at) && Inside(to.Bounds, pixels) {
			problems.Warn(w.Place, "correct it, or set warp.units in world.yaml", "warp %q ends at %v, %v, which is outside %s in tiles and is read as pixels", w.Name, written.X, written.Y, to.Name)
			w.Units = "pixels"
		}
		if w.Units == "pixels" {
			at = Middle(pixels)
		}
		if !Inside(to.Bounds, at) {
			problems.Warn(w.Place, "correct the position", "warp %q ends at %v, %v, outside %s, so players arrive at that map's start", w.Name, written.X, written.Y, to.Name)
			w.To = nil
			return w.Warp
		}
	}
	w.To = &at
	return w.Warp
}

// Middle takes a whole position to name a tile, and returns that tile's middle.
func Middle(p patch.Point) patch.Point {
	if p.X == math.Trunc(p.X) && p.Y == math.Trunc(p.Y) {
		return patch.Point{X: p.X + .5, Y: p.Y + .5}
	}
	return p
}

// Inside reports whether a point lies in a rectangle.
func Inside(r patch.Rect, p patch.Point) bool {
	return p.X >= float64(r.X) && p.Y >= float64(r.Y) && p.X < float64(r.X+r.Width) && p.Y < float64(r.Y+r.Height)
}
