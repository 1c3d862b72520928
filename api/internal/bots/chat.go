package bots

import (
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/everacre/everacre/world"
)

// chatEvery is the milliseconds between a watcher's lines, which world.Say allows.
const chatEvery = 1100

// chatter times a bot's chat lines until it hears them itself. A line's text is
// when it was said.
type chatter struct {
	said, heard   int
	nextAt        int64
	total, utmost int64 // of the delays
}

func (b *Bot) chatIfDue(now int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if now >= b.chat.nextAt && b.previous == nil && b.client.Send(world.Chat.Name(), fmt.Appendf(nil, `{"text":"%d"}`, now)) == nil {
		b.chat.said++
		b.chat.nextAt = now + chatEvery
	}
}

func (c *chatter) hear(now int64, ownLine []byte) {
	var line world.ChatLine
	if json.Unmarshal(ownLine, &line) != nil {
		return
	}
	if saidAt, err := strconv.ParseInt(line.Text, 10, 64); err == nil {
		c.heard++
		c.total += now - saidAt
		c.utmost = max(c.utmost, now-saidAt)
	}
}

func (j *Judge) judgeChat(r *Result) {
	var total int64
	for _, watcher := range j.watchers {
		watcher.mu.Lock()
		c := watcher.chat
		watcher.mu.Unlock()
		r.ChatSaid += c.said
		r.ChatHeard += c.heard
		r.ChatDelayMaxMillis = max(r.ChatDelayMaxMillis, float64(c.utmost))
		total += c.total
	}
	r.ChatDelayMillis = rounded(float64(total)/float64(max(r.ChatHeard, 1)), 1)
}
