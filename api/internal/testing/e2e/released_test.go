package e2e

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/everacre/everacre/api/internal/testing/apptest"
)

// releasedTree returns a folder that holds the repository as it was released.
func releasedTree(t *testing.T) string {
	t.Helper()
	commit, err := os.ReadFile(filepath.Join(apptest.Root(), ".ci", "release", "commit"))
	if err != nil {
		apptest.Missing(t, ".ci/release/commit")
	}
	archive, err := exec.Command("git", "-C", apptest.Root(), "archive", "--format=zip", strings.TrimSpace(string(commit))).Output()
	if err != nil {
		apptest.Missing(t, "git, or the released commit in its history,")
	}
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	noError(t, err)
	tree := t.TempDir()
	noError(t, os.CopyFS(tree, files))
	return tree
}

// playReleased runs a client against this tree's server, which has the starter
// world and a map named "out/field". When the client prints "restart", the server
// crashes, and comes back with tile 3,4 of that map changed to index 99.
func playReleased(t *testing.T, player *exec.Cmd) {
	dir := filepath.Join(t.TempDir(), "world")
	if _, log, err := apptest.Run(t, "init", dir); err != nil {
		t.Fatalf("%v\n%s", err, log)
	}
	field := apptest.NewMap(40, "Ground")
	field.Save(t, dir, "out/field")
	// Its zones hold quarters of cells, which the client must read and leave alone.
	noError(t, os.CopyFS(filepath.Join(dir, "narrow"), os.DirFS(filepath.Join(apptest.Root(), "content", "testdata", "cases", "narrow-door"))))
	settings, _ := os.ReadFile(filepath.Join(dir, "world.yaml"))
	noError(t, os.WriteFile(filepath.Join(dir, "world.yaml"), append(settings, "\ncollision: {precision: 4, classes: [water]}\n"...), 0o644))
	serve := []string{"serve", dir, "--db", dir + ".db"}
	server := apptest.Start(t, serve...)

	var complaints bytes.Buffer
	player.Env, player.Stderr = append(player.Environ(), "EVERACRE_URL="+server.URL), &complaints
	output, err := player.StdoutPipe()
	noError(t, err)
	noError(t, player.Start())
	last := ""
	for lines := bufio.NewScanner(output); lines.Scan(); {
		last = lines.Text()
		if last == "restart" {
			server.Kill()
			field.Set(0, 3, 4, 100).Save(t, dir, "out/field")
			server = apptest.Start(t, append(serve, "--http", strings.TrimPrefix(server.URL, "http://"))...)
		}
	}
	if err := player.Wait(); err != nil || last != "done" {
		t.Errorf("the client ended with %v after %q\n%s", err, last, &complaints)
	}
}

func TestTheReleasedGoClient(t *testing.T) {
	t.Parallel()
	tree := releasedTree(t)
	noError(t, os.CopyFS(filepath.Join(tree, "cmd", "player"), os.DirFS("testdata/released")))
	build := exec.Command("go", "build", "-buildvcs=false", "-o", "player.exe", "./cmd/player")
	build.Dir = tree
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*apptest.Patience)
	defer cancel()
	playReleased(t, exec.CommandContext(ctx, filepath.Join(tree, "player.exe")))
}

func TestTheReleasedJavaScriptSDK(t *testing.T) {
	t.Parallel()
	needPackages(t)
	sdk := filepath.Join(releasedTree(t), "api", "internal", "web", "sdk", "everacre.js")
	playReleased(t, nodeCommand(t, "released.js", "EVERACRE_SDK="+sdk))
}
