package sim

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// The game keeps its own books. A hook that makes an item, or sends or takes a post,
// also spawns a fact that says so. The two are saved together or not at all, so the
// facts on disk say what must be there, whatever has crashed.
const (
	factKind = "fact"
	muleKind = "mule" // which map objects spawn

	// A mayfly is a character that may be deleted, and with it what it owns.
	mayflyAccount = "mayflies"
)

var (
	serial = world.NewComponent[int]("serial", world.Server) // of an item that must exist once
	parcel = world.NewPost[int]("parcel")
	bell   = world.NewTimer[int]("bell")

	request = world.NewMessage[int]("request") // which is echoed
	aside   = world.NewMessage[int]("aside")
	news    = world.NewMessage[int]("news")

	mayflies = []string{"Ann", "ANN", "Bob"}
)

// mapData returns a ring of maps. A warp at the top leads one way, and the right edge the other.
func (r *shardedRealm) mapData() (list []*world.MapData) {
	for i, name := range r.maps {
		m := square(name, 12)
		m.Rules.StartRank = map[int]int{int(r.options.Seed / 4 % 3): 1}[i]
		m.Rules.Warps = []world.Warp{{Width: 12, Height: 2, Map: r.maps[(i+1)%len(r.maps)], To: &patch.Point{X: 10.5, Y: 7}}}
		m.Rules.Neighbours = []world.Neighbour{{Map: r.maps[(i+len(r.maps)-1)%len(r.maps)], Origin: patch.Point{X: 12}}}
		m.Rules.Objects = []patch.Entity{
			{ID: "mule", Type: muleKind, Name: fmt.Sprint("mule", i), X: 5, Y: 5},
			{ID: "trap", X: 9, Y: 2, Width: 1, Height: 3},
			{ID: "warp", X: 10, Y: 6, Width: 1, Height: 2},
			{ID: "edge", Width: 1, Height: 12},
		}
		m.Rules.Spawns = []string{"mule"}
		list = append(list, m)
	}
	return list
}

func (r *shardedRealm) record(tx *world.Tx, what string, which any) {
	_, err := tx.Spawn(world.Spawn{Kind: factKind, Name: fmt.Sprint(what, " ", which)})
	r.must(err)
}

func (r *shardedRealm) token() int { r.tokens++; return r.tokens }

func (r *shardedRealm) register(tx *world.Tx, item *world.Entity) {
	n := r.token()
	serial.Set(item, n)
	r.record(tx, "made", n)
}

func (r *shardedRealm) newGame() *world.Game {
	g := &world.Game{}
	g.Declare(serial)
	sometimes := func(tx *world.Tx, e *world.Entity, what string) error {
		if !r.quiet && r.chance(3) {
			r.travel(tx, e, "from a hook for "+what)
		}
		return nil
	}
	g.Define(muleKind, world.Behavior{OnSpawn: func(tx *world.Tx, mule *world.Entity) error {
		if name := mule.Place().Map; !strings.HasPrefix(name, "_") {
			r.record(tx, "spawned", mule.Name())
			r.register(tx, mule)
		} else if info, _ := tx.InstanceAt(name); info.Key == "vault" {
			r.record(tx, "spawned in a vault", world.InstanceID(name))
			r.register(tx, mule)
		}
		return nil
	}})
	g.OnJoin(func(tx *world.Tx, e *world.Entity) error {
		r.followers[e.ID()].joins++
		r.see(fmt.Sprint("player ", e.ID(), " joins in ", tx.Shard()))
		return sometimes(tx, e, "joining")
	})
	g.OnLeave(func(tx *world.Tx, e *world.Entity) error {
		r.followers[e.ID()].leaves++
		r.see(fmt.Sprint("player ", e.ID(), " leaves in ", tx.Shard()))
		return sometimes(tx, e, "leaving")
	})
	g.OnEnterArea(func(tx *world.Tx, e *world.Entity, area patch.Entity) error {
		if area.ID == "trap" {
			return sometimes(tx, e, "an area")
		}
		if r.playedIn[e.ID()] != tx.Shard() {
			r.see("a crossing by " + area.ID)
		}
		return nil
	})
	g.OnTick(func(tx *world.Tx) error {
		for _, e := range tx.Players() {
			if r.playedIn[e.ID()] != tx.Shard() && !r.quiet && r.chance(6) {
				r.travel(tx, e, "straight after another")
			}
			r.playedIn[e.ID()] = tx.Shard()
		}
		return nil
	})
	request.Handle(g, func(tx *world.Tx, from *world.Entity, n int) error {
		request.Send(from, n)
		r.act(tx, from)
		return nil
	})
	bell.Handle(g, func(tx *world.Tx, e *world.Entity, n int) error {
		r.record(tx, "rang", n)
		return sometimes(tx, e, "a timer")
	})
	parcel.Handle(g, func(tx *world.Tx, _ *world.Entity, _ world.ID, n int) error {
		if n%5 == 0 {
			return world.Refusal("not wanted")
		}
		r.record(tx, "settled", n)
		return nil
	})
	parcel.HandleReturn(g, func(tx *world.Tx, _ *world.Entity, n int, reason string) error {
		r.see("a post returns: " + reason)
		if r.record(tx, "settled", n); reason != "not wanted" {
			r.record(tx, "undeliverable", n)
		}
		return nil
	})
	return g
}

func (r *shardedRealm) spot(mapName string) world.Place {
	return world.Place{Map: mapName, Point: move.Point{X: 9.5 + float64(r.Random.IntN(3)), Y: 2.5}}
}

// instance returns "" for a world that still has a map's old name.
func (r *shardedRealm) instance(tx *world.Tx, key string) string {
	name, err := tx.Instance(world.Instance{Map: oneOf(r, r.maps[1:]), Key: key, Saved: key == "vault" || key == "house"})
	if !errors.Is(err, world.ErrNoMap) {
		r.must(err)
	}
	return name
}

// travel teleports an entity to a map or an instance.
func (r *shardedRealm) travel(tx *world.Tx, e *world.Entity, how string) {
	to := oneOf(r, r.maps)
	if r.chance(3) {
		key := oneOf(r, []string{"vault", "house", "raid", ""})
		to, how = r.instance(tx, key), "into a "+key
	}
	if to == "" || e.Teleport(r.spot(to)) != nil || tx.ShardOf(to) == tx.Shard() {
		return
	}
	r.see("a crossing " + how)
	if _, has := bell.Left(e); has {
		r.see("a timer crosses")
	}
	for _, load := range e.Cargo() {
		if _, spawned := load.Object(); spawned {
			r.see("a map's spawn is carried off")
		} else if load.Online() {
			r.see("a player is carried across")
		}
	}
}

// act has a lasting character do one thing.
func (r *shardedRealm) act(tx *world.Tx, e *world.Entity) {
	if r.quiet {
		return
	}
	switch r.Random.IntN(12) {
	case 0, 1:
		r.travel(tx, e, "by teleport")
	case 2:
		r.mint(tx, e)
	case 3, 4:
		r.moveItem(tx, e)
	case 5:
		r.pickUp(tx, e)
	case 6:
		if _, has := bell.Left(e); !has {
			n := r.token()
			bell.Start(e, time.Duration(r.Random.IntN(700))*time.Millisecond, n)
			r.record(tx, "set", n)
		}
	case 7, 8:
		r.post(tx, e)
	case 9:
		r.tendMayfly(tx, e)
	case 10:
		r.speak(tx)
	case 11:
		if r.chance(2) {
			tx.DeleteInstance(r.instance(tx, "house"))
		} else {
			tx.CloseInstance(r.instance(tx, oneOf(r, []string{"raid", "vault"})))
		}
	}
}

// mint makes an item in a bag, on a map or in a vault, in any shard.
func (r *shardedRealm) mint(tx *world.Tx, owner *world.Entity) {
	at := oneOf(r, []string{"", oneOf(r, r.maps), "vault"})
	if at == "vault" {
		at = r.instance(tx, at)
	}
	if item, err := tx.Spawn(world.Spawn{Kind: "item", At: r.spot(at)}); err == nil {
		item.SetOwner(owner)
		r.register(tx, item)
		r.items = append(r.items, item.ID())
	}
}

// here returns an entity if this shard has it.
func here(tx *world.Tx, id world.ID) *world.Entity {
	if p, ok := tx.Locate(id); ok && (p.Crossing || p.Shard != tx.Shard()) {
		return nil
	}
	return tx.Entity(id)
}

// moveItem sends an item anywhere, or to its owner's bag, wherever that is.
func (r *shardedRealm) moveItem(tx *world.Tx, e *world.Entity) {
	items := slices.DeleteFunc(append(tx.OwnedBy(e), tx.OnMap(e.Place().Map)...), func(item *world.Entity) bool {
		return item.Account() != "" || item.OwnerID() == 0
	})
	if len(items) == 0 {
		return
	}
	switch item := oneOf(r, items); r.Random.IntN(4) {
	case 0:
		r.travel(tx, item, "of an item")
	case 1:
		r.must(item.Teleport(e.Place()))
	default:
		r.must(item.Teleport(world.Place{}))
	}
}

// pickUp carries something. It gives that an owner, lest it end with an instance.
func (r *shardedRealm) pickUp(tx *world.Tx, e *world.Entity) {
	near := tx.OnMap(e.Place().Map)
	if len(near) == 0 || e.Carrier() != nil {
		return
	}
	if load := oneOf(r, near); load.Carrier() == e {
		e.Drop(load)
	} else if len(load.Cargo()) < 2 && e.Carry(load, move.Point{}) == nil && load.Account() == "" {
		load.SetOwner(e)
	}
}

func (r *shardedRealm) post(tx *world.Tx, from *world.Entity) {
	n, sure := r.token(), false
	switch r.Random.IntN(6) {
	case 0:
		parcel.SendToRealm(from, n)
		sure = true
	case 1:
		parcel.SendToName(from, fmt.Sprint("Player ", r.Random.IntN(len(r.characters))), n)
		sure = true
	case 2:
		parcel.SendToName(from, oneOf(r, mayflies), n)
	case 3:
		parcel.Send(from, oneOf(r, r.items), n) // which a crash may have unmade
	default:
		parcel.Send(from, oneOf(r, r.characters), n)
		sure = true
	}
	if r.record(tx, "sent", n); sure {
		r.record(tx, "deliverable", n)
	}
}

// tendMayfly makes, moves or deletes one.
func (r *shardedRealm) tendMayfly(tx *world.Tx, e *world.Entity) {
	name := oneOf(r, mayflies)
	p, _ := tx.LocateName(name)
	switch mayfly := here(tx, p.ID); {
	case mayfly != nil && r.chance(2):
		r.see("a character is deleted")
		r.record(tx, "died", mayfly.ID())
		mayfly.Remove()
	case mayfly != nil:
		if trinket, err := tx.Spawn(world.Spawn{Kind: "trinket", At: e.Place()}); err == nil {
			trinket.SetOwner(mayfly)
		}
		r.travel(tx, mayfly, "while offline")
	case tx.Shard() == world.MainShard:
		mayfly, err := tx.CreateCharacter(mayflyAccount, name)
		if errors.Is(err, world.ErrNameTaken) {
			r.see("a name is taken in another shard")
			return
		}
		r.must(err)
		r.record(tx, "born", mayfly.ID())
		r.items = append(r.items, mayfly.ID())
		r.travel(tx, mayfly, "while offline")
	}
}

// speak sends a message to the group, and one to each player here.
func (r *shardedRealm) speak(tx *world.Tx) {
	n := r.token()
	news.SendToGroup(tx, "all", n)
	for _, f := range r.followers {
		f.expected[news.Name()] = append(f.expected[news.Name()], n)
	}
	for _, e := range tx.Players() {
		aside.Send(e, n)
		f := r.followers[e.ID()]
		f.expected[aside.Name()] = append(f.expected[aside.Name()], n)
	}
}
