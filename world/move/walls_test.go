package move

import (
	"math/rand/v2"
	"testing"

	"github.com/everacre/everacre/patch"
)

const water patch.Classes = 2

// rubble returns 24 by 24 tiles round the origin, some of which block in every way.
func rubble(random *rand.Rand, precision int32) *Walls {
	w := NewWalls(patch.Rect{X: -12, Y: -12, Width: 24, Height: 24}, 5+random.Int32N(4), patch.Collision{Precision: precision})
	for range 170 {
		w.Set(random.Int32N(24)-12, random.Int32N(24)-12, randomBlock(random))
	}
	return w
}

func randomBlock(random *rand.Rand) patch.Block {
	return []patch.Block{patch.Wall, patch.Wall, patch.Whole(water), patch.Part(1, 0x1111), patch.Part(1, 0xf000), patch.Part(water, 0x0660)}[random.IntN(6)]
}

func freePlace(random *rand.Rand, w *Walls, b *Body) Vec {
	for {
		if at := (Vec{X: random.Int32N(24*Unit) - 12*Unit, Y: random.Int32N(24*Unit) - 12*Unit}); b.Fits(w, at) {
			return at
		}
	}
}

func TestWallsHoldWhatWasSetAndALayerLeavesItsBaseAlone(t *testing.T) {
	for _, bounds := range []patch.Rect{{X: -20, Y: -7, Width: 50, Height: 33}, {X: -2e6, Y: -2e6, Width: 4e6, Height: 4e6}} {
		for _, size := range []int32{4, 7, 32} {
			random := rand.New(rand.NewPCG(1, uint64(size)))
			solid := make([]bool, size*size)
			solid[size+2] = true
			base := NewWalls(bounds, size, patch.Collision{})
			base.AddZone(patch.Coord{X: -1}, solid, nil)
			layer, want := base.Layer(), map[patch.Coord]patch.Block{{X: 2 - size, Y: 1}: patch.Wall}
			for range 2000 {
				at := patch.Coord{X: bounds.X + random.Int32N(bounds.Width), Y: bounds.Y + random.Int32N(bounds.Height)}
				want[at] = randomBlock(random)
				layer.Set(at.X, at.Y, want[at])
			}
			for at, block := range want {
				inBase := at == patch.Coord{X: 2 - size, Y: 1}
				if at.X >= bounds.X && (layer.Block(at.X, at.Y) != block || base.Solid(at.X, at.Y) != inBase) {
					t.Fatalf("zones of %d in %v: tile %v is wrong", size, bounds, at)
				}
			}
			if !layer.Solid(bounds.X-1, 0) || !layer.Solid(0, bounds.Y+bounds.Height) {
				t.Error("the outside is free")
			}
		}
	}
}

func TestNoStepEndsInWhatStopsTheBody(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 2))
		w := rubble(random, 4)
		b := Body{Size: 2 + random.Int32N(250), Speed: 900, Passes: []patch.Classes{0, water, 255}[seed%3], WholeCells: seed%5 == 0}
		b.Position = freePlace(random, w, &b)
		for range 200 {
			if b.Step(w, Vec{X: random.Int32N(900) - 450, Y: random.Int32N(900) - 450}); !b.Fits(w, b.Position) {
				t.Fatalf("seed %d: %+v is in a wall", seed, b)
			}
		}
	}
}

func TestPrecisionChangesNothingAmongWholeCells(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	bounds := patch.Rect{Width: 12, Height: 12}
	whole, fine := NewWalls(bounds, 4, patch.Collision{}), NewWalls(bounds, 4, patch.Collision{Precision: 4})
	a := Body{Position: middle(6, 6, 0), Size: DefaultSize, Speed: 300}
	b := a
	for range 3000 {
		x, y, block := random.Int32N(12), random.Int32N(12), patch.Block(random.IntN(4)/3) // at times onto the body
		whole.Set(x, y, block)
		fine.Set(x, y, block)
		if v := (Vec{X: random.Int32N(400) - 200, Y: random.Int32N(400) - 200}); a.Step(whole, v) != b.Step(fine, v) {
			t.Fatalf("%+v and %+v have parted", a, b)
		}
	}
}

func TestAPathfinderThatIsToldOfChangesFindsWhatANewOneDoes(t *testing.T) {
	var found, failed int
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 4))
		w := rubble(random, int32(seed%2*4))
		paths := NewPathfinder(w)
		for range 80 {
			for range 3 {
				x, y := random.Int32N(24)-12, random.Int32N(24)-12
				w.Set(x, y, randomBlock(random)*patch.Block(random.IntN(3)%2))
				paths.Changed(x, y)
			}
			b := Body{Size: []int32{DefaultSize, 300}[random.IntN(2)], Speed: 100, Passes: water * patch.Classes(random.IntN(2))}
			b.Position = freePlace(random, w, &b)
			goal := freePlace(random, w, &b)
			route, ok := paths.Find(b, goal)
			if _, want := FindPath(w, b, goal); ok != want || paths.Separated(b, goal) == want {
				t.Fatalf("seed %d: found %t, but a new one %t", seed, ok, want)
			}
			if !ok {
				failed++
				continue
			}
			for found++; !route.Done(); {
				b.Step(w, route.Next(b))
			}
			if b.Position != goal {
				t.Fatalf("seed %d: the walk to %v ended with %+v", seed, goal, b)
			}
		}
	}
	if min(found, failed) < 50 {
		t.Errorf("%d ways were found and %d were not", found, failed)
	}
}

func TestAChangeCostsAPathfinderOnlyItsChunk(t *testing.T) {
	w := NewWalls(patch.Rect{Width: 256, Height: 256}, 32, patch.Collision{})
	paths, b := NewPathfinder(w), Body{Position: middle(1, 1, 0), Size: DefaultSize}
	paths.Separated(b, middle(250, 250, 0))
	learnt := paths.Effort()
	w.Set(20, 20, patch.Wall)
	paths.Changed(20, 20)
	if paths.Separated(b, middle(250, 250, 0)) || paths.Effort()-learnt > learnt/50 {
		t.Errorf("learning took %d, and a change %d more", learnt, paths.Effort()-learnt)
	}
}

func TestARayEndsAtTheFirstThingOnItsLine(t *testing.T) {
	var hits int
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 5))
		w, dot := rubble(random, int32(seed%2*4)), Body{Size: 2, Passes: water}
		f, from := dot.floor(w), freePlace(random, w, &dot)
		to := from.Add(Vec{X: (random.Int32N(1200) - 600) * int32(seed%7%2), Y: random.Int32N(1200) - 600})
		hit, blocked := Ray(w, from, to, water)
		if blocked != f.solid(hit.X>>f.shift, hit.Y>>f.shift) || !blocked && hit != to {
			t.Fatalf("seed %d: the ray ends at %v, blocked: %t", seed, hit, blocked)
		}
		for i := range int64(200) {
			// Rounding may put a look a step to one side of the line.
			at := from.Add(hit.Sub(from).scale(i, 200))
			around := f.under(6, at, at)
			if around.left == around.right && around.top == around.bottom && !f.free(around) {
				t.Fatalf("seed %d: the ray from %v to %v passes %v", seed, from, hit, at)
			}
		}
		if blocked {
			hits++
		}
	}
	if hits < 50 || hits > 350 {
		t.Errorf("%d of 400 rays hit", hits)
	}
}

func TestARayGrazesOneCornerAndNeverSlipsBetweenTwo(t *testing.T) {
	for walls, want := range map[[2]patch.Block]bool{{1, 0}: false, {0, 1}: false, {1, 1}: true} {
		w := NewWalls(patch.Rect{Width: 4, Height: 4}, 4, patch.Collision{})
		w.Set(1, 0, walls[0])
		w.Set(0, 1, walls[1])
		for _, ends := range [][2]Vec{{middle(0, 0, 0), middle(1, 1, 0)}, {middle(1, 1, 0), middle(0, 0, 0)}} {
			if _, blocked := Ray(w, ends[0], ends[1], 0); blocked != want {
				t.Errorf("with %v, from %v: blocked is %t", walls, ends[0], blocked)
			}
		}
	}
}

// BenchmarkStep compares the two terrains, for bodies spread over a large map.
func BenchmarkStep(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	bounds := patch.Rect{Width: 1024, Height: 1024}
	grid := &Grid{Bounds: bounds, ZoneSize: 32, Zones: map[patch.Coord][]bool{}}
	walls, quarters := NewWalls(bounds, 32, patch.Collision{}), NewWalls(bounds, 32, patch.Collision{Precision: 4})
	for i := range int32(32 * 32) {
		at, solid := patch.Coord{X: i % 32, Y: i / 32}, make([]bool, 32*32)
		for j := range solid {
			solid[j] = random.IntN(20) == 0
		}
		grid.Zones[at] = solid
		walls.AddZone(at, solid, nil)
		quarters.AddZone(at, solid, nil)
	}
	for name, terrain := range map[string]Terrain{"grid": grid, "walls": walls, "quarters": quarters} {
		b.Run(name, func(b *testing.B) {
			bodies := make([]Body, 10_000)
			for i := range bodies {
				bodies[i] = Body{Position: middle(random.Int32N(1024), random.Int32N(1024), 0), Size: DefaultSize, Speed: 128}
			}
			for i := 0; b.Loop(); i++ {
				way := int32(i/len(bodies)/8%2*2 - 1)
				bodies[i%len(bodies)].Step(terrain, Vec{X: 90 * way, Y: 80 * way})
			}
		})
	}
}
