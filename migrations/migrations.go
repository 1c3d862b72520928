// Package migrations brings a database up to this release's schema.
//
// The steps are an explicit list over raw bbolt. A released step is never
// edited, and uses no type of another package, so it means the same for ever.
// Steps and the record of them commit together: a failed upgrade changes nothing.
package migrations

import (
	"encoding/binary"
	"errors"
	"fmt"

	bolt "go.etcd.io/bbolt"
)

// steps[n] takes a database from schema n to schema n+1.
var steps = []func(*bolt.Tx) error{
	schema1,
	schema2,
	schema3,
}

var (
	metaBucket = []byte("meta")
	schemaKey  = []byte("everacre-schema")
)

// Reasons that a database cannot be upgraded.
var (
	ErrForeign = errors.New("it is another program's database")
	ErrNewer   = errors.New("a newer release of Everacre wrote it")
)

// Pending returns how many steps an existing database lacks.
func Pending(tx *bolt.Tx) (int, error) {
	meta := tx.Bucket(metaBucket)
	if meta == nil || len(meta.Get(schemaKey)) != 4 {
		return 0, ErrForeign
	}
	schema := binary.BigEndian.Uint32(meta.Get(schemaKey))
	if schema > uint32(len(steps)) {
		return 0, fmt.Errorf("%w (schema %d, and this release knows up to %d); run that release, or restore a backup",
			ErrNewer, schema, len(steps))
	}
	return len(steps) - int(schema), nil
}

// Apply runs the steps that the database lacks: all of them, if it has no
// buckets. The caller must roll the transaction back on an error.
func Apply(tx *bolt.Tx) error {
	pending := len(steps)
	if first, _ := tx.Cursor().First(); first != nil {
		var err error
		if pending, err = Pending(tx); err != nil {
			return err
		}
	}
	for n := len(steps) - pending; n < len(steps); n++ {
		if err := steps[n](tx); err != nil {
			return fmt.Errorf("upgrading to schema %d: %w", n+1, err)
		}
	}
	return tx.Bucket(metaBucket).Put(schemaKey, binary.BigEndian.AppendUint32(nil, uint32(len(steps))))
}
