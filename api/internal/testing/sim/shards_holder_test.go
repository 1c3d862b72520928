package sim

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/everacre/everacre/api/internal/live"
	"github.com/everacre/everacre/api/internal/realm"
	"github.com/everacre/everacre/api/internal/shard"
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// holder is one run of a shard on a machine, as a realm's runner is.
type holder struct {
	*shard.Shard
	realm   *shardedRealm
	name    string
	machine *machine
	hub     *live.Hub

	writing *world.Changes
	written bool           // and it has yet to hear so
	last    uint64         // the last letter that it has
	echoes  []world.Letter // that may come again
	former  bool           // another has taken its place, and it goes on regardless
	halted  bool           // only its hub still works
	dead    bool
}

// start runs a shard from what is saved.
func (r *shardedRealm) start(name string, m *machine) {
	for _, h := range r.holders {
		if h.name == name && h.machine == m && !h.halted {
			h.kill()
		}
	}
	m.claim(name)
	sharding, err := m.db.Sharding()
	r.must(err)
	s, err := realm.Load(m.db, r.game, world.Options{
		Tick: r.Now / move.TickMillis, Seed: r.Random.Uint64(), Shard: name, Sharding: sharding, Directory: m.directory,
		Failed: func(hook string, err error) { r.Fatalf("the hook %q failed in %s: %v", hook, name, err) },
	})
	r.must(err)
	for _, data := range r.mapData() {
		s.World.SetMap(data)
	}
	var seed [32]byte
	binary.BigEndian.PutUint64(seed[:], r.Random.Uint64())
	hubs := live.NewHubs(live.Options{Hubs: 1, Log: r.options.Log, Random: rand.NewChaCha8(seed)})
	h := &holder{Shard: s, realm: r, name: name, machine: m, hub: hubs.List[0]}
	r.holders = append(slices.DeleteFunc(slices.Clone(r.holders), func(h *holder) bool { return h.dead }), h)
	r.current[name] = h
	h.last = s.World.Receive(nil)
	h.last = s.World.Receive(h.letters())
	h.after(1, h.tick)
}

func (h *holder) after(wait int64, f func()) {
	h.realm.After(wait, func() {
		if !h.dead && !h.halted {
			f()
		}
	})
}

func (h *holder) step() {
	var inputs []*shard.Inputs
	if in := h.hub.Inputs(); in != nil {
		inputs = append(inputs, in)
	}
	h.hub.Deliver(h.realm.Now, h.Step(h.realm.Now, inputs))
	h.flush()
}

func (h *holder) flush() {
	for more := true; more; {
		more = h.hub.Flush(h.realm.Now, h.realm.send)
	}
}

func (h *holder) tick() {
	r := h.realm
	h.step()
	h.after(shard.NextStep(r.Now, r.Now)-r.Now+r.idle, h.tick)
	h.after(r.Random.Int64N(move.TickMillis), h.fetch)
	h.checkpoint()
}

func (h *holder) letters() []world.Letter {
	letters, err := h.machine.db.Letters(h.name, h.last, 100)
	h.realm.must(err)
	return letters
}

// fetch hands the world its letters, some of which are lost, repeated or out of order.
func (h *holder) fetch() {
	r := h.realm
	if r.chance(4) {
		_ = h.machine.catchUp() // the refusal is for whoever wrote the entry
	}
	letters, before := h.letters(), h.last
	if len(letters) == 0 || h.mayCrash("while a letter waits") {
		return
	}
	switch i, j := r.Random.IntN(len(letters)), r.Random.IntN(len(letters)); r.Random.IntN(8) {
	case 0:
		r.see("a letter is lost")
		letters = slices.Delete(letters, i, i+1)
	case 1, 2:
		r.see("a letter is repeated")
		letters = slices.Concat(h.echoes, letters[:i+1], letters[i:], h.echoes)
	case 3:
		if letters[i], letters[j] = letters[j], letters[i]; i != j {
			r.see("letters are reordered")
		}
	}
	h.last, h.echoes = h.World.Receive(letters), letters[:min(len(letters), 3)]
	for _, l := range letters {
		if l.Lost {
			r.see("a letter is for nobody")
		} else if l.For != 0 && len(l.Records) > 0 && l.Records[0].Owner == l.For {
			r.see("an item follows its owner")
		}
	}
	if h.last > before {
		h.mayCrash("after a letter is opened")
	}
}

// checkpoint writes the changes that are due. The write, and the news of it, each take time.
func (h *holder) checkpoint() {
	r := h.realm
	c := h.Checkpoint(r.Now, false)
	if c == nil {
		return
	}
	h.writing, h.written = c, false
	sends, hears := len(c.Letters) > 0, c.Heard > 0
	if sends && h.mayCrash("before a departure is saved") || hears && h.mayCrash("before an arrival is saved") {
		return
	}
	h.after(r.Random.Int64N(80), func() {
		err := h.write()
		if err == nil && (sends && h.mayCrash("after a departure is saved") || hears && h.mayCrash("after an arrival is saved")) {
			return
		}
		h.after(r.Random.Int64N(80), func() {
			h.writing = nil
			if h.Saved(err); err != nil && !h.former && (r.stream != nil || errors.Is(err, store.ErrDivided)) {
				h.crash()
			}
		})
	})
}

func (h *holder) write() error {
	r, c := h.realm, *h.writing
	switch r.planted {
	case "forgotten number":
		c.Heard = 0
	case "dropped letter":
		c.Letters = c.Letters[:len(c.Letters)-min(len(c.Letters)/3, 1)]
	}
	if *trace {
		h.describe(&c)
	}
	failing := r.stream == nil && r.troubled(15)
	if failing && r.chance(2) {
		return errDisk
	}
	err := h.machine.db.Save(c)
	switch h.written = err == nil; {
	case errors.Is(err, store.ErrDivided):
		r.see("a write from before a division is refused")
	case err != nil && !errors.Is(err, errFenced) && !errors.Is(err, errUnanswered):
		r.must(err)
	case failing:
		r.see("a failed write stands, and is repeated")
		return errDisk
	}
	r.judgeNames(h.machine)
	return err
}

func (h *holder) describe(c *world.Changes) {
	fmt.Println(h.realm.Now-epoch, h.name, "writes: deleted", c.Deleted, "heard", c.Heard, "online", c.Online)
	list := func(records []world.Record) {
		for _, e := range records {
			fmt.Printf("\t\t%d %s %q on %q of %d %s\n", e.ID, e.Kind, e.Name, e.Map, e.Owner, e.Components)
		}
	}
	list(c.Saved)
	for _, l := range c.Letters {
		fmt.Printf("\ta letter to %q, for %d: %s\n", l.To, l.For, l.Note)
		list(l.Records)
	}
}

// saveTheRest saves all if it can.
func (h *holder) saveTheRest() {
	h.halted = true
	for range 4 {
		var err error
		if h.writing == nil {
			if h.writing, h.written = h.Checkpoint(h.realm.Now, true), false; h.writing == nil {
				continue
			}
		}
		if !h.written {
			err = h.write()
		}
		h.writing = nil
		if h.Saved(err); err != nil {
			return
		}
	}
}

// stop has the players leave.
func (h *holder) stop() {
	h.hub.Stop(h.realm.Now)
	h.step()
	h.saveTheRest()
	h.kill()
}

// suspend hands the players to the shard's next holder.
func (h *holder) suspend() {
	h.realm.see("a shard is suspended")
	h.World.Suspend()
	h.step()
	h.saveTheRest()
	var drain func()
	drain = func() {
		if h.flush(); h.hub.Playing() > 0 && !h.dead && h.realm.gentle {
			h.realm.After(move.TickMillis, drain)
		} else {
			h.realm.After(move.TickMillis, h.kill)
		}
	}
	drain()
	h.realm.After(1500, h.kill) // a session that connects from now on would never be seated
	h.realm.replace(h)
}

func (h *holder) kill() { h.dead = true }

func (h *holder) crash() {
	h.kill()
	h.realm.replace(h)
}

// mayCrash reports whether the shard, or all, have crashed at a step of a hand-over.
func (h *holder) mayCrash(when string) bool {
	r := h.realm
	if h.former || !r.troubled(60) {
		return false
	}
	if r.see("a crash " + when); r.chance(5) {
		r.crashAll()
	} else {
		h.crash()
	}
	return true
}

// replace soon starts a holder's shard again, unless another has.
func (r *shardedRealm) replace(h *holder) {
	if r.current[h.name] == h {
		delete(r.current, h.name)
		r.After(r.Random.Int64N(150), r.startMissing)
	}
}

func (r *shardedRealm) startMissing() {
	for _, name := range r.sharding.Names() {
		if r.current[name] == nil {
			r.start(name, oneOf(r, r.machines))
		}
	}
}

func (r *shardedRealm) crashAll() {
	r.see("all shards crash")
	for _, h := range r.holders {
		h.crash()
	}
	for _, m := range r.machines {
		r.must(m.db.Close())
		m.open()
	}
}

// usurp starts a shard on the other machine, while its holder goes on for a while.
func (h *holder) usurp() {
	r := h.realm
	h.former = true
	r.After(200+r.Random.Int64N(600), h.kill)
	r.start(h.name, r.machines[1-slices.Index(r.machines, h.machine)])
}
