package content

import (
	"slices"

	"github.com/everacre/everacre/content/internal/problem"
)

// gather returns the problems of everything that is in the folder now.
func (l *library) gather() []Problem {
	all := slices.Concat(l.problems, l.settingsRead.Items, l.looks.problems(), l.warpProblems(), l.shardProblems())
	if _, followed := l.sink.(GameSink); followed {
		all = append(all, l.game.problems()...)
	}
	for dir, err := range l.folder.Unreadable {
		if !isHidden(dir) && !isDraft(dir) {
			all = append(all, problem.Place{File: dir}.Warning("correct its permissions", "the folder cannot be read: %v", err))
		}
	}
	for _, w := range l.worlds {
		all = append(all, w.reading.Items...)
		if w.world == nil || w.reading.Failed() {
			continue
		}
		for _, listed := range w.world.Listed {
			if l.folder.Find(listed.File) == "" {
				all = append(all, listed.Place.Warning("put the file there or correct the path", "map %q is missing", listed.File))
			}
		}
	}
	for file, s := range l.sources {
		if k := l.maps[stem(file)]; !s.doubtful || k != nil && k.entry != nil && k.entry.file == file {
			all = append(all, s.reading.Items...)
		}
		for _, e := range s.entries {
			all = append(all, e.reading.Items...)
		}
	}
	present, started := false, l.settings.Start.Map == ""
	for _, k := range l.maps {
		if k.present {
			all = append(all, k.linkProblems...)
		}
		all = append(all, k.failure...)
		present, started = present || k.present, started || k.summary != nil && k.summary.IsStart
	}
	switch start := l.settings.Start; {
	case l.only != "" || CountErrors(all) > 0:
	case !present:
		all = append(all, l.whyNoMaps())
	case !started:
		all = append(all, start.Place.Warning(l.links().Suggest(start.Map), "the start is on map %q, which is not in the folder", start.Map))
	}
	return problem.MergeAbove(problem.Sort(all), l.folder.Dir())
}

var noMaps = problem.Place{File: "."}.Error("add a Tiled, LDtk or YAML map, or check the folder's path", "the folder holds no maps")

// whyNoMaps explains a folder that gave no map. It names one that was skipped, a
// draft if there is any, since a server's log does not list them as check does.
func (l *library) whyNoMaps() Problem {
	skipped := l.skipped()
	if len(skipped) == 0 {
		return noMaps
	}
	named, fix := skipped[0], noMaps.Fix
	if i := slices.IndexFunc(skipped, func(s Skipped) bool { return s.Why == asDraft }); i >= 0 {
		named, fix = skipped[i], "rename it to publish it"
	}
	return problem.Place{File: "."}.Error(fix, "the folder has no map to publish, and %q is skipped as %s", named.Name, named.Why)
}
