// Package cluster runs a realm on several machines, through NATS JetStream:
//
//	config.Cluster = cluster.Config{URLs: []string{"nats://10.0.0.5:4222"}, Node: "a"}
//
// Each write is appended to one replicated stream, which every node applies to a database
// of its own. A role, which is a shard, the gateway or the publisher, has a subject in that
// stream. Its holder appends with the subject's expected sequence, so a node that claims
// the role fences the one before. Heartbeats decide only when to claim.
package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/everacre/everacre/api/internal/node"
	"github.com/everacre/everacre/store"
)

// Config is a node's way into its cluster. Errors name a field by its flag.
type Config struct {
	// URLs are those of all the NATS servers. One may hold a user and a password, or a token.
	URLs []string
	// Node is this node's name, which no other may have.
	Node string

	// Credentials names a NATS credentials file. CA names the PEM certificates that sign the
	// servers', and Cert and Key the node's own. All are optional.
	Credentials, CA, Cert, Key string

	// LogBytes is how far the stream grows before it is trimmed behind a snapshot. By default
	// it is 64 MiB, or the database's size if that is more.
	LogBytes int64
}

var plainName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$`)

// member is this node.
type member struct {
	config  Config
	options node.Options
	store   *store.Store
	log     *slog.Logger
	run     string // tells this process from others that have had its name
	names   names

	conn    *nats.Conn
	js      jetstream.JetStream
	stream  jetstream.Stream
	objects jetstream.ObjectStore

	streamID string

	ctx     context.Context // ends at Close
	stop    context.CancelFunc
	working sync.WaitGroup

	appending  sync.Map      // a lock for each role
	newsOfLog  chan struct{} // the stream has more than is applied
	newContent chan struct{}

	mu        sync.Mutex
	changed   chan struct{} // closed, and replaced, when the mark or a role changes
	mark      mark          // as in the database; never written to
	newest    uint64        // the highest sequence that has been heard of
	reachedAt time.Time     // when the stream last answered
	broken    error         // why the log cannot be applied
	pending   map[string]*pendingAppend
	peers     peers
	duties    map[string]*duty
	host      node.Host // nil until Run
	leaving   bool
	unsaved   error // why a role could not be handed over while leaving
}

// names are those of a realm's things in NATS.
type names struct{ stream, bucket, prefix string }

func namesOf(realm string) names {
	if !plainName.MatchString(realm) {
		realm = fmt.Sprintf("%.8x", sha256.Sum256([]byte(realm)))
	}
	return names{"EVERACRE_" + realm, "everacre_" + realm, "everacre." + realm + "."}
}

func (n names) log(role string) string  { return n.prefix + "log." + role }
func (n names) news(role string) string { return n.prefix + "news." + role }
func (n names) ask(run string) string   { return n.prefix + "ask." + run }
func (n names) beats() string           { return n.prefix + "beats" }

// Join is for package api. It waits for as long as NATS, or the cluster's first node, is away.
func (c Config) Join(o node.Options) (node.Node, error) {
	switch {
	case len(c.URLs) == 0:
		return nil, errors.New("--cluster needs the URL of each NATS server, as in nats://10.0.0.5:4222")
	case !plainName.MatchString(c.Node):
		return nil, fmt.Errorf("--cluster needs --node: a name of up to 63 letters, digits and dashes, unlike %q", c.Node)
	case (c.Cert == "") != (c.Key == ""):
		return nil, errors.New("--cluster-cert and --cluster-key go together")
	case c.LogBytes < 0:
		return nil, errors.New("--cluster-log-bytes cannot be negative")
	}
	m := &member{
		config: c, options: o, store: o.Store, log: cmp.Or(o.Log, slog.Default()), run: rand.Text(), names: namesOf(o.Realm),
		newsOfLog: make(chan struct{}, 1), newContent: make(chan struct{}, 1), changed: make(chan struct{}),
		pending: map[string]*pendingAppend{}, peers: peers{byName: map[string]*peer{}}, duties: map[string]*duty{},
	}
	m.ctx, m.stop = context.WithCancel(context.Background())
	for _, step := range []func() error{m.connect, m.listenToBeats, m.findStream, m.startBeating, m.catchUp, m.listenToAsks} {
		if err := step(); err != nil {
			return nil, errors.Join(err, m.Close())
		}
	}
	m.log.Info("joined the cluster", "node", c.Node, "stream", m.names.stream, "sequence", m.applied())
	return m, nil
}

func (m *member) Close() error {
	m.stop()
	m.working.Wait()
	if m.conn != nil {
		m.conn.Close()
	}
	return nil
}

// signal wakes those who await. The lock is held.
func (m *member) signal() {
	close(m.changed)
	m.changed = make(chan struct{})
}

// await waits until a condition, which it tests under the lock, holds. It looks again at each
// signal, and at each heartbeat.
func (m *member) await(ctx context.Context, holds func() bool) error {
	for {
		m.mu.Lock()
		ok, changed := holds(), m.changed
		m.mu.Unlock()
		if ok {
			return nil
		}
		select {
		case <-changed:
		case <-time.After(beatEvery):
		case <-ctx.Done():
			return ctx.Err()
		case <-m.ctx.Done():
			return errStopped
		}
	}
}

var errStopped = errors.New("this node has stopped")

// sleep reports whether the node is still open.
func (m *member) sleep(d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-m.ctx.Done():
		return false
	}
}

func nudge(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// within calls NATS with a time limit.
func within[T any](m *member, limit time.Duration, call func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(m.ctx, limit)
	defer cancel()
	return call(ctx)
}
