package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// They know nothing of crossings, and take each for a server that restarts.
func TestTheReleasedClientsCross(t *testing.T) {
	t.Parallel()
	needPackages(t)
	tree := releasedTree(t)
	server, visits := serveShards(t)
	noError(t, os.CopyFS(filepath.Join(tree, "cmd", "player"), os.DirFS("testdata/released_crossing")))
	goPlayer := exec.CommandContext(t.Context(), "go", "run", "-buildvcs=false", "./cmd/player")
	goPlayer.Dir = tree
	sdk := filepath.Join(tree, "api", "internal", "web", "sdk", "everacre.js")
	for _, player := range []*exec.Cmd{goPlayer, nodeCommand(t, "released-crossing.js", "EVERACRE_SDK="+sdk)} {
		player.Env = append(player.Environ(), "EVERACRE_URL="+server.URL())
		direct(t, player, nil)
	}
	if visits.Load() != 2 {
		t.Errorf("two players joined %d times", visits.Load())
	}
}
