package world

import (
	"encoding/json"

	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// lettersInTick bounds the letters, and the entities in them, that are opened in one tick.
const lettersInTick = 1000

// A Letter is all that passes between two shards. Its sender saves it with the changes
// that led to it, and its receiver saves its Number with the changes that follow.
type Letter struct {
	// The sender gives one of these: a shard, or an entity or a map whose shard is meant.
	To  string
	For ID
	Map string

	// Records are the entities that change shards, as they are saved meanwhile.
	Records []Record
	// Note is the rest, which only a World reads.
	Note []byte

	// The database fills in To and these. It numbers each shard's letters in a row, and
	// returns one that is For no entity to its sender as Lost.
	Number uint64
	Lost   bool
}

// note is the JSON of Letter.Note.
type note struct {
	Transients []transient      `json:"transients,omitempty"`
	Entrances  []entrance       `json:"entrances,omitempty"`
	Passengers []passenger      `json:"passengers,omitempty"`
	Message    *channelMessage  `json:"message,omitempty"`
	Recent     []channelMessage `json:"recent,omitempty"` // of the shard's last world
	Ending     *ending          `json:"ending,omitempty"`
}

// transient is an entity that is never saved.
type transient struct {
	ID     ID     `json:"id"`
	Fields []byte `json:"fields"`
}

// entrance takes some of a letter's entities into an instance.
type entrance struct {
	Instance Instance `json:"instance"`
	Bound    []bound  `json:"bound"`
}

type bound struct {
	ID ID       `json:"id"`
	At move.Vec `json:"at"`
	// Made says that it has no place to go back to, and so ends with an instance that is not saved.
	Made bool `json:"made,omitempty"`
}

// passenger is what a character that is online has beside its record.
type passenger struct {
	ID           ID             `json:"id"`
	Features     feed.Features  `json:"features"`
	ViewDistance int32          `json:"view_distance,omitempty"`
	ChatPaidAt   int64          `json:"chat_paid_at,omitempty"`
	PushFrom     int64          `json:"push_from,omitempty"`
	InsideMap    string         `json:"inside_map,omitempty"`
	Inside       []string       `json:"inside,omitempty"` // the ids of objects there
	Held         []feed.Message `json:"held,omitempty"`
	Heard        serials        `json:"heard"`
	Kicked       bool           `json:"kicked,omitempty"`
	KickReason   string         `json:"kick_reason,omitempty"`
}

// border is a world's dealings with the other shards.
type border struct {
	shard string

	awake     bool // it has begun a tick
	suspended bool // its next tick is its last, so it lets nobody in

	leaving []*Entity // some of which may belong in another shard
	holds   int       // while there are any, they stay
	outbox  []Letter

	// departed holds characters until the directory knows that they have left.
	departed map[ID]departure
	untold   bool // an entity has left in this tick, and must not return in it

	inbox  []Letter
	heard  uint64 // the last letter's number
	opened int    // in this tick

	newcomers []*Entity // players who have lately arrived
	channel   channel
	tickets   []*area

	online      map[ID]bool // who has come or gone since the last Changes
	checkpoints uint64
	savedHeard  uint64
}

type departure struct {
	Presence
	nameKey    string
	checkpoint uint64 // that holds it
}

// send adds a letter to the next Changes.
func (w *World) send(l Letter, n note) {
	var err error
	l.Note, err = json.Marshal(n)
	must(err)
	w.border.outbox = append(w.border.outbox, l)
}

// SetHeard gives the number of the last letter that the saved world has had.
func (w *World) SetHeard(number uint64) { w.border.heard, w.border.savedHeard = number, number }

// Receive takes those of some letters that are next in order, and returns the number of
// the last that it has. It opens them at once, or if they are many, in the next ticks.
func (w *World) Receive(letters []Letter) (last uint64) {
	b := &w.border
	w.Start()
	for _, l := range letters {
		if l.Number == b.heard+uint64(len(b.inbox))+1 {
			b.inbox = append(b.inbox, l)
		}
	}
	last = b.heard + uint64(len(b.inbox))
	w.openLetters()
	return last
}

// LettersWaiting counts those that were received, and are not yet opened.
func (w *World) LettersWaiting() int { return len(w.border.inbox) }

func (w *World) openLetters() {
	for b := &w.border; len(b.inbox) > 0 && !b.untold && !b.suspended && b.opened < lettersInTick; {
		l := b.inbox[0]
		b.inbox[0] = Letter{}
		b.inbox, b.heard, b.opened = b.inbox[1:], l.Number, b.opened+1+len(l.Records)
		var n note
		if err := json.Unmarshal(l.Note, &n); err != nil {
			w.options.Log.Error("a letter from another shard is damaged, and only its entities are taken", "error", err)
			n = note{}
		}
		switch {
		case n.Message != nil:
			w.multicast(*n.Message)
		case n.Ending != nil:
			w.hook("ending an instance", func(tx *Tx) error { n.Ending.run(tx, l.Map); return nil })
		default:
			w.welcome(&l, &n)
		}
	}
}

// addChanges adds the border's part to a checkpoint.
func (b *border) addChanges(c *Changes, o *Options) {
	b.checkpoints++
	if o.Shard != "" {
		c.Shard, c.Division, c.Serial = o.Shard, o.Sharding.Number, o.Seed+b.checkpoints
	}
	c.First = b.checkpoints == 1 && o.Directory != nil
	if b.heard != b.savedHeard {
		c.Heard, b.savedHeard = b.heard, b.heard
	}
	c.Letters, c.Online, b.outbox, b.online = b.outbox, b.online, nil, nil
}

// saved forgets the departures that the directory now has.
func (b *border) saved() {
	for id, d := range b.departed {
		if d.checkpoint <= b.checkpoints {
			delete(b.departed, id)
		}
	}
}

func (w *World) noteOnline(id ID, online bool) {
	if b := &w.border; w.options.Directory != nil {
		if b.online == nil {
			b.online = map[ID]bool{}
		}
		b.online[id] = online
	}
}
