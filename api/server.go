// Package api is the Everacre server, for a game to embed:
//
//	server, err := api.New(api.Config{Dir: "my-world", Game: game})
//	if err != nil {
//		return err
//	}
//	return server.Run(ctx)
//
// It owns the clock, the sockets and the goroutines, and joins the content
// folder, the database and the world. The everacre command is this and flags.
package api

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/VictoriaMetrics/metrics"

	"github.com/everacre/everacre/api/internal/gateway"
	"github.com/everacre/everacre/api/internal/node"
	"github.com/everacre/everacre/api/internal/publish"
	"github.com/everacre/everacre/api/internal/realm"
	"github.com/everacre/everacre/api/internal/rest"
	"github.com/everacre/everacre/store"
)

// Server is a realm, a gateway, or both. It is safe for concurrent use.
type Server struct {
	config   Config
	proxies  []netip.Prefix
	listener net.Listener
	http     *http.Server
	rest     *rest.Server
	routes   http.ServeMux // the game's own
	store    *store.Store
	metrics  *metrics.Set

	gateway *gateway.Gateway // nil if it is another process

	// These are nil in a gateway alone.
	udp       *net.UDPConn
	realm     *realm.Realm
	member    *gateway.Member
	publisher *publish.Publisher

	node node.Node // nil outside a cluster

	loops   []func(context.Context) // run until the world is about to stop
	closers []func() error          // called in reverse
	ran     atomic.Bool
}

// New returns a realm that has its ports, its content published and its world
// loaded. It is its own gateway, unless Config.Gateway names one. Call Run next.
func New(config Config) (*Server, error) {
	return build(config,
		(*Server).listenUDP, (*Server).prepareFolder, (*Server).openStore, (*Server).joinCluster, (*Server).makeRoutes,
		(*Server).refuseStrangeFolder, (*Server).migrate, (*Server).openWorld, (*Server).publishContent, (*Server).openGateway,
		(*Server).joinGateway, (*Server).admitPlayers)
}

// NewGateway returns a gateway for realms in other processes. Its database is
// "gateway.db" by default, and it ignores the fields that describe a realm.
func NewGateway(config Config) (*Server, error) {
	config.DB, config.Gateway = cmp.Or(config.DB, "gateway.db"), ""
	return build(config, (*Server).openStore, (*Server).makeRoutes, (*Server).openGateway)
}

// build takes the ports first, so that a mistake there leaves no files behind.
func build(config Config, steps ...func(*Server) error) (*Server, error) {
	if err := config.settle(); err != nil {
		return nil, err
	}
	proxies, err := parseProxies(config.Proxies)
	if err != nil {
		return nil, err
	}
	s := &Server{config: config, proxies: proxies, metrics: metrics.NewSet()}
	for _, step := range slices.Insert(steps, 0, (*Server).listenHTTP) {
		if err := step(s); err != nil {
			return nil, errors.Join(err, s.close())
		}
	}
	s.rest.MountOperations(rest.Operations{Health: s.health, Metrics: s.metrics, Store: s.store})
	s.noteURL()
	return s, nil
}

// Run serves until ctx ends, then saves everything and lets go of the ports and
// the database. It returns nil if all was saved. A Server runs once.
func (s *Server) Run(ctx context.Context) error {
	if s.ran.Swap(true) {
		return errors.New("this server has already been run")
	}
	if s.realm != nil {
		s.realm.Start(ctx) // before any request
	}
	working, stopWork := context.WithCancel(context.WithoutCancel(ctx))
	var loops sync.WaitGroup
	for _, loop := range s.loops {
		loops.Go(func() { loop(working) })
	}
	ctx, leave := context.WithCancel(ctx)
	serving, handOverErr := s.runNode(ctx)
	err := s.serveHTTP(serving)
	leave()
	<-serving.Done()
	stopWork()
	loops.Wait()
	if err = errors.Join(err, *handOverErr, s.close()); err == nil {
		s.config.Log.Info("stopped, with everything saved")
	}
	return err
}

func (s *Server) close() (err error) {
	for _, closer := range slices.Backward(s.closers) {
		err = errors.Join(err, closer())
	}
	return err
}

// openStore also finds the admin token, which lies beside it.
func (s *Server) openStore() (err error) {
	c := &s.config
	if s.store, err = store.Open(c.DB); err != nil {
		return err
	}
	s.closers = append(s.closers, s.store.Close)
	if s.store.Created() {
		c.Log.Info("created a new database", "db", c.DB)
	}
	if c.AdminToken == "" {
		if c.AdminToken, err = s.store.AdminToken(); err != nil {
			return err
		}
		c.Log.Info("the admin token is kept in a file", "file", store.TokenFile(c.DB))
	}
	c.RealmSecret = cmp.Or(c.RealmSecret, c.AdminToken)
	return nil
}

// noteURL lets commands such as backup find the server that holds a database.
func (s *Server) noteURL() {
	note, file := s.localURL()+"\n", store.URLFile(s.config.DB)
	if certificate, err := filepath.Abs(s.config.TLSCert); s.config.TLSCert != "" && err == nil {
		note += certificate + "\n"
	}
	if err := s.store.NoteURL(note); err != nil {
		s.config.Log.Warn("commands will need --url to find this server", "error", err)
	}
	s.closers = append(s.closers, func() error {
		os.Remove(file) // it is read only while the database is held
		return nil
	})
}
