package api

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/everacre/everacre/api/internal/gateway"
	"github.com/everacre/everacre/api/internal/rest"
	"github.com/everacre/everacre/api/internal/site"
	"github.com/everacre/everacre/world"
)

// Account is a player's account.
type Account struct {
	ID    string // as entities name their account
	Name  string // empty for a guest
	Guest bool
}

// Handle adds a route of the game's own, with a pattern as for http.ServeMux.
// The server's routes and files come first, except that a game may take over "/".
// If they hide some of what a pattern names, a warning in the log lists it. A
// body may have up to 1 MiB. In a cluster, it runs on the node that has the main shard.
func (s *Server) Handle(pattern string, handler http.Handler) {
	s.routes.Handle(pattern, handler)
	if paths := s.shadowedPaths(pattern); len(paths) > 0 {
		s.config.Log.Warn("the server answers these paths itself, so they never reach the game's route; give it another path",
			"route", pattern, "paths", strings.Join(paths, " "))
	}
}

// HandleFunc is Handle for a function.
func (s *Server) HandleFunc(pattern string, handler http.HandlerFunc) { s.Handle(pattern, handler) }

// Account returns who sent a request. Its bearer token must be a pass for this
// realm or, at a gateway alone, a session's token. The error is fit to show.
func (s *Server) Account(r *http.Request) (Account, error) {
	var holder gateway.Holder
	var err error
	if s.member != nil {
		holder, err = s.member.Check(rest.Bearer(r))
	} else {
		holder.Profile, err = s.gateway.Profile(rest.Bearer(r))
	}
	if err != nil {
		return Account{}, err
	}
	return Account(holder.Profile), nil
}

// IsAdmin reports whether a request carries the admin token.
func (s *Server) IsAdmin(r *http.Request) bool { return s.rest.IsAdmin(r) }

func (s *Server) makeRoutes() error {
	c := &s.config
	if c.Gateway != "" {
		c.Origins = append(c.Origins, originOf(c.Gateway)) // it serves the page
	}
	pages := site.Handler(s.peers)
	s.rest = rest.New(rest.Options{
		Log: c.Log, AdminToken: c.AdminToken, Origins: c.Origins, Proxies: s.proxies, PublicURL: c.PublicURL,
		Node: s.node, NodeURL: s.nodeURL(),
		HasMap: func(name string) bool { return s.publisher != nil && s.publisher.Map(name) != nil },
		Names: func(r *http.Request) bool {
			_, pattern := s.routes.Handler(r)
			return site.Serves(r.URL.Path) || pattern != "" && s.startsWithPrefix(pattern)
		},
		Fallback: func(r *http.Request) http.Handler {
			home, served := r.URL.Path == "/", site.Serves(r.URL.Path)
			switch _, pattern := s.routes.Handler(r); {
			case pattern != "" && (home || !served):
				return s.rest.AtRole(world.MainShard, &s.routes)
			case home && c.Gateway != "":
				return http.RedirectHandler(c.Gateway+r.URL.RequestURI(), http.StatusFound)
			case served:
				return pages
			}
			return nil
		},
	})
	return nil
}

// startsWithPrefix reports whether a game's pattern itself starts with the path of
// the public URL.
func (s *Server) startsWithPrefix(pattern string) bool {
	_, _, path := splitPattern(pattern)
	public, err := url.Parse(s.config.PublicURL)
	return err == nil && strings.HasPrefix(path+"/", public.EscapedPath()+"/")
}

// peers lists the other servers that this one's pages may connect to.
func (s *Server) peers() (urls []string) {
	urls = s.rest.NodeURLs()
	if s.gateway == nil {
		return append(urls, s.config.Gateway)
	}
	for _, realm := range s.gateway.Realms() {
		urls = append(urls, realm.URL)
	}
	return urls
}

func (s *Server) health() rest.Health {
	var h rest.Health
	if err := s.store.Health(); err != nil {
		// Anyone may read this, and need not learn where the file is.
		h.CannotSave = errors.New(strings.ReplaceAll(err.Error(), " "+s.store.Path(), ""))
	}
	if s.member == nil {
		for _, realm := range s.gateway.Realms() {
			h.Players += realm.Players
		}
		return h
	}
	h.Players, h.ContentErrors = s.realm.Connections(), s.publisher.ContentErrors()
	h.Stuck = s.realm.Fault()
	if s.node != nil {
		if h.Unready = s.node.Unready(); h.Unready == nil && len(s.publisher.Maps()) == 0 {
			h.Unready = errors.New("no map has been published yet")
		}
	}
	h.GatewayDown = s.gateway == nil && s.member.Fault() != nil
	return h
}
