// Package folder lists a content folder and reads files inside it, and no others.
//
// It remembers hashes and parsed files until they change, and tells each
// Reading whether anything that it used has changed since. One goroutine at a
// time may use a Folder.
package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"time"

	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/text"
	"github.com/everacre/everacre/patch"
)

// A Folder is the last listing of a content folder.
type Folder struct {
	// Enter is called with each subfolder, and ".", before it is listed.
	Enter func(dir string)
	// Unreadable holds the subfolders that could not be listed.
	Unreadable map[string]error

	dir    string
	root   *os.Root
	files  map[string]*file
	dirs   map[string]bool
	folded map[string]string // for paths spelt in another case; nil until needed
	failed bool              // whether the last try at a listing failed
	linked bool              // whether a file may have a second path
	good   *goodImages
}

// A file is replaced, not changed, when it may have new content.
type file struct {
	info   fs.FileInfo // nil for a link that cannot be followed
	hash   patch.Hash
	hashed time.Time // zero until hash is known
	parsed map[string]any
}

// New returns an empty listing of dir.
func New(dir string) *Folder {
	return &Folder{dir: dir, Enter: func(string) {}, good: &goodImages{byFile: map[string]imageFacts{}}}
}

// Close releases the folder until the next Scan or Refresh, so that it can be
// renamed on Windows. The listing is kept.
func (f *Folder) Close() {
	if f.root != nil {
		_ = f.root.Close()
		f.root = nil
	}
}

func (f *Folder) open() (err error) {
	// A root stays with the old folder when that is replaced.
	f.Close()
	f.root, err = os.OpenRoot(f.dir)
	return err
}

// Scan lists the whole folder. After an error the last listing stands.
func (f *Folder) Scan() error {
	f.failed = true
	if err := f.open(); err != nil {
		return err
	}
	info, err := f.root.Stat(".")
	if err != nil {
		return err
	}
	next := &Folder{
		Enter: f.Enter, Unreadable: map[string]error{}, dir: f.dir, root: f.root, good: f.good,
		files: make(map[string]*file, len(f.files)), dirs: map[string]bool{},
	}
	if err := next.walk(".", []fs.FileInfo{info}, f.files, false); err != nil {
		return err
	}
	*f = *next
	return nil
}

var errTooManyFiles = fmt.Errorf("it holds more than %d files", limit.Files)

func skipped(name string) bool {
	return name == ".git" || name == ".hg" || name == ".svn" || name == "node_modules"
}

func (f *Folder) walk(dir string, parents []fs.FileInfo, old map[string]*file, throughLink bool) error {
	f.dirs[dir] = true
	if !throughLink {
		f.Enter(dir)
	}
	entries, err := f.list(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if len(f.files)+len(f.dirs) > limit.Files {
			return errTooManyFiles
		}
		if skipped(entry.Name()) {
			continue
		}
		name, link := path.Join(dir, entry.Name()), entry.Type()&fs.ModeSymlink != 0
		info, err := entry.Info()
		if link {
			f.linked = true
			info, err = f.root.Stat(name)
		}
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			f.files[name] = &file{}
		case info.Mode().IsRegular():
			if f.files[name] = old[name]; !old[name].unchanged(info) {
				f.files[name] = &file{info: info}
			}
		case info.IsDir() && !slices.ContainsFunc(parents, func(p fs.FileInfo) bool { return os.SameFile(p, info) }):
			err := f.walk(name, append(parents, info), old, throughLink || link)
			if errors.Is(err, errTooManyFiles) {
				return err
			}
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				f.Unreadable[name] = err
			}
		}
	}
	return nil
}

func (f *Folder) list(dir string) ([]fs.DirEntry, error) {
	opened, err := f.root.Open(dir)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return opened.ReadDir(-1)
}

// clockGrain is the coarsest step of file times, that of FAT.
const clockGrain = 2 * time.Second

// unchanged reports whether what is known of a file still holds. A file that
// was hashed just after a write may have been written again at the same time.
func (e *file) unchanged(now fs.FileInfo) bool {
	if e == nil || e.info == nil {
		return false
	}
	was := e.info
	doubtful := !e.hashed.IsZero() && e.hashed.Sub(was.ModTime()).Abs() < clockGrain
	return !doubtful && was.Size() == now.Size() && was.Mode() == now.Mode() &&
		was.ModTime().Equal(now.ModTime()) && sameInode(was, now)
}

// Refresh looks again at the named paths, whatever their sizes and times say.
// It lists the whole folder if told to, or when one of them is not a plain file.
func (f *Folder) Refresh(paths []string, whole bool) error {
	if err := f.open(); err != nil {
		f.failed = true
		return err
	}
	whole = whole || f.linked || f.failed || f.files == nil
	for _, name := range paths {
		if skipped(path.Base(name)) {
			continue
		}
		_, known := f.files[name]
		delete(f.files, name)
		info, err := f.root.Lstat(name)
		switch {
		case whole:
		case err == nil && info.Mode().IsRegular() && !f.dirs[name] && f.dirs[path.Dir(name)] && len(f.files) < limit.Files:
			f.files[name] = &file{info: info}
		case !errors.Is(err, fs.ErrNotExist) || f.dirs[name]:
			whole = true
		}
		if known != (err == nil) {
			f.folded = nil
		}
	}
	if whole {
		return f.Scan()
	}
	return nil
}

// Forget drops all hashes and parsed files.
func (f *Folder) Forget() {
	for name, e := range f.files {
		f.files[name] = &file{info: e.info}
	}
}

// Files yields the path of every file, in no order.
func (f *Folder) Files(yield func(string) bool) {
	for name := range f.files {
		if !yield(name) {
			return
		}
	}
}

// Find returns the file that a path means, or "". Failing an exact match, it
// ignores letter case and Unicode form, as Windows and macOS do.
func (f *Folder) Find(name string) string {
	if f.files[name] != nil {
		return name
	}
	if f.folded == nil {
		f.folded = make(map[string]string, len(f.files))
		for actual := range f.files {
			if key := text.Fold(actual); f.folded[key] == "" || actual < f.folded[key] {
				f.folded[key] = actual
			}
		}
	}
	return f.folded[text.Fold(name)]
}
