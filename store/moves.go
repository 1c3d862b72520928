package store

import (
	"encoding/binary"

	"github.com/everacre/everacre/world"
)

// The moves bucket is a log of numbered segments, each with many entities'
// positions. A checkpoint appends to it, so what it costs depends on how many
// entities moved, and not on where their records lie. An entity's position is
// its last one in the log, if that is in a segment after its record's stamp.
//
// To bound the log, a checkpoint also drops the oldest segments, and appends
// again those of their positions that still count.
var movesBucket = []byte("moves")

const (
	segmentSize = 940 // four fit in a page
	// The log holds at most twice the positions that count, and this many more.
	movesSlack = 4096
)

// moveIndex says which positions in the log count.
type moveIndex struct {
	segment map[world.ID]uint64 // where each entity's position is, unless in its record
	total   int                 // positions in the log
	newest  uint64              // the last segment's number

	undo       []indexEntry
	undoTotal  int
	undoNewest uint64
}

type indexEntry struct {
	id      world.ID
	segment uint64 // 0 for none
}

func (m *moveIndex) begin() { m.undo, m.undoTotal, m.undoNewest = m.undo[:0], m.total, m.newest }

func (m *moveIndex) set(id world.ID, segment uint64) {
	m.undo = append(m.undo, indexEntry{id, m.segment[id]})
	m.put(indexEntry{id, segment})
}

// forget notes that the log no longer has an entity's position.
func (m *moveIndex) forget(id world.ID) {
	if m.segment[id] != 0 {
		m.set(id, 0)
	}
}

func (m *moveIndex) put(e indexEntry) {
	if e.segment == 0 {
		delete(m.segment, e.id)
	} else {
		m.segment[e.id] = e.segment
	}
}

// rollback returns to the last begin, after a transaction failed.
func (m *moveIndex) rollback() {
	for i := len(m.undo) - 1; i >= 0; i-- {
		m.put(m.undo[i])
	}
	m.total, m.newest = m.undoTotal, m.undoNewest
}

func (m *moveIndex) append(moves *bucketRef, placements []world.Placement) error {
	moves.FillPercent = 1
	m.total += len(placements)
	for len(placements) > 0 {
		number, err := moves.NextSequence()
		if err != nil {
			return err
		}
		m.newest = number
		segment := append(make([]byte, 0, segmentSize+40), entityFormat)
		for ; len(placements) > 0 && len(segment) < segmentSize; placements = placements[1:] {
			p := placements[0]
			segment = appendPlacement(segment, p)
			m.set(p.ID, number)
		}
		key := numberKey(number)
		if err := moves.Put(key, seal(key, segment)); err != nil {
			return err
		}
	}
	return nil
}

// trim reads at most about budget positions, so that no checkpoint is slow.
func (m *moveIndex) trim(moves *bucketRef, budget int) error {
	var (
		kept    []world.Placement
		dropped []uint64
		cursor  = moves.Cursor()
	)
	for key, value := cursor.First(); key != nil; key, value = cursor.Next() {
		if budget <= 0 || m.total+len(kept) <= 2*len(m.segment)+movesSlack {
			break
		}
		err := readSegment(key, value, func(number uint64, p world.Placement) {
			m.total--
			budget--
			if m.segment[p.ID] == number {
				kept = append(kept, p)
			}
		})
		if err != nil {
			return err
		}
		dropped = append(dropped, binary.BigEndian.Uint64(key))
	}
	for _, number := range dropped {
		if err := moves.Delete(numberKey(number)); err != nil {
			return err
		}
	}
	return m.append(moves, kept)
}

func readSegment(key, value []byte, each func(number uint64, p world.Placement)) error {
	f := unseal(key, value)
	for len(f.Rest) > 0 {
		each(binary.BigEndian.Uint64(key), readPlacement(&f))
	}
	if f.Failed {
		return damaged("positions %x are unreadable", key)
	}
	return nil
}
