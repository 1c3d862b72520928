package store

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// memoryLog applies each entry to all its copies, of which the first is the writer.
type memoryLog struct {
	copies  []*Store
	entries [][]byte
}

func (l *memoryLog) Fault() error { return nil }

func (l *memoryLog) Append(_ string, entry []byte) (refusal error) {
	l.entries = append(l.entries, entry)
	for _, s := range l.copies {
		refusals, err := s.Apply([][]byte{entry}, numberKey(uint64(len(l.entries))))
		if err != nil {
			return err
		}
		refusal = refusals[0]
	}
	return refusal
}

// dump lists all that a database holds, apart from its mark.
func dump(t testing.TB, s *Store) (lines []string) {
	var list func(path string, b *bolt.Bucket) error
	list = func(path string, b *bolt.Bucket) error {
		lines = append(lines, fmt.Sprint(path, " is at ", b.Sequence()))
		return b.ForEach(func(key, value []byte) error {
			if inner := b.Bucket(key); inner != nil {
				return list(fmt.Sprintf("%s/%q", path, key), inner)
			} else if path != string(metaBucket) || !bytes.Equal(key, markKey) {
				lines = append(lines, fmt.Sprintf("%s/%q: %q", path, key, value))
			}
			return nil
		})
	}
	must(t, s.view(func(tx *txn) error {
		return tx.ForEach(func(name []byte, b *bolt.Bucket) error { return list(string(name), b) })
	}))
	return lines
}

func expectSame(t testing.TB, what string, got, want []string) {
	t.Helper()
	only := func(a, b []string) []string {
		return slices.DeleteFunc(slices.Clone(a), func(line string) bool { return slices.Contains(b, line) })
	}
	if !slices.Equal(got, want) {
		t.Fatalf("%s: the database has\n%.300q\nand lacks\n%.300q", what, only(got, want), only(want, got))
	}
}

type storeWrite struct {
	method string
	do     func(*Store) error
}

var twoShards = world.Sharding{Others: []world.ShardMaps{{Name: "deep", Maps: []string{"cave"}}}}

// everyWrite calls each method that writes, in an order in which each changes something.
func everyWrite(t testing.TB) []storeWrite {
	now := time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	publish := func(tile uint32) *Draft {
		return sketch{map[patch.Coord]uint32{{}: tile}, fmt.Sprint("image ", tile), 0}.draft(t)
	}
	table := func(s *Store, price string) error {
		histories, err := s.TableHistories()
		data := &world.TableData{Name: "items", Keys: []string{price}}
		h := append(histories, TableHistory{Name: "items"})[0].Revised(&world.TableData{}, data, price, 0, 1)
		return errors.Join(err, s.ChangeGame(GameChange{Script: &Module{"main.js", []byte(price)}, Tables: []TableChange{{h, data}}}))
	}
	ada := world.Record{ID: 1, Account: "a", Name: "Ada", Kind: world.PlayerKind, Map: "cave", Components: []world.RawComponent{{Name: "hat", JSON: []byte("1")}}}
	return []storeWrite{
		{"CreateAccount", func(s *Store) error { return s.CreateAccount(Account{ID: "a", Login: "ada"}) }},
		{"CreateAccountOnce", func(s *Store) error {
			_, err := s.CreateAccountOnce(Account{ID: "b", Login: "bo"}, Receipt{Key: "once", Answer: []byte("b"), At: now})
			return err
		}},
		{"EditAccount", func(s *Store) error {
			return s.EditAccount("a", func(a *Account) (*Notice, error) { a.Login = "ava"; return &Notice{At: now}, nil })
		}},
		{"EditAccount", func(s *Store) error {
			return s.EditAccount("b", func(*Account) (*Notice, error) { return &Notice{At: now, Deleted: true}, nil })
		}},
		{"DeleteNotices", func(s *Store) error { first, _ := s.Notices(0, 1); return s.DeleteNotices(first) }},
		{"SaveRealm", func(s *Store) error { return s.SaveRealm(Realm{"one", now}) }},
		{"SetSetting", func(s *Store) error { return s.SetSetting("empty", []byte{}) }},
		{"Secret", func(s *Store) error {
			_, err := s.Secret("key")
			return errors.Join(err, s.SetSetting("key", []byte("the same in each")))
		}},
		{"Publish", func(s *Store) error { _, err := s.Publish(publish(1), 2); return err }},
		{"PublishContext", func(s *Store) error { _, err := s.PublishContext(t.Context(), publish(2), 2); return err }},
		{"Rollback", func(s *Store) error { _, err := s.Rollback("town", 1, 1); return err }},
		{"KeepImageNotes", func(s *Store) error { return s.KeepImageNotes([]byte("notes")) }},
		{"SetLooks", func(s *Store) error { d := publish(3); return s.SetLooks(d.Assets, d.ReadAsset) }},
		{"SetLooks", func(s *Store) error { return s.SetLooks(nil, nil) }},
		{"ChangeGame", func(s *Store) error { return table(s, "1") }},
		{"ChangeGame", func(s *Store) error { return table(s, "2") }},
		{"SaveReceiptWith", func(s *Store) error {
			s.SaveReceiptWith(1, Receipt{Key: "Ada", Answer: []byte("1"), At: now})
			return s.Save(world.Changes{
				NextID: 4, Clock: 7, Saved: []world.Record{{ID: 1, Kind: "egg"}, {ID: 2, Kind: "chest", Map: "town"}, {ID: 3, Kind: "bat", Map: "cave"}},
				Edits: []world.ZoneEdits{{Map: "town", Data: []byte("a")}, {Map: "town", Zone: patch.Coord{X: -1}, Data: []byte("b")}, {Map: "old", Data: []byte("c")}},
			})
		}},
		{"Divide", func(s *Store) error { return s.Divide(twoShards) }},
		{"Save", func(s *Store) error {
			return s.Save(world.Changes{
				Shard: "main", Division: 1, Serial: 1, First: true, NextID: 4, Deleted: []world.ID{1}, Online: map[world.ID]bool{1: true},
				Moved: []world.Placement{{ID: 2, Position: move.Vec{X: -5}}}, DroppedEdits: []string{"old"}, Edits: []world.ZoneEdits{{Map: "town"}},
				Letters: []world.Letter{{To: "deep", Records: []world.Record{ada}, Note: []byte("{}")}, {For: 99}, {Map: "town"}},
			})
		}},
		{"Save", func(s *Store) error {
			return s.Save(world.Changes{Shard: "deep", Division: 1, Serial: 1, Heard: 2, Saved: []world.Record{ada}})
		}},
		{"Rename", func(s *Store) error {
			if err := s.Save(world.Changes{Shard: "main", Division: 1, Serial: 2, DroppedEdits: []string{"town"}}); err != nil {
				return err
			}
			_, err := s.Rename(t.Context(), []MapMove{{From: "town", To: "city"}})
			return err
		}},
		{"Withdraw", func(s *Store) error { return s.Withdraw("city") }},
	}
}

// A new method of Store belongs here or in everyWrite.
var neverLogged = strings.Fields(`Account AccountByLogin Accounts AdminToken Apply Asset Backup Changed ChangedCells Close Created
	Directory HasZone Health Histories History Identities ImageNotes Layout Letters Lineage Load LoadShard Looks MapMark Maps Migrate
	Modules NoteURL Notices Path Realms Receipt RenameDivides Replace ServerAsset Setting ShardOf Sharding Size Snapshot Spool
	Table TableHistories TableRollback UseLog Zone`)

func TestEveryWriteIsTheSameThroughALog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // whose clock stands still
		lone, log := openNew(t), &memoryLog{copies: []*Store{openNew(t), openNew(t)}}
		log.copies[0].UseLog(log)
		known := slices.Clone(neverLogged)
		for _, w := range everyWrite(t) {
			before := dump(t, lone)
			if err := errors.Join(w.do(lone), w.do(log.copies[0])); err != nil || slices.Equal(before, dump(t, lone)) {
				t.Fatalf("%s has changed nothing: %v", w.method, err)
			}
			for _, s := range log.copies {
				expectSame(t, w.method, dump(t, s), dump(t, lone))
			}
			known = append(known, w.method)
		}
		for method := range reflect.TypeFor[*Store]().Methods() {
			if !slices.Contains(known, method.Name) {
				t.Errorf("does %s write? Add it to everyWrite or to neverLogged", method.Name)
			}
		}
	})
}

// frozenEntries were written by everyWrite, in the first format.
func frozenEntries(t testing.TB) (entries [][]byte) {
	files, err := filepath.Glob("testdata/log1/*.entry")
	must(t, err)
	for _, file := range files {
		entries = append(entries, fileBytes(t, file))
	}
	return entries
}

func TestTheFirstFormatsEntriesStillApply(t *testing.T) {
	s := openNew(t)
	refusals, err := s.Apply(frozenEntries(t), []byte("end"))
	must(t, errors.Join(append(refusals, err)...))

	account, err1 := s.AccountByLogin("ava")
	notices, err2 := s.Notices(0, 10)
	receipt, err3 := s.Receipt("Ada", time.Date(2026, 1, 2, 4, 0, 0, 0, time.UTC))
	states, err4 := s.Maps()
	table, err5 := s.Table("items", 2)
	directory, err6 := s.Directory(strings.ToLower)
	letters, err7 := allLettersOf(s)
	var chest world.Record
	_, err = s.Load(func(r world.Record) error {
		if r.ID == 2 {
			chest = r
		}
		return nil
	})
	must(t, errors.Join(err, err1, err2, err3, err4, err5, err6, err7))
	ada, _ := directory.Named("ada")
	got := fmt.Sprintln(account.ID, len(notices), string(receipt.Answer), states[0].Name, states[0].Revision, states[0].Withdrawn, table.Keys,
		ada.Shard, ada.Place.Map, chest.Map, chest.Position.X, len(letters), letters[0].Map)
	if want := "a 1 1 city 3 true [2] deep cave city -5 1 city\n"; got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func allLettersOf(s *Store) (letters []world.Letter, err error) {
	err = s.view(func(tx *txn) error { letters, err = allLetters(tx); return err })
	return letters, err
}

func TestADamagedEntryStopsItsWholeBatch(t *testing.T) {
	s, entries := openNew(t), frozenEntries(t)
	before := dump(t, s)
	entries[3][5] ^= 1
	if _, err := s.Apply(entries, []byte("end")); !errors.Is(err, errEntry) {
		t.Errorf("got %v", err)
	}
	expectSame(t, "after the refusal", dump(t, s), before)
}

func TestAWorldFromBeforeADivisionGetsNoLetterFromAfter(t *testing.T) {
	s := openNew(t)
	var heard []uint64 // that an old world may have
	for division := uint64(1); division <= 3; division++ {
		must(t, s.Divide(twoShards))
		must(t, s.Save(world.Changes{Shard: "main", Division: division, Letters: []world.Letter{{To: "deep"}, {To: "deep"}}}))
		for _, number := range append(heard, 0) {
			if letters, err := s.Letters("deep", number, 10); err != nil || len(letters) > 0 {
				t.Fatalf("division %d: after letter %d come %v, %v", division, number, letters, err)
			}
		}
		letters, err := allLettersOf(s)
		must(t, err)
		heard = append(heard, letters[0].Number-1, letters[0].Number, letters[1].Number)
	}
	if err := s.Save(world.Changes{Shard: "main", Division: 2}); !errors.Is(err, ErrDivided) {
		t.Errorf("an old world's save: got %v", err)
	}
}

func TestReplace(t *testing.T) {
	from, s := openNew(t), openNew(t)
	_, err := from.Apply(frozenEntries(t), []byte("end"))
	must(t, err)
	spooled, remove, err := from.Spool()
	must(t, err)
	defer remove()
	var backup bytes.Buffer
	_, err = backup.ReadFrom(spooled)
	must(t, err)

	must(t, s.Save(world.Changes{NextID: 9, Saved: []world.Record{{ID: 2}, {ID: 8, Account: "old", Name: "Old"}}}))
	must(t, s.Save(world.Changes{Moved: []world.Placement{{ID: 2}, {ID: 8}}}))
	directory, err := s.Directory(strings.ToLower)
	must(t, err)
	before, changed := dump(t, s), s.Changed()
	if err := s.Replace(bytes.NewReader(backup.Bytes()[:backup.Len()-1])); !errors.Is(err, ErrDamaged) {
		t.Errorf("a backup that is cut short: got %v", err)
	}
	expectSame(t, "after a failure", dump(t, s), before)

	must(t, s.Replace(&backup))
	expectSame(t, "after Replace", dump(t, s), dump(t, from))
	<-changed
	if lineage, err := s.Lineage(); err != nil || string(lineage.Mark) != "end" || !slices.Equal(directory.Search(""), []world.ID{1}) {
		t.Errorf("it has the mark %q and the characters %v: %v", lineage.Mark, directory.Search(""), err)
	}
	for _, each := range []*Store{s, from} {
		must(t, each.Save(world.Changes{Shard: "main", Division: 2, Moved: []world.Placement{{ID: 2}}}))
	}
	expectSame(t, "after the next save", dump(t, s), dump(t, from))
	if lineage, _ := s.Lineage(); lineage.Mark != nil {
		t.Error("a write without the log has left the mark")
	}
}

// The fuzzer's bytes are sealed here, since it would never find a checksum.
func FuzzEntry(f *testing.F) {
	for _, data := range frozenEntries(f) {
		f.Add(unsealAs(entryFormat, nil, data).Rest)
	}
	f.Add(appendLetter(nil, world.Letter{To: "deep", For: 3, Lost: true, Records: []world.Record{{ID: 1, Kind: "bat"}}, Note: []byte("{}")}))
	f.Fuzz(func(t *testing.T, body []byte) {
		if e, err := readEntry(seal(nil, append([]byte{entryFormat}, body...))); err == nil {
			if again, err := readEntry(e.bytes()); err != nil || !bytes.Equal(again.bytes(), e.bytes()) {
				t.Errorf("an entry is read as %+v, and then as %+v: %v", e, again, err)
			}
		}
		key := letterKey("deep", 7)
		if l, err := decodeLetter(key, seal(key, append([]byte{letterFormat}, body...))); err == nil {
			again, err := decodeLetter(key, seal(key, appendLetter([]byte{letterFormat}, l)))
			if err != nil || l.Number != 7 || !reflect.DeepEqual(l, again) {
				t.Errorf("a letter is read as %+v, and then as %+v: %v", l, again, err)
			}
		}
	})
}
