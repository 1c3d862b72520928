package store

import (
	"bytes"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// txn is a transaction whose writes can be recorded, for other nodes to repeat.
type txn struct {
	*bolt.Tx
	recording *entry   // nil unless it is a rehearsal for the log
	onCommit  []func() // these follow a commit that has succeeded
}

type rawBucket = bolt.Bucket

// bucketRef is a bucket of a txn. Write only through the methods that it overrides.
type bucketRef struct {
	*rawBucket
	tx   *txn
	path [][]byte
}

// Bucket returns nil if there is none.
func (tx *txn) Bucket(name []byte) *bucketRef { return tx.wrap(tx.Tx.Bucket(name), nil, name) }

func (tx *txn) wrap(b *bolt.Bucket, parent [][]byte, name []byte) *bucketRef {
	if b == nil {
		return nil
	}
	ref := &bucketRef{rawBucket: b, tx: tx}
	if tx.recording != nil {
		ref.path = append(slices.Clip(parent), bytes.Clone(name))
	}
	return ref
}

func (b *bucketRef) record(kind opKind, key, value []byte) {
	if e := b.tx.recording; e != nil {
		e.Ops = append(e.Ops, op{kind, b.path, bytes.Clone(key), bytes.Clone(value)})
	}
}

func (b *bucketRef) Bucket(name []byte) *bucketRef {
	return b.tx.wrap(b.rawBucket.Bucket(name), b.path, name)
}

func (b *bucketRef) CreateBucketIfNotExists(name []byte) (*bucketRef, error) {
	b.record(opCreateBucket, name, nil)
	inner, err := b.rawBucket.CreateBucketIfNotExists(name)
	return b.tx.wrap(inner, b.path, name), err
}

func (b *bucketRef) DeleteBucket(name []byte) error {
	err := b.rawBucket.DeleteBucket(name)
	if err == nil {
		b.record(opDeleteBucket, name, nil)
	}
	return err
}

func (b *bucketRef) Put(key, value []byte) error {
	b.record(opPut, key, value)
	return b.rawBucket.Put(key, value)
}

func (b *bucketRef) Delete(key []byte) error {
	b.record(opDelete, key, nil)
	return b.rawBucket.Delete(key)
}

func (b *bucketRef) SetSequence(n uint64) error {
	b.record(opSetSequence, numberKey(n), nil)
	return b.rawBucket.SetSequence(n)
}

func (b *bucketRef) NextSequence() (uint64, error) {
	n := b.Sequence() + 1
	return n, b.SetSequence(n)
}

// eachWithPrefix visits the keys that start with a prefix, without it. Visit must not write.
func (b *bucketRef) eachWithPrefix(prefix []byte, visit func(rest, value []byte) error) error {
	c := b.Cursor()
	for key, value := c.Seek(prefix); key != nil && bytes.HasPrefix(key, prefix); key, value = c.Next() {
		if err := visit(key[len(prefix):], value); err != nil {
			return err
		}
	}
	return nil
}
