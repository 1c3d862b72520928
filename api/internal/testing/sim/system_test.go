package sim

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"hash"
	"hash/fnv"
	"log/slog"
	"maps"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/everacre/everacre/api/internal/bots"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the first seed of the whole system and of swarms")
	seeds     = flag.Uint64("seeds", 20, "how many seeds to run")
	trace     = flag.Bool("trace", false, "print what the whole system's seeds do")
)

func TestWholeSystem(t *testing.T) {
	var hiddenOps, sharedOps int
	var failedWrites, cutWrites, saved int
	var timers timersSeen
	var doorsSeen int
	var edits editsSeen
	var instances instancesSeen
	for seed, failures := *firstSeed, 0; seed < *firstSeed+*seeds && failures < 10; seed++ {
		s, err := runSystem(seed)
		if err == nil {
			hiddenOps, sharedOps = hiddenOps+s.secrets.hiddenOps, sharedOps+s.secrets.sharedOps
			failedWrites, cutWrites, saved = failedWrites+s.Disk.Failures, cutWrites+s.Disk.Interruptions, saved+s.promised
			timers.add(s.timersSeen)
			doorsSeen += s.doorsSeen
			edits.add(s)
			instances.add(s.instancesSeen)
		} else {
			failures++
			t.Errorf("seed %d: %v\nrepeat it with: go test ./api/internal/testing/sim -run 'WholeSystem$' -seed %d -seeds 1 -args -trace", seed, err, seed)
		}
	}
	t.Logf("%d writes failed, %d were cut short by a crash, and %d trades were saved", failedWrites, cutWrites, saved)
	t.Logf("%d operations told of hidden entities, and %d of shared ones", hiddenOps, sharedOps)
	if *seeds >= 20 && min(hiddenOps, sharedOps) == 0 {
		t.Error("no secret was put to the test")
	}
	if *seeds >= 20 && min(failedWrites, cutWrites, saved) == 0 {
		t.Error("the disk was not put to the test")
	}
	if *seeds >= 20 && doorsSeen == 0 {
		t.Error("no door was put to the test")
	}
	timers.check(t)
	edits.check(t)
	instances.check(t)
}

func TestWholeSystemRepeatsExactly(t *testing.T) {
	state := func(seed uint64) []string {
		s, err := runSystem(seed)
		if err != nil {
			t.Fatal(err)
		}
		return s.state()
	}
	first, again := state(7), state(7)
	for i := range max(len(first), len(again)) {
		if i >= min(len(first), len(again)) || first[i] != again[i] {
			t.Fatalf("two runs of one seed differ:\n%.2000s\n%.2000s", first[i:], again[i:])
		}
	}
	if slices.Equal(first, state(8)) {
		t.Error("another seed ends in the same state")
	}
}

// state writes out the world, the disk, and all that each client holds and was told.
func (s *system) state() (lines []string) {
	add := func(values ...any) { lines = append(lines, fmt.Sprintf("%+v", values)) }
	s.do(func(tx *world.Tx) {
		for _, e := range tx.All() {
			add(e.ID(), e.Kind(), e.Name(), e.Online(), e.Place(), e.Pose(), e.Speed(), e.Owner() != nil, e.Components())
		}
	})
	for _, r := range s.Disk.Records() {
		add(r)
	}
	for _, c := range s.clients {
		add(c.ID, c.Entry, c.Sent, c.Received, c.Closed, c.Map, c.View, c.Zones, c.Owned, s.heard[c].Sum(nil))
		for _, id := range slices.Sorted(maps.Keys(c.Entities)) {
			e := c.Entities[id]
			add(id, e.Kind, e.Name, e.Components, e.Track)
		}
		for _, event := range c.Log {
			add(event)
		}
	}
	return lines
}

// system is a realm, its game and its players, to which things happen at random.
type system struct {
	*rig
	quiet      bool
	characters []world.ID
	withdrawn  map[string]*world.MapData

	tokens    int
	entitled  map[string]map[world.ID]bool // who may be sent each private token
	dismiss   map[*Client]bool             // clients that have a reason to be gone
	heard     map[*Client]hash.Hash        // of every operation
	promised  int                          // trades that were said to be on disk
	secrets   secrets
	doorsSeen int
	log       bytes.Buffer

	editsSeen      editsSeen
	instancesSeen  instancesSeen
	timersSeen     timersSeen
	lastFailedDebt int
}

type failure struct{ error }

func (*system) Helper()                           {}
func (*system) Fatalf(format string, args ...any) { panic(failure{fmt.Errorf(format, args...)}) }

func runSystem(seed uint64) (s *system, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			if err, _ = cause.(error); !errors.As(err, new(failure)) {
				err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
		}
	}()
	s = &system{
		withdrawn: map[string]*world.MapData{}, entitled: map[string]map[world.ID]bool{},
		dismiss: map[*Client]bool{}, heard: map[*Client]hash.Hash{},
	}
	s.rig = newRig(s, Options{
		Seed: seed, Game: s.game(), Crowd: 12, Hubs: 1 + int(seed%3), Maps: withTiles(systemMaps()), Log: slog.New(slog.NewTextHandler(&s.log, nil)),
		Start: epoch + int64(seed*7919%65536)*move.TickMillis,
	})
	for range 12 {
		s.characters = append(s.characters, s.character(s.somewhere()))
	}
	s.mint()
	s.Save()
	for _, id := range s.characters[:9] {
		s.play(id)
	}
	for range 3 {
		s.quiet = false
		for end := s.Now + 5000; s.Now < end; s.Run(s.Random.Int64N(80) * s.Random.Int64N(3)) {
			s.happen()
		}
		s.calm()
		s.auditInstances()
		s.auditSecrets()
	}
	s.countCoins()
	s.countStones()
	return s, nil
}

func systemMaps() []*world.MapData {
	field := Painted(NewMap("field", patch.Rect{X: -70, Y: -40, Width: 170, Height: 110}), true, patch.Rect{X: 3, Y: -8, Width: 1, Height: 20})
	field.Rules.StartRank = 1
	field.Rules.Walls = []patch.Rect{{X: -6, Y: 3, Width: 5, Height: 1}}
	field.Rules.Warps = []world.Warp{{X: -3, Y: -4, Width: 4, Height: 2, Map: "cave"}, {X: 30, Y: 30, Width: 2, Height: 4, Map: "field", To: &patch.Point{X: -60, Y: -30}}}
	field.Rules.Neighbours = []world.Neighbour{{Map: "east", Origin: patch.Point{X: 100}}}
	cave := square("cave", 12)
	cave.Rules.Warps = []world.Warp{{Width: 12, Height: 3, Map: "field"}}
	east := square("east", 40)
	east.Rules.Neighbours = []world.Neighbour{{Map: "field", Origin: patch.Point{X: -100}}}
	for _, m := range []*world.MapData{field, cave} {
		m.Rules.Objects = []patch.Entity{{ID: "1", Type: "npc", X: 1, Y: 8}, {ID: "2", Type: "trap", X: 5, Y: 4, Width: 2, Height: 2}}
		m.Rules.Objects = append(m.Rules.Objects, patch.Entity{ID: "spy", Type: "npc", Name: "_spy", X: 2, Y: 8})
		m.Rules.Spawns = []string{"1", "spy"}
	}
	for _, m := range []*world.MapData{field, cave, east} {
		m.Collision.Classes = []string{"water"}
	}
	cave.Collision.Precision = 4
	return []*world.MapData{field, cave, east}
}

var (
	errPlanned = errors.New("a planned failure")
	act        = world.NewMessage[int]("act")
	whisper    = world.NewMessage[string]("whisper")
	shout      = world.NewMessage[string]("shout")

	// forbidden matches what no client may get, and what only some may.
	forbidden = regexp.MustCompile(`SECRET|UNDONE|PRIVATE-\d+`)
)

func (s *system) game() *world.Game {
	g := newGame()
	g.Declare(ore, bank, trades)
	g.Declare(deeds)
	s.handleTimers(g)
	wander := world.Wander(6, 4)
	g.Define("npc", world.Behavior{ThinkEvery: time.Second, Think: func(tx *world.Tx, self *world.Entity) error {
		if s.quiet {
			return nil
		}
		return wander.Think(tx, self)
	}})
	change := func(tx *world.Tx, e *world.Entity) error {
		if s.quiet {
			return nil
		}
		return s.change(tx, e)
	}
	g.OnJoin(change)
	g.OnLeave(change)
	g.OnEnterArea(func(tx *world.Tx, e *world.Entity, _ patch.Entity) error { return change(tx, e) })
	act.Handle(g, func(tx *world.Tx, from *world.Entity, _ int) error { return change(tx, from) })
	s.addSecrets(g)
	return g
}

// play starts a client, in place of any that the character has.
func (s *system) play(id world.ID) {
	for _, old := range s.clients {
		s.dismiss[old] = s.dismiss[old] || old.ID == id
	}
	c := s.connectBy(id, s.Random.IntN(3) == 0)
	s.heard[c] = fnv.New128()
	// An earlier client that misses its dismissal may be first back after a restart.
	for _, old := range s.clients {
		s.dismiss[c] = s.dismiss[c] || old != c && old.ID == id && !old.Gone
	}
	c.Network, c.Drift = pick(s, []bots.Network{clean, bad, awful}), (s.Random.Float64()-0.5)/50
	censor := &censor{system: s, player: id}
	c.OnOp = func(op wire.Op, body []byte) {
		censor.read(op, body)
		s.heard[c].Write(append([]byte{byte(op)}, body...))
		if bytes.IndexByte(body, 'E') < 0 { // which every token has
			return
		}
		for _, token := range forbidden.FindAll(body, -1) {
			if !s.entitled[string(token)][id] {
				s.Fatalf("the client of %d was sent %s", id, token)
			}
		}
	}
}

// calm ends all trouble and movement, and waits for every client to be right.
func (s *system) calm() {
	s.quiet, s.StepTime, s.Disk.Slowest, s.Disk.Failing = true, 0, 0, 0
	if s.Server == nil {
		s.restart()
	}
	for _, c := range s.clients {
		c.NoUp, c.NoDown, c.OnPoll = false, false, nil
		if c.Network.Loss > bad.Loss {
			c.Network = bad
		}
		c.steer(0, 0)
	}
	s.do(func(tx *world.Tx) {
		for _, e := range tx.All() {
			if e.Account() == "" {
				e.Steer(move.Point{})
			}
		}
	})
	// A lost session takes a time-out to notice.
	for right, end := 0, s.Now+wire.Timeout+8000; right < 3; {
		s.Run(600)
		if err := errors.Join(s.audit(), s.auditTimers(), s.auditDoors(), s.auditEdits()); err == nil {
			right++
		} else if right = 0; s.Now > end {
			s.must(err)
		}
	}
	for _, c := range s.clients {
		if c.Gone && (!s.dismiss[c] || c.Closed == wire.Violation) {
			s.Fatalf("the client of %d is gone, for reason %d %q", c.ID, c.Closed, c.ClosedText)
		}
	}
	for line := range strings.Lines(s.log.String()) {
		if !strings.Contains(line, errPlanned.Error()) {
			s.Fatalf("the server logged %s", line)
		}
	}
	s.log.Reset()
}
