package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/everacre/everacre/api/script"
	"github.com/everacre/everacre/content"
)

// checkGame reads and loads the folder's game, and adds its problems to those found.
func checkGame(dir string, found *content.Findings, out *output) (*content.Game, error) {
	game, problems, err := content.ReadGame(dir, script.Engine{})
	if game == nil {
		return &content.Game{}, err
	}
	_, more := game.Load(script.Engine{}, stockGame(), &printer{w: out.Stderr})
	for _, p := range slices.Concat(problems, more) {
		if !slices.Contains(found.Problems, p) {
			found.Problems = append(found.Problems, p)
		}
	}
	return game, nil
}

// printer shows the first of what a script writes to its console as it loads.
type printer struct {
	w     io.Writer
	lines int
}

func (p *printer) Print(file string, line int, text string) {
	const most = 200
	if p.lines++; p.lines <= most {
		fmt.Fprintf(p.w, "%s:%d: console.log: %.2000s\n", file, line, text)
	}
}

func (*printer) Fail(content.Problem) {} // no hook runs

func rowsByTable(game *content.Game) map[string]int {
	rows := map[string]int{}
	for _, t := range game.SoundTables() {
		rows[t.Name] = len(t.Keys)
	}
	return rows
}

func printGame(w io.Writer, game *content.Game) {
	if game.Script.File != "" {
		fmt.Fprintf(w, "The script is %s\n", game.Script.File)
	}
	if game.Client.File != "" {
		fmt.Fprintf(w, "The client module is %s\n", game.Client.File)
	}
	for _, t := range game.SoundTables() {
		fmt.Fprintf(w, "Table %q has %s, with the columns %s\n", t.Name, counted(len(t.Keys), "row"), someNames(t.Columns))
	}
}
