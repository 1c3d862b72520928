package store

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// A backup is backupMagic, a bbolt file, and the SHA-256 of that bbolt file.
const backupMagic = "everacre backup 1\n"

// Backup writes one consistent moment of the database to a new file at path.
// Unless replace is set, it fails with fs.ErrExist if there is one already.
func (s *Store) Backup(path string, replace bool) error {
	return writeAtomically(path, replace, s.writeBackup)
}

// Spool writes a backup to a file beside the database, to be sent elsewhere.
// The caller reads it, and then calls remove.
func (s *Store) Spool() (backup io.Reader, remove func(), err error) {
	f, remove, err := s.scratchFile()
	if err != nil {
		return nil, nil, err
	}
	if err := s.writeBackup(f); err != nil {
		remove()
		return nil, nil, err
	}
	return io.NewSectionReader(f, 0, math.MaxInt64), remove, nil
}

func (s *Store) scratchFile() (f *os.File, remove func(), err error) {
	if f, err = os.CreateTemp(filepath.Dir(s.Path()), "."+filepath.Base(s.Path())+".*.tmp"); err != nil {
		return nil, nil, err
	}
	// Where an open file can lose its name, even a crash leaves nothing behind.
	os.Remove(f.Name())
	return f, func() {
		f.Close()
		os.Remove(f.Name())
	}, nil
}

func (s *Store) writeBackup(f *os.File) error {
	if _, err := f.WriteString(backupMagic); err != nil {
		return err
	}
	sum := sha256.New()
	err := s.view(func(tx *txn) error {
		_, err := tx.WriteTo(io.MultiWriter(f, sum))
		return err
	})
	if err == nil {
		_, err = f.Write(sum.Sum(nil))
	}
	return err
}

// ReceiveBackup is Backup for one that arrives from a running server. It keeps
// the file only if its checksum is right.
func ReceiveBackup(from io.Reader, path string, replace bool) error {
	return writeAtomically(path, replace, func(f *os.File) error {
		if _, err := io.Copy(f, from); err != nil {
			return err
		}
		return unpackBackup(f, io.Discard)
	})
}

// Restore checks a backup and makes it the database at path. Unless replace is
// set, it fails with fs.ErrExist if there is a file. It never replaces a
// database that a process holds. Run by root, it gives the file to the owner of
// the one that it replaces, or else of its token or its folder.
func Restore(backup, path string, replace bool) error {
	from, err := os.Open(backup)
	if err != nil {
		return err
	}
	defer from.Close()
	if _, err := os.Lstat(path); err == nil && !replace {
		return fs.ErrExist
	}
	return writeAtomically(path, replace, func(f *os.File) error {
		err := unpackBackup(from, f)
		if err == nil {
			_, err = inspect(f.Name())
		}
		if err == nil {
			err = unmark(f.Name())
		}
		if err != nil {
			return fmt.Errorf("cannot restore %s: %w", backup, err)
		}
		giveAway(f, path, TokenFile(path), filepath.Dir(path))
		if old, err := os.Stat(path); err == nil && os.Geteuid() == 0 {
			_ = f.Chmod(old.Mode().Perm() | 0o600) // the server may be let in by its group
		}
		return refuseIfHeld(path)
	})
}

func refuseIfHeld(path string) error {
	db, err := bolt.Open(path, 0, &bolt.Options{ReadOnly: true, Timeout: lockWait})
	if errors.Is(err, bolterrors.ErrTimeout) {
		return fmt.Errorf("cannot replace %s: %w; stop the server first", path, ErrLocked)
	}
	if err == nil {
		return db.Close()
	}
	return nil // a missing or damaged file is what a restore is for
}

// unpackBackup copies out the database in a backup, and then checks its sum.
func unpackBackup(backup *os.File, to io.Writer) error {
	info, err := backup.Stat()
	if err != nil {
		return err
	}
	size := info.Size() - int64(len(backupMagic)) - sha256.Size
	magic, want := make([]byte, len(backupMagic)), make([]byte, sha256.Size)
	if _, err := backup.ReadAt(magic, 0); err != nil || size <= 0 || string(magic) != backupMagic {
		return errors.New("it is not a file that this release's backup command wrote")
	}
	sum := sha256.New()
	if _, err := io.Copy(io.MultiWriter(to, sum), io.NewSectionReader(backup, int64(len(magic)), size)); err != nil {
		return err
	}
	if _, err := backup.ReadAt(want, info.Size()-sha256.Size); err != nil {
		return err
	}
	if !bytes.Equal(sum.Sum(nil), want) {
		return fmt.Errorf("%w or cut short: its checksum is wrong", ErrDamaged)
	}
	return nil
}
