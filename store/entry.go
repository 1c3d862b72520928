package store

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/patch/varint"
	"github.com/everacre/everacre/world"
)

// entry is one transaction, as a log keeps it. Ops repeat its writes, and so may touch only
// keys of its own role. The rest touch shared keys, and are worked out again by each node.
type entry struct {
	Ops      []op
	Receipts []Receipt
	Changes  *world.Changes
	Division *world.Sharding
}

type opKind uint8

const (
	opPut opKind = iota
	opDelete
	opCreateBucket
	opDeleteBucket
	opSetSequence
)

type op struct {
	kind       opKind
	path       [][]byte
	key, value []byte
}

func (o op) repeat(tx *txn) error {
	var b *bucketRef
	for i, name := range o.path {
		if i == 0 {
			b = tx.Bucket(name)
		} else if b != nil {
			b = b.Bucket(name)
		}
	}
	switch {
	case b == nil:
		return damaged("it lacks the bucket %q, which the log writes to", o.path)
	case o.kind == opPut:
		return b.Put(o.key, o.value)
	case o.kind == opDelete:
		return b.Delete(o.key)
	case o.kind == opCreateBucket:
		_, err := b.CreateBucketIfNotExists(o.key)
		return err
	case o.kind == opDeleteBucket:
		return b.DeleteBucket(o.key)
	case len(o.key) != 8:
		return errEntry
	}
	return b.SetSequence(binary.BigEndian.Uint64(o.key))
}

// An entry's bytes are a format, varints and length-prefixed strings, and a checksum.
const entryFormat = 1

var errEntry = errors.New("an entry of the log is damaged, or from a newer release; upgrade this node")

func appendList[T any](b []byte, list []T, appendOne func([]byte, T) []byte) []byte {
	b = binary.AppendUvarint(b, uint64(len(list)))
	for _, item := range list {
		b = appendOne(b, item)
	}
	return b
}

func readList[T any](f *varint.Reader, readOne func(*varint.Reader) T) (list []T) {
	for n := f.UpTo(uint64(len(f.Rest))); n > 0 && !f.Failed; n-- {
		list = append(list, readOne(f))
	}
	return list
}

func appendID(b []byte, id world.ID) []byte { return binary.AppendUvarint(b, uint64(id)) }
func readID(f *varint.Reader) world.ID      { return world.ID(readNumber(f)) }
func readNumber(f *varint.Reader) uint64    { return f.UpTo(math.MaxUint64) }
func readString(f *varint.Reader) string    { return string(f.Bytes()) }
func readFlag(f *varint.Reader) bool        { return f.UpTo(1) == 1 }

func appendFlag(b []byte, flag bool) []byte {
	if flag {
		return append(b, 1)
	}
	return append(b, 0)
}

func appendRecord(b []byte, r world.Record) []byte {
	return varint.AppendBytes(appendID(b, r.ID), r.AppendFields(nil))
}

func readRecord(f *varint.Reader) world.Record {
	r := world.Record{ID: readID(f)}
	f.Failed = r.ReadFields(f.Bytes()) != nil || f.Failed
	return r
}

func appendLetter(b []byte, l world.Letter) []byte {
	b = appendFlag(appendID(varint.AppendBytes(varint.AppendBytes(b, l.To), l.Map), l.For), l.Lost)
	return varint.AppendBytes(appendList(b, l.Records, appendRecord), l.Note)
}

func readLetter(f *varint.Reader) world.Letter {
	return world.Letter{To: readString(f), Map: readString(f), For: readID(f), Lost: readFlag(f), Records: readList(f, readRecord), Note: f.Bytes()}
}

func appendChanges(b []byte, c *world.Changes) []byte {
	b = varint.AppendBytes(b, c.Shard)
	for _, n := range []uint64{c.Division, c.Serial, c.Heard, uint64(c.NextID), uint64(c.Clock), c.Renaming} {
		b = binary.AppendUvarint(b, n)
	}
	b = appendList(appendFlag(b, c.First), c.Saved, appendRecord)
	b = appendList(appendList(b, c.Moved, appendPlacement), c.Deleted, appendID)
	b = appendList(appendList(b, c.DroppedEdits, varint.AppendBytes), c.Edits, func(b []byte, e world.ZoneEdits) []byte {
		return varint.AppendBytes(varint.AppendInt32s(varint.AppendBytes(b, e.Map), e.Zone.X, e.Zone.Y), e.Data)
	})
	return appendList(appendList(b, c.Letters, appendLetter), slices.Sorted(maps.Keys(c.Online)), func(b []byte, id world.ID) []byte {
		return appendFlag(appendID(b, id), c.Online[id])
	})
}

func readChanges(f *varint.Reader) *world.Changes {
	c := &world.Changes{
		Shard: readString(f), Division: readNumber(f), Serial: readNumber(f), Heard: readNumber(f), NextID: readID(f),
		Clock: int64(readNumber(f)), Renaming: readNumber(f), First: readFlag(f),
		Saved: readList(f, readRecord), Moved: readList(f, readPlacement), Deleted: readList(f, readID), DroppedEdits: readList(f, readString),
		Edits: readList(f, readZoneEdits), Letters: readList(f, readLetter), Online: map[world.ID]bool{},
	}
	readList(f, func(f *varint.Reader) world.ID {
		id := readID(f)
		c.Online[id] = readFlag(f)
		return id
	})
	return c
}

func readZoneEdits(f *varint.Reader) world.ZoneEdits {
	e := world.ZoneEdits{Map: readString(f), Zone: patch.Coord{X: f.Int32(), Y: f.Int32()}, Data: f.Bytes()}
	if len(e.Data) == 0 {
		e.Data = nil
	}
	return e
}

func appendJSON[T any](b []byte, value T) []byte {
	text, _ := json.Marshal(value) // these types always encode
	return varint.AppendBytes(b, text)
}

func readJSON[T any](f *varint.Reader) (value T) {
	f.Failed = json.Unmarshal(f.Bytes(), &value) != nil || f.Failed
	return value
}

func (e *entry) bytes() []byte {
	b := appendList([]byte{entryFormat}, e.Ops, func(b []byte, o op) []byte {
		b = appendList(append(b, byte(o.kind)), o.path, varint.AppendBytes)
		return varint.AppendBytes(varint.AppendBytes(b, o.key), o.value)
	})
	b = appendList(b, e.Receipts, func(b []byte, r Receipt) []byte {
		return appendJSON(append(b, r.key()...), r)
	})
	if b = appendFlag(appendJSON(b, e.Division), e.Changes != nil); e.Changes != nil {
		b = appendChanges(b, e.Changes)
	}
	return seal(nil, b)
}

// readEntry does not copy the bytes.
func readEntry(data []byte) (*entry, error) {
	f := unsealAs(entryFormat, nil, data)
	e := &entry{
		Ops: readList(&f, func(f *varint.Reader) op {
			return op{opKind(f.UpTo(uint64(opSetSequence))), readList(f, (*varint.Reader).Bytes), f.Bytes(), f.Bytes()}
		}),
		Receipts: readList(&f, func(f *varint.Reader) Receipt {
			hash := f.Take(sha256.Size)
			r := readJSON[Receipt](f)
			r.hash = hash
			return r
		}),
		Division: readJSON[*world.Sharding](&f),
	}
	if readFlag(&f) {
		e.Changes = readChanges(&f)
	}
	if f.Failed || len(f.Rest) > 0 {
		return nil, errEntry
	}
	return e, nil
}
