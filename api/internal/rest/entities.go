package rest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

const (
	maxTiles = move.MaxCoordinate / move.Unit
	maxSpeed = move.MaxSpeed * (1000 / move.TickMillis) / move.Unit // tiles a second

	// maxComponentsNamed bounds how long one request holds up the tick.
	maxComponentsNamed = 1024
)

type entityAnswer struct {
	ID         world.ID            `json:"id"`
	Kind       string              `json:"kind,omitempty"`
	Name       string              `json:"name,omitempty"`
	Account    string              `json:"account,omitempty"`
	Online     bool                `json:"online,omitempty"`
	Map        string              `json:"map"`
	X          float64             `json:"x"`
	Y          float64             `json:"y"`
	Z          float64             `json:"z"`
	Speed      float64             `json:"speed"`
	Components map[string]body.Raw `json:"components"`
}

func describeEntity(e *world.Entity) entityAnswer {
	at, components := e.Place(), map[string]body.Raw{}
	for name, value := range e.Components() {
		components[name] = body.Raw(value)
	}
	return entityAnswer{e.ID(), e.Kind(), e.Name(), e.Account(), e.Online(), at.Map, at.X, at.Y, at.Z, e.Speed(), components}
}

// entityEdit leaves alone what it does not name. A null component is removed.
type entityEdit struct {
	Kind       string              `json:"kind"`
	Name       string              `json:"name"`
	Map        *string             `json:"map"`
	X          *float64            `json:"x"`
	Y          *float64            `json:"y"`
	Z          *float64            `json:"z"`
	Speed      *float64            `json:"speed"`
	Components map[string]body.Raw `json:"components"`
}

func readEntityEdit(c echo.Context) (edit entityEdit, err error) {
	if err := decode(c, &edit); err != nil {
		return edit, err
	}
	// Msgpack can hold NaN, which fails every comparison.
	for _, n := range []*float64{edit.X, edit.Y, edit.Z} {
		if n != nil && (math.IsNaN(*n) || math.Abs(*n) > maxTiles) {
			return edit, badRequest("x, y and z must be within %d tiles of 0", maxTiles)
		}
	}
	if s := edit.Speed; s != nil && (math.IsNaN(*s) || *s < 0 || *s > maxSpeed) {
		return edit, badRequest("speed must be from 0 to %d tiles a second", maxSpeed)
	}
	if len(edit.Components) > maxComponentsNamed {
		return edit, badRequest("one request may name %d components", maxComponentsNamed)
	}
	return edit, nil
}

func orElse[T any](given *T, otherwise T) T {
	if given != nil {
		return *given
	}
	return otherwise
}

func (edit *entityEdit) place(from world.Place) world.Place {
	return world.Place{
		Map:   orElse(edit.Map, from.Map),
		Point: world.Point{X: orElse(edit.X, from.X), Y: orElse(edit.Y, from.Y), Z: orElse(edit.Z, from.Z)},
	}
}

// setProperties applies all but the place.
func (edit *entityEdit) setProperties(e *world.Entity) error {
	if edit.Kind != "" && edit.Kind != e.Kind() || edit.Name != "" && edit.Name != e.Name() {
		return errors.New("an entity's kind and name cannot change")
	}
	if edit.Speed != nil {
		e.SetSpeed(*edit.Speed)
	}
	// Removals come first, to make room.
	var kept []string
	for _, name := range slices.Sorted(maps.Keys(edit.Components)) {
		if !edit.Components[name].IsNull() {
			kept = append(kept, name)
		} else if err := e.SetComponent(name, nil); err != nil {
			return err
		}
	}
	for _, name := range kept {
		if err := e.SetComponent(name, json.RawMessage(edit.Components[name])); err != nil {
			return err
		}
	}
	return nil
}

func findEntity(c echo.Context, tx *world.Tx) (*world.Entity, error) {
	if e := tx.Entity(entityID(c)); e != nil {
		return e, nil
	}
	return nil, notFound("there is no entity %.40q", c.Param("id"))
}

func (r *realmRoutes) createEntity(c echo.Context) error {
	edit, err := readEntityEdit(c)
	if err != nil {
		return err
	}
	if edit.Map == nil {
		return badRequest(`an entity needs a place, as {"map":"NAME","x":1,"y":2}; the map "" is nowhere`)
	}
	answer, err := createOnce(r, c, r.Realm.AtMap(*edit.Map), "entity", edit, func(tx *world.Tx) (*world.Entity, error) {
		e, err := tx.Spawn(world.Spawn{Kind: edit.Kind, Name: edit.Name, At: edit.place(world.Place{})})
		if err == nil {
			err = edit.setProperties(e)
		}
		if err != nil {
			return nil, badRequest("%v", err)
		}
		return e, nil
	}, describeEntity)
	if err != nil {
		return err
	}
	c.Response().Header().Set("Location", fmt.Sprint(r.ownPrefix(c.Request()), "/v1/admin/entities/", answer.ID))
	return respond(c, http.StatusCreated, answer)
}

func (r *realmRoutes) entity(c echo.Context) error {
	var answer entityAnswer
	err := r.Realm.AtEntity(entityID(c)).Apply(func(tx *world.Tx) error {
		e, err := findEntity(c, tx)
		if err == nil {
			answer = describeEntity(e)
		}
		return err
	})
	if err != nil {
		return err
	}
	return respond(c, http.StatusOK, answer)
}

func (r *realmRoutes) patchEntity(c echo.Context) error {
	edit, err := readEntityEdit(c)
	if err != nil {
		return err
	}
	var answer entityAnswer
	err = r.Realm.AtEntity(entityID(c)).Do(c.Request().Context(), func(tx *world.Tx) error {
		e, err := findEntity(c, tx)
		if err != nil {
			return err
		}
		if to := edit.place(e.Place()); to != e.Place() {
			err = e.Teleport(to)
		}
		if err == nil {
			err = edit.setProperties(e)
		}
		if err != nil {
			return badRequest("%v", err)
		}
		answer = describeEntity(e)
		return nil
	})
	if err != nil {
		return err
	}
	return respond(c, http.StatusOK, answer)
}

func (r *realmRoutes) deleteEntity(c echo.Context) error {
	return noContent(c, r.Realm.AtEntity(entityID(c)).Do(c.Request().Context(), func(tx *world.Tx) error {
		e, err := findEntity(c, tx)
		if err == nil {
			e.Remove()
		}
		return err
	}))
}
