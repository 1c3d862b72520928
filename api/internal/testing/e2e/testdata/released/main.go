// This program is built with the released client: see TestTheReleasedGoClient.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

const password = "a long password"

func main() {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	defer cancel()
	url := os.Getenv("EVERACRE_URL")

	login := client.New(url)
	check(login.Register(ctx, "ada", password))
	check(login.LogOut(ctx))
	err := login.LogIn(ctx, "ada", "not the password")
	expect(errors.Is(err, client.ErrWrongLogin), "a wrong password gave", err)
	check(login.LogIn(ctx, "ada", password))

	cache, err := client.OpenCache("")
	check(err)
	counts, err := client.NewSyncer(cache, url, nil).SyncAll(ctx)
	check(err)
	expect(counts.Fetched > 4, "the first sync gave", counts)

	ada, err := login.Play(ctx, "Ada", client.Options{Cache: cache})
	check(err)
	guest, err := client.New(url).Play(ctx, "", client.Options{})
	check(err)
	meet(ctx, ada, guest, 2)

	fmt.Println("restart")
	for _, conn := range []*client.Conn{ada, guest} {
		await(ctx, conn, func(e client.Event) bool { return e.Kind == client.Reconnected })
	}
	meet(ctx, ada, guest, -1)

	counts, err = client.NewSyncer(cache, url, nil).SyncMap(ctx, "out/field")
	check(err)
	expect(counts == client.SyncCounts{Current: 3, Patched: 1}, "the sync of an edit gave", counts)
	zone, _ := cache.Zone("out/field", patch.Coord{})
	expect(zone.Planes[0].Cells[4*32+3].Index == 99, "the edited tile is wrong")

	check(ada.Close())
	await(ctx, guest, func(e client.Event) bool { return e.Kind == client.Left && e.Entity == ada.ID() })
	check(guest.Close())
	fmt.Println("done")
}

// meet has one player walk some tiles east and speak, while the other watches.
func meet(ctx context.Context, mover, watcher *client.Conn, tiles float64) {
	goal := mover.Me().Position
	goal.X += tiles
	for seen := (client.Entity{}); seen.Position != goal; seen, _ = watcher.Entity(mover.ID()) {
		expect(ctx.Err() == nil, "the mover is seen at", seen.Position, "and not at", goal)
		if !mover.Walking() && mover.Me().Position != goal {
			mover.WalkTo(goal, 5) // fails until the zones are loaded
		}
		time.Sleep(20 * time.Millisecond)
	}
	said := world.ChatLine{Name: "Ada", Text: fmt.Sprint("I walked ", tiles)}
	check(client.Send(mover, world.Chat, world.ChatLine{Text: said.Text}))
	await(ctx, watcher, func(e client.Event) bool {
		heard, _ := client.Read(e, world.Chat)
		return heard == said
	})
}

func await(ctx context.Context, conn *client.Conn, fits func(client.Event) bool) {
	for {
		event, err := conn.Next(ctx)
		check(err)
		if fits(event) {
			return
		}
	}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func expect(holds bool, otherwise ...any) {
	if !holds {
		panic(fmt.Sprintln(otherwise...))
	}
}
