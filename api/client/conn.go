package client

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/everacre/everacre/api/internal/names"
	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// closeWait is how long Close waits for the server to have all that was sent.
const closeWait = 2 * time.Second

// Why a Conn ends, or cannot send. Tell them apart with errors.Is.
var (
	ErrClosed       = errors.New("the connection was closed")
	ErrReplaced     = errors.New("this character is now played in another session")
	ErrKicked       = errors.New("the server ended the session")
	ErrReconnecting = errors.New("the connection is lost, and is being made again")
)

// Options are the settings of a Conn.
type Options struct {
	// Cache keeps the zones, as from OpenCache. Nil keeps them in memory.
	Cache *Cache
	// SkipAssets fetches no tilesets or images, for a client that draws nothing.
	SkipAssets bool
	// Timeline holds back the entities in view, their public components and all
	// messages until playback reaches them, so that an arrow hits where it is drawn.
	// Within a tick, Left then comes last.
	Timeline bool
}

// Conn is a character in the world. It predicts its own movement, plays others'
// back smoothly, fetches the zones around it when they are stale, and connects
// again by itself when the network or the server fails. It follows its character to
// another shard or node without a Reconnecting event.
//
// It is safe for concurrent use.
type Conn struct {
	client  *Client
	id      world.ID
	options Options
	began   time.Time
	stop    context.CancelFunc
	done    chan struct{}

	mu        sync.Mutex
	session   *session // the newest that got its first state
	connected bool
	steer     move.Vec
	pose      move.Pose
	events    eventQueue
	tables    map[string]*followedTable
	leftEdits []leftEdits
	stats     Stats
	err       error
	changed   chan struct{} // closed, and replaced, when the above change
}

// Play enters the account's character of a name, which it creates if need be. If
// the Client is not logged in, it logs in as a guest. With no name, it takes the
// first character, or makes a guest's.
func (c *Client) Play(ctx context.Context, name string, options Options) (*Conn, error) {
	if c.Token() == "" {
		if err := c.Guest(ctx); err != nil {
			return nil, err
		}
	}
	characters, err := c.Characters(ctx)
	if err != nil {
		return nil, err
	}
	for _, character := range characters {
		if name == "" || names.Key(character.Name) == names.Key(strings.TrimSpace(name)) {
			return c.Enter(ctx, character.ID, options)
		}
	}
	character, err := c.CreateCharacter(ctx, name)
	if err != nil {
		return nil, err
	}
	return c.Enter(ctx, character.ID, options)
}

// Enter brings a character into the world, taking over from any session that it
// has. It returns once the player can move. Ctx bounds only that wait.
func (c *Client) Enter(ctx context.Context, character world.ID, options Options) (_ *Conn, err error) {
	if options.Cache == nil {
		if options.Cache, err = OpenCache(""); err != nil {
			return nil, err
		}
	}
	conn := &Conn{client: c, id: character, options: options, began: time.Now(), done: make(chan struct{}), changed: make(chan struct{})}
	first, err := conn.dial(ctx, 0)
	if err != nil {
		return nil, err
	}
	first.Patience = wire.Timeout // until its first state, since a failure is final
	var running context.Context
	running, conn.stop = context.WithCancel(context.WithoutCancel(ctx))
	go conn.run(running, first)
	var loadErr error
	err = conn.await(ctx, func() bool {
		if conn.session != nil {
			loadErr = conn.session.loadErr
		}
		return loadErr != nil || conn.connected && conn.session.Terrain() != nil
	})
	if err == nil && loadErr != nil {
		err = fmt.Errorf("cannot load the map: %w", loadErr)
	}
	if err != nil {
		conn.stop()
		<-conn.done
		return nil, err
	}
	return conn, nil
}

// now is the local clock, in milliseconds.
func (c *Conn) now() int64 { return time.Since(c.began).Milliseconds() }

// signal wakes those who await. The lock is held.
func (c *Conn) signal() {
	close(c.changed)
	c.changed = make(chan struct{})
}

// await waits until a condition, which it tests under the lock, holds.
func (c *Conn) await(ctx context.Context, holds func() bool) error {
	for {
		c.mu.Lock()
		ok, err, changed := holds(), c.err, c.changed
		c.mu.Unlock()
		if ok {
			return nil
		}
		if err != nil {
			return err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// with calls f under the lock, with the newest replica and the time.
func (c *Conn) with(f func(r *replica.Replica, now int64)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f(c.session.Replica, c.now())
}

// Close stops the player, waits up to two seconds for the server to have its last
// moves and messages, and leaves the world.
func (c *Conn) Close() error {
	c.Steer(world.Point{})
	ctx, cancel := context.WithTimeout(context.Background(), closeWait)
	defer cancel()
	err := c.await(ctx, func() bool { return !c.connected || c.session.Settled() })
	c.stop()
	<-c.done
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("the server did not confirm the last moves and messages")
	}
	return nil
}

// Done is closed when the Conn has ended for good.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Err returns why the Conn has ended, or nil.
func (c *Conn) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.err
}
