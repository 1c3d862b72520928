package content

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"time"

	"github.com/everacre/everacre/content/internal/folder"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/patch"
)

func scan(f *folder.Folder) error {
	if err := f.Scan(); err != nil {
		f.Close()
		return fmt.Errorf("the content folder cannot be read: %w", err)
	}
	return nil
}

// Names lists the maps of a folder in order, broken ones included. The levels of
// an LDtk project that cannot be read at all have no names. Files that can only
// be Tiled maps are not opened, so one may be a rule that no rules file lists.
func Names(dir string) ([]string, error) {
	l := newLibrary(dir, nil, nil)
	if err := scan(l.folder); err != nil {
		return nil, err
	}
	defer l.folder.Close()
	l.readSettings()
	l.readTables()
	var names []string
	for _, file := range l.census.take(l) {
		switch formatOf(file) {
		case tiledWorld:
		case tiledMap:
			names = append(names, stem(file))
		default:
			if o := open(l.folder, file, nil); !o.doubtful {
				for _, m := range o.maps {
					names = append(names, m.name)
				}
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// receiver is the Sink of a single reading.
type receiver struct {
	use func(*Map) error
	err error
}

// Publish refuses what a store would, such as a zone with too much text.
func (r *receiver) Publish(m *Map) error {
	if _, err := m.Layout.Bytes(); err != nil {
		return err
	}
	for at, zone := range m.Zones {
		if _, err := zone.Bytes(); err != nil {
			return fmt.Errorf("zone (%d, %d): %w", at.X, at.Y, err)
		}
	}
	if r.err == nil {
		r.err = r.use(m)
	}
	return nil
}

func (*receiver) Withdraw(string) error { return nil }
func (*receiver) Report([]Problem)      {}

func readOnce(dir, only string, use func(*Map) error) (*library, []Problem, error) {
	sink := &receiver{use: use}
	l := newLibrary(dir, nil, sink)
	l.only = only
	if err := scan(l.folder); err != nil {
		return nil, nil, err
	}
	problems := l.update(time.Now(), nil)
	return l, problems, sink.err
}

// Read hands each sound map of a folder to use, one at a time, and returns the
// folder's problems. After an error from use, it hands over no more.
func Read(dir string, use func(*Map) error) ([]Problem, error) {
	_, problems, err := readOnce(dir, "", use)
	return problems, err
}

// ReadMap reads one map, and no other: their errors do not matter to it, and its
// Rules do not lead to them. The error wraps fs.ErrNotExist if there is no such
// map, and each Problem if it is broken.
func ReadMap(dir, name string) (*Map, error) {
	var found *Map
	_, problems, err := readOnce(dir, name, func(m *Map) error {
		if m.Name == name {
			found = m
		}
		return nil
	})
	if found != nil && name != "" || err != nil {
		return found, err
	}
	var errs []error
	for _, p := range problems {
		if !p.Warning && p != noMaps && name != "" {
			errs = append(errs, p)
		}
	}
	if errs != nil {
		return nil, errors.Join(errs...)
	}
	names, err := Names(dir)
	if err != nil {
		return nil, err
	}
	hint := "a map's name is its path without the extension"
	if i := slices.IndexFunc(names, func(n string) bool { return path.Base(n) == path.Base(stem(name)) }); i >= 0 {
		hint = fmt.Sprintf("did you mean %q?", names[i])
	}
	return nil, noSuchMap(fmt.Sprintf("%s has no map %q; %s", dir, name, problem.Suggest(name, names, hint)))
}

type noSuchMap string

func (e noSuchMap) Error() string { return string(e) }
func (noSuchMap) Unwrap() error   { return fs.ErrNotExist }

// KeepIDs renumbers the map's layers and tilesets to follow those of its last
// published version, so that zones which look the same are the same. It calls
// zone, which returns that version's zone or nil, only when names leave a doubt.
func (m *Map) KeepIDs(previous *patch.Layout, zone func(patch.Coord) *patch.Zone) {
	if previous != nil {
		m.KeepIDsForGood(previous, zone, "")
	}
}
