package content

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// A gameBench notes each game as its script's text and its tables' keys.
type gameBench struct{ *bench }

func (gameBench) Engine() Engine { return copier{} }

func (b gameBench) PublishGame(g *Game) ([]Problem, error) {
	call := "game " + strings.TrimSpace(string(g.Script.Bundle))
	for _, t := range g.Tables {
		if call += " " + t.Name; t.Data != nil {
			call += fmt.Sprint(t.Data.Keys)
		}
	}
	b.calls = append(b.calls, call)
	return nil, b.refusal
}

// copier is an Engine whose bundle is the entry's text.
type copier struct{ Engine }

func (copier) BundleScript(file string, read func(string) ([]byte, error)) ([]byte, []Problem) {
	data, _ := read(file)
	return data, nil
}

func newGameBench(t *testing.T, f files, held ...string) *bench {
	f["a.tmx"] = dot(0)
	b := newBench(t, f, held...)
	b.library.sink = gameBench{b}
	return b
}

func TestATableIsNeverAMapNorAMapATable(t *testing.T) {
	b := newGameBench(t, files{
		"world.yaml": "tables: ['**/*']", "tsconfig.json": "{}", "_draft.csv": "id\nx\n", "~$items.csv": "x",
		"cave.yaml": "legend: {.: floor}\nrows: .\n", "deep/heroes.yaml": "rows: {n: 1}\nlegend: {n: 2}\n",
	})
	b.after(0, "a", "cave", "game  heroes[rows legend]")
	equal(t, "problems", len(b.problems), 0)
	names, err := Names(b.dir)
	must(t, err)
	equal(t, "names", names, []string{"a", "cave"})

	b.write(files{"cave.yaml": "legend: {.: floor\nrows: .\n", "deep/heroes.yaml": "rows: {n: 1\nlegend: {n: 22}\n"})
	b.after(time.Minute, "game  heroes")
	b.after(time.Minute)

	b.write(files{"cave.yaml": "legend: {.: floor}\nrows: .\n", "world.yaml": "\ntables: [cave.yaml, gone.csv]"})
	b.remove("deep")
	b.after(0, "a", "cave", "game ")
	hasProblem(t, b.problems, "world.yaml:2", "cave.yaml is a map")
	hasProblem(t, b.problems, "world.yaml:2", `table "gone.csv" is missing`)
}

func TestAHalfWrittenPartOfTheGameIsWaitedFor(t *testing.T) {
	b := newGameBench(t, files{"world.yaml": "script: main.ts\ntables: data\n", "main.ts": "one;\ntwo;\n", "data/t.csv": "id,n\na,1\nb,2\nc,3\n"})
	b.after(0, "a", "game one;\ntwo; t[a b c]")
	for _, half := range []string{"", "id,n\nA,1\n", "id,n\nA,1\nb,2\n", "id,n\nA,1\nb,2\nc,30\nd,4"} {
		b.write(files{"data/t.csv": half, "main.ts": "ONE;\ntwo;\n"})
		b.after(cutWait / 2)
	}
	b.write(files{"data/t.csv": "id,n\nA,1\nb,2\nc,30\nd,40\n"})
	b.after(0, "game ONE;\ntwo; t[A b c d]")

	b.write(files{"main.ts": "ONE;\n"})
	b.after(0)
	b.after(cutWait, "game ONE; t[A b c d]")

	b.write(files{"world.yaml": "script: main.ts\n"})
	b.after(0, "a")
	b.after(cutWait, "game ONE;")
}

func TestATableFollowsItsFile(t *testing.T) {
	b := newGameBench(t, files{"world.yaml": "tables: data/*", "data/t.csv": "id\na\n"})
	b.after(0, "a", "game  t[a]")
	b.write(files{"data/t.json": `[{"id":"b"}]`})
	b.after(0, "game  t")
	hasProblem(t, b.problems, "data/t.json:1", `both hold a table named "t"`)
	b.remove("data/t.csv")
	b.after(0, "game  t[b]")
	b.remove("data/t.json")
	b.after(0)
	b.after(grace, "game ")
}

func TestARefusedGameIsOfferedAgain(t *testing.T) {
	b := newGameBench(t, files{"world.yaml": "script: main.ts", "main.ts": "1"})
	b.after(0, "a", "game 1")
	b.write(files{"main.ts": "2"})
	b.refusal = fmt.Errorf("the disk is full")
	b.after(0, "game 2")
	hasProblem(t, b.problems, "the disk is full")
	b.refusal = nil
	b.after(0)
	b.after(time.Minute, "game 2")
	equal(t, "problems", len(b.problems), 0)
}
