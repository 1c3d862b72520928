package sim

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

func pick[T any](s *system, list []T) T { return list[s.Random.IntN(len(list))] }

func (s *system) note(what ...any) {
	if *trace {
		fmt.Println(append([]any{s.Now - s.options.Start}, what...)...)
	}
}

// somewhere favours the places where zones meet, warps lie and maps end.
func (s *system) somewhere() world.Place {
	spots := []world.Place{at(0, 0), at(0, 0), at(32, 32), at(-32, 0), at(64, -32), at(97, 20), {Map: "cave", Point: move.Point{X: 6, Y: 6}}}
	p := pick(s, spots)
	p.X, p.Y = p.X+s.Random.Float64()*8-4, p.Y+s.Random.Float64()*8-4
	return p
}

// happen makes one thing happen, to a client, the server or the world.
func (s *system) happen() {
	switch n := s.Random.IntN(100); {
	case n < 50:
		s.clientActs(pick(s, s.clients))
	case s.Server == nil:
		if n > 85 {
			s.note("start")
			s.restart()
		}
	case n < 90:
		_ = s.World.Run(func(tx *world.Tx) error { return s.change(tx, pick(s, tx.All())) }) // some fail as planned
	case n < 95:
		s.build()
	default:
		s.operate()
	}
}

func (s *system) clientActs(c *Client) {
	n := s.Random.IntN(30)
	s.note("client", c.ID, "does", n)
	switch speed := s.Random.Float64() * 12; {
	case n == 0:
		c.NoUp, c.NoDown = s.Random.IntN(3) > 0, s.Random.IntN(3) > 0
		s.After(s.Random.Int64N(4000), func() { c.NoUp, c.NoDown = false, false })
	case n == 1:
		pick(s, []func(){c.Readdress, c.ChangePort})()
	case !c.Playing():
	case n == 2 && speed < 3:
		s.dismiss[c] = true
		c.Leave()
	case n < 12:
		sin, cos := math.Sincos(s.Random.Float64() * 2 * math.Pi)
		c.OnPoll = nil
		c.Steer(c.Now(), move.Point{X: cos * speed, Y: sin * speed, Z: sin}.PerTick())
	case n < 16:
		heading := s.Random.Float64() * 2 * math.Pi
		c.OnPoll = func() {
			heading += 0.05
			sin, cos := math.Sincos(heading)
			c.Record(c.ServerTime(c.Now()), c.Me(c.Now()).Position.Add(move.Point{X: cos, Y: sin}.Scale(speed/20)))
		}
	case n < 18:
		c.OnPoll = nil
		c.WalkTo(c.Now(), c.Me(c.Now()).Position.Add(move.Point{X: speed - 6, Y: 3}).Vec(), 100)
	case n < 21:
		c.SetPose(c.Now(), move.Pose{Facing: move.Toward(speed), Animation: uint8(n)})
	default:
		s.must(c.Say(act.Name(), "0"))
	}
}

func (s *system) operate() {
	n := s.Random.IntN(30)
	s.note("the server does", n)
	switch {
	case n == 0 || n > 16 && n%2 == 1 && s.Disk.writing != nil:
		s.Crash()
	case n < 3:
		s.stop()
	case n < 6:
		s.Stall(s.Random.Int64N(2500))
	case n < 16:
		s.play(pick(s, s.characters))
	case n < 18:
		id := pick(s, s.characters)
		for _, c := range s.clients {
			s.dismiss[c] = s.dismiss[c] || c.ID == id
		}
		s.edit(id, func(e *world.Entity) { e.Kick("Out.") })
	case n < 20: // so much that a client falls behind, and needs a fresh state
		s.edit(pick(s, s.characters), func(e *world.Entity) {
			for range 5 {
				whisper.Send(e, large)
			}
		})
	case n < 22:
		s.StepTime = pick(s, []int64{0, 30, 120, 400})
	case n < 26:
		s.Disk.Slowest, s.Disk.Failing = pick(s, []int64{0, 40, 3000}), pick(s, []float64{0, 0.3, 1})
	default: // a crowd comes, and goes again
		var crowd []world.ID
		for place := s.somewhere(); len(crowd) < 15 && s.Maps[place.Map] != nil; {
			crowd = append(crowd, s.spawn(place))
			if n == 26 { // and is too much to be shown at once
				s.edit(crowd[len(crowd)-1], func(e *world.Entity) { badge.Set(e, large[:3000]) })
			}
		}
		s.After(s.Random.Int64N(8000), func() {
			for _, id := range crowd {
				if s.Server != nil && !s.quiet {
					s.do(func(tx *world.Tx) {
						// After a crash, an id that was never saved may be a coin's.
						if e := tx.Entity(id); e != nil && e.Kind() == "thing" {
							e.Remove()
						}
					})
				}
			}
		})
	}
}

// build edits, withdraws or restores a map. One always remains.
func (s *system) build() {
	name := pick(s, slices.Sorted(maps.Keys(s.Maps)))
	n := s.Random.IntN(8)
	s.note("map", name, "gets", n)
	switch {
	case n == 0 && len(s.Maps) > 1:
		s.withdrawn[name] = s.Maps[name]
		s.WithdrawMap(name)
	case n < 4 && len(s.withdrawn) > 0:
		name = pick(s, slices.Sorted(maps.Keys(s.withdrawn)))
		s.SetMap(s.withdrawn[name])
		delete(s.withdrawn, name)
	default:
		x, y := s.somewhere().Vec().Tile()
		m := Painted(s.Maps[name], n > 4, patch.Rect{X: x, Y: y, Width: 1 + s.Random.Int32N(3), Height: 1 + s.Random.Int32N(3)})
		if n == 7 {
			m.Bounds.Width += s.Random.Int32N(9) - 2
		}
		s.SetMap(m)
	}
}

// change is game code: it does a few things around an entity, and may then fail.
func (s *system) change(tx *world.Tx, e *world.Entity) error {
	if strings.HasPrefix(e.Kind(), "everacre.") { // the realm, or a post
		return nil
	}
	fails := s.Random.IntN(5) == 0
	if s.Random.IntN(4) == 0 {
		s.arrange(tx, e, tx.Entity(pick(s, s.characters)))
	}
	for n := 1 + s.Random.IntN(3); n > 0 && !e.Removed(); n-- {
		s.changeOnce(tx, e, fails)
	}
	if s.Random.IntN(10) == 0 && !e.Removed() {
		s.lodge(tx, e)
	}
	s.dig(tx, e)
	s.raiseBanner(e, fails)
	s.conspire(tx, e, fails)
	if !e.Removed() && s.Random.IntN(4) == 0 {
		s.workDoor(e)
	}
	if !fails {
		return nil
	}
	if s.note("which is undone"); s.Random.IntN(8) == 0 {
		panic(errPlanned)
	}
	return errPlanned
}

func (s *system) changeOnce(tx *world.Tx, e *world.Entity, fails bool) {
	s.tokens++
	public, private := fmt.Sprint("public-", s.tokens), fmt.Sprint("PRIVATE-", s.tokens)
	if fails {
		public, private = "UNDONE", "UNDONE"
	}
	entitle := func(token string, to *world.Entity) {
		if to != nil && !fails {
			if s.entitled[token] == nil {
				s.entitled[token] = map[world.ID]bool{}
			}
			s.entitled[token][to.ID()] = true
		}
	}
	character, thing := tx.Entity(pick(s, s.characters)), e.Account() == ""
	n := s.Random.IntN(26)
	s.note("entity", e.ID(), "at", e.Place(), "gets", n, "with", character.ID())
	switch {
	case n >= 22 || e.Kind() == coinKind:
		s.trade(tx, character)
	case n < 2:
		_ = e.Teleport(s.somewhere()) // whose map may be withdrawn
	case n == 2:
		_ = e.Teleport(character.Place())
	case n == 3:
		if name, err := tx.OpenInstance("cave"); err == nil {
			world.Location.Set(e, world.Place{Map: name, Point: move.Point{X: 8, Y: 8}})
		}
	case n == 4:
		tx.CloseInstance(e.Place().Map)
	case n == 5:
		badge.Set(e, public+strings.Repeat(".", s.Random.IntN(4)/3*3000))
	case n == 6:
		pick(s, []world.Component[string]{badge, purse}).Remove(e)
	case n < 9:
		purse.Set(e, private)
		secret.Set(e, "SECRET")
		entitle(private, e.Owner())
	case n == 9:
		whisper.Send(character, private)
		entitle(private, character)
		shout.Broadcast(e, public)
	case n < 12:
		if item, err := tx.Spawn(world.Spawn{Kind: "thing", Name: public, At: pick(s, []world.Place{{}, e.Place()})}); err == nil {
			item.SetOwner(character)
			purse.Set(item, private)
			entitle(private, character)
		}
	case n == 12:
		e.SetSpeed(s.Random.Float64() * 30)
	case n == 13:
		e.SetViewDistance(4 + s.Random.IntN(60))
	case n == 14:
		e.SetPose(move.Pose{Animation: uint8(s.tokens)})
	case n == 15:
		e.SetHeightRange(0, float64(s.Random.IntN(3)))
		e.SetSize(0.2 + s.Random.Float64())
	case !thing:
	case n < 18:
		owner := pick(s, []*world.Entity{nil, character, character})
		e.SetOwner(owner)
		token, _ := purse.Get(e)
		entitle(token, owner)
	case n == 18:
		s.must(e.Teleport(world.Place{}))
	case n == 19:
		e.Remove()
	default:
		e.Steer(move.Point{X: s.Random.Float64()*20 - 10, Y: s.Random.Float64()*20 - 10})
	}
}
