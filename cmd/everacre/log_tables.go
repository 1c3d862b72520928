package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/everacre/everacre/store"
)

// tableHistories returns the history of one table, or of all if name is empty.
func tableHistories(ctx context.Context, db *store.Store, server *adminClient, name string) (_ []store.TableHistory, err error) {
	var answer struct{ Tables []store.TableHistory }
	if db != nil {
		answer.Tables, err = db.TableHistories()
	} else {
		err = server.call(ctx, http.MethodGet, "/v1/admin/tables", nil, &answer)
	}
	return slices.DeleteFunc(answer.Tables, func(h store.TableHistory) bool { return name != "" && h.Name != name }), err
}

func printTableHistory(w io.Writer, h store.TableHistory) {
	fmt.Fprintf(w, "table %q%s\n", h.Name, standing(h.Withdrawn, h.Pinned))
	for _, r := range h.Revisions {
		fmt.Fprintf(w, "  revision %d\t%s\t%s\n", r.Revision, r.Time.Local().Format(time.DateTime), describeTableRevision(r))
	}
}

func describeTableRevision(r store.TableRevision) string {
	if r.Revision == 1 {
		return "first published: " + counted(r.Rows, "row")
	}
	var parts []string
	for i, rows := range []int{r.Changed, r.Added, r.Removed} {
		if rows > 0 {
			parts = append(parts, counted(rows, "row")+[]string{" changed", " added", " removed"}[i])
		}
	}
	text := cmp.Or(strings.Join(parts, ", "), "rows in another order")
	if r.RollbackOf != 0 {
		return fmt.Sprintf("rollback to %d: %s", r.RollbackOf, text)
	}
	return text
}
