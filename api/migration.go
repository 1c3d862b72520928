package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/everacre/everacre/api/internal/names"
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

// SavedEntity is an entity as a Migration sees it. All but ID and Account may be
// changed, so long as a character keeps its kind, a map and a name of its own.
type SavedEntity struct {
	ID      world.ID
	Account string // the owner of a character; empty for any other entity
	Name    string
	Kind    string
	Map     string
	// Components holds every component by name, whether or not this build declares it.
	Components map[string]json.RawMessage
}

// instanceKind marks the record of a saved instance, which is no entity.
const instanceKind = "everacre.instance"

func (s *Server) migrate() error {
	var migrations []store.Migration
	for _, m := range s.config.Migrations {
		if m.Edit == nil {
			return fmt.Errorf("migration %q has no Edit function", m.Name)
		}
		named := roll{}
		migrations = append(migrations, store.Migration{Name: m.Name, Edit: func(r *world.Record) error {
			if r.Kind == instanceKind && r.Source == "" {
				return nil
			}
			before := *r
			if err := m.editRecord(r); err != nil {
				return err
			}
			return named.check(&before, r)
		}})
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
	before := maps.Clone(e.Components)
	if err := m.Edit(&e); err != nil {
		return err
	}
	r.Name, r.Kind, r.Map, r.Components = e.Name, e.Kind, e.Map, nil
	for _, name := range slices.Sorted(maps.Keys(e.Components)) {
		if name == "" || !json.Valid(e.Components[name]) {
			return fmt.Errorf("component %q needs a name and valid JSON", name)
		}
		// Damage that was there before passes, so that a later migration can mend it.
		if !bytes.Equal(before[name], e.Components[name]) {
			if err := world.CheckBuiltIn(name, e.Components[name]); err != nil {
				return fmt.Errorf("component %q: %w", name, err)
			}
		}
		r.Components = append(r.Components, world.RawComponent{Name: name, JSON: e.Components[name]})
	}
	return nil
}

// roll holds the characters that a migration has been through, by their names' keys.
type roll map[string]rollEntry

type rollEntry struct {
	id      world.ID
	renamed bool
}

// check refuses an edit that damages a character. Damage that was there before
// passes, so that a later migration can mend it.
func (named roll) check(before, r *world.Record) (err error) {
	isCharacter := r.Account != ""
	switch {
	case r.Kind != before.Kind && isCharacter != (r.Kind == world.PlayerKind):
		return fmt.Errorf("the kind %q is for all characters, and only for them", world.PlayerKind)
	case !isCharacter:
		return nil
	case r.Map == "" && before.Map != "":
		return errors.New("a character must be on a map")
	case r.Name != before.Name:
		if r.Name, err = names.Clean(r.Name); err != nil {
			return err
		}
	}
	key := names.Key(r.Name)
	renamed := key != names.Key(before.Name)
	if other, taken := named[key]; taken && (renamed || other.renamed) {
		return fmt.Errorf("characters %d and %d would both be named %q", other.id, r.ID, r.Name)
	}
	named[key] = rollEntry{r.ID, renamed}
	return nil
}
