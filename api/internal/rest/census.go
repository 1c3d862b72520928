package rest

import (
	"encoding/json"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/everacre/everacre/world"
)

const maxListedEntities = 20_000

// census lists what is on a map, oldest first.
func (r *realmRoutes) census(c echo.Context) error {
	type listed struct {
		ID   world.ID `json:"id"`
		Kind string   `json:"kind"`
		Name string   `json:"name"`
		X    float64  `json:"x"`
		Y    float64  `json:"y"`

		Look json.RawMessage `json:"look,omitempty"`
		Tile json.RawMessage `json:"tile,omitempty"`
	}
	name, list, total := c.QueryParam("map"), []listed{}, 0
	err := r.Realm.Apply(func(tx *world.Tx) error {
		found := tx.OnMap(name) // an instance is not among the maps
		if len(found) == 0 && !slices.Contains(tx.Maps(), name) {
			return notFound("there is no map %.200q; name one as ?map=NAME", name)
		}
		total = len(found)
		for _, e := range found[:min(total, maxListedEntities)] {
			at, components := e.Position(), e.Components()
			list = append(list, listed{e.ID(), e.Kind(), e.Name(), at.X, at.Y, components["everacre.look"], components["everacre.tile"]})
		}
		return nil
	})
	if err != nil {
		return err
	}
	return respond(c, http.StatusOK, map[string]any{"entities": list, "total": total})
}
