package content

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/everacre/everacre/content/internal/folder"
	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/content/internal/settings"
	"github.com/everacre/everacre/content/internal/tables"
	"github.com/everacre/everacre/content/internal/text"
)

// A tableFile is a file that world.yaml's tables match.
type tableFile struct {
	Table
	reading *folder.Reading
	isMap   bool
	gone    delay
}

func (t *tableFile) holdsMap() bool { return t != nil && t.isMap }

// isTable reports whether a file is a table, and so no map.
func (g *gameFiles) isTable(file string) bool { return g.tables[file] != nil && !g.tables[file].isMap }

// toolsOwn are the files that a wide pattern matches and does not mean.
var toolsOwn = []string{"tsconfig.json", "jsconfig.json", "package.json", "package-lock.json"}

// listing returns the entry of world.yaml's tables that has a file, or nil.
func (g *gameFiles) listing(file string) *settings.Path {
	for i, p := range g.named.Tables {
		if !p.Matches(file) || slices.Contains(settings.Files, strings.ToLower(file)) {
			continue
		}
		passedOver := isHidden(file) || isDraft(file) && !isDraft(p.Name) ||
			backupName.MatchString(path.Base(file)) || slices.Contains(toolsOwn, path.Base(file))
		if !passedOver || names(p, file) {
			return &g.named.Tables[i]
		}
	}
	return nil
}

// names reports whether a path is a file's own, rather than a pattern or a folder.
func names(p settings.Path, file string) bool { return text.Fold(p.Name) == text.Fold(file) }

// readTables reads the tables that have changed. It comes before the search for
// maps, which passes over them.
func (l *library) readTables() {
	g := &l.game
	if l.settings == nil {
		return
	}
	if g.tables == nil {
		g.tables, g.cuts = map[string]*tableFile{}, cuts{}
	}
	was := g.named
	g.named, g.listProblems = l.settings.Game, nil
	if was.Script.Name != "" && g.named.Script.Name == "" || was.Client.Name != "" && g.named.Client.Name == "" || len(g.named.Tables) < len(was.Tables) {
		g.notBefore = l.now.Add(cutWait) // half of world.yaml makes sense too
	}
	present, matched := map[string]bool{}, map[*settings.Path]bool{}
	for file := range l.folder.Files {
		if !tables.MayBe(file) {
			continue
		}
		if p := g.listing(file); p != nil {
			l.readTable(file, *p)
			present[file], matched[p] = true, true
		}
	}
	l.dropTables(present)
	for i, p := range g.named.Tables {
		if p.Name != "" && !matched[&g.named.Tables[i]] && !slices.ContainsFunc(slices.Collect(maps.Keys(present)), p.Matches) {
			g.listProblems = append(g.listProblems, l.whyNoTable(p))
		}
	}
	g.findNamesakes()
}

func (l *library) readTable(file string, listed settings.Path) {
	g := &l.game
	t := g.tables[file]
	if t == nil || !l.busy(file) && t.reading.Stale() {
		t = &tableFile{Table: Table{Name: tables.Name(file)}, reading: l.folder.Begin()}
		data, err := t.reading.Bytes(file, limit.TableBytes)
		if err == nil {
			t.Data, t.isMap = tables.Read(file, data, &t.reading.List)
		} else {
			t.reading.Add(folder.Explain(problem.Place{File: file}, "table", file, err))
		}
		// What cannot be made out stays what it was.
		wasMap := g.tables[file].holdsMap() || g.tables[file] == nil && l.maps[stem(file)] != nil && l.isOnlyFileOf(stem(file), file)
		t.isMap = t.isMap || t.Data == nil && wasMap
		if t.Fingerprint, g.tables[file] = t.reading.Fingerprint(), t; !t.isMap {
			g.cuts.note(file, data, l.now)
		}
	}
	t.gone = delay{}
	if t.isMap && names(listed, file) {
		g.listProblems = append(g.listProblems, listed.Place.Error("take it off the list", "%s is a map or a tileset, and not a table", file))
	}
}

// isOnlyFileOf reports whether no other file may hold the map with a name.
func (l *library) isOnlyFileOf(name, file string) bool {
	for ending := range formats {
		if other := l.folder.Find(name + ending); other != "" && other != file {
			return false
		}
	}
	return formatOf(file) != unrelated
}

// dropTables forgets the files that are no longer listed, or have been gone for the grace.
func (l *library) dropTables(present map[string]bool) {
	g := &l.game
	taken := map[string]bool{}
	for file := range present {
		taken[tables.Name(file)] = true
	}
	for file, t := range g.tables {
		if !present[file] && (t.isMap || taken[t.Name] || g.listing(file) == nil || !l.waiting(&t.gone, true)) {
			delete(g.tables, file)
			delete(g.cuts, file)
		}
	}
}

func (l *library) whyNoTable(p settings.Path) Problem {
	switch {
	case l.folder.Find(p.Name) != "":
		return p.Place.Error("save it as CSV, JSON or YAML under a name of its own", "%s cannot be a table", p.Name)
	case p.IsPattern():
		return p.Place.Warning("put a CSV, JSON or YAML file there, or correct the pattern", "no table matches %q", p.Name)
	}
	return p.Place.Error("put the file there or correct the path", "table %q is missing", p.Name)
}

func (g *gameFiles) findNamesakes() {
	first := map[string]string{}
	for _, file := range slices.Sorted(maps.Keys(g.tables)) {
		switch t := g.tables[file]; {
		case t.isMap:
		case first[t.Name] == "":
			first[t.Name] = file
		default:
			g.listProblems = append(g.listProblems, problem.Place{File: file}.Error("rename or remove one",
				"%s and %s both hold a table named %q", first[t.Name], file, t.Name))
		}
	}
}
