package content

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

func table(t *testing.T, file string) (rows [][]string) {
	t.Helper()
	data, err := os.ReadFile(file)
	must(t, err)
	for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		rows = append(rows, strings.Split(line, "\t"))
	}
	return rows
}

func soundDir(t *testing.T, dir string) map[string]*Map {
	t.Helper()
	all, problems := readDir(t, dir)
	if CountErrors(problems) > 0 {
		t.Fatalf("%s: %v", dir, problems)
	}
	return all
}

func TestSampleFormats(t *testing.T) {
	dir := shared(t, "formats")
	all := soundDir(t, dir)
	for _, row := range table(t, filepath.Join(dir, "expected.tsv")) {
		if want, err := strconv.Atoi(row[1]); err == nil {
			equal(t, row[0], len(tiles(all[stem(row[0])])), want)
		} else if path.Ext(row[0]) == ".ldtk" {
			checkProject(t, dir, row[0], all)
		}
	}
	const worlds = "pytiled-parser/world_tests/"
	equal(t, "listed neighbours", all[worlds+"static_defined/map_01"].Rules.Neighbours,
		[]world.Neighbour{{Map: worlds + "static_defined/map_02", Origin: patch.Point{X: 5}}})
	equal(t, "matched neighbours", all[worlds+"pattern_matched/map_p0-n1"].Rules.Neighbours,
		[]world.Neighbour{{Map: worlds + "pattern_matched/map_p0-n0", Origin: patch.Point{Y: -5}}})
}

// checkProject holds each level to the tiles that LDtk itself lists for it.
func checkProject(t *testing.T, dir, file string, all map[string]*Map) {
	type tile struct {
		Px   [2]int32
		T, F int
	}
	var project struct {
		Levels []struct {
			Identifier     string
			LayerInstances []struct {
				Name                      string `json:"__identifier"`
				AutoLayerTiles, GridTiles []tile
			}
		}
	}
	data, err := os.ReadFile(filepath.Join(dir, file))
	must(t, err)
	must(t, json.Unmarshal(data, &project))
	for _, level := range project.Levels {
		m := all[stem(file)+"/"+level.Identifier]
		if m == nil {
			t.Fatalf("%s lacks level %s", file, level.Identifier)
		}
		got := map[string][]string{}
		for _, line := range tiles(m) {
			f := strings.Fields(line)
			got[f[0]+" "+f[1]] = append(got[f[0]+" "+f[1]], f[2][strings.IndexByte(f[2], ':')+1:])
		}
		for _, layer := range level.LayerInstances {
			want := map[string][]string{}
			for _, placed := range append(layer.AutoLayerTiles, layer.GridTiles...) {
				x, _ := patch.Locate(placed.Px[0], m.Layout.TileWidth)
				y, _ := patch.Locate(placed.Px[1], m.Layout.TileWidth)
				cell := fmt.Sprintf("%s %d,%d", layer.Name, x, y)
				want[cell] = append(want[cell], strconv.Itoa(placed.T)+[]string{"", "h", "v", "hv"}[placed.F])
			}
			for cell, stack := range want {
				equal(t, m.Name+" "+cell, got[cell], stack)
			}
		}
	}
}

func TestSampleGame(t *testing.T) {
	all, problems := readDir(t, shared(t, "mana"))
	equal(t, "maps", len(all), 12)
	for _, p := range problems {
		// The sheet of water.tsx has 165 tiles, and two of its animations go beyond them.
		pastTheSheet := p.File == "tilesets/water.tsx" && (p.Line == 453 || p.Line == 465)
		// Only that game's scripts put players into the room that this warp leaves.
		scripted := strings.HasPrefix(p.What, `warp "To Bandit Lord Cave" at 174, 256 cannot be reached`)
		if !p.Warning || !strings.Contains(p.What, "which is not in the folder") && !pastTheSheet && !scripted {
			t.Error(p)
		}
	}
	for name, m := range all {
		if solidAt(m, int32(m.Rules.Start.X), int32(m.Rules.Start.Y)) || m.Rules.StartRank != 0 || m.Rules.Spawns != nil {
			t.Errorf("%s: start %v, rank %d, spawns %v", name, m.Rules.Start, m.Rules.StartRank, m.Rules.Spawns)
		}
	}
	equal(t, "first warp", all["maps/001-1"].Rules.Warps[0],
		world.Warp{X: 61, Y: 119, Width: 5, Height: 1, Map: "maps/002-1", To: &patch.Point{X: 63.5, Y: 21.5}})
}

func TestSampleHistory(t *testing.T) {
	dir := shared(t, "history")
	baselines := table(t, filepath.Join(dir, "baselines.tsv"))
	for i, row := range table(t, filepath.Join(dir, "kinds.tsv")) {
		// No cell, collision or object differs: only encoding, numbering or names.
		unchanged := (baselines[i][4] == "0" || row[1] == "layers renamed") && row[4] == "0" && row[5] == "no"
		t.Run(row[0], func(t *testing.T) {
			t.Parallel()
			before, after := soundDir(t, filepath.Join(dir, row[0], "before")), soundDir(t, filepath.Join(dir, row[0], "after"))
			equal(t, "maps", len(after), 1)
			for name, m := range after {
				if follow(m, before[name]); unchanged {
					equal(t, row[1], zoneHashes(t, m), zoneHashes(t, before[name]))
				}
				checkMap(t, m)
			}
		})
	}
}
