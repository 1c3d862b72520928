package content

import (
	"maps"
	"slices"
	"strings"

	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/world"
)

// mapNames returns the names of the folder's maps, sound or not, in order.
func (l *library) mapNames() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(l.maps)), func(name string) bool { return !l.maps[name].present })
}

// shardProblems names what is doubtful under shards in world.yaml.
func (l *library) shardProblems() (problems []Problem) {
	shards := l.settings.Game.Shards
	if len(shards) == 0 || l.only != "" {
		return nil
	}
	names, claims := l.mapNames(), map[string]shardClaim{}
	for _, shard := range shards {
		for i, pattern := range shard.Maps {
			place, matched := shard.Places[i], matching(pattern, names)
			if len(matched) == 0 {
				problems = append(problems, place.Warning(fixForPattern(pattern, names), "%q in the shard %q matches no map", pattern, shard.Name))
			}
			warned := false
			for _, name := range matched {
				if first, claimed := claims[name]; !claimed {
					claims[name] = shardClaim{shard.Name, place}
				} else if first.shard != shard.Name && !warned {
					warned = true
					problems = append(problems, place.Warning("name each map under one shard only",
						"the shards %q and %q both name the map %q, and %[1]q has it", first.shard, shard.Name, name))
				}
			}
		}
	}
	return append(problems, l.partedNeighbours(names, claims)...)
}

// A shardClaim is the pattern that takes a map out of the main shard.
type shardClaim struct {
	shard string
	place problem.Place
}

func matching(pattern string, names []string) []string {
	alone := world.Sharding{Others: []world.ShardMaps{{Maps: []string{pattern}}}}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return alone.OfMap(name) == world.MainShard })
}

func fixForPattern(pattern string, names []string) string {
	switch inFolder := matching("*/"+pattern, names); {
	case len(matching(pattern+"/*", names)) > 0:
		return "for the maps in that folder, write " + pattern + "/*"
	case len(inFolder) > 0:
		return "begin it with its folder, as in " + inFolder[0]
	case strings.ContainsAny(pattern, ",; "):
		return "list several maps as in [cave, house]"
	}
	return problem.Suggest(pattern, names, "write a map's path without its extension, where * stands for any text")
}

// partedNeighbours warns once for each pair of shards whose maps share an edge.
func (l *library) partedNeighbours(names []string, claims map[string]shardClaim) (problems []Problem) {
	warned := map[[2]string]bool{}
	for _, name := range names {
		here, claimed := claims[name]
		for _, neighbour := range l.maps[name].links.Neighbours {
			there := world.MainShard
			if other, ok := claims[neighbour.Map]; ok {
				there = other.shard
			}
			pair := [2]string{min(here.shard, there), max(here.shard, there)}
			if claimed && here.shard != there && !warned[pair] {
				warned[pair] = true
				problems = append(problems, here.place.Warning("put maps that share an edge in one shard, unless a pause there is fine",
					"players walk from %q in the shard %q to %q in %q, and pause at that edge", name, here.shard, neighbour.Map, there))
			}
		}
	}
	return problems
}

// mapsByShard is nil for a folder with one shard.
func (l *library) mapsByShard() map[string][]string {
	if l.settings == nil || len(l.settings.Game.Shards) == 0 {
		return nil
	}
	sharding, byShard := l.settings.Game.Sharding(), map[string][]string{}
	for _, shard := range sharding.Names() {
		byShard[shard] = []string{}
	}
	for _, name := range l.mapNames() {
		shard := sharding.OfMap(name)
		byShard[shard] = append(byShard[shard], name)
	}
	return byShard
}
