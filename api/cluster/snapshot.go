package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/everacre/everacre/store"
)

// The objects are backups, each named for its stream and a sequence that it has at least, and
// large entries.
const (
	snapshotPrefix = "snapshot-"
	entryPrefix    = "entry-"
)

const (
	defaultLogBytes = 64 << 20
	trimEvery       = 2 * time.Second

	// entryLife is far longer than a large entry can wait between its object and its message.
	entryLife = 2 * time.Minute

	transferLimit = time.Minute // for a large entry

	// A snapshot's transfer is given up if it is slower than this many bytes a second.
	slowestTransfer = 1 << 20
)

func timeToTransfer(size int64) time.Duration {
	return 10*callLimit + time.Duration(size/slowestTransfer)*time.Second
}

// listObjects returns the newest snapshot too, or nil.
func (m *member) listObjects() (all []*jetstream.ObjectInfo, snapshot *jetstream.ObjectInfo, err error) {
	all, err = within(m, 5*callLimit, func(ctx context.Context) ([]*jetstream.ObjectInfo, error) { return m.objects.List(ctx) })
	if errors.Is(err, jetstream.ErrNoObjectsFound) {
		err = nil
	}
	for _, object := range all {
		// Those of a stream that was deleted may still be there.
		if strings.HasPrefix(object.Name, snapshotPrefix+m.streamID) && (snapshot == nil || sequenceOf(object) > sequenceOf(snapshot)) {
			snapshot = object
		}
	}
	return all, snapshot, err
}

func sequenceOf(snapshot *jetstream.ObjectInfo) uint64 {
	sequence, _ := strconv.ParseUint(snapshot.Name[strings.LastIndexByte(snapshot.Name, '-')+1:], 10, 64)
	return sequence
}

// ensureSnapshot has the first node leave one, and a new node start from one.
func (m *member) ensureSnapshot() error {
	_, snapshot, err := m.listObjects()
	switch isNew := m.mark.Stream == ""; {
	case err != nil:
		return err
	case isNew && snapshot == nil:
		return errors.New("the cluster's first node has yet to leave one")
	case isNew:
		return m.download(snapshot)
	case snapshot == nil:
		return m.upload(m.mark.Sequence)
	}
	return nil
}

// restore is for a node that cannot go on from where it is, for a cause.
func (m *member) restore(cause error) error {
	_, snapshot, err := m.listObjects()
	if err != nil {
		return err
	}
	if snapshot != nil && sequenceOf(snapshot) > m.applied() {
		return m.download(snapshot)
	}
	if errors.Is(cause, errGap) {
		return refusef("%w, and no snapshot has them; start a new cluster from a backup of the newest node", cause)
	}
	return cause // an object is not found for a moment after it is put
}

func (m *member) download(snapshot *jetstream.ObjectInfo) error {
	m.log.Info("catching up from a snapshot", "sequence", sequenceOf(snapshot), "bytes", snapshot.Size)
	ctx, cancel := context.WithTimeout(m.ctx, timeToTransfer(int64(snapshot.Size)))
	defer cancel()
	backup, err := m.objects.Get(ctx, snapshot.Name)
	if err != nil {
		return err
	}
	defer backup.Close()
	if err := m.store.Replace(backup); errors.Is(err, store.ErrWrite) {
		return refusal{err}
	} else if err != nil {
		return err
	}
	f, err := m.readFile()
	if err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for role := range m.pending {
		if f.mark.Roles[role] != m.mark.Roles[role] {
			m.settle(role, "", nil)
		}
	}
	m.setMark(f.mark)
	nudge(m.newContent)
	return nil
}

func (m *member) upload(sequence uint64) error {
	backup, remove, err := m.store.Spool()
	if err != nil {
		return err
	}
	defer remove()
	_, err = within(m, timeToTransfer(m.store.Size()), func(ctx context.Context) (*jetstream.ObjectInfo, error) {
		return m.objects.Put(ctx, jetstream.ObjectMeta{Name: fmt.Sprint(snapshotPrefix, m.streamID, "-", sequence)}, backup)
	})
	return err
}

// keepTrimming bounds the stream while this node is the publisher.
func (m *member) keepTrimming() {
	var last time.Time
	for m.sleep(trimEvery) {
		if !m.Holds(store.PublisherRole) || m.Fault() != nil {
			continue
		}
		if trimmed, err := m.trimIfDue(time.Since(last) > entryLife); err != nil && m.ctx.Err() == nil {
			m.log.Warn("cannot trim the stream; it will be tried again", "error", err)
		} else if trimmed {
			last = time.Now()
		}
	}
}

// trimIfDue counts large entries only if those that the last time left can go by now.
func (m *member) trimIfDue(countObjects bool) (trimmed bool, err error) {
	info, err := within(m, callLimit, func(ctx context.Context) (*jetstream.StreamInfo, error) {
		stream, err := m.js.Stream(ctx, m.names.stream) // m.stream is not safe to refresh
		if err != nil {
			return nil, err
		}
		return stream.CachedInfo(), nil
	})
	if err != nil {
		return false, nil //nolint:nilerr // as in an election; Fault tells if it lasts
	}
	size, limit := int64(info.State.Bytes), cmp.Or(m.config.LogBytes, max(defaultLogBytes, m.store.Size()))
	if status, err := within(m, callLimit, m.objects.Status); err == nil && countObjects {
		size += max(int64(status.Size())-2*m.store.Size(), 0) // apart from the snapshot
	}
	if size <= limit {
		return false, nil
	}
	return true, m.trim(info)
}

func (m *member) trim(info *jetstream.StreamInfo) error {
	if _, err := within(m, appendLimit, func(ctx context.Context) (any, error) { return nil, m.reach(ctx, info.State.LastSeq) }); err != nil {
		return err
	}
	m.mu.Lock()
	covered := m.mark
	m.mu.Unlock()
	if err := m.upload(covered.Sequence); err != nil {
		return err
	}
	// A node that is only a moment behind should not need the snapshot.
	_, _ = within(m, deadAfter, func(ctx context.Context) (any, error) {
		return nil, m.await(ctx, func() bool { return m.peers.allHave(covered.Sequence) })
	})
	objects, snapshot, err := m.listObjects()
	if err != nil || snapshot == nil || sequenceOf(snapshot) < covered.Sequence {
		return cmp.Or(err, errors.New("the new snapshot is not listed yet"))
	}
	ctx, cancel := context.WithTimeout(m.ctx, transferLimit)
	defer cancel()
	for role, held := range covered.Roles {
		// A subject keeps its last entry, which is its fence.
		err = errors.Join(err, m.stream.Purge(ctx, jetstream.WithPurgeSubject(m.names.log(role)), jetstream.WithPurgeSequence(held.Sequence)))
	}
	for _, object := range objects {
		isSnapshot := strings.HasPrefix(object.Name, snapshotPrefix)
		if isSnapshot && object != snapshot || !isSnapshot && info.TimeStamp.Sub(object.ModTime) > entryLife {
			err = errors.Join(err, m.objects.Delete(ctx, object.Name))
		}
	}
	err = errors.Join(err, m.dropUnfinished(ctx, objects, info.TimeStamp.Add(-entryLife)))
	m.log.Info("trimmed the stream behind a snapshot", "sequence", covered.Sequence, "was_bytes", info.State.Bytes, "snapshot_bytes", snapshot.Size)
	return err
}

// dropUnfinished purges the chunks of uploads that ended before a time without an object, as
// when their node died. The object store would keep them for ever.
func (m *member) dropUnfinished(ctx context.Context, objects []*jetstream.ObjectInfo, before time.Time) error {
	chunks := "$O." + m.names.bucket + ".C."
	stream, err := m.js.Stream(ctx, "OBJ_"+m.names.bucket)
	if err != nil {
		return err
	}
	info, err := stream.Info(ctx, jetstream.WithSubjectFilter(chunks+">"))
	if err != nil {
		return err
	}
	for _, object := range objects {
		delete(info.State.Subjects, chunks+object.NUID)
	}
	for subject := range info.State.Subjects {
		if last, lastErr := stream.GetLastMsgForSubject(ctx, subject); lastErr == nil && last.Time.Before(before) {
			err = errors.Join(err, stream.Purge(ctx, jetstream.WithPurgeSubject(subject)))
		}
	}
	return err
}
