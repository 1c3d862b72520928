// Coins is a small game on Everacre's public packages: players pick up coins and
// gems, and trade them under the eyes of a guard. docs/embedding.md explains it.
package main

import (
	"context"
	"embed"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/everacre/everacre/api"
	"github.com/everacre/everacre/world"
)

//go:embed maps
var maps embed.FS

func newGame() *world.Game {
	game := &world.Game{}
	addTreasure(game)
	addTrade(game)
	addGuard(game)
	addCommands(game)
	return game
}

func main() {
	config := api.Config{Game: newGame()}
	flag.StringVar(&config.Dir, "dir", "coins-world", "the folder of maps, which is written if it is missing")
	flag.StringVar(&config.HTTP, "http", "127.0.0.1:8080", "the server's HTTP address")
	flag.StringVar(&config.UDP, "udp", "127.0.0.1:7777", "the server's UDP address")
	bot := flag.Bool("bot", false, "do not serve, but play on the server at -http")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	var err error
	if *bot {
		err = runBot(ctx, config.HTTP)
	} else {
		err = serve(ctx, config)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func serve(ctx context.Context, config api.Config) error {
	if _, err := os.Stat(config.Dir); errors.Is(err, fs.ErrNotExist) {
		files, _ := fs.Sub(maps, "maps")
		if err := os.CopyFS(config.Dir, files); err != nil {
			return err
		}
	}
	server, err := api.New(config)
	if err != nil {
		return err
	}
	server.Handle("GET /purse/{name}", purseRoute(server))
	fmt.Println("Play at", server.URL()+"/?guest")
	return server.Run(ctx)
}
