package feed

import (
	"maps"
	"slices"
)

// Features are the additions to the protocol that a client knows.
type Features uint16

// The features. A client that names none sees the builders' map, on whole cells.
const (
	Collision Features = 1 << iota // classes, quarters of cells, and entities that block
	Edits                          // zones as played
	Crossing                       // following its character to another shard or node
)

var featuresByName = map[string]Features{
	"collision": Collision,
	"edits":     Edits,
	"crossing":  Crossing,
}

// FeatureNames returns the names of all features, in order.
func FeatureNames() []string { return slices.Sorted(maps.Keys(featuresByName)) }

// FeaturesNamed ignores the names that it does not know.
func FeaturesNamed(names []string) (features Features) {
	for _, name := range names {
		features |= featuresByName[name]
	}
	return features
}

// Has reports whether f holds all of some features.
func (f Features) Has(features Features) bool { return f&features == features }
