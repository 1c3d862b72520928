package content

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/everacre/everacre/patch"
)

func follow(m, previous *Map) {
	m.KeepIDs(&previous.Layout, func(at patch.Coord) *patch.Zone { return previous.Zones[at] })
}

// Whatever is renamed, reordered, renumbered or moved between files, and even if
// names repeat or swap, the zones stay the same.
func TestZonesOutliveNamesAndOrder(t *testing.T) {
	const width, layers, tilesets = 40, 4, 3
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		var cells [layers][width][2]int
		for l := range cells {
			for x := range width {
				cells[l][x] = [2]int{random.IntN(tilesets + 1), random.IntN(50)}
			}
		}
		spell := func() files {
			f, parts, first := files{}, []string{}, map[int]int{}
			for i, set := range random.Perm(tilesets) {
				first[set] = 1 + i*100 + random.IntN(40)
				// Margins tell the tilesets apart, as their images would.
				attrs := fmt.Sprintf(`name="set%d" tilewidth="16" tileheight="16" margin="%d"`, random.IntN(4), set)
				if file := fmt.Sprintf("d%d/%d.tsx", random.IntN(2), i); random.IntN(2) == 0 {
					f[file], attrs = "<tileset "+attrs+"/>", `source="`+file+`"`
				}
				parts = append(parts, fmt.Sprintf(`<tileset firstgid="%d" %s/>`, first[set], attrs))
			}
			for _, l := range random.Perm(layers + 2) {
				name, gids := fmt.Sprint("layer", random.IntN(5)), make([]string, width)
				for x := range gids {
					if gids[x] = "0"; l < layers && cells[l][x][0] < tilesets {
						gids[x] = fmt.Sprint(first[cells[l][x][0]] + cells[l][x][1])
					}
				}
				if l == layers {
					parts = append(parts, objectLayer(name, fmt.Sprintf(`<object gid="%d" y="16"/>`, first[0])))
				} else if l < layers || random.IntN(2) == 0 {
					parts = append(parts, csvLayer(name, strings.Join(gids, ",")))
				}
			}
			f["m.tmx"] = tmx(width, 1, parts...)
			return f
		}
		previous := spell().one(t)
		for range 2 {
			m := spell().one(t)
			before := tiles(m)
			follow(m, previous)
			equal(t, fmt.Sprint("zones of seed ", seed), zoneHashes(t, m), zoneHashes(t, previous))
			equal(t, fmt.Sprint("tiles of seed ", seed), tiles(m), before)
			equal(t, "the server's copy", m.Rules.Objects, previous.Rules.Objects)
			previous = m
		}
	}
}

func TestAnEditBesideARenameChangesOneZone(t *testing.T) {
	row := func(gid, last string) string { return strings.Repeat(gid+",", 69) + last }
	before := files{"m.tmx": tmx(70, 1, grass, csvLayer("A", row("1", "1")), csvLayer("B", row("2", "2")))}.one(t)
	after := files{"m.tmx": tmx(70, 1, grass, `<tileset firstgid="9" name="first" tilewidth="16" tileheight="16"/>`,
		csvLayer("A", row("0", "9")), csvLayer("B", row("1", "3")), csvLayer("C", row("2", "2")))}.one(t)
	follow(after, before)
	old, fresh := zoneHashes(t, before), zoneHashes(t, after)
	maps.DeleteFunc(fresh, func(at patch.Coord, hash patch.Hash) bool { return old[at] == hash })
	equal(t, "changed zones", slices.Collect(maps.Keys(fresh)), []patch.Coord{{X: 2}})
}

func TestSwappedNamesDoNotMoveLayers(t *testing.T) {
	before := files{"m.tmx": tmx(1, 1, grass, csvLayer("A", "1"), csvLayer("B", "2"))}.one(t)
	after := files{"m.tmx": tmx(1, 1, grass, csvLayer("B", "1"), csvLayer("A", "2"))}.one(t)
	follow(after, before)
	equal(t, "zones", zoneHashes(t, after), zoneHashes(t, before))
}

func TestAPlainEditLoadsNoOldZones(t *testing.T) {
	before, after := files{"m.tmx": dot(0)}.one(t), files{"m.tmx": dot(1)}.one(t)
	after.KeepIDs(&before.Layout, func(patch.Coord) *patch.Zone {
		t.Error("an old zone was asked for")
		return nil
	})
	equal(t, "layout", after.Layout, before.Layout)
}

func TestObjectsWithoutIDsKeepTheirs(t *testing.T) {
	const twin = `<object name="rat" x="16"/>`
	before := entities(files{"m.tmx": tmx(9, 9, objectLayer("O", twin, twin, `<object name="rat" x="32"/>`))}.one(t))
	after := entities(files{"m.tmx": tmx(9, 9, objectLayer("P", `<object name="rat"/>`, object(`name="rat" x="32"`, "hp", "3"), twin, twin))}.one(t))
	equal(t, "counts", []int{len(before), len(after)}, []int{3, 4})
	for id, e := range before {
		equal(t, "x of "+id, after[id].X, e.X)
	}
}
