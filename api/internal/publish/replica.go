package publish

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/content"
	"github.com/everacre/everacre/world"
)

// Lead has a replica publish its folder, until ctx ends.
func (p *Publisher) Lead(ctx context.Context) error {
	p.writing.Lock()
	p.running, p.drafts = ctx, drafts{}
	p.writing.Unlock()
	defer p.problems.Store(&[]content.Problem{})
	has, err := kept(p.store)
	if err != nil {
		return err
	}
	p.reading.Store(true)
	watcher, err := content.Follow(p.options.Dir, has, sink{p})
	p.reading.Store(false)
	if err != nil {
		return err
	}
	watcher.Run(ctx)
	return watcher.Close()
}

// Reading reports whether Lead has yet to go through the folder once.
func (p *Publisher) Reading() bool { return p.reading.Load() }

// Refresh has a replica serve what another node has published.
func (p *Publisher) Refresh() error {
	p.writing.Lock()
	defer p.writing.Unlock()
	return p.refresh(false)
}

func (p *Publisher) refresh(paused bool) error {
	// If this changes while the rest is read, no shard loads until the next call.
	sharding, err := p.store.Sharding()
	if err != nil {
		return err
	}
	divided := sharding.Number != p.division
	if divided && !paused {
		p.options.Pause()
	}
	if err := errors.Join(p.refreshGame(), p.refreshLooks(), p.refreshMaps(divided)); err != nil {
		return err
	}
	return p.resume(sharding)
}

func (p *Publisher) refreshGame() error {
	old := p.game.Load()
	next, err := p.storedGame(old)
	if err != nil {
		return err
	}
	next.played, next.output, next.remarks = old.played, old.output, old.remarks
	if problems, loaded := p.loadGame(next, old); !loaded {
		p.log.Error("this node cannot load the game that was published, and goes on with the last; run the same release on all", "problems", problems)
		return nil
	}
	p.play(old, next)
	return nil
}

func (p *Publisher) refreshLooks() error {
	document, err := p.Looks()
	if err == nil && document != p.looks {
		p.announceLooks(document)
	}
	return err
}

func (p *Publisher) announceLooks(document string) {
	if p.looks = document; p.started {
		p.events.send("looks", map[string]string{"looks": document})
		if _, client := p.Client(); p.options.Tell != nil {
			p.options.Tell([]wire.Published{{Version: client}})
		}
	}
}

// refreshMaps reads all afresh after a division, which may have renamed some.
func (p *Publisher) refreshMaps(all bool) error {
	states, err := p.store.Maps()
	if err != nil {
		return err
	}
	gone := map[string]*Map{}
	for _, m := range p.Maps() {
		gone[m.Name] = m
	}
	for _, state := range states {
		if state.Withdrawn {
			continue
		}
		old := gone[state.Name]
		delete(gone, state.Name)
		mark, err := p.store.MapMark(state.Name)
		if err == nil && (all || old == nil || old.mark != mark) {
			err = p.serve(state.Name)
		}
		if err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(gone)) {
		p.stopServing(gone[name])
	}
	return nil
}

// dividing runs a change that divides the realm anew, while its shards are stopped.
func (p *Publisher) dividing(change func() error) error {
	if !p.started {
		return change()
	}
	p.options.Pause()
	err := change()
	var restart error
	if p.options.Replica {
		restart = p.refresh(true)
	} else if sharding, err := p.store.Sharding(); err != nil {
		restart = err
	} else {
		restart = p.resume(sharding)
	}
	if restart != nil {
		p.log.Error("cannot start the shards again; restart the server", "error", restart)
	}
	return err
}

func (p *Publisher) resume(sharding world.Sharding) error {
	if p.division = sharding.Number; p.options.Resume == nil {
		return nil
	}
	return p.options.Resume(sharding)
}

// followShards divides the realm as the folder says, if it is not.
func (p *Publisher) followShards(wanted []world.ShardMaps) error {
	sharding, err := p.store.Sharding()
	same := slices.EqualFunc(sharding.Others, wanted, func(a, b world.ShardMaps) bool { return a.Name == b.Name && slices.Equal(a.Maps, b.Maps) })
	if err != nil || same || p.options.Resume == nil {
		return err
	}
	sharding.Others = wanted
	p.log.Info("dividing the realm into shards", "shards", sharding.Names())
	return p.dividing(func() error { return p.store.Divide(sharding) })
}
