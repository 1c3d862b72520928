package store

import (
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

func openForEdits(t *testing.T) *Store {
	s, err := Open(filepath.Join(t.TempDir(), "world.db"))
	must(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func expectEdits(t *testing.T, s *Store, want string) {
	t.Helper()
	var got string
	must(t, loadEdits(s, func(e world.ZoneEdits) { got += fmt.Sprintf("%s%v=%s ", e.Map, e.Zone, e.Data) }))
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEditsAreReplacedAndDropped(t *testing.T) {
	s := openForEdits(t)
	edit := func(name string, x int32, data string) world.ZoneEdits {
		e := world.ZoneEdits{Map: name, Zone: patch.Coord{X: x, Y: -1}}
		if data != "" {
			e.Data = []byte(data)
		}
		return e
	}
	must(t, s.Save(world.Changes{Edits: []world.ZoneEdits{edit("a", 0, "1"), edit("a", 1, "2"), edit("ab", 0, "3"), edit("ab", 1, "4")}}))
	must(t, s.Save(world.Changes{DroppedEdits: []string{"a"}, Edits: []world.ZoneEdits{edit("a", 1, "5"), edit("ab", 0, "")}}))
	expectEdits(t, s, "a{1 -1}=5 ab{1 -1}=4 ")
}

func TestStoredEditsOpenUnlessDamaged(t *testing.T) {
	s := openForEdits(t)
	key, _ := hex.DecodeString("046661726dffffffff00000002")
	value, _ := hex.DecodeString("016162638cb8fbbf")
	put := func() {
		must(t, s.update(func(tx *txn) error { return tx.Bucket(editsBucket).Put(key, value) }))
	}
	put()
	expectEdits(t, s, "farm{2 -1}=abc ")
	value[2]++
	put()
	if err := loadEdits(s, func(world.ZoneEdits) {}); !errors.Is(err, ErrDamaged) {
		t.Errorf("a changed byte gives %v", err)
	}
}

func loadEdits(s *Store, each func(world.ZoneEdits)) error {
	return s.view(func(tx *txn) error { return eachEdits(tx, each) })
}
