package content

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/everacre/everacre/content/internal/limit"
)

func TestLimits(t *testing.T) {
	nest := func(open, shut string, n int) string { return strings.Repeat(open, n) + strings.Repeat(shut, n) }
	aliases := "legend: {.: x}\nrows: .\nprops:\n  a0: &a0 [1,1,1,1,1,1,1,1,1]\n"
	for i := 1; i < 10; i++ {
		aliases += fmt.Sprintf("  a%d: &a%d [%s1]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	checkRefusals(t, []refusal{
		{"more than 67108864 cells", files{"m.tmx": tmx(100000, 100000, grass, csvLayer("L", "1"))}},
		{"it has 1 cells", files{"m.tmx": tmx(8000, 8000, grass, packedLayer("zlib", pack("zlib", 1)))}},
		{"more cells than the 4", files{"m.tmx": tmx(2, 2, grass, packedLayer("gzip", pack("gzip", make([]uint32, 1<<20)...)))}},
		{"more cells than the 4", files{"m.tmx": tmx(2, 2, grass, packedLayer("zstd", pack("zstd", make([]uint32, 1<<20)...)))}},
		{"from 0 to 1000000", files{"m.tmx": tmx(2000000, 1)}},
		{"tiles of the origin", files{"m.tmx": tmx(1, 1, grass, `<layer><data><chunk x="2147483647" width="1" height="1">1</chunk></data></layer>`)}},
		{"tiles from the origin", files{"m.tmx": tmx(1, 1, objectLayer("O", `<object x="1e12"/>`))}},
		{"groups nest more than 32", files{"m.tmx": tmx(1, 1, nest("<group>", "</group>", 33))}},
		{"elements nest too deeply", files{"m.tmx": tmx(1, 1, nest("<a>", "</a>", 100000))}},
		{"properties nest more than 16", files{"m.tmx": tmx(1, 1, nest(`<properties><property type="class">`, "</property></properties>", 20))}},
		{"values nest too deeply", files{"m.tmj": tmj(`"x":`+nest("[", "]", 200)+",", "")}},
		{"the JSON is broken", files{"m.tmj": tmj(`"x":`+nest("[", "]", 100000)+",", "")}},
		{"values nest too deeply", files{"m.yaml": "legend: {}\nrows: " + nest("[", "]", 10000)}},
		{"values nest too deeply", files{"m.yaml": "legend: {}\nrows:\n" + strings.Repeat("- ", 10000) + "x"}},
		{"more than 200000 values", files{"m.yaml": aliases}},
		{"more than 200000 values", files{"m.yaml": "legend: {}\nrows: [" + strings.Repeat("1,", 3<<20) + "]"}},
		{"more than 2000 keys", files{"m.yaml": "legend: {}\nrows: .\nprops:\n" + strings.Repeat("  k:\n    x: 1\n", limit.YAMLKeys+1)}},
		{"there is no anchor", files{"m.yaml": "legend: &a {.: *a}\nrows: ."}},
		{"more than 1024 layers", files{"m.tmx": tmx(1, 1, strings.Repeat("<layer/>", limit.Layers+1))}},
		{"more than 4096 tilesets", files{"m.tmx": tmx(1, 1, strings.Repeat(grass, limit.Tilesets+1))}},
		{"collision shapes cover more", files{"m.tmx": tmx(9, 9, objectLayer("Collision", `<object><polyline points="`+strings.Repeat("-16000000,0 16000000,0 ", 9)+`"/></object>`))}},
		{"a template cannot be based on a template", files{
			"m.tmx": tmx(1, 1, objectLayer("O", `<object template="a.tx"/>`)), "a.tx": `<template><object template="a.tx"/></template>`}},
		{"inherit more than 64 MiB", files{
			"m.tmx": tmx(1, 1, objectLayer("O", strings.Repeat(`<object template="a.tx"/>`, 100))),
			"a.tx":  "<template>" + object("", "a", strings.Repeat("x", 1<<20)) + "</template>"}},
	})
}

// A refusal is a folder that passes a limit, and a part of the error for it.
type refusal struct {
	want string
	f    files
}

func checkRefusals(t *testing.T, refusals []refusal) {
	for _, c := range refusals {
		dir := c.f.write(t)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		all, problems := readDir(t, dir)
		runtime.ReadMemStats(&after)
		hasProblem(t, problems, c.want)
		if spent := (after.TotalAlloc - before.TotalAlloc) >> 20; len(all) > 0 || spent > 800 {
			t.Errorf("%s: %d maps, and %d MiB allocated", c.want, len(all), spent)
		}
	}
}

func TestFileSizeLimits(t *testing.T) {
	dir := files{"m.tmx": "", "world.yaml": "", "a.png": "", "a.tmx": tmx(1, 1, `<imagelayer><image source="a.png"/></imagelayer>`)}.write(t)
	for _, c := range []struct {
		name string
		size int64
	}{{"m.tmx", limit.FileBytes}, {"a.png", limit.ImageBytes}, {"world.yaml", limit.YAMLBytes}} {
		must(t, os.Truncate(filepath.Join(dir, c.name), c.size+1))
		_, problems := readDir(t, dir)
		hasProblem(t, problems, c.name, fmt.Sprintf("larger than the limit of %d MiB", c.size>>20))
	}
}

func TestImageSideLimit(t *testing.T) {
	_, problems := readDir(t, files{"a.png": sheet(limit.ImageSide+1, 1, 0), "m.tmx": tmx(1, 1, `<imagelayer><image source="a.png"/></imagelayer>`)}.write(t))
	hasProblem(t, problems, "warning", "32768 pixels a side")
}

func TestProblemsOfOneMapAreBounded(t *testing.T) {
	var objects []string
	for i := range 3 * limit.Problems {
		objects = append(objects, fmt.Sprintf(`<object x="bad%d"/>`, i))
	}
	_, problems := readDir(t, files{"m.tmx": tmx(1, 1, objectLayer("O", objects...))}.write(t))
	equal(t, "problems", len(problems), limit.Problems)
}

func TestATilesetThatLeadsBackToItselfEnds(t *testing.T) {
	m := files{
		"m.tmx": tmx(1, 1, `<tileset firstgid="1" source="t.tsx"/>`, csvLayer("L", "1")),
		"t.tsx": `<tileset name="t" tilewidth="16" tileheight="16"><tile id="0"><objectgroup><object template="a.tx"/></objectgroup></tile></tileset>`,
		"a.tx":  `<template><tileset firstgid="1" source="t.tsx"/><object gid="1" width="16" height="16"/></template>`,
	}.one(t)
	equal(t, "walls", walls(m), "#")
}
