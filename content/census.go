package content

import (
	"path"
	"slices"
	"strings"

	"github.com/everacre/everacre/content/internal/folder"
	"github.com/everacre/everacre/content/internal/ldtk"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/content/internal/tiled"
)

// A census tells the files that may hold maps from those that editors keep for
// themselves, and knows which Tiled project each belongs to.
type census struct {
	projects notes[*tiled.Project]
	rules    notes[[]string]
	exports  notes[string]
	backups  notes[ldtk.Backups]

	projectOfDir map[string]*tiled.Project
	skipped      map[string]string // why, by file
}

// Why a file that looks like a map is not one.
const (
	asDraft      = "a draft, since its name or its folder's starts with _"
	asRule       = "an automapping rule"
	asBackup     = "a backup"
	asExport     = "an export of another map"
	asLDtkExport = "LDtk's export for Tiled"
)

func newCensus() *census {
	return &census{
		projects: newNotes(tiled.ReadProject),
		rules: newNotes(func(_ *folder.Reading, file string, data []byte) ([]string, error) {
			return tiled.ListedRules(file, data), nil
		}),
		exports: newNotes(func(_ *folder.Reading, file string, data []byte) (string, error) {
			return tiled.ExportTarget(file, data)
		}),
		backups: newNotes(func(_ *folder.Reading, file string, data []byte) (ldtk.Backups, error) {
			return ldtk.ReadBackups(file, data)
		}),
	}
}

// take returns, in order, the files that may hold maps or worlds.
func (c *census) take(l *library) []string {
	c.skipped = map[string]string{}
	var files, projects, rules []string
	for file := range l.folder.Files {
		switch name := strings.ToLower(path.Base(file)); {
		case path.Ext(name) == ".tiled-project" && !inHiddenFolder(file):
			projects = append(projects, file)
		case name == "rules.txt" && !inHiddenFolder(file):
			rules = append(rules, file)
		case formatOf(file) == unrelated, l.game.isTable(file):
		case skippedByName(l.folder, file) != "":
			c.skipped[file] = skippedByName(l.folder, file)
		default:
			files = append(files, file)
		}
	}
	slices.Sort(files)
	isSkipped := func(file string) bool { return c.skipped[file] != "" }
	rules = slices.Concat(rules, c.rules.lingering(l), c.readProjects(l, projects))
	c.skipRules(l, rules)
	c.skipBackups(l, files)
	files = slices.DeleteFunc(files, isSkipped)
	c.skipExports(l, files)

	l.problems = slices.Concat(l.problems, c.projects.sweep(), c.rules.sweep())
	// These files are maps, whose own readings report their problems.
	c.exports.sweep()
	c.backups.sweep()
	return slices.DeleteFunc(files, isSkipped)
}

// readProjects notes which folders each project has, and returns their rules files.
func (c *census) readProjects(l *library, files []string) (rules []string) {
	c.projectOfDir = map[string]*tiled.Project{}
	files = append(files, c.projects.lingering(l)...)
	slices.Sort(files)
	var projects []*tiled.Project
	adopt := func(dir string, p *tiled.Project) {
		if c.projectOfDir[dir] == nil {
			c.projectOfDir[dir] = p
		}
	}
	for _, file := range files {
		if p := c.projects.get(l, file); p != nil {
			projects = append(projects, p)
			adopt(path.Dir(file), p)
		}
		if c.projects.byFile[file].blank && l.folder.Find(file) != "" {
			l.problems = append(l.problems, problem.Place{File: file}.Warning("save it again or delete it", "the project is empty, and so has no classes"))
		}
	}
	for _, p := range projects {
		for _, dir := range p.Folders {
			adopt(dir, p)
		}
		if p.Rules != "" {
			rules = append(rules, p.Rules)
		}
	}
	if len(projects) == 1 {
		adopt(".", projects[0]) // Tiled applies the open project to every map
	}
	return rules
}

// project returns the Tiled project whose classes a file uses, or nil. It is the
// same value for as long as the project's file is the same.
func (c *census) project(file string) *tiled.Project {
	if len(c.projectOfDir) == 0 || formatOf(file) == ldtkProject {
		return nil
	}
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		if p := c.projectOfDir[dir]; p != nil || dir == "." {
			return p
		}
	}
}

// skipRules follows rules files, and those that they include, to rule maps.
func (c *census) skipRules(l *library, pending []string) {
	followed := map[string]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		file := pending[0]
		switch {
		case followed[file]:
		case strings.EqualFold(path.Ext(file), ".txt"):
			followed[file] = true
			pending = append(pending, c.rules.get(l, file)...)
		default:
			c.skip(l, file, asRule)
		}
	}
}

// skip passes over the Tiled map, if there is one, that another file names.
func (c *census) skip(l *library, named, why string) {
	if mayBeTiled(named) && l.folder.Find(named) != "" {
		c.skipped[l.folder.Find(named)] = why
	}
}

// skipBackups finds the copies of each LDtk project in the folder that it names.
func (c *census) skipBackups(l *library, files []string) {
	projects := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return formatOf(file) != ldtkProject })
	if projects = append(projects, c.backups.lingering(l)...); len(projects) < 2 {
		return
	}
	stores := map[ldtk.Backups]bool{}
	for _, file := range projects {
		if b := c.backups.get(l, file); b.Dir != "" && !strings.HasPrefix(file, b.Dir+"/") {
			stores[b] = true
		}
	}
	for _, file := range projects {
		iid := c.backups.get(l, file).IID
		for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
			if stores[ldtk.Backups{Dir: dir, IID: iid}] {
				c.skipped[file] = asBackup
			}
		}
	}
}

// skipExports finds the copies of Tiled maps in another format.
func (c *census) skipExports(l *library, files []string) {
	files = slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !mayBeTiled(file) })
	files = append(files, c.exports.lingering(l)...)
	if !slices.ContainsFunc(files, func(file string) bool { return extension(file) != extension(files[0]) }) {
		return // which spares most folders a second reading of each map
	}
	// Of two that name each other, the XML is more likely to be the one that is edited.
	for _, xml := range []bool{true, false} {
		for _, file := range files {
			if (extension(file) == ".tmx") != xml {
				continue
			}
			target := c.exports.get(l, file)
			if c.skipped[file] == "" && extension(target) != extension(file) {
				c.skip(l, target, asExport)
			}
		}
	}
	for _, file := range files {
		if extension(file) != ".json" || c.skipped[file] != "" || !c.exports.byFile[file].valid || l.folder.Find(file) == "" {
			continue
		}
		source := l.folder.Find(stem(file) + ".tmx")
		if source == "" || c.skipped[source] != "" {
			continue
		}
		c.skipped[file] = asExport
		l.problems = append(l.problems, problem.Place{File: file}.Warning(
			"export it once from Tiled's menu and save the map, or else rename one", "this is taken for an export of %s, and is skipped", source))
	}
}
