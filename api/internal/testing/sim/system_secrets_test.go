package sim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// The system hides entities, shares them and moves characters among clubs. It keeps
// its own account of that in a component, and checks each operation against it.

var clubs = []string{"red", "green", "blue"}

// intent is what the game asked for an entity.
type intent struct {
	Chosen, Hidden    bool
	ShownTo           []world.ID
	ShownToClub       string
	Clubs, SharedWith []string
}

var intended = world.NewComponent[intent]("intended", world.Server)

// intents leaves out the entities that have none.
type intents map[world.ID]intent

func intentsOf(entities []*world.Entity) intents {
	all := intents{}
	for _, e := range entities {
		i, has := intended.Get(e)
		if !i.Chosen && strings.HasPrefix(e.Name(), "_") {
			i.Hidden, has = true, true
		}
		if has {
			all[e.ID()] = i
		}
	}
	return all
}

func (all intents) shows(entity, player world.ID) bool {
	i := all[entity]
	return !i.Hidden || entity == player || slices.Contains(i.ShownTo, player) || slices.Contains(all[player].Clubs, i.ShownToClub)
}

func (all intents) shares(entity, player world.ID) bool {
	return slices.ContainsFunc(all[entity].SharedWith, func(club string) bool { return slices.Contains(all[player].Clubs, club) })
}

// secrets are the intents as each tick ended.
type secrets struct {
	history []intentsFrom
	server  *Server // whose world the last were read from, or nil if they are outdated

	lastTick int64

	hiddenOps, sharedOps int // that clients were rightly sent
}

type intentsFrom struct {
	tick int64
	intents
}

func (s *system) addSecrets(g *world.Game) {
	g.Declare(intended)
	g.OnTick(func(tx *world.Tx) error {
		k, tick := &s.secrets, s.Now/move.TickMillis
		// A server that restarts at once runs a tick again, whose first run clients have yet to hear of.
		if k.server != s.Server && k.lastTick < tick {
			k.history, k.server = append(k.history, intentsFrom{tick, intentsOf(tx.All())}), s.Server
		}
		k.lastTick = tick
		return nil
	})
}

func (k *secrets) at(tick int64) intents {
	for _, from := range slices.Backward(k.history) {
		if from.tick <= tick {
			return from.intents
		}
	}
	return nil
}

// conspire is the end of a hook: it changes who may know of an entity, and then
// tells those who may.
func (s *system) conspire(tx *world.Tx, e *world.Entity, fails bool) {
	n := s.Random.IntN(24)
	if n >= 12 || e.Removed() {
		return
	}
	club, character := pick(s, clubs), tx.Entity(pick(s, s.characters))
	if n >= 8 {
		e = character
	}
	s.note("entity", e.ID(), "gets the secret", n, "with", club, "and", character.ID())
	i, _ := intended.Get(e)
	if n < 5 {
		i.Chosen, i.Hidden, i.ShownTo, i.ShownToClub = true, true, nil, ""
	}
	switch {
	case n < 2:
		chosen := []*world.Entity{character, tx.Entity(pick(s, s.characters)), character}[:s.Random.IntN(4)]
		e.ShowOnlyTo(chosen)
		i.ShownTo = each(chosen, (*world.Entity).ID)
	case n == 2:
		e.ShowOnlyToGroup(club)
		i.ShownToClub = club
	case n < 5:
		e.ShowToAll()
		i.Hidden = false
	case n < 8:
		i.SharedWith = []string{club, pick(s, clubs)}[:s.Random.IntN(3)]
		e.ShareWith(i.SharedWith)
	case slices.Contains(i.Clubs, club):
		e.LeaveGroup(club)
		i.Clubs = slices.DeleteFunc(i.Clubs, func(c string) bool { return c == club })
	default:
		e.JoinGroup(club)
		i.Clubs = append(i.Clubs, club)
	}
	intended.Set(e, i)
	s.secrets.server = nil

	all := intentsOf(append(each(s.characters, tx.Entity), e))
	token := func(may func(player world.ID) bool) string {
		if fails {
			return "UNDONE"
		}
		s.tokens++
		token := fmt.Sprint("PRIVATE-", s.tokens)
		s.entitled[token] = map[world.ID]bool{}
		for _, id := range s.characters {
			s.entitled[token][id] = may(id)
		}
		return token
	}
	shout.Broadcast(e, token(func(id world.ID) bool { return all.shows(e.ID(), id) }))
	shout.SendToGroup(tx, club, token(func(id world.ID) bool { return slices.Contains(all[id].Clubs, club) }))
}

// raiseBanner changes what only an entity's owner and clubs get.
func (s *system) raiseBanner(e *world.Entity, fails bool) {
	switch n := s.Random.IntN(8); {
	case n > 2 || e.Removed():
	case n == 0:
		banner.Remove(e)
	case fails:
		banner.Set(e, "UNDONE")
	default:
		banner.Set(e, fmt.Sprint("members-", s.Random.IntN(1000)))
	}
}

// censor follows one client's operations, and fails on any about an entity that was
// not for it in that tick.
type censor struct {
	*system
	player world.ID
	tick   int64
	known  map[uint32]*censored // by handle
}

type censored struct {
	id   world.ID
	last move.Leg
}

func (c *censor) read(op wire.Op, body []byte) {
	if op != wire.OpOwned && op != wire.OpShared && strings.Contains(string(body), "members-") {
		c.Fatalf("the client of %d was sent a banner in operation %d", c.player, op)
	}
	switch op {
	case wire.OpTick:
		n, err := wire.ReadNumber(body)
		c.must(err)
		if c.tick += int64(n); n >= epoch/move.TickMillis { // a new session
			c.tick, c.known = int64(n), map[uint32]*censored{}
		}
	case wire.OpEnter:
		e, err := wire.ReadEnter(body, c.tick)
		c.must(err)
		c.known[e.Handle] = &censored{world.ID(e.ID), e.Track.Last()}
		c.check(e.Handle)
	case wire.OpComponents:
		handle, _, err := wire.ReadComponents(body)
		c.must(err)
		c.check(handle)
	case wire.OpMoves:
		c.must(wire.ReadMoves(body, c.tick, c))
	case wire.OpShared:
		change, err := wire.ReadOwned(body)
		c.must(err)
		if !change.Lost && !c.secrets.at(c.tick).shares(world.ID(change.ID), c.player) {
			c.Fatalf("the client of %d was sent %d, which is not shared with it", c.player, change.ID)
		}
		c.secrets.sharedOps++
	}
}

func (c *censor) check(handle uint32) {
	all, id := c.secrets.at(c.tick), c.known[handle].id
	if !all.shows(id, c.player) {
		c.Fatalf("the client of %d was told of %d, which is hidden from it", c.player, id)
	}
	if all[id].Hidden {
		c.secrets.hiddenOps++
	}
}

func (c *censor) LastLeg(handle uint32) (move.Leg, bool) {
	if e := c.known[handle]; e != nil {
		return e.last, true
	}
	return move.Leg{}, false
}

func (c *censor) AddLeg(handle uint32, leg move.Leg) {
	c.known[handle].last = leg
	c.check(handle)
}

// auditSecrets checks that the world has kept what the game asked for.
func (s *system) auditSecrets() {
	s.do(func(tx *world.Tx) {
		all := intentsOf(tx.All())
		for _, id := range s.characters {
			player := tx.Entity(id)
			for _, club := range clubs {
				if slices.Contains(tx.Members(club), player) != slices.Contains(all[id].Clubs, club) {
					s.Fatalf("%d should be in %v, and the members of %s disagree", id, all[id].Clubs, club)
				}
			}
			for _, e := range tx.All() {
				if e.ShownTo(player) != all.shows(e.ID(), id) || slices.ContainsFunc(e.SharedWith(), player.InGroup) != all.shares(e.ID(), id) {
					s.Fatalf("%d has %s for %d, who has %s", e.ID(), e.Components(), id, player.Components())
				}
			}
		}
	})
}
