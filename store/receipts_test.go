package store

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/everacre/everacre/world"
)

func TestAReceiptIsSavedWithItsEntityAndNoSooner(t *testing.T) {
	path, now := filepath.Join(t.TempDir(), "world.db"), time.Now()
	s, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	s.SaveReceiptWith(1, Receipt{Key: "saved", At: now})
	s.SaveReceiptWith(2, Receipt{Key: "too late", At: now})
	err = s.Save(world.Changes{NextID: 2, Saved: []world.Record{{ID: 1}}})
	_, waiting := s.Receipt("too late", now)
	if err := errors.Join(err, waiting, s.Close()); err != nil {
		t.Fatal(err)
	}
	if s, err = Open(path); err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	for key, want := range map[string]error{"saved": nil, "too late": ErrNotFound} {
		if _, err := s.Receipt(key, now); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", key, err, want)
		}
	}
}

func TestReceiptsAreBounded(t *testing.T) {
	s, err := Open(filepath.Join(t.TempDir(), "world.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	const limit = 20 << 10
	now := time.Now()
	put := func(key string) (kept, bytes int) {
		err := s.update(func(tx *txn) error {
			return errors.Join(putReceipt(tx, Receipt{Key: key, At: now, Answer: make([]byte, 300)}, limit),
				tx.Bucket(receiptsBucket).ForEach(func(key, value []byte) error {
					kept, bytes = kept+1, bytes+len(key)+len(value)
					return nil
				}))
		})
		if err != nil {
			t.Fatal(err)
		}
		return kept, bytes
	}
	has := func(key string) bool {
		_, err := s.Receipt(key, now)
		return err == nil
	}
	for i := range 60 {
		if _, bytes := put(fmt.Sprint(i)); bytes > limit {
			t.Fatalf("%d bytes are kept", bytes)
		}
	}
	now = now.Add(receiptLife)
	if has("0") || !has("30") {
		t.Error("the oldest should go, and only those")
	}
	now = now.Add(time.Second)
	if has("59") {
		t.Error("a receipt outlives its day")
	}
	put("59") // again, while its old place in the order is still there
	put("a")
	put("b")
	if kept, _ := put("c"); kept != 4 || !has("59") {
		t.Errorf("%d are kept, want the 4 of today", kept)
	}
}
