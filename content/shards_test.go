package content

import (
	"fmt"
	"strings"
	"testing"
)

// withShards is a folder in which maps/west and maps/east share an edge.
func withShards(settings string) files {
	const room = "legend: {.: floor}\nrows: ."
	return files{
		"world.yaml": settings, "cave.yaml": room, "Old Mine.yaml": room, "1.yaml": room,
		"maps/west.tmx": tmx(1, 1), "maps/east.tmx": tmx(1, 1),
		"maps/all.world": `{"maps": [{"fileName": "west.tmx", "x": 0, "y": 0}, {"fileName": "east.tmx", "x": 16, "y": 0}]}`,
	}
}

func checkShards(t *testing.T, settings string) *Findings {
	t.Helper()
	found, err := Check(withShards(settings).write(t), func(*Map) error { return nil })
	must(t, err)
	return found
}

func TestShardsAsPeopleTypeThem(t *testing.T) {
	for want, spellings := range map[string][]string{
		"[cave]": {
			"shards: {deep: [cave]}", "shards: {deep: cave}", "shards:\n  deep:\n    - cave\n", "Shards:\r\n  Deep: CAVE\r\n",
			"shards: {deep: [cave.yaml]}", "shards: {deep: [./cave]}", "shards: {deep: [' cave ']}", "shards: {deep: [cave, c*,]}",
			"shards: {deep: ['*ave']}", "shards: {deep: [/cave]}",
		},
		"[maps/east maps/west]": {
			"shards: {deep: [maps/*]}", `shards: {deep: [maps\*.tmx]}`, "shards: {deep: [maps/**]}", "shards: {deep: [maps/west, maps/east]}",
		},
		"[1 Old Mine]": {"shards: {deep: [old mine, 1]}"},
		"[]":           {"shards:", "shards: {}", "shards: []", "# shards: {deep: [cave]}"},
	} {
		for _, settings := range spellings {
			found := checkShards(t, settings)
			if got := fmt.Sprint(found.Shards["deep"]); got != want || len(found.Problems) > 0 {
				t.Errorf("%q gives %s and %v, want %s", settings, got, found.Problems, want)
			}
		}
	}
}

func TestMistakesUnderShardsNameTheirLine(t *testing.T) {
	var many strings.Builder
	for i := range 64 {
		fmt.Fprintf(&many, "  s%d: [cave]\n", i)
	}
	for lines, want := range map[string]string{
		"  a: [cav]":                     `2: warning: "cav" in the shard "a" matches no map; did you mean "cave"?`,
		"  a: [maps/]":                   `2: warning: "maps" in the shard "a" matches no map; for the maps in that folder, write maps/*`,
		"  a: [w*]":                      `2: warning: "w*" in the shard "a" matches no map; begin it with its folder, as in maps/west`,
		"  a: cave, 1":                   `2: warning: "cave, 1" in the shard "a" matches no map; list several maps as in [cave, house]`,
		"  a: [cave]\n  b: [c*]":         `3: warning: the shards "a" and "b" both name the map "cave", and "a" has it`,
		"  a:\n  - cave\n  - maps/west":  `4: warning: players walk from "maps/west" in the shard "a" to "maps/east" in "main"`,
		"  a: maps/west\n  b: maps/east": `3: warning: players walk from "maps/east" in the shard "b" to "maps/west" in "a"`,
		"  - cave":                       `2: shards does not pair names with maps`,
		"  4":                            `2: shards does not pair names with maps`,
		"  main: [cave]":                 `2: the shard main has all maps that no other names`,
		"  the deep: [cave]":             `2: a shard cannot be named "the deep"`,
		"  gateway: [cave]":              `2: a shard cannot be named "gateway"`,
		"  a: [cave]\n  A: [1]":          `3: the shard "a" is named twice`,
		"  a: []":                        `2: the shard "a" has no maps`,
		"  a:":                           `2: the shard "a" has no maps`,
		"  a: ['']":                      `2: the shard "a" has no maps`,
		"  a: {maps: [cave]}":            `2: the shard "a" is not followed by its maps`,
		"  a: [*ave]":                    `quotes`,
		many.String():                    `65: there are more than 64 shards`,
	} {
		problems := checkShards(t, "shards:\n"+lines).Problems
		if len(problems) != 1 || !strings.HasPrefix(problems[0].Error(), "world.yaml:") || !strings.Contains(problems[0].Error(), want) {
			t.Errorf("%.60q gives %v, want %s", lines, problems, want)
		}
	}
}
