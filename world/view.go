package world

import (
	"cmp"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/feed"
)

const (
	defaultViewDistance = 32
	minViewDistance     = 4
	maxViewDistance     = 128

	// viewMargin is how many tiles further than it must a player keeps listening,
	// so that pacing along a border does not subscribe it over and over.
	viewMargin = 4

	// crowdTicks is the time between two counts of a view. A narrower view is
	// announced at one count and takes effect at the next.
	crowdTicks = 10
)

// view is what a player listens to.
type view struct {
	wide  feed.View // what it would be with no crowd, which keeps NPCs awake
	sight feed.Sight

	level, promised uint8
}

// span returns the zones at a level that a player's distance touches, keeping
// those of an old view that are within the margin.
func span(e *Entity, level uint8, old feed.View) feed.View {
	at, shift := e.spot(), feed.ZoneShift-level
	distance, margin := e.sightAt(level), int32(viewMargin>>level)
	keepOld := old.Area == at.Area && old.Level == level
	axis := func(at, oldMin, oldMax, first, length int32) (low, high int32) {
		down := func(tile int32) int32 { return tile >> shift << shift }
		up := func(tile int32) int32 { return down(tile) + 1<<shift }
		low, high = down(at-distance), up(at+distance)
		if keepOld {
			low = min(max(oldMin, down(at-distance-margin)), low)
			high = max(min(oldMax, up(at+distance+margin)), high)
		}
		return max(low, down(min(first, at))), min(high, up(max(first+length-1, at)))
	}
	var bounds patch.Rect
	if e.area.terrain != nil {
		bounds = e.area.data.Bounds
	}
	v := feed.View{Area: at.Area, Level: level}
	v.MinX, v.MaxX = axis(at.X, old.MinX, old.MaxX, bounds.X, bounds.Width)
	v.MinY, v.MaxY = axis(at.Y, old.MinY, old.MaxY, bounds.Y, bounds.Height)
	return v
}

func (e *Entity) sightAt(level uint8) int32 {
	return cmp.Or(e.viewDistance, defaultViewDistance) >> level
}

// look brings a player's view up to date, and tells it of any change.
func (w *World) look(e *Entity) {
	v := &e.player.view
	arrived := v.wide.Area != e.area.id
	w.listen(v, e.area, span(e, 0, v.wide))
	if arrived {
		for v.level = 0; v.level+1 < feed.Levels && w.crowded(e, span(e, v.level, feed.View{})); {
			v.level++
		}
		v.promised = v.level
	}
	sight := v.sight
	sight.View, sight.Distance = v.wide, e.sightAt(v.promised)
	sight.Wide = v.wide
	if v.level > 0 {
		sight.View = span(e, v.level, v.sight.View)
	}
	if e.area.terrain != nil {
		data := e.area.data
		minX, _ := patch.Locate(v.wide.MinX, data.ZoneSize)
		minY, _ := patch.Locate(v.wide.MinY, data.ZoneSize)
		maxX, _ := patch.Locate(v.wide.MaxX-1, data.ZoneSize)
		maxY, _ := patch.Locate(v.wide.MaxY-1, data.ZoneSize)
		sight.Map, sight.Instance, sight.Revision = data.Name, e.area.asInstance(), data.Revision
		sight.Zones = patch.Rect{X: minX, Y: minY, Width: maxX - minX + 1, Height: maxY - minY + 1}
	}
	if sight != v.sight {
		v.sight = sight
		e.notice()
	}
}

// listen moves a view's hold on the zones around it, and wakes their entities.
func (w *World) listen(v *view, a *area, wide feed.View) {
	if wide == v.wide {
		return
	}
	for added := range wide.Zones {
		if v.wide.Has(added.Spot) {
			continue
		}
		z := a.zone(zoneAt(added.X, added.Y))
		if z.listeners++; z.listeners == 1 {
			for _, e := range w.unpackZone(z) {
				w.wake(e)
			}
		}
	}
	left := w.atlas.byID[v.wide.Area] // nil for an instance that has closed
	for dropped := range v.wide.Zones {
		if left != nil && !wide.Has(dropped.Spot) {
			z := left.zones[zoneAt(dropped.X, dropped.Y)]
			z.listeners--
			z.dropIfUnused()
		}
	}
	v.wide = wide
}

// countCrowds narrows and widens the views of this tick's share of the players.
func (w *World) countCrowds() {
	if w.options.Crowd == 0 {
		return
	}
	for i := int(w.tick % crowdTicks); i < len(w.players.list); i += crowdTicks {
		e := w.players.list[i]
		v := &e.player.view
		switch {
		case !e.exists || v.wide.Area != e.area.id:
			continue
		case v.promised > v.level:
			v.level = v.promised
		case v.level+1 < feed.Levels && w.crowded(e, v.sight.View):
			v.promised++
		case v.level > 0 && e.area.count(span(e, v.level-1, v.wide)) < (w.options.Crowd+1)/2:
			v.level--
			v.promised--
		default:
			continue
		}
		w.markChanged(e)
	}
}

func (w *World) crowded(e *Entity, v feed.View) bool {
	const most = 4 << feed.ZoneShift // tiles along the side of a default view
	sparse := e.area.denseZones == 0 && v.MaxX-v.MinX <= most && v.MaxY-v.MinY <= most
	return w.options.Crowd > 0 && !sparse && e.area.count(v) > w.options.Crowd
}

// denseZone is how many entities a zone must have for 4 by 4 such to be a crowd.
func (w *World) denseZone() int { return w.options.Crowd/16 + 1 }

// count returns the number of entities in a view that all can see.
func (a *area) count(v feed.View) (n int) {
	a.eachZone(v.MinX, v.MinY, v.MaxX-1, v.MaxY-1, func(z *zone) {
		for cell, count := range z.cells {
			x, y := z.at.X<<feed.ZoneShift+int32(cell&3)<<cellShift, z.at.Y<<feed.ZoneShift+int32(cell>>2)<<cellShift
			if v.Level == 0 || v.Has(feed.Spot{Area: a.id, X: x, Y: y}) {
				n += int(count)
			}
		}
	})
	return n
}
