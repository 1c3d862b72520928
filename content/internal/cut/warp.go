package cut

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/everacre/everacre/content/internal/link"
	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/patch"
)

// warp reports whether an object is a warp, and notes it if so.
func (c *cutter) warp(l layer, o model.Object) bool {
	w := link.Warp{Place: o.Place, Name: cmp.Or(o.Name, o.Type), Units: c.s.WarpUnits}
	switch {
	case c.s.WarpTypes.Has(o.Type):
		if !c.destination(&w, l, o) {
			// A door or an exit need not lead to another place.
			if strings.EqualFold(o.Type, "warp") {
				c.Warn(o.Place, "give it a property dest_map", "warp %q has no destination", w.Name)
			}
			return false
		}
	case !strings.EqualFold(o.Type, "event") || !firesOnEntry(o.Props) || !scriptedDestination(&w, o.Props):
		return false
	}
	low, high := outlineOf(o.Entity).corners()
	w.X, w.Y, w.Width, w.Height = low.X, low.Y, high.X-low.X, high.Y-low.Y
	// Nobody can walk into a point or a line, so it stands for its cells.
	if w.Width == 0 {
		w.X, w.Width = float64(floor(w.X)), 1
	}
	if w.Height == 0 {
		w.Y, w.Height = float64(floor(w.Y)), 1
	}
	c.Summary.Warps = append(c.Summary.Warps, w)
	return true
}

// The properties that name the object to arrive at, and that or the map.
var (
	objectKeys = []string{"dest_name", "dest_object", "to_object"}
	eitherKeys = []string{"to", "destination", "target", "dest"}
)

// withoutBlanks returns an object's properties without the zeros that mean "not
// set": Tiled's reference to no object, and a number that a class leaves at 0.
func withoutBlanks(o model.Object) map[string]any {
	props := maps.Clone(o.Props)
	maps.DeleteFunc(props, func(name string, value any) bool {
		key := strings.ToLower(strings.TrimPrefix(name, "_"))
		return value == 0.0 && (o.Defaults[name] != nil || slices.Contains(objectKeys, key) || slices.Contains(eitherKeys, key))
	})
	return props
}

// destination reads where a warp leads, and reports whether it says.
func (c *cutter) destination(w *link.Warp, l layer, o model.Object) bool {
	props := withoutBlanks(o)
	w.Map = toText(lookup(props, "dest_map", "to_map", "target_map", "targetmap", "map", "level"))
	w.Object = toText(lookup(props, objectKeys...))
	switch to := lookup(props, eitherKeys...).(type) {
	case string:
		if w.Map == "" {
			w.Map, w.OrObject = to, true
		} else {
			w.Object = cmp.Or(w.Object, to)
		}
	case float64: // Tiled's reference to an object
		w.Object = cmp.Or(w.Object, toText(to))
	case map[string]any: // LDtk's reference to an entity, or its point
		w.Map, w.Object = cmp.Or(toText(to["levelIid"]), w.Map), cmp.Or(toText(to["entityIid"]), w.Object)
		if at, ok := point(to["cx"], to["cy"]); ok {
			if w.Map == "" {
				at.X, at.Y = at.X+float64(l.Shift.X), at.Y+float64(l.Shift.Y)
			}
			w.To, w.Units = at, "tiles"
		}
	}
	for _, prefix := range []string{"dest_tile_", "dest_", "dest_pos_", "to_", "target_", "target"} {
		if lookup(props, prefix+"x", prefix+"y") == nil {
			continue
		}
		at, ok := point(lookup(o.Props, prefix+"x"), lookup(o.Props, prefix+"y"))
		if !ok {
			c.Warn(w.Place, "give it two numbers", "warp %q has no usable %sx and %sy", w.Name, prefix, prefix)
			break
		}
		if w.To = at; prefix == "dest_tile_" {
			w.Units = "tiles"
		}
		break
	}
	return w.Map != "" || w.Object != "" || w.To != nil
}

func point(x, y any) (*patch.Point, bool) {
	px, okX := toNumber(x)
	py, okY := toNumber(y)
	return &patch.Point{X: px, Y: py}, okX && okY
}

// A Tuxemon event waits for its conditions, and for its behaviours, such as talk.
var (
	conditionKey      = regexp.MustCompile(`(?i)^_?(cond|behav)[_\d]*$`)
	positionCondition = regexp.MustCompile(`(?i)^\s*is\s+(player_(at|moved)|char_(at|moved)\s+player)\b`)
)

// firesOnEntry reports whether an event has no conditions, or the player's
// position among them. Any other belongs to the game's story.
func firesOnEntry(props map[string]any) bool {
	conditional := false
	for name, value := range props {
		if condition := toText(value); conditionKey.MatchString(name) && condition != "" {
			if positionCondition.MatchString(condition) {
				return true
			}
			conditional = true
		}
	}
	return !conditional
}

// scriptedDestination reads Tuxemon's "transition_teleport map.tmx,x,y,…", in
// which newer files put a character before the map.
func scriptedDestination(w *link.Warp, props map[string]any) bool {
	for _, name := range slices.Sorted(maps.Keys(props)) {
		action, rest, _ := strings.Cut(strings.TrimSpace(toText(props[name])), " ")
		if !strings.EqualFold(action, "transition_teleport") && !strings.EqualFold(action, "teleport") {
			continue
		}
		args := strings.Split(rest, ",")
		if strings.TrimSpace(args[0]) == "player" {
			args = args[1:]
		}
		if len(args) < 3 {
			continue
		}
		if at, ok := point(args[1], args[2]); ok {
			w.Map, w.To, w.Units = strings.TrimSpace(args[0]), at, "tiles"
			return true
		}
	}
	return false
}
