package publish

import (
	"bytes"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/everacre/everacre/content"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
)

// game is the folder's game as it is stored and played. Nobody writes to it.
type game struct {
	script, client store.Module
	clientVersion  string
	tables         map[string]*table // withdrawn ones too
	played         *world.Game       // nil until one has loaded
	output         *output
	remarks        []content.Problem // from loading it
}

// drafts is what a Publisher remembers of the games that it was offered.
type drafts struct {
	last *content.Game
	// waiting has the fingerprints of the tables that were saved with a broken script.
	waiting map[string]patch.Hash
}

// storedGame reads the game in the database, taking from old the rows that it has.
func (p *Publisher) storedGame(old *game) (g *game, err error) {
	g = &game{}
	if g.script, g.client, err = p.store.Modules(); err != nil {
		return g, err
	}
	g.clientVersion = versionOf(g.client.Bundle)
	g.tables, err = readStoredTables(p.store, old.tables)
	return g, err
}

func versionOf(bundle []byte) string {
	if bundle == nil {
		return ""
	}
	return patch.Sum(bundle).String()
}

// Client returns the last good client module and its version, or nil and "".
func (p *Publisher) Client() (bundle []byte, version string) {
	g := p.game.Load()
	return g.client.Bundle, g.clientVersion
}

func (p sink) Engine() content.Engine { return p.options.Engine }

// PublishGame swaps in what is sound of a draft, with the last good version of the rest.
func (p sink) PublishGame(draft *content.Game) ([]content.Problem, error) {
	p.writing.Lock()
	defer p.writing.Unlock()
	if err := p.running.Err(); err != nil {
		return nil, err
	}
	old := p.game.Load()
	next := *old
	if draft.Client.File == "" || draft.Client.Bundle != nil {
		next.client = store.Module{File: draft.Client.File, Bundle: draft.Client.Bundle}
	}
	whole := next
	var misfits []content.Problem
	whole.script = store.Module{File: draft.Script.File, Bundle: draft.Script.Bundle}
	whole.tables, misfits = p.offeredTables(old, draft)
	problems, loaded := p.loadGame(&whole, old)
	if loaded {
		next, p.drafts.waiting = whole, nil
	} else {
		p.noteWaiting(old, draft)
		partial := next
		partial.tables = p.withoutWaiting(old, whole.tables)
		if _, loaded := p.loadGame(&partial, old); loaded {
			next = partial
		}
	}
	err := p.commit(old, &next)
	if err == nil {
		err = p.followShards(draft.Shards)
	}
	if err != nil {
		p.log.Error("cannot publish the game; the last good one goes on, and it will be tried again", "error", err)
		return nil, err
	}
	p.drafts.last = draft
	return append(problems, misfits...), nil
}

// noteWaiting is for a draft that did not load. The tables that came with its script may need that script.
func (p *Publisher) noteWaiting(old *game, draft *content.Game) {
	last := p.drafts.last
	if old.script.File == "" || last != nil && last.Script.Fingerprint == draft.Script.Fingerprint {
		return
	}
	if p.drafts.waiting == nil {
		p.drafts.waiting = map[string]patch.Hash{}
	}
	for _, t := range draft.Tables {
		if last == nil || !slices.Contains(last.Tables, t) {
			p.drafts.waiting[t.Name] = t.Fingerprint
		}
	}
}

// withoutWaiting returns the tables for the last good script, which may need those that are gone.
func (p *Publisher) withoutWaiting(old *game, offered map[string]*table) map[string]*table {
	tables := maps.Clone(old.tables)
	for name, t := range offered {
		if !t.Withdrawn && p.drafts.waiting[name] != t.Fingerprint {
			tables[name] = t
		}
	}
	return tables
}

// loadGame gives g something to play, which is old's if they have the same script and rows.
func (p *Publisher) loadGame(g, old *game) (problems []content.Problem, ok bool) {
	sameRows := maps.EqualFunc(g.tables, old.tables, func(a, b *table) bool { return a.Revision == b.Revision && a.Withdrawn == b.Withdrawn })
	if old.played != nil && sameRows && sameModule(g.script, old.script) {
		return old.remarks, true
	}
	g.output = &output{p: p}
	g.played, g.remarks = p.instantiate(g)
	return g.remarks, g.played != nil
}

func (p *Publisher) instantiate(g *game) (*world.Game, []content.Problem) {
	parts := content.Game{Script: content.Module{File: g.script.File, Bundle: g.script.Bundle}}
	for _, name := range slices.Sorted(maps.Keys(g.tables)) {
		if t := g.tables[name]; !t.Withdrawn {
			parts.Tables = append(parts.Tables, content.Table{Name: name, Data: t.data})
		}
	}
	return parts.Load(p.options.Engine, p.options.Game, g.output)
}

func sameModule(a, b store.Module) bool { return a.File == b.File && bytes.Equal(a.Bundle, b.Bundle) }

// commit stores a game, then plays it, then announces it.
func (p *Publisher) commit(old, next *game) error {
	change := store.GameChange{Tables: tableChanges(old.tables, next.tables)}
	if !sameModule(old.script, next.script) {
		change.Script = &next.script
	}
	if !sameModule(old.client, next.client) {
		change.Client, next.clientVersion = &next.client, versionOf(next.client.Bundle)
	}
	if change.Script != nil || change.Client != nil || change.Tables != nil {
		if err := p.store.ChangeGame(change); err != nil {
			return err
		}
	}
	p.play(old, next)
	p.logChange(old, change)
	return nil
}

func (p *Publisher) play(old, next *game) {
	p.game.Store(next)
	if next.played != old.played && p.options.Play != nil {
		var taken atomic.Bool
		p.options.Play(func() *world.Game {
			if !taken.Swap(true) {
				return next.played
			}
			another, problems := p.instantiate(next)
			if another == nil {
				p.log.Error("the game loads in one shard, and not in another", "problems", problems)
			}
			return another
		})
	}
	p.announceGame(old, next)
	if old.output != next.output && len(old.output.problems()) > 0 {
		p.announceProblems()
	}
}

func (p *Publisher) logChange(old *game, change store.GameChange) {
	if change.Script != nil {
		p.log.Info("published the script", "file", change.Script.File)
	}
	if change.Client != nil {
		p.log.Info("published the client module", "file", change.Client.File)
	}
	for _, t := range change.Tables {
		if was := old.tables[t.Name]; t.Withdrawn {
			p.log.Info("withdrew a table", "table", t.Name)
		} else if was == nil || was.Revision != t.Revision {
			p.log.Info("published a table", "table", t.Name, "revision", t.Revision, "rows", t.Revisions[0].Rows)
		}
	}
}

// startGame plays the stored game, if the folder has not given one.
func (p *Publisher) startGame() error {
	old := p.game.Load()
	if old.played != nil {
		return nil
	}
	next := *old
	problems, loaded := p.loadGame(&next, old)
	if !loaded {
		p.log.Error("the last good game cannot be loaded either, so the realm runs without the folder's", "problems", problems)
		return nil
	}
	return p.commit(old, &next)
}
