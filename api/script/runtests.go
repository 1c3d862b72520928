package script

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/everacre/everacre/api/gametest"
	"github.com/everacre/everacre/content"
	"github.com/everacre/everacre/world"
)

// testLimit is for how long one test may run.
const testLimit = time.Minute

// RunTests runs a folder's *.test.ts and *.test.js against its maps, tables and
// script, beside a program's own game, which may be nil. It writes a line for each
// test, and fails if one does or there is none.
func (e Engine) RunTests(dir string, own *world.Game, w io.Writer) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	game, problems, err := content.ReadGame(dir, e)
	if err = errors.Join(err, errorsOf(problems)); err != nil {
		return err
	}
	files, err := testFiles(root.FS())
	if err != nil {
		return err
	}
	t := &tester{engine: e, dir: dir, own: own, w: w}
	for _, file := range files {
		if err := t.runFile(file, root.ReadFile, game.SoundTables()); err != nil {
			return err
		}
	}
	switch {
	case t.failed > 0:
		return fmt.Errorf("%d failed, and %d passed", t.failed, t.passed)
	case t.passed == 0:
		return fmt.Errorf("%s has no tests; write them in files whose names end in .test.ts", dir)
	}
	_, err = fmt.Fprintf(w, "%d passed\n", t.passed)
	return err
}

func errorsOf(problems []content.Problem) (err error) {
	for _, p := range problems {
		if !p.Warning {
			err = errors.Join(err, p)
		}
	}
	return err
}

func testFiles(folder fs.FS) (files []string, err error) {
	err = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.Type().IsRegular() && (strings.HasSuffix(name, ".test.ts") || strings.HasSuffix(name, ".test.js")):
			files = append(files, name)
		}
		return nil
	})
	return files, err
}

// tester is one run of a folder's tests.
type tester struct {
	engine         Engine
	dir            string
	own            *world.Game
	w              io.Writer
	passed, failed int
}

func (t *tester) Print(file string, line int, text string) {
	fmt.Fprintf(t.w, "      %s:%d: %s\n", file, line, text)
}

func (*tester) Fail(content.Problem) {} // the test's own failure says it

// runFile fails only if no realm can start.
func (t *tester) runFile(file string, read func(string) ([]byte, error), tables []*world.TableData) error {
	bundle, problems := t.engine.BundleScript(file, read)
	if bundle == nil {
		t.report(file, errorsOf(problems))
		return nil
	}
	// The file has a runtime of its own, so it may import the game's modules for
	// their components: what those declare here is not played.
	s, r := &suite{}, Engine{Limit: testLimit}.runtime(tables, t)
	r.Provide(testModule, s.exports())
	if fault := r.Load(bundle, startOf(bundle)); fault != nil {
		t.report(file, fault)
		return nil
	}
	for _, test := range s.tests {
		realm, err := gametest.Open(t.own, gametest.Options{
			Dir: t.dir, Scripts: printingTo{t.engine, t},
		})
		if err != nil {
			return err
		}
		t.report(file+": "+test.name, errors.Join(test.run(realm), realm.Close()))
	}
	return nil
}

func (t *tester) report(name string, err error) {
	if err == nil {
		t.passed++
		fmt.Fprintf(t.w, "ok    %s\n", name)
		return
	}
	t.failed++
	fmt.Fprintf(t.w, "FAIL  %s\n      %s\n", name, strings.ReplaceAll(err.Error(), "\n", "\n      "))
}

// printingTo is an engine whose games write to a tester.
type printingTo struct {
	Engine
	t *tester
}

func (p printingTo) Load(bundle []byte, tables []*world.TableData, _ content.Output) (*world.Game, []content.Problem) {
	return p.Engine.Load(bundle, tables, p.t)
}
