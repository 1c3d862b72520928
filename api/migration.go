package api

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
)

// Migration changes a game's saved entities, once. The server takes a backup
// first, and changes nothing unless all migrations succeed.
type Migration struct {
	// Name is how the database remembers that the migration ran. Never change it.
	Name string
	// Edit is called for every saved entity.
	Edit func(*SavedEntity) error
}

// SavedEntity is an entity as a Migration sees it. All but ID and Account may be changed.
type SavedEntity struct {
	ID      world.ID
	Account string // the owner of a character; empty for any other entity
	Name    string
	Kind    string
	Map     string
	// Components holds every component by name, whether or not this build declares it.
	Components map[string]json.RawMessage
}

func (s *Server) migrate() error {
	var migrations []store.Migration
	for _, m := range s.config.Migrations {
		if m.Edit == nil {
			return fmt.Errorf("migration %q has no Edit function", m.Name)
		}
		migrations = append(migrations, store.Migration{Name: m.Name, Edit: m.editRecord})
	}
	ran, err := s.store.Migrate(migrations)
	if len(ran) > 0 {
		s.config.Log.Info("ran migrations, after a backup beside the database", "names", ran)
	}
	return err
}

func (m Migration) editRecord(r *world.Record) error {
	e := SavedEntity{r.ID, r.Account, r.Name, r.Kind, r.Map, map[string]json.RawMessage{}}
	for _, c := range r.Components {
		e.Components[c.Name] = c.JSON
	}
	if err := m.Edit(&e); err != nil {
		return err
	}
	r.Name, r.Kind, r.Map, r.Components = e.Name, e.Kind, e.Map, nil
	for _, name := range slices.Sorted(maps.Keys(e.Components)) {
		if name == "" || !json.Valid(e.Components[name]) {
			return fmt.Errorf("component %q needs a name and valid JSON", name)
		}
		r.Components = append(r.Components, world.RawComponent{Name: name, JSON: e.Components[name]})
	}
	return nil
}
