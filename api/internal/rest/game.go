package rest

import (
	"errors"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/api/internal/publish"
	"github.com/everacre/everacre/store"
)

// mountGame adds the routes for the folder's game. None serves its script, even to an admin.
func (r *contentRoutes) mountGame(download echo.MiddlewareFunc) {
	s, read := r.server, []string{http.MethodGet, http.MethodHead}
	s.echo.Match(read, "/v1/game", download(r.game))
	s.echo.Match(read, "/v1/game/client.js", download(r.clientModule))
	s.echo.Match(read, "/v1/tables/:table", download(r.table))

	s.echo.GET("/v1/admin/script/log", s.admin(r.scriptLog))
	s.echo.GET("/v1/admin/tables", s.admin(r.tableHistories))
	s.echo.GET("/v1/admin/tables/:table/revisions/:revision", s.admin(r.tableRevision))
	s.echo.POST("/v1/admin/tables/:table/rollback", s.admin(s.atRole(store.PublisherRole, r.rollbackTable)))
}

func (r *contentRoutes) game(c echo.Context) error {
	_, client := r.publisher.Client()
	looks, err := r.publisher.Looks()
	if err != nil {
		return err
	}
	answer, err := documentReply(answerType(c), struct {
		Client string            `json:"client,omitempty"`
		Looks  string            `json:"looks,omitempty"`
		Tables map[string]string `json:"tables"`
	}{client, looks, r.publisher.SharedTables()})
	if err != nil {
		return err
	}
	return answer.send(c, revalidate)
}

func (r *contentRoutes) clientModule(c echo.Context) error {
	bundle, version := r.publisher.Client()
	if bundle == nil {
		return notFound("the game has no client module")
	}
	c.Response().Header().Set("X-Content-Type-Options", "nosniff")
	return r.sendOnce(c, replyKey{route: "client", name: version}, revalidate, func() (*reply, error) {
		return newReply("text/javascript; charset=utf-8", bundle), nil
	})
}

func (r *contentRoutes) table(c echo.Context) error {
	name := param(c, "table")
	from, to, compute := r.publisher.TableUpdate(name, c.QueryParam("have"))
	if compute == nil {
		return body.Problemf(http.StatusNotFound, "no_table", "the game shares no table %.200q; /v1/game lists those that it does", name)
	}
	key := replyKey{route: "table", mediaType: answerType(c), name: from + ">" + to}
	return r.sendOnce(c, key, revalidate, func() (*reply, error) {
		update, err := compute()
		if err != nil {
			return nil, err
		}
		return documentReply(key.mediaType, update)
	})
}

func (r *contentRoutes) scriptLog(c echo.Context) error {
	return sendPrivate(c, map[string]any{"lines": r.publisher.Lines()})
}

func (r *contentRoutes) tableHistories(c echo.Context) error {
	histories, err := r.publisher.Store().TableHistories()
	if err != nil {
		return err
	}
	type listed struct {
		store.TableHistory
		Shared bool `json:"shared,omitempty"`
	}
	shared, tables := r.publisher.SharedTables(), []listed{}
	for _, h := range histories {
		tables = append(tables, listed{h, shared[h.Name] != ""})
	}
	return sendPrivate(c, map[string]any{"tables": tables})
}

func (r *contentRoutes) tableRevision(c echo.Context) error {
	revision, err := strconv.ParseUint(c.Param("revision"), 10, 64)
	if err != nil {
		return badRequest("a revision is a whole number, not %.40q", c.Param("revision"))
	}
	data, err := r.publisher.Store().Table(param(c, "table"), revision)
	if err != nil {
		return notFoundIfMissing(err)
	}
	return sendPrivate(c, data)
}

func (r *contentRoutes) rollbackTable(c echo.Context) error {
	return r.rollBackWith(c, func(revision uint64) (uint64, error) {
		newest, err := r.publisher.RollbackTable(param(c, "table"), revision)
		if errors.Is(err, publish.ErrMisfit) {
			return 0, body.Problemf(http.StatusConflict, "misfit", "%v", err)
		}
		return newest, err
	})
}
