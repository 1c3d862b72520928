package tiled

import (
	"encoding/hex"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/problem"
)

const correctIt = "correct the value"

func place(file string) problem.Place { return problem.Place{File: file, Line: 1} }

// number reads an attribute that measures something.
func (t *reader) number(n *node, name string, fallback float64) float64 {
	written := strings.TrimSpace(n.Attr(name))
	if written == "" {
		return fallback
	}
	value, err := strconv.ParseFloat(written, 64)
	if err != nil || !(math.Abs(value) < 1e15) {
		t.Error(n.Place, correctIt, "%s is %q, which is not a usable number", name, written)
		return fallback
	}
	return value + 0 // not -0
}

// measure reads a part of an object's geometry. Tiled writes six digits of a
// fraction in XML and fifteen in JSON, and both must give the same zone.
func (t *reader) measure(n *node, name string, fallback float64) float64 {
	value := t.number(n, name, fallback)
	if value != math.Trunc(value) && math.Abs(value) < 1e5 {
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 6, 64), 64)
	}
	return value
}

// integer reads a whole number within bounds, or 0 if the attribute is absent.
func (t *reader) integer(n *node, name string, least, most int64) int64 {
	if n.Attr(name) == "" {
		return 0
	}
	value := t.number(n, name, float64(max(least, 0)))
	if value != math.Trunc(value) || value < float64(least) || value > float64(most) {
		t.Error(n.Place, correctIt, "%s is %s, but must be a whole number from %d to %d", name, n.Attr(name), least, most)
		return max(least, 0)
	}
	return int64(value)
}

func (t *reader) within(n *node, name string, least, most int32) int32 {
	return int32(t.integer(n, name, int64(least), int64(most)))
}

func (t *reader) whole(n *node, name string) int32 {
	return t.within(n, name, math.MinInt32, math.MaxInt32)
}

func (t *reader) id(n *node, name string) uint32 {
	return uint32(t.integer(n, name, 0, math.MaxUint32))
}

// opacity is rounded because Tiled's XML and JSON spell it differently: 0.49
// and 0.490000009536743.
func (t *reader) opacity(n *node) float64 {
	return math.Round(min(max(t.number(n, "opacity", 1), 0), 1)*1e4) / 1e4
}

func (t *reader) flag(n *node, name string, fallback bool) bool {
	written := strings.TrimSpace(n.Attr(name))
	if written == "" {
		return fallback
	}
	value, err := strconv.ParseBool(strings.ToLower(written))
	if err != nil {
		t.Error(n.Place, correctIt, "%s is %q, which is neither true nor false", name, written)
	}
	return value
}

// word reads an attribute that holds one of Tiled's own words.
func word(n *node, name string) string { return strings.ToLower(strings.TrimSpace(n.Attr(name))) }

// choice reads one of the allowed words. The first is the default.
func (t *reader) choice(n *node, name string, allowed ...string) string {
	written := word(n, name)
	if slices.Contains(allowed, written) {
		return written
	}
	if written != "" {
		t.Error(n.Place, "use one of "+strings.Join(allowed, ", "), "%s %q is unknown", name, n.Attr(name))
	}
	return allowed[0]
}

// A color is red, green, blue and alpha, or nil for none.
type color []byte

// color reads Tiled's #RRGGBB or #AARRGGBB.
func (t *reader) color(n *node, name string) color {
	written := strings.TrimSpace(n.Attr(name))
	c, err := hex.DecodeString(strings.TrimPrefix(written, "#"))
	switch {
	case written == "":
	case err == nil && len(c) == 3:
		return append(c, 0xff)
	case err == nil && len(c) == 4:
		return append(c[1:], c[0])
	default:
		t.Warn(n.Place, "write it as #RRGGBB or #AARRGGBB", "%s %q is not a colour, and is left out", name, written)
	}
	return nil
}

// times multiplies by a colour in the form that String gives.
func (c color) times(other string) color {
	if other == "" {
		return c
	}
	product, _ := hex.DecodeString((other + "ff")[1:9])
	for i := range c {
		product[i] = byte((int(product[i])*int(c[i]) + 127) / 255)
	}
	return product
}

// String returns #rrggbb, #rrggbbaa or "".
func (c color) String() string {
	switch {
	case c == nil:
		return ""
	case c[3] == 0xff:
		c = c[:3]
	}
	return "#" + hex.EncodeToString(c)
}

// properties reads an element's custom properties. It returns nil for none.
func (t *reader) properties(owner *node, depth int) (props map[string]any) {
	for _, list := range owner.All("properties") {
		for _, n := range list.All("property") {
			if props == nil {
				props = map[string]any{}
			}
			props[n.Attr("name")] = t.property(n, depth)
		}
	}
	return props
}

func (t *reader) property(n *node, depth int) any {
	if depth > limit.PropDepth {
		t.Error(n.Place, "flatten them", "properties nest more than %d deep", limit.PropDepth)
		return nil
	}
	written, ok := n.Lookup("value")
	if !ok {
		written = string(n.Text) // how Tiled writes several lines
	}
	switch kind := word(n, "type"); kind {
	case "class":
		if members := t.properties(n, depth+1); members != nil {
			return members
		}
		return map[string]any{}
	case "list":
		items := []any{}
		for _, item := range n.All("item") {
			value := t.property(item, depth+1)
			if members, isClass := value.(map[string]any); isClass {
				value = override(t.defaults(depth+1, t.project.class(item.Attr("propertytype"), "property")), members)
			}
			items = append(items, value)
		}
		return items
	case "bool", "int", "float", "object":
		if value, ok := typed(kind, strings.TrimSpace(written)); ok {
			return value
		}
		t.Warn(n.Place, correctIt, "%s property %q is %q, and is kept as text", kind, n.Attr("name"), written)
	}
	return written
}

func typed(kind, written string) (any, bool) {
	if written == "" {
		written = "0"
	}
	if kind == "bool" {
		value, err := strconv.ParseBool(written)
		return value, err == nil
	}
	value, err := strconv.ParseFloat(written, 64)
	return value + 0, err == nil && math.Abs(value) <= math.MaxFloat64
}
