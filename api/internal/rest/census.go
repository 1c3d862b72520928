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
	answer := map[string]any{}
	err := r.Realm.AtMap(name).Apply(func(tx *world.Tx) error {
		found := tx.OnMap(name)
		info, isInstance := tx.InstanceAt(name)
		if isInstance {
			answer["instance"] = describeCopy(tx, name, info)
		} else if len(found) == 0 && !slices.Contains(tx.Maps(), name) {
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
	answer["entities"], answer["total"] = list, total
	return respond(c, http.StatusOK, answer)
}

// describeCopy says which map a part of an instance copies. Its name need not.
func describeCopy(tx *world.Tx, name string, info world.InstanceInfo) map[string]any {
	described := map[string]any{"key": info.Key, "saved": info.Saved, "open": info.Open}
	for mapName, copied := range info.Names {
		if copied == name {
			described["map"] = mapName
		}
	}
	if played, ok := tx.Map(name); ok && info.Generated && info.Name == name {
		described["width"], described["height"] = played.Bounds.Width, played.Bounds.Height
	}
	return described
}
