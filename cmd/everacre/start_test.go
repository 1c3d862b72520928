package main

import (
	"context"
	"log/slog"
	"testing"

	"github.com/everacre/everacre/api"
)

func TestASignalEndsAStartThatTakesLong(t *testing.T) {
	ctx, signal := context.WithCancel(t.Context())
	defer signal()
	server, err := start(ctx, api.Config{Log: slog.New(slog.DiscardHandler)}, func(api.Config) (*api.Server, error) {
		signal()
		<-t.Context().Done()
		return nil, context.Canceled
	})
	if server != nil || err != nil {
		t.Errorf("got %v, %v", server, err)
	}
}
