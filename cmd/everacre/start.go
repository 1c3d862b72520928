package main

import (
	"context"
	"time"

	"github.com/everacre/everacre/api"
)

// startGrace is how long a server that is told to stop may go on starting.
const startGrace = 500 * time.Millisecond

// start returns the server that open makes, or nil if ctx ends long before it is
// ready. The process may then end: nobody has been served yet, and the next start
// goes on from the last whole transaction.
func start(ctx context.Context, config api.Config, open func(api.Config) (*api.Server, error)) (*api.Server, error) {
	type result struct {
		server *api.Server
		err    error
	}
	opened := make(chan result, 1)
	go func() {
		server, err := open(config)
		opened <- result{server, err}
	}()
	select {
	case r := <-opened:
		return r.server, r.err
	case <-ctx.Done():
	}
	select {
	case r := <-opened:
		return r.server, r.err
	case <-time.After(startGrace):
		config.Log.Info("stopped while starting, with nothing lost")
		return nil, nil
	}
}
