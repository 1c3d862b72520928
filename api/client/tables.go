package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/everacre/everacre/api/internal/rows"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/feed"
)

// Table is one version of a table that the game shares. It never changes.
type Table struct{ rows *rows.Table }

// Version differs between any two tables that do.
func (t *Table) Version() string { return t.rows.Version }

// Keys returns the rows' keys, in the order of the file.
func (t *Table) Keys() []string { return slices.Clone(t.rows.Keys) }

// Row returns the row with a key, if there is one and it fits T.
func Row[T any](t *Table, key string) (row T, ok bool) {
	row, err := feed.DecodeRow[T](t.rows.Rows[key])
	return row, err == nil
}

func tableFile(name string) string { return "tables/" + patch.Sum([]byte(name)).String() }

// Table returns a table as it was last fetched, or nil.
func (c *Cache) Table(name string) *Table {
	var t rows.Table
	if _, data := readRecord(c.files, tableFile(name)); json.Unmarshal(data, &t) != nil {
		return nil
	}
	return &Table{&t}
}

func (c *Cache) keepTable(name string, t *rows.Table) error {
	data, err := json.Marshal(t)
	if err != nil {
		return err
	}
	return writeRecord(c.files, tableFile(name), 0, data)
}

// SyncTable brings a shared table up to date in the cache, and returns it. For one
// that is not shared, the error is a Problem with the code "no_table".
func (s *Syncer) SyncTable(ctx context.Context, name string) (*Table, error) {
	held := &rows.Table{}
	if cached := s.cache.Table(name); cached != nil {
		held = cached.rows
	}
	t, err := s.updateTable(ctx, name, held)
	if errors.Is(err, rows.ErrMisfit) && held.Version != "" {
		t, err = s.updateTable(ctx, name, &rows.Table{})
	}
	if err != nil {
		return nil, fmt.Errorf("table %q: %w", name, err)
	}
	if t.Version != held.Version {
		err = s.cache.keepTable(name, t)
	}
	return &Table{t}, err
}

func (s *Syncer) updateTable(ctx context.Context, name string, held *rows.Table) (*rows.Table, error) {
	data, _, err := s.download(ctx, "/v1/tables/"+url.PathEscape(name)+"?have="+url.QueryEscape(held.Version), nil, nil)
	if err != nil {
		return nil, err
	}
	var update rows.Update
	if err := json.Unmarshal(data, &update); err != nil {
		return nil, fmt.Errorf("the answer is not an Everacre server's: %w", err)
	}
	if update.From == "" {
		held = &rows.Table{}
	}
	return update.Apply(held, update.Version)
}
