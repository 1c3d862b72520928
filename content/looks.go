package content

import (
	"slices"
	"time"

	"github.com/everacre/everacre/content/internal/folder"
	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/looks"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/content/internal/settings"
	"github.com/everacre/everacre/content/internal/tiled"
	"github.com/everacre/everacre/content/internal/yamltree"
	"github.com/everacre/everacre/patch"
)

// Looks are the pictures that world.yaml gives to entities. The zero value is none.
type Looks struct {
	Document patch.Hash // the asset that leads to the others
	Assets   map[patch.Hash]Asset
}

// A LookSink is a Sink that takes the looks too, whenever they are sound and may have changed.
type LookSink interface {
	PublishLooks(Looks) error
}

// lookFiles is what a library knows of the looks. They are read apart from the
// other settings, so that a mistake in one holds up no map.
type lookFiles struct {
	reading *folder.Reading
	project *tiled.Project
	place   problem.Place
	looks   Looks
	sent    *folder.Reading
	lost    delay
	failure []Problem
	retry   time.Time
}

func (l *library) followLooks() {
	k := &l.looks
	if l.only != "" || slices.ContainsFunc(settings.Files, l.busy) {
		return
	}
	project := l.census.project(settings.Files[0])
	if k.reading == nil || k.project != project || k.reading.Stale() {
		k.reading, k.project, k.failure, k.retry = l.folder.Begin(), project, nil, time.Time{}
		k.read()
	}
	sink, ok := l.sink.(LookSink)
	if !ok || l.waiting(&k.lost, k.reading.Lost(k.sent)) || k.sent == k.reading || k.reading.Failed() || l.settingsRead.Failed() {
		return
	}
	if !l.now.Before(k.retry) && l.running.Err() == nil {
		err := sink.PublishLooks(k.looks)
		if err == nil {
			k.sent, k.failure = k.reading, nil
			return
		}
		k.failure = []Problem{k.place.Error("remove the cause, and it is tried again", "the looks could not be published: %v", err)}
		k.retry = l.now.Add(2 * firstRetry)
	}
	l.lookAgain(k.retry)
}

func (k *lookFiles) read() {
	r := k.reading
	k.looks, k.place = Looks{}, problem.Place{File: settings.Files[0]}
	defer func() {
		if fault := recover(); fault != nil {
			r.Error(k.place, ourFault, "reading the looks failed: %v", fault)
		}
	}()
	for _, name := range settings.Files {
		data, err := r.Bytes(name, limit.YAMLBytes)
		if err != nil {
			continue // the settings report that
		}
		root, err := yamltree.Parse(r.Find(name), data)
		if err != nil {
			r.Add(folder.Explain(k.place, "file", name, err))
		} else if n := root.Get("looks"); n != nil {
			document, assets := looks.Read(r, k.project, n)
			k.looks, k.place = Looks{document, map[patch.Hash]Asset{}}, n.Place
			for hash, asset := range assets {
				k.looks.Assets[hash] = Asset(asset)
			}
		}
	}
}

func (k *lookFiles) problems() []Problem {
	if k.reading == nil {
		return nil
	}
	return slices.Concat(k.reading.Items, k.failure)
}
