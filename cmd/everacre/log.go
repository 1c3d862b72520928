package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/everacre/everacre/store"
)

func init() { register[logCommand]("log", "Show the maps' revisions, and what each changed.") }

type logCommand struct {
	Map string `arg:"" optional:"" help:"Only this map."`
	targetFlags
	JSON bool `help:"Print one JSON object."`
}

func (c *logCommand) Run(ctx context.Context, out *output) error {
	db, server, err := c.open()
	if err != nil {
		return err
	}
	var log struct {
		Maps []store.History `json:"maps"`
	}
	if db != nil {
		defer db.Close()
		log.Maps, err = db.Histories(c.Map)
	} else {
		err = server.call(ctx, http.MethodGet, "/v1/admin/history?map="+url.QueryEscape(c.Map), nil, &log)
	}
	if err != nil {
		return err
	}
	if c.JSON {
		return out.JSON(log)
	}
	table := tabwriter.NewWriter(out.Stdout, 0, 0, 2, ' ', 0)
	for _, h := range log.Maps {
		note := ""
		if h.Withdrawn {
			note = " (withdrawn)"
		} else if h.Pinned {
			note = " (rolled back until its own file changes)"
		}
		fmt.Fprintf(table, "%q%s\n", h.Name, note)
		for _, r := range h.Revisions {
			fmt.Fprintf(table, "  revision %d\t%s\t%s\n", r.Revision, r.Time.Local().Format(time.DateTime), describeRevision(r))
		}
	}
	return table.Flush()
}

func describeRevision(r store.Revision) string {
	var parts []string
	count := func(n int, one, many string) {
		if n == 1 {
			parts = append(parts, "1 "+one)
		} else if n > 1 {
			parts = append(parts, fmt.Sprint(n, " ", many))
		}
	}
	count(r.Zones, "zone", "zones")
	if r.RenamedFrom != "" {
		return fmt.Sprintf("renamed from %q", r.RenamedFrom)
	}
	if r.DiffBytes == 0 { // nothing came before it
		return "first published: " + cmp.Or(strings.Join(parts, ""), "empty")
	}
	count(r.Tiles, "tile", "tiles")
	count(r.Solids, "collision cell", "collision cells")
	count(r.Entities, "entity", "entities")
	if r.Layout {
		parts = append(parts, "layout")
	}
	text := fmt.Sprintf("%s; %d-byte diff", strings.Join(parts, ", "), r.DiffBytes)
	if r.RollbackOf != 0 {
		return fmt.Sprintf("rollback to %d: %s", r.RollbackOf, text)
	}
	return text
}
