package world

import (
	"math"
	"slices"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/feed"
)

// publishEdits reports the zones whose edits changed, and gives each its next version.
func (w *World) publishEdits() {
	out := &w.news.out
	out.Edited, out.NewTilesets = emptied(out.Edited), emptied(out.NewTilesets)
	for _, z := range w.edits.stirred {
		z.isStirred = false
		var changes feed.EditList
		if z.version == 0 {
			changes = make(feed.EditList, 0, len(z.entries)) // all are new
		}
		changed := false
		for i := range z.entries {
			e := &z.entries[i]
			changed = changed || e.version > z.version
			if e.version > z.version && e.key.plane() < secretPlane {
				changes = append(changes, e.edit())
			}
		}
		if a := w.areaOf(z.sheet); len(changes) > 0 && a != nil && a.sheet.zone(z.at) == z {
			out.Edited = append(out.Edited, feed.Edited{Area: a.id, Zone: z.at, Changes: changes})
			if w.noteSpares(a, z, z.version) {
				out.NewTilesets = append(out.NewTilesets, a.id)
			}
		}
		if changed {
			z.version++
		}
	}
	w.edits.stirred = emptied(w.edits.stirred)
}

// noteSpares lets players have the tilesets that a zone's edits use after a version,
// and reports whether any is new to the area.
func (w *World) noteSpares(a *area, z *editedZone, after uint32) (added bool) {
	t, s := w.tilingOf(a.terrain), z.sheet
	var last patch.TilesetID
	for i := range z.entries {
		e := &z.entries[i]
		if e.version <= after || !e.isTile() || e.value.Tileset == last {
			continue
		}
		last = e.value.Tileset
		set := t.tileset(last)
		if set == nil || !set.Spare || slices.Contains(s.spares, set.TilesetRef) {
			continue
		}
		s.spares, added = append(slices.Clip(s.spares), set.TilesetRef), true
		if w.edits.revealed == nil {
			w.edits.revealed = map[string]bool{}
		}
		for _, hash := range append([]string{set.Asset}, set.Images...) {
			w.edits.revealed[hash] = true
		}
	}
	return added
}

// Reveals reports whether an edit has used the spare tileset of which an asset is a part.
func (w *World) Reveals(asset patch.Hash) bool { return w.edits.revealed[asset.String()] }

// EditsIn says what edits a view of whole live zones has. It is for Tick's publish
// function.
func (w *World) EditsIn(view feed.View) (versions []feed.EditsVersion) {
	a := w.atlas.byID[view.Area]
	if a == nil || a.sheet == nil {
		return nil
	}
	for key := range view.Zones {
		if z := a.sheet.zone(zoneAt(key.X, key.Y)); z != nil {
			if stamp := z.stamp(); !z.empty {
				versions = append(versions, stamp)
			}
		}
	}
	return versions
}

// SpareTilesets returns those outside the layout that an area's edits use. The list is
// never written to again.
func (w *World) SpareTilesets(area uint32) []patch.TilesetRef {
	if a := w.atlas.byID[area]; a != nil && a.sheet != nil {
		return a.sheet.spares
	}
	return nil
}

// EditsSince returns what a client lacks of a live zone's edits, given the version that
// it holds, and what it then has. A version that the zone never had counts as 0, after
// which the changes are all the edits.
func (w *World) EditsSince(mapName string, zone patch.Coord, version uint64) (from uint64, changes feed.EditList, now feed.EditsVersion) {
	z := &editedZone{at: zone}
	if a := w.atlas.published(mapName); a != nil && a.sheet.zone(zone) != nil {
		z = a.sheet.zone(zone)
	}
	if version > uint64(z.version) {
		version = 0
	}
	return version, z.since(uint32(version)), z.stamp()
}

// MayReadEdits reports whether an account may download the edits of a published map or
// an open instance. For an instance, it must be playing there.
func (w *World) MayReadEdits(account, mapName string) bool {
	a := w.atlas.byName[mapName] // so that asking unpacks no instance
	return a != nil && a.terrain != nil && (!a.instance || slices.ContainsFunc(w.directory.accounts[account], func(id ID) bool {
		e := w.online(id)
		return e != nil && e.area == a
	}))
}

// SurveyEdits describes a map's edits to an operator: those of the zones that touch a
// rectangle, or of all with the zero one. It returns false for no such map.
func (w *World) SurveyEdits(mapName string, within patch.Rect, limit int) (survey feed.EditSurvey, ok bool) {
	a := w.atlas.published(mapName)
	if a == nil || a.sheet == nil {
		return survey, a != nil
	}
	if within == (patch.Rect{}) {
		within = patch.Rect{X: math.MinInt32 / 2, Y: math.MinInt32 / 2, Width: math.MaxInt32, Height: math.MaxInt32}
	}
	survey.Tilesets = a.sheet.spares
	for _, z := range a.sheet.touching(within) {
		if limit <= 0 {
			survey.More = true
			break
		}
		if one := w.tilingOf(a.terrain).survey(z); len(one.Edited) > 0 {
			survey.Zones, limit = append(survey.Zones, one), limit-max(len(one.Edited), 64) // a zone has a cost of its own
		}
	}
	return survey, true
}

func (s *sheet) touching(r patch.Rect) []*editedZone {
	return keep(s.inOrder(), func(z *editedZone) bool {
		x, y := feed.TileOf(z.at, 0)
		common := intersection(r, patch.Rect{X: x, Y: y, Width: feed.ZoneSide, Height: feed.ZoneSide})
		return common.Width > 0 && common.Height > 0
	})
}

func (t *tiling) survey(z *editedZone) feed.SurveyedZone {
	s := feed.SurveyedZone{Zone: z.at, Edits: z.since(0)}
	add := func(list *[]uint16, cell uint16) {
		if n := len(*list); n == 0 || (*list)[n-1] != cell {
			*list = append(*list, cell)
		}
	}
	for i := range z.entries {
		e := &z.entries[i]
		cell, layer := e.key.cell(), patch.LayerID(e.key.plane())
		if !e.live() || !e.isTile() && e.key.plane() != forcedPlane {
			continue
		}
		add(&s.Edited, cell)
		x, y := feed.TileOf(z.at, cell)
		if e.isTile() {
			tile, shows := t.shown(z.entries[i:i+1], layer)
			base, _ := t.base(layer, x, y)
			if !shows || t.layer(layer) == nil || !holds(t.data.Bounds, x, y) {
				add(&s.Dormant, cell)
			} else if markOf(base) != e.under && base != tile {
				add(&s.Hiding, cell)
			}
		} else if base, _ := t.baseWall(x, y); uint32(base.all()) != e.under && uint32(base.all()) != e.value.Index {
			add(&s.Hiding, cell)
		}
	}
	return s
}
