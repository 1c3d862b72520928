package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/everacre/everacre/store"
)

func init() { register[restoreCommand]("restore", "Check a backup, and make it the database.") }

type restoreCommand struct {
	File  string `arg:"" help:"The backup to read."`
	DB    string `default:"my-world.db" placeholder:"FILE" help:"The database to write."`
	Force bool   `help:"Replace the database if there is one."`
	JSON  bool   `help:"Print one JSON object."`
}

func (c *restoreCommand) Run(_ context.Context, out *output) error {
	if err := store.Restore(c.File, c.DB, c.Force); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists; name another file with --db, or replace it with --force", c.DB)
	} else if err != nil {
		return err
	}
	if c.JSON {
		return out.JSON(map[string]string{"db": c.DB})
	}
	_, err := fmt.Fprintf(out.Stdout, "Restored %s from %s.\n", c.DB, c.File)
	return err
}
