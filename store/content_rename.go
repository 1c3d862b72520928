package store

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

// A renaming rewrites neither history nor entities. It leaves notes, by which
// the names in those are read. N is the hash of a name.
//
//	renamings  'p' number(8)    the names as JSON, until the entities have followed
//	           't' N number(8)  what that renaming turned the name into
//
// The bucket's sequence is the last renaming's number.
var renamingsBucket = []byte("renamings")

// A MapMove gives a map another name.
type MapMove struct {
	From, To string
	Identity string // replaces the map's
	Withdraw bool
}

// Rename makes all the moves in one transaction, so names may swap or shift. No
// other map may have one of the new names. Each map takes its history along.
//
// Clients trust a name's revisions and versions to rise. So a map that takes a
// name which was served before gets a revision with numbers above all those.
//
// The saved entities keep the old names until a Save with the renaming's number.
// If ctx ends before the commit, nothing changes.
func (s *Store) Rename(ctx context.Context, moves []MapMove) (world.Renaming, error) {
	r := world.Renaming{Names: make(map[string]string, len(moves))}
	for _, move := range moves {
		r.Names[move.From] = move.To
	}
	rename := func(tx *txn) (err error) {
		if r.Number, err = tx.Bucket(renamingsBucket).NextSequence(); err != nil {
			return err
		}
		if err := noteRenaming(tx, r); err != nil {
			return err
		}
		if err := moveMaps(tx, moves, r.Number); err != nil {
			return err
		}
		for _, move := range moves {
			if err := outnumber(ctx, tx, move); err != nil {
				return err
			}
		}
		return nil
	}
	sharding, err := s.Sharding()
	switch {
	case err != nil:
	case s.RenameDivides():
		err = s.writeAndDivide(sharding, rename)
	default:
		err = s.update(rename)
	}
	// A commit that fails only in its last sync takes effect all the same.
	if err != nil && r.Number > 0 && s.lastRenaming() == r.Number {
		err = nil
	}
	return r, err
}

// RenameDivides reports whether Rename has the entities follow at once, as part of a
// Divide. It does with several shards or a log, where no one world could take them all along.
func (s *Store) RenameDivides() bool {
	sharding, _ := s.Sharding() // if this fails, so does Rename
	return s.log != nil || len(sharding.Others) > 0
}

func (s *Store) lastRenaming() (number uint64) {
	_ = s.view(func(tx *txn) error { number = tx.Bucket(renamingsBucket).Sequence(); return nil }) // 0 once closed
	return number
}

func pendingKey(number uint64) []byte { return binary.BigEndian.AppendUint64([]byte{'p'}, number) }

func turnKey(name string, number uint64) []byte {
	return binary.BigEndian.AppendUint64(taggedKey('t', nameHash(name)), number)
}

func noteRenaming(tx *txn, r world.Renaming) error {
	names, err := json.Marshal(r.Names)
	if err != nil {
		return err
	}
	records := map[string][]byte{string(pendingKey(r.Number)): names}
	for from, to := range r.Names {
		records[string(turnKey(from, r.Number))] = []byte(to)
	}
	return writeInOrder(tx.Bucket(renamingsBucket), records)
}

func moveMaps(tx *txn, moves []MapMove, number uint64) error {
	records, moved := map[string][]byte{}, make([]*mapTx, len(moves))
	for i, move := range moves {
		m, err := openMap(tx, move.From)
		if err != nil {
			return err
		}
		if m.Revision == 0 {
			return fmt.Errorf("map %.200q was %w", move.From, ErrNotFound)
		}
		moved[i] = m
		// The next map of this name needs a place of its own.
		vacant := slot{id: patch.Sum(turnKey(move.From, number)), floor: max(m.floor, m.Revision)}
		records[string(stateKey(move.From))], records[string(slotKey(move.From))] = nil, vacant.bytes()
	}
	for i, move := range moves {
		m, taken := moved[i], readSlot(tx, move.To)
		state, touched := records[string(stateKey(move.To))]
		if state != nil || !touched && tx.Bucket(mapsBucket).Get(stateKey(move.To)) != nil {
			return fmt.Errorf("map %.200q cannot be renamed, since there is a map %.200q", move.From, move.To)
		}
		if touched {
			taken = decodeSlot(records[string(slotKey(move.To))])
		}
		m.Name, m.Identity, m.Withdrawn = move.To, move.Identity, m.Withdrawn || move.Withdraw
		state, err := json.Marshal(m.mapRecord)
		if err != nil {
			return err
		}
		records[string(stateKey(move.To))], records[string(slotKey(move.To))] = state, slot{m.id, taken.floor}.bytes()
	}
	return writeInOrder(tx.Bucket(mapsBucket), records)
}

// outnumber publishes a moved map again, if its name has had such numbers.
func outnumber(ctx context.Context, tx *txn, move MapMove) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	m, err := openMap(tx, move.To)
	if err != nil || m.floor == 0 || move.Withdraw {
		return err
	}
	d, err := m.draftOf(m.Revision)
	if err != nil {
		return err
	}
	p, err := m.prepare(ctx, d)
	if err != nil {
		return err
	}
	if p.summary != nil {
		p.summary.RenamedFrom = move.From
	}
	return m.write(p)
}

// pendingRenamings returns, in order, those that the saved entities have yet to follow.
func pendingRenamings(tx *txn) (pending []world.Renaming, err error) {
	err = tx.Bucket(renamingsBucket).eachWithPrefix([]byte{'p'}, func(key, names []byte) error {
		number, _ := numberAfter(key, nil)
		pending = append(pending, world.Renaming{Number: number})
		return damagedIf(json.Unmarshal(names, &pending[len(pending)-1].Names))
	})
	return pending, err
}

// settleRenamings notes that the saved entities have followed those up to a number.
func settleRenamings(tx *txn, upTo uint64) error {
	bucket := tx.Bucket(renamingsBucket)
	for number := upTo; bucket.Get(pendingKey(number)) != nil; number-- {
		if err := bucket.Delete(pendingKey(number)); err != nil {
			return err
		}
	}
	return nil
}

// presentName returns what a map is called that had a name after some renamings.
func presentName(tx *txn, name string, renamings uint64) string {
	for c := tx.Bucket(renamingsBucket).Cursor(); ; {
		from := turnKey(name, renamings+1)
		key, to := c.Seek(from)
		number, ok := numberAfter(key, from[:len(from)-8])
		if !ok {
			return name
		}
		name, renamings = string(to), number
	}
}

// rules returns a revision's rules, which lead to the same maps as when they were
// published. It also reports whether any of those has another name.
func (m *mapTx) rules(revision uint64) (rules world.Rules, renamed bool, err error) {
	if err := json.Unmarshal(m.part(revision, partRules), &rules); err != nil {
		return rules, false, damagedIf(err)
	}
	renamings, _ := numberAfter(m.part(revision, partRenamings), nil)
	if renamings == m.tx.Bucket(renamingsBucket).Sequence() {
		return rules, false, nil
	}
	follow := func(name *string) {
		present := presentName(m.tx, *name, renamings)
		renamed = renamed || present != *name
		*name = present
	}
	for i := range rules.Warps {
		follow(&rules.Warps[i].Map)
	}
	for i := range rules.Neighbours {
		follow(&rules.Neighbours[i].Map)
	}
	return rules, renamed, nil
}

// A slot is what belongs to a name, whichever map has it.
type slot struct {
	id    patch.Hash // under which the map's revisions and zones lie
	floor uint64     // no other map had a higher revision or version under this name
}

func readSlot(tx *txn, name string) slot {
	if data := tx.Bucket(mapsBucket).Get(slotKey(name)); len(data) == hashSize+8 {
		return decodeSlot(data)
	}
	return slot{id: nameHash(name)}
}

func decodeSlot(data []byte) slot {
	return slot{patch.Hash(data), binary.BigEndian.Uint64(data[hashSize:])}
}

func (s slot) bytes() []byte { return slices.Concat(s.id[:], numberKey(s.floor)) }
