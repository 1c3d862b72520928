package store

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/everacre/everacre/world"
)

var (
	receiptsBucket = []byte("receipts") // the hash of a Key to storedReceipt, as sealed JSON
	// receiptOrderBucket leads from a receipt's offset, which is the size of all
	// before it, to its key there.
	receiptOrderBucket = []byte("receipt-order")
)

const (
	receiptLife     = 24 * time.Hour
	maxReceiptBytes = 64 << 20

	// receiptsDropped bounds how many expired receipts one new receipt clears away.
	receiptsDropped = 16
)

// Receipt is proof that a request created something. It is written in the same
// commit as that, and kept for a day, or until newer ones fill 64 MiB.
type Receipt struct {
	Key     string    `json:"-"`                 // only its hash is stored
	Request []byte    `json:"request,omitempty"` // tells a repeat from another use of Key
	Answer  []byte    `json:"answer"`
	At      time.Time `json:"at"`

	hash []byte // in place of Key, in one from a log
}

func (r *Receipt) key() []byte {
	if r.hash != nil {
		return r.hash
	}
	return receiptKey(r.Key)
}

type storedReceipt struct {
	Receipt
	Offset uint64 `json:"offset"`
}

func (r *Receipt) expired(now time.Time) bool { return now.Sub(r.At) > receiptLife }

func receiptKey(key string) []byte {
	sum := sha256.Sum256([]byte(key))
	return sum[:]
}

// Receipt returns the receipt with a Key, or ErrNotFound. It may be one that still
// waits for its checkpoint.
func (s *Store) Receipt(key string, now time.Time) (r Receipt, err error) {
	// This order cannot miss one, since it waits until after its commit.
	if r, ok := s.receipts.find(key); ok {
		return r, nil
	}
	err = s.view(func(tx *txn) error {
		r, err = readReceipt(tx, key, now)
		return err
	})
	return r, err
}

// SaveReceiptWith has Save write a receipt together with a new entity. Call it as
// the last step of the hook that made the entity.
func (s *Store) SaveReceiptWith(entity world.ID, r Receipt) {
	s.receipts.mu.Lock()
	defer s.receipts.mu.Unlock()
	if s.receipts.byKey == nil {
		s.receipts.byKey = map[string]waitingReceipt{}
	}
	s.receipts.byKey[r.Key] = waitingReceipt{r, entity}
}

// CreateAccountOnce saves an account and a receipt whose Answer is its ID, unless
// there is a receipt with that Key. It returns the ID in the receipt that stands.
func (s *Store) CreateAccountOnce(a Account, r Receipt) (id string, err error) {
	err = s.share(func(tx *txn) (func() error, error) {
		if first, err := readReceipt(tx, r.Key, r.At); !errors.Is(err, ErrNotFound) {
			id = string(first.Answer)
			return nil, err
		}
		id = a.ID
		write, err := planAccount(tx, Account{}, a)
		return func() error { return errors.Join(write(), putReceipt(tx, r, maxReceiptBytes)) }, err
	})
	return id, err
}

func readReceipt(tx *txn, key string, now time.Time) (Receipt, error) {
	if tx.recording != nil {
		if i := slices.IndexFunc(tx.recording.Receipts, func(r Receipt) bool { return r.Key == key }); i >= 0 {
			return tx.recording.Receipts[i], nil
		}
	}
	r := Receipt{Key: key}
	err := getJSON(tx.Bucket(receiptsBucket), receiptKey(key), &r)
	if err == nil && r.expired(now) {
		return Receipt{}, ErrNotFound
	}
	return r, err
}

func putReceipt(tx *txn, r Receipt, limit uint64) error {
	if tx.recording != nil { // the gateway and the shards share these buckets
		tx.recording.Receipts = append(tx.recording.Receipts, r)
		return nil
	}
	receipts, order := tx.Bucket(receiptsBucket), tx.Bucket(receiptOrderBucket)
	key, offset := r.key(), order.Sequence()
	value, err := sealJSON(key, storedReceipt{r, offset})
	if err != nil {
		return err
	}
	end := offset + uint64(2*len(key)+len(value))
	return errors.Join(
		dropOldReceipts(receipts, order, r.At, end-min(end, limit)),
		receipts.Put(key, value), order.Put(numberKey(offset), key), order.SetSequence(end))
}

// dropOldReceipts deletes those whose offsets are below keepFrom, and a few that
// have expired.
func dropOldReceipts(receipts, order *bucketRef, now time.Time, keepFrom uint64) error {
	for dropped := 0; ; dropped++ {
		place, key := order.Cursor().First()
		if len(place) != 8 {
			return nil
		}
		offset := binary.BigEndian.Uint64(place)
		var r storedReceipt
		// One that is unreadable seems expired, and must not hold up a checkpoint.
		renewed := getJSON(receipts, key, &r) == nil && r.Offset != offset
		stale := renewed || r.expired(now)
		if offset >= keepFrom && (!stale || dropped >= receiptsDropped) {
			return nil
		}
		if !renewed {
			if err := receipts.Delete(key); err != nil {
				return err
			}
		}
		if err := order.Delete(place); err != nil {
			return err
		}
	}
}

// waitingReceipts are those whose entities are not yet saved.
type waitingReceipts struct {
	mu    sync.Mutex
	byKey map[string]waitingReceipt
}

type waitingReceipt struct {
	Receipt
	entity world.ID
}

func (w *waitingReceipts) find(key string) (Receipt, bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	r, ok := w.byKey[key]
	return r.Receipt, ok
}

// due returns those that belong in a checkpoint, by the entities whose making it covers.
func (w *waitingReceipts) due(covers func(world.ID) bool) (due []Receipt) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, r := range w.byKey {
		if covers(r.entity) {
			due = append(due, r.Receipt)
		}
	}
	return due
}

func (w *waitingReceipts) written(receipts []Receipt) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, r := range receipts {
		delete(w.byKey, r.Key)
	}
}

// forget drops those whose entities were lost with their shard.
func (w *waitingReceipts) forget(lost func(world.ID) bool) { w.written(w.due(lost)) }
