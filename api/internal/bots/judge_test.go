package bots

import (
	"testing"

	"github.com/everacre/everacre/api/internal/replica"
)

func TestBotThatLeftAndIsShownIsAGhost(t *testing.T) {
	watcher, leaver := NewUnsealed(0, 1, nil, 0, true), NewUnsealed(0, 2, nil, 0, false)
	judge := NewJudge(0, []*Bot{watcher, leaver})
	leaver.Leave(func([]byte) {})
	judge.Stop(1000)
	if r := judge.Verdict(3000); r.Ghosts != 0 || r.Samples != 0 {
		t.Errorf("with nothing shown: %+v", r)
	}
	watcher.client.Entities[leaver.ID] = &replica.Entity{ID: leaver.ID}
	if r := judge.Verdict(3000); r.Ghosts != 1 {
		t.Errorf("with the leaver shown: %+v", r)
	}
}
