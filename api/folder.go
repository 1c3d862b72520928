package api

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/everacre/everacre/api/internal/publish"
	"github.com/everacre/everacre/content"
	"github.com/everacre/everacre/content/starter"
	"github.com/everacre/everacre/store"
)

// prepareFolder writes the starter world if there is neither folder nor database.
func (s *Server) prepareFolder() error {
	c := &s.config
	info, err := os.Stat(c.Dir)
	switch {
	case c.Dir == "":
		return nil
	case err == nil && info.IsDir():
		return nil
	case err == nil:
		return fmt.Errorf("%s is a file; name the folder that holds the maps", c.Dir)
	case !errors.Is(err, fs.ErrNotExist):
		return err
	case c.Cluster != nil: // the starter world could be published over the realm's
		return fmt.Errorf("there is no folder %s; name none to take the content from the other nodes, or write one with everacre init", c.Dir)
	}
	if _, err := os.Lstat(c.DB); err == nil {
		// If the file is no use either, the operator should hear that now.
		db, err := store.OpenExisting(c.DB)
		if err != nil {
			return err
		}
		return errors.Join(db.Close(), fmt.Errorf(
			"there is no folder %s, though the database %s exists; name its folder, or name a new database with --db", c.Dir, c.DB))
	}
	write := starter.Write
	if c.Scripts != nil {
		write = starter.WriteGame
	}
	if err := write(c.Dir); err != nil {
		return err
	}
	c.Log.Info("wrote the starter world", "dir", c.Dir)
	return nil
}

// refuseStrangeFolder catches a folder and a database that do not belong
// together, since serving them would withdraw every map.
func (s *Server) refuseStrangeFolder() error {
	c := &s.config
	maps, err := s.store.Maps()
	if err != nil || c.Dir == "" {
		return err
	}
	names, err := content.Names(c.Dir)
	if err != nil {
		return err
	}
	known := func(m store.MapState) bool { _, found := slices.BinarySearch(names, m.Name); return found }
	if len(maps) > 0 && !c.Force && !slices.ContainsFunc(maps, known) {
		if renamed, err := publish.Recognizes(c.Dir, s.store); renamed || err != nil {
			return err
		}
		return fmt.Errorf("the folder %s shares no map with the database %s, which has %q; check both names, or serve it anyway with --force",
			c.Dir, c.DB, maps[0].Name)
	}
	if len(names) == 0 {
		c.Log.Warn("the folder has no maps yet; save one there, or write the starter world with everacre init", "dir", c.Dir)
	}
	return nil
}
