package cut

import (
	"cmp"
	"encoding/base32"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/everacre/everacre/patch"
)

// objects gives every object an id and its meaning, and puts those that players
// may see into zones.
func (c *cutter) objects() {
	c.identify()
	for _, l := range c.layers {
		var order int32
		for _, o := range l.Objects {
			e, hidden := o.Entity, l.private || private(o.Name)
			c.Summary.Objects[e.ID], c.Summary.Objects[e.Name] = true, true
			spawns := c.spawns(e)
			if !c.warp(l, o) && !c.markStart(o) && !spawns {
				c.blockObject(l, e)
			}
			if spawns {
				c.Rules.Spawns = append(c.Rules.Spawns, e.ID)
			}
			if spawns && hidden {
				c.Rules.Unseen = append(c.Rules.Unseen, e.ID)
			}
			e.Layer, e.Tile = l.id, c.renumber(e.Tile)
			c.Rules.Objects = append(c.Rules.Objects, e)
			if hidden {
				continue
			}
			// Only what is drawn has a rank, so that fewer edits disturb the rest.
			if l.Ordered && (e.Tile.Tileset != 0 || e.Shape == "text") {
				e.Order = order
				order++
			}
			// The live entity is drawn in its place.
			e.Props, e.Hidden = public(e.Props), e.Hidden || spawns
			at, _ := c.locate(floor(e.X), floor(e.Y))
			z := c.zone(at)
			z.Entities = append(z.Entities, e)
		}
	}
	for _, z := range c.Zones {
		slices.SortFunc(z.Entities, func(a, b patch.Entity) int { return cmp.Compare(a.ID, b.ID) })
	}
}

// identify makes ids unique. The public objects choose first, so that the
// server's own cannot change them.
func (c *cutter) identify() {
	taken, repeats := map[string]bool{}, map[string]int{}
	for _, secret := range []bool{false, true} {
		for _, l := range c.layers {
			for i := range l.Objects {
				o := &l.Objects[i]
				if secret != (l.private || private(o.Name)) {
					continue
				}
				if taken[o.ID] {
					c.Warn(o.Place, "give one of them another id", "two objects have the id %s", o.ID)
					o.ID = ""
				}
				if o.ID == "" {
					base := derivedID(o.Entity)
					for o.ID = base; taken[o.ID]; repeats[base]++ {
						o.ID = base + "-" + strconv.Itoa(repeats[base]+2)
					}
				}
				taken[o.ID] = true
			}
		}
	}
}

// derivedID names an object by what and where it is, which edits to other
// objects, to layers and to its own properties leave alone. It starts with a
// letter, and so is never one of Tiled's.
func derivedID(e patch.Entity) string {
	hash := patch.Sum(fmt.Appendf(nil, "%q %q %.2f %.2f", e.Type, e.Name, e.X, e.Y))
	hash[0] &= 0x7f
	return strings.ToLower(base32.StdEncoding.EncodeToString(hash[:5])[:6])
}

// spawns reports whether an object becomes a live entity.
func (c *cutter) spawns(e patch.Entity) (yes bool) {
	decided := false
	for name, value := range e.Props {
		if said, ok := truth(value); ok && !private(name) && c.s.SpawnProperties.Has(name) {
			yes, decided = yes || said, true
		}
	}
	return yes || !decided && c.s.SpawnTypes.Has(e.Type)
}
