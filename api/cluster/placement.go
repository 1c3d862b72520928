package cluster

import (
	"cmp"
	"slices"

	"github.com/everacre/everacre/store"
)

// placement says which node should have which role. Every node works it out alike from the log
// and the heartbeats. If two differ for a moment, the log lets only one of their claims land.
type placement struct {
	nodes   []*peer           // that are able, by name
	holders map[string]string // of every role, as they are or should be
	load    map[string]int
	settled bool // no role is vacant
}

func isShard(role string) bool {
	return role != store.GatewayRole && role != store.PublisherRole && role != store.AnyRole
}

func weightOf(role string) int {
	switch role {
	case store.PublisherRole:
		return 1
	case store.GatewayRole:
		return 2
	}
	return 10
}

func place(roles []string, tenures map[string]tenure, ps *peers) placement {
	p := placement{holders: map[string]string{}, load: map[string]int{}, settled: true}
	p.nodes = slices.DeleteFunc(ps.sorted(), func(node *peer) bool { return !node.able() })
	for _, role := range roles {
		// One that was let go for a node, or is that node's from before a restart, waits for it.
		held := tenures[role]
		mayHold := ps.mayHold(held)
		if p.settled = p.settled && mayHold; mayHold || ps.byName[held.Node].able() {
			p.give(role, held.Node)
		}
	}
	for _, role := range roles {
		if p.holders[role] == "" {
			p.give(role, p.best(role, ""))
		}
	}
	return p
}

func (p placement) give(role, node string) {
	p.load[p.holders[role]] -= weightOf(role)
	p.holders[role] = node
	p.load[node] += weightOf(role)
}

// candidates are the nodes that suit a role: for the publisher, those with the folder, if any has it.
func (p placement) candidates(role string) []*peer {
	withFolder := slices.DeleteFunc(slices.Clone(p.nodes), func(node *peer) bool { return !node.Folder })
	if role == store.PublisherRole && len(withFolder) > 0 {
		return withFolder
	}
	return slices.Clone(p.nodes)
}

// best returns the candidate with the least to do apart from one, or "".
func (p placement) best(role, apartFrom string) string {
	nodes := slices.DeleteFunc(p.candidates(role), func(node *peer) bool { return node.Name == apartFrom })
	if len(nodes) == 0 {
		return ""
	}
	return slices.MinFunc(nodes, func(a, b *peer) int { return cmp.Compare(p.load[a.Name], p.load[b.Name]) }).Name
}

// nextMove returns the one move that would spread the roles better, if there is any. It tries
// the shards first, whose moves would undo those of lighter roles, and of them main last.
func (p placement) nextMove(roles []string, tenures map[string]tenure) (role, to string) {
	roles = slices.SortedStableFunc(slices.Values(roles), func(a, b string) int { return cmp.Compare(weightOf(a), weightOf(b)) })
	for _, role := range slices.Backward(roles) {
		from := p.holders[role]
		to := p.best(role, from)
		suits := slices.ContainsFunc(p.candidates(role), func(node *peer) bool { return node.Name == from })
		if p.settled && to != "" && !tenures[role].Pinned && (!suits || p.load[from]-p.load[to] > weightOf(role)) {
			return role, to
		}
	}
	return "", ""
}
