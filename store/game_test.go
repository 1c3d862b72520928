package store

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

// The fixture has the game's bucket as it was first stored.
func TestAStoredGameOpens(t *testing.T) {
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	var records []struct {
		Key, Value []byte
		Nested     bool
	}
	data, err := os.ReadFile("testdata/game.json")
	must(err)
	must(json.Unmarshal(data, &records))
	s, err := Open(filepath.Join(t.TempDir(), "w.db"))
	must(err)
	defer s.Close()
	must(s.update(func(tx *txn) error {
		game := tx.Bucket([]byte("game"))
		for _, r := range records {
			into := game
			if r.Nested {
				into, err = game.CreateBucketIfNotExists(r.Key)
				must(err)
				r.Key = []byte("d")
			}
			must(into.Put(r.Key, r.Value))
		}
		return nil
	}))

	script, client, err := s.Modules()
	must(err)
	if script.File != "main.ts" || string(script.Bundle) != "rules" || string(client.Bundle) != "page" {
		t.Errorf("the modules are %q and %q", script, client)
	}
	back, err := s.TableRollback("items", 1, 0)
	must(err)
	if back.Revision != 3 || back.Revisions[0].Changed != 1 || string(back.Data.Rows["axe"]) != `{"id":"axe","price":1}` || back.Data.Lines[0] != 2 {
		t.Errorf("a rollback gives %+v and %+v", back.TableHistory, back.Data)
	}
}
