package content

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/everacre/everacre/content/internal/problem"
)

// A Sink receives what a Watcher finds, one call at a time. A call that fails
// counts as a problem, and is made again a little later.
type Sink interface {
	// Publish receives a map that may have changed. Its Rules can change while
	// its Fingerprint does not, since they depend on other maps.
	Publish(*Map) error
	// Withdraw receives the name of a map whose file is gone.
	Withdraw(name string) error
	// Report receives all of the folder's problems, whenever they change.
	Report([]Problem)
}

const (
	// quiet is the pause in events that ends a save. YAML gets longer, since
	// half of such a file may still make sense.
	quiet     = 15 * time.Millisecond
	quietYAML = 300 * time.Millisecond
	// quietGame is for scripts and other tables, which also wait for each other.
	quietGame = 100 * time.Millisecond
	// patience bounds how long other files' events can put off a finished save.
	patience = time.Second
	// The folder itself is checked often, since its replacement sends no event.
	// All of it is listed now and then, for mounts that send none at all.
	rootCheck   = 250 * time.Millisecond
	rescanEvery = 3 * time.Second
	mostPending = 10_000
)

// A Watcher follows a content folder. It takes an event only as a hint to look
// again, and publishes what has different bytes.
type Watcher struct {
	dir     string
	library *library

	poller   *poller           // nil unless it stands in for events
	notify   *fsnotify.Watcher // nil if it does, or the system gives none
	watchErr error
	watched  map[string]bool
	root     fs.FileInfo // nil while the folder is missing

	pending     map[string]time.Time // when each path will have been quiet
	burst       []string             // the YAML files among them since the last look
	first, last time.Time            // events since the last look
	renew       bool                 // whether the watches may be wrong
	overflowed  bool
	rescanEvery time.Duration
	nextScan    time.Time
	reported    []Problem
}

// Watch starts to follow a folder. Before it returns, it publishes every sound
// map, withdraws those of held whose files are gone, and reports the problems.
func Watch(dir string, held []string, sink Sink) (*Watcher, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	return startWatcher(newLibrary(dir, held, sink), systemStrategy())
}

// Follow is Watch for a Keeper, whose maps also follow their files to new names.
func Follow(dir string, kept Kept, keeper Keeper) (*Watcher, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	return startWatcher(newKeepersLibrary(dir, kept, keeper), systemStrategy())
}

func startWatcher(l *library, how strategy) (*Watcher, error) {
	w := &Watcher{dir: l.folder.Dir(), library: l, pending: map[string]time.Time{}, rescanEvery: rescanEvery}
	w.library.folder.Enter = w.add
	w.library.busy = func(file string) bool { return !w.pending[file].IsZero() }
	w.library.writing = maps.Keys(w.pending)
	if how == byPolling {
		w.poller = newPoller(w.dir)
	}
	w.rewatch()
	if err := scan(w.library.folder); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	w.reported = w.update(nil)
	l.sink.Report(slices.Clone(w.reported))
	w.nextScan = time.Now().Add(w.rescanEvery)
	return w, nil
}

// Close releases the watches. Call it after Run has returned.
func (w *Watcher) Close() error {
	if w.notify == nil {
		return nil
	}
	return w.notify.Close()
}

// rewatch drops all watches, for the next scan to add again. A watch follows a
// renamed folder under its old name, so mending them one by one is not safe.
func (w *Watcher) rewatch() {
	_ = w.Close()
	w.root, _ = os.Stat(w.dir)
	w.watched = map[string]bool{}
	if w.poller == nil {
		w.notify, w.watchErr = fsnotify.NewBufferedWatcher(1024)
	}
}

func (w *Watcher) add(dir string) {
	if w.notify == nil {
		return
	}
	w.watched[dir] = true
	err := w.notify.Add(filepath.Join(w.dir, filepath.FromSlash(dir)))
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) && w.watchErr == nil {
		w.watchErr = err
	}
}

// Run passes changes to the sink until ctx ends. It then finishes only the map
// that it is at.
func (w *Watcher) Run(ctx context.Context) {
	w.library.running = ctx
	timer, ticker := time.NewTimer(time.Hour), time.NewTicker(rootCheck)
	defer timer.Stop()
	defer ticker.Stop()
	for ctx.Err() == nil {
		var events <-chan fsnotify.Event
		var failures <-chan error
		if w.notify != nil {
			events, failures = w.notify.Events, w.notify.Errors
		}
		timer.Reset(time.Until(w.nextWake()))
		select {
		case <-ctx.Done():
			return
		case event, open := <-events:
			if open {
				w.note(event)
			} else {
				w.notify, w.renew = nil, true
				w.heard()
			}
		case err := <-failures: // any failure may have cost a watch
			w.renew, w.overflowed = true, w.overflowed || errors.Is(err, fsnotify.ErrEventOverflow)
			w.heard()
		case <-ticker.C:
			if root, _ := os.Stat(w.dir); (root == nil) != (w.root == nil) || root != nil && !os.SameFile(root, w.root) {
				w.renew = true
				w.heard()
			}
		case <-timer.C:
			w.wake()
		}
	}
}

func (w *Watcher) nextWake() time.Time {
	next := w.nextLook()
	if w.poller != nil && w.poller.next.Before(next) {
		return w.poller.next
	}
	return next
}

// wake polls before each look, since only that shows whether a file has been quiet.
func (w *Watcher) wake() {
	if w.poller != nil {
		w.noteFiles(w.poller.poll()...)
	}
	if !time.Now().Before(w.nextLook()) {
		w.look()
	}
}

func (w *Watcher) heard() {
	if w.last = time.Now(); w.first.IsZero() {
		w.first = w.last
	}
}

func (w *Watcher) note(event fsnotify.Event) {
	name, err := filepath.Rel(w.dir, event.Name)
	if err != nil {
		return
	}
	name = filepath.ToSlash(name)
	w.renew = w.renew || w.watched[name] && event.Has(fsnotify.Rename|fsnotify.Remove)
	w.noteFiles(name)
}

// noteFiles has files read once they have been quiet.
func (w *Watcher) noteFiles(names ...string) {
	if len(names) > 0 {
		w.heard()
	}
	for _, name := range names {
		if len(w.pending) >= mostPending {
			w.overflowed = true
			return
		}
		wait := quiet
		if formats[strings.ToLower(filepath.Ext(name))] == anyYAML {
			wait, w.burst = quietYAML, append(w.burst, name)
		} else if w.library.game.concerns(name) {
			wait = quietGame
		}
		w.pending[name] = w.last.Add(wait)
	}
}

// nextLook returns when the folder should be looked at if no event comes.
func (w *Watcher) nextLook() time.Time {
	if !w.first.IsZero() {
		return slices.MinFunc([]time.Time{w.last.Add(quiet), w.first.Add(patience)}, time.Time.Compare)
	}
	next := w.nextScan
	if due := w.library.due; !due.IsZero() && due.Before(next) {
		next = due
	}
	for _, ready := range w.pending {
		if ready.Before(next) {
			next = ready
		}
	}
	return next
}

func (w *Watcher) look() {
	now, f := time.Now(), w.library.folder
	// Files that swap names must be read together.
	for _, name := range w.burst {
		w.pending[name] = w.pending[w.burst[len(w.burst)-1]]
	}
	w.burst = nil
	var paths []string
	for name, ready := range w.pending {
		if !ready.After(now) {
			paths = append(paths, name)
			delete(w.pending, name)
		}
	}
	// Nothing is withdrawn on the strength of an old listing.
	due := !w.library.due.IsZero() && !now.Before(w.library.due)
	whole := w.renew || w.overflowed || due || !now.Before(w.nextScan)
	if w.renew {
		w.rewatch()
	}
	if w.overflowed {
		f.Forget()
	}
	w.first, w.renew, w.overflowed = time.Time{}, false, false
	err := f.Refresh(paths, whole)
	if whole {
		// A slow mount is listed less often, so that it is not kept busy.
		w.nextScan = time.Now().Add(max(w.rescanEvery, 50*min(time.Since(now), time.Second)))
	}
	if problems := w.update(err); w.library.running.Err() == nil && !slices.Equal(problems, w.reported) {
		w.reported = problems
		w.library.sink.Report(slices.Clone(problems))
	}
}

func (w *Watcher) update(listing error) []Problem {
	problems := w.library.update(time.Now(), listing)
	if w.watchErr != nil {
		problems = append(slices.Clip(problems), problem.Place{File: "."}.Warning("raise the system's limits on watches (fs.inotify on Linux)",
			"the folder cannot be watched, so saves take a few seconds to show: %v", w.watchErr))
	}
	return problems
}
