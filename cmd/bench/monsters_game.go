package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/VictoriaMetrics/metrics"

	"github.com/everacre/everacre/world"
)

// A monster strolls about its den. It chases a player that it sees, strikes, and
// is struck back. When it dies, another takes its place in the den.
const (
	monsterKind  = "monster"
	monsterThink = 250 * time.Millisecond

	sight, reach, strollRadius = 6, 1.5, 4 // in tiles
	strollSpeed, chaseSpeed    = 1.5, 5
	strollOdds                 = 12 // thoughts for each stroll
	blowPause                  = time.Second

	playerPoints, monsterPoints, hardestBlow = 100, 30, 12
)

type hitPoints struct {
	Now int `json:"now"`
	Max int `json:"max"`
}

type monsterMind struct {
	Home     world.Place `json:"home"`
	Prey     world.ID    `json:"prey,omitzero"`
	Goal     world.Point `json:"goal,omitzero"` // where the prey was when its path was found
	NextBlow time.Time   `json:"next_blow,omitzero"`
}

type blow struct {
	By     world.ID `json:"by"`
	Damage int      `json:"damage"`
}

var (
	health = world.NewComponent[hitPoints]("health", world.Everyone)
	mind   = world.NewComponent[monsterMind]("mind", world.Server)
	struck = world.NewMessage[blow]("struck")
)

// monsters has the counters that show what the game did.
type monsters struct{ thoughts, chases, blows, deaths *metrics.Counter }

// addMonsters adds the rules, and a cue that fills the dens and names their maps.
func addMonsters(g *game, count int) {
	m := monsters{
		thoughts: g.counters.NewCounter("thoughts"), chases: g.counters.NewCounter("chases"),
		blows: g.counters.NewCounter("blows"), deaths: g.counters.NewCounter("deaths"),
	}
	g.Declare(health, mind)
	g.Define(world.PlayerKind, world.Behavior{OnSpawn: func(_ *world.Tx, player *world.Entity) error {
		health.Set(player, hitPoints{playerPoints, playerPoints})
		return nil
	}})
	g.Define(monsterKind, world.Behavior{
		Sight: sight, Sees: []string{world.PlayerKind}, OnSee: notice, OnLose: forget,
		Think: m.think, ThinkEvery: monsterThink,
	})
	g.cue = func(tx *world.Tx) (any, error) { return populate(tx, count) }
}

// den is an area in which a builder wants a monster.
type den struct {
	name          string
	corner        world.Place
	width, height float64
}

// findDens lists each object of the type "spawn" once for each of its max_beings.
func findDens(tx *world.Tx) (dens []den, maps []string) {
	for _, name := range tx.Maps() {
		for _, o := range tx.Objects(name) {
			if o.Type == "spawn" {
				beings, _ := strconv.Atoi(fmt.Sprint(o.Props["max_beings"]))
				d := den{o.Name, world.Place{Map: name, Point: world.Point{X: o.X, Y: o.Y}}, o.Width, o.Height}
				dens = append(dens, slices.Repeat([]den{d}, max(beings, 1))...)
				maps = append(maps, name)
			}
		}
	}
	return dens, slices.Compact(maps)
}

func populate(tx *world.Tx, count int) (maps []string, err error) {
	dens, maps := findDens(tx)
	for tries := 100 * count; count > 0; tries-- {
		if tries == 0 || len(dens) == 0 {
			return nil, errors.New("the maps have no spawn area with free tiles")
		}
		d := dens[tx.Rand().IntN(len(dens))]
		home := d.corner
		home.X = float64(int(home.X+tx.Rand().Float64()*d.width)) + 0.5
		home.Y = float64(int(home.Y+tx.Rand().Float64()*d.height)) + 0.5
		if tx.Solid(home) {
			continue
		}
		if err := spawnMonster(tx, d.name, home); err != nil {
			return nil, err
		}
		count--
	}
	return maps, nil
}

func spawnMonster(tx *world.Tx, name string, home world.Place) error {
	monster, err := tx.Spawn(world.Spawn{Kind: monsterKind, Name: name, At: home})
	if err != nil {
		return err
	}
	health.Set(monster, hitPoints{monsterPoints, monsterPoints})
	mind.Set(monster, monsterMind{Home: home})
	return nil
}

func notice(_ *world.Tx, self, other *world.Entity) error {
	if state, _ := mind.Get(self); state.Prey == 0 {
		state.Prey = other.ID()
		mind.Set(self, state)
	}
	return nil
}

func forget(_ *world.Tx, self, other *world.Entity) error {
	if state, _ := mind.Get(self); state.Prey == other.ID() {
		mind.Set(self, monsterMind{Home: state.Home})
	}
	return nil
}

func (m monsters) think(tx *world.Tx, self *world.Entity) error {
	m.thoughts.Inc()
	state, _ := mind.Get(self)
	switch prey := tx.Entity(state.Prey); {
	case prey == nil:
		stroll(tx, self, state.Home)
	case self.Distance(prey) > reach:
		m.chase(self, prey, state)
	case !tx.Now().Before(state.NextBlow):
		return m.fight(tx, self, prey, state)
	}
	return nil
}

func stroll(tx *world.Tx, self *world.Entity, to world.Place) {
	if self.Walking() || tx.Rand().IntN(strollOdds) > 0 {
		return
	}
	to.X += (2*tx.Rand().Float64() - 1) * strollRadius
	to.Y += (2*tx.Rand().Float64() - 1) * strollRadius
	if !tx.Solid(to) {
		self.SetSpeed(strollSpeed)
		self.WalkTo(to.Point)
	}
}

func (m monsters) chase(self, prey *world.Entity, state monsterMind) {
	if self.Walking() && state.Goal.Distance(prey.Position()) < reach {
		return
	}
	m.chases.Inc()
	state.Goal = prey.Position()
	self.SetSpeed(chaseSpeed)
	if !self.WalkTo(state.Goal) {
		state = monsterMind{Home: state.Home}
	}
	mind.Set(self, state)
}

func (m monsters) fight(tx *world.Tx, self, prey *world.Entity, state monsterMind) error {
	self.Steer(world.Point{})
	state.NextBlow = tx.Now().Add(blowPause)
	mind.Set(self, state)
	if !m.strike(tx, self, prey) {
		health.Set(prey, hitPoints{playerPoints, playerPoints})
	}
	if m.strike(tx, prey, self) {
		return nil
	}
	m.deaths.Inc()
	name := self.Name()
	self.Remove()
	return spawnMonster(tx, name, state.Home)
}

// strike reports whether the victim survives.
func (m monsters) strike(tx *world.Tx, by, victim *world.Entity) bool {
	m.blows.Inc()
	damage := 1 + tx.Rand().IntN(hardestBlow)
	points, _ := health.Get(victim)
	points.Now -= damage
	health.Set(victim, points)
	struck.Broadcast(victim, blow{by.ID(), damage})
	return points.Now > 0
}
