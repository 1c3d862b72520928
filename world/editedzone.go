package world

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/patch/varint"
	"github.com/everacre/everacre/world/feed"
)

// A plane is a layer's id, or one of these. Clients get those below secretPlane.
type plane uint32

const (
	openPlane   = plane(feed.CollisionLayer) // the collision that players know, which follows from the others
	secretPlane = plane(1 << 16)             // that which they do not, likewise
	forcedPlane = secretPlane + 1            // what game code has set, whatever the tiles say

	planeBits = 17
)

// cellKey orders a zone's entries by cell, and then plane.
type cellKey uint32

func keyOf(cell uint16, p plane) cellKey { return cellKey(cell)<<planeBits | cellKey(p) }

func (k cellKey) cell() uint16 { return uint16(k >> planeBits) }
func (k cellKey) plane() plane { return plane(k & (1<<planeBits - 1)) }

// cellEntry is one edit. One that was removed stays with no value, to tell clients
// who come back.
type cellEntry struct {
	key     cellKey
	version uint32 // of its zone, once that has changed it
	under   uint32 // the markOf what the builders had there at the time
	value   patch.Tile
}

// markOf tells apart the tiles that a builder may swap.
func markOf(t patch.Tile) uint32 { return t.Index*0x9e3779b1 + uint32(t.Tileset)<<4 + uint32(t.Flip) }

func (e *cellEntry) live() bool { return e.value.Tileset != 0 }

func (e *cellEntry) isTile() bool { return e.key.plane() != openPlane && e.key.plane() < secretPlane }

// editedZone holds the edits of one live zone.
type editedZone struct {
	sheet   *sheet
	at      patch.Coord
	entries []cellEntry
	version uint32     // the last that clients were told of; newer entries have the next
	basis   patch.Hash // of the base from which its collision was worked out

	digest             feed.Digest
	digested, empty    bool // empty is known along with the digest
	isStirred, unsaved bool
}

func (z *editedZone) search(key cellKey) (i int, found bool) {
	low, high := 0, len(z.entries)
	// Cells are most often set in order, so the last few are tried first.
	if last := high - 5; last >= 0 && z.entries[last].key < key {
		low = last + 1
	}
	for low < high {
		if middle := (low + high) / 2; z.entries[middle].key < key {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < len(z.entries) && z.entries[low].key == key
}

// ofCell returns a cell's entries. A nil zone has none.
func (z *editedZone) ofCell(cell uint16) cellEntries {
	if z == nil {
		return nil
	}
	first, _ := z.search(keyOf(cell, 0))
	end := first
	for end < len(z.entries) && z.entries[end].key.cell() == cell {
		end++
	}
	return z.entries[first:end]
}

type cellEntries []cellEntry

func (list cellEntries) get(p plane) (value patch.Tile, edited bool) {
	for i := range list {
		if list[i].key.plane() == p {
			return list[i].value, list[i].live()
		}
	}
	return patch.Tile{}, false
}

// put stores an entry, and returns the one before. One with version 0 stands for none.
func (z *editedZone) put(e cellEntry) (old cellEntry) {
	old, z.digested = cellEntry{key: e.key}, false
	switch i, found := z.search(e.key); {
	case !found:
		z.entries = slices.Insert(doubled(z.entries), i, e)
	case e.version == 0:
		old = z.entries[i]
		z.entries = slices.Delete(z.entries, i, i+1)
	default:
		old, z.entries[i] = z.entries[i], e
	}
	return old
}

// since returns what a client lacks that holds a version. With 0, that is all.
func (z *editedZone) since(version uint32) (changes feed.EditList) {
	for i := range z.entries {
		e := &z.entries[i]
		if e.version <= version || e.key.plane() >= secretPlane || version == 0 && !e.live() {
			continue
		}
		changes = append(changes, e.edit())
	}
	return changes
}

func (e *cellEntry) edit() feed.Edit {
	edit := feed.Edit{Cell: e.key.cell(), Layer: patch.LayerID(e.key.plane()), Value: e.value}
	if !e.live() {
		edit.Value = feed.Restored
	}
	return edit
}

func (z *editedZone) stamp() feed.EditsVersion {
	if !z.digested {
		all := z.since(0)
		z.digest, z.empty, z.digested = all.Digest(), len(all) == 0, true
	}
	return feed.EditsVersion{Zone: z.at, Version: uint64(z.version), Digest: z.digest}
}

// bytes returns the zone as it is saved, or nil if it has no edit: its basis, and then
// for each entry the rise of its cell, its plane, its version and 16 × tileset + flip.
// Unless that is 0, its index and under follow.
func (z *editedZone) bytes() []byte {
	if !slices.ContainsFunc(z.entries, func(e cellEntry) bool { return e.live() }) {
		return nil
	}
	b := append(make([]byte, 0, len(z.basis)+8*len(z.entries)), z.basis[:]...)
	var cell uint16
	for i := range z.entries {
		e := &z.entries[i]
		b = binary.AppendUvarint(b, uint64(e.key.cell()-cell))
		b = binary.AppendUvarint(b, uint64(e.key.plane()))
		b = binary.AppendUvarint(b, uint64(e.version))
		b = binary.AppendUvarint(b, uint64(e.value.Tileset)<<4|uint64(e.value.Flip))
		if e.live() {
			b = binary.AppendUvarint(binary.AppendUvarint(b, uint64(e.value.Index)), uint64(e.under))
		}
		cell = e.key.cell()
	}
	return b
}

var errDamagedEdits = errors.New("the bytes are not a zone's edits")

// read is the reverse of bytes. Scratch is room to work in, which it returns.
func (z *editedZone) read(b []byte, scratch []cellEntry) ([]cellEntry, error) {
	r, entries := varint.Reader{Rest: b}, scratch[:0]
	copy(z.basis[:], r.Take(len(z.basis)))
	for cell := uint64(0); len(r.Rest) > 0; {
		cell += r.UpTo(feed.ZoneCells - 1 - cell)
		e := cellEntry{key: keyOf(uint16(cell), plane(r.UpTo(uint64(forcedPlane)))), version: uint32(r.UpTo(math.MaxUint32))}
		if kind := r.UpTo(1<<20 - 1); kind >= 1<<4 {
			e.value = patch.Tile{Tileset: patch.TilesetID(kind >> 4), Flip: patch.Flip(kind & 15), Index: uint32(r.UpTo(math.MaxUint32))}
			e.under = uint32(r.UpTo(math.MaxUint32))
		}
		if e.version == 0 || len(entries) > 0 && e.key <= entries[len(entries)-1].key {
			r.Fail()
		}
		entries, z.version = append(entries, e), max(z.version, e.version)
	}
	if r.Failed {
		return entries, errDamagedEdits
	}
	z.entries = slices.Clone(entries)
	return entries, nil
}
