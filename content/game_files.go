package content

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/content/internal/settings"
	"github.com/everacre/everacre/content/internal/tables"
)

// gameFiles is what a library knows of the folder's game.
type gameFiles struct {
	named          settings.Game
	script, client module
	tables         map[string]*tableFile // by file
	listProblems   []Problem             // of which files are tables
	cuts           cuts

	sent      *Game
	verdict   []Problem // what the sink said of it
	notBefore time.Time
}

// concerns reports whether a file is a part of the game, or may be about to become one.
func (g *gameFiles) concerns(file string) bool {
	isCode := slices.Contains([]string{".ts", ".mts", ".js", ".mjs"}, extension(file))
	return isCode && !isHidden(file) && (g.named.Script.Name != "" || g.named.Client.Name != "") ||
		g.script.uses(file) || g.client.uses(file) || tables.MayBe(file) && g.listing(file) != nil && !g.tables[file].holdsMap()
}

// followGame gives the sink the game, once all that was saved together can be read.
func (l *library) followGame() {
	g := &l.game
	sink, ok := l.sink.(GameSink)
	if !ok {
		return
	}
	for file := range l.writing {
		if g.concerns(file) || slices.Contains(settings.Files, strings.ToLower(file)) {
			return
		}
	}
	l.readModules(sink.Engine())
	game := g.whole()
	switch {
	case l.running.Err() != nil, reflect.DeepEqual(game, g.sent):
	case l.now.Before(g.cuts.until()):
		l.lookAgain(g.cuts.until())
	case l.now.Before(g.notBefore):
		l.lookAgain(g.notBefore)
	default:
		var err error
		if g.verdict, err = sink.PublishGame(game); err == nil {
			g.sent = game
			return
		}
		g.sent, g.notBefore = nil, l.now.Add(2*firstRetry)
		g.verdict = []Problem{problem.Place{File: settings.Files[0]}.Error("remove the cause, and it is tried again", "the game could not be published: %v", err)}
		l.lookAgain(g.notBefore)
	}
}

func (g *gameFiles) whole() *Game {
	game := &Game{Script: g.script.Module, Client: g.client.Module, Shards: g.named.Sharding().Others}
	byName := map[string]Table{}
	for _, t := range g.tables {
		if _, twice := byName[t.Name]; twice && !t.isMap {
			byName[t.Name] = Table{Name: t.Name}
		} else if !t.isMap {
			byName[t.Name] = t.Table
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		game.Tables = append(game.Tables, byName[name])
	}
	return game
}

func (g *gameFiles) problems() []Problem {
	all := slices.Concat(g.listProblems, g.script.problems, g.client.problems, g.verdict)
	for _, t := range g.tables {
		if !t.isMap {
			all = append(all, t.reading.Items...)
		}
	}
	return all
}
