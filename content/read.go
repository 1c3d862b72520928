package content

import (
	"context"
	"errors"

	"github.com/everacre/everacre/patch"
)

var errNoReader = errors.New("content: no map reader yet")

// Names lists the maps of a folder in order, broken ones included.
func Names(dir string) ([]string, error) { return nil, errNoReader }

// Read hands each sound map of a folder to use, one at a time and by name, and
// returns the folder's problems. It stops at an error from use.
func Read(dir string, use func(*Map) error) ([]Problem, error) { return nil, errNoReader }

// ReadMap reads one map. Other maps' errors do not matter to it.
func ReadMap(dir, name string) (*Map, error) { return nil, errNoReader }

// KeepIDs renumbers the map's layers and tilesets to follow those of its last
// published version. It calls zone, which returns that version's zone or nil,
// only when names leave a doubt.
func (m *Map) KeepIDs(previous *patch.Layout, zone func(patch.Coord) *patch.Zone) {}

// A Sink receives what a Watcher finds, one call at a time. A call that fails
// is made again a little later.
type Sink interface {
	// Publish receives a map whose files have changed.
	Publish(*Map) error
	// Withdraw receives the name of a map whose file is gone.
	Withdraw(name string) error
	// Report receives all of the folder's problems, whenever they change.
	Report([]Problem)
}

// A Watcher follows a content folder.
type Watcher struct{}

// Watch starts to follow a folder. Before it returns, it publishes every sound
// map, withdraws those of held whose files are gone, and reports the problems.
func Watch(dir string, held []string, sink Sink) (*Watcher, error) { return nil, errNoReader }

// Run passes changes to the sink until ctx ends.
func (w *Watcher) Run(ctx context.Context) {}

// Close releases the watches. Call it after Run has returned.
func (w *Watcher) Close() error { return nil }
