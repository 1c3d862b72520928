package api

import (
	"context"
	"errors"
	"net"
	"os"
	"strconv"
	"sync"
	"time"

	"github.com/everacre/everacre/api/internal/node"
	"github.com/everacre/everacre/store"
)

// Cluster makes a Server one node of a realm. It is a cluster.Config.
type Cluster = node.Joiner

// joinCluster makes the database a copy of the cluster's.
func (s *Server) joinCluster() (err error) {
	c := &s.config
	if c.Cluster == nil {
		lineage, err := s.store.Lineage()
		if lineage.Mark != nil {
			c.Log.Warn("this database was a cluster's copy; it now goes its own way, and cannot join that cluster again", "db", c.DB)
		}
		return err
	}
	s.node, err = c.Cluster.Join(node.Options{Realm: c.Realm, Store: s.store, URL: s.nodeURL(), Folder: c.Dir != "", Log: c.Log, Prepare: s.prepareToFound})
	if err == nil {
		s.closers = append(s.closers, s.node.Close)
	}
	return err
}

// prepareToFound writes what each node would otherwise try to at its start.
func (s *Server) prepareToFound() error {
	_, idErr := s.store.Secret("database-id")
	_, keyErr := s.store.Secret("pass-seed")
	return errors.Join(idErr, keyErr, s.migrate())
}

// nodeURL is where other nodes send clients.
func (s *Server) nodeURL() string {
	address := s.listener.Addr().(*net.TCPAddr)
	if host, err := os.Hostname(); s.config.PublicURL == "" && address.IP.IsUnspecified() && err == nil {
		return s.urlOf(net.JoinHostPort(host, strconv.Itoa(address.Port)))
	}
	return s.URL()
}

// host is a Server as its node sees it.
type host struct {
	*Server
	duties sync.Map // by role: what ends the loop that runs for it
}

func (h *host) Roles() []string {
	roles := append(h.realm.Shards(), store.PublisherRole)
	if h.gateway != nil {
		roles = append(roles, store.GatewayRole)
	}
	return roles
}

func (h *host) Take(role string) error {
	h.Refresh()
	switch role {
	case store.GatewayRole:
		if err := h.gateway.TakeOver(); err != nil {
			return err
		}
		h.begin(role, h.gateway.Run)
	case store.PublisherRole:
		h.begin(role, h.followFolder)
	default:
		return h.realm.Take(role)
	}
	return nil
}

// dutyWait is how long a loop is waited for. One that reads a huge map writes nothing more.
const dutyWait = time.Second

func (h *host) begin(role string, loop func(context.Context)) {
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		loop(ctx)
	}()
	h.duties.Store(role, func() {
		cancel()
		select {
		case <-ended:
		case <-time.After(dutyWait):
		}
	})
}

const folderWait = 5 * time.Second

func (h *host) followFolder(ctx context.Context) {
	if h.config.Dir == "" {
		return // it only rolls back
	}
	for err := h.publisher.Lead(ctx); ctx.Err() == nil; err = h.publisher.Lead(ctx) {
		h.config.Log.Error("cannot follow the folder; players keep what was published, and it will be tried again", "dir", h.config.Dir, "error", err)
		select {
		case <-time.After(folderWait):
		case <-ctx.Done():
			return
		}
	}
}

func (h *host) Yield(role string, save bool) error {
	if end, isDuty := h.duties.LoadAndDelete(role); isDuty {
		end.(func())()
		return nil
	}
	return h.realm.Yield(role, save)
}

func (h *host) Refresh() {
	if err := h.publisher.Refresh(); err != nil {
		h.config.Log.Error("cannot serve what has been published", "error", err)
	}
}

func (h *host) Answer(ctx context.Context, request []byte) []byte { return h.rest.Answer(ctx, request) }

func (h *host) Stuck() bool { return h.realm.Stuck() != nil }

func (h *host) Players() int { return h.realm.Connections() }

// firstWait is how long a new cluster's first requests wait for its roles and maps.
const firstWait = 5 * time.Second

// runNode returns a context that ends once ctx has, and the node has handed its roles over. The
// error is set by then.
func (s *Server) runNode(ctx context.Context) (context.Context, *error) {
	var err error
	if s.node == nil {
		return ctx, &err
	}
	handedOver, done := context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		defer done()
		err = s.node.Run(ctx, &host{Server: s})
	}()
	for began := time.Now(); (s.health().Unready != nil || s.publisher.Reading()) && ctx.Err() == nil && time.Since(began) < firstWait; {
		time.Sleep(10 * time.Millisecond)
	}
	return handedOver, &err
}
