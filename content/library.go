package content

import (
	"context"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/everacre/everacre/content/internal/cut"
	"github.com/everacre/everacre/content/internal/folder"
	"github.com/everacre/everacre/content/internal/identity"
	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/link"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/content/internal/settings"
	"github.com/everacre/everacre/content/internal/tiled"
	"github.com/everacre/everacre/patch"
)

// grace is how long a file may be missing before it counts as deleted.
const grace = 5 * time.Second

// A library knows what a folder held when it last looked, and what its sink has
// been given. It has no clock and no goroutine.
type library struct {
	folder *folder.Folder
	sink   Sink
	register
	// running ends when an update should give up, and leave the rest to the next.
	running context.Context
	// only, if set, limits reading to the files that may hold one map.
	only string
	// busy reports whether a file is still being written.
	busy func(file string) bool
	// writing yields those files.
	writing iter.Seq[string]

	census        *census
	settings      *settings.Settings // the last good ones
	settingsRead  *folder.Reading
	settingsDelay delay
	game          gameFiles
	looks         lookFiles
	worlds        map[string]*worldFile
	sources       map[string]*source // by file
	maps          map[string]*known  // by name

	index    *link.Index // nil when it must be built again
	backlog  backlog
	problems []Problem // of the folder as a whole
	now, due time.Time // due is when to look again without any change
}

// A source is a file that may hold maps.
type source struct {
	reading  *folder.Reading
	doubtful bool
	entries  []*entry
	skipped  []Skipped
	project  *tiled.Project // the one that it was read with
}

// An entry is one reading of one map.
type entry struct {
	name     string
	place    problem.Place
	file     string
	reading  *folder.Reading
	settings *settings.Settings // those that it was read with
	summary  *link.Summary      // nil if the map is broken
	identity identity.Identity
	result   *cut.Result            // held only until it is published
	packed   map[patch.Coord][]byte // in place of the result's zones, in a long backlog
}

type worldFile struct {
	reading *folder.Reading
	world   *tiled.World // the last good one
	gone    delay
}

func newLibrary(dir string, held []string, sink Sink) *library {
	l := &library{
		folder: folder.New(dir), sink: sink, running: context.Background(), busy: func(string) bool { return false },
		writing: func(func(string) bool) {}, census: newCensus(), worlds: map[string]*worldFile{}, sources: map[string]*source{}, maps: map[string]*known{},
	}
	for _, name := range held {
		// Nobody saw these go, so they have been gone for long enough.
		l.maps[name] = &known{held: true, gone: delay{since: time.Unix(1, 0)}}
	}
	return l
}

// A delay is the wait for a missing file to come back.
type delay struct{ since time.Time }

// waiting reports whether something has been amiss for less than the grace.
func (l *library) waiting(d *delay, amiss bool) bool {
	if !amiss {
		*d = delay{}
		return false
	}
	if d.since.IsZero() {
		d.since = l.now
	}
	end := d.since.Add(grace)
	if l.now.Before(end) {
		l.lookAgain(end)
	}
	return l.now.Before(end)
}

func (l *library) lookAgain(at time.Time) {
	if l.due.IsZero() || at.Before(l.due) {
		l.due = at
	}
}

// update brings the sink up to date with the folder's listing, and returns all
// the problems. listing is the error, if any, from making that listing.
func (l *library) update(now time.Time, listing error) []Problem {
	defer l.folder.Close()
	l.now, l.due, l.problems = now, time.Time{}, nil
	top := problem.Place{File: "."}
	empty := true
	for file := range l.folder.Files {
		empty = empty && isHidden(file)
	}
	if listing != nil || empty {
		// More likely a lost mount or a folder being replaced than the end of the world.
		for _, k := range l.maps {
			k.gone = delay{}
		}
		if listing != nil {
			return []Problem{top.Error("restore the folder or its permissions", "the content folder cannot be read: %v", listing)}
		}
		return []Problem{noMaps}
	}
	l.readSettings()
	if l.settings == nil {
		return l.settingsRead.Items // any guess at them could redo every zone
	}
	l.readTables()
	l.followGame()
	files := l.census.take(l)
	l.followLooks()
	l.readWorlds(files)
	l.readSources(files)
	claims := l.claims()
	l.checkRenames(claims)
	if l.running.Err() == nil && l.followMoves(claims) {
		l.settle(claims)
		l.publish()
		l.keepImageNotes()
	}
	return l.gather()
}

func (l *library) readSettings() {
	if l.settingsRead != nil && (slices.ContainsFunc(settings.Files, l.busy) || !l.settingsRead.Stale()) {
		l.settingsDelay = delay{}
		return
	}
	r := l.folder.Begin()
	fresh := settings.Read(r)
	if l.waiting(&l.settingsDelay, r.Lost(l.settingsRead)) {
		return
	}
	if l.settingsRead = r; fresh != nil && !reflect.DeepEqual(fresh, l.settings) {
		l.settings = fresh
	}
}

func (l *library) readWorlds(files []string) {
	for file, w := range l.worlds {
		if _, there := slices.BinarySearch(files, file); !l.waiting(&w.gone, !there) && !there {
			delete(l.worlds, file)
			l.index = nil
		}
	}
	for _, file := range files {
		w := l.worlds[file]
		if l.only != "" || !strings.HasSuffix(strings.ToLower(file), ".world") || w != nil && !w.reading.Stale() {
			continue
		}
		if w == nil {
			w = &worldFile{}
			l.worlds[file] = w
		}
		w.reading = l.folder.Begin()
		if data, err := w.reading.Bytes(file, limit.FileBytes); err != nil {
			w.reading.Add(folder.Explain(problem.Place{File: file}, "file", file, err))
		} else if world := tiled.ReadWorld(w.reading, file, data); world != nil {
			w.world, l.index = world, nil
		}
	}
}

func (l *library) readSources(files []string) {
	maps.DeleteFunc(l.sources, func(file string, _ *source) bool {
		_, there := slices.BinarySearch(files, file)
		return !there
	})
	outdated := func(e *entry) bool { return e.settings != l.settings || e.reading.Stale() }
	for _, file := range files {
		s := l.sources[file]
		switch {
		case l.running.Err() != nil:
			return
		case l.only != "" && !strings.HasPrefix(l.only+"/", stem(file)+"/"):
		case s != nil && s.project == l.census.project(file) && !s.reading.Stale() && !slices.ContainsFunc(s.entries, outdated):
		case l.busy(file), formatOf(file) == tiledWorld:
		default:
			l.readSource(file, outdated, func(*entry) {})
		}
	}
}

// readSource opens a file, and reads those of its maps that are new or wanted.
// It calls done after each.
func (l *library) readSource(file string, wanted func(*entry) bool, done func(*entry)) {
	earlier := map[string]*entry{}
	project := l.census.project(file)
	if s := l.sources[file]; s != nil && s.project == project {
		for _, e := range s.entries {
			earlier[e.name] = e
		}
	}
	o := open(l.folder, file, project)
	s := &source{reading: o.reading, doubtful: o.doubtful, skipped: o.skipped, project: project}
	l.sources[file] = s
	for i, m := range o.maps {
		if e := earlier[m.name]; e != nil && !wanted(e) {
			s.entries = append(s.entries, e)
			continue
		}
		e := &entry{name: m.name, place: m.place, file: file, reading: o.reading.Fork(), settings: l.settings}
		s.entries = append(s.entries, e)
		if m.level != nil {
			e.identity.Key = m.level.Key()
		}
		if m.read == nil || l.only != "" && l.only != m.name {
			continue
		}
		if l.running.Err() != nil {
			delete(l.sources, file)
			return
		}
		l.backlog.makeRoom()
		if e.read(&o.maps[i]); e.result != nil {
			l.identify(e, m.level)
			e.summary = e.result.Summary
			l.backlog.add(e)
			done(e)
		}
	}
}

// ourFault ends the problem that stands in for a reader's panic.
const ourFault = "report it, with the file, as a fault in Everacre"

func (e *entry) read(m *unread) {
	// No save may end the server.
	defer func() {
		if fault := recover(); fault != nil {
			e.reading.Error(e.place, ourFault, "reading the map failed: %v", fault)
		}
	}()
	whole := m.read(e.reading)
	m.read = nil // lets go of the file's bytes
	if !e.reading.Failed() {
		e.result = cut.Map(e.name, whole, e.settings, &e.reading.List)
	}
}
