package main

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/everacre/everacre/store"
)

func init() {
	register[rollbackCommand]("rollback", "Publish an old revision of a map or a table again, until its own file next changes.")
}

type rollbackCommand struct {
	Name     string `arg:"" help:"The name of the map or table."`
	Revision uint64 `arg:"" help:"The revision to go back to, as log shows it."`
	Table    bool   `help:"Mean the table, where a map has the same name."`
	targetFlags
	JSON bool `help:"Print one JSON object."`
}

func (c *rollbackCommand) Run(ctx context.Context, out *output) error {
	db, server, err := c.open()
	if err != nil {
		return err
	}
	if db != nil {
		defer db.Close()
	}
	kind, err := c.kind(ctx, db, server)
	if err != nil {
		return err
	}
	newest, err := c.rollBack(ctx, db, server, kind)
	if err != nil {
		return err
	}
	if c.JSON {
		return out.JSON(map[string]any{kind: c.Name, "revision": newest, "rollback_of": c.Revision})
	}
	_, err = fmt.Fprintf(out.Stdout, "%s %q is at revision %d, with the content of revision %d, until its own file next changes.\n",
		strings.ToUpper(kind[:1])+kind[1:], c.Name, newest, c.Revision)
	return err
}

// kind says whether the name is a "map" or a "table".
func (c *rollbackCommand) kind(ctx context.Context, db *store.Store, server *adminClient) (string, error) {
	if c.Table {
		return "table", nil
	}
	tables, err := tableHistories(ctx, db, server, c.Name)
	if len(tables) == 0 || err != nil {
		return "map", err
	}
	var served struct{ Maps []store.MapState }
	if db != nil {
		served.Maps, err = db.Maps()
	} else {
		err = server.call(ctx, http.MethodGet, "/v1/maps", nil, &served)
	}
	if slices.ContainsFunc(served.Maps, func(m store.MapState) bool { return m.Name == c.Name && !m.Withdrawn }) {
		return "map", err
	}
	return "table", err
}

func (c *rollbackCommand) rollBack(ctx context.Context, db *store.Store, server *adminClient, kind string) (newest uint64, err error) {
	if db == nil {
		var answer struct{ Revision uint64 }
		path := "/v1/admin/" + kind + "s/" + url.PathEscape(c.Name) + "/rollback"
		err := server.call(ctx, http.MethodPost, path, map[string]any{"revision": c.Revision}, &answer)
		return answer.Revision, err
	}
	// How much history to keep is the server's setting, so nothing is pruned here.
	if kind == "table" {
		return rollBackStoredTable(db, c.Name, c.Revision)
	}
	if _, err := db.Rollback(c.Name, c.Revision, 0); err != nil {
		return 0, err
	}
	history, err := db.History(c.Name)
	return history.Revision, err
}
