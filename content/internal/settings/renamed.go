package settings

import (
	"path"
	"slices"
	"strings"

	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/content/internal/yamltree"
)

// Renamed is the builder's word on which maps have new names.
type Renamed struct {
	Names  map[string]string        // the new name, by the old
	Places map[string]problem.Place // by the old name
}

func readRenamed(f yamltree.Fields, n *yamltree.Node) (r Renamed) {
	if n == nil || n.Kind == yamltree.Null {
		return r
	}
	if n.Kind != yamltree.Mapping {
		f.Error(n.Place, "write each as a line of its own, as in old_name: new_name", "renamed does not pair old names with new ones")
		return r
	}
	r = Renamed{map[string]string{}, map[string]problem.Place{}}
	for i, key := range n.Keys {
		from, to := mapName(key.Text), mapName(f.Text(n.Items[i]))
		if from == "." || to == "." {
			f.Error(key.Place, "write it as old_name: new_name", "a rename needs both names")
		}
		r.Names[from], r.Places[from] = to, key.Place
	}
	return r
}

// mapName also takes the path of a map's file.
func mapName(written string) string {
	name := path.Clean(strings.ReplaceAll(strings.TrimSpace(written), `\`, "/"))
	if ext := path.Ext(name); slices.Contains([]string{".tmx", ".tmj", ".json", ".yaml", ".yml"}, strings.ToLower(ext)) {
		return strings.TrimSuffix(name, ext)
	}
	return name
}
