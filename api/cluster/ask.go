package cluster

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	// holderWait is how long a request waits for its role to have a holder, and answerWait
	// how long for that to answer.
	holderWait = 4 * time.Second
	answerWait = time.Minute

	// maxAnswering bounds the requests that a node answers for others at once.
	maxAnswering = 10_000

	maxTransfer = 65 << 20
)

// A request or an answer is sent in parts, each with these headers.
const (
	sizeHeader     = "Everacre-Size"     // of the whole
	sequenceHeader = "Everacre-Sequence" // that its sender had applied
)

func (m *member) send(subject, reply string, data []byte) error {
	header := nats.Header{sizeHeader: {strconv.Itoa(len(data))}, sequenceHeader: {strconv.FormatUint(m.applied(), 10)}}
	for part := range slices.Chunk(data, int(max(m.conn.MaxPayload()-headerRoom, headerRoom))) {
		if err := m.conn.PublishMsg(&nats.Msg{Subject: subject, Reply: reply, Header: header, Data: part}); err != nil {
			return errUnreachable
		}
	}
	return nil
}

// transfer is a request or an answer on its way.
type transfer struct {
	data     []byte
	sequence uint64
	began    time.Time
}

// add reports whether the transfer is whole.
func (t *transfer) add(part *nats.Msg) bool {
	size, _ := strconv.Atoi(part.Header.Get(sizeHeader))
	t.sequence, _ = strconv.ParseUint(part.Header.Get(sequenceHeader), 10, 64)
	if len(t.data) < maxTransfer {
		t.data = append(t.data, part.Data...)
	}
	return len(t.data) == size
}

func (m *member) Ask(ctx context.Context, role string, request []byte) ([]byte, error) {
	finding, cancel := context.WithTimeout(ctx, holderWait)
	defer cancel()
	for {
		var holder tenure
		var fault error
		err := m.await(finding, func() bool {
			holder, fault = m.mark.Roles[role], m.fault()
			return fault != nil || m.holds(role) || holder.Run != m.run && m.peers.mayHold(holder)
		})
		switch {
		case fault != nil:
			return nil, fault
		case err != nil || finding.Err() != nil:
			return nil, fmt.Errorf("no node runs %q at present; another will take it in a few seconds", role)
		case holder.Run == m.run:
			return m.host.Answer(ctx, request), nil
		}
		// With no responder, nobody has had the request.
		if answer, err := m.askHolder(ctx, holder, request); !errors.Is(err, nats.ErrNoResponders) {
			return answer, err
		}
		m.sleep(retryWait / 10)
	}
}

func (m *member) askHolder(ctx context.Context, holder tenure, request []byte) ([]byte, error) {
	inbox, err := m.conn.SubscribeSync(m.conn.NewInbox())
	if err != nil {
		return nil, errUnreachable
	}
	defer inbox.Unsubscribe() //nolint:errcheck // it fails only with the connection
	if err := m.send(m.names.ask(holder.Run), inbox.Subject, request); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, answerWait)
	defer cancel()
	reconnects := m.conn.Stats().Reconnects
	for answer := (transfer{}); ; {
		part, err := inbox.NextMsg(beatEvery)
		switch {
		case err == nil && answer.add(part):
			m.catchUpWith(ctx, answer.sequence)
			return answer.data, nil
		case err == nil:
		case errors.Is(err, nats.ErrNoResponders):
			return nil, err
		case ctx.Err() != nil || !errors.Is(err, nats.ErrTimeout) || m.conn.Stats().Reconnects != reconnects || !m.hears(holder):
			return nil, fmt.Errorf("the node %q did not answer, and may or may not have carried out the request", holder.Node)
		}
	}
}

func (m *member) hears(holder tenure) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	p := m.peers.byName[holder.Node]
	return p.up() && p.Run == holder.Run
}

// catchUpWith lets a client read what it has written at any node. It gives up in an election.
func (m *member) catchUpWith(ctx context.Context, sequence uint64) {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	_ = m.reach(ctx, sequence)
}

func (m *member) listenToAsks() error {
	arriving, answering := map[string]*transfer{}, make(chan struct{}, maxAnswering)
	sub, err := m.conn.Subscribe(m.names.ask(m.run), func(part *nats.Msg) {
		t := arriving[part.Reply]
		if t == nil {
			maps.DeleteFunc(arriving, func(_ string, old *transfer) bool { return time.Since(old.began) > answerWait })
			t = &transfer{began: time.Now()}
		}
		if arriving[part.Reply] = t; t.add(part) {
			delete(arriving, part.Reply)
			answering <- struct{}{}
			go func() {
				defer func() { <-answering }()
				m.answer(part.Reply, t)
			}()
		}
	})
	if err != nil {
		return err
	}
	return sub.SetPendingLimits(maxAnswering, 4*maxTransfer)
}

func (m *member) answer(inbox string, request *transfer) {
	ctx, cancel := context.WithTimeout(m.ctx, answerWait)
	defer cancel()
	m.catchUpWith(ctx, request.sequence)
	m.mu.Lock()
	host := m.host
	m.mu.Unlock()
	if host != nil { // else it has no role, and so is not asked
		_ = m.send(inbox, "", host.Answer(ctx, request.data)) // the other end gives up by itself
	}
}
