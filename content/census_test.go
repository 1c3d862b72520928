package content

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// onlyMaps checks that reading a folder, and naming its maps, give just these.
func (f files) onlyMaps(t *testing.T, want ...string) {
	t.Helper()
	equal(t, "maps", namesOf(f.flawless(t)), want)
	names, err := Names(f.write(t))
	must(t, err)
	equal(t, "names", names, want)
}

func TestAutomappingRulesAreNotMaps(t *testing.T) {
	caseFiles(t, "rule-maps").onlyMaps(t, "town")
	files{
		"maps/rules.txt": "\ufeff# town.tmx\r\n// town.tmx\r\n[town.tmx]\r\n  ..\\auto\\More.TXT \r\nmissing.tmx\r\n../../outside.tmx\r\n",
		"auto/more.txt":  "a.tmx\n../maps/rules.txt\nsub/b.tmj\nbroken.tmx",
		"auto/a.tmx":     dot(0), "auto/sub/b.tmj": tmj("", ""), "auto/broken.tmx": "<map",
		"g.tiled-project": `{"automappingRulesFile":"other/list.txt"}`, "other/list.txt": "c.tmx", "other/c.tmx": dot(0),
		"one/g.tiled-project": `{"automappingRulesFile":"d.tmx"}`, "one/d.tmx": dot(0),
		"notes.txt": "maps/town.tmx", "maps/town.tmx": tmx(1, 1, props("input_a", "1", "output_a", "1")),
	}.onlyMaps(t, "maps/town")
	unlisted := files{"m.tmx": dot(0), "rule.tmx": tmx(1, 1, grass, csvLayer("input_L", "1"), csvLayer("output2_L", "1"))}
	equal(t, "known by its layers", namesOf(unlisted.flawless(t)), []string{"m"})
}

func TestAChangeToTheRulesTakesEffect(t *testing.T) {
	b := newBench(t, files{"a.tmx": dot(0), "b.tmx": dot(0), "rules.txt": "more.txt", "more.txt": "b.tmx"})
	b.after(0, "a")
	b.remove("rules.txt")
	b.write(files{"more.txt": ""})
	b.after(0) // as in the middle of a save
	b.write(files{"rules.txt": "more.txt", "more.txt": "b.tmx"})
	b.after(time.Second)
	b.write(files{"more.txt": "a.tmx"})
	b.after(time.Minute, "b")
	b.after(grace, "-a")
	b.remove("rules.txt")
	b.after(0)
	b.after(grace, "a")
}

func TestLDtksOwnCopiesAreNotMaps(t *testing.T) {
	game := func(iid string) string {
		return strings.Replace(project("Free", level("A", 0)), "{", `{"iid":"`+iid+`","backupRelPath":"../old",`, 1)
	}
	files{
		"src/p.ldtk": game("p"), "old/copy.ldtk": game("p"), "old/other.ldtk": game("other"),
		"elsewhere/a3f0-11ee_2026-01-02_10-20-30/p.ldtk": game("p"), "backup_2021-01-02_10-20-30_crash/p.ldtk": "{",
		"src/p/tiled/0001_A.tmx": dot(0), "src/p/tiled/p.world": "{", "src/tiled/m.tmx": dot(0),
	}.onlyMaps(t, "old/other/A", "src/p/A", "src/tiled/m")
}

func exporting(target string) string {
	return tmx(1, 1, `<editorsettings><export target="`+target+`" format="json"/></editorsettings>`, grass, csvLayer("Source", "1"))
}

func TestAMapsExportIsNotAMap(t *testing.T) {
	pair := caseFiles(t, "export-pair")
	pair.onlyMaps(t, "m")
	equal(t, "source", pair.with(t, "m.tmx", "Ground", "Source").one(t).Layout.Layers[0].Name, "Source")
	files{"src/m.tmx": exporting("../out/level&amp;1.tmj"), "out/level&1.tmj": tmj("", "")}.onlyMaps(t, "src/m")
	files{"a.tmx": exporting("b.tmx"), "b.tmx": dot(0), "c.json": "{}"}.onlyMaps(t, "a", "b")

	toXML := tmj(`"editorsettings":{"export":{"target":"m.tmx","format":"tmx"}},`, "")
	equal(t, "from JSON", tiles(files{"m.json": toXML, "m.tmx": dot(0)}.flawless(t)["m"]), []string{})
	equal(t, "each names the other", tiles(files{"m.json": toXML, "m.tmx": exporting("m.json")}.one(t)), []string{"Source 0,0 grass:0"})

	all, problems := readDir(t, files{"m.tmx": dot(0), "m.json": tmj("", "")}.write(t))
	equal(t, "with no record of the export", tiles(all["m"]), []string{"L 0,0 grass:0"})
	hasProblem(t, problems, "m.json:1: warning", "export of m.tmx")
	files{"m.tmx": dot(0), "m.json": `{"music":"a.ogg"}`}.onlyMaps(t, "m")
}

func TestAnExportStaysOutWhileItsMapIsSaved(t *testing.T) {
	b := newBench(t, files{"m.tmx": exporting("out.json"), "out.json": tmj("", "")})
	b.after(0, "m")
	b.write(files{"m.tmx": "<map"})
	b.after(0)
	b.after(time.Hour)
	b.remove("m.tmx")
	b.after(0)
	b.after(grace, "-m", "out")
}

// BenchmarkCensus tells maps from exports, rules and backups: for the first
// time, and as after a save.
func BenchmarkCensus(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		f := files{"g.tiled-project": tiledProject(class("Rock", "object", collides))}
		for i := range count {
			dir := fmt.Sprint(i / 10)
			f[fmt.Sprintf("%s/%d.tmx", dir, i)], f[fmt.Sprintf("%s/%d.json", dir, i)] = exporting(fmt.Sprint(i, ".json")), tmj("", "")
			f[dir+"/rules.txt"], f[dir+"/rule.tmx"] = "rule.tmx", dot(0)
		}
		l := newLibrary(f.write(b), nil, nil)
		must(b, l.folder.Scan())
		b.Run(fmt.Sprint(count, "maps/first"), func(b *testing.B) {
			for b.Loop() {
				equal(b, "maps", len(newCensus().take(l)), count)
			}
		})
		b.Run(fmt.Sprint(count, "maps/again"), func(b *testing.B) {
			l.census.take(l)
			for b.Loop() {
				equal(b, "maps", len(l.census.take(l)), count)
			}
		})
		l.folder.Close()
	}
}
