package rest

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/everacre/everacre/api/internal/gateway"
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
)

const (
	maxReason = 500 // bytes
	maxBan    = 100 * 365 * 24 * time.Hour
)

// Banner is a gateway, or a realm's link to one.
type Banner interface {
	SetBan(ctx context.Context, account string, ban *store.Ban) error
}

// MountBans adds the routes that ban an account and let it in again.
func (s *Server) MountBans(b Banner) {
	s.echo.PUT("/v1/admin/accounts/:id/ban", s.admin(s.atGateway(func(c echo.Context) error {
		order, err := readOrder(c)
		if err != nil {
			return err
		}
		return noContent(c, b.SetBan(c.Request().Context(), param(c, "id"), order.ban()))
	})))
	s.echo.DELETE("/v1/admin/accounts/:id/ban", s.admin(s.atGateway(func(c echo.Context) error {
		return noContent(c, b.SetBan(c.Request().Context(), param(c, "id"), nil))
	})))
}

// moderationOrder is the body of a ban or a kick.
type moderationOrder struct {
	Reason   string `json:"reason"`
	Seconds  int64  `json:"seconds"`
	Replace  bool   `json:"replace"`
	IfOnline bool   `json:"if_online"`
}

func readOrder(c echo.Context) (order moderationOrder, err error) {
	if err := decode(c, &order); err != nil {
		return order, err
	}
	if len(order.Reason) > maxReason {
		return order, badRequest("a reason has at most %d bytes", maxReason)
	}
	if order.Seconds < 0 || order.Seconds > int64(maxBan/time.Second) {
		return order, badRequest("seconds must be from 0, which is for ever, to %d", int64(maxBan/time.Second))
	}
	return order, nil
}

func (o moderationOrder) ban() *store.Ban {
	ban := &store.Ban{Reason: o.Reason}
	if o.Seconds > 0 {
		ban.Until = time.Now().Add(time.Duration(o.Seconds) * time.Second)
	}
	return ban
}

// accounts lists a page of accounts, with their characters if a realm is here too.
func (r gatewayRoutes) accounts(c echo.Context) error {
	page, next, err := r.gateway.Accounts(gateway.Query{
		Name: c.QueryParam("name"), After: c.QueryParam("after"), OnlyBanned: c.QueryParam("banned") == "true",
	})
	for i := 0; i < len(page) && err == nil && r.realm != nil; i++ {
		var characters []world.Presence
		characters, err = r.realm.Realm.Characters(page[i].ID)
		for _, p := range characters {
			page[i].Characters = append(page[i].Characters, p.Name)
		}
	}
	if err != nil {
		return err
	}
	return respond(c, http.StatusOK, map[string]any{"accounts": page, "next": next})
}
