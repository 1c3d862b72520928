package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/world"
)

// runBot plays as a guest until there is no coin left that it can reach.
func runBot(ctx context.Context, url string) error {
	conn, err := client.New(url).Play(ctx, "", client.Options{SkipAssets: true})
	if err != nil {
		return err
	}
	for walkToACoin(conn) {
		select {
		case <-time.After(100 * time.Millisecond):
		case <-conn.Done():
			return conn.Err()
		case <-ctx.Done():
			return conn.Close()
		}
		for _, event := range conn.Events() {
			if line, ok := client.Read(event, world.Chat); ok {
				fmt.Println(line.Text)
			}
		}
	}
	p, _ := client.Get(conn.Me(), purse)
	fmt.Println("Coins in my purse:", p.Coins)
	return conn.Close()
}

func walkToACoin(conn *client.Conn) bool {
	return conn.Walking() || slices.ContainsFunc(conn.Entities(), func(e client.Entity) bool {
		return e.Kind == "coin" && conn.WalkTo(e.Position, conn.Speed())
	})
}
