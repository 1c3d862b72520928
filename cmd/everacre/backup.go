package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"

	"github.com/everacre/everacre/store"
)

func init() {
	register[backupCommand]("backup", "Copy one consistent moment of a database, even while it is served.")
}

type backupCommand struct {
	File string `arg:"" help:"The backup to write."`
	targetFlags
	Force bool `help:"Replace the file if there is one."`
	JSON  bool `help:"Print one JSON object."`
}

func (c *backupCommand) Run(ctx context.Context, out *output) error {
	if existing, err := os.Stat(c.File); err == nil {
		if db, err := os.Stat(c.DB); err == nil && os.SameFile(existing, db) {
			return fmt.Errorf("%s is the database itself; name another file for the backup", c.File)
		}
	}
	if err := c.write(ctx); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists; name another file, or replace it with --force", c.File)
	} else if err != nil {
		return err
	}
	info, err := os.Stat(c.File)
	if err != nil {
		return err
	}
	if c.JSON {
		return out.JSON(map[string]any{"file": c.File, "bytes": info.Size()})
	}
	_, err = fmt.Fprintf(out.Stdout, "Wrote %s (%d bytes).\n", c.File, info.Size())
	return err
}

func (c *backupCommand) write(ctx context.Context) error {
	db, server, err := c.open()
	if err != nil {
		return err
	}
	if db != nil {
		defer db.Close()
		return db.Backup(c.File, c.Force)
	}
	backup, err := server.stream(ctx, http.MethodGet, "/v1/admin/backup", nil)
	if err != nil {
		return err
	}
	defer backup.Close()
	return store.ReceiveBackup(backup, c.File, c.Force)
}
