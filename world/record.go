package world

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/everacre/everacre/patch/varint"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// ID names an entity in its realm for good. It is never 0, and is below 2^53, so
// JavaScript holds it exactly. It is not reused, unless a crash comes before the
// next save: then all that was made since the last one is lost, with its ids.
type ID uint64

// Record is an entity as one self-contained value, as it is saved.
type Record struct {
	ID      ID
	Account string // the owner of a character; empty for any other entity
	Name    string
	Kind    string
	Owner   ID // the character that is sent its private components, or 0

	// Source names the map object that spawned the entity, if one did. Consumed
	// marks such an entity as removed, so that the object does not spawn again.
	// One that went with its object keeps its other fields, for a rollback.
	Source   string
	Consumed bool

	Map      string
	Position move.Vec
	Facing   move.Facing
	Speed    int32 // the most steps in a tick
	Size     int32 // the side of its body, in steps
	MinZ     int32 // the range of its height
	MaxZ     int32

	Components []RawComponent // by rising Name; shared, so never written to
}

// errDamaged reports bytes that AppendFields did not write.
var errDamaged = errors.New("the bytes are not an entity's")

// AppendFields appends all of the record but its ID, as it is saved.
func (r *Record) AppendFields(b []byte) []byte {
	for _, s := range [...]string{r.Account, r.Name, r.Kind, r.Source, r.Map} {
		b = varint.AppendBytes(b, s)
	}
	var flags uint64
	if r.Consumed {
		flags = 1
	}
	b = binary.AppendUvarint(b, flags)
	b = varint.AppendInt32s(b, r.Position.X, r.Position.Y, r.Position.Z)
	b = append(b, byte(r.Facing[0]), byte(r.Facing[1]), byte(r.Facing[2]), byte(r.Facing[3]))
	b = binary.AppendUvarint(b, uint64(r.Owner))
	b = varint.AppendInt32s(b, r.Speed, r.Size, r.MinZ, r.MaxZ)
	for _, c := range r.Components {
		b = varint.AppendBytes(varint.AppendBytes(b, c.Name), c.JSON)
	}
	return b
}

// ReadFields reads what AppendFields wrote. The components' JSON is not copied.
func (r *Record) ReadFields(b []byte) error {
	f := varint.Reader{Rest: b}
	for _, s := range [...]*string{&r.Account, &r.Name, &r.Kind, &r.Source, &r.Map} {
		*s = string(f.Bytes())
	}
	r.Consumed = f.UpTo(math.MaxUint64)&1 != 0
	r.Position = move.Vec{X: f.Int32(), Y: f.Int32(), Z: f.Int32()}
	for i, b := range f.Take(len(r.Facing)) {
		r.Facing[i] = int8(b)
	}
	r.Owner = ID(f.UpTo(math.MaxUint64))
	r.Speed, r.Size, r.MinZ, r.MaxZ = f.Int32(), f.Int32(), f.Int32(), f.Int32()
	var room [8]RawComponent
	components := room[:0]
	for len(f.Rest) > 0 {
		components = append(components, RawComponent{Name: string(f.Bytes()), JSON: f.Bytes()})
	}
	r.Components = append([]RawComponent(nil), components...)
	if f.Failed {
		return errDamaged
	}
	return nil
}

// RawComponent is a component as JSON, whether or not this build declares it.
type RawComponent = feed.Component

// Placement is where an entity is that changed in no other way.
type Placement struct {
	ID       ID
	Position move.Vec
	Facing   move.Facing
}

// Changes takes the saved world from the end of one tick to the end of a later
// one. It names an entity at most once.
type Changes struct {
	NextID  ID
	Saved   []Record
	Moved   []Placement
	Deleted []ID

	// DroppedEdits names maps whose saved edits all go, before Edits are written.
	DroppedEdits []string
	Edits        []ZoneEdits

	// Clock is the last Tx.Now in Unix milliseconds, for SetClock. It is 0 if no
	// hook has asked the time since the Changes before.
	Clock int64

	// Renaming is the number of the last one that the entities have followed, or 0.
	Renaming uint64

	// Shard and Division are Options.Shard and Sharding.Number. Serial tells the
	// changes from those before, so that writing them again does nothing.
	Shard            string
	Division, Serial uint64

	// Letters are for other shards, and their Records are among the Deleted. Heard is the
	// number of the last letter opened, or 0 if none was since the Changes before.
	Letters []Letter
	Heard   uint64

	// With a Directory, Online says who has come or gone. Before the First changes of a
	// world, nobody in its shard was online.
	Online map[ID]bool
	First  bool
}
