package rest

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/everacre/everacre/api/internal/gateway"
	"github.com/everacre/everacre/patch"
)

const maxFoundCharacters = 50

// describe names the realm, and says how it stands with a gateway in another process.
func (r *realmRoutes) describe(c echo.Context) error {
	answer := map[string]string{"name": r.Member.Name}
	if remote, ok := r.Member.Link.(*gateway.Remote); ok {
		answer["gateway"] = remote.URL
		if err := r.Member.Fault(); err != nil {
			answer["gateway_error"] = err.Error()
		}
	}
	return respond(c, http.StatusOK, answer)
}

// findCharacters lists those whose names hold some text, a whole name first.
func (r *realmRoutes) findCharacters(c echo.Context) error {
	filter := c.QueryParam("online")
	online, err := strconv.ParseBool(filter)
	if filter != "" && err != nil {
		return badRequest("online is true or false, not %.40q", filter)
	}
	var wanted *bool
	if filter != "" {
		wanted = &online
	}
	found, total, err := r.Realm.Search(c.QueryParam("name"), wanted, maxFoundCharacters)
	if err != nil {
		return err
	}
	return respond(c, http.StatusOK, map[string]any{"characters": describeCharacters(found), "total": total})
}

// titleOf returns a map's "name" property, which builders write in any case.
func titleOf(layout *patch.Layout) string {
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(layout.Props))) {
		if title, _ := layout.Props[key].(string); title != "" && strings.EqualFold(key, "name") {
			return title
		}
	}
	return ""
}
