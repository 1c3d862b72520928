package starter_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/everacre/everacre/content"
	"github.com/everacre/everacre/content/starter"
)

func TestWriteMakesTheFolderAndEditableFiles(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "world")
	if err := starter.Write(dir); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"village.tmx", "inn.tmx", "tilesets/terrain.tsx", "tilesets/terrain.png"} {
		info, err := os.Stat(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		if info.Size() == 0 || info.Mode().Perm()&0o200 == 0 {
			t.Errorf("%s has %d bytes and mode %v; want a file that a builder can edit", name, info.Size(), info.Mode())
		}
	}
}

func TestWriteGivesAWorldThatNeedsNoScriptEngine(t *testing.T) {
	dir := t.TempDir()
	if err := starter.Write(dir); err != nil {
		t.Fatal(err)
	}
	if names, err := content.Names(dir); err != nil || !slices.Equal(names, []string{"inn", "village"}) {
		t.Errorf("the maps are %q, %v", names, err)
	}
	if _, problems, err := content.ReadGame(dir, nil); err != nil || len(problems) > 0 {
		t.Errorf("ReadGame = %v, %v", problems, err)
	}
}

func TestWriteLeavesABuildersFolderAlone(t *testing.T) {
	dir := t.TempDir()
	mine := filepath.Join(dir, "village.tmx")
	if err := os.WriteFile(mine, []byte("mine"), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := starter.Write(dir); !errors.Is(err, fs.ErrExist) {
		t.Fatalf("Write = %v; want fs.ErrExist", err)
	}
	if got, _ := os.ReadFile(mine); string(got) != "mine" {
		t.Errorf("village.tmx now holds %.20q", got)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the folder now holds %v; want village.tmx alone", entries)
	}
}

func TestWriteTypesRenewsOnlyTheDeclarations(t *testing.T) {
	dir := t.TempDir()
	if err := starter.WriteTypes(dir); err != nil {
		t.Fatal(err)
	}
	for name, kept := range map[string]bool{"tsconfig.json": true, "everacre.d.ts": false} {
		path := filepath.Join(dir, name)
		_, statErr := os.Stat(path)
		if err := errors.Join(statErr, os.WriteFile(path, []byte("mine"), 0o644), starter.WriteTypes(dir)); err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(path); (string(got) == "mine") != kept {
			t.Errorf("%s now holds %.20q", name, got)
		}
	}
}
