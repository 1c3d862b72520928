package cluster

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/everacre/everacre/store"
)

// A stream's metadata says which database it continues.
const (
	metaID       = "everacre.id"       // made with the stream
	metaDatabase = "everacre.database" // tells realms apart
	metaWrites   = "everacre.writes"   // of the file that it began with
)

// mark is how far a database has followed a stream. It is saved with each entry's writes.
type mark struct {
	Stream   string            `json:"stream"`
	Sequence uint64            `json:"sequence"`
	Roles    map[string]tenure `json:"roles,omitempty"`
}

// tenure is a role as the log has it.
type tenure struct {
	Node   string `json:"node,omitempty"` // that holds it, or with no Run, should take it
	Run    string `json:"run,omitempty"`
	Pinned bool   `json:"pinned,omitempty"`

	Sequence uint64 `json:"sequence,omitempty"` // of its subject's last entry
}

// file is what a node's database says of itself.
type file struct {
	store.Lineage
	mark     mark
	database string
}

func (m *member) readFile() (f file, err error) {
	if f.Lineage, err = m.store.Lineage(); err == nil && f.Mark != nil {
		err = json.Unmarshal(f.Mark, &f.mark)
	}
	id, idErr := m.store.Setting("database-id")
	f.database = fmt.Sprintf("%.8x", sha256.Sum256(id))
	if err = errors.Join(err, idErr); err != nil {
		return f, refusal{err}
	}
	return f, nil
}

const startAfresh = "or remove the file, and the node will fetch the cluster's data"

// findStream makes the realm's stream if there is none, and checks that the database belongs to it.
func (m *member) findStream() error {
	doubts := 0
	return m.persist("the cluster's stream", func() error {
		f, err := m.readFile()
		if err != nil {
			return err
		}
		m.stream, err = within(m, callLimit, func(ctx context.Context) (jetstream.Stream, error) { return m.js.Stream(ctx, m.names.stream) })
		switch {
		case errors.Is(err, jetstream.ErrJetStreamNotEnabled), errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount):
			return refusef("NATS has JetStream switched off for this account: %w", err)
		case errors.Is(err, jetstream.ErrStreamNotFound) && f.Mark == nil:
			if m.stream, err = m.found(f); err != nil {
				return err
			}
			return m.findStreamAgain()
		case errors.Is(err, jetstream.ErrStreamNotFound):
			err = m.ahead(f, "NATS has no stream "+m.names.stream)
		case err != nil:
			return err
		default:
			err = m.adopt(f, m.stream.CachedInfo())
		}
		// A server that has just started may not yet know all that it has.
		if behind, is := errors.AsType[streamBehind](err); is {
			if doubts++; doubts > 8 {
				return refusal{behind}
			}
		}
		return err
	})
}

func (m *member) findStreamAgain() error {
	f, err := m.readFile()
	if err != nil {
		return err
	}
	return m.adopt(f, m.stream.CachedInfo())
}

type streamBehind struct{ error }

func (m *member) ahead(f file, stream string) error {
	return streamBehind{fmt.Errorf(
		"the database %s is ahead of its stream: it has %d entries, and %s; check --cluster and --realm, or if NATS has lost its data, "+
			"delete what is left of it and start a new cluster from a backup of the newest node", m.store.Path(), f.mark.Sequence, stream)}
}

func (m *member) found(f file) (jetstream.Stream, error) {
	if f.Empty && !m.options.Folder {
		return nil, errors.New("there is none yet; start a node that has the folder or the database")
	}
	if err := m.options.Prepare(); err != nil {
		return nil, refusal{err}
	}
	f, err := m.readFile()
	if err != nil {
		return nil, err
	}
	return within(m, 5*callLimit, func(ctx context.Context) (jetstream.Stream, error) {
		return m.js.CreateStream(ctx, jetstream.StreamConfig{
			Name: m.names.stream, Subjects: []string{m.names.log("*")}, Storage: jetstream.FileStorage, Replicas: m.replicas(),
			// Nodes hear of entries this way, which unlike a consumer needs no recovery.
			RePublish: &jetstream.RePublish{Source: m.names.log("*"), Destination: m.names.news("{{wildcard(1)}}")},
			Metadata:  map[string]string{metaID: rand.Text(), metaDatabase: f.database, metaWrites: strconv.Itoa(f.Writes)},
		})
	})
}

func (m *member) replicas() int {
	if m.conn.ConnectedClusterName() != "" {
		return 3
	}
	return 1
}

// adopt checks a database against the stream, and from then on writes only through that.
func (m *member) adopt(f file, info *jetstream.StreamInfo) (err error) {
	meta, path := info.Config.Metadata, m.store.Path()
	isFirst := f.Mark == nil && f.database == meta[metaDatabase] && strconv.Itoa(f.Writes) == meta[metaWrites]
	switch {
	case meta[metaID] == "":
		return refusef("the stream %s is not Everacre's; choose another --realm", m.names.stream)
	case info.Cluster != nil && info.Cluster.Leader == "" && info.Config.Replicas > 1:
		return errors.New("it has no leader")
	case isFirst, f.Mark == nil && f.Empty:
	case f.database != meta[metaDatabase]:
		return refusef("the stream %s is of another realm than the database %s; check --cluster, --realm and --db, %s", m.names.stream, path, startAfresh)
	case f.mark.Stream != meta[metaID]:
		return refusef("the database %s has been written outside this cluster, and may be ahead of it; check --db, %s", path, startAfresh)
	case f.mark.Sequence > info.State.LastSeq:
		return m.ahead(f, fmt.Sprintf("%s has %d", m.names.stream, info.State.LastSeq))
	}
	if err := m.openObjects(info.Config.Replicas); err != nil {
		return err
	}
	m.streamID = meta[metaID]
	m.store.UseLog(m)
	if isFirst {
		f.mark = mark{Stream: meta[metaID]}
		if _, err := m.store.Apply(nil, f.mark.bytes()); err != nil {
			return refusal{err}
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.mark, m.newest, m.reachedAt = f.mark, max(m.newest, info.State.LastSeq), time.Now()
	return nil
}

func (m *member) openObjects(replicas int) (err error) {
	m.objects, err = within(m, 5*callLimit, func(ctx context.Context) (jetstream.ObjectStore, error) {
		objects, err := m.js.ObjectStore(ctx, m.names.bucket)
		if errors.Is(err, jetstream.ErrBucketNotFound) {
			return m.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: m.names.bucket, Replicas: replicas})
		}
		return objects, err
	})
	return err
}

func (k mark) bytes() []byte {
	data, _ := json.Marshal(k) // strings and numbers always encode
	return data
}
