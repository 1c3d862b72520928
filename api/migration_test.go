package api

import (
	"strings"
	"testing"

	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
)

func TestAMigrationCannotDamageCharacters(t *testing.T) {
	rename := func(names map[string]string) func(*SavedEntity) {
		return func(e *SavedEntity) {
			if name, ok := names[e.Name]; ok {
				e.Name = name
			}
		}
	}
	for name, c := range map[string]struct {
		edit    func(*SavedEntity)
		refusal string
	}{
		"no map":               {func(e *SavedEntity) { e.Map = "" }, "entity 1: a character must be on a map"},
		"a later one's name":   {rename(map[string]string{"Ada": "BO"}), `characters 1 and 2 would both be named "Bo"`},
		"an earlier one's":     {rename(map[string]string{"Bo": "ada"}), `characters 1 and 2 would both be named "ada"`},
		"a blank name":         {rename(map[string]string{"Bo": " "}), "entity 2: a name needs at least one visible character"},
		"another kind":         {func(e *SavedEntity) { e.Kind = "npc" }, `entity 1: the kind "player"`},
		"a false character":    {func(e *SavedEntity) { e.Kind = world.PlayerKind }, `entity 3: the kind "player"`},
		"a timer with no time": {func(e *SavedEntity) { e.Components["everacre.timer.x"] = []byte(`{}`) }, `"everacre.timer.x": it needs "due"`},
		"a whole timer":        {func(e *SavedEntity) { e.Components["everacre.timer.x"] = []byte(`{"due":1}`) }, ""},
		"swapped names":        {rename(map[string]string{"Ada": "Bo", "Bo": "Ada"}), ""},
		"an NPC's namesake":    {rename(map[string]string{"Smith": "Ada"}), ""},
		"older twins mended":   {rename(map[string]string{"CY": "Di"}), ""},
	} {
		config := testConfig(t)
		db, err := store.Open(config.DB)
		check(t, err)
		character := func(id world.ID, name string) world.Record {
			return world.Record{ID: id, Account: "a", Name: name, Kind: world.PlayerKind, Map: "town"}
		}
		check(t, db.Save(world.Changes{Saved: []world.Record{
			character(1, "Ada"), character(2, "Bo"), {ID: 3, Name: "Smith", Kind: "npc"}, character(4, "Cy"), character(5, "CY"),
			{ID: 6, Kind: instanceKind},
		}}))
		config.Migrations = []Migration{{name, func(e *SavedEntity) error {
			if e.ID == 6 {
				t.Errorf("%s: a saved instance was taken for an entity", name)
			}
			c.edit(e)
			return nil
		}}}
		err = (&Server{config: config, store: db}).migrate()
		if (err != nil) != (c.refusal != "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s: got %v, want %q", name, err, c.refusal)
		}
		check(t, db.Close())
	}
}
