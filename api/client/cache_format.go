package client

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/everacre/everacre/patch"
)

// cacheFolder holds all of a cache, and its name is the format's version. So a
// cache touches nothing else in the folder that it is given.
//
//	maps/M/head   revision(8), the map's hash(16), its name, a zero byte, its layout
//	maps/M/X,Y    version(8), the zone's canonical bytes
//	assets/HASH   the asset as it is
//	tables/T      zero(8), a rows.Table as JSON
//
// M and T are hashes of names. All files but assets start with a CRC-32 of their
// name and the rest. Numbers are big-endian. No file depends on another, so a
// process may die between any two writes.
const cacheFolder = "everacre-cache-v1"

const (
	mapsFolder   = "maps"
	assetsFolder = "assets"
	headFile     = "/head"
)

// cachedHead is what a cache knows of a map apart from its zones.
type cachedHead struct {
	name     string
	revision uint64
	hash     patch.Hash // that the server gave for the whole map at revision
	data     []byte     // the layout's canonical bytes
	layout   *patch.Layout
}

func (h cachedHead) layoutHash() patch.Hash {
	if h.layout == nil {
		return patch.Hash{}
	}
	return patch.Sum(h.data)
}

func mapFolder(name string) string { return mapsFolder + "/" + patch.Sum([]byte(name)).String() }

func zoneFile(folder string, at patch.Coord) string {
	return fmt.Sprintf("%s/%d,%d", folder, at.X, at.Y)
}

func assetFile(hash patch.Hash) string { return assetsFolder + "/" + hash.String() }

func fileChecksum(name string, rest []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE([]byte(name)), crc32.IEEETable, rest)
}

func writeRecord(files cacheFiles, name string, number uint64, parts ...[]byte) error {
	record := append(binary.BigEndian.AppendUint64(make([]byte, 4), number), slices.Concat(parts...)...)
	binary.BigEndian.PutUint32(record, fileChecksum(name, record[4:]))
	if err := files.write(name, record); err != nil {
		return fmt.Errorf("cannot write to the cache: %w", err)
	}
	return nil
}

// readRecord returns no bytes for a file that is absent or damaged.
func readRecord(files cacheFiles, name string) (number uint64, rest []byte) {
	record := files.read(name)
	if len(record) <= 12 || binary.BigEndian.Uint32(record) != fileChecksum(name, record[4:]) {
		return 0, nil
	}
	return binary.BigEndian.Uint64(record[4:]), record[12:]
}

func writeHead(files cacheFiles, h cachedHead) error {
	return writeRecord(files, mapFolder(h.name)+headFile, h.revision, h.hash[:], []byte(h.name), []byte{0}, h.data)
}

func readHead(files cacheFiles, folder string) cachedHead {
	revision, rest := readRecord(files, folder+headFile)
	h := cachedHead{revision: revision}
	name, data, _ := bytes.Cut(rest[copy(h.hash[:], rest):], []byte{0})
	layout, err := patch.DecodeLayout(data)
	if err != nil {
		return cachedHead{}
	}
	h.name, h.data, h.layout = string(name), data, layout
	return h
}

func readZoneFile(files cacheFiles, folder string, at patch.Coord) (patch.Stamp, []byte) {
	version, data := readRecord(files, zoneFile(folder, at))
	if data == nil {
		return patch.Stamp{}, nil
	}
	return patch.Stamp{Version: version, Hash: patch.Sum(data)}, data
}

func listZoneFiles(files cacheFiles, folder string) (coords []patch.Coord) {
	for _, name := range files.list(folder) {
		var at patch.Coord
		if _, err := fmt.Sscanf(name, "%d,%d", &at.X, &at.Y); err == nil {
			coords = append(coords, at)
		}
	}
	return coords
}
