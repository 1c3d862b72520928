package folder

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/patch"
)

// ErrOutside is the error for a path or link that leaves the folder.
var ErrOutside = errors.New("it lies outside the content folder")

// A Reading reads files, and keeps note of them and of their problems.
type Reading struct {
	problem.List
	folder *Folder
	used   map[string]*use // by the path that was asked for
}

// A use is the state in which a Reading found a file.
type use struct {
	actual string // "" when there was none
	file   *file
	hash   patch.Hash
	sound  bool // whether it had content that could be used
	retry  bool // whether reading failed, so that hash says nothing
}

// Dir returns the folder's path, as it was given.
func (f *Folder) Dir() string { return f.dir }

// Begin starts a Reading.
func (f *Folder) Begin() *Reading { return &Reading{folder: f, used: map[string]*use{}} }

// Fork starts a Reading that has used the same files, and has no problems.
func (r *Reading) Fork() *Reading { return &Reading{folder: r.folder, used: maps.Clone(r.used)} }

// Resolve turns a path that is written in the file from into one that starts
// at the content folder.
func Resolve(from, written string) (string, error) {
	written = strings.ReplaceAll(written, `\`, "/")
	name := path.Join(path.Dir(from), written)
	drive := len(written) > 2 && written[1] == ':' && written[2] == '/'
	if drive || path.IsAbs(written) || strings.Contains(written, "://") || name == ".." || strings.HasPrefix(name, "../") {
		return "", ErrOutside
	}
	return name, nil
}

// Find is Folder.Find.
func (r *Reading) Find(name string) string { return r.folder.Find(name) }

// Bytes returns the content of a file of at most the given size.
func (r *Reading) Bytes(name string, most int64) ([]byte, error) {
	u := &use{actual: r.folder.Find(name)}
	r.used[name] = u
	if u.actual == "" {
		return nil, r.folder.whyMissing(name)
	}
	data, err := r.folder.read(u.actual, most)
	u.file = r.folder.files[u.actual]
	u.hash, u.sound = u.file.hash, len(data) > 0
	var pathError *fs.PathError
	if u.retry = errors.As(err, &pathError); u.retry {
		err = pathError.Err
	}
	return data, err
}

func (f *Folder) whyMissing(name string) error {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if e := f.files[dir]; e != nil && e.info == nil {
			return ErrOutside
		}
	}
	return fs.ErrNotExist
}

// read reads a listed file, and notes its hash.
func (f *Folder) read(name string, most int64) ([]byte, error) {
	e := f.files[name]
	if e.info == nil {
		return nil, ErrOutside
	}
	started := time.Now()
	data, err := readFile(f.root, name, most)
	if err != nil {
		return nil, err
	}
	hash := patch.Sum(data)
	if !e.hashed.IsZero() && hash != e.hash {
		e = &file{info: e.info}
		f.files[name] = e
	}
	e.hash, e.hashed = hash, started
	return data, nil
}

func readFile(root *os.Root, name string, most int64) ([]byte, error) {
	info, err := root.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a plain file")
	}
	tooLarge := fmt.Errorf("it is larger than the limit of %d MiB", most>>20)
	if info.Size() > most {
		return nil, tooLarge
	}
	opened, err := root.Open(name)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	buffer := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := buffer.ReadFrom(io.LimitReader(opened, most+1)); err != nil {
		return nil, err
	}
	if int64(buffer.Len()) > most {
		return nil, tooLarge
	}
	return buffer.Bytes(), nil
}

// Parsed returns what parse makes of a file, and keeps that under the name kind
// until the file changes. Callers share the value, and must not change it.
func Parsed[T any](r *Reading, name, kind string, most int64, parse func(actual string, data []byte) (T, error)) (T, error) {
	actual := r.folder.Find(name)
	if e := r.folder.files[actual]; e != nil {
		if value, ok := e.parsed[kind].(T); ok {
			r.used[name] = &use{actual: actual, file: e, hash: e.hash, sound: true}
			return value, nil
		}
	}
	var value T
	data, err := r.Bytes(name, most)
	if err == nil {
		value, err = parse(actual, data)
	}
	u := r.used[name]
	if u.sound = err == nil; u.sound {
		if u.file.parsed == nil {
			u.file.parsed = map[string]any{}
		}
		u.file.parsed[kind] = value
	}
	return value, err
}

// Explain describes the failure to read a file that is named at a place.
func Explain(at problem.Place, kind, name string, err error) problem.Problem {
	var p problem.Problem
	var other foreignImage
	switch {
	case errors.As(err, &p):
		return p
	case errors.Is(err, ErrOutside):
		return at.Outside(kind, name)
	case errors.As(err, &other):
		return at.Error("export it as a PNG, and use that in the editor", "%s %q is %s, which players cannot draw", kind, name, string(other))
	case errors.Is(err, fs.ErrNotExist):
		return at.Error("put the file there or correct the path", "%s %q is missing", kind, name)
	}
	return at.Error("repair or replace the file", "%s %q cannot be read: %v", kind, name, err)
}

// Stale reports whether reading again could give another result.
func (r *Reading) Stale() bool {
	for name, u := range r.used {
		actual := r.folder.Find(name)
		if actual != u.actual || u.retry {
			return true
		}
		e := r.folder.files[actual]
		if e == u.file {
			continue
		}
		if e.hashed.IsZero() {
			if _, err := r.folder.read(actual, limit.FileBytes); err != nil {
				return true
			}
		}
		if e.hash != u.hash {
			return true
		}
		u.file = e
	}
	return false
}

// Lost reports whether a file that an earlier Reading could use is now missing,
// empty or damaged, as it is in the middle of some saves.
func (r *Reading) Lost(earlier *Reading) bool {
	if earlier == nil {
		return false
	}
	for name, u := range r.used {
		if was := earlier.used[name]; was != nil && was.sound && !u.sound {
			return true
		}
	}
	return false
}

// HashOf returns the hash of a file that was read.
func (r *Reading) HashOf(name string) patch.Hash { return r.used[name].hash }

// Fingerprint hashes the content of all the files that were read.
func (r *Reading) Fingerprint() patch.Hash {
	var all []byte
	for _, name := range slices.Sorted(maps.Keys(r.used)) {
		all = append(append(append(all, name...), 0), r.used[name].hash[:]...)
	}
	return patch.Sum(all)
}
