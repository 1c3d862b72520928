package sim

import (
	"errors"
	"maps"
	"slices"

	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/api/internal/static"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

// savedEdits is the part of a Disk that holds edits.
type savedEdits map[string]map[patch.Coord][]byte

func (d savedEdits) commit(c *world.Changes) {
	for _, name := range c.DroppedEdits {
		delete(d, name)
	}
	for _, e := range c.Edits {
		if d[e.Map] == nil {
			d[e.Map] = map[patch.Coord][]byte{}
		}
		d[e.Map][e.Zone] = e.Data
	}
}

func (d savedEdits) load(w *world.World) {
	for _, name := range slices.Sorted(maps.Keys(d)) {
		for _, at := range slices.SortedFunc(maps.Keys(d[name]), patch.Coord.Compare) {
			if data := d[name][at]; data != nil {
				w.LoadEdits(world.ZoneEdits{Map: name, Zone: at, Data: data})
			}
		}
	}
}

// editsCache is a client's cache of edits, which outlives its sessions.
type editsCache struct {
	held map[placeZone]replica.HeldEdits

	Diffs, Refused int // the diffs that it got, and those of them that did not fit
}

type placeZone struct {
	place string
	at    patch.Coord
}

func (ec *editsCache) keep(place string, at patch.Coord, held replica.HeldEdits) {
	if ec.held == nil {
		ec.held = map[placeZone]replica.HeldEdits{}
	}
	ec.held[placeZone{place, at}] = held
}

// fetchEdits asks now for the edits that the client lacks, and has them half a round
// trip later. It reports whether the server gave them.
func (c *Client) fetchEdits() bool {
	played, cache := &c.Played, &c.EditsCache
	place, lacks := played.Place, played.Lacks()
	cached := func(at patch.Coord) replica.HeldEdits { return cache.held[placeZone{place, at}] }
	asked := false
	found, _, err := replica.FindEdits(place, lacks, cached, func(request static.EditsRequest) (reply static.EditsReply, err error) {
		if asked {
			cache.Refused++
		}
		asked = true
		return c.answerEdits(request)
	})
	if err != nil {
		return false
	}
	for _, at := range slices.SortedFunc(maps.Keys(found), patch.Coord.Compare) {
		c.sim.After(c.Network.RoundTrip.Milliseconds()/2, func() {
			cache.keep(place, at, found[at])
			played.Supply(at, lacks[at], found[at].Edits)
		})
	}
	return true
}

var errNotThere = errors.New("the player is not there")

func (c *Client) answerEdits(request static.EditsRequest) (reply static.EditsReply, err error) {
	w := c.sim.World
	var account string
	_ = w.Run(func(tx *world.Tx) error { account = tx.Entity(c.ID).Account(); return nil }) // one that is gone has none
	if !w.MayReadEdits(account, request.Map) {
		return reply, errNotThere
	}
	for _, held := range request.Zones {
		from, changes, now := w.EditsSince(request.Map, patch.Coord{X: held.X, Y: held.Y}, held.Version)
		p := static.EditsPatch{Kind: static.Snapshot, Digest: now.Digest.String()}
		if from > 0 {
			p.Kind = static.Diff
			c.EditsCache.Diffs++
		}
		if p.Data, err = static.EncodeEdits(changes); err != nil {
			return reply, err
		}
		reply.Zones = append(reply.Zones, p)
	}
	return reply, nil
}
