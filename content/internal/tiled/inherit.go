package tiled

import (
	"maps"
	"path"
	"path/filepath"
	"strings"

	"github.com/everacre/everacre/content/internal/limit"
)

// classified reads an element's properties, over the defaults of its class.
func (t *reader) classified(n *node, class, use string) map[string]any {
	return override(t.defaults(0, t.project.class(class, use), n), t.properties(n, 0))
}

// defaults returns the values that Tiled shows but does not save: the members
// of a class, and those of the classes that the owners' properties have. Any of
// the nodes may be nil.
func (t *reader) defaults(depth int, class *node, owners ...*node) (values map[string]any) {
	if t.project == nil || t.Failed() {
		return nil
	}
	if class != nil {
		if depth > limit.PropDepth {
			t.Error(class.Place, "keep a class from holding itself", "classes nest more than %d deep", limit.PropDepth)
			return nil
		}
		t.inheritBytes(nodeBytes(class))
	}
	for _, owner := range append(owners, class) {
		for _, n := range owner.Child("properties").All("property") {
			if inner := t.project.class(n.Attr("propertytype"), "property"); inner != nil && word(n, "type") == "class" {
				if values == nil {
					values = map[string]any{}
				}
				values[n.Attr("name")] = override(map[string]any{}, t.defaults(depth+1, inner))
			}
		}
	}
	return override(values, t.imported(class))
}

// imported reads properties that may be written in another file than the map's,
// and makes the paths among them relative to the map.
func (t *reader) imported(owner *node) map[string]any {
	props := t.properties(owner, 0)
	if props != nil && path.Dir(owner.Place.File) != path.Dir(t.m.Place.File) {
		t.rebaseAll(owner, props)
	}
	return props
}

func (t *reader) rebaseAll(owner *node, props map[string]any) {
	for _, n := range owner.Child("properties").All("property") {
		if value, ok := props[n.Attr("name")]; ok {
			props[n.Attr("name")] = t.rebase(n, value)
		}
	}
}

// rebase takes the value that was read from n.
func (t *reader) rebase(n *node, value any) any {
	switch value := value.(type) {
	case map[string]any:
		t.rebaseAll(n, value)
	case []any:
		items := n.All("item")
		for i := range min(len(items), len(value)) {
			value[i] = t.rebase(items[i], value[i])
		}
	case string:
		written := strings.ReplaceAll(value, `\`, "/")
		if word(n, "type") != "file" || written == "" || path.IsAbs(written) || strings.Contains(written, ":") {
			break
		}
		if relative, err := filepath.Rel(path.Dir(t.m.Place.File), path.Join(path.Dir(n.Place.File), written)); err == nil {
			return filepath.ToSlash(relative)
		}
	}
	return value
}

// override returns base with own laid over it, member by member within classes.
// It changes neither.
func override(base, own map[string]any) map[string]any {
	if base == nil || len(base) == 0 && own != nil {
		return own
	}
	merged := maps.Clone(base)
	for name, value := range own {
		inner, isClass := value.(map[string]any)
		if outer, wasClass := merged[name].(map[string]any); isClass && wasClass {
			value = override(outer, inner)
		}
		merged[name] = value
	}
	return merged
}

// inheritBytes keeps many objects that share one large template, tile or class from
// filling memory.
func (t *reader) inheritBytes(n int) {
	if t.inherited += n; t.inherited > limit.ObjectBytes {
		t.Error(t.m.Place, "make them smaller or use fewer", "objects inherit more than %d MiB from templates, tiles and classes", limit.ObjectBytes>>20)
	}
}

func nodeBytes(n *node) int {
	size := 16 + len(n.Text)
	for _, a := range n.Attrs {
		size += len(a.Value)
	}
	for _, child := range n.Children {
		size += nodeBytes(child)
	}
	return size
}

func valueBytes(value any) int {
	size := 16
	switch value := value.(type) {
	case string:
		size += len(value)
	case []any:
		for _, item := range value {
			size += valueBytes(item)
		}
	case map[string]any:
		for name, member := range value {
			size += len(name) + valueBytes(member)
		}
	}
	return size
}
