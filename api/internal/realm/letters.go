package realm

import (
	"time"

	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// lettersAtOnce is how many are read from the database at a time.
const lettersAtOnce = 1000

// courier brings a shard its letters.
type courier struct {
	*runner
	last    uint64 // that the shard has
	waiting int    // for it to open them
}

// startCourier returns once the shard has its first letters, so that players who wait in
// them do not join afresh.
func (run *runner) startCourier() {
	c := &courier{runner: run}
	c.hand(nil)
	if run.realm.layout.Load().directory == nil {
		// No more will come, but the shards that there once were may have left some.
		for c.fetch() {
		}
		return
	}
	c.fetch()
	run.working.Go(c.follow)
}

func (c *courier) follow() {
	for c.serving.Err() == nil {
		changed := c.store.Changed()
		if c.waiting >= lettersAtOnce {
			time.Sleep(move.TickMillis * time.Millisecond)
			c.hand(nil)
		} else if !c.fetch() {
			select {
			case <-changed:
			case <-c.serving.Done():
			}
		}
	}
}

// fetch reports whether the shard has taken more letters.
func (c *courier) fetch() bool {
	before := c.last
	letters, err := c.store.Letters(c.name, before, lettersAtOnce)
	if err != nil {
		c.log.Error("cannot read what other shards have sent", "error", err)
	}
	if len(letters) > 0 {
		c.hand(letters)
	}
	return c.last != before
}

func (c *courier) hand(letters []world.Letter) {
	type answer struct {
		last    uint64
		waiting int
	}
	answers := make(chan answer, 1) // an owner that is stuck may answer late
	c.change(func(w *world.World) {
		if !c.stopped {
			answers <- answer{w.Receive(letters), w.LettersWaiting()}
		}
	})
	select {
	case a := <-answers:
		c.last, c.waiting = a.last, a.waiting
	default:
	}
}
