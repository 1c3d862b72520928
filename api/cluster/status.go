package cluster

import (
	"errors"

	"github.com/everacre/everacre/api/internal/node"
)

// mostLag is how many entries a node may lack, and still take roles and requests.
const mostLag = 1000

func (m *member) isBehind() bool { return m.newest-min(m.newest, m.mark.Sequence) > mostLag }

// A stuck hook holds up the content, and so the start of any role.
func (m *member) mayTakeRoles() bool { return m.host != nil && !m.isBehind() && !m.host.Stuck() }

func (m *member) Unready() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case m.leaving:
		return errors.New("this node is handing its roles over, and will stop")
	case m.isBehind():
		return errors.New("this node is catching up with the others")
	case m.host == nil:
		return errors.New("this node is starting")
	}
	for _, role := range m.host.Roles() {
		if held := m.mark.Roles[role]; held.Sequence == 0 {
			return errors.New("the realm is starting")
		}
	}
	return nil
}

func (m *member) Status() node.Status {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := node.Status{Node: m.config.Node, Sequence: m.newest, Nodes: []node.Member{}, Roles: []node.Role{}}
	if fault := m.fault(); fault != nil {
		s.Error = fault.Error()
	}
	rolesOf := map[string][]string{}
	if m.host != nil {
		for _, name := range m.host.Roles() {
			role, held := node.Role{Name: name}, m.mark.Roles[name]
			if m.peers.mayHold(held) {
				role.Node, role.Pinned, rolesOf[held.Node] = held.Node, held.Pinned, append(rolesOf[held.Node], name)
			}
			s.Roles = append(s.Roles, role)
		}
	}
	nodes := m.peers.sorted()
	for _, p := range nodes {
		s.Sequence = max(s.Sequence, p.Applied)
	}
	for _, p := range nodes {
		listed := node.Member{
			Name: p.Name, URL: p.URL, Up: p.up(), Leaving: p.Leaving, Folder: p.Folder, Lag: s.Sequence - p.Applied,
			Roles: append([]string{}, rolesOf[p.Name]...), Error: p.Error,
		}
		if p.up() {
			listed.Players = p.Players
		}
		s.Nodes = append(s.Nodes, listed)
	}
	return s
}
