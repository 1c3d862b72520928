package cluster

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	beatEvery = 200 * time.Millisecond
	deadAfter = 3 * time.Second

	// nameWait is how long a name must have been silent before another process may have it.
	nameWait = 3 * beatEvery

	// forgetAfter is how long a node that is down stays listed.
	forgetAfter = time.Hour
	maxNodes    = 256
)

// beat is what a node says of itself. It is a plain message, which waits for no election.
type beat struct {
	Name    string `json:"name"`
	Run     string `json:"run"`
	URL     string `json:"url"`
	Folder  bool   `json:"folder,omitempty"`
	Applied uint64 `json:"applied"`
	Players int    `json:"players"`
	Ready   bool   `json:"ready,omitempty"` // to take roles
	Leaving bool   `json:"leaving,omitempty"`
	Gone    bool   `json:"gone,omitempty"`
	Error   string `json:"error,omitempty"` // why it cannot write
}

type peer struct {
	beat
	heardAt time.Time
}

func (p *peer) up() bool { return p != nil && !p.Gone && time.Since(p.heardAt) < deadAfter }

// able reports whether a role may be given to it.
func (p *peer) able() bool { return p.up() && p.Ready && !p.Leaving && p.Error == "" }

// peers are the nodes, this one too.
type peers struct {
	byName    map[string]*peer
	twin      *peer     // the last that was heard of another process with this one's name
	changedAt time.Time // when one last became able, or ceased to be

	// A node can tell that another is silent only if it has been hearing itself.
	echoAt, echoSince time.Time
}

func (ps *peers) sorted() (list []*peer) {
	for _, name := range slices.Sorted(maps.Keys(ps.byName)) {
		list = append(list, ps.byName[name])
	}
	return list
}

// mayHold reports whether the holder of a role may still be at work.
func (ps *peers) mayHold(held tenure) bool {
	p := ps.byName[held.Node]
	switch {
	case held.Run == "":
		return false
	case p.up():
		return p.Run == held.Run && p.Error == ""
	case p != nil && p.Gone && p.Run == held.Run:
		return false
	}
	return time.Since(ps.echoAt) > unreachableAfter || time.Since(ps.echoSince) < deadAfter
}

func (ps *peers) allHave(sequence uint64) bool {
	return !slices.ContainsFunc(ps.sorted(), func(p *peer) bool { return p.up() && p.Applied < sequence })
}

func (m *member) listenToBeats() error {
	m.peers.echoAt, m.peers.echoSince = time.Now(), time.Now()
	_, err := m.conn.Subscribe(m.names.beats(), func(msg *nats.Msg) {
		var b beat
		if json.Unmarshal(msg.Data, &b) == nil {
			m.hearBeat(b)
		}
	})
	return err
}

func (m *member) hearBeat(b beat) {
	m.mu.Lock()
	defer m.mu.Unlock()
	ps, now := &m.peers, time.Now()
	if b.Run == m.run {
		if now.Sub(ps.echoAt) > unreachableAfter {
			ps.echoSince = now
		}
		ps.echoAt = now
	}
	maps.DeleteFunc(ps.byName, func(_ string, p *peer) bool { return now.Sub(p.heardAt) > forgetAfter })
	before, p := ps.byName[b.Name], &peer{b, now}
	if b.Name == m.config.Node && b.Run != m.run && !b.Gone {
		ps.twin = p
	}
	if before == nil && len(ps.byName) >= maxNodes || before.up() && before.Run != b.Run && now.Sub(before.heardAt) < nameWait {
		return
	}
	if ps.byName[b.Name] = p; !before.up() || before.Run != p.Run || before.able() != p.able() {
		ps.changedAt = now
		m.signal()
	}
}

// startBeating returns once the node hears itself, and no other of its name. By then it
// knows who else is there too.
func (m *member) startBeating() error {
	began := time.Now()
	m.working.Go(m.beat)
	m.sleep(nameWait)
	var twin *peer
	err := m.await(m.ctx, func() bool {
		if p := m.peers.twin; p != nil && p.heardAt.After(began) {
			twin = p
		}
		p := m.peers.byName[m.config.Node]
		return twin != nil || p != nil && p.Run == m.run
	})
	if twin != nil {
		return fmt.Errorf("another node, at %s, is running as %q; choose another name with --node", twin.URL, twin.Name)
	}
	return err
}

func (m *member) beat() {
	for m.sendBeat(false); m.sleep(beatEvery); {
		m.sendBeat(false)
	}
	m.sendBeat(true)
	_ = m.conn.FlushTimeout(beatEvery) // else the others notice by themselves
}

func (m *member) sendBeat(gone bool) {
	m.mu.Lock()
	b := beat{
		Name: m.config.Node, Run: m.run, URL: m.options.URL, Folder: m.options.Folder, Applied: m.mark.Sequence,
		Ready: m.mayTakeRoles(), Leaving: m.leaving, Gone: gone,
	}
	if m.host != nil {
		b.Players = m.host.Players()
	}
	if m.broken != nil {
		b.Error = m.broken.Error()
	}
	m.mu.Unlock()
	data, _ := json.Marshal(b)                // strings and numbers always encode
	_ = m.conn.Publish(m.names.beats(), data) // its echo tells whether that worked
}
