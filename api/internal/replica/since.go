package replica

import (
	"maps"
	"slices"
)

// Since returns a new session's Events as they look to a caller that knew what
// the session before it held: only the differences between the two remain.
func (r *Replica) Since(old *Replica) (events []Event) {
	changes := func(kind EventKind, id uint64, before, after Components) {
		for _, name := range before.Differences(after) {
			events = append(events, Event{Kind: kind, ID: id, Name: name})
		}
	}
	for _, id := range idsOfBoth(old.Entities, r.Entities) {
		switch before, after := old.Entities[id], r.Entities[id]; {
		case before == nil:
			events = append(events, Event{Kind: Entered, ID: id})
		case after == nil:
			events = append(events, Event{Kind: Left, ID: id})
		default:
			changes(Changed, id, before.Components, after.Components)
		}
	}
	for _, id := range idsOfBoth(old.Owned, r.Owned) {
		changes(OwnedChanged, id, old.Owned[id], r.Owned[id])
	}
	events = append(events, r.Items.since(old.Items, ItemChanged)...)
	events = append(events, r.Shared.since(old.Shared, SharedChanged)...)
	for _, e := range r.Events {
		if e.Kind == ItemChanged || e.Kind == SharedChanged {
			continue
		}
		if e.Kind >= Received && (e.Kind != MapChanged || r.Map != old.Map || r.Instance != old.Instance) {
			events = append(events, e)
		}
	}
	return events
}

func idsOfBoth[T any](a, b map[uint64]T) []uint64 {
	ids := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(ids)
	return slices.Compact(ids)
}
