package cut

import (
	"regexp"
	"slices"
	"strings"

	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/patch"
)

// A layer is a model layer with what it means.
type layer struct {
	*model.Layer
	id      patch.LayerID // 0 unless drawn
	private bool
	drawn   bool // whether players get its content
	blocks  blocking
	passes  bool // whether a property says that nothing in it blocks
}

var (
	markerName  = regexp.MustCompile(`(?i)^\s*collisions?([ _-]?(layer|map|mask))?[ _-]?\d*\s*$`)
	negatedName = regexp.MustCompile(`(?i)(^|[^a-z])(no|non|not|without)[ _-]?collision`)

	fringeName = regexp.MustCompile(`(?i)^fringe`)
	overName   = regexp.MustCompile(`(?i)^(over(head)?($|[^a-z])|above|foreground)`)
	groundName = regexp.MustCompile(`(?i)^ground`)
)

// classify decides what each layer is, and lists those that players get.
func (c *cutter) classify() {
	depth := ""
	for _, source := range c.m.Layers {
		l := layer{Layer: source, private: slices.ContainsFunc(source.Path, private)}
		marker := c.collision(&l)
		if l.drawn = !l.private && !marker && l.Role != model.Unseen; l.drawn {
			l.id = patch.LayerID(len(c.Layout.Layers) + 1)
			out := source.Layer
			out.ID, out.Props, out.Depth = l.id, public(out.Props), depthOf(source, depth)
			if out.Depth != "" {
				depth = "over"
			}
			c.serve(out.Image)
			c.Layout.Layers = append(c.Layout.Layers, out)
		}
		c.layers = append(c.layers, l)
	}
}

// collision notes whether a whole layer blocks, and reports whether it only
// marks collision and is no part of the picture.
func (c *cutter) collision(l *layer) (marker bool) {
	name := strings.TrimPrefix(l.Path[len(l.Path)-1], "_")
	named := func(name string) bool {
		name = strings.TrimPrefix(name, "_")
		return c.s.CollisionLayers.Has(name) && (c.s.OwnLayers || !negatedName.MatchString(name))
	}
	if l.Role != model.Art {
		byName := slices.ContainsFunc(l.Path, named) || slices.ContainsFunc(l.Classes, named) || c.s.OwnLayers && named(l.Name)
		marker = l.Role == model.Blocking || c.s.CollisionMarkers.Has(name) || byName && markerName.MatchString(name)
		for _, name := range slices.Concat(l.Path, l.Classes) {
			l.blocks.open |= c.s.ClassesOf(strings.TrimPrefix(name, "_"))
		}
		if l.blocks.open == 0 && (byName || marker) {
			l.blocks.open = wallClass
		}
	}
	if l.Role == model.Blocking && len(l.Classes) == 1 && l.Classes[0] != "wall" && c.s.ClassesOf(l.Classes...) == 0 {
		c.Error(l.Place, problem.Suggest(l.Classes[0], c.s.Collision.Classes, "write true or false, or list it under collision.classes in world.yaml"),
			"there is no collision class %q", l.Classes[0])
	}
	byName := l.blocks.open
	for _, props := range append(slices.Clip(l.GroupProps), l.Props) {
		if said, ok := c.saysSolid(props, byName); ok {
			l.blocks.open, l.passes = said.open, said.open == 0
		} else {
			l.blocks.secret |= said.secret
		}
	}
	return marker && l.Kind == model.Tiles
}

// depthOf says where a layer lies against the characters. One that does not say
// is over them if an earlier layer is, so that the editor's order holds.
func depthOf(l *model.Layer, earlier string) string {
	switch said := strings.ToLower(strings.TrimSpace(toText(lookup(public(l.Props), "depth")))); said {
	case "under":
		return ""
	case "fringe", "over":
		return said
	}
	for _, name := range slices.Backward(l.Path) {
		switch {
		case fringeName.MatchString(name):
			return "fringe"
		case overName.MatchString(name):
			return "over"
		case groundName.MatchString(name):
			return ""
		}
	}
	return earlier
}
