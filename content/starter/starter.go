// Package starter holds the world that a new server begins with: a village and
// its inn, as Tiled maps with their tilesets.
package starter

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

//go:embed world
var embedded embed.FS

// Write copies the starter world into dir, which it makes if need be. It never
// overwrites: if one of its files is there already it writes nothing, and the
// error matches [fs.ErrExist].
func Write(dir string) error {
	world, err := fs.Sub(embedded, "world")
	if err != nil {
		return err
	}
	err = fs.WalkDir(world, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		path := filepath.Join(dir, filepath.FromSlash(name))
		switch _, err := os.Lstat(path); {
		case err == nil:
			return fmt.Errorf("%s: %w; choose a new or empty folder", path, fs.ErrExist)
		case errors.Is(err, fs.ErrNotExist):
			return nil
		default:
			return err
		}
	})
	if err == nil {
		err = os.CopyFS(dir, world)
	}
	if err != nil {
		return fmt.Errorf("write the starter world: %w", err)
	}
	return nil
}
