package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/everacre/everacre/world"
)

var gameMigrationsBucket = []byte("game-migrations") // name to when it ran

// Migration is a game's own change to its saved entities.
type Migration struct {
	Name string
	// Edit may change all but an entity's ID, Position and Facing. It is given
	// the position of the last whole record, which may be old.
	Edit func(*world.Record) error
}

// Migrate runs, in order, the migrations whose names the database has not seen.
// It takes a backup first, and changes nothing unless all succeed. It returns
// the names of those that it ran.
func (s *Store) Migrate(migrations []Migration) (ran []string, err error) {
	var pending []Migration
	var empty bool
	err = s.view(func(tx *txn) error {
		named := map[string]bool{}
		for _, m := range migrations {
			if m.Name == "" || named[m.Name] || m.Edit == nil {
				return fmt.Errorf("migration %q needs a name of its own and a function", m.Name)
			}
			named[m.Name] = true
			if tx.Bucket(gameMigrationsBucket).Get([]byte(m.Name)) == nil {
				pending, ran = append(pending, m), append(ran, m.Name)
			}
		}
		first, _ := tx.Bucket(entitiesBucket).Cursor().First()
		empty = first == nil
		return nil
	})
	if err != nil || len(pending) == 0 {
		return nil, err
	}
	if s.log != nil {
		return nil, fmt.Errorf("the migration %q cannot run in a cluster; stop all nodes, and start a new cluster from a backup", pending[0].Name)
	}
	steps := func(tx *txn) error {
		// Dividing takes entities out of letters, and to the shards of their new maps.
		if err := s.divideAgain(tx); err != nil {
			return err
		}
		for _, m := range pending {
			if err := m.run(tx); err != nil {
				return fmt.Errorf("migration %q: %w", m.Name, err)
			}
		}
		return s.divideAgain(tx)
	}
	if empty {
		return nil, s.changeEntities(steps)
	}
	if err := s.migrate(s.changeEntities, steps); err != nil {
		return nil, err
	}
	return ran, nil
}

func (m Migration) run(tx *txn) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v", p)
		}
	}()
	entities := tx.Bucket(entitiesBucket)
	var edited [][2][]byte // a cursor does not survive a Put
	err = entities.ForEach(func(key, value []byte) error {
		r, stamp, err := decodeRecord(key, value)
		if err != nil {
			return err
		}
		if err := m.Edit(&r); err != nil {
			return fmt.Errorf("entity %d: %w", r.ID, err)
		}
		if after := encodeRecord(key, &r, stamp); !bytes.Equal(after, value) {
			edited = append(edited, [2][]byte{key, after})
		}
		return nil
	})
	if err != nil {
		return err
	}
	entities.FillPercent = 0.9
	for _, pair := range edited {
		if err := entities.Put(pair[0], pair[1]); err != nil {
			return err
		}
	}
	return tx.Bucket(gameMigrationsBucket).Put([]byte(m.Name), time.Now().UTC().AppendFormat(nil, time.RFC3339))
}

// migrate takes a backup beside the database, then runs steps in one transaction.
func (s *Store) migrate(update func(func(*txn) error) error, steps func(*txn) error) error {
	backup := s.Path() + time.Now().UTC().Format(".before-20060102-150405.000000.backup")
	if err := s.Backup(backup, false); err != nil {
		return fmt.Errorf("the backup before a migration failed, so nothing was changed: %w", err)
	}
	err := update(steps)
	if err != nil && !errors.Is(err, ErrWrite) {
		// Else a server that restarts into the same failure would fill the disk.
		os.Remove(backup)
		return fmt.Errorf("%w; nothing was changed", err)
	}
	return err
}
