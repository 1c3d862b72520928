package main

import (
	"fmt"
	"io"

	"github.com/everacre/everacre/api/script"
	"github.com/everacre/everacre/content"
	"github.com/everacre/everacre/store"
)

// rollBackStoredTable refuses, as a server does, rows with which the last good script does not load.
func rollBackStoredTable(db *store.Store, name string, revision uint64) (newest uint64, err error) {
	change, err := db.TableRollback(name, revision, 0)
	if err != nil {
		return 0, err
	}
	stored, _, err := db.Modules()
	if err != nil {
		return 0, err
	}
	histories, err := db.TableHistories()
	if err != nil {
		return 0, err
	}
	game := content.Game{
		Script: content.Module{File: stored.File, Bundle: stored.Bundle},
		Tables: []content.Table{{Name: name, Data: change.Data}},
	}
	for _, h := range histories {
		if h.Withdrawn || h.Name == name {
			continue
		}
		data, err := db.Table(h.Name, h.Revision)
		if err != nil {
			return 0, err
		}
		game.Tables = append(game.Tables, content.Table{Name: h.Name, Data: data})
	}
	if loaded, problems := game.Load(script.Engine{}, stockGame(), &printer{w: io.Discard}); loaded == nil {
		return 0, fmt.Errorf("the game does not load with that revision: %v", problems)
	}
	return change.Revision, db.ChangeGame(store.GameChange{Tables: []store.TableChange{change}})
}
