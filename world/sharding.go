package world

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// MainShard has the maps that no other shard names, new characters and the realm's own entity.
const MainShard = "main"

// idBlock is how many ids in a row are one shard's to give.
const idBlock = 1024

// ErrElsewhere is why a hook fails that asks for what another shard has.
var ErrElsewhere = errors.New("it is in another shard")

// Sharding says which of a realm's maps are in which shard. The zero value has one shard.
type Sharding struct {
	// Number counts the times that the saved entities were divided.
	Number uint64 `json:"number"`
	// Others are the shards beside main. A map is in the first that names it.
	Others []ShardMaps `json:"others,omitempty"`
}

// ShardMaps names a shard's maps, in any letter case. A * stands for any text.
type ShardMaps struct {
	Name string   `json:"name"`
	Maps []string `json:"maps"`
}

// Names returns the shards' names, main first.
func (s Sharding) Names() []string {
	names := []string{MainShard}
	for _, other := range s.Others {
		names = append(names, other.Name)
	}
	return names
}

// OfMap returns the shard of a map, and of its instances that have a key.
func (s Sharding) OfMap(name string) string {
	for _, other := range s.Others {
		if slices.ContainsFunc(other.Maps, func(pattern string) bool { return matches(pattern, name) }) {
			return other.Name
		}
	}
	return MainShard
}

func matches(pattern, name string) bool {
	parts := strings.Split(strings.ToLower(pattern), "*")
	rest, ok := strings.CutPrefix(strings.ToLower(name), parts[0])
	if len(parts) == 1 {
		return ok && rest == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		var found bool
		_, rest, found = strings.Cut(rest, part)
		ok = ok && found
	}
	return ok && strings.HasSuffix(rest, parts[len(parts)-1])
}

// OfID returns the shard that may give an id to something new. The shards take blocks
// of ids in turn, so none has to ask another.
func (s Sharding) OfID(id ID) string {
	if turn := int(id / idBlock % ID(len(s.Others)+1)); turn > 0 {
		return s.Others[turn-1].Name
	}
	return MainShard
}

// InstanceID returns the id in the name of an instance's map, or 0 for any other name.
func InstanceID(name string) ID {
	head, _, _ := strings.Cut(name, "/")
	if !isRoomName(head) {
		return 0
	}
	id, _ := strconv.ParseUint(head[strings.LastIndexAny(head, "_.")+1:], 10, 64)
	return ID(id)
}

func (w *World) isSharded() bool { return len(w.options.Sharding.Others) > 0 }

// Shard returns the name of the shard in which the hook runs.
func (tx *Tx) Shard() string { return tx.w.border.shard }

// ShardOf returns the name of the shard that has a map, and its instances with a key.
func (tx *Tx) ShardOf(mapName string) string {
	if a := tx.w.atlas.byName[mapName]; a != nil && a.foreign != "" {
		return a.foreign
	} else if isRoomName(mapName) {
		return tx.Shard()
	}
	return tx.w.options.Sharding.OfMap(mapName)
}

// foreignShard returns the shard of a map, or "" if it is this one.
func (w *World) foreignShard(mapName string) string {
	if shard := w.options.Sharding.OfMap(mapName); shard != w.border.shard && mapName != "" {
		return shard
	}
	return ""
}

func (a *area) isForeign() bool { return a != nil && a.foreign != "" }

// mustBeHere fails a hook that would read or change another shard's map.
func (a *area) mustBeHere() {
	if a.isForeign() {
		panic(fmt.Errorf("the map %q cannot be used here: %w, %q; use it in a hook that runs there, such as OnMapLoad or OnInstance", a.name, ErrElsewhere, a.foreign))
	}
}

func (w *World) takeID() ID {
	d := &w.directory
	for w.options.Sharding.OfID(d.nextID) != w.border.shard {
		d.nextID += idBlock - d.nextID%idBlock
	}
	d.nextID++
	return d.nextID - 1
}
