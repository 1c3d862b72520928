package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/everacre/everacre/store"
)

const (
	// One transaction applies up to so many entries, or about so many bytes.
	batchEntries = 256
	batchBytes   = 32 << 20

	// newsWait is how long an entry that is known to exist may take to come by itself.
	newsWait = 30 * time.Millisecond

	pollEvery = 500 * time.Millisecond
)

// The headers of an entry.
const (
	tokenHeader  = "Everacre-Token"  // by which its writer knows it
	tenureHeader = "Everacre-Tenure" // a claim or a release, as JSON
	objectHeader = "Everacre-Object" // holds its bytes, which are too many for a message
)

// entry is a message of the stream.
type entry struct {
	sequence uint64
	role     string
	header   nats.Header
	data     []byte
}

func roleIn(subject string) string { return subject[strings.LastIndexByte(subject, '.')+1:] }

func (m *member) applied() uint64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.mark.Sequence
}

// hearOf notes that the stream has an entry.
func (m *member) hearOf(sequence uint64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.newest = max(m.newest, sequence); m.newest > m.mark.Sequence {
		nudge(m.newsOfLog)
	}
}

// reach waits until an entry has been applied.
func (m *member) reach(ctx context.Context, sequence uint64) error {
	m.hearOf(sequence)
	return m.await(ctx, func() bool { return m.mark.Sequence >= sequence })
}

// catchUp starts to follow the stream, and waits until the database has all that it held.
func (m *member) catchUp() error {
	news := make(chan *nats.Msg, 4*batchEntries) // what does not fit is fetched
	if _, err := m.conn.ChanSubscribe(m.names.news("*"), news); err != nil {
		return err
	}
	if err := m.persist("a snapshot", m.ensureSnapshot); err != nil {
		return err
	}
	m.working.Go(func() { m.follow(news) })
	m.working.Go(m.poll)
	m.mu.Lock()
	newest := m.newest
	m.mu.Unlock()
	return m.reach(m.ctx, newest)
}

func (m *member) follow(news <-chan *nats.Msg) {
	heard := map[uint64]entry{}
	take := func(msg *nats.Msg) {
		sequence, _ := strconv.ParseUint(msg.Header.Get(jetstream.SequenceHeader), 10, 64)
		if m.hearOf(sequence); len(heard) < batchEntries {
			heard[sequence] = entry{sequence, roleIn(msg.Subject), msg.Header, msg.Data}
		}
	}
	for fetching := false; m.ctx.Err() == nil; {
		m.mu.Lock()
		applied, newest := m.mark.Sequence, m.newest
		m.mu.Unlock()
		maps.DeleteFunc(heard, func(sequence uint64, _ entry) bool { return sequence <= applied })
		_, hasNext := heard[applied+1]
		if fetching = fetching && newest > applied; !hasNext && !fetching {
			var overdue <-chan time.Time
			wake := m.newsOfLog
			if newest > applied {
				overdue, wake = time.After(newsWait), nil
			}
			select {
			case msg := <-news:
				take(msg)
				_, hasNext = heard[applied+1]
				fetching = !hasNext && newest > applied
			case <-overdue:
				fetching = true
			case <-wake:
			case <-m.ctx.Done():
			}
			continue
		}
		for len(news) > 0 {
			take(<-news)
		}
		if err := m.advance(applied, newest, heard, fetching); err != nil {
			m.noteBroken(err)
			m.sleep(retryWait / 5)
		}
		fetching = fetching && !hasNext
	}
}

var errGap = errors.New("the stream no longer has the entries that this node needs")

// advance applies the next entries: those that were heard, and if it may fetch, others.
func (m *member) advance(applied, newest uint64, heard map[uint64]entry, mayFetch bool) (err error) {
	var batch []entry
	for size := 0; len(batch) < batchEntries && size < batchBytes && err == nil; {
		next := applied + 1 + uint64(len(batch))
		e, has := heard[next]
		if !has && (!mayFetch || next > newest) {
			break
		} else if !has {
			if e, err = m.fetch(next); err == nil && e.sequence != next {
				err = errGap
			}
		}
		if name := e.header.Get(objectHeader); err == nil && name != "" {
			e.data, err = within(m, transferLimit, func(ctx context.Context) ([]byte, error) { return m.objects.GetBytes(ctx, name) })
		}
		if err == nil {
			batch, size = append(batch, e), size+len(e.data)
		}
	}
	switch {
	case len(batch) > 0:
		return m.apply(batch)
	case errors.Is(err, errGap), errors.Is(err, jetstream.ErrObjectNotFound):
		return m.restore(err)
	}
	return err
}

// fetch returns the first entry from a sequence on.
func (m *member) fetch(from uint64) (entry, error) {
	msg, err := within(m, callLimit, func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
		return m.stream.GetMsg(ctx, from, jetstream.WithGetMsgSubject(m.names.log("*")))
	})
	if err == nil || errors.Is(err, jetstream.ErrMsgNotFound) {
		m.mu.Lock()
		m.reachedAt = time.Now()
		m.mu.Unlock()
	}
	if err != nil {
		return entry{}, err
	}
	return entry{msg.Sequence, roleIn(msg.Subject), msg.Header, msg.Data}, nil
}

// poll finds the entries whose news was lost, and whether the stream still answers.
func (m *member) poll() {
	for m.sleep(pollEvery) {
		if e, err := m.fetch(m.applied() + 1); err == nil {
			m.hearOf(e.sequence)
		}
	}
}

func (m *member) apply(batch []entry) error {
	m.mu.Lock()
	next := mark{Stream: m.mark.Stream, Roles: map[string]tenure{}}
	maps.Copy(next.Roles, m.mark.Roles)
	m.mu.Unlock()
	entries := make([][]byte, len(batch))
	for i, e := range batch {
		held := next.Roles[e.role]
		if text := e.header.Get(tenureHeader); text != "" {
			if held = (tenure{}); json.Unmarshal([]byte(text), &held) != nil {
				return refusef("entry %d of the stream is damaged", e.sequence)
			}
		}
		held.Sequence, next.Sequence = e.sequence, e.sequence
		next.Roles[e.role], entries[i] = held, e.data
	}
	refusals, err := m.store.Apply(entries, next.bytes())
	if err != nil {
		return refusal{err}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for i, e := range batch {
		if m.settle(e.role, e.header.Get(tokenHeader), refusals[i]); e.role == store.PublisherRole {
			nudge(m.newContent)
		}
	}
	m.setMark(next)
	return nil
}

// setMark follows a change of the database. The lock is held.
func (m *member) setMark(next mark) {
	if m.broken != nil {
		m.log.Info("following the stream again")
	}
	m.mark, m.newest, m.broken, m.reachedAt = next, max(m.newest, next.Sequence), nil, time.Now()
	m.signal()
}

// noteBroken keeps a failure that is this node's own, and not the network's.
func (m *member) noteBroken(err error) {
	refused, is := errors.AsType[refusal](err)
	if !is {
		return
	}
	m.mu.Lock()
	if m.broken == nil {
		m.log.Error("cannot follow the stream; other nodes take this one's roles, and it keeps trying", "error", err)
	}
	// Anyone may read this in /healthz, and need not learn where the file is.
	m.broken = fmt.Errorf("this node cannot follow the stream: %s", strings.ReplaceAll(refused.Error(), " "+m.store.Path(), ""))
	m.mu.Unlock()
	m.sleep(time.Second)
}
