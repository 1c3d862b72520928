package replica

import "github.com/everacre/everacre/world/feed"

// Distant is an entity that the player gets at any distance.
type Distant struct {
	Kind, Name string
	Components Components
}

// Distants are such entities by id.
type Distants map[uint64]Distant

// apply reports whether the change was for an entity that is, or was, in the map.
func (d Distants) apply(change feed.Owned) bool {
	e, held := d[change.ID]
	switch {
	case change.Lost:
		delete(d, change.ID)
		return held
	case change.First:
		e = Distant{Kind: change.Kind, Name: change.Name}
	case !held:
		return false
	}
	e.Components = e.Components.with(change.Components)
	d[change.ID] = e
	return true
}

// since returns an event for each entity that came, changed or went.
func (d Distants) since(old Distants, kind EventKind) (events []Event) {
	for _, id := range idsOfBoth(old, d) {
		before, had := old[id]
		after, has := d[id]
		if had != has || before.Components.Differences(after.Components) != nil {
			events = append(events, Event{Kind: kind, ID: id})
		}
	}
	return events
}

func (r *Replica) applyDistant(d Distants, change feed.Owned, kind EventKind) {
	if d.apply(change) {
		r.batch.events = append(r.batch.events, Event{Kind: kind, ID: change.ID})
	}
}
