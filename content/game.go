package content

import (
	"slices"
	"time"

	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/content/internal/settings"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

// A Game is one reading of the files that world.yaml names as its script, client and tables.
type Game struct {
	Script, Client Module
	Tables         []Table // by name
	Shards         []world.ShardMaps
}

// A Module is a file joined with all that it imports.
type Module struct {
	File        string     // "" if world.yaml names none
	Bundle      []byte     // nil while it is broken
	Fingerprint patch.Hash // of the files that it was read from
}

// A Table is one reading of a table's file.
type Table struct {
	Name        string
	Data        *world.TableData // nil while it is broken
	Fingerprint patch.Hash
}

// A GameSink is a Sink that takes the folder's game too.
type GameSink interface {
	// Engine may return nil, which makes a script a problem.
	Engine() Engine
	// PublishGame receives the game whenever a part of it has changed, and before
	// the maps that were saved with it. It returns what is wrong with the whole.
	PublishGame(*Game) ([]Problem, error)
}

// ReadGame reads a folder's game once. It is nil if world.yaml is broken.
func ReadGame(dir string, engine Engine) (*Game, []Problem, error) {
	l := newLibrary(dir, nil, nil)
	if err := scan(l.folder); err != nil {
		return nil, nil, err
	}
	defer l.folder.Close()
	l.now = time.Now()
	if l.readSettings(); l.settings == nil {
		return nil, l.settingsRead.Items, nil
	}
	l.readTables()
	l.readModules(engine)
	return l.game.whole(), problem.Sort(slices.Concat(l.settingsRead.Items, l.game.problems())), nil
}

// SoundTables returns the tables that are not broken.
func (g *Game) SoundTables() (tables []*world.TableData) {
	for _, t := range g.Tables {
		if t.Data != nil {
			tables = append(tables, t.Data)
		}
	}
	return tables
}

// Load returns a game that has the sound tables, and plays the script beside a
// program's own game, which may be nil. It is nil after an error.
func (g *Game) Load(engine Engine, own *world.Game, out Output) (*world.Game, []Problem) {
	var scripted *world.Game
	var problems []Problem
	tables := g.SoundTables()
	if g.Script.File != "" {
		if g.Script.Bundle == nil || engine == nil {
			return nil, nil // reading it has said why
		}
		if scripted, problems = engine.Load(g.Script.Bundle, tables, out); scripted == nil {
			return nil, problems
		}
	}
	joined, err := world.Join(own, scripted)
	if err != nil {
		return nil, append(problems, problem.Place{File: g.Script.File}.Error(
			"leave that to either the script or the server's Go code", "the script does not go with the server's own game: %v", err))
	}
	for _, t := range tables {
		problems = append(problems, CheckTable(joined, t)...)
	}
	if CountErrors(problems) > 0 {
		return nil, problems
	}
	joined, missing := world.WithTables(joined, tables...)
	for _, name := range missing {
		if !slices.ContainsFunc(g.Tables, func(t Table) bool { return t.Name == name }) {
			problems = append(problems, problem.Place{File: settings.Files[0]}.Error("list its file under tables", "the game needs a table %q", name))
		}
	}
	return joined, problems
}

// CheckTable returns the ways in which a table is not as a game has declared it.
func CheckTable(game *world.Game, table *world.TableData) []Problem {
	var list problem.List
	world.CheckTable(game, table, func(line int, err error) {
		list.Error(problem.Place{File: table.File, Line: line}, "correct the table, or the game's declaration of it", "%v", err)
	})
	return list.Items
}
