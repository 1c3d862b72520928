package migrations

import (
	"errors"
	"path/filepath"
	"testing"

	bolt "go.etcd.io/bbolt"
)

func TestStepsRunOnceAndCommitTogether(t *testing.T) {
	db, err := bolt.Open(filepath.Join(t.TempDir(), "world.db"), 0o600, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	check := func(when string, wantPending int, wantBucket bool) {
		t.Helper()
		_ = db.View(func(tx *bolt.Tx) error {
			pending, err := Pending(tx)
			if has := tx.Bucket([]byte("added")) != nil; err != nil || pending != wantPending || has != wantBucket {
				t.Errorf("%s: %d pending, bucket %v, error %v", when, pending, has, err)
			}
			return nil
		})
	}
	if err := db.Update(Apply); err != nil {
		t.Fatal(err)
	}
	check("new", 0, false)

	released, failure := steps, errors.New("no")
	defer func() { steps = released }()
	steps = append(steps[:len(steps):len(steps)],
		func(tx *bolt.Tx) error { _, err := tx.CreateBucket([]byte("added")); return err },
		func(*bolt.Tx) error { return failure })
	if err := db.Update(Apply); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	check("after a failure", 2, false)

	failure = nil
	if err := errors.Join(db.Update(Apply), db.Update(Apply)); err != nil {
		t.Error(err)
	}
	check("upgraded", 0, true)

	steps = released
	if err := db.Update(Apply); !errors.Is(err, ErrNewer) {
		t.Errorf("the older release got %v", err)
	}
}
