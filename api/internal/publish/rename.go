package publish

import (
	"cmp"
	"slices"

	"github.com/everacre/everacre/content"
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
)

// Rename moves maps in one transaction, and then in the world in one step.
func (p sink) Rename(moves []content.Move) error {
	p.writing.Lock()
	defer p.writing.Unlock()
	if p.store.RenameDivides() {
		return p.dividing(func() error { return p.rename(moves) })
	}
	return p.rename(moves)
}

func (p *Publisher) rename(moves []content.Move) error {
	stored := make([]store.MapMove, len(moves))
	for i, move := range moves {
		stored[i] = store.MapMove(move)
	}
	renaming, err := p.store.Rename(p.running, stored)
	if err != nil {
		if p.running.Err() == nil {
			p.log.Error("cannot rename maps; nothing is published until that works, and it will be tried again", "error", err)
		}
		return err
	}
	for _, move := range moves {
		if move.Withdraw {
			p.log.Info("put a map aside, since another took its name", "map", move.From, "now", move.To)
		} else {
			p.log.Info("a map has a new name", "map", move.To, "was", move.From)
		}
	}
	before, after := p.reloadRenamed(moves, renaming.Names)
	data := make([]*world.MapData, len(after))
	for i, m := range after {
		data[i] = m.data
	}
	p.served.swap(before, after)
	if p.options.Rename != nil {
		p.options.Rename(renaming, data)
	}
	p.announce(before, after)
	return nil
}

// reloadRenamed returns the served maps that a renaming outdates, and what is
// served in their place.
func (p *Publisher) reloadRenamed(moves []content.Move, names map[string]string) (before, after []*Map) {
	aside := map[string]bool{}
	for _, move := range moves {
		aside[move.From] = move.Withdraw
	}
	for _, old := range p.Maps() {
		if names[old.Name] == "" && !leadsTo(&old.data.Rules, names) {
			continue
		}
		before = append(before, old)
		if aside[old.Name] {
			continue
		}
		name := cmp.Or(names[old.Name], old.Name)
		if m, err := p.load(name, old); err == nil {
			after = append(after, m)
		} else {
			p.behind[name] = true
			p.log.Error("cannot serve a map after a rename", "map", name, "error", err)
		}
	}
	return before, after
}

func leadsTo(rules *world.Rules, names map[string]string) bool {
	return slices.ContainsFunc(rules.Warps, func(w world.Warp) bool { return names[w.Map] != "" }) ||
		slices.ContainsFunc(rules.Neighbours, func(n world.Neighbour) bool { return names[n.Map] != "" })
}

func (p *Publisher) announce(before, after []*Map) {
	revisions := make(map[string]uint64, len(before))
	for _, old := range before {
		if revisions[old.Name] = old.Revision; p.Map(old.Name) == nil {
			p.events.send("revision", revisionEvent{old.Name, old.Revision, true})
		}
	}
	for _, m := range after {
		if revisions[m.Name] != m.Revision {
			p.events.send("revision", revisionEvent{Map: m.Name, Revision: m.Revision})
		}
	}
}
