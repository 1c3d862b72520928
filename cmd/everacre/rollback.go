package main

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
)

func init() {
	register[rollbackCommand]("rollback", "Publish an old revision of a map again, until its own file next changes.")
}

type rollbackCommand struct {
	Map      string `arg:"" help:"The map's name."`
	Revision uint64 `arg:"" help:"The revision to go back to, as log shows it."`
	targetFlags
	JSON bool `help:"Print one JSON object."`
}

func (c *rollbackCommand) Run(ctx context.Context, out *output) error {
	newest, err := c.rollBack(ctx)
	if err != nil {
		return err
	}
	if c.JSON {
		return out.JSON(map[string]any{"map": c.Map, "revision": newest, "rollback_of": c.Revision})
	}
	_, err = fmt.Fprintf(out.Stdout, "Map %q is at revision %d, with the content of revision %d, until its own file next changes.\n",
		c.Map, newest, c.Revision)
	return err
}

func (c *rollbackCommand) rollBack(ctx context.Context) (newest uint64, err error) {
	db, server, err := c.open()
	if err != nil {
		return 0, err
	}
	if db == nil {
		var answer struct{ Revision uint64 }
		path := "/v1/admin/maps/" + url.PathEscape(c.Map) + "/rollback"
		err := server.call(ctx, http.MethodPost, path, map[string]any{"revision": c.Revision}, &answer)
		return answer.Revision, err
	}
	defer db.Close()
	// How much history to keep is the server's setting, so nothing is pruned here.
	if _, err := db.Rollback(c.Map, c.Revision, 0); err != nil {
		return 0, err
	}
	history, err := db.History(c.Map)
	return history.Revision, err
}
