package cut

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/everacre/everacre/content/internal/problem"
)

// warnOfUnknownClasses finds collision properties whose text decides nothing. They
// are no error, since a map may use such a property for something of its own.
func (c *cutter) warnOfUnknownClasses() {
	for _, set := range c.m.Tilesets {
		for _, info := range set.Tiles {
			if len(info.Props) > 0 {
				c.warnOfUnknownClass(set.Place, info.Props, fmt.Sprintf("tile %d of tileset", info.Index), set.Name)
			}
		}
	}
	for _, l := range c.m.Layers {
		for _, props := range l.GroupProps {
			c.warnOfUnknownClass(l.Place, props, "a group round layer", l.Name)
		}
		c.warnOfUnknownClass(l.Place, l.Props, "layer", l.Name)
		for _, o := range l.Objects {
			c.warnOfUnknownClass(o.Place, o.Props, "object", cmp.Or(o.Name, o.Type))
		}
	}
}

func (c *cutter) warnOfUnknownClass(at problem.Place, props map[string]any, kind, owner string) {
	var unknown []string
	for name, value := range props {
		text, _ := value.(string)
		if strings.TrimSpace(text) == "" || !c.s.CollisionProperties.Has(strings.TrimPrefix(name, "_")) {
			continue
		}
		if _, isFlag := truth(text); !isFlag && c.s.ClassesOf(text) == 0 {
			unknown = append(unknown, name)
		}
	}
	slices.Sort(unknown)
	for _, name := range unknown {
		text := toText(props[name])
		fix := problem.Suggest(text, c.s.Collision.Classes, "write true for a wall, false, or a class under collision.classes in world.yaml")
		c.Warn(at, fix, "property %s of %s %q is passed over, since world.yaml lists no collision class %q", name, kind, owner, text)
	}
}
