package rest

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/labstack/echo/v4"
	"golang.org/x/sync/singleflight"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/api/internal/gateway"
	"github.com/everacre/everacre/api/internal/live"
	"github.com/everacre/everacre/api/internal/realm"
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
)

const livePath = "/v1/live"

// RealmOptions describe the realm behind the routes.
type RealmOptions struct {
	Realm  *realm.Realm
	Member *gateway.Member
	Store  *store.Store

	// UDP is where clients are sent. If it has no host, the name by which the
	// client asked stands in.
	UDP string
}

type realmRoutes struct {
	*Server
	RealmOptions
	requests *gateway.Limiter   // for each account
	creating singleflight.Group // by a receipt's key
}

// MountRealm adds the routes of characters, the live channel, entities and players.
func (s *Server) MountRealm(options RealmOptions) {
	r := &realmRoutes{Server: s, RealmOptions: options, requests: gateway.NewLimiter("requests", 200, 100*time.Millisecond)}
	s.realm = r
	player := func(next func(echo.Context, gateway.Holder) error) echo.HandlerFunc {
		return explained(r.withPass(next))
	}
	admin := func(next echo.HandlerFunc) echo.HandlerFunc { return s.admin(explained(next)) }

	s.echo.GET("/v1/characters", player(r.characters))
	s.echo.POST("/v1/characters", player(r.createCharacter))
	s.echo.DELETE("/v1/characters/:id", player(r.deleteCharacter))
	s.echo.POST("/v1/characters/:id/enter", player(r.enter))
	s.echo.GET(livePath, explained(r.upgrade))

	s.echo.GET("/v1/admin/entities", admin(r.census))
	s.echo.POST("/v1/admin/entities", admin(r.createEntity))
	s.echo.GET("/v1/admin/entities/:id", admin(r.entity))
	s.echo.PATCH("/v1/admin/entities/:id", admin(r.patchEntity))
	s.echo.DELETE("/v1/admin/entities/:id", admin(r.deleteEntity))
	s.echo.GET("/v1/admin/realm", admin(r.describe))
	s.echo.GET("/v1/admin/characters", admin(r.findCharacters))
	s.echo.GET("/v1/admin/players", admin(r.players))
	s.echo.POST("/v1/admin/players/:id/kick", admin(r.kick))
	s.echo.POST("/v1/admin/players/:id/ban", admin(s.atGateway(r.ban)))
	r.mountEdits()
	r.mountCluster()
}

// withPass guards a handler with a pass for this realm.
func (r *realmRoutes) withPass(next func(echo.Context, gateway.Holder) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		account, err := r.Member.Check(Bearer(c.Request()))
		if err == nil && !r.IsAdmin(c.Request()) {
			err = r.requests.Take(account.ID, time.Now())
		}
		if err != nil {
			return err
		}
		return next(c, account)
	}
}

var realmRefusals = []struct {
	err    error
	status int
	code   string
}{
	{realm.ErrNoCharacter, http.StatusNotFound, "not_found"},
	{realm.ErrStopped, http.StatusServiceUnavailable, "realm_offline"},
	{live.ErrTicket, http.StatusUnauthorized, "bad_ticket"},
	{live.ErrReplaced, http.StatusConflict, "replaced"},
	{live.ErrCrowded, http.StatusTooManyRequests, "rate_limited"},
	{live.ErrFull, http.StatusServiceUnavailable, "realm_full"},
	{world.ErrNameTaken, http.StatusConflict, "name_taken"},
	{world.ErrNoMap, http.StatusServiceUnavailable, "no_map"},
}

// explained turns the realm's refusals, and a game's, into problems.
func explained(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		err := next(c)
		if refusal, ok := errors.AsType[world.Refusal](err); ok {
			return body.Problemf(http.StatusForbidden, "refused", "%v", refusal)
		}
		for _, r := range realmRefusals {
			if errors.Is(err, r.err) {
				return body.Problemf(r.status, r.code, "%v", err)
			}
		}
		return err
	}
}

// entityID returns the path's id. What is no number gives 0, which no entity has.
func entityID(c echo.Context) world.ID {
	id, err := strconv.ParseUint(c.Param("id"), 10, 64)
	if err != nil {
		return 0
	}
	return world.ID(id)
}

func (r *realmRoutes) upgrade(c echo.Context) error {
	// A plain GET, such as a link preview's, must not use the ticket up.
	if c.Request().Header.Get("Sec-WebSocket-Key") == "" {
		c.Response().Header().Set("Upgrade", "websocket")
		return body.Problemf(http.StatusUpgradeRequired, "not_websocket", "this route opens a WebSocket; a proxy must pass upgrades on")
	}
	w := &handshakeWriter{ResponseWriter: c.Response().Writer}
	if err := r.Realm.ServeWebSocket(w, c.Request(), r.acceptOptions(c.Request())); err != nil || w.refusal == 0 {
		return err
	}
	if w.refusal == http.StatusForbidden {
		r.hints.foreignPage.Do(func() {
			r.log.Warn("refused a WebSocket from another site's page; if the page is yours, set --public-url or --allow-origin",
				"origin", fmt.Sprintf("%.200s", c.Request().Header.Get("Origin")))
		})
	}
	return body.Problemf(w.refusal, "bad_handshake", "%.300s", strings.TrimSpace(w.reason.String()))
}

// acceptOptions let in this server's own pages, and those of the allowed origins.
func (r *realmRoutes) acceptOptions(request *http.Request) *websocket.AcceptOptions {
	origins := slices.Concat([]string{r.ownPageOrigin(request)}, r.options.Origins, r.nodeOrigins())
	if public, err := url.Parse(r.options.PublicURL); err == nil {
		origins = append(origins, public.Scheme+"://"+public.Host)
	}
	for i, origin := range origins {
		// These are patterns, in which an IPv6 address's bracket is special.
		origins[i] = strings.ReplaceAll(origin, "[", `\[`)
	}
	return &websocket.AcceptOptions{OriginPatterns: slices.DeleteFunc(origins, func(o string) bool { return o == "" })}
}

// handshakeWriter holds back the WebSocket library's refusals, which are plain text.
type handshakeWriter struct {
	http.ResponseWriter
	refusal int
	reason  strings.Builder
}

func (w *handshakeWriter) WriteHeader(status int) {
	if status == http.StatusSwitchingProtocols {
		w.ResponseWriter.WriteHeader(status)
	} else {
		w.refusal = status
	}
}

func (w *handshakeWriter) Write(text []byte) (int, error) { return w.reason.Write(text) }

// Unwrap lets the library take the connection over.
func (w *handshakeWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// udpAddress fills in the host of a realm that listens on every address.
func (r *realmRoutes) udpAddress(realmURL string) string {
	host, port, _ := net.SplitHostPort(r.UDP)
	if u, err := url.Parse(realmURL); host == "" && err == nil {
		host = u.Hostname()
	}
	return net.JoinHostPort(host, port)
}
