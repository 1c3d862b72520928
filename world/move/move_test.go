package move

import (
	"math"
	"math/rand/v2"
	"testing"
)

// plan is a terrain drawn as text, solid at '#' and outside.
type plan []string

func (p plan) Solid(x, y int32) bool {
	return y < 0 || int(y) >= len(p) || x < 0 || int(x) >= len(p[y]) || p[y][x] == '#'
}

type field struct{}

func (field) Solid(_, _ int32) bool { return false }

// rocks is an endless terrain in which about one tile in six is solid.
type rocks struct{}

func (rocks) Solid(x, y int32) bool {
	h := uint32(x)*2654435761 ^ uint32(y)*2246822519
	return (h^h>>15)*2654435761>>16%6 == 0
}

func bodyAt(x, y float64, speed int32) Body {
	return Body{Position: Point{X: x, Y: y}.Vec(), Size: DefaultSize, Speed: speed}
}

func TestNoSpeedTunnelsThroughAWall(t *testing.T) {
	for _, speed := range []int32{1, 64, 255, 256, 257, 1000, MaxSpeed} {
		b := bodyAt(0.5, 0.5, speed)
		for range 1000 {
			b.Step(plan{"..#...."}, Vec{X: math.MaxInt32})
		}
		if want := int32(2*Unit - DefaultSize/2); b.Position.X != want {
			t.Errorf("at speed %d, stopped at %d, want %d", speed, b.Position.X, want)
		}
	}
}

func TestSlidesAlongAWall(t *testing.T) {
	b := bodyAt(0.5, 0.5, 128)
	var moved Vec
	for range 5 {
		moved = b.Step(plan{".#", ".#", ".#"}, Vec{X: 50, Y: 40})
	}
	if moved != (Vec{Y: 40}) {
		t.Errorf("moved %v", moved)
	}
}

func TestNoSlippingBetweenDiagonalCorners(t *testing.T) {
	for _, size := range []int32{2, DefaultSize} {
		for speed := int32(1); speed < 700; speed += 7 {
			b := bodyAt(0.5, 0.5, MaxSpeed)
			b.Size = size
			for range 300 {
				b.Step(plan{".#", "#."}, Vec{X: speed, Y: speed})
			}
			if x, y := b.Position.Tile(); x != 0 || y != 0 {
				t.Fatalf("size %d at speed %d reached %d,%d", size, speed, x, y)
			}
		}
	}
}

func TestAnyInputKeepsTheRules(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	b := bodyAt(-3000, 70000, 100)
	b.MaxZ = Unit
	b.Position, _ = b.NearestFit(rocks{}, b.Position, 9)
	var travelled float64
	for tick := 1; tick <= 100_000; tick++ {
		axis := func() int32 { return int32(random.Uint32()) >> random.IntN(32) }
		travelled += math.Sqrt(float64(b.Step(rocks{}, Vec{axis(), axis(), axis()}).square()))
		if !b.Fits(rocks{}, b.Position) || b.Position.Z < 0 || b.Position.Z > Unit {
			t.Fatalf("tick %d: at %v", tick, b.Position)
		}
		if travelled > float64(tick*100+Unit/2) {
			t.Fatalf("tick %d: travelled %.0f", tick, travelled)
		}
	}
}

func TestTooFastGainsHalfATileOnce(t *testing.T) {
	b := bodyAt(0, 0, 64)
	for range 1000 {
		b.Step(field{}, Vec{X: 96})
	}
	if want := int32(1000*64 + Unit/2); b.Position.X != want {
		t.Errorf("reached %d, want %d", b.Position.X, want)
	}
}

func TestNearestFit(t *testing.T) {
	p := plan{".######", "#######", "#######", "#######", "####### ", "#######"}
	b := bodyAt(0, 0, 1)
	// The corner is 3 rings away and the side 4, but the side is nearer.
	if got, ok := b.NearestFit(p, Point{X: 3.9, Y: 3.9}.Vec(), 9); !ok || got != middle(7, 4, 0) {
		t.Errorf("got %v, %v", got.Point(), ok)
	}
	if _, ok := b.NearestFit(plan{"#"}, Vec{}, 9); ok {
		t.Error("fits in solid rock")
	}
}

func TestRoutesArriveWithoutTouchingWalls(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	found := 0
	for range 300 {
		b := bodyAt(random.Float64()*40, random.Float64()*40, 1+random.Int32N(200))
		b.Position, _ = b.NearestFit(rocks{}, b.Position, 9)
		to, _ := b.NearestFit(rocks{}, Point{X: random.Float64() * 40, Y: random.Float64() * 40}.Vec(), 9)
		route, ok := FindPath(rocks{}, b, to)
		if !ok {
			continue
		}
		found++
		for n := 0; !route.Done() && n < 100_000; n++ {
			b.Step(rocks{}, route.Next(b))
		}
		if b.Position != to {
			t.Fatalf("at speed %d, ended at %v, want %v", b.Speed, b.Position, to)
		}
	}
	if found < 290 {
		t.Errorf("found only %d paths", found)
	}
	if _, ok := FindPath(plan{".#", "#."}, bodyAt(0.5, 0.5, 64), middle(1, 1, 0)); ok {
		t.Error("found a path between diagonal corners")
	}
}

func TestTrackPlays(t *testing.T) {
	var track Track
	track.Add(Leg{Tick: 10, Velocity: Vec{X: -64}})
	track.Add(Leg{Tick: 14, From: Vec{X: -Unit}, Pose: Pose{Animation: 3}})
	for millis, want := range map[float64]float64{0: 0, 525: -0.125, 700: -1, 1e12: -1} {
		if got := track.Play(millis).Position.X; got != want {
			t.Errorf("at %v ms: x = %v, want %v", millis, got, want)
		}
	}
	track.Forget(20)
	if s := track.Play(1000); len(track.Legs) != 1 || s.Animation != 3 || math.Abs(s.Facing.Angle()) < 3.1 {
		t.Errorf("at rest, it should still look left: %+v", s)
	}
}
