package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// guideCode returns the guide's blocks of Go and YAML.
func guideCode(t *testing.T) (blocks []string) {
	text, err := os.ReadFile("../../docs/embedding.md")
	check(t, err)
	for _, match := range regexp.MustCompile("(?s)```(?:go|yaml)\r?\n(.*?)```").FindAllSubmatch(text, -1) {
		blocks = append(blocks, string(match[1]))
	}
	if len(blocks) < 2 {
		t.Fatal("the guide has no code")
	}
	return blocks
}

func TestTheGuideShowsThisGamesCode(t *testing.T) {
	code, _ := filepath.Glob("*.go")
	content, _ := filepath.Glob("maps/*")
	var source strings.Builder
	for _, file := range append(code, content...) {
		text, err := os.ReadFile(file)
		check(t, err)
		source.Write(text)
	}
	for _, block := range guideCode(t)[1:] {
		if !strings.Contains(source.String(), block) {
			t.Errorf("the game does not have this code from the guide:\n%s", block)
		}
	}
}

func TestTheGameUsesOnlyPublicPackages(t *testing.T) {
	imports, err := exec.Command("go", "list", "-f", `{{join .Imports "\n"}}`).Output()
	check(t, err)
	public := regexp.MustCompile(`^([^.]+|github.com/everacre/everacre/(api|api/client|world|world/move|patch))$`)
	for _, path := range strings.Fields(string(imports)) {
		if !public.MatchString(path) {
			t.Errorf("the game imports %s", path)
		}
	}
}

func TestASeparateModuleRunsTheFirstStep(t *testing.T) {
	t.Parallel()
	const module = "github.com/everacre/everacre"
	dir := t.TempDir()
	root, err := filepath.Abs("../..")
	check(t, err)
	// Our own requirements stand in for "go mod tidy", which needs the network.
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(root, name))
		check(t, err)
		check(t, os.WriteFile(filepath.Join(dir, name), text, 0o644))
	}
	check(t, os.WriteFile(filepath.Join(dir, "main.go"), []byte(guideCode(t)[0]), 0o644))
	for _, args := range [][]string{
		{"mod", "edit", "-module", "mygame", "-require", module + "@v0.0.0", "-replace", fmt.Sprint(module, "=", root)},
		{"build", "-o", "mygame.exe"},
	} {
		command := exec.Command("go", args...)
		command.Dir = dir
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("go %v: %v\n%s", args, err, output)
		}
	}

	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	game := exec.CommandContext(ctx, filepath.Join(dir, "mygame.exe"))
	game.Dir = dir
	output, err := game.StdoutPipe()
	check(t, err)
	check(t, game.Start())
	for lines := bufio.NewScanner(output); lines.Text() != "Welcome to the village!"; {
		if !lines.Scan() {
			t.Fatalf("it ended without a welcome: %v", game.Wait())
		}
	}
	check(t, game.Process.Signal(os.Interrupt))
	check(t, game.Wait())
}
