package publish

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/everacre/everacre/api/internal/rows"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/content"
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
)

// A table is the newest revision of one. Nobody writes to it.
type table struct {
	store.TableHistory
	data   *world.TableData
	public *rows.Table // what players get, if the game shares it
}

func publicOf(data *world.TableData) *rows.Table { return rows.Shared(data.Keys, data.Rows) }

func readStoredTables(db *store.Store, old map[string]*table) (map[string]*table, error) {
	histories, err := db.TableHistories()
	if err != nil {
		return nil, err
	}
	tables := make(map[string]*table, len(histories))
	for _, h := range histories {
		if was := old[h.Name]; was != nil && was.Revision == h.Revision && was.Fingerprint == h.Fingerprint {
			tables[h.Name] = &table{h, was.data, was.public}
			continue
		}
		data, err := db.Table(h.Name, h.Revision)
		if err != nil {
			return nil, err
		}
		tables[h.Name] = &table{h, data, publicOf(data)}
	}
	return tables, nil
}

// offeredTables returns a draft's tables. One that is broken, or that the server's own
// game has no use for as it is, stays as it was.
func (p *Publisher) offeredTables(old *game, draft *content.Game) (tables map[string]*table, misfits []content.Problem) {
	own := cmp.Or(p.options.Game, &world.Game{})
	tables = make(map[string]*table, len(draft.Tables))
	for _, offered := range draft.Tables {
		was := old.tables[offered.Name]
		// The program may have changed since it was stored.
		usable := was != nil && (old.played != nil || content.CheckTable(own, was.data) == nil)
		if usable {
			tables[offered.Name] = was
		}
		unedited := usable && !was.Withdrawn && was.Fingerprint == offered.Fingerprint
		if offered.Data == nil || unedited && (was.Pinned || was.data == offered.Data) {
			continue
		}
		if problems := content.CheckTable(own, offered.Data); problems != nil {
			misfits = append(misfits, problems...)
			continue
		}
		t := p.revised(was, offered.Data)
		t.Fingerprint, tables[offered.Name] = offered.Fingerprint, t
	}
	for name, was := range old.tables {
		if tables[name] == nil {
			gone := *was
			gone.Withdrawn, tables[name] = true, &gone
		}
	}
	return tables, misfits
}

// revised returns a table with other rows. The old one may be nil.
func (p *Publisher) revised(old *table, data *world.TableData) *table {
	old = cmp.Or(old, &table{data: &world.TableData{}})
	public := publicOf(data)
	return &table{old.Revised(old.data, data, public.Version, 0, p.options.History), data, public}
}

func tableChanges(old, next map[string]*table) (changes []store.TableChange) {
	for _, name := range slices.Sorted(maps.Keys(next)) {
		switch was, t := old[name], next[name]; {
		case was == nil || was.Revision != t.Revision || was.Fingerprint != t.Fingerprint:
			changes = append(changes, store.TableChange{TableHistory: t.TableHistory, Data: t.data})
		case was.Withdrawn != t.Withdrawn || was.Pinned != t.Pinned:
			changes = append(changes, store.TableChange{TableHistory: t.TableHistory})
		}
	}
	return changes
}

// ErrMisfit is for a rollback to rows that the game cannot use.
var ErrMisfit = errors.New("the game does not load with that revision")

// RollbackTable publishes a kept revision again, until the table's file next changes.
// It returns the table's newest revision.
func (p *Publisher) RollbackTable(name string, revision uint64) (uint64, error) {
	p.writing.Lock()
	defer p.writing.Unlock()
	change, err := p.store.TableRollback(name, revision, p.options.History)
	if err != nil {
		return 0, err
	}
	old := p.game.Load()
	next := *old
	next.tables = maps.Clone(old.tables)
	next.tables[name] = &table{change.TableHistory, change.Data, publicOf(change.Data)}
	if problems, loaded := p.loadGame(&next, old); !loaded {
		return 0, fmt.Errorf("%w: %v", ErrMisfit, problems)
	}
	return change.Revision, p.commit(old, &next)
}

// shared returns a table if players may have it, and otherwise nil.
func (g *game) shared(name string) *table {
	if t := g.tables[name]; t != nil && !t.Withdrawn && g.played != nil && world.SharesTable(g.played, name) {
		return t
	}
	return nil
}

// SharedTables returns the version of each table that players may have, by name.
func (p *Publisher) SharedTables() map[string]string {
	g, versions := p.game.Load(), map[string]string{}
	for name := range g.tables {
		if t := g.shared(name); t != nil {
			versions[name] = t.public.Version
		}
	}
	return versions
}

// TableUpdate says which update a client needs that has some version of a shared table, and
// returns the means to compute it. From is "" unless that version is kept.
func (p *Publisher) TableUpdate(name, have string) (from, to string, compute func() (rows.Update, error)) {
	t := p.game.Load().shared(name)
	if t == nil {
		return "", "", nil
	}
	kept := slices.IndexFunc(t.Revisions, func(r store.TableRevision) bool { return r.Version == have })
	if kept >= 0 {
		from = have
	}
	return from, t.public.Version, func() (rows.Update, error) {
		base := &rows.Table{}
		if kept >= 0 {
			data, err := p.store.Table(name, t.Revisions[kept].Revision)
			if err == nil {
				base = publicOf(data)
			} else if !isNotFound(err) { // as it is once it has been pruned
				return rows.Update{}, err
			}
		}
		p.computed.Add(1)
		return rows.Update{Version: t.public.Version, From: base.Version, Diff: rows.Compare(base, t.public)}, nil
	}
}

type publishedEvent struct {
	Table   string `json:"table,omitempty"`
	Version string `json:"version"`
}

// mostToldDiff is the size of the largest diff that is sent to all, rather than fetched by those who want it.
const mostToldDiff = 512

func (p *Publisher) announceGame(old, next *game) {
	if !p.started {
		return
	}
	var all []wire.Published
	for _, name := range slices.Sorted(maps.Keys(next.tables)) {
		switch was, t := old.shared(name), next.shared(name); {
		case t == nil && was != nil:
			all = append(all, wire.Published{Table: name})
		case t == nil:
		case was == nil:
			all = append(all, wire.Published{Table: name, Version: t.public.Version})
		case was.public.Version != t.public.Version:
			news := wire.Published{Table: name, Version: t.public.Version}
			if diff, err := json.Marshal(rows.Compare(was.public, t.public)); err == nil && len(diff) <= mostToldDiff {
				news.From, news.Diff = was.public.Version, diff
			}
			all = append(all, news)
		}
	}
	for _, news := range all {
		p.events.send("table", publishedEvent{news.Table, news.Version})
	}
	if old.clientVersion != next.clientVersion {
		all = append(all, wire.Published{Version: next.clientVersion})
		p.events.send("client", publishedEvent{Version: next.clientVersion})
	}
	if all != nil && p.options.Tell != nil {
		p.options.Tell(all)
	}
}
