package client

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/everacre/everacre/api/internal/rows"
	"github.com/everacre/everacre/api/internal/wire"
)

// A followedTable is one that a Conn keeps current. The Conn's lock guards it.
type followedTable struct {
	table *Table // nil until it has been fetched, and once it is not shared
	err   error  // why the last fetch failed
	asked bool   // whether the server has answered for it

	stale, fetching, unsaved bool
}

// Table returns a table that the game shares, and keeps it current from then on:
// after a TableChanged event, it returns the new version at once.
func (c *Conn) Table(ctx context.Context, name string) (table *Table, err error) {
	c.mu.Lock()
	if c.tables == nil {
		c.tables = map[string]*followedTable{}
	}
	f := c.tables[name]
	if f == nil {
		f = &followedTable{}
		c.tables[name] = f
	}
	if f.table == nil {
		f.stale, f.err = true, nil
		nudge(c.session.loadTables)
	}
	c.mu.Unlock()
	if ended := c.await(ctx, func() bool { table, err = f.table, f.err; return table != nil || err != nil }); ended != nil {
		return nil, ended
	}
	if table != nil {
		return table, nil
	}
	return nil, err
}

// hearOfTable applies the diff that came with some news, or has the table fetched. The lock is held.
func (c *Conn) hearOfTable(s *session, news *wire.Published) {
	f := c.tables[news.Table]
	if f == nil {
		return
	}
	defer nudge(s.loadTables)
	var diff rows.Diff
	if !f.stale && !f.fetching && f.table != nil && strings.HasPrefix(f.table.Version(), news.From) && json.Unmarshal(news.Diff, &diff) == nil {
		if next, err := diff.Apply(f.table.rows, news.Version); err == nil {
			f.table, f.unsaved = &Table{next}, true
			c.events.add(Event{Kind: TableChanged, Name: news.Table})
			return
		}
	}
	f.stale = true
}

// doubtTables is for a new session, which has missed the news. The lock is held.
func (c *Conn) doubtTables(s *session) {
	for _, f := range c.tables {
		f.stale = true
	}
	nudge(s.loadTables)
}

func (c *Conn) loadTables(ctx context.Context, s *session) (err error) {
	c.mu.Lock()
	names := slices.Sorted(maps.Keys(c.tables))
	c.mu.Unlock()
	for _, name := range names {
		err = errors.Join(err, c.loadTable(ctx, s, name))
	}
	return err
}

func (c *Conn) loadTable(ctx context.Context, s *session, name string) error {
	c.mu.Lock()
	f := c.tables[name]
	was := *f
	f.stale, f.unsaved, f.fetching = false, false, was.stale
	c.mu.Unlock()
	if was.unsaved {
		_ = c.options.Cache.keepTable(name, was.table.rows) // which costs only a longer diff
	}
	if !was.stale {
		return nil
	}
	table, err := s.syncer.SyncTable(ctx, name)

	c.mu.Lock()
	defer c.mu.Unlock()
	defer c.signal()
	f.fetching, f.err = false, err
	if refusal, refused := errors.AsType[*Problem](err); table == nil && (!refused || refusal.Code != "no_table") {
		f.stale = true
		return err
	}
	f.table = table
	if was.asked && (table == nil) != (was.table == nil) || table != nil && was.table != nil && table.Version() != was.table.Version() {
		c.events.add(Event{Kind: TableChanged, Name: name})
	}
	f.asked = true
	return nil
}
