// Package content reads a builder's folder of Tiled, LDtk and YAML maps, cuts
// each map into zones, and watches the folder for saves.
//
// A map's zones depend only on what players would see, never on how the file
// spells it. Nothing outside the folder is ever read.
package content

import (
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

// A Map is one reading of a map's files. Whoever receives it owns it.
type Map struct {
	Name   string
	Layout patch.Layout
	Zones  map[patch.Coord]*patch.Zone // none is empty
	Assets map[patch.Hash]Asset        // all that Layout refers to, directly or not
	Rules  world.Rules

	// ServerAssets are those that only Rules refers to, which players may not download.
	ServerAssets map[patch.Hash]Asset

	// Fingerprint changes when the bytes of a file that the map was read from
	// change, and at no other time.
	Fingerprint patch.Hash

	// These are set only for a Keeper. Identity is what it should keep with the map.
	// Unedited says that the map's own file is as it was for the Identity that it has.
	Identity string
	Unedited bool

	smallShapes bool
}

// An Asset is an image or a tileset definition.
type Asset struct {
	MediaType string
	// Read returns the bytes, which the caller must not change. It fails if the
	// file is no longer the one that was hashed.
	Read func() ([]byte, error)
}

// A Problem is a mistake in a content file, in the builder's vocabulary. Its
// fields are File, Line, What, Fix and Warning.
type Problem = problem.Problem

// CountErrors returns how many of the problems are not warnings.
func CountErrors(problems []Problem) int {
	n := 0
	for _, p := range problems {
		if !p.Warning {
			n++
		}
	}
	return n
}
