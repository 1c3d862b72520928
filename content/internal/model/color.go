package model

import (
	"regexp"
	"strings"
)

var hexColor = regexp.MustCompile(`^#?([0-9a-f]{3}|[0-9a-f]{6}|[0-9a-f]{8})$`)

// Color turns a CSS hex colour into #rrggbb or #rrggbbaa, and all else into "".
func Color(written string) string {
	m := hexColor.FindStringSubmatch(strings.ToLower(strings.TrimSpace(written)))
	switch {
	case m == nil:
		return ""
	case len(m[1]) == 3:
		return string([]byte{'#', m[1][0], m[1][0], m[1][1], m[1][1], m[1][2], m[1][2]})
	}
	return "#" + m[1]
}
