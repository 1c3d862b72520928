package bots

import (
	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world/move"
)

// NewUnsealed is New for a bot whose packets travel as they are, in a WebSocket.
func NewUnsealed(now int64, id uint64, terrain move.Terrain, seed uint64, watcher bool) *Bot {
	client := replica.New(now)
	return newBot(id, client, unsealed{client}, terrain, seed, watcher)
}

// Unplug tells the bot that its connection has ended.
func (b *Bot) Unplug() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.client.Closed == 0 {
		b.client.Closed = wire.TimedOut
	}
}

type unsealed struct{ *replica.Replica }

func (u unsealed) Receive(now int64, packet []byte) {
	if u.Closed == 0 && u.Replica.Receive(now, packet, false) != nil {
		u.Closed = wire.Violation
	}
}

func (u unsealed) Goodbye(send func(packet []byte)) { send(u.Replica.Goodbye()) }
