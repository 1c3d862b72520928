package world

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// GiveWay makes the game's handlers and kinds defaults, which those of a game that
// it is joined with replace.
func (g *Game) GiveWay() { g.givesWay = true }

// Join returns a game that plays several side by side, such as a program's and a
// script's. Their hooks run in the order of the games, any of which may be nil.
//
// It fails if two handle one message or define one kind, unless the earlier one
// gives way. Two may declare one component, for the same audience.
func Join(games ...*Game) (*Game, error) {
	j := &joiner{}
	for _, g := range games {
		if g != nil {
			j.add(g)
		}
	}
	if j.err != nil {
		return nil, j.err
	}
	return &j.game, nil
}

type joiner struct {
	game Game
	firm map[string]bool // the names that no later game may take, each after what it is
	err  error
}

func (j *joiner) add(g *Game) {
	a := j.game
	// With no keys, this stops compiling when a Game gains a field.
	j.game = Game{
		j.components(a.components, g.components),
		merged(j, g, "handle the message", a.handlers, g.handlers),
		merged(j, g, "define the kind", a.behaviors, g.behaviors),
		union(a.indexes, g.indexes),
		merged(j, g, "handle", a.appointments, g.appointments),
		merged(j, g, "handle the return of", a.returns, g.returns),
		slices.Concat(a.onStart, g.onStart),
		slices.Concat(a.onMapLoad, g.onMapLoad),
		slices.Concat(a.onInstance, g.onInstance),
		slices.Concat(a.onCreate, g.onCreate),
		slices.Concat(a.onDelete, g.onDelete),
		slices.Concat(a.onAdmit, g.onAdmit),
		slices.Concat(a.onJoin, g.onJoin),
		slices.Concat(a.onLeave, g.onLeave),
		slices.Concat(a.onTick, g.onTick),
		slices.Concat(a.onEnterArea, g.onEnterArea),
		slices.Concat(a.onLeaveArea, g.onLeaveArea),
		joinedTables(a.tables, g.tables),
		false,
	}
}

func union(a, b map[indexName]bool) map[indexName]bool {
	both := map[indexName]bool{}
	maps.Copy(both, a)
	maps.Copy(both, b)
	return both
}

// merged adds one of a game's tables to the joined one.
func merged[T any](j *joiner, g *Game, what string, joined, more map[string]T) map[string]T {
	if joined == nil {
		joined = map[string]T{}
	}
	if j.firm == nil {
		j.firm = map[string]bool{}
	}
	for _, name := range slices.Sorted(maps.Keys(more)) {
		claim := fmt.Sprintf("%s %q", what, name)
		if j.firm[claim] {
			j.err = errors.Join(j.err, errors.New("two games "+claim))
		}
		joined[name], j.firm[claim] = more[name], !g.givesWay
	}
	return joined
}

// components keeps the first declaration of each, whose type then checks an admin's JSON.
func (j *joiner) components(joined, more map[string]AnyComponent) map[string]AnyComponent {
	if joined == nil {
		joined = map[string]AnyComponent{}
	}
	for _, name := range slices.Sorted(maps.Keys(more)) {
		if joined[name] == nil {
			joined[name] = more[name]
		}
		if joined[name].seenBy() != more[name].seenBy() {
			j.err = errors.Join(j.err, fmt.Errorf("two games declare the component %q for different audiences", name))
		}
	}
	return joined
}
