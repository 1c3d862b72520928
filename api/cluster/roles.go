package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/everacre/everacre/api/internal/node"
)

const (
	// spreadAfter is how long the nodes must have stayed the same before roles move between them.
	spreadAfter = 3 * time.Second

	// takeAnywayAfter is how long a vacant role waits for the node that should take it.
	takeAnywayAfter = 3 * time.Second

	// failedWait is how long a node leaves a role alone that it could not start.
	failedWait = 10 * time.Second

	// leaveLimit bounds a hand-over at shutdown.
	leaveLimit = 10 * time.Second
)

// duty is this node's part in a role. The member's lock guards it.
type duty struct {
	busy     bool // a goroutine is taking or yielding it, and nothing else may begin
	taken    bool // the host has it
	mayWrite bool
	claims   int // that have landed

	vacantSince, notBefore time.Time
}

func (m *member) Holds(role string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.holds(role)
}

func (m *member) holds(role string) bool {
	d := m.duties[role]
	return d != nil && d.taken && !d.busy && d.mayWrite && m.mark.Roles[role].Run == m.run
}

func (m *member) Run(ctx context.Context, host node.Host) error {
	m.mu.Lock()
	m.host = host
	m.mu.Unlock()
	m.sendBeat(false)
	m.working.Go(m.keepTrimming)
	m.working.Go(m.keepRefreshing)
	_ = m.await(ctx, func() bool { m.review(); return false })

	m.mu.Lock()
	m.leaving = true
	m.mu.Unlock()
	m.sendBeat(false)
	patience, cancel := context.WithTimeout(m.ctx, leaveLimit)
	defer cancel()
	err := m.await(patience, func() bool {
		m.review()
		for _, d := range m.duties {
			if d.busy || d.taken {
				return false
			}
		}
		return true
	})
	if err != nil {
		m.stop()
		return errors.New("not all roles could be handed over in time; their shards go on from their last checkpoints")
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.unsaved
}

func (m *member) keepRefreshing() {
	for {
		select {
		case <-m.newContent:
			m.host.Refresh()
		case <-m.ctx.Done():
			return
		}
	}
}

// review starts whatever should happen to each role now. The lock is held.
func (m *member) review() {
	roles, me := m.host.Roles(), m.config.Node
	for _, role := range roles {
		if m.duties[role] == nil {
			m.duties[role] = &duty{}
		}
	}
	p := place(roles, m.mark.Roles, &m.peers)
	var moving, movingTo string
	if time.Since(m.peers.changedAt) > spreadAfter && m.fault() == nil {
		moving, movingTo = p.nextMove(roles, m.mark.Roles)
	}
	for role, d := range m.duties {
		held, exists := m.mark.Roles[role], slices.Contains(roles, role)
		if vacant := !m.peers.mayHold(held) || held.Run == m.run; !vacant || d.taken || d.busy {
			d.vacantSince = time.Time{}
		} else if d.vacantSince.IsZero() {
			d.vacantSince = time.Now()
		}
		cutOff := time.Since(m.peers.echoAt) > appendLimit || time.Since(m.reachedAt) > appendLimit
		switch {
		case d.busy:
		case d.taken && (held.Run != m.run || !d.mayWrite || !exists || cutOff):
			d.mayWrite = false
			m.begin(d, func() { m.drop(role, d) })
		case d.taken && m.leaving:
			to := p.best(role, me)
			p.give(role, to)
			m.begin(d, func() { _ = m.handOver(role, d, tenure{Node: to}) })
		case d.taken && role == moving:
			m.begin(d, func() { _ = m.handOver(role, d, tenure{Node: movingTo}) })
		case d.vacantSince.IsZero() || !exists || m.leaving || m.fault() != nil || !m.mayTakeRoles() || time.Now().Before(d.notBefore):
		case p.holders[role] == me || time.Since(d.vacantSince) > takeAnywayAfter:
			m.begin(d, func() { m.take(role, d, held) })
		}
	}
}

// begin runs a change of a duty. The lock is held.
func (m *member) begin(d *duty, change func()) {
	d.busy = true
	go func() { // a stuck hook may keep it for a while, which must not hold up Close
		change()
		m.update(func() { d.busy = false })
	}()
}

func (m *member) update(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change()
	m.signal()
}

func (m *member) appendTenure(role string, next tenure, allowed func(tenure) bool) error {
	text, _ := json.Marshal(next) // strings always encode
	return m.append(role, nats.Header{tenureHeader: {string(text)}}, nil, allowed)
}

// take claims a role, unless anything has been written for it since it was seen vacant.
func (m *member) take(role string, d *duty, seen tenure) {
	me := m.config.Node
	claim := tenure{Node: me, Run: m.run, Pinned: seen.Pinned && seen.Node == me}
	if m.appendTenure(role, claim, func(held tenure) bool { return held == seen }) != nil {
		return
	}
	m.update(func() { d.mayWrite, d.claims = true, d.claims+1 })
	err := m.host.Take(role)
	if m.update(func() { d.taken = true }); err == nil {
		m.log.Info("took a role", "role", role, "from", seen.Node)
		return
	}
	m.log.Error("cannot start a role, and leaves it to another node", "role", role, "error", err)
	m.update(func() { d.notBefore = time.Now().Add(failedWait) })
	_ = m.handOver(role, d, tenure{})
}

func (m *member) drop(role string, d *duty) {
	m.log.Warn("lost a role; what it had not saved is dropped, and its players go on at its next holder", "role", role)
	_ = m.host.Yield(role, false) // there is nothing to save
	m.update(func() { d.taken = false })
}

// handOver saves and ends a role, and then says in the log who should take it.
func (m *member) handOver(role string, d *duty, next tenure) error {
	err := m.host.Yield(role, true)
	m.update(func() {
		if d.taken, d.mayWrite = false, false; m.leaving {
			m.unsaved = errors.Join(m.unsaved, err)
		}
	})
	if releaseErr := m.appendTenure(role, next, func(held tenure) bool { return held.Run == m.run }); err == nil {
		err = releaseErr
	}
	if err != nil {
		m.log.Warn("could not hand a role over cleanly; it goes on from its last checkpoint", "role", role, "error", err)
	} else {
		m.log.Info("handed a role over", "role", role, "to", next.Node)
	}
	return err
}

func (m *member) Move(ctx context.Context, role, to string) error {
	handedOver := make(chan error, 1)
	m.mu.Lock()
	d, p := m.duties[role], m.peers.byName[to]
	switch {
	case !p.able():
		handedOver <- fmt.Errorf("%w: no node %.64q is up and ready; GET /v1/admin/cluster lists them", node.ErrRefused, to)
	case !m.holds(role):
		handedOver <- fmt.Errorf("%w: the role is moving already; try again", node.ErrRefused)
	default:
		m.begin(d, func() { handedOver <- m.handOver(role, d, tenure{Node: to, Pinned: true}) })
	}
	m.mu.Unlock()
	if err := <-handedOver; err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, appendLimit)
	defer cancel()
	return m.await(ctx, func() bool { return m.mark.Roles[role].Run != "" })
}
