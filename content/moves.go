package content

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/everacre/everacre/content/internal/identity"
	"github.com/everacre/everacre/content/internal/ldtk"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/world"
)

const (
	// copyWait is how long a new map may turn out to be the copy of one that goes.
	copyWait = time.Minute
	// removedFolder holds the maps whose names others took. No file can have such
	// a name, since it would be a draft.
	removedFolder = "_removed/"
)

// A register knows the maps that a Keeper has, withdrawn ones too.
type register struct {
	keeper Keeper // nil for a plain Sink
	stored map[string]identity.Stored
	born   map[string]time.Time // of those first published in this run
	// former holds, by a map's name, what the builder says that it was called
	// before the Keeper knew it.
	former map[string][]string
}

func newKeepersLibrary(dir string, kept Kept, keeper Keeper) *library {
	var held []string
	stored := make(map[string]identity.Stored, len(kept.Maps))
	for _, m := range kept.Maps {
		stored[m.Name] = identity.Stored{Identity: identity.Parse(m.Identity), Withdrawn: m.Withdrawn}
		if !m.Withdrawn {
			held = append(held, m.Name)
		}
	}
	l := newLibrary(dir, held, keeper)
	l.register = register{keeper: keeper, stored: stored, born: map[string]time.Time{}}
	l.folder.RestoreImageNotes(kept.ImageNotes)
	return l
}

// identify completes the Identity of an entry that has just been read.
func (r *register) identify(e *entry, level *ldtk.Level) {
	if r.keeper == nil {
		return
	}
	e.identity.Marks, e.identity.Sketch = identity.Mark(&e.result.Layout, maps.All(e.result.Zones), &e.result.Rules)
	if level != nil {
		e.identity.Own = level.Own(e.reading)
	} else {
		e.identity.Own = e.reading.HashOf(e.file)
	}
}

// identityOf returns what to store with an entry's map.
func (r *register) identityOf(e *entry) identity.Identity {
	return e.identity.WithFormer(slices.Concat(r.stored[e.name].Formerly, r.former[e.name])...)
}

func (r *register) notePublished(name string, id identity.Identity, now time.Time) {
	if r.keeper == nil {
		return
	}
	if !r.has(name) {
		r.born[name] = now
	}
	r.stored[name] = identity.Stored{Identity: id}
}

func (r *register) noteWithdrawn(name string) {
	if s, ok := r.stored[name]; ok {
		s.Withdrawn = true
		r.stored[name] = s
	}
}

// followMoves renames the Keeper's maps after their files. Unless it succeeds,
// nothing may be published, since a name may mean another map.
func (l *library) followMoves(claims map[string][]*entry) bool {
	if l.keeper == nil {
		return true
	}
	found := l.survey(claims)
	told := l.settings.Renamed.Names
	if moves := l.plan(found, told); len(moves) > 0 {
		if err := l.keeper.Rename(moves); err != nil {
			l.problems = append(l.problems, problem.Place{File: "."}.Error("remove the cause, and it is tried again",
				"map %q could not be renamed to %q: %v", moves[0].From, moves[0].To, err))
			l.lookAgain(l.now.Add(lastRetry))
			return false
		}
		l.noteMoves(moves)
	}
	for name, s := range l.stored {
		if _, there := found[name]; s.Missed == there {
			s.Missed = !there
			l.stored[name] = s
		}
	}
	l.noteFormerNames(found, told)
	return true
}

// survey returns the maps in the folder, and brings the stored ones' ages up to date.
func (l *library) survey(claims map[string][]*entry) map[string]identity.Identity {
	found := make(map[string]identity.Identity, len(claims))
	for name, claim := range claims {
		if found[name] = claim[0].identity; len(claim) > 1 {
			found[name] = identity.Identity{}
		}
	}
	for name, s := range l.stored {
		if claims[name] == nil && !s.Withdrawn && l.obscured(name) {
			found[name] = identity.Identity{}
		}
		k := l.maps[name]
		s.Gone = s.Missed && k != nil && !k.gone.since.IsZero() && l.now.Sub(k.gone.since) >= grace
		s.New = l.now.Sub(l.born[name]) < copyWait+grace
		l.stored[name] = s
	}
	return found
}

func (l *library) plan(found map[string]identity.Identity, told map[string]string) (moves []Move) {
	names, displaced := identity.Match(l.stored, found, told)
	for _, from := range slices.Sorted(maps.Keys(names)) {
		id, to := l.stored[from].Identity, names[from]
		if id.Key == "" || id.Key != found[to].Key {
			id = id.WithFormer(from)
			id.Key = found[to].Key
		}
		moves = append(moves, Move{From: from, To: to, Identity: id.String()})
	}
	chosen := map[string]bool{}
	for _, from := range displaced {
		to := removedFolder + from
		for n := 2; chosen[to] || l.has(to); n++ {
			to = fmt.Sprintf("%s%s (%d)", removedFolder, from, n)
		}
		chosen[to] = true
		moves = append(moves, Move{From: from, To: to, Identity: l.stored[from].String(), Withdraw: true})
	}
	return moves
}

func (r *register) has(name string) bool {
	_, ok := r.stored[name]
	return ok
}

// noteMoves forgets what was sent under the names that changed hands.
func (l *library) noteMoves(moves []Move) {
	moved, left := make(map[string]identity.Stored, len(moves)), map[string]bool{}
	for _, m := range moves {
		moved[m.To] = identity.Stored{Identity: identity.Parse(m.Identity), Withdrawn: m.Withdraw || l.stored[m.From].Withdrawn}
		left[m.From] = true
		delete(l.stored, m.From)
		delete(l.born, m.From)
		delete(l.maps, m.From)
	}
	for name, s := range moved {
		if l.stored[name] = s; !isDraft(name) {
			l.maps[name] = &known{held: !s.Withdrawn}
		}
	}
	// The Keeper's warps have followed the maps, but their files have the last word.
	for _, k := range l.maps {
		if slices.ContainsFunc(k.sentLinks.Warps, func(w world.Warp) bool { return left[w.Map] }) ||
			slices.ContainsFunc(k.sentLinks.Neighbours, func(n world.Neighbour) bool { return left[n.Map] }) {
			k.sent = nil
		}
	}
	l.index = nil
}

// noteFormerNames counts a rename as done if the Keeper never had the old name.
// Otherwise a later map of that name would be taken for the renamed one.
func (l *library) noteFormerNames(found map[string]identity.Identity, told map[string]string) {
	l.former = map[string][]string{}
	for from := range told {
		to := identity.Destination(from, told, found)
		if to == "" || l.has(from) || slices.Contains(l.stored[to].Formerly, from) {
			continue
		}
		l.former[to] = append(l.former[to], from)
		if k := l.maps[to]; k != nil {
			k.sent = nil
		}
	}
}

// checkRenames warns of a new name in world.yaml that no map has.
func (l *library) checkRenames(claims map[string][]*entry) {
	renamed := l.settings.Renamed
	for from, to := range renamed.Names {
		if claims[to] == nil && renamed.Names[to] == "" && l.only == "" {
			l.problems = append(l.problems, renamed.Places[from].Warning("write the map's full name, as in maps/harbor",
				"%q was renamed to %q, which is not in the folder", from, to))
		}
	}
}
