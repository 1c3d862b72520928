package sim

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"net/netip"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/everacre/everacre/api/internal/bots"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
)

// Each of these must happen in some seed, or the seeds prove less than they seem to.
var shardEvents = []string{
	"a crossing by teleport", "a crossing by warp", "a crossing by edge", "a crossing straight after another",
	"a crossing into a vault", "a crossing into a house", "a crossing into a raid", "a crossing of an item", "a crossing while offline",
	"a crossing from a hook for joining", "a crossing from a hook for leaving", "a crossing from a hook for an area",
	"a crossing from a hook for a timer", "a timer crosses", "a map's spawn is carried off", "a player is carried across",
	"an item follows its owner", "a character is deleted", "a name is taken in another shard",
	"a post returns: not wanted", "a post returns: there is no such recipient", "a letter is for nobody",
	"a letter is lost", "a letter is repeated", "letters are reordered",
	"a crash before a departure is saved", "a crash after a departure is saved", "a crash while a letter waits",
	"a crash after a letter is opened", "a crash before an arrival is saved", "a crash after an arrival is saved", "all shards crash",
	"a failed write stands, and is repeated", "a write lands unknown to its writer", "a former holder's write is refused",
	"a shard is suspended", "the realm is divided anew", "a map is renamed", "a write from before a division is refused",
	"a client follows a crossing", "a message follows a crossing", "messages are judged",
	"fact: made", "fact: sent", "fact: set", "fact: born", "fact: spawned",
}

func TestThreeShards(t *testing.T) {
	t.Parallel()
	count := *seeds
	if !flagGiven("seeds") {
		count = 120
	}
	seen, folder := map[string]int{}, fastFolder(t)
	for seed, failures := *firstSeed, 0; seed < *firstSeed+count && failures < 10; seed++ {
		if _, err := runShards(folder, seed, "", seen); err != nil {
			failures++
			t.Errorf("seed %d: %v\nrepeat it with: go test ./api/internal/testing/sim -run 'ThreeShards$' -seed %d -seeds 1 -args -trace", seed, err, seed)
		}
	}
	for _, event := range shardEvents {
		if t.Logf("%8d %s", seen[event], event); seen[event] == 0 && count >= 100 {
			t.Errorf("this never happened: %s", event)
		}
	}
}

// In these, a former holder is sent an entity that it still has.
func TestThreeShardsWithAnEntityThatReturnsToAFormerHolder(t *testing.T) {
	for _, seed := range []uint64{3407, 3659, 8347, 9055, 9883} {
		if _, err := runShards(fastFolder(t), seed, "", map[string]int{}); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func TestThreeShardsRepeatExactly(t *testing.T) {
	folder, before := fastFolder(t), ""
	for seed := range uint64(4) {
		seen, seenAgain := map[string]int{}, map[string]int{}
		first, err := runShards(folder, seed, "", seen)
		again, errAgain := runShards(folder, seed, "", seenAgain)
		if err != nil || errAgain != nil || first != again || !maps.Equal(seen, seenAgain) || first == before {
			t.Fatalf("two runs of seed %d differ, or are like the seed before: %v, %v\n%v\n%v", seed, err, errAgain, seen, seenAgain)
		}
		before = first
	}
}

func TestThreeShardsCatchPlantedFaults(t *testing.T) {
	folder := fastFolder(t)
	for _, c := range []struct {
		fault, verdict string
		first          uint64
	}{
		{"no fence", " times", 3}, {"dropped letter", " times", 1}, {"forgotten number", "is left with", 0}, {"dropped message", "got the messages", 0},
	} {
		var verdicts []error
		for seed := c.first; len(verdicts) == 0 || !strings.Contains(fmt.Sprint(verdicts[len(verdicts)-1]), c.verdict); seed += 4 {
			if len(verdicts) == 20 {
				t.Fatalf("the fault %q was not caught as %q: %v", c.fault, c.verdict, verdicts)
			}
			_, err := runShards(folder, seed, c.fault, map[string]int{})
			verdicts = append(verdicts, err)
		}
	}
}

func flagGiven(name string) (given bool) {
	flag.Visit(func(f *flag.Flag) { given = given || f.Name == name })
	return given
}

// fastFolder is in memory where it can be, since a seed commits some hundred times.
func fastFolder(t *testing.T) string {
	folder, err := os.MkdirTemp("/dev/shm", "everacre-sim-") //nolint:usetesting // TempDir cannot be told where
	if err != nil {
		return t.TempDir()
	}
	t.Cleanup(func() { os.RemoveAll(folder) })
	return folder
}

// shardedRealm is a realm with real shards, hubs, clients and databases. Of each four
// seeds, two are a lone server's and two a cluster's, and one of each two is gentle.
type shardedRealm struct {
	*Sim // for its clock and its network

	gentle  bool   // nothing crashes, so no message may be lost
	quiet   bool   // nothing new is begun
	idle    int64  // is added to the time between ticks
	planted string // a fault for the judge to find
	seen    map[string]int

	stream   *stream // nil for a lone server
	machines []*machine
	holders  []*holder
	current  map[string]*holder
	sharding world.Sharding
	maps     []string

	game              *world.Game
	characters, items []world.ID
	followers         map[world.ID]*follower
	playedIn, truth   map[world.ID]string // shards
	tokens            int
	failure           error
}

// Fatalf also keeps the failure, since a world catches the panic of a hook.
func (r *shardedRealm) Fatalf(format string, args ...any) {
	if r.failure == nil {
		r.failure = fmt.Errorf(format, args...)
	}
	panic(failure{r.failure})
}

func (r *shardedRealm) must(err error) {
	if err != nil {
		r.Fatalf("%v", err)
	}
}

func (r *shardedRealm) see(event string) {
	if r.seen[event]++; *trace {
		fmt.Println(r.Now-epoch, event)
	}
}

func (r *shardedRealm) chance(oneIn int) bool   { return r.Random.IntN(oneIn) == 0 }
func (r *shardedRealm) troubled(oneIn int) bool { return !r.gentle && !r.quiet && r.chance(oneIn) }

func oneOf[T any](r *shardedRealm, list []T) T { return list[r.Random.IntN(len(list))] }

// runShards returns what is saved in the end.
func runShards(folder string, seed uint64, planted string, seen map[string]int) (saved string, err error) {
	r := &shardedRealm{
		Sim: &Sim{
			Now: epoch, Random: rand.New(rand.NewPCG(seed, 2)), hosts: map[netip.AddrPort]*Host{},
			options: Options{Seed: seed, Log: slog.New(slog.DiscardHandler)},
		},
		gentle: seed%2 == 0, quiet: true, planted: planted, seen: seen, maps: []string{"town", "wood", "mine"},
		current: map[string]*holder{}, followers: map[world.ID]*follower{}, playedIn: map[world.ID]string{},
	}
	defer func() {
		cause := recover()
		if err = r.failure; err == nil && cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
		for _, m := range r.machines {
			err = errors.Join(err, m.db.Close(), os.Remove(m.path))
		}
	}()
	r.begin(folder, seed%4 >= 2)
	r.quiet = false
	for end := r.Now + 2200; r.Now < end; r.Run(r.Random.Int64N(60)) {
		r.happen()
	}
	return r.end(), nil
}

func (r *shardedRealm) begin(folder string, clustered bool) {
	files := []string{"a.db"}
	if clustered {
		r.stream, files = &stream{last: map[string]int{}}, append(files, "b.db")
	}
	for _, file := range files {
		m := &machine{realm: r, path: filepath.Join(folder, file)}
		m.open()
		r.machines = append(r.machines, m)
	}
	r.game = r.newGame()
	r.startMissing()
	r.must(r.current[world.MainShard].World.Run(func(tx *world.Tx) error {
		for i := range 5 {
			e, err := tx.CreateCharacter("players", fmt.Sprint("Player ", i))
			r.must(errors.Join(err, e.Teleport(r.spot(r.maps[i%3]))))
			f := &follower{realm: r, id: e.ID(), steady: i < 3, resting: i > 3, got: map[string][]int{}, expected: map[string][]int{}}
			f.network = oneOf(r, []bots.Network{clean, clean, {RoundTrip: 40 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05, Duplicates: 0.02}})
			e.JoinGroup("all")
			r.characters, r.followers[e.ID()] = append(r.characters, e.ID()), f
			r.mint(tx, e)
			r.After(int64(i), f.poll)
		}
		return nil
	}))
	r.current[world.MainShard].stop()
	clear(r.current)
	r.divide(shardings[0])
	r.startMissing()
	r.await(func() error {
		for _, id := range r.characters[:3] {
			if !r.followers[id].playing() {
				return errors.New("the players cannot join")
			}
		}
		return nil
	})
}

var shardings = [][]world.ShardMaps{
	{{Name: "east", Maps: []string{"w*"}}, {Name: "deep", Maps: []string{"mine"}}},
	{{Name: "deep", Maps: []string{"town*"}}, {Name: "east", Maps: []string{"*i*"}}},
	{{Name: "west", Maps: []string{"wood", "town"}}},
	nil,
}

func (r *shardedRealm) divide(others []world.ShardMaps) {
	m := oneOf(r, r.machines)
	m.claim(store.PublisherRole)
	r.sharding.Others = others
	r.must(m.db.Divide(r.sharding))
}

// rename gives a map a name that may be another shard's.
func (r *shardedRealm) rename() {
	m, i := oneOf(r, r.machines), r.Random.IntN(len(r.maps))
	layout, err := (&patch.Layout{ZoneSize: zoneSize}).Bytes()
	r.must(err)
	m.claim(store.PublisherRole)
	_, err = m.db.Publish(&store.Draft{Name: r.maps[i], Layout: layout}, 1)
	r.must(err)
	_, err = m.db.Rename(context.Background(), []store.MapMove{{From: r.maps[i], To: r.maps[i] + "2"}})
	r.must(err)
	r.maps[i] += "2"
}

// rearrange divides the realm or renames a map. A shard may learn of that late.
func (r *shardedRealm) rearrange() {
	for _, h := range r.holders {
		if !h.dead && !h.halted && (r.chance(2) || len(r.sharding.Others) == 0) {
			h.stop()
		}
		h.former = true
		r.After(r.Random.Int64N(400), h.kill)
	}
	if r.chance(2) {
		r.see("a map is renamed")
		r.rename()
	} else {
		r.see("the realm is divided anew")
		r.divide(oneOf(r, shardings))
	}
	clear(r.current)
	r.After(r.Random.Int64N(200), r.startMissing)
}

func (r *shardedRealm) happen() {
	h := oneOf(r, r.holders)
	switch isCurrent := r.current[h.name] == h; {
	case h.dead || h.halted:
	case r.troubled(150):
		r.rearrange()
	case isCurrent && r.stream != nil && r.troubled(30):
		h.usurp()
	case isCurrent && r.stream != nil && r.chance(30):
		h.suspend()
	case r.chance(12):
		f := r.followers[oneOf(r, r.characters[3:])]
		f.resting = !f.resting
		f.logOut()
	default:
		r.must(h.World.Run(func(tx *world.Tx) error {
			for _, id := range r.characters {
				if e := here(tx, id); e != nil && r.chance(2) {
					r.act(tx, e)
				}
			}
			return nil
		}))
	}
}

// await fails unless a judge is content within the time that a lost session takes to end.
func (r *shardedRealm) await(judge func() error) {
	for end := r.Now + 25_000; judge() != nil; r.Run(200 + r.idle) {
		if r.Now > end {
			r.must(judge())
		}
	}
}

// end lets all come to rest, and judges it with the players online and then offline.
func (r *shardedRealm) end() (saved string) {
	r.quiet = true
	r.Run(800) // by when each former holder has stopped, and each late write has landed
	if r.gentle {
		r.await(r.judgeMessages)
		r.see("messages are judged")
	}
	r.await(r.judgeWorlds)
	for _, id := range r.characters {
		r.followers[id].logOut()
	}
	r.idle = 1000
	r.await(func() error {
		_ = r.machines[0].catchUp()
		if online := r.machines[0].directory.Online(); len(online) > 0 {
			return fmt.Errorf("these never leave: %+v", online)
		}
		return r.judgeWorlds()
	})
	for _, name := range slices.Sorted(maps.Keys(r.current)) {
		r.current[name].saveTheRest()
	}
	for _, id := range r.characters {
		if f := r.followers[id]; r.gentle && f.joins != f.leaves {
			r.Fatalf("player %d has joined %d times and left %d", id, f.joins, f.leaves)
		}
	}
	for i, m := range r.machines {
		_ = m.catchUp()
		if i == 0 {
			var records []world.Record
			_, err := m.db.Load(func(e world.Record) error { records = append(records, e); return nil })
			r.must(err)
			r.judgeBooks(records)
		}
		r.must(m.db.Close())
		if file := r.judgeFile(m.path); i == 0 {
			saved = file
		} else if file != saved {
			r.Fatalf("the machines' databases differ")
		}
	}
	return saved
}
