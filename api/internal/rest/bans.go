package rest

import (
	"context"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/everacre/everacre/store"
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
	s.echo.PUT("/v1/admin/accounts/:id/ban", s.admin(func(c echo.Context) error {
		ban, err := readBan(c)
		if err != nil {
			return err
		}
		return noContent(c, b.SetBan(c.Request().Context(), param(c, "id"), ban))
	}))
	s.echo.DELETE("/v1/admin/accounts/:id/ban", s.admin(func(c echo.Context) error {
		return noContent(c, b.SetBan(c.Request().Context(), param(c, "id"), nil))
	}))
}

func readBan(c echo.Context) (*store.Ban, error) {
	var in struct {
		Reason  string `json:"reason"`
		Seconds int64  `json:"seconds"`
	}
	if err := decode(c, &in); err != nil {
		return nil, err
	}
	if len(in.Reason) > maxReason {
		return nil, badRequest("a reason has at most %d bytes", maxReason)
	}
	if in.Seconds < 0 || in.Seconds > int64(maxBan/time.Second) {
		return nil, badRequest("seconds must be from 0, which is for ever, to %d", int64(maxBan/time.Second))
	}
	ban := &store.Ban{Reason: in.Reason}
	if in.Seconds > 0 {
		ban.Until = time.Now().Add(time.Duration(in.Seconds) * time.Second)
	}
	return ban, nil
}
