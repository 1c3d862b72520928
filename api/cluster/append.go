package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/everacre/everacre/store"
)

const (
	// appendLimit outlasts an election. A holder that cannot append for so long gives up its role.
	appendLimit = 15 * time.Second

	// A node says that it cannot write once NATS, or the stream, has been silent for so long.
	unreachableAfter = 1500 * time.Millisecond
	unansweredAfter  = 10 * time.Second

	headerRoom = 4 << 10
)

var (
	errFenced      = errors.New("another node has taken the role")
	errUnreachable = errors.New("NATS is unreachable")
	errUnanswered  = errors.New("the stream in NATS does not answer; most of the NATS servers must be running")
)

// pendingAppend is a role's one entry in flight.
type pendingAppend struct {
	token   string
	outcome chan error
}

// settle tells whoever appends for a role of that role's next entry. The lock is held.
func (m *member) settle(role, token string, refusal error) {
	p := m.pending[role]
	if p == nil {
		return
	}
	if delete(m.pending, role); token != p.token {
		refusal = errFenced
	}
	p.outcome <- refusal
}

// Fault implements store.Log and node.Node.
func (m *member) Fault() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.fault()
}

func (m *member) fault() error {
	switch {
	case m.broken != nil:
		return m.broken
	case time.Since(m.peers.echoAt) > unreachableAfter:
		return errUnreachable
	case time.Since(m.reachedAt) > unansweredAfter:
		return errUnanswered
	}
	return nil
}

// Append implements store.Log.
func (m *member) Append(role string, data []byte) error {
	// A shard plays on while it waits. Others have a caller, who can be told at once.
	if fault := m.Fault(); fault != nil && !isShard(role) {
		return fault
	}
	if role == store.AnyRole {
		for {
			if err := m.append(role, nats.Header{}, data, func(tenure) bool { return true }); !errors.Is(err, errFenced) {
				return err
			}
		}
	}
	// What was worked out under one claim must not be written under the next.
	m.mu.Lock()
	d := cmp.Or(m.duties[role], &duty{})
	claims := d.claims
	m.mu.Unlock()
	err := m.append(role, nats.Header{}, data, func(held tenure) bool { return held.Run == m.run && d.mayWrite && d.claims == claims })
	if err != nil && !errors.Is(err, store.ErrDivided) {
		// The entry may yet land. Only a new claim can make sure that it does not.
		m.update(func() { d.mayWrite = d.mayWrite && d.claims != claims })
	}
	return err
}

// append adds an entry to a role's subject, if the role is as allowed wants it, and waits
// until that subject's next entry is applied. Only that tells whether it was this one.
func (m *member) append(role string, header nats.Header, data []byte, allowed func(tenure) bool) error {
	lock, _ := m.appending.LoadOrStore(role, new(sync.Mutex))
	lock.(*sync.Mutex).Lock()
	defer lock.(*sync.Mutex).Unlock()
	p := &pendingAppend{rand.Text(), make(chan error, 1)}
	header.Set(tokenHeader, p.token)
	if int64(len(data)) > m.conn.MaxPayload()-headerRoom {
		if err := m.putLarge(entryPrefix+p.token, data); err != nil {
			return err
		}
		header.Set(objectHeader, entryPrefix+p.token)
		data = nil
	}
	m.mu.Lock()
	held := m.mark.Roles[role]
	if !allowed(held) {
		m.mu.Unlock()
		return errFenced
	}
	m.pending[role] = p
	m.mu.Unlock()

	ctx, cancel := context.WithTimeout(m.ctx, appendLimit)
	defer cancel()
	go m.publish(ctx, &nats.Msg{Subject: m.names.log(role), Header: header, Data: data}, held.Sequence)
	select {
	case err := <-p.outcome:
		return err
	case <-ctx.Done():
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(p.outcome) > 0 {
		return <-p.outcome
	}
	delete(m.pending, role)
	if fault := m.fault(); fault != nil {
		return fault
	}
	return errUnanswered
}

// publish sends an entry until the stream has it, or ctx ends. The expected sequence keeps
// it from landing twice.
func (m *member) publish(ctx context.Context, msg *nats.Msg, expected uint64) {
	for ctx.Err() == nil {
		attempt, cancel := context.WithTimeout(ctx, callLimit)
		ack, err := m.js.PublishMsg(attempt, msg, jetstream.WithExpectLastSequencePerSubject(expected), jetstream.WithRetryAttempts(0))
		cancel()
		if err == nil {
			m.hearOf(ack.Sequence)
			return
		}
		select {
		case <-time.After(retryWait / 2):
		case <-ctx.Done():
		}
	}
}

func (m *member) putLarge(name string, data []byte) (err error) {
	for began := time.Now(); time.Since(began) < appendLimit; {
		_, err = within(m, transferLimit, func(ctx context.Context) (*jetstream.ObjectInfo, error) { return m.objects.PutBytes(ctx, name, data) })
		if err == nil || !m.sleep(retryWait) {
			break
		}
	}
	return err
}
