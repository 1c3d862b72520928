package content

import (
	"maps"
	"path"
	"reflect"
	"slices"
	"time"

	"github.com/everacre/everacre/content/internal/folder"
	"github.com/everacre/everacre/content/internal/link"
	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/patch"
)

// The waits before a call that the sink refused is made again.
const (
	firstRetry = 500 * time.Millisecond
	lastRetry  = 10 * time.Second
)

// known is the state of one map's name.
type known struct {
	present bool   // whether a file holds it, or may
	entry   *entry // nil unless exactly one file does
	summary *link.Summary

	links        link.Links
	linkProblems []Problem
	linkedBy     *link.Index
	ground       *ground

	held      bool            // whether the sink has a version of it
	sent      *folder.Reading // what the sink has, if it came from us
	sentLinks link.Links

	gone, lost delay
	failure    []Problem
	refused    *entry // what the sink failed to take
	retry      time.Time
	backoff    time.Duration
}

// claims returns the entries that have each name.
func (l *library) claims() map[string][]*entry {
	claims := make(map[string][]*entry, len(l.maps))
	files := slices.Sorted(maps.Keys(l.sources))
	for _, doubtful := range []bool{false, true} {
		for _, file := range files {
			for _, e := range l.sources[file].entries {
				if l.sources[file].doubtful == doubtful && (!doubtful || claims[e.name] == nil && l.maps[e.name] != nil) {
					claims[e.name] = append(claims[e.name], e)
				}
			}
		}
	}
	return claims
}

// settle works out which file holds each name, and withdraws names with none.
func (l *library) settle(claims map[string][]*entry) {
	for name := range claims {
		if l.maps[name] == nil {
			l.maps[name], l.index = &known{}, nil
		}
	}
	for _, name := range slices.Sorted(maps.Keys(l.maps)) {
		k, claim := l.maps[name], claims[name]
		k.entry, k.present = nil, claim != nil || l.obscured(name)
		for i := 1; i < len(claim); i++ {
			l.problems = append(l.problems, claim[i].place.Error("rename or remove one, or start its name with _ to make it a draft",
				"%s and %s both hold a map named %q", claim[0].file, claim[i].file, name))
		}
		if len(claim) == 1 {
			k.entry = claim[0]
			l.adopt(k)
		}
		if !l.waiting(&k.gone, !k.present) && !k.present && l.running.Err() == nil {
			l.withdraw(name, k)
		}
	}
}

// adopt takes the summary of a name's entry, unless that is broken.
func (l *library) adopt(k *known) {
	if fresh := k.entry.summary; fresh != nil && fresh != k.summary {
		if !reflect.DeepEqual(fresh, k.summary) {
			l.index = nil
		}
		k.summary = fresh
	}
}

// obscured reports whether a map may be in a folder or project that cannot be read.
func (l *library) obscured(name string) bool {
	for dir := path.Dir(name); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if l.folder.Unreadable[dir] != nil {
			return true
		}
		if project := l.sources[l.folder.Find(dir+".ldtk")]; project != nil && project.reading.Failed() {
			return true
		}
	}
	return false
}

func (l *library) withdraw(name string, k *known) {
	if k.held {
		if err := l.sink.Withdraw(name); err != nil {
			l.refuse(k, problem.Place{File: name}, "withdrawn", err)
			return
		}
	}
	l.noteWithdrawn(name)
	delete(l.maps, name)
	l.index = nil
}

func (l *library) refuse(k *known, at problem.Place, what string, err error) {
	k.backoff = min(max(2*k.backoff, firstRetry), lastRetry)
	k.retry = l.now.Add(k.backoff)
	k.failure = []Problem{at.Error("remove the cause, and it is tried again", "the map could not be %s: %v", what, err)}
	l.lookAgain(k.retry)
}

// links returns the index of all maps. One that has just gone, or is broken,
// stays in it, so that a slip does not take away the warps that lead there.
func (l *library) links() *link.Index {
	if l.index != nil {
		return l.index
	}
	summaries := make(map[string]*link.Summary, len(l.maps))
	for name, k := range l.maps {
		summaries[name] = k.summary
	}
	worlds := slices.Sorted(maps.Keys(l.worlds))
	l.index = link.NewIndex(summaries, func(file string) (model.Site, bool) {
		for _, name := range worlds {
			if w := l.worlds[name].world; w != nil {
				if site, ok := w.Site(file); ok {
					return site, true
				}
			}
		}
		return model.Site{}, false
	})
	return l.index
}

func (l *library) relink(k *known) {
	if index := l.links(); k.linkedBy != index {
		var problems problem.List
		k.links, k.linkedBy = index.Links(k.summary, &problems), index
		k.linkProblems = problems.Items
	}
}

// owed reports whether the sink should be given a map now.
func (l *library) owed(k *known) bool {
	e := k.entry
	if e == nil || e.summary == nil {
		if k.present {
			k.failure = nil // its own problems say more
		}
		return false
	}
	l.relink(k)
	if k.sent == e.reading && reflect.DeepEqual(k.links, k.sentLinks) {
		k.failure = nil
		return false
	}
	if k.refused == e && l.now.Before(k.retry) {
		l.lookAgain(k.retry)
		return false
	}
	return !l.waiting(&k.lost, e.reading.Lost(k.sent))
}

// publish hands over the maps that the sink lacks: first those that are still
// in memory, and then the others as they are read again.
func (l *library) publish() {
	again := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(l.maps)) {
		k := l.maps[name]
		switch {
		case l.running.Err() != nil:
			return
		case !l.owed(k):
		default:
			if k.entry.unpack() {
				l.send(k)
			} else if !l.busy(k.entry.file) {
				again[k.entry.file] = true
			}
		}
	}
	l.dropResults()
	for _, file := range slices.Sorted(maps.Keys(again)) {
		if l.running.Err() != nil {
			break
		}
		wanted := func(e *entry) bool {
			return l.maps[e.name] != nil && l.maps[e.name].entry == e && l.owed(l.maps[e.name])
		}
		l.readSource(file, wanted, func(e *entry) {
			switch k := l.maps[e.name]; {
			case k == nil || k.entry == nil || k.entry.file != file:
			case !reflect.DeepEqual(e.identity, k.entry.identity):
				l.lookAgain(l.now) // it was saved again, and may be another map
			default:
				k.entry = e
				if l.adopt(k); l.owed(k) {
					l.send(k)
				}
			}
			e.result = nil
		})
	}
	l.backlog = backlog{}
}

func (l *library) send(k *known) {
	e := k.entry
	m := &Map{
		Name: e.name, Layout: e.result.Layout, Zones: e.result.Zones, Rules: e.result.Rules,
		Assets: make(map[patch.Hash]Asset, len(e.result.Assets)), Fingerprint: e.reading.Fingerprint(),
		smallShapes: e.result.SmallShapes,
	}
	for hash, asset := range e.result.Assets {
		m.Assets[hash] = Asset(asset)
	}
	m.ServerAssets = make(map[patch.Hash]Asset, len(e.result.ServerAssets))
	for hash, asset := range e.result.ServerAssets {
		m.ServerAssets[hash] = Asset(asset)
	}
	m.Rules.Warps, m.Rules.Neighbours = slices.Clone(k.links.Warps), slices.Clone(k.links.Neighbours)
	e.result, k.ground = nil, newGround(m, e.summary)
	id := l.identityOf(e)
	if l.keeper != nil {
		m.Identity, m.Unedited = id.String(), id.SameFile(l.stored[e.name].Identity)
	}
	if err := l.sink.Publish(m); err != nil {
		k.refused = e
		l.refuse(k, e.place, "published", err)
		return
	}
	l.notePublished(e.name, id, l.now)
	k.held, k.sent, k.sentLinks = true, e.reading, k.links
	k.failure, k.refused, k.backoff, k.lost = nil, nil, 0, delay{}
}

// keepImageNotes tries again at the next update, if it fails.
func (l *library) keepImageNotes() {
	if l.keeper == nil {
		return
	}
	if notes, changed := l.folder.ImageNotes(); changed && l.keeper.KeepImageNotes(notes) == nil {
		l.folder.KeptImageNotes()
	}
}
