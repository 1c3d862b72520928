package settings

import (
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/content/internal/yamltree"
	"github.com/everacre/everacre/patch"
)

// ClassesOf returns the collision classes, other than wall, that some names stand for.
func (s *Settings) ClassesOf(names ...string) (classes patch.Classes) {
	for i, patterns := range s.classNames {
		for _, name := range names {
			if patterns.Has(name) {
				classes |= 2 << i
			}
		}
	}
	return classes
}

// readCollision reads the precision, and the classes: a list of their names, or a
// mapping from each to the other names that stand for it.
func (s *Settings) readCollision(f yamltree.Fields, collision *yamltree.Node) {
	switch n := collision.Get("precision"); f.Number(n, 1) {
	case 1:
	case 4:
		s.Collision.Precision = 4
	default:
		f.Error(n.Place, "write 4 for quarters of a tile, or 1 for whole tiles", "the precision %q is unknown", n.Text)
	}
	if n := collision.Get("classes"); n != nil && len(n.Keys) > 0 {
		for i, key := range n.Keys {
			s.addClass(f, key, f.Items(n.Items[i]))
		}
	} else {
		for _, item := range f.Items(n) {
			s.addClass(f, item, nil)
		}
	}
	for _, item := range f.Items(collision.Get("walkable")) {
		class := s.Collision.Class(f.Text(item))
		if s.Collision.Walkable |= class; class <= 1 {
			f.Error(item.Place, problem.Suggest(item.Text, s.Collision.Classes, "list it under classes"), "%q is no class that can be walkable", item.Text)
		}
	}
}

func (s *Settings) addClass(f yamltree.Fields, n *yamltree.Node, others []*yamltree.Node) {
	switch name := f.Text(n); {
	case name == "wall" && len(others) == 0:
	case plain(name) == "" || plain(name) == "wall" || s.Collision.Class(name) != 0:
		f.Error(n.Place, "name each class once; wall needs no naming", "%q cannot be a new collision class", name)
	case len(s.classNames) == patch.MaxClasses:
		f.Error(n.Place, "join some of them", "there are more than %d collision classes beside wall", patch.MaxClasses)
	default:
		patterns := Names{plain(name)}
		for _, other := range others {
			patterns = append(patterns, plain(f.Text(other)))
		}
		s.Collision.Classes, s.classNames = append(s.Collision.Classes, name), append(s.classNames, patterns)
	}
}
