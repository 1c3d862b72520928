package script

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/content/starter"
)

// checkTypes runs tsc on a folder with the declarations that init writes.
func checkTypes(t *testing.T, dir string) {
	t.Helper()
	tsc := filepath.Join(apptest.Root(), "api", "node_modules", ".bin", "tsc")
	if _, err := os.Stat(tsc); err != nil {
		apptest.Missing(t, "tsc; run npm ci in api")
	}
	if err := starter.WriteTypes(dir); err != nil {
		t.Fatal(err)
	}
	if output, err := exec.Command(tsc, "-p", dir).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestTheStarterGamePassesItsTestsAndHasItsTypes(t *testing.T) {
	dir := t.TempDir()
	if err := starter.WriteGame(dir); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := (Engine{}).RunTests(dir, nil, &out); err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
	checkTypes(t, dir)
}

func TestTheStarterGamePlaysTheSameInOneShard(t *testing.T) {
	dir := t.TempDir()
	if err := starter.WriteGame(dir); err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(dir, "world.yaml")
	settings, err := os.ReadFile(file)
	undivided := regexp.MustCompile(`(?m)^shards:.*`).ReplaceAll(settings, nil)
	if err != nil || len(undivided) == len(settings) {
		t.Fatalf("world.yaml has no shards: %v", err)
	}
	if err := os.WriteFile(file, undivided, 0o644); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := (Engine{}).RunTests(dir, nil, &out); err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
}

func TestTheGuidesExampleRunsAndHasItsTypes(t *testing.T) {
	guide, err := os.ReadFile("../../docs/scripts.md")
	if err != nil {
		t.Fatal(err)
	}
	texts := files{"world.yaml": "script: main.ts"}
	for _, block := range regexp.MustCompile("(?s)```ts\r?\n// (\\S+)\r?\n(.*?)```").FindAllStringSubmatch(string(guide), -1) {
		texts[block[1]] = block[2]
	}
	dir := folderOf(t, texts)
	var out strings.Builder
	if err := (Engine{}).RunTests(dir, nil, &out); err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
	checkTypes(t, dir)
}
