package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/everacre/everacre/store"
)

func init() {
	register[logCommand]("log", "Show the revisions of maps and tables, and what each changed.")
}

type logCommand struct {
	Map string `arg:"" optional:"" name:"name" help:"Only the map or table with this name."`
	targetFlags
	JSON bool `help:"Print one JSON object."`
}

func (c *logCommand) Run(ctx context.Context, out *output) error {
	db, server, err := c.open()
	if err != nil {
		return err
	}
	var log struct {
		Maps   []store.History      `json:"maps"`
		Tables []store.TableHistory `json:"tables,omitempty"`
	}
	if db != nil {
		defer db.Close()
	}
	if log.Tables, err = tableHistories(ctx, db, server, c.Map); err != nil {
		return err
	}
	onlyMap := c.Map
	if len(log.Tables) > 0 {
		onlyMap = "" // there need be no map of a table's name
	}
	if db != nil {
		log.Maps, err = db.Histories(onlyMap)
	} else {
		err = server.call(ctx, http.MethodGet, "/v1/admin/history?map="+url.QueryEscape(onlyMap), nil, &log)
	}
	if err != nil {
		return err
	}
	log.Maps = slices.DeleteFunc(log.Maps, func(h store.History) bool { return c.Map != "" && h.Name != c.Map })
	if c.JSON {
		return out.JSON(log)
	}
	table := tabwriter.NewWriter(out.Stdout, 0, 0, 2, ' ', 0)
	for _, h := range log.Maps {
		fmt.Fprintf(table, "%q%s\n", h.Name, standing(h.Withdrawn, h.Pinned))
		for _, r := range h.Revisions {
			fmt.Fprintf(table, "  revision %d\t%s\t%s\n", r.Revision, r.Time.Local().Format(time.DateTime), describeRevision(r))
		}
	}
	for _, h := range log.Tables {
		printTableHistory(table, h)
	}
	return table.Flush()
}

func standing(withdrawn, pinned bool) string {
	switch {
	case withdrawn:
		return " (withdrawn)"
	case pinned:
		return " (rolled back until its own file changes)"
	}
	return ""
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
