// Package limit holds the bounds on what a content folder may bring.
package limit

// The limits. The builder's guide lists them.
const (
	Files       = 200_000   // files and folders in the content folder
	FileBytes   = 256 << 20 // a map, tileset or template
	ImageBytes  = 64 << 20
	ImageSide   = 32_768 // pixels
	YAMLBytes   = 8 << 20
	YAMLValues  = 200_000   // in one file, with aliases expanded
	YAMLKeys    = 2000      // in one mapping
	Elements    = 2_000_000 // in one XML or Tiled JSON file, cells aside
	Nesting     = 100       // of XML, JSON and YAML
	GroupDepth  = 32
	PropDepth   = 16
	Cells       = 1 << 26         // in all layers of a map, which bounds decompression too
	ZoneCells   = Cells + Cells/2 // in the zones that a map's layers and collision touch
	Coordinate  = 1_000_000
	TileSide    = 8192 // pixels
	Layers      = 1024
	Tilesets    = 4096
	Tiles       = 1 << 20 // different tiles in a map
	Objects     = 200_000
	ObjectBytes = 64 << 20 // text in a map's objects, with templates expanded
	Looks       = 4096
	LookFrames  = 256 // of one animation
	LookScale   = 64
	Zones       = 1 << 18
	ScriptBytes = 16 << 20 // each file of a script or a client module
	TableBytes  = 16 << 20
	TableRows   = 200_000
	TableCells  = 2_000_000
	TableJSON   = 64 << 20 // a table's rows, in which each cell repeats its column's name
	Problems    = 100      // reported for one file
)
