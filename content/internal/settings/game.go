package settings

import (
	"path"
	"strings"

	"github.com/everacre/everacre/content/internal/folder"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/content/internal/text"
	"github.com/everacre/everacre/content/internal/yamltree"
)

// Game names the files of the folder's game.
type Game struct {
	Script, Client Path
	Tables         []Path
	Shards         []Shard
}

// A Path is a file that the settings name, or a pattern for several. Its Name is "" if they do not.
type Path struct {
	Place problem.Place
	Name  string
}

func readGame(f yamltree.Fields, root *yamltree.Node) Game {
	g := Game{Script: readPath(f, root.Get("script")), Client: readPath(f, root.Get("client")), Shards: readShards(f, root.Get("shards"))}
	for _, item := range f.Items(root.Get("tables")) {
		g.Tables = append(g.Tables, readPath(f, item))
	}
	return g
}

func readPath(f yamltree.Fields, n *yamltree.Node) Path {
	written := strings.TrimSpace(f.Text(n))
	if written == "" {
		return Path{}
	}
	name, err := folder.Resolve(".", written)
	if err != nil {
		f.Error(n.Place, "give a path from the top of the folder", "%q lies outside the content folder", written)
	}
	return Path{n.Place, name}
}

// IsPattern reports whether the path has a *, which stands for any part of a name.
func (p Path) IsPattern() bool { return strings.Contains(p.Name, "*") }

// Matches reports whether a file is meant, whatever its letter case. A folder named
// ** stands for any number of them, and a folder's own path for the files in it.
func (p Path) Matches(file string) bool {
	pattern, parts := strings.Split(text.Fold(p.Name), "/"), strings.Split(text.Fold(file), "/")
	return p.Name != "" && (matches(pattern, parts) || !p.IsPattern() && matches(append(pattern, "*"), parts))
}

func matches(pattern, parts []string) bool {
	// reached[i] is whether the pattern so far can take up the first i parts.
	reached := make([]bool, len(parts)+1)
	reached[0] = true
	for _, step := range pattern {
		next := make([]bool, len(reached))
		for i := range reached {
			if step == "**" {
				next[i] = reached[i] || i > 0 && next[i-1]
			} else if i > 0 && reached[i-1] {
				next[i], _ = path.Match(unspecial.Replace(step), unspecial.Replace(parts[i-1]))
			}
		}
		reached = next
	}
	return reached[len(parts)]
}
