// Package starter holds the world that a new server begins with: a village and
// its inn as Tiled maps, and a small game that is played there.
package starter

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

//go:embed world
var embedded embed.FS

// Write copies the starter world's maps into dir, which it makes if need be. They need
// no script engine. It never overwrites: if one of its files is there already it writes
// nothing, and the error matches [fs.ErrExist].
func Write(dir string) error {
	return write(dir, func(name string) bool { return path.Ext(name) == ".tmx" || path.Dir(name) == "tilesets" })
}

// WriteGame is Write for the whole game, with its scripts, tables and client module.
func WriteGame(dir string) error {
	return write(dir, func(string) bool { return true })
}

func write(dir string, wanted func(name string) bool) error {
	world, err := fs.Sub(embedded, "world")
	if err != nil {
		return err
	}
	var names []string
	err = fs.WalkDir(world, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !wanted(name) {
			return err
		}
		names = append(names, name)
		return mustBeFree(filepath.Join(dir, filepath.FromSlash(name)))
	})
	for _, name := range names {
		if err == nil {
			err = copyOut(world, name, dir)
		}
	}
	if err != nil {
		return fmt.Errorf("write the starter world: %w", err)
	}
	return nil
}

func mustBeFree(file string) error {
	switch _, err := os.Lstat(file); {
	case err == nil:
		return fmt.Errorf("%s: %w; choose a new or empty folder", file, fs.ErrExist)
	case errors.Is(err, fs.ErrNotExist):
		return nil
	default:
		return err
	}
}

func copyOut(from fs.FS, name, dir string) error {
	data, err := fs.ReadFile(from, name)
	if err != nil {
		return err
	}
	file := filepath.Join(dir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o666)
}
