package store

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"maps"
	"slices"

	"github.com/everacre/everacre/patch/varint"
	"github.com/everacre/everacre/world"
)

// The shards bucket is empty while a lone server has one shard. N is a shard's name,
// after its length.
//
//	'p'              the world.Sharding, as sealed JSON
//	's' N            its shardState, as sealed JSON
//	'l' N number(8)  a letter that waits for it
//	'w' id(8)        the shard of an entity, unless it is saved in main
//	'o' id(8)        the shard in which a character is online
var (
	shardsBucket = []byte("shards")
	shardingKey  = []byte{'p'}
)

const letterFormat = 1

// ErrDivided refuses the changes of a world that was loaded before the last Divide.
var ErrDivided = errors.New("the realm has been divided into shards anew")

type shardState struct {
	Serial   uint64 `json:"serial"`   // of its last checkpoint
	Numbered uint64 `json:"numbered"` // the last letter to it,
	Heard    uint64 `json:"heard"`    // and the last that it has opened
}

func shardKey(tag byte, shard string) []byte { return varint.AppendBytes([]byte{tag}, shard) }

func idKey(tag byte, id world.ID) []byte {
	return binary.BigEndian.AppendUint64([]byte{tag}, uint64(id))
}

func letterKey(shard string, number uint64) []byte {
	return binary.BigEndian.AppendUint64(shardKey('l', shard), number)
}

// getOrZero is getJSON for a key that may be absent.
func getOrZero[T any](b *bucketRef, key []byte) (value T, err error) {
	if err = getJSON(b, key, &value); errors.Is(err, ErrNotFound) {
		err = nil
	}
	return value, err
}

func putJSON(b *bucketRef, key []byte, v any) error {
	value, err := sealJSON(key, v)
	if err != nil {
		return err
	}
	return b.Put(key, value)
}

func readSharding(tx *txn) (world.Sharding, error) {
	return getOrZero[world.Sharding](tx.Bucket(shardsBucket), shardingKey)
}

// Sharding returns how the saved entities are divided.
func (s *Store) Sharding() (sharding world.Sharding, err error) {
	err = s.view(func(tx *txn) error {
		sharding, err = readSharding(tx)
		return err
	})
	return sharding, err
}

// ShardOf returns the shard that has an entity or an instance, or else that might have made
// it since its last checkpoint. Saved reports an entity that is saved there, or on its way.
func (s *Store) ShardOf(id world.ID) (shard string, saved bool, err error) {
	err = s.view(func(tx *txn) error {
		sharding, err := readSharding(tx)
		shard, saved = locate(tx, sharding, id)
		return err
	})
	return shard, saved, err
}

func locate(tx *txn, sharding world.Sharding, id world.ID) (shard string, saved bool) {
	key := numberKey(uint64(id))
	shard = string(tx.Bucket(shardsBucket).Get(idKey('w', id)))
	if value := tx.Bucket(entitiesBucket).Get(key); value != nil {
		r, _, err := decodeRecord(key, value)
		return cmp.Or(shard, world.MainShard), err == nil && !r.Gone()
	}
	return cmp.Or(shard, sharding.OfID(id)), shard != ""
}

// byID reads the keys with one tag that name a shard for an entity.
func byID(tx *txn, tag byte) map[world.ID]string {
	shards, names := map[world.ID]string{}, map[string]string{}
	_ = tx.Bucket(shardsBucket).eachWithPrefix([]byte{tag}, func(id, value []byte) error {
		if names[string(value)] == "" {
			names[string(value)] = string(value) // one string serves all
		}
		if len(id) == 8 {
			shards[world.ID(binary.BigEndian.Uint64(id))] = names[string(value)]
		}
		return nil
	})
	return shards
}

// Letters returns the next letters for a shard after a number, up to so many.
func (s *Store) Letters(shard string, after uint64, limit int) (letters []world.Letter, err error) {
	err = s.view(func(tx *txn) error {
		for number := after + 1; len(letters) < limit; number++ {
			key := letterKey(shard, number)
			value := tx.Bucket(shardsBucket).Get(key)
			if value == nil {
				break
			}
			l, err := decodeLetter(key, value)
			if err != nil {
				return err
			}
			letters = append(letters, l)
		}
		return nil
	})
	return letters, err
}

func decodeLetter(key, value []byte) (world.Letter, error) {
	f := unsealAs(letterFormat, key, bytes.Clone(value))
	l := readLetter(&f)
	if f.Failed || len(key) < 8 {
		return l, damaged("the letter %q is unreadable", key)
	}
	l.Number = binary.BigEndian.Uint64(key[len(key)-8:])
	return l, nil
}

func allLetters(tx *txn) (letters []world.Letter, err error) {
	err = tx.Bucket(shardsBucket).eachWithPrefix([]byte{'l'}, func(rest, value []byte) error {
		l, err := decodeLetter(append([]byte{'l'}, rest...), value)
		letters = append(letters, l)
		return err
	})
	return letters, err
}

// writeCheckpoint writes a shard's changes, and passes its letters on.
func (s *Store) writeCheckpoint(tx *txn, c *world.Changes) error {
	shards := tx.Bucket(shardsBucket)
	sharding, err := readSharding(tx)
	switch {
	case err != nil:
		return err
	case c.Division != sharding.Number && (c.Shard != "" || len(sharding.Others) > 0):
		return ErrDivided
	case len(sharding.Others)+len(c.Letters)+len(c.Online) == 0 && c.Heard == 0 && !c.First:
		tx.onCommit = append(tx.onCommit, func() { s.directory.follow(c, nil) })
		return s.writeChanges(tx, c)
	}
	from := roleOf(c)
	state, err := getOrZero[shardState](shards, shardKey('s', from))
	if err != nil || state.Serial == c.Serial && c.Serial != 0 {
		return err // a commit that failed only in its last sync has taken effect
	}
	if err := s.writeChanges(tx, c); err != nil {
		return err
	}
	records := whereabouts(tx, c)
	for ; state.Heard < c.Heard; state.Heard++ {
		records[string(letterKey(from, state.Heard+1))] = nil
	}
	state.Serial = c.Serial
	if err := errors.Join(writeInOrder(shards, records), putJSON(shards, shardKey('s', from), state)); err != nil {
		return err
	}
	sent, err := post(tx, sharding, from, c.Letters)
	tx.onCommit = append(tx.onCommit, func() { s.directory.follow(c, sent) })
	return err
}

// whereabouts returns the keys to write for who is in a shard, and online there, after a
// checkpoint. Those who leave count as there until their letter is posted.
func whereabouts(tx *txn, c *world.Changes) map[string][]byte {
	shards, from, records := tx.Bucket(shardsBucket), roleOf(c), map[string][]byte{}
	set := func(tag byte, id world.ID, shard string) {
		key := idKey(tag, id)
		if delete(records, string(key)); string(shards.Get(key)) != shard {
			records[string(key)] = append([]byte(nil), shard...)
		}
	}
	if c.First {
		for id, shard := range byID(tx, 'o') {
			if shard == from {
				set('o', id, "")
			}
		}
	}
	for id, online := range c.Online {
		if set('o', id, ""); online {
			set('o', id, from)
		}
	}
	for i := range c.Saved {
		if set('w', c.Saved[i].ID, from); from == world.MainShard {
			set('w', c.Saved[i].ID, "")
		}
	}
	travelling := travellers(c.Letters)
	for _, id := range c.Deleted {
		if !travelling[id] {
			set('w', id, "")
			set('o', id, "")
		}
	}
	for id := range travelling {
		set('w', id, from)
	}
	return records
}

func travellers(letters []world.Letter) map[world.ID]bool {
	ids := map[world.ID]bool{}
	for _, l := range letters {
		for i := range l.Records {
			ids[l.Records[i].ID] = true
		}
	}
	return ids
}

// post addresses letters, numbers them and keeps them for their shards.
func post(tx *txn, sharding world.Sharding, from string, letters []world.Letter) (sent []world.Letter, err error) {
	shards, records, states := tx.Bucket(shardsBucket), map[string][]byte{}, map[string]shardState{}
	bound := map[world.ID]string{} // by these letters
	for _, l := range letters {
		switch {
		case l.Map != "":
			l.To = sharding.OfMap(l.Map)
		case l.To == "":
			var saved bool
			l.To, saved = locate(tx, sharding, l.For)
			l.To, l.Lost = cmp.Or(bound[l.For], l.To), !saved && l.To == from
		}
		state, known := states[l.To]
		if !known {
			if state, err = getOrZero[shardState](shards, shardKey('s', l.To)); err != nil {
				return nil, err
			}
		}
		state.Numbered++
		l.Number, states[l.To] = state.Numbered, state
		key := letterKey(l.To, l.Number)
		records[string(key)] = seal(key, appendLetter([]byte{letterFormat}, l))
		for i := range l.Records {
			records[string(idKey('w', l.Records[i].ID))], bound[l.Records[i].ID] = []byte(l.To), l.To
		}
		sent = append(sent, l)
	}
	for _, shard := range slices.Sorted(maps.Keys(states)) {
		err = errors.Join(err, putJSON(shards, shardKey('s', shard), states[shard]))
	}
	return sent, errors.Join(err, writeInOrder(shards, records))
}

// Changed returns a channel that is closed at the next checkpoint, or entry of a log.
func (s *Store) Changed() <-chan struct{} { return *s.changed.Load() }

// announce follows a change of the entities. The lock on saving is held.
func (s *Store) announce() error {
	err := s.renewDirectory()
	next := make(chan struct{})
	close(*s.changed.Swap(&next))
	return err
}
