package bots

import (
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// Position returns where the bot really is, as of its last Step.
func (b *Bot) Position() move.Point { return b.at }

// Held returns how many entities the bot has in view, with its own.
func (b *Bot) Held() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.client.Held()
}

// ShownPlayers returns the players that a watcher has in view, while it plays.
func (b *Bot) ShownPlayers() (ids []uint64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for id, e := range b.client.Entities {
		if e.Kind == world.PlayerKind && b.client.Closed == 0 {
			ids = append(ids, id)
		}
	}
	return ids
}
