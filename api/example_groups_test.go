package api_test

import (
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"testing"

	"github.com/everacre/everacre/api"
	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/world"
)

var (
	joinParty = world.NewMessage[string]("join_party")
	partyChat = world.NewMessage[world.ChatLine]("party_chat")
	takeLoot  = world.NewMessage[world.ID]("take_loot")
)

func addParties(game *world.Game) {
	joinParty.Handle(game, func(_ *world.Tx, player *world.Entity, password string) error {
		for _, old := range player.SharedWith() {
			player.LeaveGroup(old)
		}
		party := fmt.Sprintf("party %.20s", password)
		player.JoinGroup(party)
		player.ShareWith([]string{party}) // its name and health, on any map
		return nil
	})

	partyChat.Handle(game, func(tx *world.Tx, from *world.Entity, typed world.ChatLine) error {
		line, err := tx.CheckChat(from, typed.Text)
		for _, party := range from.SharedWith() {
			partyChat.SendToGroup(tx, party, line)
		}
		return err // which undoes the sending
	})
}

func dropLoot(tx *world.Tx, at world.Place, killer *world.Entity) error {
	loot, err := tx.Spawn(world.Spawn{Kind: "loot", Name: "Ruby", At: at})
	if err == nil {
		loot.ShowOnlyTo([]*world.Entity{killer})
	}
	return err
}

func addLoot(game *world.Game) {
	takeLoot.Handle(game, func(tx *world.Tx, player *world.Entity, id world.ID) error {
		loot := tx.Entity(id)
		if loot == nil || loot.Kind() != "loot" || !loot.ShownTo(player) || player.Distance(loot) > 2 {
			return world.Refusal("there is nothing to take")
		}
		loot.SetOwner(player)
		return loot.Teleport(world.Place{})
	})
}

// table is a server of the guide's game, on the starter world.
type table struct {
	*api.Server
	*testing.T
	ctx context.Context
}

func newTable(t *testing.T, add func(*world.Game)) table {
	game := &world.Game{}
	game.Declare(health)
	add(game)
	server, err := api.New(api.Config{
		Dir: filepath.Join(t.TempDir(), "world"), Game: game, HTTP: "127.0.0.1:0", UDP: "127.0.0.1:0", Log: slog.New(slog.DiscardHandler),
	})
	ctx, stop := context.WithTimeout(t.Context(), apptest.Patience)
	g := table{server, t, ctx}
	t.Cleanup(stop)
	g.must(err)
	ended := make(chan error)
	go func() { ended <- server.Run(ctx) }()
	t.Cleanup(func() { g.must(<-ended) })
	return g
}

func (g table) must(err error) {
	if g.Helper(); err != nil {
		g.Fatal(err)
	}
}

func (g table) play(login *client.Client, name string) *client.Conn {
	conn, err := login.Play(g.ctx, name, client.Options{})
	g.must(err)
	g.Cleanup(func() { _ = conn.Close() })
	return conn
}

func (g table) guest(name string) *client.Conn { return g.play(client.New(g.URL()), name) }

func (g table) await(conn *client.Conn, kind client.EventKind, about world.ID) client.Event {
	for g.Helper(); ; {
		event, err := conn.Next(g.ctx)
		if g.must(err); event.Kind == kind && event.Entity == about {
			return event
		}
	}
}

func TestTheGuidesParty(t *testing.T) {
	g := newTable(t, addParties)
	login := client.New(g.URL())
	ada, bo, cy := g.guest("Ada"), g.play(login, "Bo"), g.guest("Cy")
	for _, conn := range []*client.Conn{ada, bo} {
		g.must(client.Send(conn, joinParty, "owls"))
		g.await(conn, client.SharedChanged, conn.ID())
	}
	g.must(bo.Close())
	g.must(g.Apply(func(tx *world.Tx) error {
		health.Set(tx.Character("Ada"), Health{7})
		inn, _ := tx.Start("inn")
		return tx.Character("Ada").Teleport(inn)
	}))

	bo = g.play(login, "Bo")
	party := bo.Shared()
	if len(party) != 1 || party[0].Name != "Ada" || string(party[0].Component("health")) != `{"points":7}` {
		t.Errorf("Bo's party is %+v", party)
	}
	g.must(client.Send(ada, partyChat, world.ChatLine{Text: " "}))
	g.must(client.Send(ada, partyChat, world.ChatLine{Name: "Cy", Text: "at the inn"}))
	if line, _ := client.Read(g.await(bo, client.Received, 0), partyChat); line != (world.ChatLine{Name: "Ada", Text: "at the inn"}) {
		t.Errorf("Bo heard %+v", line)
	}
	g.must(client.Send(cy, partyChat, world.ChatLine{}))
	if first := g.await(cy, client.Received, 0); first.Name != world.Failed.Name() || len(cy.Shared()) > 0 {
		t.Errorf("Cy heard %s, and has the party %+v", first.JSON, cy.Shared())
	}
}

func TestTheGuidesPrivateLoot(t *testing.T) {
	g := newTable(t, addLoot)
	ada, bo := g.guest("Ada"), g.guest("Bo")
	var ruby world.ID
	g.must(g.Apply(func(tx *world.Tx) error {
		killer := tx.Character("Ada")
		err := dropLoot(tx, killer.Place(), killer)
		near := tx.Near(killer.Place(), 0)
		ruby = near[len(near)-1].ID()
		return err
	}))
	g.await(ada, client.Entered, ruby)
	g.must(client.Send(bo, takeLoot, ruby))
	refusal, _ := client.Read(g.await(bo, client.Received, 0), world.Failed)
	if _, seen := bo.Entity(ruby); seen || refusal.Text != "there is nothing to take" {
		t.Errorf("Bo sees it: %v, and was told %+v", seen, refusal)
	}
	g.must(client.Send(ada, takeLoot, ruby))
	g.await(ada, client.ItemChanged, ruby)
	if bag := ada.Owned(); len(bag) != 1 || bag[0].Kind != "loot" || bag[0].Name != "Ruby" {
		t.Errorf("Ada's bag is %+v", bag)
	}
}
