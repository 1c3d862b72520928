package world

import (
	"fmt"
	"maps"
	"slices"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/feed"
)

// MaxEditsInHook bounds the cells that one hook sets, counting each layer's.
const MaxEditsInHook = 1 << 21

// ZoneEdits are the edits of 32 by 32 tiles of a map or an instance, as they are saved.
type ZoneEdits struct {
	Map  string
	Zone patch.Coord
	Data []byte // nil if none is left; shared, so never written to
}

// edits is what play has changed of the maps.
type edits struct {
	// Sheets go by their areas' names, and are loaded before those have a terrain.
	sheets  map[string]*sheet
	decoded decoded
	scratch []cellEntry

	// revealed holds the hashes of the spare tilesets and images that players may have.
	revealed map[string]bool

	journal []journalEntry // how to undo the open hook
	spent   int            // of its MaxEditsInHook
	run     editRun

	reblocking bool // collision is following a new base, which is no part of a hook

	stirred  []*editedZone // clients have yet to be told
	unsaved  []*editedZone
	dropped  []string // names whose saved edits must go
	released []*sheet // to be packed, or forgotten, at the next save
}

// sheet is the edits of one area. They rest as their saved bytes until first use.
type sheet struct {
	name      string
	packed    []ZoneEdits
	zones     map[patch.Coord]*editedZone // nil while it is packed
	transient bool                        // it is never saved

	spares []patch.TilesetRef // the tilesets outside the layout that it uses; shared
	last   *editedZone        // most often the next that is wanted
}

// editRun says how far the open hook had come after its last edit.
type editRun struct {
	area                 *area
	undos                int
	attempt, lastAttempt uint64
}

type journalEntry struct {
	zone *editedZone
	old  cellEntry
}

// LoadEdits adds saved edits. Load all before the first map or tick.
func (w *World) LoadEdits(saved ZoneEdits) {
	s := w.edits.sheetNamed(saved.Map)
	saved.Map = s.name // one string serves all
	s.packed = append(s.packed, saved)
}

func (es *edits) sheetNamed(name string) *sheet {
	s := es.sheets[name]
	if s == nil {
		if es.sheets == nil {
			es.sheets = map[string]*sheet{}
		}
		s = &sheet{name: name}
		es.sheets[name] = s
	}
	return s
}

// bindEdits lays an area's edits over its terrain. Call it whenever that is set.
func (w *World) bindEdits(a *area) {
	a.sheet = w.edits.sheets[a.name]
	if a.sheet == nil {
		return
	}
	w.unpackSheet(a.sheet)
	a.sheet.spares = nil
	t, zones := w.tilingOf(a.terrain), a.sheet.inOrder()
	for _, z := range zones {
		if basis := t.basis(z.at); basis != z.basis {
			w.reblockZone(a, z)
			z.basis = basis
			w.edits.markUnsaved(z)
		}
	}
	for _, z := range zones {
		w.noteSpares(a, z, 0)
		for _, e := range z.entries {
			if e.live() && !e.isTile() {
				x, y := feed.TileOf(z.at, e.key.cell())
				w.showWall(a, x, y)
			}
		}
	}
}

// sheetOf returns the edits of an area that is about to have some.
func (w *World) sheetOf(a *area) *sheet {
	if a.sheet == nil {
		a.sheet = w.edits.sheetNamed(a.name)
	}
	w.unpackSheet(a.sheet)
	a.sheet.transient = a.temporary()
	return a.sheet
}

func (w *World) unpackSheet(s *sheet) {
	if s.zones != nil {
		return
	}
	s.zones = make(map[patch.Coord]*editedZone, len(s.packed))
	for _, saved := range s.packed {
		z := &editedZone{sheet: s, at: saved.Zone}
		var err error
		if w.edits.scratch, err = z.read(saved.Data, w.edits.scratch); err != nil {
			w.options.Log.Error("cannot read some edits of a map", "map", s.name, "zone", saved.Zone, "error", err)
			continue
		}
		s.zones[z.at] = z
	}
	s.packed = nil
	w.edits.released = append(w.edits.released, s) // the hook that opens its area may be undone
}

func (s *sheet) inOrder() []*editedZone {
	return slices.SortedFunc(maps.Values(s.zones), func(a, b *editedZone) int { return a.at.Compare(b.at) })
}

// zone returns nil where there is no edit. A nil sheet has none.
func (s *sheet) zone(at patch.Coord) *editedZone {
	if s == nil {
		return nil
	}
	if s.last == nil || s.last.at != at {
		s.last = s.zones[at]
	}
	return s.last
}

func (s *sheet) entries(x, y int32) cellEntries {
	at, cell := feed.Locate(x, y)
	return s.zone(at).ofCell(cell)
}

// releaseEdits is for an area that has lost its terrain. Unless it has one again by the
// next save, its edits are packed then, or forgotten if they are not saved.
func (w *World) releaseEdits(a *area) {
	if a.sheet != nil {
		w.edits.released = append(w.edits.released, a.sheet)
	}
}

// dropEdits deletes all the edits of an area that is gone for good. No hook undoes that.
func (w *World) dropEdits(a *area) {
	es := &w.edits
	if s := es.sheets[a.name]; s != nil && !s.transient {
		es.dropped = append(es.dropped, a.name)
	}
	delete(es.sheets, a.name)
	a.sheet = nil
}

// areaOf returns the area that shows a sheet, or nil.
func (w *World) areaOf(s *sheet) *area {
	if a := w.atlas.byName[s.name]; a != nil && a.terrain != nil && a.sheet == s {
		return a
	}
	return nil
}

// renameEdits moves edits to their maps' new names, under which they are saved anew.
func (w *World) renameEdits(names map[string]string) {
	es := &w.edits
	var moved []*sheet
	for _, from := range slices.Sorted(maps.Keys(names)) {
		if s := es.sheets[from]; s != nil {
			delete(es.sheets, from)
			moved, es.dropped = append(moved, s), append(es.dropped, from, names[from])
		}
	}
	for _, s := range moved {
		s.name = names[s.name]
		es.sheets[s.name] = s
		w.unpackSheet(s)
		for _, z := range s.inOrder() {
			es.markUnsaved(z)
		}
	}
}

// beginEdit is called before a hook sets some cells of an area. It undoes with the hook
// all that is written until the next call.
func (w *World) beginEdit(a *area, cells int) {
	tx, es := w.current(), &w.edits
	if cells > MaxEditsInHook-es.spent {
		panic(EditError(fmt.Sprintf("one hook may set at most %d cells", MaxEditsInHook)))
	}
	if es.spent == 0 {
		w.later(func() { es.journal, es.spent, es.run = nil, 0, editRun{} })
	}
	written, spent := len(es.journal), es.spent
	es.spent += max(cells, 1)
	// A run of edits to one area, with nothing between them, is undone as one.
	run := editRun{a, len(tx.onUndo), tx.attempts.current, tx.attempts.last}
	if run == es.run {
		return
	}
	run.undos++
	es.run = run
	tx.onUndo = append(tx.onUndo, func() {
		for _, entry := range slices.Backward(es.journal[written:]) {
			entry.zone.put(entry.old)
			if !entry.old.isTile() {
				x, y := feed.TileOf(entry.zone.at, entry.old.key.cell())
				w.showWall(a, x, y)
			}
		}
		es.journal, es.spent = shortened(es.journal, written), spent
		es.run = editRun{}
	})
}

// write gives a cell an edit, or with the zero value removes one. It reports whether
// that changes what the cell holds.
func (w *World) write(a *area, x, y int32, p plane, value patch.Tile, under uint32) bool {
	at, cell := feed.Locate(x, y)
	z, es := a.sheet.zone(at), &w.edits
	if old, _ := z.ofCell(cell).get(p); old == value {
		return false
	}
	if z == nil {
		z = &editedZone{sheet: w.sheetOf(a), at: at, basis: w.tilingOf(a.terrain).basis(at)}
		a.sheet.zones[at] = z
	}
	old := z.put(cellEntry{key: keyOf(cell, p), version: z.version + 1, under: under, value: value})
	if !es.reblocking {
		es.journal = append(doubled(es.journal), journalEntry{z, old})
	}
	es.stir(z)
	es.markUnsaved(z)
	return true
}

// doubled makes room in a full list. Append would copy a long one five times over.
func doubled[T any](list []T) []T {
	if len(list) < cap(list) {
		return list
	}
	return slices.Grow(list, len(list))
}

func (es *edits) stir(z *editedZone) {
	if !z.isStirred {
		z.isStirred, es.stirred = true, append(es.stirred, z)
	}
}

func (es *edits) markUnsaved(z *editedZone) {
	if !z.unsaved && !z.sheet.transient {
		z.unsaved, es.unsaved = true, append(es.unsaved, z)
	}
}

// collectEdits adds to a checkpoint the zones whose edits have changed.
func (w *World) collectEdits(c *Changes) {
	es := &w.edits
	c.DroppedEdits, es.dropped = es.dropped, nil
	for _, z := range es.unsaved {
		if es.sheets[z.sheet.name] == z.sheet {
			c.Edits = append(c.Edits, ZoneEdits{z.sheet.name, z.at, z.bytes()})
		}
		z.unsaved = false
	}
	for _, s := range es.released {
		if es.sheets[s.name] == s && s.zones != nil && w.areaOf(s) == nil {
			es.pack(s)
		}
	}
	es.unsaved, es.released = emptied(es.unsaved), emptied(es.released)
}

func (es *edits) pack(s *sheet) {
	var packed []ZoneEdits
	if !s.transient {
		for _, z := range s.inOrder() {
			if data := z.bytes(); data != nil {
				packed = append(packed, ZoneEdits{s.name, z.at, slices.Clone(data)})
			}
		}
	}
	*s = sheet{name: s.name, packed: packed}
	if packed == nil {
		delete(es.sheets, s.name)
	}
}
