package client

import (
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// maxCacheFile is the largest file that a cache reads, and so the largest asset.
const maxCacheFile = 256 << 20

// cacheFiles is where a Cache keeps its bytes. Names are slash-separated. What
// cannot be read counts as absent, and is fetched again.
type cacheFiles interface {
	read(name string) []byte
	// write replaces a file in one step. Nobody changes data afterwards.
	write(name string, data []byte) error
	remove(name string) error // a file, or a folder and all in it
	list(folder string) []string
}

type diskFiles struct{ root string }

const scratchFolder = "tmp"

func openDiskFiles(root string) (diskFiles, error) {
	d := diskFiles{root}
	if err := os.MkdirAll(root, 0o755); err != nil {
		return d, err
	}
	for _, name := range d.list(scratchFolder) {
		// A newer one may be another process's, in the middle of a write.
		name = path.Join(scratchFolder, name)
		if info, err := os.Lstat(d.path(name)); err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = d.remove(name) // it only takes room
		}
	}
	return d, nil
}

func (d diskFiles) path(name string) string { return filepath.Join(d.root, filepath.FromSlash(name)) }

func (d diskFiles) read(name string) []byte {
	info, err := os.Stat(d.path(name))
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxCacheFile {
		return nil
	}
	data, err := os.ReadFile(d.path(name))
	if err != nil {
		return nil
	}
	return data
}

// write does not wait for the disk. Every file can be checked, so one that a
// power cut tore is merely fetched again.
func (d diskFiles) write(name string, data []byte) error {
	if d.replace(name, data) == nil {
		return nil
	}
	// A folder is missing, or something of the wrong kind is in the way.
	for _, folder := range []string{scratchFolder, path.Dir(name)} {
		for above := folder; above != "."; above = path.Dir(above) {
			if info, err := os.Stat(d.path(above)); err == nil && !info.IsDir() {
				_ = d.remove(above) // MkdirAll reports it if it stays
			}
		}
		if err := os.MkdirAll(d.path(folder), 0o755); err != nil {
			return err
		}
	}
	if info, err := os.Lstat(d.path(name)); err == nil && info.IsDir() {
		_ = d.remove(name) // Rename reports it if it stays
	}
	return d.replace(name, data)
}

func (d diskFiles) replace(name string, data []byte) error {
	f, err := os.CreateTemp(d.path(scratchFolder), "")
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Close()); err == nil {
		err = os.Rename(f.Name(), d.path(name))
	}
	if err != nil {
		_ = os.Remove(f.Name()) // the first error says more
	}
	return err
}

func (d diskFiles) remove(name string) error { return os.RemoveAll(d.path(name)) }

func (d diskFiles) list(folder string) (names []string) {
	entries, _ := os.ReadDir(d.path(folder))
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// memoryFiles holds each folder's entries. A nil entry is a folder.
type memoryFiles struct {
	mu      sync.RWMutex
	folders map[string]map[string][]byte
}

func (m *memoryFiles) read(name string) []byte {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.folders[path.Dir(name)][path.Base(name)]
}

func (m *memoryFiles) write(name string, data []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	for ; name != "."; name, data = path.Dir(name), nil {
		if m.folders[path.Dir(name)] == nil {
			m.folders[path.Dir(name)] = map[string][]byte{}
		}
		m.folders[path.Dir(name)][path.Base(name)] = data
	}
	return nil
}

func (m *memoryFiles) remove(name string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.folders[path.Dir(name)], path.Base(name))
	delete(m.folders, name) // a Cache removes no folder that holds folders
	return nil
}

func (m *memoryFiles) list(folder string) []string {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return slices.Sorted(maps.Keys(m.folders[folder]))
}
