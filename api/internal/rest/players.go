package rest

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/world"
)

func (r *realmRoutes) players(c echo.Context) error {
	online, err := r.Realm.Online()
	if err != nil {
		return err
	}
	return respond(c, http.StatusOK, map[string]any{"players": describeCharacters(online)})
}

func noCharacter(c echo.Context) error { return notFound("there is no character %.40q", c.Param("id")) }

func (r *realmRoutes) kick(c echo.Context) error {
	order, err := readOrder(c)
	if err != nil {
		return err
	}
	return noContent(c, r.Realm.AtEntity(entityID(c)).Apply(func(tx *world.Tx) error {
		e := tx.Entity(entityID(c))
		if e == nil || e.Account() == "" {
			return noCharacter(c)
		}
		if order.IfOnline && !e.Online() {
			return body.Problemf(http.StatusConflict, "offline", "this character is not online")
		}
		e.Kick(cmp.Or(order.Reason, "An admin disconnected you."))
		return nil
	}))
}

func (r *realmRoutes) ban(c echo.Context) error {
	order, err := readOrder(c)
	if err != nil {
		return err
	}
	found, err := r.Realm.Character(entityID(c))
	if err != nil || len(found) == 0 {
		return cmp.Or(err, noCharacter(c))
	}
	ban, account := order.ban(), found[0].Account
	ban.Character = found[0].Name
	if order.Replace {
		return noContent(c, r.Member.SetBan(c.Request().Context(), account, ban))
	}
	return noContent(c, r.Member.AddBan(c.Request().Context(), account, ban))
}
