package e2e

import (
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

// manaWarp is a warp as this test reads it, without the product's reader.
type manaWarp struct {
	from  string
	tiles patch.Rect
	to    world.Place
}

func readManaWarps(t *testing.T, dir string) (warps []manaWarp) {
	files, _ := filepath.Glob(filepath.Join(dir, "maps", "*.tmx"))
	for _, file := range files {
		var m struct {
			Objects []struct {
				Type       string `xml:"type,attr"`
				X          int32  `xml:"x,attr"`
				Y          int32  `xml:"y,attr"`
				Width      int32  `xml:"width,attr"`
				Height     int32  `xml:"height,attr"`
				Properties []struct {
					Name  string `xml:"name,attr"`
					Value string `xml:"value,attr"`
				} `xml:"properties>property"`
			} `xml:"objectgroup>object"`
		}
		data, err := os.ReadFile(file)
		noError(t, err)
		noError(t, xml.Unmarshal(data, &m))
		for _, o := range m.Objects {
			props := map[string]string{}
			for _, p := range o.Properties {
				props[p.Name] = p.Value
			}
			if !strings.EqualFold(o.Type, "warp") || !slices.Contains(files, filepath.Join(dir, "maps", props["dest_map"]+".tmx")) {
				continue
			}
			x, _ := strconv.ParseFloat(props["dest_x"], 64)
			y, _ := strconv.ParseFloat(props["dest_y"], 64)
			warps = append(warps, manaWarp{
				"maps/" + strings.TrimSuffix(filepath.Base(file), ".tmx"),
				patch.Rect{X: o.X / 32, Y: o.Y / 32, Width: max(o.Width/32, 1), Height: max(o.Height/32, 1)},
				world.Place{Map: "maps/" + props["dest_map"], Point: world.Point{X: x + 0.5, Y: y + 0.5}},
			})
		}
	}
	return warps
}

// approach finds a free tile of a warp, and a free one beside it that is outside.
func (w manaWarp) approach(tx *world.Tx) (outside, inside world.Place, found bool) {
	r := w.tiles
	tile := func(x, y int32) world.Place {
		return world.Place{Map: w.from, Point: world.Point{X: float64(x) + 0.5, Y: float64(y) + 0.5}}
	}
	for i := range r.Width * r.Height {
		x, y := r.X+i%r.Width, r.Y+i/r.Width
		for _, n := range [][2]int32{{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}} {
			within := n[0] >= r.X && n[0] < r.X+r.Width && n[1] >= r.Y && n[1] < r.Y+r.Height
			if outside, inside = tile(n[0], n[1]), tile(x, y); !within && !tx.Solid(outside) && !tx.Solid(inside) {
				return outside, inside, true
			}
		}
	}
	return outside, inside, false
}

func TestEveryWarpOfARealGame(t *testing.T) {
	t.Parallel()
	dir := apptest.Shared(t, "data/mana")
	server, warps := embed(t, dir, nil), readManaWarps(t, dir)
	if len(warps) < 20 {
		t.Fatalf("only %d warps were read", len(warps))
	}
	login := client.New(server.URL())
	login.AdminToken = apptest.AdminToken
	cache, err := client.OpenCache("")
	noError(t, err)
	var players []sdkPlayer
	for i := range 16 {
		players = append(players, playAs(t, login, fmt.Sprint("Walker ", i), cache))
	}
	for batch := range slices.Chunk(warps, len(players)) {
		starts, goals := make([]world.Place, len(batch)), make([]world.Place, len(batch))
		noError(t, server.Apply(func(tx *world.Tx) error {
			for i, w := range batch {
				var found bool
				if starts[i], goals[i], found = w.approach(tx); !found {
					return fmt.Errorf("nobody can walk into %+v", w)
				}
				// The last warp may have left the player on this very tile, and it must not
				// set off before it has heard of this teleport.
				starts[i].X += 0.125
				world.Location.Set(tx.Entity(players[i].ID()), starts[i])
			}
			return nil
		}))
		for i, w := range batch {
			p := players[i]
			apptest.Eventually(t, fmt.Sprint("a player sets off at ", starts[i]), func() bool {
				return p.View().Map == w.from && p.Me().Position == starts[i].Point && p.WalkTo(goals[i].Point, 5)
			})
		}
		for i, w := range batch {
			apptest.Eventually(t, fmt.Sprintf("a player comes through %+v", w), func() bool {
				return players[i].View().Map == w.to.Map && players[i].Me().Position == w.to.Point
			})
		}
	}
	t.Logf("walked through %d warps", len(warps))
}
