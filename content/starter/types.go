package starter

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// WriteTypes gives a folder what an editor needs to complete and check its scripts.
// It renews the declarations, and keeps a tsconfig.json that is there.
func WriteTypes(dir string) error {
	names, err := fs.Glob(embedded, "world/*.d.ts")
	if err != nil {
		return err
	}
	if _, err := os.Lstat(filepath.Join(dir, "tsconfig.json")); errors.Is(err, fs.ErrNotExist) {
		names = append(names, "world/tsconfig.json")
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, name := range names {
		data, err := embedded.ReadFile(name)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, path.Base(name)), data, 0o666)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
