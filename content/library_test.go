package content

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// A bench drives a library by hand, on a clock of its own.
type bench struct {
	t        *testing.T
	dir      string
	library  *library
	now      time.Time
	calls    []string
	maps     map[string]*Map
	problems []Problem
	refusal  error
}

func (b *bench) Publish(m *Map) error {
	b.calls, b.maps[m.Name] = append(b.calls, m.Name), m
	return b.refusal
}

func (b *bench) Withdraw(name string) error {
	b.calls = append(b.calls, "-"+name)
	return b.refusal
}

func (*bench) Report([]Problem) {}

func newBench(t *testing.T, f files, held ...string) *bench {
	b := &bench{t: t, dir: f.write(t), now: time.Now(), maps: map[string]*Map{}}
	b.library = newLibrary(b.dir, held, b)
	return b
}

// after lets time pass, looks at the folder, and checks the calls to the sink.
// A withdrawal is written as "-name".
func (b *bench) after(wait time.Duration, want ...string) {
	b.t.Helper()
	b.now, b.calls = b.now.Add(wait), nil
	b.problems = b.library.update(b.now, b.library.folder.Scan())
	slices.Sort(b.calls)
	equal(b.t, "calls", b.calls, want)
}

func (b *bench) write(f files) { f.writeTo(b.t, b.dir) }

func (b *bench) remove(names ...string) {
	for _, name := range names {
		must(b.t, os.RemoveAll(filepath.Join(b.dir, name)))
	}
}

func tilesetUsers() files {
	return files{
		"a.tmx": tmx(1, 1, `<tileset firstgid="1" source="t.tsx"/>`, csvLayer("L", "1")),
		"b.tmx": tmx(1, 1, objectLayer("O", `<object template="o.tx"/>`)), "c.tmx": dot(0),
		"t.tsx": `<tileset name="t" tilewidth="16" tileheight="16"><image source="t.png"/></tileset>`,
		"t.png": sheet(16, 16, 0), "o.tx": `<template><object name="one"/></template>`,
	}
}

func TestOnlyTheUsersOfAChangedFileAreRead(t *testing.T) {
	f := tilesetUsers()
	b := newBench(t, f)
	b.after(0, "a", "b", "c")
	b.write(f)
	b.after(0)
	b.write(files{"t.png": sheet(16, 16, 1)})
	b.after(0, "a")
	b.write(files{"t.tsx": f["t.tsx"] + "\n"})
	b.after(0, "a")
	b.write(files{"o.tx": `<template><object name="two"/></template>`})
	b.after(0, "b")
	equal(t, "name", b.maps["b"].Rules.Objects[0].Name, "two")
	b.write(files{"world.yaml": "# nothing yet"})
	b.after(0)
	b.write(files{"world.yaml": "zone_size: 8"})
	b.after(0, "a", "b", "c")
}

func TestABrokenMapIsNeitherPublishedNorGone(t *testing.T) {
	f := files{"a.tmx": dot(0), "b.json": tmj("", ""), "c.yaml": "legend: {.: x}\nrows: .", "d.ldtk": project("Free", level("L", 0))}
	b := newBench(t, f)
	b.after(0, "a", "b", "c", "d/L")
	for _, length := range []int{0, 9} {
		for name, text := range f {
			b.write(files{name: text[:length]})
		}
		b.after(0)
		b.after(time.Hour)
		equal(t, fmt.Sprint(b.problems), CountErrors(b.problems), 4)
	}
	b.write(f)
	b.after(0, "a", "b", "c", "d/L")
	equal(t, "problems", b.problems, nil)
}

func TestADeletedMapIsWithdrawnAfterFiveSeconds(t *testing.T) {
	door := tmx(1, 1, objectLayer("O", object(`type="warp"`, "dest_map", "b")))
	b := newBench(t, files{"a.tmx": door, "b.tmx": dot(0), "b.json": "{}"})
	b.after(0, "a", "b")
	b.remove("b.tmx")
	b.after(0)
	equal(t, "next look", b.library.due, b.now.Add(5*time.Second))
	b.after(4 * time.Second)
	b.write(files{"b.tmx": dot(1)})
	b.after(0, "b")
	b.remove("b.tmx")
	b.after(2 * time.Second)
	b.after(4999 * time.Millisecond)
	b.after(time.Millisecond, "-b", "a")
	equal(t, "warps", len(b.maps["a"].Rules.Warps), 0)
	b.write(files{"b.tmx": dot(1)})
	b.after(0, "a", "b")
	equal(t, "warps", len(b.maps["a"].Rules.Warps), 1)
}

func TestAnEmptyOrMissingFolderWithdrawsNothing(t *testing.T) {
	b := newBench(t, files{"a.tmx": dot(0), ".keep": ""})
	b.after(0, "a")
	for gone, want := range [][2]string{{"a.tmx", "holds no maps"}, {".", "cannot be read"}} {
		b.remove(want[0])
		b.after(0)
		b.after(time.Hour)
		hasProblem(t, b.problems, want[1])
		equal(t, fmt.Sprint("errors ", gone), CountErrors(b.problems), 1)
	}
	b.write(files{"a.tmx": dot(1)})
	b.after(0, "a")
}

func TestAnUnreadableSubfolderWithdrawsNothing(t *testing.T) {
	b := newBench(t, files{"a.tmx": dot(0), "sub/b.tmx": dot(0)})
	b.after(0, "a", "sub/b")
	sub := filepath.Join(b.dir, "sub")
	must(t, os.Chmod(sub, 0))
	defer func() { must(t, os.Chmod(sub, 0o755)) }()
	if _, err := os.ReadDir(sub); err == nil {
		t.Skip("this user can read any folder")
	}
	b.after(0)
	b.after(time.Hour)
	hasProblem(t, b.problems, "sub:1: warning: the folder cannot be read")
}

func TestWhatIsGoneAtStartUp(t *testing.T) {
	held := []string{"gone", "broken", "cut", "p/Level", "draft", "a"}
	newBench(t, files{"a.tmx": dot(0), "broken.tmx": "<map", "cut.json": "{", "p.ldtk": "{", "_draft.tmx": dot(0)}, held...).
		after(0, "-draft", "-gone", "a")
	newBench(t, files{}, held...).after(0)
}

func TestAFileInTheMiddleOfASaveIsWaitedFor(t *testing.T) {
	f := tilesetUsers()
	f["world.yaml"] = "zone_size: 8"
	b := newBench(t, f)
	b.after(0, "a", "b", "c")
	b.remove("world.yaml")
	b.write(files{"t.png": f["t.png"][:40]})
	b.after(0)
	b.write(f)
	b.after(time.Second, "a")
	equal(t, "assets", len(b.maps["a"].Assets), 2)
	b.remove("t.png")
	b.after(time.Minute)
	b.after(grace, "a")
	equal(t, "assets once the image is really gone", len(b.maps["a"].Assets), 1)
}

func TestBrokenSettingsKeepTheLastGoodOnes(t *testing.T) {
	b := newBench(t, files{"a.tmx": dot(0), "world.yaml": "zone_size: 8"})
	b.after(0, "a")
	b.write(files{"a.tmx": dot(1), "world.yaml": "zone_size: ["})
	b.after(0, "a")
	equal(t, "zone size", b.maps["a"].Layout.ZoneSize, 8)
	equal(t, "errors", CountErrors(b.problems), 1)
}

func TestAnEditedWorldRelinksItsMaps(t *testing.T) {
	placed := func(x int) files {
		return files{"w.world": fmt.Sprintf(`{"maps":[{"fileName":"a.tmx"},{"fileName":"b.tmx","x":%d}]}`, x)}
	}
	b := newBench(t, files{"a.tmx": dot(0), "b.tmx": dot(0), "c.tmx": dot(0)})
	b.after(0, "a", "b", "c")
	b.write(placed(16))
	b.after(0, "a", "b")
	equal(t, "neighbours", len(b.maps["a"].Rules.Neighbours), 1)
	b.write(placed(99))
	b.after(0, "a", "b")
	equal(t, "neighbours", len(b.maps["a"].Rules.Neighbours), 0)
}

func TestARefusalIsAProblemAndIsRetried(t *testing.T) {
	b := newBench(t, files{"a.tmx": dot(0)}, "gone")
	b.refusal = errors.New("the disk is full")
	b.after(0, "-gone", "a")
	hasProblem(t, b.problems, "a.tmx:1: the map could not be published: the disk is full")
	clear(b.maps["a"].Zones)
	b.refusal = nil
	b.after(firstRetry, "-gone", "a")
	equal(t, "tiles", tiles(b.maps["a"]), []string{"L 0,0 grass:0"})
	equal(t, "problems", b.problems, nil)
	b.after(time.Hour)
}

func TestMapsThatDoNotFitInMemoryTogetherAreAllLinked(t *testing.T) {
	// Each lone tile costs a whole zone.
	chunks := ""
	for i := range keptCells/(256*256) + 1 {
		chunks += fmt.Sprintf(`<chunk x="%d" y="0" width="1" height="1">1</chunk>`, i*256)
	}
	large := func(to string) string {
		return strings.Replace(tmx(1, 1, grass, `<layer><data encoding="csv">`+chunks+`</data></layer>`,
			objectLayer("O", object(`type="warp"`, "dest_map", to))), "<map", `<map infinite="1"`, 1)
	}
	b := newBench(t, files{"world.yaml": "zone_size: 256", "a.tmx": large("b"), "b.tmx": dot(0)})
	b.after(0, "a", "b")
	equal(t, "warp", b.maps["a"].Rules.Warps[0].Map, "b")
	for _, s := range b.library.sources {
		equal(t, "zones are still held", s.entries[0].result != nil, false)
	}
	b.after(0)
}

// A vandal is a Sink that empties the folder at the first map, so that none can be read again.
type vandal struct{ *bench }

func (v vandal) Publish(m *Map) error {
	v.remove(".")
	return v.bench.Publish(m)
}

func TestManySmallMapsAreReadOnce(t *testing.T) {
	text := tmx(2, 1, grass, csvLayer("L", "1,2"), csvLayer("Collision", "0,1"), objectLayer("O", object(`type="sign"`, "says", "hello")))
	f, names := files{"world.yaml": "zone_size: 256"}, []string{}
	for i := range keptCells/(256*256) + 5 {
		name := fmt.Sprintf("m%03d", i)
		f[name+".tmx"], names = text, append(names, name)
	}
	b := newBench(t, f)
	b.library.sink = vandal{b}
	b.after(0, names...)
	equal(t, "the zones of a map that was packed", b.maps[names[len(names)-2]].Zones, b.maps[names[0]].Zones)
}
