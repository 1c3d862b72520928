// This program is built with the released client: see TestTheReleasedClientsCross.
package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/world"
)

func main() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	conn, err := client.New(os.Getenv("EVERACRE_URL")).Play(ctx, "", client.Options{SkipAssets: true})
	check(err)
	walkTo := func(name string, velocity world.Point) {
		conn.Steer(velocity)
		for event := (client.Event{}); event.Kind != client.ZonesLoaded || event.Name != name; {
			event, err = conn.Next(ctx)
			check(err)
			conn.Me() // as a frame would, also while the player is in no shard
		}
	}
	walkTo("east", world.Point{X: 8})
	walkTo("north", world.Point{Y: 8})
	check(conn.Close())
	fmt.Println("done")
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
