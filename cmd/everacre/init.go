package main

import (
	"context"
	"fmt"

	"github.com/everacre/everacre/content/starter"
)

func init() { register[initCommand]("init", "Write the starter world.") }

type initCommand struct {
	Dir   string `arg:"" optional:"" default:"my-world" help:"The folder to write. No file in it is overwritten."`
	Types bool   `help:"Write only the scripts' type declarations, over any older ones, and a tsconfig.json if there is none."`
}

func (c *initCommand) Run(_ context.Context, out *output) error {
	if c.Types {
		return starter.WriteTypes(c.Dir)
	}
	if err := starter.WriteGame(c.Dir); err != nil {
		return err
	}
	_, err := fmt.Fprintf(out.Stdout, "Wrote the starter world. Run it with: everacre serve %s\n", c.Dir)
	return err
}
