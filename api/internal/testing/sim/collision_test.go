package sim

import (
	"math/rand/v2"
	"testing"

	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

func TestAClientPredictsDoorsAndClasses(t *testing.T) {
	for _, precision := range []int32{0, 4} {
		field := square("field", 64)
		field.Collision = patch.Collision{Precision: precision, Classes: []string{"water"}}
		r := newRig(t, Options{Network: bad, Maps: []*world.MapData{field}})
		door, pond := r.spawn(at(14.5, 10.5)), r.spawn(at(18.5, 10.5))
		r.edit(door, func(e *world.Entity) { world.Blocks.Set(e, world.Block{Width: 0.5}) })
		r.edit(pond, func(e *world.Entity) { world.Blocks.Set(e, world.Block{Class: "water"}) })
		c := r.join(at(10.5, 10.5))
		stopsAt := func(what string, edge float64) {
			t.Helper()
			r.Run(1000)
			c.steer(10, 0)
			r.Run(1500)
			c.steer(0, 0)
			r.Run(1500)
			want := edge - float64(move.DefaultSize/2)/move.Unit
			if got := r.position(c.ID).X; got != want || c.Me(c.Now()).Position.X != want || c.corrections() != 0 {
				t.Fatalf("precision %d, %s: at %v, not %v, after %d corrections", precision, what, got, want, c.corrections())
			}
		}
		stopsAt("the door", 14+float64(precision)/16)
		r.edit(door, world.Blocks.Remove)
		stopsAt("the pond", 18)
		r.teleport(door, at(22.5, 10.5))
		r.edit(door, func(e *world.Entity) { world.Blocks.Set(e, world.Block{}) })
		r.edit(c.ID, func(e *world.Entity) { world.StoppedBy.Set(e, []string{"wall"}) })
		stopsAt("the door beyond the pond", 22)

		if !c.WalkTo(c.Now(), at(25.5, 10.5).Vec(), 100) {
			t.Fatal("there is no way round the door")
		}
		if r.Run(3000); r.position(c.ID) != at(25.5, 10.5).Point || c.corrections() != 0 {
			t.Errorf("the walk ended at %v, after %d corrections", r.position(c.ID), c.corrections())
		}
	}
}

func TestCollisionVectors(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	var cases []object
	for i, origin := range []int32{0, -8, 2_000_000, -2_000_000, -8, 0, -8, 0} {
		rules := patch.Collision{Precision: []int32{4, 4, 4, 0}[i%4], Classes: []string{"water", "rail"}}
		walls := move.NewWalls(patch.Rect{X: origin, Y: origin, Width: 16, Height: 16}, 4, rules)
		var blocks [][3]int64
		for range 70 {
			x, y, classes := origin+random.Int32N(16), origin+random.Int32N(16), patch.Classes(1<<random.IntN(3))
			block := patch.Part(classes, []uint16{0xffff, 0x1111, 0xf000, 0x8888, 0x000f, 0x0660, 0x8421}[random.IntN(7)])
			walls.Set(x, y, walls.Block(x, y)|block)
			blocks = append(blocks, [3]int64{int64(x), int64(y), int64(block)})
		}
		body := move.Body{Size: []int32{154, 2, 301}[i%3], Speed: []int32{128, 37, 900}[i/3], Passes: patch.Classes(i % 4 * 2)}
		// Some begin in a wall.
		if body.Position = (move.Vec{X: (origin + 8) * move.Unit, Y: (origin + 8) * move.Unit}); i < 6 {
			body.Position, _ = body.NearestFit(walls, body.Position, 8)
		}
		for _, c := range []object{stepVector(random, walls, body), recorderVector(random, walls, body)} {
			c["terrain"], c["body"] = object{"bounds": [4]int32{origin, origin, 16, 16}, "collision": rules, "blocks": blocks}, bodyJSON(body)
			c["body"].(object)["passes"] = body.Passes
			cases = append(cases, c)
		}
		for range 6 {
			cases = append(cases, boxVector(random, rules, body.Position))
		}
	}
	correction := feed.Correction{Cause: feed.Adjusted, Epoch: 3, Tick: someTick, Body: move.Body{Size: 154, Speed: 128, Passes: 0xfe}}
	cases = append(cases, object{"kind": "passes", "passes": correction.Body.Passes, "bytes": hexBytes(wire.AppendCorrection(nil, correction))})
	checkVectors(t, "collision.json", cases)
}

func boxVector(random *rand.Rand, rules patch.Collision, near move.Vec) object {
	side := func() float64 { return []float64{0, 0.01, 0.3, 1, 1.7, 2.5}[random.IntN(6)] }
	block := world.Block{Width: side(), Height: side(), Class: []string{"", "rail", "gone"}[random.IntN(3)]}
	box := move.NewBox(block.Width, block.Height, block.Class)
	box.Centre = near.Add(randomVec(random, 600))
	var blocks [][3]int64
	box.Tiles(func(at patch.Coord) {
		if b := box.Block(at, &rules); b != 0 {
			blocks = append(blocks, [3]int64{int64(at.X), int64(at.Y), int64(b)})
		}
	})
	return object{"kind": "box", "collision": rules, "component": block, "position": vec(box.Centre), "blocks": blocks}
}
