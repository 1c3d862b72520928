package cut

import (
	"math"
	"strconv"
	"strings"
)

// private reports whether a name marks something as the server's.
func private(name string) bool { return strings.HasPrefix(name, "_") }

// public copies properties without the server's. It returns nil for none.
func public(props map[string]any) map[string]any {
	if kept := publicValue(props).(map[string]any); len(kept) > 0 {
		return kept
	}
	return nil
}

func publicValue(value any) any {
	switch value := value.(type) {
	case map[string]any:
		kept := make(map[string]any, len(value))
		for name, member := range value {
			if !private(name) {
				kept[name] = publicValue(member)
			}
		}
		return kept
	case []any:
		kept := make([]any, len(value))
		for i, item := range value {
			kept[i] = publicValue(item)
		}
		return kept
	}
	return value
}

// lookup returns the first of the named properties that has a value, whatever
// its letter case and whether or not it is the server's.
func lookup(props map[string]any, names ...string) (found any) {
	for _, name := range names {
		foundKey := ""
		for key, value := range props {
			// The greatest key wins, so that the map's order does not matter.
			if value != nil && value != "" && key > foundKey && strings.EqualFold(strings.TrimPrefix(key, "_"), name) {
				found, foundKey = value, key
			}
		}
		if found != nil {
			break
		}
	}
	return found
}

// truth reads a flag, which old files can only hold as text.
func truth(value any) (yes, ok bool) {
	switch strings.ToLower(strings.TrimSpace(toText(value))) {
	case "true", "yes", "1":
		return true, true
	case "false", "no", "0":
		return false, true
	}
	return false, false
}

func toText(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case bool:
		return strconv.FormatBool(value)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return ""
}

func toNumber(value any) (float64, bool) {
	number, err := strconv.ParseFloat(strings.TrimSpace(toText(value)), 64)
	return number, err == nil && math.Abs(number) < 1e15
}
