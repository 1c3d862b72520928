package store

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/everacre/everacre/patch"
)

// Published maps take four buckets. N is the hash of a map's name, and M the id
// in that name's slot, or N if it has none. Numbers are big-endian.
//
//	maps       's' N                  mapRecord as JSON
//	           'l' N                  a slot, once a renaming has touched the name
//	           'i' M                  the newest patch.Index, with the emptied zones
//	revisions  M revision(8) part     see the parts below
//	zones      M x(4) y(4) version(8) the hash, then the canonical bytes
//	assets     'b' hash               a bucket, with the media type, a zero byte and the bytes at 'd'
//	           'n' hash               how many kept revisions use it (8)
//	           'i'                    a bucket, with the ImageNotes at 'd'
//
// A zone's version is kept as long as a kept revision holds it. An asset has a
// bucket to itself since bbolt rewrites the values beside any that changes.
var (
	mapsBucket      = []byte("maps")
	revisionsBucket = []byte("revisions")
	zonesBucket     = []byte("zones")
	assetsBucket    = []byte("assets")
	assetDataKey    = []byte{'d'}
)

// The parts of a revision.
const (
	partSummary   = 's' // Revision as JSON
	partChanged   = 'c' // a patch.Index of its layout and the zones that it changed
	partLayout    = 'l' // canonical bytes
	partRules     = 'r' // world.Rules as JSON
	partRenamings = 'n' // how many came before those rules (8); absent for none
	partAssets    = 'a' // hashes, end to end; serverKey gives those of the server's own
)

const hashSize = len(patch.Hash{})

func nameHash(name string) patch.Hash { return patch.Sum([]byte(name)) }

func taggedKey(tag byte, id patch.Hash) []byte { return append([]byte{tag}, id[:]...) }

func stateKey(name string) []byte { return taggedKey('s', nameHash(name)) }

func slotKey(name string) []byte { return taggedKey('l', nameHash(name)) }

func (m *mapTx) partKey(revision uint64, part byte) []byte {
	return append(binary.BigEndian.AppendUint64(m.id[:], revision), part)
}

func zoneKey(id patch.Hash, at patch.Coord, version uint64) []byte {
	key := append(make([]byte, 0, hashSize+16), id[:]...)
	key = binary.BigEndian.AppendUint32(key, uint32(at.X))
	key = binary.BigEndian.AppendUint32(key, uint32(at.Y))
	return binary.BigEndian.AppendUint64(key, version)
}

// numberAfter returns the number that follows a prefix, if key starts with both.
func numberAfter(key, prefix []byte) (uint64, bool) {
	if rest, ok := bytes.CutPrefix(key, prefix); ok && len(rest) >= 8 {
		return binary.BigEndian.Uint64(rest), true
	}
	return 0, false
}

// keptAfter returns the numbers of the kept revisions after one, oldest first.
// They skip where the map took over a name.
func (m *mapTx) keptAfter(earlier uint64) (revisions []uint64) {
	c := m.tx.Bucket(revisionsBucket).Cursor()
	for next := earlier + 1; next <= m.Revision; {
		key, _ := c.Seek(m.partKey(next, 0))
		revision, ok := numberAfter(key, m.id[:])
		if !ok || revision < next || revision > m.Revision {
			break
		}
		revisions, next = append(revisions, revision), revision+1
	}
	return revisions
}

// versionBefore returns the kept version that a kept one replaced, or 0. The
// transaction must not have deleted zones, since Prev stops at an emptied page.
func (m *mapTx) versionBefore(at patch.Coord, version uint64) uint64 {
	c, from := m.tx.Bucket(zonesBucket).Cursor(), zoneKey(m.id, at, version)
	c.Seek(from)
	key, _ := c.Prev()
	before, _ := numberAfter(key, from[:len(from)-8])
	return before
}

// writeInOrder puts records, and deletes those that are nil. bbolt takes
// quadratic time over many keys that are not in order.
func writeInOrder(bucket *bucketRef, records map[string][]byte) (err error) {
	for _, key := range slices.Sorted(maps.Keys(records)) {
		if value := records[key]; value == nil {
			err = bucket.Delete([]byte(key))
		} else {
			err = bucket.Put([]byte(key), value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
