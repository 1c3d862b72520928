package main

import (
	"context"

	"github.com/everacre/everacre/api/script"
)

func init() {
	register[testCommand]("test", "Run a folder's *.test.ts against its maps, script and tables.")
}

type testCommand struct {
	Dir string `arg:"" optional:"" default:"my-world" help:"The content folder."`
}

func (c *testCommand) Run(ctx context.Context, out *output) error {
	done := make(chan error, 1)
	go func() { done <- script.Engine{}.RunTests(c.Dir, stockGame(), out.Stdout) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
