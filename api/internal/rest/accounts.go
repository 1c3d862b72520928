package rest

import (
	"encoding/json"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/api/internal/gateway"
	"github.com/everacre/everacre/store"
)

// maxLoginBody leaves room for another service's signed ticket.
const maxLoginBody = 64 << 10

type gatewayRoutes struct {
	*Server
	gateway *gateway.Gateway
}

// MountGateway adds the routes of accounts, sessions and realms.
func (s *Server) MountGateway(g *gateway.Gateway) {
	r := gatewayRoutes{s, g}
	s.hasGateway = true
	s.echo.POST("/v1/accounts", s.atGateway(r.register))
	s.echo.GET("/v1/accounts/me", s.atGateway(r.profile))
	s.echo.DELETE("/v1/accounts/me", s.atGateway(r.deleteAccount))
	s.echo.PUT("/v1/accounts/me/password", s.atGateway(r.changePassword))
	s.echo.POST("/v1/sessions", s.atGateway(r.logIn))
	s.echo.DELETE("/v1/sessions/current", s.atGateway(r.logOut))
	s.echo.GET("/v1/realms", s.atGateway(r.realms))
	s.echo.POST("/v1/realms/:realm/pass", s.atGateway(r.pass))
	s.echo.POST(gateway.ReportPath, s.atGateway(r.report))
	s.echo.GET("/v1/admin/accounts", s.atGateway(s.admin(explained(r.accounts))))
}

// atGateway runs a handler on the node that is the gateway, if one is.
func (s *Server) atGateway(next echo.HandlerFunc) echo.HandlerFunc {
	if !s.hasGateway {
		return next
	}
	return s.atRole(store.GatewayRole, next)
}

// PointToGateway tells those who ask a realm for its gateway's routes where they are.
func (s *Server) PointToGateway(url string) {
	s.pointElsewhere("not_gateway", "this realm's accounts are at its gateway; use "+url,
		"/v1/accounts", "/v1/accounts/*", "/v1/sessions", "/v1/sessions/*", "/v1/realms/*", "/v1/realms", "/v1/admin/accounts")
}

// PointToRealms answers a gateway's content routes with where the maps are.
func (s *Server) PointToRealms() {
	s.pointElsewhere("no_route", "this is a gateway, and maps are at its realms; /v1/realms lists their URLs",
		"/v1/maps", "/v1/maps/*", "/v1/sync", "/v1/events")
}

func (s *Server) pointElsewhere(code, detail string, paths ...string) {
	for _, path := range paths {
		s.echo.RouteNotFound(path, func(echo.Context) error { return body.Problemf(http.StatusNotFound, code, "%s", detail) })
	}
}

func (s *Server) caller(c echo.Context) gateway.Caller {
	return gateway.Caller{Address: s.clientAddress(c.Request()), Admin: s.IsAdmin(c.Request())}
}

func (s *Server) keyedCaller(c echo.Context) (caller gateway.Caller, err error) {
	caller = s.caller(c)
	caller.Key, err = idempotencyKey(c)
	return caller, err
}

type credentials struct {
	Name        string   `json:"name"`
	Password    string   `json:"password"`
	OldPassword string   `json:"old_password"`
	Guest       bool     `json:"guest"`
	Custom      body.Raw `json:"custom"`
}

func (r gatewayRoutes) register(c echo.Context) error {
	var in credentials
	if err := decodeUpTo(c, maxLoginBody, &in); err != nil {
		return err
	}
	caller, err := r.keyedCaller(c)
	if err != nil {
		return err
	}
	token := Bearer(c.Request())
	if r.isAdminToken(token) {
		token = ""
	}
	session, err := r.gateway.Register(c.Request().Context(), caller, token, in.Name, in.Password)
	if err != nil {
		return err
	}
	return respond(c, http.StatusCreated, session)
}

func (r gatewayRoutes) logIn(c echo.Context) error {
	var in credentials
	if err := decodeUpTo(c, maxLoginBody, &in); err != nil {
		return err
	}
	caller, err := r.keyedCaller(c)
	if err != nil {
		return err
	}
	var session gateway.Session
	switch ctx := c.Request().Context(); {
	case in.Guest:
		session, err = r.gateway.Guest(caller)
	case !in.Custom.IsNull():
		session, err = r.gateway.LogInWith(ctx, caller, json.RawMessage(in.Custom))
	case in.Name != "":
		session, err = r.gateway.LogIn(ctx, caller, in.Name, in.Password)
	default:
		err = badRequest(`send {"name","password"}, or {"guest":true}`)
	}
	if err != nil {
		return err
	}
	return respond(c, http.StatusOK, session)
}

func (r gatewayRoutes) logOut(c echo.Context) error {
	return noContent(c, r.gateway.LogOut(Bearer(c.Request())))
}

func (r gatewayRoutes) profile(c echo.Context) error {
	profile, err := r.gateway.Profile(Bearer(c.Request()))
	if err != nil {
		return err
	}
	return respond(c, http.StatusOK, profile)
}

func (r gatewayRoutes) changePassword(c echo.Context) error {
	var in credentials
	if err := decodeUpTo(c, maxLoginBody, &in); err != nil {
		return err
	}
	return noContent(c, r.gateway.ChangePassword(c.Request().Context(), r.caller(c), Bearer(c.Request()), in.OldPassword, in.Password))
}

func (r gatewayRoutes) deleteAccount(c echo.Context) error {
	var in credentials
	if err := decodeUpTo(c, maxLoginBody, &in); err != nil {
		return err
	}
	return noContent(c, r.gateway.Delete(c.Request().Context(), r.caller(c), Bearer(c.Request()), in.Password))
}

// realmURL fills in the URL of the realm in this process, which reports none.
func (r gatewayRoutes) realmURL(c echo.Context, reported string) string {
	if reported != "" {
		return reported
	}
	return r.ownURL(c.Request())
}

func (r gatewayRoutes) realms(c echo.Context) error {
	realms := r.gateway.Realms()
	for i := range realms {
		realms[i].URL = r.realmURL(c, realms[i].URL)
	}
	return respond(c, http.StatusOK, map[string]any{"realms": realms})
}

func (r gatewayRoutes) pass(c echo.Context) error {
	pass, err := r.gateway.Pass(Bearer(c.Request()), param(c, "realm"))
	if err != nil {
		return err
	}
	if pass.URL == "" {
		pass.Nodes = r.NodeURLs()
	}
	pass.URL = r.realmURL(c, pass.URL)
	return respond(c, http.StatusOK, pass)
}

func (r gatewayRoutes) report(c echo.Context) error {
	content, err := readBody(c.Request(), maxLoginBody)
	if err != nil {
		return err
	}
	request := c.Request()
	reply, signature, err := r.gateway.Answer(request.Context(), r.clientAddress(request), content, request.Header.Get(gateway.SignatureHeader))
	if err != nil {
		return err
	}
	c.Response().Header().Set(gateway.SignatureHeader, signature)
	return c.Blob(http.StatusOK, body.JSON, reply)
}
