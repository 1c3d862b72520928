// Package node says what a server and its cluster ask of each other, so that a server need
// not link NATS. Package cluster is the other side.
package node

import (
	"context"
	"errors"
	"log/slog"

	"github.com/everacre/everacre/store"
)

// ErrRefused marks an order that the cluster's state does not allow.
var ErrRefused = errors.New("the cluster refuses")

// A Joiner makes a server one node of a cluster.
type Joiner interface {
	// Join returns once the database is a copy of the cluster's, and follows it.
	Join(Options) (Node, error)
}

// Options describe the server that joins.
type Options struct {
	Realm  string
	Store  *store.Store
	URL    string // at which clients reach it
	Folder bool   // it has a content folder
	Log    *slog.Logger

	// Prepare is called before the database becomes a new cluster's first.
	Prepare func() error
}

// Node is a server's place in a cluster. It is safe for concurrent use.
type Node interface {
	// Run takes and yields roles until ctx ends, and then hands over those that it has.
	// It returns nil if all of them were saved.
	Run(ctx context.Context, host Host) error
	// Holds reports whether this node has a role.
	Holds(role string) bool
	// Ask has a role's holder Answer a request. Each side first has all that the other had.
	Ask(ctx context.Context, role string, request []byte) ([]byte, error)
	// Move gives a role that this node holds to another.
	Move(ctx context.Context, role, to string) error
	Status() Status
	// Fault returns why nothing can be written at present, or nil.
	Fault() error
	// Unready returns why requests should go to another node, or nil.
	Unready() error
	Close() error
}

// Host is the server of a Node.
type Host interface {
	// Roles lists those that the realm has at present.
	Roles() []string
	Take(role string) error
	// Yield ends a role. Without save, nothing more can be written for it.
	Yield(role string, save bool) error
	// Refresh follows what the publisher has written.
	Refresh()
	Answer(ctx context.Context, request []byte) []byte
	// Players counts those who are connected to it.
	Players() int
	// Stuck reports whether a hook holds up one of its shards.
	Stuck() bool
}

// Status is the answer of GET /v1/admin/cluster.
type Status struct {
	Node     string   `json:"node"`     // that answers
	Sequence uint64   `json:"sequence"` // of the newest entry that any node has
	Nodes    []Member `json:"nodes"`
	Roles    []Role   `json:"roles"`
	Error    string   `json:"error,omitempty"`
}

// Member is a node that has been heard from lately.
type Member struct {
	Name    string   `json:"name"`
	URL     string   `json:"url"`
	Up      bool     `json:"up"`
	Leaving bool     `json:"leaving,omitempty"`
	Folder  bool     `json:"folder"`
	Players int      `json:"players"`
	Lag     uint64   `json:"lag"` // entries that it has yet to apply
	Roles   []string `json:"roles"`
	Error   string   `json:"error,omitempty"`
}

// Role is a shard, the gateway or the publisher.
type Role struct {
	Name   string `json:"name"`
	Node   string `json:"node"`             // "" while nobody holds it
	Pinned bool   `json:"pinned,omitempty"` // an operator has put it there
}

// URLs lists the nodes that clients may turn to.
func (s Status) URLs() (urls []string) {
	for _, m := range s.Nodes {
		if !m.Leaving || m.Up {
			urls = append(urls, m.URL)
		}
	}
	return urls
}
