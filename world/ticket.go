package world

import (
	"fmt"
	"slices"
)

// An instance with a key lives in its map's shard, so that there is only one. Another
// shard gets a ticket for it: an area that stands for it until the end of the tick.

// ticketFor returns the name of a ticket.
func (w *World) ticketFor(spec Instance, shard string) string {
	t := w.atlas.template(spec.Map)
	if spec.Width > 0 {
		t = newTerrain(blank(t.data, int32(spec.Width), int32(spec.Height)))
	}
	a := w.atlas.newArea(fmt.Sprintf("_to%d/%s", w.atlas.lastID+1, spec.Map))
	a.terrain, a.foreign, a.ticket = t, shard, &spec
	w.atlas.add(a)
	w.border.tickets = append(w.border.tickets, a)
	return a.name
}

func (w *World) dropTickets() {
	b := &w.border
	b.tickets = keep(b.tickets, func(a *area) bool {
		used := slices.ContainsFunc(b.leaving, func(e *Entity) bool { return e.area == a })
		if !used {
			w.atlas.drop(a)
		}
		return used
	})
}

// bind notes that an entity is on a ticket.
func (n *note) bind(e *Entity) {
	spec := *e.area.ticket
	i := slices.IndexFunc(n.Entrances, func(en entrance) bool { return en.Instance.Map == spec.Map && en.Instance.Key == spec.Key })
	if i < 0 {
		i, n.Entrances = len(n.Entrances), append(n.Entrances, entrance{Instance: spec})
	}
	n.Entrances[i].Bound = append(n.Entrances[i].Bound, bound{e.id, e.body.Position, e.endsWithInstance()})
}

func (en entrance) run(tx *Tx) error {
	name, err := tx.Instance(en.Instance)
	if err != nil {
		return err
	}
	a, err := tx.w.destination(Place{Map: name})
	for _, b := range en.Bound {
		if e := tx.w.entity(b.ID); e != nil && err == nil {
			if b.Made {
				e.edit().placings = 0 // as if it had been made there
			}
			e.putAt(a, b.At)
		}
	}
	return err
}

// ending closes or deletes an instance for another shard. Its map is the letter's, which
// follows a renaming.
type ending struct {
	Key    string `json:"key"`
	Delete bool   `json:"delete,omitempty"`
}

// endByLetter has another shard end an instance, if a name is a ticket's.
func (w *World) endByLetter(name string, forGood bool) {
	if a := w.atlas.byName[name]; a != nil && a.ticket != nil {
		w.later(func() { w.send(Letter{Map: a.ticket.Map}, note{Ending: &ending{a.ticket.Key, forGood}}) })
	}
}

func (e *ending) run(tx *Tx, mapName string) {
	switch name, ok := tx.FindInstance(mapName, e.Key); {
	case !ok:
	case e.Delete:
		tx.DeleteInstance(name)
	default:
		tx.CloseInstance(name)
	}
}
