package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// writeAtomically has fill write a file that only its owner reads, and gives it
// the name path once it is whole and on disk. Unless replace is set, it fails
// with fs.ErrExist if that name is taken.
func writeAtomically(path string, replace bool, fill func(*os.File) error) error {
	f, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	if err = fill(f); err == nil {
		err = f.Sync()
	}
	if err := errors.Join(err, f.Close()); err != nil {
		return err
	}
	if replace {
		err = os.Rename(f.Name(), path)
	} else {
		err = renameIfFree(f.Name(), path)
	}
	if err != nil {
		return err
	}
	// Not every system can sync a folder, and the file itself is safe.
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = dir.Sync()
		dir.Close()
	}
	return nil
}

// removeUnfinished deletes what a process that ended in writeAtomically left of
// files whose paths start with prefix.
func removeUnfinished(prefix string) {
	entries, _ := os.ReadDir(filepath.Dir(prefix)) // they only take up room
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, "."+filepath.Base(prefix)) && strings.HasSuffix(name, ".tmp") {
			os.Remove(filepath.Join(filepath.Dir(prefix), name))
		}
	}
}

func renameIfFree(from, to string) error {
	if os.Link(from, to) == nil {
		return nil
	}
	// Either the name is taken, or this file system has no hard links.
	if _, err := os.Lstat(to); err == nil {
		return fs.ErrExist
	}
	return os.Rename(from, to)
}
