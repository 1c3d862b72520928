package rest

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/everacre/everacre/api/internal/gateway"
	"github.com/everacre/everacre/api/internal/names"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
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
	var all []character
	err = r.Realm.Apply(func(tx *world.Tx) error {
		for _, e := range tx.All() {
			if e.Account() != "" && (filter == "" || e.Online() == online) {
				all = append(all, describeCharacter(e))
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	// Folding names is the slow part, so the tick does not wait for it.
	sought, found := names.Key(c.QueryParam("name")), []character{}
	for _, candidate := range all {
		if key := names.Key(candidate.Name); key == sought {
			found = slices.Insert(found, 0, candidate)
		} else if strings.Contains(key, sought) {
			found = append(found, candidate)
		}
	}
	return respond(c, http.StatusOK, map[string]any{"characters": found[:min(len(found), maxFoundCharacters)], "total": len(found)})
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
