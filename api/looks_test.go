package api

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"strings"
	"testing"

	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/patch"
)

func TestLooksAreAssetsThatOutliveAMistakeAndGoWhenUnused(t *testing.T) {
	t.Parallel()
	picture := func(side int) (file, route string) {
		var out bytes.Buffer
		check(t, png.Encode(&out, image.NewGray(image.Rect(0, 0, side, side))))
		return out.String(), "GET /v1/assets/" + patch.Sum(out.Bytes()).String()
	}
	small, smallRoute := picture(4)
	large, largeRoute := picture(8)
	g := serveGame(t, nil, files{"world.yaml": "looks: {slime: slime.png}\n", "slime.png": small})
	first := g.get("/v1/game")
	var game struct{ Looks string }
	check(t, json.Unmarshal([]byte(first), &game))
	if listed := g.get("/v1/assets/" + game.Looks); !strings.Contains(listed, `"slime":[{"tileset":1}]`) {
		t.Errorf("the looks are %s", listed)
	}

	g.save(files{"world.yaml": "looks: {slime: {image: slime.png, tile_width: 99}}\n"})
	g.awaitProblem("holds no tile")
	g.restart()
	if now := g.get("/v1/game"); now != first {
		t.Errorf("after a mistake and a restart the game is %s, want %s", now, first)
	}
	g.expect(200, smallRoute, "", "")

	g.save(files{"slime.png": large})
	g.save(files{"world.yaml": "looks: {slime: slime.png}\n"})
	apptest.Eventually(t, "the looks change", func() bool { return g.get("/v1/game") != first })
	g.expect(200, largeRoute, "", "")

	g.save(files{"world.yaml": "zone_size: 32\n"})
	apptest.Eventually(t, "the looks go", func() bool { return !strings.Contains(g.get("/v1/game"), "looks") })
	g.restart() // which forgets the replies that it has cached
	g.expect(404, smallRoute, "", "")
	g.expect(404, largeRoute, "", "")
}
