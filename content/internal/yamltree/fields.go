package yamltree

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/problem"
)

// Fields reads values of expected types, and notes those that are not. Its
// methods take a nil Node as an absent value.
type Fields struct{ *problem.List }

func (n *Node) describe() string {
	switch n.Kind {
	case List:
		return "a list"
	case Mapping:
		return "a mapping"
	case Null:
		return "nothing"
	}
	return strconv.Quote(n.Text)
}

func (f Fields) expected(n *Node, what string) {
	f.Error(n.Place, "write "+what, "%s is the wrong kind of value here", n.describe())
}

// Mapping checks that n is a mapping and, if any keys are given, has no others.
// Keys that start with "_" or "x-" are the builder's own, such as for anchors.
func (f Fields) Mapping(n *Node, keys ...string) bool {
	if n == nil {
		return false
	}
	if n.Kind != Mapping {
		f.expected(n, "key: value pairs")
		return false
	}
	for _, key := range n.Keys {
		name := plainKey(key.Text)
		if len(keys) > 0 && !slices.Contains(keys, name) && !strings.HasPrefix(name, "_") && !strings.HasPrefix(name, "x_") {
			f.Error(key.Place, problem.Suggest(name, keys, "use one of "+strings.Join(keys, ", ")), "key %q is unknown here", key.Text)
		}
	}
	return true
}

// Items returns a list's items. Any other value is a list of one.
func (f Fields) Items(n *Node) []*Node {
	switch {
	case n == nil:
		return nil
	case n.Kind == List:
		return n.Items
	}
	return []*Node{n}
}

// Text reads any scalar as it was written.
func (f Fields) Text(n *Node) string {
	if n == nil {
		return ""
	}
	if n.Kind != Scalar {
		f.expected(n, "text, in quotes if it starts with # or another sign")
	}
	return n.Text
}

// Number reads a number.
func (f Fields) Number(n *Node, fallback float64) float64 {
	if n == nil {
		return fallback
	}
	// The text comes first, so that 010 is ten and not octal.
	value, err := strconv.ParseFloat(strings.TrimSpace(n.Text), 64)
	if parsed, ok := n.Value.(float64); err != nil && ok {
		value, err = parsed, nil
	}
	if err != nil || !(math.Abs(value) < 1e15) {
		f.expected(n, "a number")
		return fallback
	}
	return value
}

// Whole reads a whole number within bounds.
func (f Fields) Whole(n *Node, fallback, least, most int32) int32 {
	value := f.Number(n, float64(fallback))
	if n != nil && (value != math.Trunc(value) || value < float64(least) || value > float64(most)) {
		f.Error(n.Place, "correct the value", "%s is not a whole number from %d to %d", n.describe(), least, most)
		return fallback
	}
	return int32(value)
}

// Flag reads true or false, in the spellings of YAML 1.1 too.
func (f Fields) Flag(n *Node) bool {
	if n == nil {
		return false
	}
	switch strings.ToLower(n.Text) {
	case "true", "yes", "on":
		return true
	case "false", "no", "off":
	default:
		f.expected(n, "true or false")
	}
	return false
}

// Props reads a mapping of a builder's own properties. It returns nil for none.
func (f Fields) Props(n *Node) map[string]any {
	if !f.Mapping(n) || len(n.Keys) == 0 {
		return nil
	}
	if n.depth > limit.PropDepth+1 {
		f.Error(n.Place, "flatten them", "properties nest more than %d deep", limit.PropDepth)
		return nil
	}
	return n.plain().(map[string]any)
}

func (n *Node) plain() any {
	switch n.Kind {
	case List:
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = item.plain()
		}
		return items
	case Mapping:
		members := make(map[string]any, len(n.Items))
		for i, item := range n.Items {
			members[n.Keys[i].Text] = item.plain()
		}
		return members
	}
	if _, number := n.Value.(float64); number && len(n.Text) > 1 && n.Text[0] == '0' && n.Text[1]-'0' <= 9 {
		return n.Text // such as the map name 007
	}
	return n.Value
}
