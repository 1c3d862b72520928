package main

import (
	"context"
	"fmt"

	"github.com/everacre/everacre/content/starter"
)

func init() { register[initCommand]("init", "Write the starter world.") }

type initCommand struct {
	Dir string `arg:"" optional:"" default:"my-world" help:"The folder to write. No file in it is overwritten."`
}

func (c *initCommand) Run(_ context.Context, out *output) error {
	if err := starter.Write(c.Dir); err != nil {
		return err
	}
	_, err := fmt.Fprintf(out.Stdout, "Wrote the starter world. Run it with: everacre serve %s\n", c.Dir)
	return err
}
