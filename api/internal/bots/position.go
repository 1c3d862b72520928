package bots

import "github.com/everacre/everacre/world/move"

// Position returns where the bot really is, as of its last Step.
func (b *Bot) Position() move.Point { return b.at }
