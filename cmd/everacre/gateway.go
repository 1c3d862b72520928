package main

import (
	"context"
	"fmt"

	"github.com/everacre/everacre/api"
)

func init() {
	register[gatewayCommand]("gateway", "Run accounts and the list of realms, for realms in other processes.")
}

type gatewayCommand struct {
	DB string `default:"gateway.db" help:"The database of accounts."`
	serverFlags
}

func (c *gatewayCommand) Run(ctx context.Context, out *output) error {
	config := c.config(out)
	config.DB = c.DB
	server, err := start(ctx, config, api.NewGateway)
	if server == nil {
		return err
	}
	fmt.Fprintf(out.Stdout, "Play: %s/\n", server.URL())
	return server.Run(ctx)
}
