package world

import (
	"maps"
	"slices"

	"github.com/everacre/everacre/world/feed"
)

// maxRecent bounds the groups' messages that are kept for players who arrive.
const maxRecent = 10_000

// maxBequest bounds the bytes of them that pass to a shard's next world.
const maxBequest = 1 << 20

// channel gives each member a group's message once, though it is crossing meanwhile. A
// shard numbers those that it sends, and a player carries the last numbers that it has had.
type channel struct {
	heard  serials
	recent []channelMessage
}

// serials are by the shard that a message came from.
type serials map[string]int64

func (s serials) joined(other serials) serials {
	both := serials{}
	maps.Copy(both, s)
	for shard, serial := range other {
		both[shard] = max(both[shard], serial)
	}
	return both
}

type channelMessage struct {
	Group   string       `json:"group"`
	From    string       `json:"from"`
	Serial  int64        `json:"serial"`
	Message feed.Message `json:"message"`

	tick int64 // in which it came here
}

// SendToGroup sends the message to those of a group's members who are online when
// the hook ends, in every shard. It is encoded once, however many they are.
func (m Message[T]) SendToGroup(tx *Tx, group string, message T) {
	must(checkGroupName(group))
	w, encoded := tx.w, m.encode(0, message)
	w.later(func() {
		here := w.border.shard
		// The time keeps the numbers rising across restarts.
		sent := channelMessage{Group: group, From: here, Serial: max(w.border.channel.heard[here]+1, w.now()*1000), Message: encoded}
		w.multicast(sent)
		for _, shard := range w.options.Sharding.Names() {
			if shard != here {
				w.send(Letter{To: shard}, note{Message: &sent})
			}
		}
	})
}

func (w *World) multicast(m channelMessage) {
	c, to := &w.border.channel, w.groups.online[m.Group]
	c.heard[m.From] = m.Serial
	if m.tick = w.tick; w.isSharded() {
		c.recent = append(c.recent[max(len(c.recent)-maxRecent+1, 0):], m)
	}
	ids := feedIDs(to)
	for _, e := range w.border.newcomers {
		if p := e.player; p != nil && e.exists && hasID(to, e.id) && (p.awaited || m.Serial <= p.heard[m.From]) {
			ids = slices.DeleteFunc(ids, func(id uint64) bool { return id == uint64(e.id) })
			e.tellUnheard(m)
		}
	}
	if len(ids) > 0 {
		w.news.out.Multicasts = append(w.news.out.Multicasts, feed.Multicast{To: ids, Message: m.Message})
	}
}

func (e *Entity) tellUnheard(m channelMessage) {
	if m.Serial > e.player.heard[m.From] {
		e.tell(m.Message)
	}
}

// replayChannel tells a player who arrives what came here before it, and not to the
// shard that it has left.
func (w *World) replayChannel(e *Entity) {
	for _, m := range w.border.channel.recent {
		if e.InGroup(m.Group) {
			e.tellUnheard(m)
		}
	}
}

// bequest returns the newest messages, for players who are on their way to a shard that
// is being suspended.
func (c *channel) bequest() []channelMessage {
	size := 0
	for i, m := range slices.Backward(c.recent) {
		if size += len(m.Message.JSON); size > maxBequest {
			return c.recent[i+1:]
		}
	}
	return c.recent
}

// inherit takes a bequest, and tells it to those who have arrived before it.
func (w *World) inherit(bequest []channelMessage) {
	if len(bequest) == 0 {
		return
	}
	c := &w.border.channel
	for i, m := range bequest {
		bequest[i].tick, c.heard[m.From] = w.tick, max(c.heard[m.From], m.Serial)
		for _, e := range w.border.newcomers {
			if e.exists && e.player != nil && e.InGroup(m.Group) {
				e.tellUnheard(m)
			}
		}
	}
	c.recent = append(bequest, c.recent...)
}

func (c *channel) forget(now int64) {
	for len(c.recent) > 0 && now-c.recent[0].tick > followTicks {
		c.recent = c.recent[1:]
	}
}
