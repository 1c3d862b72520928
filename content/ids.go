package content

import (
	"encoding/json"

	"github.com/everacre/everacre/content/internal/stable"
	"github.com/everacre/everacre/patch"
)

// KeepIDsForGood is KeepIDs for a map that players edit: a layer or tileset that comes
// back after any number of versions gets its id again. Pass what the last call for
// this map returned, or "". Previous is nil for a first version.
func (m *Map) KeepIDsForGood(previous *patch.Layout, zone func(patch.Coord) *patch.Zone, roster string) string {
	last := stable.Version{Layout: previous, Zone: zone}
	_ = json.Unmarshal([]byte(roster), &last.Roster) // without one, the last version is all that is known
	text, _ := json.Marshal(stable.Follow(last, &m.Layout, m.Zones, &m.Rules))
	return string(text)
}
