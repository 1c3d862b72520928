package identity

import (
	"maps"
	"path"
	"slices"
)

// A Stored map is one that a database has.
type Stored struct {
	Identity
	Withdrawn bool
	// Missed says that its file was not there at the last look, and Gone that it
	// has been away for too long to be in the middle of a save.
	Missed, Gone bool
	// New says that it was first published a moment ago.
	New bool
}

// A matching pairs stored maps with those found in a folder, each by its name.
type matching struct {
	stored map[string]Stored
	found  map[string]Identity

	looseStored, looseFound map[string]bool // not yet paired
	moves                   map[string]string
}

// Match returns the new name of each stored map that has one, and the stored maps
// that must give up their names without getting another. A map that is found
// without marks is broken. told holds the builder's word: new names by old ones.
func Match(stored map[string]Stored, found map[string]Identity, told map[string]string) (moves map[string]string, displaced []string) {
	m := &matching{stored, found, map[string]bool{}, map[string]bool{}, map[string]string{}}
	for name, id := range found {
		if was, ok := stored[name]; !ok || !evidentlySame(was.Identity, id) {
			m.looseFound[name] = true
		}
	}
	for name := range stored {
		if _, ok := found[name]; !ok || m.looseFound[name] {
			m.looseStored[name] = true
		}
	}
	maps.Copy(m.moves, pair(m, func(id Identity) string { return id.Key }))
	m.obey(told)
	guesses := map[string]string{}
	for tier := range (Marks{}) {
		maps.Copy(guesses, pair(m, func(id Identity) uint64 { return id.Marks[tier] }))
	}
	maps.Copy(guesses, m.pairSimilar())
	m.accept(guesses)
	m.followCopies()

	taken := targets(m.moves)
	for name, was := range stored {
		if m.moves[name] == "" && (taken[name] || differentKeys(was.Identity, found[name])) {
			displaced = append(displaced, name)
		}
	}
	slices.Sort(displaced)
	return m.moves, displaced
}

func differentKeys(a, b Identity) bool { return a.Key != "" && b.Key != "" && a.Key != b.Key }

// evidentlySame is for a stored and a found map of one name.
func evidentlySame(was, is Identity) bool {
	if was.Key != "" && is.Key != "" {
		return was.Key == is.Key
	}
	return is.Marks[whole] == 0 || is.Marks[whole] == was.Marks[whole]
}

func targets(moves map[string]string) map[string]bool {
	names := make(map[string]bool, len(moves))
	for _, to := range moves {
		names[to] = true
	}
	return names
}

// pair joins loose maps that alone share a mark, and returns those whose names
// differ. Among twins, a part of the name that stayed decides, and a map that is
// served comes before one that is withdrawn.
func pair[T comparable](m *matching, mark func(Identity) T) map[string]string {
	type group struct {
		mark T
		part string
	}
	var none T
	moves := map[string]string{}
	all, nothing := func(name string) string { return name }, func(string) string { return "" }
	for _, withdrawn := range []bool{false, true} {
		for _, part := range []func(string) string{all, path.Dir, path.Base, nothing} {
			from, to := map[group][]string{}, map[group][]string{}
			for name := range m.looseFound {
				g := group{mark(m.found[name]), part(name)}
				to[g] = append(to[g], name)
			}
			for name := range m.looseStored {
				if g := (group{mark(m.stored[name].Identity), part(name)}); g.mark != none && m.stored[name].Withdrawn == withdrawn {
					from[g] = append(from[g], name)
				}
			}
			for g, old := range from {
				if len(old) > 1 || len(to[g]) != 1 || differentKeys(m.stored[old[0]].Identity, m.found[to[g][0]]) {
					continue
				}
				delete(m.looseStored, old[0])
				delete(m.looseFound, to[g][0])
				if old[0] != to[g][0] {
					moves[old[0]] = to[g][0]
				}
			}
		}
	}
	return moves
}

// Destination returns the found map that the builder says an old name became,
// through any later renames, or "".
func Destination(from string, told map[string]string, found map[string]Identity) string {
	for range told {
		from = told[from]
		if _, ok := found[from]; ok || from == "" {
			return from
		}
	}
	return ""
}

// obey follows what the builder says, unless that is done already, or the old
// file is still there as it was.
func (m *matching) obey(told map[string]string) {
	taken := targets(m.moves)
	for _, from := range slices.Sorted(maps.Keys(told)) {
		to := Destination(from, told, m.found)
		if to == "" || to == from || taken[to] || !m.looseStored[from] || slices.Contains(m.stored[to].Formerly, from) {
			continue
		}
		m.moves[from], taken[to] = to, true
		delete(m.looseStored, from)
		delete(m.looseFound, to)
	}
}

// accept takes the guesses that no everyday edit explains. A map may be copied
// and then changed, or be overwritten with a copy that was worked on, and keep
// its name either way; but names do not shift in a chain by chance.
func (m *matching) accept(guesses map[string]string) {
	all := maps.Clone(guesses)
	maps.Copy(all, m.moves)
	taken := targets(all)
	for from, to := range guesses {
		_, fileStays := m.found[from]
		other, occupied := m.stored[to]
		overwrites := occupied && !other.Withdrawn && !other.Missed
		inChain := taken[from] || all[to] != ""
		if inChain || !fileStays && !overwrites || m.found[to].Key != "" {
			m.moves[from] = to
		}
	}
}

// followCopies takes a copy for the map itself, if the original goes soon after.
// That is how "Save As" renames a map, and a move between disks.
func (m *matching) followCopies() {
	gone, copies := map[Marks][]string{}, map[Marks][]string{}
	for name := range m.looseStored {
		if was := m.stored[name]; was.Gone && !was.Withdrawn && was.Marks != (Marks{}) {
			gone[was.Marks] = append(gone[was.Marks], name)
		}
	}
	if len(gone) == 0 {
		return
	}
	taken := targets(m.moves)
	for name, id := range m.found {
		if m.stored[name].New && !taken[name] && m.moves[name] == "" {
			copies[id.Marks] = append(copies[id.Marks], name)
		}
	}
	for marks, from := range gone {
		if to := copies[marks]; len(from) == 1 && len(to) == 1 && !differentKeys(m.stored[from[0]].Identity, m.found[to[0]]) {
			m.moves[from[0]] = to[0]
		}
	}
}
