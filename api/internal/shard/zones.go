package shard

import (
	"slices"

	"github.com/everacre/everacre/world/feed"
)

// zones are the live zones that are in some view.
type zones struct {
	live    map[feed.Zone]*zone
	levels  [feed.Levels]int // how many of them are of each level
	stirred []*zone          // those with something to say in this tick
}

// zone collects a live zone's changes during a tick, to encode them once.
type zone struct {
	// Each seat that has the zone in view is in one of these, in rising order. Only
	// those that were told of its entities get news of them. All get its events.
	told, untold []Seat

	isStirred  bool
	changes    []*feed.Change // of the entities that were here when the tick began
	events     []*feed.Event
	arrivals   []crossing
	departures []crossing
}

// crossing is an entity that came from, or went to, another zone. Those who
// know both zones need not hear of it.
type crossing struct {
	other  feed.Zone
	change *feed.Change
}

func (z *zone) list(told bool) *[]Seat {
	if told {
		return &z.told
	}
	return &z.untold
}

func (zs *zones) subscribe(seat Seat, key feed.Zone, told bool) {
	z := zs.live[key]
	if z == nil {
		z = &zone{}
		zs.live[key] = z
		zs.levels[key.Level]++
	}
	list := z.list(told)
	i, _ := slices.BinarySearch(*list, seat)
	*list = slices.Insert(*list, i, seat)
}

func (zs *zones) unsubscribe(seat Seat, key feed.Zone, told bool) {
	z := zs.live[key]
	list := z.list(told)
	i, _ := slices.BinarySearch(*list, seat)
	*list = slices.Delete(*list, i, i+1)
	if len(z.told)+len(z.untold) == 0 {
		delete(zs.live, key)
		zs.levels[key.Level]--
	}
}

// setTold moves a seat from one of a zone's lists to the other.
func (zs *zones) setTold(seat Seat, key feed.Zone, told bool) {
	zs.subscribe(seat, key, told)
	zs.unsubscribe(seat, key, !told)
}

// sort files a tick's changes and events under their zones, and returns those.
func (zs *zones) sort(t *feed.Tick) []*zone {
	for _, z := range zs.stirred {
		z.isStirred = false
		z.changes, z.events, z.arrivals, z.departures = z.changes[:0], z.events[:0], z.arrivals[:0], z.departures[:0]
	}
	clear(zs.stirred)
	zs.stirred = zs.stirred[:0]
	for level, count := range zs.levels {
		if count == 0 {
			continue
		}
		for i := range t.Changes {
			zs.sortChange(&t.Changes[i], uint8(level))
		}
		for i := range t.Events {
			if z := zs.stir(t.Events[i].At.Zone(uint8(level))); z != nil {
				z.events = append(z.events, &t.Events[i])
			}
		}
	}
	return zs.stirred
}

func (zs *zones) sortChange(c *feed.Change, level uint8) {
	from, to := c.From.Zone(level), c.To.Zone(level)
	changed, crossed := len(c.Legs)+len(c.Components) > 0, from != to
	if c.Handle != 0 && (changed || crossed) {
		if z := zs.stir(from); z != nil {
			if changed {
				z.changes = append(z.changes, c)
			}
			if crossed {
				z.departures = append(z.departures, crossing{to, c})
			}
		}
	}
	if crossed {
		if z := zs.stir(to); z != nil {
			z.arrivals = append(z.arrivals, crossing{from, c})
		}
	}
}

// stir returns a zone that has news, or nil if it is in no view.
func (zs *zones) stir(key feed.Zone) *zone {
	z := zs.live[key]
	if z != nil && !z.isStirred {
		z.isStirred, zs.stirred = true, append(zs.stirred, z)
	}
	return z
}
