package settings

import (
	"regexp"
	"slices"
	"strings"

	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/content/internal/yamltree"
	"github.com/everacre/everacre/world"
)

// maxShards counts main too.
const maxShards = 64

var shardName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,31}$`)

// reservedNames are those of a cluster's other roles.
var reservedNames = []string{"gateway", "publisher", "any"}

// Shard is a line under shards.
type Shard struct {
	world.ShardMaps
	Places []problem.Place // of each of its Maps
}

func readShards(f yamltree.Fields, n *yamltree.Node) (shards []Shard) {
	if n == nil || n.Kind == yamltree.Null || n.Kind == yamltree.List && len(n.Items) == 0 {
		return nil
	}
	if n.Kind != yamltree.Mapping {
		f.Error(n.Place, "write each as a line of its own, as in west: [maps/west-*, harbor]", "shards does not pair names with maps")
		return nil
	}
	for i, key := range n.Keys {
		s := Shard{ShardMaps: world.ShardMaps{Name: strings.ToLower(strings.TrimSpace(key.Text))}}
		if n.Items[i].Kind == yamltree.Mapping {
			f.Error(key.Place, "list them right after its name, as in west: [maps/west-*, harbor]", "the shard %q is not followed by its maps", key.Text)
			continue
		}
		for _, item := range f.Items(n.Items[i]) {
			if item.Kind != yamltree.Null && strings.TrimSpace(f.Text(item)) != "" {
				s.Maps, s.Places = append(s.Maps, strings.TrimPrefix(mapName(item.Text), "/")), append(s.Places, item.Place)
			}
		}
		switch {
		case s.Name == world.MainShard:
			f.Error(key.Place, "remove the line", "the shard main has all maps that no other names")
		case !shardName.MatchString(s.Name) || slices.Contains(reservedNames, s.Name):
			f.Error(key.Place, "use up to 32 of a-z, 0-9, - and _, and none of the names "+strings.Join(reservedNames, ", "), "a shard cannot be named %q", key.Text)
		case slices.ContainsFunc(shards, func(other Shard) bool { return other.Name == s.Name }):
			f.Error(key.Place, "join the two lines", "the shard %q is named twice", s.Name)
		case len(shards)+1 == maxShards:
			f.Error(key.Place, "join some of them", "there are more than %d shards", maxShards)
		case len(s.Maps) == 0:
			f.Error(key.Place, "list its maps, or remove the line", "the shard %q has no maps", s.Name)
		default:
			shards = append(shards, s)
		}
	}
	return shards
}

// Sharding returns which maps are in which shard.
func (g Game) Sharding() (sharding world.Sharding) {
	for _, s := range g.Shards {
		sharding.Others = append(sharding.Others, s.ShardMaps)
	}
	return sharding
}
