package store

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

// The folder's game takes one bucket. N is the hash of a table's name.
//
//	'm' "script" or "client"  a bucket, with a Module, packed, at 'd'
//	's' N                     a TableHistory as JSON
//	'r' N revision(8)         a bucket, with a world.TableData, packed, at 'd'
//
// To pack is to gzip JSON, which also gives it a checksum.
var (
	gameBucket = []byte("game")
	scriptKey  = []byte("mscript")
	clientKey  = []byte("mclient")
)

// A Module is the last good bundle of the script or the client. The zero Module is none.
type Module struct {
	File   string `json:"file"`
	Bundle []byte `json:"bundle"`
}

// TableHistory is what the database knows of a table. Its revisions only ever rise.
type TableHistory struct {
	Name      string `json:"name"`
	Revision  uint64 `json:"revision"`
	Withdrawn bool   `json:"withdrawn,omitempty"`
	// Fingerprint is that of the file last published. Pinned is set from a rollback
	// until that file changes.
	Fingerprint patch.Hash      `json:"fingerprint"`
	Pinned      bool            `json:"pinned,omitempty"`
	Revisions   []TableRevision `json:"revisions"` // those that are kept, newest first
}

// TableRevision says what one publication of a table changed, in rows.
type TableRevision struct {
	Revision   uint64    `json:"revision"`
	Time       time.Time `json:"time"`
	Version    string    `json:"version"` // names what players may see of it
	RollbackOf uint64    `json:"rollback_of,omitempty"`
	Rows       int       `json:"rows"`
	Added      int       `json:"added"`
	Changed    int       `json:"changed"`
	Removed    int       `json:"removed"`
}

// A TableChange replaces a table's history and, unless Data is nil, the rows of its newest revision.
type TableChange struct {
	TableHistory
	Data *world.TableData
}

// A GameChange is stored in one transaction. What is nil stays as it is.
type GameChange struct {
	Script, Client *Module
	Tables         []TableChange
}

func tableKey(name string, revision uint64) []byte {
	return binary.BigEndian.AppendUint64(taggedKey('r', nameHash(name)), revision)
}

// ChangeGame stores a change, and drops the revisions that its histories do not list.
func (s *Store) ChangeGame(change GameChange) error {
	packed := map[string][]byte{} // before the transaction, which others wait for
	if change.Script != nil {
		packed[string(scriptKey)] = pack(change.Script)
	}
	if change.Client != nil {
		packed[string(clientKey)] = pack(change.Client)
	}
	for _, t := range change.Tables {
		if t.Data != nil {
			packed[string(tableKey(t.Name, t.Revision))] = pack(t.Data)
		}
	}
	return s.write(PublisherRole, func(tx *txn) error {
		game := tx.Bucket(gameBucket)
		for key, data := range packed {
			own, err := game.CreateBucketIfNotExists([]byte(key))
			if err != nil {
				return err
			}
			if err := own.Put(assetDataKey, data); err != nil {
				return err
			}
		}
		for _, t := range change.Tables {
			if err := putTableHistory(game, t.TableHistory); err != nil {
				return err
			}
		}
		return nil
	})
}

func putTableHistory(game *bucketRef, h TableHistory) error {
	var old TableHistory
	if data := game.Get(stateKey(h.Name)); data != nil {
		if err := json.Unmarshal(data, &old); err != nil {
			return gameDamaged(err)
		}
	}
	for _, r := range old.Revisions {
		if r.Revision < h.Revisions[len(h.Revisions)-1].Revision {
			if err := game.DeleteBucket(tableKey(h.Name, r.Revision)); err != nil {
				return err
			}
		}
	}
	data, err := json.Marshal(h)
	if err != nil {
		return err
	}
	return game.Put(stateKey(h.Name), data)
}

// Modules returns the last good script and client module.
func (s *Store) Modules() (script, client Module, err error) {
	if _, err = s.unpack(scriptKey, &script); err == nil {
		_, err = s.unpack(clientKey, &client)
	}
	return script, client, err
}

// Table returns a kept revision of a table.
func (s *Store) Table(name string, revision uint64) (*world.TableData, error) {
	var table world.TableData
	found, err := s.unpack(tableKey(name, revision), &table)
	if err == nil && !found {
		err = fmt.Errorf("revision %d of table %.200q was %w", revision, name, ErrNotFound)
	}
	return &table, err
}

// TableHistories returns the history of every table that was ever published, by name.
func (s *Store) TableHistories() (histories []TableHistory, err error) {
	err = s.viewGame(func(game *bucketRef) error {
		c := game.Cursor()
		for key, data := c.Seek([]byte{'s'}); key != nil && key[0] == 's'; key, data = c.Next() {
			var h TableHistory
			if err := json.Unmarshal(data, &h); err != nil {
				return gameDamaged(err)
			}
			histories = append(histories, h)
		}
		return nil
	})
	slices.SortFunc(histories, func(a, b TableHistory) int { return strings.Compare(a.Name, b.Name) })
	return histories, err
}

func (s *Store) viewGame(read func(*bucketRef) error) error {
	return s.view(func(tx *txn) error { return read(tx.Bucket(gameBucket)) })
}

func pack(v any) []byte {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_ = json.NewEncoder(w).Encode(v) // a Buffer never fails, and rows are sound JSON
	_ = w.Close()
	return packed.Bytes()
}

func (s *Store) unpack(key []byte, into any) (found bool, err error) {
	var packed []byte
	err = s.viewGame(func(game *bucketRef) error {
		if own := game.Bucket(key); own != nil {
			found, packed = true, bytes.Clone(own.Get(assetDataKey))
		}
		return nil
	})
	if !found || err != nil {
		return false, err
	}
	var plain bytes.Buffer
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		_, err = plain.ReadFrom(r)
	}
	if err == nil {
		err = json.Unmarshal(plain.Bytes(), into)
	}
	if err != nil {
		return true, gameDamaged(err)
	}
	return true, nil
}

func gameDamaged(err error) error {
	return fmt.Errorf("cannot read the game from the database: %w: %w", ErrDamaged, err)
}
