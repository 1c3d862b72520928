package bots

import (
	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world/move"
)

// Ending returns why the bot's session has ended, or 0, and whether that is a crossing.
func (b *Bot) Ending() (reason wire.Reason, crossed bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.client.Closed, b.client.Crossed
}

// Resume has a bot whose session has ended go on in another.
func (b *Bot) Resume(now int64, entry wire.Entry) error {
	client, err := replica.NewSealed(now, entry)
	if err == nil {
		b.resume(client.Replica, client)
	}
	return err
}

// ResumeUnsealed is Resume for a bot whose packets travel as they are.
func (b *Bot) ResumeUnsealed(now int64) {
	client := replica.New(now)
	b.resume(client, unsealed{client})
}

// ExpectKeepAlives has the session count as lost as soon as one with a cluster does.
func (b *Bot) ExpectKeepAlives() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.client.Patience = replica.ClusterPatience
}

func (b *Bot) resume(client *replica.Replica, c channel) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.client.Ready {
		b.previous = b.client
	}
	client.Blind = b.client.Blind
	b.client, b.channel, b.steered = client, c, move.Vec{}
}

// follow takes up where the last session ended, once this one is ready. The lock is held.
func (b *Bot) follow() {
	if b.previous == nil || !b.client.Ready {
		return
	}
	if !b.previous.Crossed {
		b.disconnects++
	}
	b.client.Follow(b.previous)
	b.previous = nil
}
