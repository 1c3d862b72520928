package rest

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/world"
)

func (r *realmRoutes) players(c echo.Context) error {
	var list []character
	err := r.Realm.Apply(func(tx *world.Tx) error {
		list = describeCharacters(tx.Players())
		return nil
	})
	if err != nil {
		return err
	}
	slices.SortFunc(list, func(a, b character) int { return cmp.Compare(a.ID, b.ID) })
	return respond(c, http.StatusOK, map[string]any{"players": list})
}

// withCharacter runs use in a hook, with the character that the path names.
func (r *realmRoutes) withCharacter(c echo.Context, use func(*world.Entity) error) error {
	return r.Realm.Apply(func(tx *world.Tx) error {
		e := tx.Entity(entityID(c))
		if e == nil || e.Account() == "" {
			return notFound("there is no character %.40q", c.Param("id"))
		}
		return use(e)
	})
}

func (r *realmRoutes) kick(c echo.Context) error {
	order, err := readOrder(c)
	if err != nil {
		return err
	}
	return noContent(c, r.withCharacter(c, func(e *world.Entity) error {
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
	ban, account := order.ban(), ""
	err = r.withCharacter(c, func(e *world.Entity) error {
		account, ban.Character = e.Account(), e.Name()
		return nil
	})
	if err != nil {
		return err
	}
	if order.Replace {
		return noContent(c, r.Member.SetBan(c.Request().Context(), account, ban))
	}
	return noContent(c, r.Member.AddBan(c.Request().Context(), account, ban))
}
