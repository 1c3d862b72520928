package content

import (
	"bytes"
	"errors"
	"io/fs"

	"github.com/everacre/everacre/content/internal/folder"
	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/problem"
)

// notes remember what files say of other files, such as which are exports. A
// note outlasts a save: it stays while its file is broken, and for the grace
// once that is empty or gone.
type notes[T any] struct {
	read   func(r *folder.Reading, file string, data []byte) (T, error)
	byFile map[string]*note[T]
}

type note[T any] struct {
	reading *folder.Reading
	value   T
	valid   bool // whether value came from the file
	blank   bool // whether the file is empty or gone
	gone    delay
	wanted  bool // since the last sweep
}

func newNotes[T any](read func(*folder.Reading, string, []byte) (T, error)) notes[T] {
	return notes[T]{read, map[string]*note[T]{}}
}

// get returns what a file says, or the zero T.
func (all notes[T]) get(l *library, file string) T {
	n := all.byFile[file]
	if n == nil {
		n = &note[T]{}
		all.byFile[file] = n
	}
	n.wanted = true
	if n.reading == nil || n.reading.Stale() {
		all.refresh(n, l.folder.Begin(), file)
	}
	if !l.waiting(&n.gone, n.blank && n.valid) && n.blank {
		var none T
		n.value, n.valid = none, false
	}
	return n.value
}

func (all notes[T]) refresh(n *note[T], r *folder.Reading, file string) {
	data, err := r.Bytes(file, limit.FileBytes)
	n.reading, n.blank = r, errors.Is(err, fs.ErrNotExist) || err == nil && len(bytes.TrimSpace(data)) == 0
	if n.blank {
		return
	}
	var value T
	if err == nil {
		value, err = all.read(r, file, data)
	}
	if err != nil {
		p := folder.Explain(problem.Place{File: file}, "file", file, err)
		p.Warning = true // maps are published all the same
		r.Add(p)
		return
	}
	n.value, n.valid = value, true
}

// lingering returns the files that have just gone, and whose notes still count.
func (all notes[T]) lingering(l *library) (files []string) {
	for file, n := range all.byFile {
		if n.valid && l.folder.Find(file) == "" {
			files = append(files, file)
		}
	}
	return files
}

// sweep forgets the notes that nobody has asked for since the last sweep, and
// returns the problems of the rest.
func (all notes[T]) sweep() (problems []Problem) {
	for file, n := range all.byFile {
		if !n.wanted {
			delete(all.byFile, file)
			continue
		}
		n.wanted = false
		problems = append(problems, n.reading.Items...)
	}
	return problems
}
