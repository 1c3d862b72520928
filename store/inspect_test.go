package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"
)

func TestEveryBucketIsMadeAtOnceAndMissed(t *testing.T) {
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	path := filepath.Join(t.TempDir(), "w.db")
	s, err := Open(path)
	must(err)
	names := map[string]bool{"game": true, "receipts": true, "receipt-order": true}
	must(s.view(func(tx *txn) error {
		return tx.ForEach(func(name []byte, _ *bolt.Bucket) error { names[string(name)] = true; return nil })
	}))
	must(s.Close())
	whole, err := os.ReadFile(path)
	must(err)

	for name := range names {
		must(os.WriteFile(path, whole, 0o600))
		db, err := bolt.Open(path, 0, &bolt.Options{NoSync: true})
		must(err)
		must(db.Update(func(tx *bolt.Tx) error { return tx.DeleteBucket([]byte(name)) }))
		must(db.Close())
		s, err := Open(path)
		if err == nil {
			must(s.Close())
		}
		// Without meta, it cannot be told from another program's file.
		if err == nil || name != "meta" && (!errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), name)) {
			t.Errorf("without %s: %v", name, err)
		}
	}
}
