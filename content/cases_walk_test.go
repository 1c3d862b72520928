package content

import (
	"fmt"
	"math"
	"testing"

	"github.com/everacre/everacre/world"
)

// walkEast holds east until the player has gone further than any case is wide, or
// leaves the map. It returns where that ends.
func (w *walker) walkEast() string {
	w.hold(world.Point{X: 5}, 100)
	at := w.player.Place()
	return fmt.Sprint(at.Map, " ", math.Round(at.X*10)/10, ",", at.Y)
}

func (w *walker) standAt(mapName string, x, y float64) *walker {
	must(w.t, w.world.Run(func(*world.Tx) error {
		return w.player.Teleport(world.Place{Map: mapName, Point: world.Point{X: x, Y: y}})
	}))
	w.advance()
	return w
}

func TestAPlayerCrossesBetweenIsometricMaps(t *testing.T) {
	all := caseFiles(t, "world-isometric").flawless(t)
	equal(t, "from row 2", newWalker(t, all).standAt("a", 6.5, 2.5).walkEast(), "b 0.3,2.5")
	equal(t, "from row 5", newWalker(t, all).standAt("a", 6.5, 5.5).walkEast(), "b 0.3,5.5")
}

func TestClosedEdgesKeepAPlayerIn(t *testing.T) {
	f := caseFiles(t, "world-layout")
	equal(t, "open", newWalker(t, f.flawless(t)).walkEast(), "vault 0.3,1.5")
	f["world.yaml"] = "open_edges: false"
	equal(t, "closed", newWalker(t, f.flawless(t)).walkEast(), "inn 3.7,1.5")
}

func TestAPlayerWalksOverAScriptedEvent(t *testing.T) {
	f := caseFiles(t, "scripted-event")
	for condition, want := range map[string]string{"is variable_set ferry:paid": "a", "is player_at": "b"} {
		w := newWalker(t, f.with(t, "a.tmx", "is variable_set ferry:paid", condition).flawless(t))
		w.walkEast()
		equal(t, condition, w.player.Place().Map, want)
	}
}
