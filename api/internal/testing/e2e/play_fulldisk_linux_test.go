package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/world"
)

func TestWhatPlayersDoWhileTheDiskIsFullIsSavedLater(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "world")
	server := apptest.Start(t, "serve", dir)
	ada, bo := playAs(t, client.New(server.URL), "Ada", nil), playAs(t, client.New(server.URL), "Bo", nil)
	adaGoal, boGoal := world.Point{X: 33.5, Y: 26.5}, world.Point{X: 27.5, Y: 26.5}

	// Ada's move is in the save that fails, and Bo's collects behind it.
	freeSpace := failWrites(t, server)
	ada.WalkTo(adaGoal, 10)
	bo.awaitSightOf(ada, adaGoal)
	apptest.Eventually(t, "a save fails", func() bool { return strings.Contains(server.Log(), "cannot save the world") })
	bo.WalkTo(boGoal, 10)
	ada.awaitSightOf(bo, boGoal)
	noError(t, ada.Close())
	noError(t, bo.Close())

	freeSpace()
	apptest.Eventually(t, "saving resumes", func() bool { return strings.Contains(server.Log(), "being saved again") })
	addEntity(t, server) // its answer waits for a save
	server.Kill()
	login := client.New(apptest.Start(t, "serve", dir).URL)
	for token, goal := range map[string]world.Point{ada.login.Token(): adaGoal, bo.login.Token(): boGoal} {
		login.SetToken(token)
		if got := playAs(t, login, "", nil).Me().Position; got != goal {
			t.Errorf("a player is at %v, want %v", got, goal)
		}
	}
}
