package world

import (
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"
)

// groups finds entities by the groups that their ties name. A group is only a name:
// nothing makes one, and nothing is left of it when no entity names it.
type groups struct {
	members, online idsByGroup // characters
	shared          idsByGroup // entities that are shared with the group
}

func newGroups() groups { return groups{idsByGroup{}, idsByGroup{}, idsByGroup{}} }

// idsByGroup holds ids in rising order.
type idsByGroup map[string][]ID

// move takes an id from some groups to others. It may be in those already.
func (index idsByGroup) move(id ID, from, to groupNames) {
	for _, name := range from {
		if to.has(name) {
			continue
		}
		index[name] = withoutID(index[name], id)
		if len(index[name]) == 0 {
			delete(index, name)
		}
	}
	for _, name := range to {
		if !from.has(name) {
			index[name] = withID(index[name], id)
		}
	}
}

// union returns the ids of some groups in rising order, in a list of its own.
func (index idsByGroup) union(names groupNames) (ids []ID) {
	for _, name := range names {
		ids = append(ids, index[name]...)
	}
	if len(names) > 1 {
		return sortedSet(ids)
	}
	return ids
}

func hasID(sorted []ID, id ID) bool {
	_, found := slices.BinarySearch(sorted, id)
	return found
}

func withID(sorted []ID, id ID) []ID {
	if i, found := slices.BinarySearch(sorted, id); !found {
		return slices.Insert(sorted, i, id)
	}
	return sorted
}

func withoutID(sorted []ID, id ID) []ID {
	if i, found := slices.BinarySearch(sorted, id); found {
		return slices.Delete(sorted, i, i+1)
	}
	return sorted
}

func feedIDs(ids []ID) []uint64 {
	numbers := make([]uint64, len(ids))
	for i, id := range ids {
		numbers[i] = uint64(id)
	}
	return numbers
}

// load indexes an entity that rests.
func (g *groups) load(r *Record) {
	if data := tiesJSON(r.Components); data != nil {
		t := readTies(data)
		g.shared.move(r.ID, nil, t.SharedWith)
		if r.Account != "" {
			g.members.move(r.ID, nil, t.Groups)
		}
	}
}

// follow brings the index up to date with an entity that has a tieState.
func (g *groups) follow(e *Entity) {
	var member, online, shared groupNames
	if e.exists {
		shared = e.ties.SharedWith
		if e.account != "" {
			member = e.ties.Groups
		}
		if e.player != nil {
			online = member
		}
	}
	indexed := &e.ties.indexed
	g.members.move(e.id, indexed.member, member)
	g.online.move(e.id, indexed.online, online)
	g.shared.move(e.id, indexed.shared, shared)
	indexed.member, indexed.online, indexed.shared = member, online, shared
}

func checkGroupName(name string) error {
	if name == "" || len(name) > maxGroupName || !utf8.ValidString(name) {
		return fmt.Errorf("a group cannot be named %.70q: use 1 to %d bytes of UTF-8", name, maxGroupName)
	}
	return nil
}

// JoinGroup makes a character a member of a group, such as a party, a guild or a
// channel of chat, until LeaveGroup. A group is any name of up to 128 bytes, and
// a character can be in 64.
func (e *Entity) JoinGroup(group string) {
	if e.account == "" {
		panic(errors.New("only a character can join a group; use ShareWith for other entities"))
	}
	e.editTies(func(t *ties) { t.Groups = append(e.Groups(), group) })
}

// LeaveGroup ends a character's membership of a group, if it has one.
func (e *Entity) LeaveGroup(group string) {
	e.editTies(func(t *ties) { t.Groups = without(e.Groups(), group) })
}

// InGroup reports whether a character is a member of a group.
func (e *Entity) InGroup(group string) bool { return e.currentTies().Groups.has(group) }

// Groups returns the groups that a character is a member of, in order.
func (e *Entity) Groups() []string { return slices.Clone(e.currentTies().Groups) }

// Members returns a group's characters, online or not, oldest first.
func (tx *Tx) Members(group string) []*Entity { return tx.w.entities(tx.w.groups.members[group]) }
