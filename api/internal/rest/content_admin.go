package rest

import (
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"
)

func (r *contentRoutes) problems(c echo.Context) error {
	return respond(c, http.StatusOK, map[string]any{"problems": r.publisher.Problems()})
}

func (r *contentRoutes) history(c echo.Context) error {
	histories, err := r.publisher.Store().Histories(c.QueryParam("map"))
	if err != nil {
		return notFoundIfMissing(err)
	}
	return sendPrivate(c, map[string]any{"maps": histories})
}

func (r *contentRoutes) changedCells(c echo.Context) error {
	revision, err := strconv.ParseUint(c.Param("revision"), 10, 64)
	if err != nil {
		return badRequest("a revision is a whole number, not %.40q", c.Param("revision"))
	}
	cells, err := r.publisher.Store().ChangedCells(param(c, "map"), revision)
	if err != nil {
		return notFoundIfMissing(err)
	}
	return sendPrivate(c, map[string]any{"cells": cells})
}

// sendPrivate compresses a long answer that no cache may keep.
func sendPrivate(c echo.Context, v any) error {
	answer, err := documentReply(answerType(c), v)
	if err != nil {
		return err
	}
	return answer.send(c, neverCache)
}

func (r *contentRoutes) rollback(c echo.Context) error {
	return r.rollBackWith(c, func(revision uint64) (uint64, error) { return r.publisher.Rollback(param(c, "map"), revision) })
}

func (r *contentRoutes) rollBackWith(c echo.Context, publish func(revision uint64) (uint64, error)) error {
	var request struct {
		Revision uint64 `json:"revision"`
	}
	if err := decode(c, &request); err != nil {
		return err
	}
	if request.Revision == 0 {
		return badRequest(`a rollback must name the revision to go back to, as {"revision":1}`)
	}
	// The swap would wait for the world, however long that takes.
	if routes := r.server.realm; routes != nil {
		if err := routes.Realm.Fault(); err != nil {
			return err
		}
	}
	revision, err := publish(request.Revision)
	if err != nil {
		return notFoundIfMissing(err)
	}
	return respond(c, http.StatusOK, map[string]any{"revision": revision})
}
